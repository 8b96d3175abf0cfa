#include "ecotone/scenario.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "ecotone/limits.hpp"
#include "recipe/refusal.hpp"

namespace ecotone {
namespace {

using testing::refusal_of;
using testing::says;

constexpr std::string_view every_event = R"(format = 1
[[event]]
tick = 9
remove = 7
[[event]]
tick = 0
add = "fort"
id = 7
at = [1, 2.0]
owner = 1
strength = 0.5
radius = 3
[[event]]
tick = 0
add = "fort"
along = [[1, 2], [9, 4]]
[[event]]
tick = 2
move = "7"
at = [3, 3]
[[event]]
tick = 2
change = "7"
owner = -1
strength = 2
radius = 1.5
[[event]]
tick = 3
pulse = "fort"
at = [-1, 5]
[[event]]
tick = 4
edit = "power"
at = [5, 6]
radius = 2
mode = "add"
amount = -0.25
falloff = "smooth"
[[event]]
tick = 5
pin = "farm"
at = [7, 8]
radius = 1
[[event]]
tick = 6
unpin = true
at = [7, 9]
)";

std::vector<TimedEvent> expected_events() {
  return {
      {0, AddSource{"fort", {{1, 2}}, {"7", 1, 0.5, 3}}},
      {0, AddSource{"fort", {{1, 2}, {9, 4}}}},
      {2, ChangeSource{"7", std::vector<Cell>{{3, 3}}}},
      {2, ChangeSource{"7", std::nullopt, nobody, 2, 1.5}},
      {3, Pulse{"fort", {{-1, 5}}}},
      {4, Edit{"power", {5, 6}, 2, EditMode::add, -0.25F, Falloff::smooth}},
      {5, Pin{"farm", {7, 8}, 1}},
      {6, Unpin{{7, 9}}},
      {9, RemoveSource{"7"}},
  };
}

World unplayed_world() {
  return World(Recipe::parse(R"(
    world = { size = [20, 12], wrap = "x" }
    influence.power.owners = 2
    source.fort = { radius = 4, emits.power = 1 }
    biome = { farm.when = "power > 0.2", scrub = {} })"));
}

TEST(Scenario, ReadsEveryEventByTickThenFileOrder) {
  EXPECT_EQ(Scenario::parse(every_event).events(), expected_events());
  EXPECT_TRUE(Scenario::parse("# nothing yet").events().empty());

  std::string windows = "\xef\xbb\xbf";
  for (const char c : every_event) windows += c == '\n' ? "\r\n" : std::string(1, c);
  const testing::ScratchFolder folder;
  EXPECT_EQ(Scenario::load(folder.write("s.toml", windows)).events(), expected_events());
}

TEST(Scenario, MoveTakesTheKeysOfChange) {
  const Event expected = ChangeSource{"7", std::vector<Cell>{{3, 3}}, 1};
  EXPECT_EQ(Scenario::parse("event = [{ tick = 0, move = 7, at = [3, 3], owner = 1 }]").events(),
            std::vector{(TimedEvent{0, expected})});
}

TEST(Scenario, EventsKeepTheirReleasedBytesAndHashes) {
  std::string hex;
  for (const std::byte byte : encode_events(expected_events()))
    hex += fmt::format("{:02x}", std::to_integer<int>(byte));
  EXPECT_EQ(
      hex,
      "ec0109000004666f7274010204013702000000000000e03f010000000000000840000004666f7274020204120800"
      "01000000000000f03f0002010137010106060000000201013700010101000000000000004001000000000000f83f"
      "030304666f727401010a0001000000000000f03f00040405706f7765720a0c000000000000004001000080be0305"
      "05046661726d0e10000000000000f03f06060e120000000000000000090201370548bcc4");
  World world = unplayed_world();
  for (const TimedEvent& event : expected_events()) world.queue(event);
  EXPECT_EQ(world.state_hash(), 0x22167d88344de7a7U);
  world.step(3);
  EXPECT_EQ(world.state_hash(), 0xe213aa16a87545dbU);
}

TEST(Scenario, PlaysInPiecesAsInOne) {
  const Scenario scenario = Scenario::parse(every_event);
  World by_hand = unplayed_world();
  for (const TimedEvent& event : expected_events()) by_hand.queue(event);
  by_hand.step(12);
  for (const std::uint64_t piece : {1, 3, 12}) {
    World world = unplayed_world();
    while (world.tick() < 12) {
      scenario.queue(world, piece);
      world.step(piece);
      EXPECT_TRUE(world.queued_events().empty());
    }
    EXPECT_EQ(world.state_hash(), by_hand.state_hash()) << piece;
  }
}

TEST(Scenario, ErrorsGiveThePlaceAndTheCause) {
  for (const auto& [text, place, cause] : std::vector<std::array<const char*, 3>>{
           {"[[events]]", "1:3", "did you mean 'event'?"},
           {"[event]\ntick = 0", "1:2", "[[event]]"},
           {"[world]", "1:2", "this is a recipe"},
           {"format = 2", "1:10", "newer release"},
           {"[[event]]\ntick = 0", "1:1", "one of add, move"},
           {"[[event]]\nremov = 'a'", "2:1", "did you mean 'remove'?"},
           {"[[event]]\nremove = 'a'", "1:1", "needs a tick"},
           {"[[event]]\nremove = 'a'\ntik = 1", "3:1", "did you mean 'tick'?"},
           {"[[event]]\nremove = 'a'\ntick = -1", "3:8", "must be from 0"},
           {"[[event]]\nremove = 'a'\ntick = 1\nat = [1, 1]", "4:1", "'remove' event key 'at'"},
           {"[[event]]\nremove = 'a'\nadd = 'b'", "3:1", "both 'remove' and 'add'"},
           {"[[event]]\nadd = 'a'\ntick = 1\nid = 2", "1:1", "needs at = [x, y]"},
           {"[[event]]\nadd = 'a'\nat = [1]", "3:6", "[x, y]"},
           {"[[event]]\nadd = 'a'\nat = [1, 2.5]", "3:10", "whole number"},
           {"[[event]]\nadd = 'a'\nat = [1, 4294967297]", "3:10", "must be from"},
           {"[[event]]\nadd = 'a'\nalong = [1, 2]", "3:10", "a list of cells"},
           {"[[event]]\nadd = 'a'\nat = [1, 1]\nalong = []", "4:1", "not both"},
           {"[[event]]\nadd = 'a'\nstrength = nan", "3:12", "finite"},
           {"[[event]]\nchange = 'a'\ntick = 1", "1:1", "one of owner"},
           {"[[event]]\nedit = 'a'\ntick = 1\nat = [1, 1]", "1:1", "an amount"},
           {"[[event]]\nedit = 'a'\nmode = 'ad'", "3:8", "did you mean 'add'?"},
           {"[[event]]\npin = 'a'\nradius = 257", "3:10", "from 0 to 256"},
           {"[[event]]\nunpin = false", "2:9", "write unpin = true"},
       }) {
    const std::string_view scenario = text;
    const Error error = refusal_of([&] { (void)Scenario::parse(scenario, "s.toml"); });
    EXPECT_TRUE(says(error, fmt::format("s.toml:{}: ", place))) << text;
    EXPECT_TRUE(says(error, cause)) << text;
  }
  const std::string too_long(limits::scenario_bytes + 1, '#');
  EXPECT_EQ(refusal_of([&] { (void)Scenario::parse(too_long); }).kind(), ErrorKind::limit);
}

TEST(Scenario, AnEventThatDoesNotFitGivesItsLineAndQueuesNothing) {
  for (const auto& [event, cause] : std::vector<std::pair<const char*, const char*>>{
           {"add = 'frot'\nat = [1, 1]", "did you mean 'fort'?"},
           {"add = 'fort'\nat = [1, 12]", "12"},
           {"add = 'fort'\nat = [1, 1]\nid = 'keep'", "keep"},
           {"move = 'gone'\nat = [1, 1]", "gone"},
           {"pin = 'fram'\nat = [1, 1]", "did you mean 'farm'?"},
       }) {
    const Scenario scenario = Scenario::parse(fmt::format(
        "[[event]]\ntick = 0\nadd = 'fort'\nid = 'keep'\nat = [2, 2]\n[[event]]\ntick = 99\n{}",
        event));
    World world = unplayed_world();
    const Error error = refusal_of([&] { scenario.queue(world, 5); });
    EXPECT_TRUE(says(error, "scenario:8:"));
    EXPECT_TRUE(says(error, cause));
    EXPECT_EQ(world.state_hash(), unplayed_world().state_hash());
  }
}

TEST(EventBytes, ReadBackExactly) {
  std::vector<TimedEvent> events = expected_events();
  events.push_back({UINT64_MAX, Pin{std::string("é\0", 3), {INT32_MIN, INT32_MAX}, 0.1}});
  EXPECT_EQ(decode_events(encode_events(events)), events);
  EXPECT_TRUE(decode_events(encode_events({})).empty());
}

TEST(EventBytes, AreLaidOutAsDocumented) {
  const std::vector<TimedEvent> events{{300, Pin{"ab", {-1, 64}, 2}}};
  const std::vector<std::byte> bytes = encode_events(events);
  std::string hex;
  for (const std::byte byte : std::span(bytes).first(bytes.size() - 4)) {
    hex += fmt::format("{:02x} ", std::to_integer<int>(byte));
  }
  EXPECT_EQ(hex, "ec 01 01 ac 02 05 02 61 62 01 80 01 00 00 00 00 00 00 00 40 ");
}

TEST(EventBytes, DamageIsRefused) {
  std::vector<std::byte> bytes = encode_events(expected_events());
  const auto refusal = [&](std::size_t size) {
    return refusal_of([&] { (void)decode_events(std::span(bytes).first(size)); });
  };
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    EXPECT_EQ(refusal(i).kind(), ErrorKind::data);
    for (int bit = 0; bit < 8; ++bit) {
      bytes[i] ^= std::byte{1} << bit;
      EXPECT_EQ(refusal(bytes.size()).kind(), ErrorKind::data);
      bytes[i] ^= std::byte{1} << bit;
    }
  }
  bytes[1] = std::byte{3};
  EXPECT_TRUE(says(refusal(bytes.size()), "newer release"));
}

}  // namespace
}  // namespace ecotone
