#include <gmock/gmock.h>

#include <random>

#include "level/stroke_helpers.hpp"

namespace ecotone::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Draws strokes of every tool, each about 8 cells long, and packs the level now and then.
std::vector<std::byte> draw_level(World& world, std::size_t strokes) {
  const Size size = world.grid().size();
  std::mt19937 random(strokes);
  const auto below = [&](int end) {
    return static_cast<int>(random() % static_cast<unsigned>(end));
  };
  std::vector<Event> events;
  for (std::size_t i = 0; i < strokes; ++i) {
    const Cell from{8 + below(size.width - 16), 8 + below(size.height - 16)};
    const Cell to{from.x + below(17) - 8, from.y + below(17) - 8};
    const auto tool = static_cast<LevelTool>(i % enum_names<LevelTool>.size());
    for (const Event& event :
         use(world, {.tool = tool, .along = {from, to}, .radius = 3, .erase = i % 11 == 10}))
      events.push_back(event);
    if (i % 20 == 10) events = decode_level(encode_level(events));
  }
  return encode_level(events);
}

Recipe with_edges(const std::string& preset) {
  return Recipe::preset(preset, {.set = {"edge.road.shape=link", "edge.wall.look=wall"}});
}

void expect_same_land(const World& drawn, const std::vector<std::byte>& bytes) {
  World loaded(drawn.recipe());
  EXPECT_THAT(queue_level(loaded, decode_level(bytes)), ElementsAre());
  (void)loaded.step(0);
  EXPECT_EQ(loaded.hash(drawn.grid().bounds()), drawn.hash(drawn.grid().bounds()));
}

TEST(Level, StaysSmallAfterHundredsOfStrokes) {
  World world(with_edges("living"));
  const std::vector<std::byte> bytes = draw_level(world, 300);
  EXPECT_LT(bytes.size(), 24000);
  expect_same_land(world, bytes);
}

TEST(Level, GivesTheLandThatWasDrawn) {
  for (const std::string preset : {"classic", "continents", "frontier"}) {
    SCOPED_TRACE(preset);
    World world(with_edges(preset).with({"world.size=[48, 40]"}));
    expect_same_land(world, draw_level(world, 24));
  }
}

TEST(Level, SumsOnlyWhatGivesTheSameValues) {
  const auto edit = [](EditMode mode, float amount, double radius) {
    return Edit{.name = "mark",
                .radius = radius,
                .mode = mode,
                .amount = amount,
                .cells = std::vector<Cell>{{4, 4}, {4, 4}}};
  };
  using enum EditMode;
  const std::vector<Event> events{edit(add, 8, 0), edit(erase, 0, 0), edit(add, 1, 0),
                                  edit(set, 2, 1), edit(add, 1, 0),   edit(add, 0.5F, 0)};
  const std::vector<Event> summed = decode_level(encode_level(events));
  EXPECT_EQ(summed.size(), 4);
  World world(small_recipe("1"));
  (void)queue_level(world, summed);
  (void)world.step(0);
  EXPECT_EQ(world.value("mark", {4, 4}), 3.5F);
}

TEST(Level, AppliesWhatStillFits) {
  const std::vector<Cell> cells{{3, 3}, {40, 3}};
  const std::vector<Event> events{Pin{"swamp", {1, 1}}, Pin{"swamp", {2, 1}},
                                  Edit{.name = "mark", .amount = 1, .cells = cells},
                                  Pin{.biome = "sea", .along = cells}, Pin{"sea", {41, 3}}};
  EXPECT_EQ(decode_level(encode_level(events)), events);
  World world(small_recipe("1", {"world.wrap=x"}));
  EXPECT_THAT(queue_level(world, events),
              ElementsAre(HasSubstr("'swamp'"), "the cell 40,3 is off the 32 x 32 map"));
  EXPECT_EQ(world.queued_events().size(), 1);
  (void)world.step(0);
  EXPECT_EQ(world.value("mark", {3, 3}), 1);
  EXPECT_EQ(world.value("mark", {8, 3}), 0);
}

TEST(Level, RefusesDamagedBytes) {
  const std::vector<Event> events{Pin{"sea", {1, 1}}};
  const std::vector<std::byte> bytes = encode_level(events);
  for (std::size_t size = 1; size < bytes.size(); ++size)
    EXPECT_THROW((void)decode_level(std::span(bytes).first(size)), Error) << size;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    std::vector<std::byte> damaged = bytes;
    damaged[i] ^= std::byte{0xff};
    EXPECT_THROW((void)decode_level(damaged), Error) << i;
  }
  EXPECT_TRUE(decode_level(encode_level({})).empty());
}

}  // namespace
}  // namespace ecotone::test
