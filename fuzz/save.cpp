// The first byte of an input says what the rest is. Sizes, checksums and compression are put right
// here, so that changed bytes reach what lies behind them.
#include "ecotone/save.hpp"

#include <algorithm>
#include <cstring>

#include "base/hash.hpp"
#include "ecotone/scenario.hpp"
#include "oracles.hpp"
#include "samples.hpp"
#include "save/archive.hpp"
#include "targets.hpp"

namespace ecotone::fuzz {
namespace {

using Bytes = std::vector<std::byte>;

enum Form : char { whole_file = 'W', unsealed_file = 'U', sections = 'S', event_list = 'E' };

constexpr std::string_view section_mark = "\n=\n";
/// Two bytes follow: a count of zeros, or 0 for the mark itself. Planes are mostly zeros, and would
/// otherwise draw most of the changes.
constexpr char zeros_mark = '\xfe';
constexpr std::size_t longest_zeros = 0x3fff;

Bytes bytes_of(std::string_view text) {
  const auto bytes = std::as_bytes(std::span(text));
  return {bytes.begin(), bytes.end()};
}

std::string text_of(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::string with_zeros_counted(std::string_view text) {
  std::string counted;
  while (!text.empty()) {
    std::size_t zeros = std::min({text.find_first_not_of('\0'), text.size(), longest_zeros});
    if (zeros < 8) zeros = 0;
    if (zeros > 0 || text[0] == zeros_mark) {
      counted += {zeros_mark, static_cast<char>(zeros), static_cast<char>(zeros >> 8)};
    } else {
      counted += text[0];
    }
    text.remove_prefix(std::max<std::size_t>(zeros, 1));
  }
  return counted;
}

Bytes with_zeros_written(std::string_view counted) {
  Bytes bytes;
  for (std::size_t i = 0; i < counted.size(); ++i) {
    std::uint16_t zeros = 0;
    const char byte = counted[i];
    if (byte == zeros_mark && i + 2 < counted.size()) {
      std::memcpy(&zeros, &counted[i + 1], sizeof(zeros));
      i += 2;
    }
    if (zeros == 0) bytes.push_back(static_cast<std::byte>(byte));
    bytes.resize(bytes.size() + (zeros & longest_zeros));
  }
  return bytes;
}

Bytes packed(std::string_view text) {
  detail::save::ArchiveWriter archive;
  while (text.size() >= 4) {
    const std::size_t end = std::min(text.find(section_mark, 4), text.size());
    archive.add(text.substr(0, 4), with_zeros_written(text.substr(4, end - 4)));
    text.remove_prefix(std::min(end + section_mark.size(), text.size()));
  }
  return archive.finish();
}

std::string unpacked(std::span<const std::byte> save) {
  std::string text;
  detail::save::read_archive(save, [&](std::string_view tag, detail::save::ByteReader& in) {
    text.append(tag).append(with_zeros_counted(text_of(in.raw(in.left())))).append(section_mark);
    return true;
  });
  return text;
}

/// With the file's size in its header, and its checksum at the end.
Bytes sealed(std::string_view text) {
  constexpr std::size_t size_offset = 12;
  detail::save::ByteWriter out;
  out.raw(bytes_of(text));
  const std::uint64_t size = text.size() + sizeof(std::uint64_t);
  if (text.size() >= size_offset + sizeof(size)) {
    std::memcpy(&out.bytes()[size_offset], &size, sizeof(size));
  }
  out.fixed(detail::hash_bytes(out.bytes()));
  return std::move(out.bytes());
}

void try_save(const Bytes& save) {
  std::optional<World> world;
  if (refusal([&] { world = load_from_bytes(save, one_thread()); })) return;
  if (!is_quick(world->recipe())) return;
  for (const TimedEvent& timed : world->queued_events()) {
    require(timed.tick >= world->tick(), "no event waits for the past");
  }
  check_ticks(*world, 1);
  check_reads(*world);
}

void try_events(std::string_view text) {
  detail::save::ByteWriter out;
  out.raw(bytes_of(text));
  out.fixed(static_cast<std::uint32_t>(detail::hash_bytes(out.bytes())));
  std::vector<TimedEvent> events;
  if (refusal([&] { events = decode_events(out.bytes()); })) return;
  const Bytes again = encode_events(events);
  require(encode_events(decode_events(again)) == again, "events read back exactly");

  static const World fresh(Recipe::parse(sample_recipe), {.runtime = one_thread()});
  World world(fresh.snapshot());
  for (const TimedEvent& event : events) refusal([&] { world.queue(event); });
  if (!world.queued_events().empty()) check_ticks(world, 3);
}

void run_save(std::string_view input) {
  if (input.empty()) return;
  const std::string_view rest = input.substr(1);
  switch (input[0]) {
    case whole_file: return try_save(bytes_of(rest));
    case unsealed_file: return try_save(sealed(rest));
    case event_list: return try_events(rest);
    default: return try_save(packed(rest));
  }
}

/// Its recipe is short, so that most changes fall on the state.
Bytes short_save(std::string_view world_table, std::uint64_t ticks) {
  const Recipe recipe = Recipe::parse(std::string(world_table) + R"toml(
fields.ground = "x"
variables.flood = 0
influence = { realm = { owners = 3, spread = 0.2 }, rot = { rise = 1 } }
source = { fort.emits.realm = 9, crypt.emits.rot = 1 }
edge = { road.shape = "link", wall = {}, ledge.when = "from(x) == 2" }
class.feature = { thicket.when = "rot", none = {} }
scatter.bush.density = 1
biome = { farm.when = "rot", plain = {} })toml");
  WorldOptions options{.runtime = one_thread()};
  for (const std::string& name : recipe.inputs()) {
    options.inputs[name].resize(recipe.grid().bounds().area());
  }
  World world(recipe, std::move(options));
  Scenario::parse(sample_scenario).queue(world, UINT64_MAX);
  world.set_visible_cells(1, world.grid().range({2, 2}, 1));
  world.step(std::min<std::uint64_t>(ticks, 1));
  // What changes from here on is out of sight, so the save holds the player's memory.
  world.set_visible_cells(1, world.grid().range({6, 5}, 1));
  world.step(ticks - world.tick());
  return save_to_bytes(world);
}

std::vector<std::string> save_seeds() {
  const Bytes midway = short_save(
      "world = { size = [16, 9], settle = 3 }\ninput.map = {}\n"
      "fields.flow = 'water_flow(ground, x < flood, rot)'",
      2);
  const std::string file = text_of(midway);
  const std::string events = text_of(encode_events(Scenario::parse(sample_scenario).events()));
  return {
      char{whole_file} + file,
      char{unsealed_file} + file.substr(0, file.size() - sizeof(std::uint64_t)),
      char{sections} + unpacked(midway),
      char{sections} + unpacked(short_save("world.size = 'infinite'", 1)),
      char{sections} + unpacked(short_save("world = { size = [8, 10], wrap = 'x' }", 0)),
      char{event_list} + events.substr(0, events.size() - sizeof(std::uint32_t)),
  };
}

}  // namespace

const Target save_target{"save", run_save, save_seeds};

}  // namespace ecotone::fuzz
