#include "ecotone/save.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <random>

#include "base/file.hpp"
#include "base/hash.hpp"
#include "ecotone/scenario.hpp"
#include "recipe/refusal.hpp"
#include "save/archive.hpp"
#include "state/access.hpp"
#include "state/state.hpp"

#ifndef _WIN32
#include <sys/resource.h>

#include <csignal>
#endif

namespace ecotone {
namespace {

using testing::refusal_of;
using testing::says;
using Bytes = std::vector<std::byte>;

/// With `story`, this leaves every kind of state in a world.
constexpr std::string_view recipe_text = R"toml(
world = { size = [80, 24], wrap = "x", seed = 11, settle = 3 }
noise.ground = { wavelength = 20, octaves = 3 }
input.painted = {}
fields.elevation = "0.5 + 0.3 * ground + painted"
influence.power = { owners = 3, rise = 0.2, fade = 0.1, resistance = "1 + elevation" }
influence.decay = { rise = 0.3, fade = 0.2, spread = 0.2, feed = "0.3 * is(bog)", every = 2 }
influence.earth = { range = [-1, 1], fade = 0 }
source.fort = { radius = 6, emits = { power = 1, earth = 0.3 } }
source.tower = { radius = 7, falloff = "smooth", emits = { decay = 1, power = -0.2 } }
biome.bog = { priority = 3, when = "decay > 0.3" }
biome.farm = { priority = 2, when = "power > 0.4" }
biome.hill = { priority = 1, when = "elevation + earth > 0.65" }
biome.scrub = {}
surface.height = "elevation + earth"
)toml";

constexpr std::string_view story = R"toml(event = [
  { tick = 0, add = "fort", id = "château", at = [62, 10], owner = 1 },
  { tick = 0, add = "tower", id = "spire", at = [1, 14], strength = 1.5 },
  { tick = 1, add = "fort", along = [[20, 3], [30, 8]], owner = 2, radius = 2 },
  { tick = 2, edit = "elevation", at = [40, 12], radius = 4, amount = 1, falloff = "linear" },
  { tick = 3, edit = "decay", at = [50, 4], radius = 2, mode = "add", amount = 0.25 },
  { tick = 4, pin = "farm", at = [10, 20], radius = 2 },
  { tick = 5, pulse = "tower", at = [45, 18] },
  { tick = 7, move = "château", at = [66, 8] },
  { tick = 12, add = "fort", at = [70, 10], owner = 0 },
  { tick = 13, change = "château", owner = 2, strength = 0.5, radius = 3 },
  { tick = 14, remove = "spire" },
  { tick = 15, unpin = true, at = [10, 20], radius = 1 },
  { tick = 16, edit = "elevation", at = [40, 12], radius = 1, mode = "erase" },
  { tick = 17, pulse = "fort", at = [5, 5], owner = 1 },
  { tick = 18, pin = "bog", at = [33, 20] },
])toml";
constexpr std::uint64_t story_ticks = 30;
constexpr std::uint64_t midway = 10;

World new_world(const std::vector<std::string>& set = {}) {
  const Recipe recipe = Recipe::parse(recipe_text, "recipe", {.set = set});
  WorldOptions options{.seed = 0xfedcba9876543210};
  if (recipe.grid().finite()) {
    std::vector<float>& painted = options.inputs["painted"];
    painted.resize(recipe.grid().bounds().area());
    for (std::size_t i = 0; i < painted.size(); i += 37) painted[i] = -0.25F;
  }
  return World(recipe, std::move(options));
}

/// Without the input, which is as large as the map.
World plain_world(Size size) {
  const std::string resize = fmt::format("world.size=[{},{}]", size.width, size.height);
  return World(Recipe::parse(recipe_text).with({resize, "input=false", "fields.painted=0"}));
}

World world_midway() {
  World world = new_world();
  Scenario::parse(story).queue(world, story_ticks);
  world.step(midway);
  return world;
}

