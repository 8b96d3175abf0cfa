#include "ecotone/scenario.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <concepts>
#include <limits>
#include <map>
#include <type_traits>

#include "base/fail.hpp"
#include "base/file.hpp"
#include "base/float_mode.hpp"
#include "ecotone/limits.hpp"
#include "recipe/merge.hpp"
#include "recipe/section.hpp"

namespace ecotone {
namespace detail::save {
namespace {

using recipe::Bounds;
using recipe::Section;
using recipe::TomlNode;

constexpr Bounds tick_bounds{0, 1e15};

/// How a member that holds cells is written, for error messages.
template <class Value>
constexpr std::string_view cell_syntax = std::is_same_v<Value, Cell> ? "[x, y]" : "";
template <class Item>
constexpr std::string_view cell_syntax<std::vector<Item>> =
    std::is_same_v<Item, Cell> ? "[[x, y], ...]" : "[[[x, y], [x, y]], ...]";
template <class Value>
constexpr std::string_view cell_syntax<std::optional<Value>> = cell_syntax<Value>;

/// Converts the value of one key to its member's type.
struct ValueReader {
  const Member& member;
  std::string_view key;
  std::string_view syntax;

  /// A name or an id. `7` and `"7"` are the same.
  void read(const TomlNode& node, std::string& name) const {
    const bool is_whole = std::holds_alternative<std::int64_t>(node.value);
    name = is_whole ? recipe::toml_value(node) : recipe::as_text(node, "a name in quotes");
  }

  void read(const TomlNode& node, int& number) const {
    using Int = std::numeric_limits<int>;
    const Bounds bounds{std::max<double>(member.low, Int::min()),
                        std::min<double>(member.high, Int::max()),
                        member.refers == Refers::owner ? ErrorKind::limit : ErrorKind::text};
    number = static_cast<int>(recipe::as_whole(node, key, bounds));
  }

  template <std::floating_point Real>
  void read(const TomlNode& node, Real& number) const {
    const Bounds bounds{member.low, member.high, ErrorKind::limit};
    number = static_cast<Real>(recipe::as_number(node, key, bounds));
  }

  template <NamedEnum Enum>
  void read(const TomlNode& node, Enum& value) const {
    const std::vector<std::string> names(enum_names<Enum>.begin(), enum_names<Enum>.end());
    value = static_cast<Enum>(recipe::as_choice(node, key, names));
  }

  void read(const TomlNode& node, Cell& cell) const {
    if (!node.is_array() || node.children.size() != 2) refuse_cells(node);
    read(node.children[0], cell.x);
    read(node.children[1], cell.y);
  }

  void read(const TomlNode& node, Edge& edge) const {
    if (!node.is_array() || node.children.size() != 2) refuse_cells(node);
    read(node.children[0], edge.a);
    read(node.children[1], edge.b);
  }

  template <class Item>
  void read(const TomlNode& node, std::vector<Item>& items) const {
    if (key == member.single_key) return read(node, items.emplace_back());
    if (!node.is_array() || node.children.empty()) refuse_cells(node);
    items.reserve(node.children.size());
    for (const TomlNode& item : node.children) read(item, items.emplace_back());
  }

  template <class Value>
  void read(const TomlNode& node, std::optional<Value>& value) const {
    read(node, value.emplace());
  }

