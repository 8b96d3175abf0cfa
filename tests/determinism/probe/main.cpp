// One build's part in scripts/matrix, which runs it in a folder that it has prepared.
//
//   ecotone_probe targets                             the instruction sets that it can run
//   ecotone_probe hashes SIMD THREADS standard|flush  compares with the committed hashes
//   ecotone_probe write NAME                          saves three scenarios before their ends
//   ecotone_probe resume NAME...                      runs each save on to the committed hash
//   ecotone_probe locked                              on Windows, replaces a file that is held open

#include <algorithm>
#include <array>
#include <cfenv>
#include <iostream>
#include <limits>
#include <vector>

#include "determinism/probe/locked_file.hpp"
#include "determinism/reference.hpp"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace ecotone::reference {
namespace {

constexpr std::array all_targets{Simd::scalar, Simd::wasm, Simd::neon,
                                 Simd::sse4,   Simd::avx2, Simd::avx512};
constexpr std::uint64_t saved_tick = 1950;
constexpr std::uint64_t saved_water_tick = 8;
constexpr std::uint64_t saved_board_tick = 8;

/// No single Windows code page has all these letters.
std::filesystem::path folder() { return u8"Sp\u00e4\u00dfe \u4e16\u754c"; }
std::filesystem::path save_file(const std::string& name) { return folder() / (name + ".ecotone"); }

/// Does what an audio engine or a library built with -ffast-math does to its host, and worse.
void flush_to_zero_and_round_up() {
#if defined(__wasm__)
  throw std::runtime_error("WebAssembly has only the standard float mode");
#elif defined(__aarch64__)
  std::fesetround(FE_UPWARD);
  std::fenv_t mode{};
  std::fegetenv(&mode);
  mode.__fpcr |= 1U << 24;
  std::fesetenv(&mode);
#else
  std::fesetround(FE_UPWARD);
  _mm_setcsr(_mm_getcsr() | 0x8040);
#endif
}

bool flushes_to_zero() {
  const volatile float least = std::numeric_limits<float>::min();
  const volatile float half = least / 2;
  return std::bit_cast<std::uint32_t>(float{half}) == 0;
}

bool same(const std::string& name, std::uint64_t found, std::uint64_t wanted) {
  if (found != wanted)
    std::cout << std::hex << name << " is " << found << ", not " << wanted << '\n';
  return found == wanted;
}

void list_targets() {
  const Recipe recipe = Recipe::parse("world.size = [1, 1]\n[biome.only]");
  for (const Simd simd : all_targets) {
    if (World(recipe, {.runtime = {.simd = simd}}).simd() == simd) {
      std::cout << to_string(simd) << ' ';
    }
  }
}

bool check_hashes(const std::string& target, const std::string& threads, bool flush) {
  // NOLINTNEXTLINE(readability-qualified-auto): only libstdc++ makes this iterator a pointer.
  const auto simd = std::ranges::find(all_targets, target, [](Simd s) { return to_string(s); });
  if (simd == all_targets.end()) throw std::runtime_error("no instruction set is called " + target);
  if (flush) flush_to_zero_and_round_up();
  Hashes found =
      computed(folder(), {.threads = static_cast<unsigned>(std::stoi(threads)), .simd = *simd});
  if (flushes_to_zero() != flush) throw std::runtime_error("the host's float mode was not kept");

  Hashes wanted = committed();
  for (const auto& [name, hash] : wanted) found.try_emplace(name);
  bool good = true;
  for (const auto& [name, hash] : found) good &= same(name, hash, wanted[name]);
  return good;
}

void write_save(const std::string& name) {
  World world = history(folder(), {});
  // The second save has to replace a file.
  save(world, save_file(name));
  world.step(saved_tick);
  save(world, save_file(name));

  World water = water_history(folder(), {}, "square");
  water.step(saved_water_tick);
  save(water, save_file(name + " water"));

  World board = board_history(folder(), {}, on_grid("hex-flat"));
  play_board(board, saved_board_tick);
  save(board, save_file(name + " board"));
}

bool resume(std::span<const std::string> names) {
  bool good = true;
  for (const std::string& name : names) {
    World world = load(save_file(name));
    world.step(history_ticks - saved_tick);
    good &= same("the save of " + name, whole_hash(world), committed().at(history_name));

    World water = load(save_file(name + " water"));
    water.step(water_ticks - saved_water_tick);
    good &= same("the water in the save of " + name, whole_hash(water),
                 committed().at("living water on square"));

    World board = load(save_file(name + " board"));
    play_board(board, board_ticks);
    good &= same("the board in the save of " + name, board_hash(board),
                 committed().at("the board on hex-flat"));
    good &= same("the known views in the save of " + name, known_hash(board),
                 committed().at("known views on hex-flat"));
  }
  return good;
}

bool run(const std::vector<std::string>& words) {
  const std::string& command = words.at(1);
  if (command == "hashes") return check_hashes(words.at(2), words.at(3), words.at(4) == "flush");
  if (command == "resume") return resume(std::span(words).subspan(2));
  if (command == "locked") return outlasts_a_lock(folder() / "locked");
  if (command == "write") {
    write_save(words.at(2));
  } else if (command == "targets") {
    list_targets();
  } else {
    throw std::runtime_error("no command is called " + command);
  }
  return true;
}

}  // namespace
}  // namespace ecotone::reference

int main(int argc, char** argv) {
  try {
    return ecotone::reference::run({argv, argv + argc}) ? 0 : 1;
  } catch (const std::exception& error) {
    std::cout << error.what() << '\n';
    return 1;
  }
}