std::pair<std::uint64_t, std::uint64_t> hashes(const WorldView& world) {
  return {world.state_hash(), world.hash({0, 0, 80, 24})};
}

Error refusal_to_load(std::span<const std::byte> bytes) {
  return refusal_of([&] { (void)load_from_bytes(bytes); });
}

struct Part {
  std::string tag;
  Bytes contents;
};

std::vector<Part> unpack(const Bytes& save) {
  std::vector<Part> parts;
  detail::save::read_archive(save, [&](std::string_view tag, detail::save::ByteReader& in) {
    const std::span<const std::byte> contents = in.raw(in.left());
    parts.push_back({std::string(tag), {contents.begin(), contents.end()}});
    return true;
  });
  return parts;
}

Bytes pack(const std::vector<Part>& parts) {
  detail::save::ArchiveWriter archive;
  for (const Part& part : parts) archive.add(part.tag, part.contents);
  return archive.finish();
}

TEST(Save, AtEveryTickEqualsAnUnbrokenRun) {
  const Scenario scenario = Scenario::parse(story);
  for (const std::vector<std::string>& set : std::vector<std::vector<std::string>>{
           {},
           {"world.grid=hex-flat", "world.wrap=xy"},
           {"world.grid=square", "world.size=infinite", "world.wrap=none", "input=false",
            "fields.painted=0"},
       }) {
    World unbroken = new_world(set);
    World broken = new_world(set);
    for (std::uint64_t tick = 0; tick < story_ticks; ++tick) {
      if (tick % 4 == 0) {
        scenario.queue(unbroken, 4);
        scenario.queue(broken, 4);
      }
      broken = load_from_bytes(save_to_bytes(broken));
      ASSERT_EQ(hashes(broken), hashes(unbroken)) << "tick " << tick;
      ASSERT_EQ(save_to_bytes(broken), save_to_bytes(unbroken));
      ASSERT_EQ(broken.step().biomes.size(), unbroken.step().biomes.size());
    }
    EXPECT_EQ(broken.sources(), unbroken.sources());
  }
}

TEST(Save, APeerThatJoinsKeepsTheHostsHash) {
  World host = world_midway();
  World peer = load_from_bytes(save_to_bytes(host));
  for (int turn = 0; turn < 20; ++turn) {
    const std::vector<TimedEvent> orders{
        {host.tick(), AddSource{"fort", {{turn * 4, turn}}, {.owner = turn % 3}}},
        {host.tick() + 2, Pulse{"tower", {{79 - turn, 3}}}}};
    const std::vector<TimedEvent> received = decode_events(encode_events(orders));
    for (std::size_t i = 0; i < orders.size(); ++i) {
      EXPECT_EQ(host.queue(orders[i]), peer.queue(received.at(i)));
    }
    host.step();
    peer.step();
    ASSERT_EQ(hashes(peer), hashes(host)) << "turn " << turn;
  }
}

TEST(Save, GrowsWithChangeAndNotWithTheMap) {
  const auto size_with = [](int side, int forts) {
    World world = plain_world({side, side});
    for (int i = 0; i < forts; ++i) world.add_source("fort", {20 + 70 * i, 30});
    world.step(5);
    return save_to_bytes(world).size();
  };
  EXPECT_LT(size_with(4096, 0), 1000U);
  EXPECT_LT(size_with(4096, 1), size_with(128, 1) + 32);
  EXPECT_GT(size_with(4096, 20), size_with(4096, 1) + 2000);
}

TEST(Save, ALargeOneIsCutIntoSections) {
  World world = plain_world({4096, 256});
  for (int i = 0; i < 256; ++i) world.add_source("fort", {i % 64 * 64 + 30, i / 64 * 64 + 30});
  world.step();
  const Bytes bytes = save_to_bytes(world);
  EXPECT_GT(std::ranges::count(unpack(bytes), "CHNK", &Part::tag), 1);
  EXPECT_EQ(load_from_bytes(bytes).state_hash(), world.state_hash());
}