  [[noreturn]] void refuse_cells(const TomlNode& node) const {
    const bool single = key == member.single_key || syntax == cell_syntax<Cell>;
    const bool pairs = syntax == cell_syntax<std::vector<Edge>>;
    recipe::refuse_type(
        node, key,
        single ? "[x, y]"
               : fmt::format("a list of {}, like {}", pairs ? "pairs of cells" : "cells", syntax));
  }
};

/// The member's value under either of its keys, or null.
const TomlNode* take(Section& section, const Member& member) {
  const TomlNode* single = member.single_key.empty() ? nullptr : section.take(member.single_key);
  const TomlNode* node = section.take(member.key);
  if (single != nullptr && node != nullptr) {
    recipe::refuse_key(*node, fmt::format("give '{}' or '{}', not both", single->key, node->key));
  }
  if (node != nullptr && !member.excluded_by.empty()) {
    recipe::refuse_key(*node,
                       fmt::format("give '{}' or '{}', not both", node->key, member.excluded_by));
  }
  return single != nullptr ? single : node;
}

/// "an amount", or "at = [x, y] or along = [[x, y], ...]".
std::string describe_missing(const Member& member, std::string_view syntax) {
  if (!member.single_key.empty())
    return fmt::format("{} = [x, y] or {} = {}", member.single_key, member.key, syntax);
  if (!member.alternatives.empty())
    return fmt::format("{} = {}, or {}", member.key, syntax, member.alternatives);
  if (!syntax.empty()) return fmt::format("{} = {}", member.key, syntax);
  return fmt::format("{} {}", member.key.find_first_of("aeiou") == 0 ? "an" : "a", member.key);
}

/// A misspelt key is the likeliest cause of a missing one, so call this after taking all others.
[[noreturn]] void refuse_missing(const Section& section, std::string_view what) {
  section.refuse_unknown_keys();
  recipe::refuse_key(section.table(), fmt::format("this {} needs {}", section.title(), what));
}

void read_members(Section& section, const TomlNode& verb, Event& event) {
  bool verb_has_value = false;
  std::string missing;
  visit_members(event, [&]<class Value>(const Member& member, Value& value) {
    verb_has_value = verb_has_value || member.key.empty();
    if (const TomlNode* node = member.key.empty() ? &verb : take(section, member)) {
      ValueReader{member, node->key, cell_syntax<Value>}.read(*node, value);
    } else if (member.required && missing.empty()) {
      missing = describe_missing(member, cell_syntax<Value>);
    }
  });
  if (!verb_has_value && (!std::holds_alternative<bool>(verb.value) || verb.is_false()))
    recipe::refuse_value(verb, fmt::format("write {} = true", verb.key));
  if (!missing.empty()) refuse_missing(section, missing);
  const auto* change = std::get_if<ChangeSource>(&event);
  if (change != nullptr && *change == ChangeSource{.id = change->id})
    refuse_missing(section, "one of owner, strength, radius, at and along");
}

const EventVerb* find_verb(std::string_view key) {
  const std::span<const EventVerb> verbs = event_verbs();
  const auto found = std::ranges::find(verbs, key, &EventVerb::name);
  return found != verbs.end() ? &*found : nullptr;
}

/// The one key of an event that says what happens.
const TomlNode& verb_in(const TomlNode& table) {
  const TomlNode* found = nullptr;
  for (const TomlNode& key : table.children) {
    if (find_verb(key.key) == nullptr) continue;
    if (found != nullptr) {
      recipe::refuse_key(
          key, fmt::format("this event has both '{}' and '{}'; give each its own [[event]]",
                           found->key, key.key));
    }
    found = &key;
  }
  if (found != nullptr) return *found;

  // Any event's keys may be here, so that only a misspelt one is reported as unknown.
  Section section(table, "event");
  for (const EventVerb& verb : event_verbs()) section.take(verb.name);
  const std::string verbs = fmt::format("one of {}", fmt::join(section.known_keys(), ", "));
  section.take("tick");
  for (const EventVerb& verb : event_verbs()) {
    const Event event = verb.make();
    visit_members(event, [&](const Member& member, const auto& /*value*/) {
      if (!member.key.empty()) take(section, member);
    });
  }
  refuse_missing(section, verbs);
}

std::pair<TimedEvent, Location> read_event(const TomlNode& table) {
  if (!table.is_table()) recipe::refuse_type(table, "event", "written as [[event]]");
  const TomlNode& verb = verb_in(table);
  Section section(table, fmt::format("'{}' event", verb.key));
  section.take(verb.key);
  TimedEvent timed{0, find_verb(verb.key)->make()};
  const TomlNode* tick = section.take("tick");
  if (tick != nullptr)
    timed.tick = static_cast<std::uint64_t>(recipe::as_whole(*tick, "tick", tick_bounds));
  read_members(section, verb, timed.event);
  if (tick == nullptr) refuse_missing(section, "a tick, such as tick = 0");
  section.refuse_unknown_keys();
  return {std::move(timed), verb.where()};
}

/// Events with the same tick stay in file order.
using EventsByTick = std::multimap<std::uint64_t, std::pair<TimedEvent, Location>>;

EventsByTick read_events(std::string_view text, const std::string& file) {
  if (text.size() > limits::scenario_bytes) {
    throw Error(
        ErrorKind::limit,
        fmt::format("the scenario is larger than the limit of {} bytes", limits::scenario_bytes),
        {file});
  }
  const StandardFloats floats;
  TomlNode root = recipe::parse_toml({file, std::string(text)});
  recipe::take_format(root);
  if (const TomlNode* world = root.find("world") ? root.find("world") : root.find("extends")) {
    recipe::refuse_key(*world, "this is a recipe; a scenario is a list of [[event]] tables");
  }
  Section top(root, "scenario");
  const TomlNode* tables = top.take("event");
  top.refuse_unknown_keys();
  if (tables == nullptr) return {};
  if (!tables->is_array())
    recipe::refuse_key(*tables, "start each event with [[event]], in two brackets");

  EventsByTick events;
  for (const TomlNode& table : tables->children) {
    auto event = read_event(table);
    const std::uint64_t tick = event.first.tick;
    events.emplace(tick, std::move(event));
  }
  return events;
}

}  // namespace
}  // namespace detail::save

Scenario Scenario::load(const std::filesystem::path& file) {
  return parse(detail::read_file(file, limits::scenario_bytes), detail::path_to_utf8(file));
}

Scenario Scenario::parse(std::string_view text, const std::string& file) {
  Scenario scenario;
  for (auto& [tick, event] : detail::save::read_events(text, file)) {
    scenario.events_.push_back(std::move(event.first));
    scenario.locations_.push_back(std::move(event.second));
  }
  return scenario;
}

std::size_t Scenario::queue(World& world, std::uint64_t ticks) const {
  World trial(world.snapshot());
  const std::uint64_t now = trial.tick();
  for (std::size_t i = 0; i < events_.size(); ++i) {
    try {
      if (events_[i].tick >= now) trial.queue(events_[i]);
    } catch (const Error& error) {
      const ErrorKind kind = error.kind() == ErrorKind::limit ? ErrorKind::limit : ErrorKind::text;
      throw Error(kind, error.cause(), locations_[i]);
    }
  }
  for (const TimedEvent& event : events_) {
    if (event.tick >= now && event.tick - now < ticks) world.queue(event);
  }
  return static_cast<std::size_t>(std::ranges::lower_bound(events_, now, {}, &TimedEvent::tick) -
                                  events_.begin());
}

}  // namespace ecotone
