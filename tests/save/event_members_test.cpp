#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "base/file.hpp"
#include "ecotone/scenario.hpp"
#include "recipe/node.hpp"
#include "recipe/refusal.hpp"
#include "state/events.hpp"

namespace ecotone {
namespace {

/// Gives a member a random value within its range, and returns that value as TOML.
struct RandomValue {
  std::mt19937& random;
  const Member& member;

  [[nodiscard]] int between(double low, double high) const {
    const auto least = static_cast<int>(std::max(low, -9999.0));
    const auto most = static_cast<int>(std::min(high, 9999.0));
    return least + static_cast<int>(random() % static_cast<unsigned>(most - least + 1));
  }

  std::string fill(std::string& text) const {
    text = fmt::format("name {}", random());
    return fmt::format("'{}'", text);
  }
  std::string fill(int& number) const {
    number = between(member.low, member.high);
    return fmt::format("{}", number);
  }
  template <std::floating_point Real>
  std::string fill(Real& number) const {
    number = static_cast<Real>(between(member.low, member.high)) / 8;
    return fmt::format("{}", number);
  }
  template <NamedEnum Enum>
  std::string fill(Enum& value) const {
    value = static_cast<Enum>(random() % enum_names<Enum>.size());
    return fmt::format("'{}'", to_string(value));
  }
  std::string fill(Cell& cell) const {
    cell = {between(-1000, 1000), between(-1000, 1000)};
    return fmt::format("[{}, {}]", cell.x, cell.y);
  }
  std::string fill(Edge& edge) const { return fmt::format("[{}, {}]", fill(edge.a), fill(edge.b)); }
  template <class Item>
  std::string fill(std::vector<Item>& items) const {
    items.resize(1 + random() % 3);
    std::string text;
    for (Item& item : items) text += fill(item) + ",";
    return "[" + text + "]";
  }
  template <class Value>
  std::string fill(std::optional<Value>& value) const {
    return fill(value.emplace());
  }
};

TEST(EventMembers, EveryEventSurvivesTomlAndBytes) {
  std::mt19937 random(11);
  std::vector<TimedEvent> events;
  std::string scenario;
  for (int round = 0; round < 20; ++round) {
    for (const EventVerb& verb : event_verbs()) {
      TimedEvent timed{events.size(), verb.make()};
      std::map<std::string_view, std::string> table{{verb.name, "true"}};
      visit_members(timed.event, [&](const Member& member, auto& value) {
        if (!member.excluded_by.empty()) return;
        // A change always gets a key, since one that changes nothing is refused.
        const bool is_change = std::holds_alternative<ChangeSource>(timed.event);
        if (member.required || member.key.empty() || (is_change && table.size() == 1) ||
            random() % 2 == 0)
          table[member.key.empty() ? verb.name : member.key] =
              RandomValue{random, member}.fill(value);
      });
      scenario += fmt::format("[[event]]\ntick = {}\n", timed.tick);
      for (const auto& [key, value] : table) scenario += fmt::format("{} = {}\n", key, value);
      events.push_back(std::move(timed));
    }
  }
  EXPECT_EQ(Scenario::parse(scenario).events(), events);
  EXPECT_EQ(decode_events(encode_events(events)), events);
}

TEST(EventMembers, EachMemberChangesTheHash) {
  std::mt19937 random(12);
  for (const EventVerb& verb : event_verbs()) {
    Event event = verb.make();
    visit_members(event, [&](const Member& member, auto& value) {
      const std::uint64_t hash = detail::state::hash_event(event);
      const auto before = value;
      while (value == before) RandomValue{random, member}.fill(value);
      EXPECT_NE(detail::state::hash_event(event), hash) << verb.name << " " << member.key;
    });
  }
}

// A member that is left off its list shows as a gap too wide to be padding.
TEST(EventMembers, ListsCoverTheirStructs) {
  for (const EventVerb& verb : event_verbs()) {
    std::visit(
        [&]<class Kind>(const Kind& event) {
          std::map<const char*, std::pair<std::size_t, std::size_t>> places;
          Kind::members(event, [&]<class Value>(const Member&, const Value& value) {
            places[reinterpret_cast<const char*>(&value)] = {sizeof(Value), alignof(Value)};
          });
          places[reinterpret_cast<const char*>(&event + 1)] = {0, alignof(Kind)};
          const char* end = reinterpret_cast<const char*>(&event);
          for (const auto& [start, layout] : places) {
            EXPECT_LT(static_cast<std::size_t>(start - end), layout.second) << verb.name;
            end = start + layout.first;
          }
        },
        verb.make());
  }
}

// Godot's tests cannot see the lists, so they read this scenario.
TEST(EventMembers, TheScenarioForGodotHasEveryVerbAndKey) {
  const std::string text = detail::read_file(
      ECOTONE_SOURCE_DIR "/tests/godot/recipes/every_event.scenario", limits::scenario_bytes);
  const std::vector<TimedEvent> events = Scenario::parse(text).events();
  const auto root = detail::recipe::parse_toml({.text = text});
  std::map<std::size_t, std::set<std::string>> keys;
  for (std::size_t i = 0; i < events.size(); ++i) {
    for (const auto& key : root.find("event")->children[i].children)
      keys[events[i].event.index()].insert(key.key);
  }
  for (const EventVerb& verb : event_verbs()) {
    const Event event = verb.make();
    const auto expect_key = [&](std::string_view key) {
      EXPECT_TRUE(key.empty() || keys[event.index()].contains(std::string(key)))
          << verb.name << " lacks " << key;
    };
    expect_key(verb.name);
    visit_members(event, [&](const Member& member, const auto& /*value*/) {
      expect_key(member.key);
      expect_key(member.single_key);
    });
  }
}

TEST(EnumNames, ConvertBothWays) {
  EXPECT_EQ(to_string(GridShape::hex_flat), "hex-flat");
  EXPECT_EQ(from_string<Wrap>("xy"), Wrap::xy);
  const Error error = testing::refusal_of([] { (void)from_string<EditMode>("paint"); });
  EXPECT_TRUE(testing::says(error, "\"paint\" is not one of set, add, erase"));
}

}  // namespace
}  // namespace ecotone