TEST(Save, OpensWithoutTheRecipesFiles) {
  const testing::ScratchFolder folder;
  const std::filesystem::path base = folder.write("base.toml", recipe_text);
  World world(Recipe::load(
      folder.write("top.toml", "extends = 'base.toml'\ninput = false\nfields.painted = 0")));
  world.add_source("tower", {3, 3});
  save(world, folder.path() / u8"spiel ö.ecotone");
  std::filesystem::remove(base);
  EXPECT_EQ(hashes(load(folder.path() / u8"spiel ö.ecotone")), hashes(world));
  EXPECT_TRUE(says(refusal_of([&] { (void)load(folder.path() / "top.toml"); }),
                   "top.toml: this is not an Ecotone save"));
}

TEST(Save, EveryTruncationIsRefused) {
  const Bytes bytes = save_to_bytes(world_midway());
  for (std::size_t size = 1; size < bytes.size(); ++size) {
    const Error error = refusal_to_load(std::span(bytes).first(size));
    ASSERT_EQ(error.kind(), ErrorKind::data);
    ASSERT_TRUE(says(error, "truncated"));
  }
  EXPECT_TRUE(says(refusal_to_load({}), "empty"));
}

TEST(Save, AnyFlippedOrAddedByteIsRefused) {
  Bytes bytes = save_to_bytes(world_midway());
  for (std::byte& byte : bytes) {
    for (const std::byte mask : {std::byte{1}, std::byte{0xff}}) {
      byte ^= mask;
      ASSERT_EQ(refusal_to_load(bytes).kind(), ErrorKind::data);
      byte ^= mask;
    }
  }
  bytes.emplace_back();
  EXPECT_TRUE(says(refusal_to_load(bytes), "damaged"));
}

TEST(Save, ANewerOneIsRefusedByName) {
  const World world = world_midway();
  Bytes bytes = save_to_bytes(world);
  std::vector<Part> parts = unpack(bytes);
  parts.push_back({"note", Bytes(9)});
  EXPECT_EQ(hashes(load_from_bytes(pack(parts))), hashes(world));
  parts.push_back({"NOTE", Bytes(9)});
  EXPECT_TRUE(says(refusal_to_load(pack(parts)), "newer release"));
  bytes[8] = std::byte{3};
  EXPECT_TRUE(says(refusal_to_load(bytes), "format 3, from a newer release"));
}

/// What loads must also run, and save again.
bool survives(const Bytes& bytes) {
  std::optional<World> world;
  try {
    world = load_from_bytes(bytes);
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), ErrorKind::data) << error.what();
    return false;
  }
  world->step(2);
  EXPECT_EQ(load_from_bytes(save_to_bytes(*world)).state_hash(), world->state_hash());
  return true;
}

TEST(Save, NothingBehindTheChecksumIsBelieved) {
  const Bytes bytes = save_to_bytes(world_midway());
  const std::vector<Part> parts = unpack(bytes);
  std::mt19937 random(3);
  int loaded = 0;
  constexpr int rounds = 400;
  for (int round = 0; round < rounds; ++round) {
    std::vector<Part> changed = parts;
    Bytes& contents = changed[random() % parts.size()].contents;
    // Counts and indices lie at the start.
    const std::size_t reach =
        round % 2 == 0 ? std::min<std::size_t>(12, contents.size()) : contents.size();
    const std::size_t at = random() % reach;
    contents.at(at) = static_cast<std::byte>(random());
    loaded += survives(pack(changed)) ? 1 : 0;
  }
  EXPECT_GT(loaded, 0);
  EXPECT_LT(loaded, rounds / 2);

  for (std::size_t i = 0; i < parts.size(); ++i) {
    std::vector<Part> changed = parts;
    changed.push_back(parts[i]);
    if (parts[i].tag != "EVNT") {
      EXPECT_FALSE(survives(pack(changed))) << parts[i].tag << " twice";
    }
    changed = parts;
    changed[i].contents.pop_back();
    EXPECT_FALSE(survives(pack(changed))) << parts[i].tag << " cut short";
  }
  EXPECT_FALSE(survives(pack({})));

  // The first section's tag, sizes and zstd header.
  for (std::size_t at = 20; at < 34; ++at) {
    Bytes changed = bytes;
    changed[at] ^= std::byte{0x7f};
    const std::uint64_t sum = detail::hash_bytes(std::span(changed).first(bytes.size() - 8));
    std::memcpy(&changed[bytes.size() - 8], &sum, 8);
    EXPECT_FALSE(survives(changed)) << at;
  }
}

