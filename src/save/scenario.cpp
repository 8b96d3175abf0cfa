#include "ecotone/scenario.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <map>

#include "base/fail.hpp"
#include "base/file.hpp"
#include "base/float_mode.hpp"
#include "ecotone/limits.hpp"
#include "recipe/merge.hpp"
#include "recipe/section.hpp"
#include "recipe/sections.hpp"

namespace ecotone {
namespace detail::save {
namespace {

constexpr recipe::Bounds tick_bounds{0, 1e15};
constexpr recipe::Bounds coordinate_bounds{std::numeric_limits<std::int32_t>::min(),
                                           std::numeric_limits<std::int32_t>::max()};
constexpr recipe::Bounds owner_bounds{nobody, limits::owners - 1, ErrorKind::limit};
constexpr recipe::Bounds radius_bounds{0, limits::radius, ErrorKind::limit};
constexpr recipe::Bounds strength_bounds{-limits::strength, limits::strength, ErrorKind::limit};

/// A name or an id. `7` and `"7"` are the same.
std::string as_name(const recipe::TomlNode& node) {
  if (std::holds_alternative<std::int64_t>(node.value)) return recipe::toml_value(node);
  return recipe::as_text(node, "a name in quotes");
}

Cell as_cell(const recipe::TomlNode& node, std::string_view name, std::string_view wanted) {
  if (!node.is_array() || node.children.size() != 2) recipe::refuse_type(node, name, wanted);
  return {static_cast<std::int32_t>(recipe::as_whole(node.children[0], name, coordinate_bounds)),
          static_cast<std::int32_t>(recipe::as_whole(node.children[1], name, coordinate_bounds))};
}

/// A misspelt key is the likeliest cause of a missing one, so call this after taking all others.
[[noreturn]] void refuse_missing(const recipe::Section& section, std::string_view what) {
  section.refuse_unknown_keys();
  recipe::refuse_key(section.table(), fmt::format("this {} needs {}", section.title(), what));
}

Cell read_cell(recipe::Section& section) {
  const recipe::TomlNode* at = section.take("at");
  if (at == nullptr) refuse_missing(section, "at = [x, y]");
  return as_cell(*at, "at", "[x, y]");
}

std::optional<std::vector<Cell>> read_optional_route(recipe::Section& section) {
  constexpr std::string_view wanted = "a list of cells, like [[1, 2], [5, 8]]";
  const recipe::TomlNode* at = section.take("at");
  const recipe::TomlNode* along = section.take("along");
  if (at != nullptr && along != nullptr)
    recipe::refuse_key(*along, "give 'at' or 'along', not both");
  if (at != nullptr) return std::vector{as_cell(*at, "at", "[x, y]")};
  if (along == nullptr) return std::nullopt;
  if (!along->is_array() || along->children.empty()) recipe::refuse_type(*along, "along", wanted);
  std::vector<Cell> route;
  route.reserve(along->children.size());
  for (const recipe::TomlNode& cell : along->children)
    route.push_back(as_cell(cell, "along", wanted));
  return route;
}

std::vector<Cell> read_route(recipe::Section& section) {
  std::optional<std::vector<Cell>> route = read_optional_route(section);
  if (!route) refuse_missing(section, "at = [x, y] or along = [[x, y], ...]");
  return std::move(*route);
}

std::optional<double> read_optional(recipe::Section& section, std::string_view key,
                                    recipe::Bounds bounds) {
  const recipe::TomlNode* node = section.take(key);
  return node != nullptr ? std::optional(recipe::as_number(*node, key, bounds)) : std::nullopt;
}

SourceOptions read_options(recipe::Section& section) {
  SourceOptions options;
  section.whole("owner", options.owner, owner_bounds);
  section.number("strength", options.strength, strength_bounds);
  options.radius = read_optional(section, "radius", radius_bounds);
  return options;
}

Event read_add(recipe::Section& section, const recipe::TomlNode& verb) {
  AddSource event{.kind = as_name(verb), .options = read_options(section)};
  if (const recipe::TomlNode* id = section.take("id")) event.options.id = as_name(*id);
  event.route = read_route(section);
  return event;
}

Event read_move(recipe::Section& section, const recipe::TomlNode& verb) {
  return ChangeSource{.id = as_name(verb), .route = read_route(section)};
}

Event read_change(recipe::Section& section, const recipe::TomlNode& verb) {
  ChangeSource event{.id = as_name(verb), .route = read_optional_route(section)};
  if (const recipe::TomlNode* owner = section.take("owner")) {
    event.owner = static_cast<int>(recipe::as_whole(*owner, "owner", owner_bounds));
  }
  event.strength = read_optional(section, "strength", strength_bounds);
  event.radius = read_optional(section, "radius", radius_bounds);
  if (event == ChangeSource{.id = event.id}) {
    refuse_missing(section, "one of owner, strength, radius, at and along");
  }
  return event;
}

Event read_remove(recipe::Section& /*section*/, const recipe::TomlNode& verb) {
  return RemoveSource{as_name(verb)};
}

Event read_pulse(recipe::Section& section, const recipe::TomlNode& verb) {
  Pulse event{.kind = as_name(verb), .options = read_options(section)};
  event.route = read_route(section);
  return event;
}

Event read_edit(recipe::Section& section, const recipe::TomlNode& verb) {
  Edit event{.name = as_name(verb)};
  section.number("radius", event.radius, radius_bounds);
  section.choice("mode", event.mode, {"set", "add", "erase"});
  section.choice("falloff", event.falloff, recipe::falloff_names());
  section.number("amount", event.amount);
  event.at = read_cell(section);
  if (event.mode != EditMode::erase && section.table().find("amount") == nullptr) {
    refuse_missing(section, "an amount");
  }
  return event;
}

Event read_pin(recipe::Section& section, const recipe::TomlNode& verb) {
  Pin event{.biome = as_name(verb)};
  section.number("radius", event.radius, radius_bounds);
  event.at = read_cell(section);
  return event;
}

Event read_unpin(recipe::Section& section, const recipe::TomlNode& verb) {
  const bool* truth = std::get_if<bool>(&verb.value);
  if (truth == nullptr || !*truth) recipe::refuse_value(verb, "write unpin = true");
  Unpin event;
  section.number("radius", event.radius, radius_bounds);
  event.at = read_cell(section);
  return event;
}

struct Verb {
  std::string_view name;
  Event (*read)(recipe::Section& section, const recipe::TomlNode& verb);
};

constexpr auto verbs = std::to_array<Verb>({
    {"add", read_add},
    {"move", read_move},
    {"change", read_change},
    {"remove", read_remove},
    {"pulse", read_pulse},
    {"edit", read_edit},
    {"pin", read_pin},
    {"unpin", read_unpin},
});

const Verb* verb_of(const recipe::TomlNode& key) {
  const auto found = std::ranges::find(verbs, key.key, &Verb::name);
  return found != verbs.end() ? &*found : nullptr;
}

/// The one key of an event that says what happens.
const recipe::TomlNode& action_of(const recipe::TomlNode& event) {
  const recipe::TomlNode* action = nullptr;
  for (const recipe::TomlNode& key : event.children) {
    if (verb_of(key) == nullptr) continue;
    if (action != nullptr) {
      recipe::refuse_key(
          key, fmt::format("this event has both '{}' and '{}'; give each its own [[event]]",
                           action->key, key.key));
    }
    action = &key;
  }
  if (action != nullptr) return *action;

  recipe::Section section(event, "event");
  for (const Verb& verb : verbs) section.take(verb.name);
  for (const char* key :
       {"tick", "id", "at", "along", "owner", "strength", "radius", "mode", "falloff", "amount"}) {
    section.take(key);
  }
  refuse_missing(section, "one of add, move, change, remove, pulse, edit, pin and unpin");
}

std::pair<TimedEvent, Location> read_event(const recipe::TomlNode& table) {
  if (!table.is_table()) recipe::refuse_type(table, "event", "written as [[event]]");
  const recipe::TomlNode& action = action_of(table);
  recipe::Section section(table, fmt::format("'{}' event", action.key));
  section.take(action.key);
  std::uint64_t tick = 0;
  section.whole("tick", tick, tick_bounds);
  TimedEvent timed{tick, verb_of(action)->read(section, action)};
  if (table.find("tick") == nullptr) refuse_missing(section, "a tick, such as tick = 0");
  section.refuse_unknown_keys();
  return {std::move(timed), action.where()};
}

/// Those of one tick stay in the order that they were added.
using EventsByTick = std::multimap<std::uint64_t, std::pair<TimedEvent, Location>>;

EventsByTick read_events(std::string_view text, const std::string& file) {
  if (text.size() > limits::scenario_bytes) {
    throw Error(
        ErrorKind::limit,
        fmt::format("the scenario is larger than the limit of {} bytes", limits::scenario_bytes),
        {file});
  }
  const StandardFloats floats;
  recipe::TomlNode root = recipe::parse_toml({file, std::string(text)});
  recipe::take_format(root);
  if (const recipe::TomlNode* world =
          root.find("world") ? root.find("world") : root.find("extends")) {
    recipe::refuse_key(*world, "this is a recipe; a scenario is a list of [[event]] tables");
  }
  recipe::Section top(root, "scenario");
  const recipe::TomlNode* tables = top.take("event");
  top.refuse_unknown_keys();
  if (tables == nullptr) return {};
  if (!tables->is_array())
    recipe::refuse_key(*tables, "start each event with [[event]], in two brackets");

  EventsByTick events;
  for (const recipe::TomlNode& table : tables->children) {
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
  World rehearsal(world.snapshot());
  const std::uint64_t now = rehearsal.tick();
  for (std::size_t i = 0; i < events_.size(); ++i) {
    try {
      if (events_[i].tick >= now) rehearsal.queue(events_[i]);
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