TEST(Save, HoldsOnlySetVariablesAndRefusesImpossibleOnes) {
  World world(
      Recipe::parse("world.size = [4, 4]\nbiome.a = {}\nvariables = { a = 1, b = 'tick', c = 0 }"));
  world.step(3);
  const std::vector<Part> unset = unpack(save_to_bytes(world));
  EXPECT_EQ(std::ranges::count(unset, "VARS", &Part::tag), 0);
  const auto save_with = [&](const std::vector<std::pair<int, float>>& variables) {
    detail::save::ByteWriter out;
    for (const auto& [index, value] : variables) {
      out.natural(index);
      out.fixed(value);
    }
    std::vector<Part> parts = unset;
    parts.push_back({"VARS", out.bytes()});
    return pack(parts);
  };
  world.set_variable("c", -2.5F);
  world.set_variable("a", 0);
  world.step(0);
  EXPECT_EQ(save_to_bytes(world), save_with({{0, 0.0F}, {2, -2.5F}}));

  using Float = std::numeric_limits<float>;
  for (const float value : {Float::quiet_NaN(), Float::infinity(), Float::denorm_min(), -0.0F})
    EXPECT_FALSE(survives(save_with({{0, value}}))) << value;
  for (const int index : {1, 3, 256}) EXPECT_FALSE(survives(save_with({{index, 2.0F}}))) << index;
  EXPECT_FALSE(survives(save_with({{0, 2.0F}, {0, 3.0F}})));
}

TEST(Save, RefusesImpossibleMemoryOfTheFog) {
  World world = world_midway();
  world.explore(1, std::vector<Cell>{{0, 0}});
  const std::vector<Part> up_to_date = unpack(save_to_bytes(world));
  EXPECT_EQ(std::ranges::count(up_to_date, "FOGM", &Part::tag), 0);
  const auto remembering = [&](int kind, std::string_view name, float value, std::size_t cell = 0,
                               int player = 1) {
    detail::save::ByteWriter out;
    for (const int number : {player, 0, 0}) out.integer(number);
    out.natural(kind);
    out.text(name);
    std::vector<std::uint8_t> held(detail::chunk_cells);
    held[cell] = 1;
    detail::save::write_cells<std::uint8_t>(out, held);
    detail::save::write_cells<float>(out, std::span(&value, 1));
    std::vector<Part> parts = up_to_date;
    parts.push_back({"FOGM", out.bytes()});
    return pack(parts);
  };
  constexpr int push = 0;
  constexpr int owner = 2;
  constexpr int cover = 4;
  constexpr int biome = 6;
  EXPECT_EQ(load_from_bytes(remembering(owner, "power", 2)).known_view(1).owner("power", {}), 2);
  EXPECT_EQ(load_from_bytes(remembering(biome, "", 1)).known_view(1).biome({}).name(), "farm");

  for (const float value : {-1.0F, 4.0F, 0.5F, -0.0F, std::numeric_limits<float>::quiet_NaN()})
    EXPECT_FALSE(survives(remembering(biome, "", value))) << value;
  EXPECT_FALSE(survives(remembering(owner, "power", 3)));
  EXPECT_FALSE(survives(remembering(owner, "decay", 0)));
  EXPECT_FALSE(survives(remembering(owner, "unknown", 0)));
  EXPECT_FALSE(survives(remembering(cover, "elevation", 2)));
  EXPECT_FALSE(survives(remembering(push, "decay", 1e30F)));
  EXPECT_FALSE(survives(remembering(14, "", 0)));
  EXPECT_FALSE(survives(remembering(biome, "", 1, 1)));
  EXPECT_FALSE(survives(remembering(biome, "", 1, 0, 0)));
}

#ifndef _WIN32
/// The system ends a process whose file grows past its limit.
void save_until_killed(const std::filesystem::path& file, rlim_t most_bytes) {
  const World world = world_midway();
  const rlimit no_core{0, 0};
  const rlimit cramped{most_bytes, most_bytes};
  setrlimit(RLIMIT_CORE, &no_core);
  setrlimit(RLIMIT_FSIZE, &cramped);
  std::signal(SIGXFSZ, SIG_DFL);
  save(world, file);
}

TEST(SaveDeathTest, AWriterKilledMidwayLeavesTheOldSave) {
  const testing::ScratchFolder folder;
  const std::filesystem::path file = folder.path() / "game.ecotone";
  save(new_world(), file);
  const std::size_t size = save_to_bytes(world_midway()).size();
  for (const std::size_t written : {std::size_t{0}, size / 2, size - 1}) {
    EXPECT_EXIT(save_until_killed(file, written), ::testing::KilledBySignal(SIGXFSZ), "");
    EXPECT_EQ(hashes(load(file)), hashes(new_world()));
  }
}
#endif

std::filesystem::path format_1_file() { return ECOTONE_SOURCE_DIR "/tests/save/format_1.ecotone"; }

TEST(Format1, HoldsEveryKindOfState) {
  using detail::state::ChunkState;
  const World world = load(format_1_file());
  const auto state = detail::Access::state(world);
  const auto some_chunk = [&](auto has) {
    bool found = false;
    state->chunks.for_each([&](const ChunkState& chunk) { found = found || has(chunk); });
    return found;
  };
  EXPECT_TRUE(some_chunk([](const ChunkState& c) { return c.push(0, 1) && c.push(1, nobody); }));
  EXPECT_TRUE(some_chunk([](const ChunkState& c) { return c.edits.size() == 2; }));
  EXPECT_TRUE(some_chunk([](const ChunkState& c) { return c.pins && c.biomes; }));
  EXPECT_TRUE(some_chunk([](const ChunkState& c) { return c.candidates && c.candidate_ticks; }));
  EXPECT_EQ(state->generator->inputs.size(), 1U);
  EXPECT_EQ(world.sources().size(), 3U);
  std::vector<std::size_t> kinds;
  const std::vector<TimedEvent> events = world.queued_events();
  kinds.reserve(events.size());
  for (const TimedEvent& queued : events) kinds.push_back(queued.event.index());
  std::ranges::sort(kinds);
  EXPECT_EQ(kinds, (std::vector<std::size_t>{0, 1, 2, 3, 4, 5, 6}));
}

// A change that breaks this breaks players' saves.
TEST(Format1, OpensAndRunsOnToItsHash) {
  World world = load(format_1_file());
  EXPECT_EQ(hashes(world), hashes(world_midway()));
  using enum Visibility;
  EXPECT_EQ(world.read_fog(2, {0, 1, 3, 1}), (std::vector{explored, visible, unseen}));
  world.step(story_ticks - midway);
  EXPECT_EQ(world.state_hash(), 0x10ea7c0b82a1ed15U);
  EXPECT_EQ(world.hash(world.grid().bounds()), 0xbfc4fae236eb0f55U);
}

}  // namespace
}  // namespace ecotone
