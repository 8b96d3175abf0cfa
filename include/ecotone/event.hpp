#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "ecotone/grid.hpp"
#include "ecotone/limits.hpp"
#include "ecotone/members.hpp"
#include "ecotone/names.hpp"
#include "ecotone/recipe_info.hpp"

/// The events that change a world. A recipe, a seed and the events determine its whole state.
///
/// Each event has `verbs`, the keys that name it in scenarios and scripts, and lists its `members`.
/// Saves and hashes depend on the order of those lists, so a released list must not change.
namespace ecotone {

/// The owner of a source or a cell that belongs to no faction.
inline constexpr int nobody = -1;

/// Members that several events have.
namespace event_key {
inline constexpr Member at{.key = "at", .required = true};
inline constexpr Member route{.key = "along", .single_key = "at", .required = true};
inline constexpr Member radius{.key = "radius", .low = 0, .high = limits::radius};
inline constexpr Member strength{
    .key = "strength", .low = -limits::strength, .high = limits::strength};
inline constexpr Member owner{
    .key = "owner", .refers = Refers::owner, .low = nobody, .high = limits::owners - 1};
}  // namespace event_key

struct SourceOptions {
  /// Any text. If it is empty, the world generates one. Pulses have none.
  std::string id{};
  /// A faction, from 0. Layers without owners ignore it.
  int owner = nobody;
  double strength = 1;
  /// Defaults to the radius in the recipe.
  std::optional<double> radius{};

  static void members(auto& self, auto&& visit) {
    visit({.key = "id", .refers = Refers::source_id}, self.id);
    visit(event_key::owner, self.owner);
    visit(event_key::strength, self.strength);
    visit(event_key::radius, self.radius);
  }
  friend bool operator==(const SourceOptions&, const SourceOptions&) = default;
};

struct AddSource {
  /// The name of a `[source.NAME]`.
  std::string kind{};
  /// One cell, or the waypoints of a route, which straight lines join.
  std::vector<Cell> route{};
  SourceOptions options{};

  static constexpr auto verbs = name_list("add");
  static void members(auto& self, auto&& visit) {
    visit({.refers = Refers::source_kind}, self.kind);
    visit(event_key::route, self.route);
    SourceOptions::members(self.options, visit);
  }
  friend bool operator==(const AddSource&, const AddSource&) = default;
};

/// Changes the members that are set, and keeps the rest.
struct ChangeSource {
  std::string id{};
  std::optional<std::vector<Cell>> route{};
  std::optional<int> owner{};
  std::optional<double> strength{};
  std::optional<double> radius{};

  static constexpr auto verbs = name_list("move", "change");
  static void members(auto& self, auto&& visit) {
    visit({.refers = Refers::source_id}, self.id);
    visit({.key = "along", .single_key = "at"}, self.route);
    visit(event_key::owner, self.owner);
    visit(event_key::strength, self.strength);
    visit(event_key::radius, self.radius);
  }
  friend bool operator==(const ChangeSource&, const ChangeSource&) = default;
};

struct RemoveSource {
  std::string id{};

  static constexpr auto verbs = name_list("remove");
  static void members(auto& self, auto&& visit) { visit({.refers = Refers::source_id}, self.id); }
  friend bool operator==(const RemoveSource&, const RemoveSource&) = default;
};

/// Applies a source's effect once, and leaves no source behind.
struct Pulse {
  std::string kind{};
  std::vector<Cell> route{};
  SourceOptions options{};

  static constexpr auto verbs = name_list("pulse");
  static void members(auto& self, auto&& visit) { AddSource::members(self, visit); }
  friend bool operator==(const Pulse&, const Pulse&) = default;
};

enum class EditMode {
  set,    ///< Blend towards `amount` by the falloff.
  add,    ///< Add `amount` times the falloff.
  erase,  ///< Undo every edit of this value within the radius.
};
template <>
inline constexpr auto enum_names<EditMode> = name_list("set", "add", "erase");

/// A brush stroke on a field, or on a layer's base.
struct Edit {
  std::string name{};
  Cell at{};
  double radius = 0;
  EditMode mode = EditMode::set;
  float amount = 0;
  Falloff falloff = Falloff::constant;

  static constexpr auto verbs = name_list("edit");
  static void members(auto& self, auto&& visit) {
    visit({.refers = Refers::editable}, self.name);
    visit(event_key::at, self.at);
    visit(event_key::radius, self.radius);
    visit({.key = "mode"}, self.mode);
    visit({.key = "amount", .required = self.mode != EditMode::erase}, self.amount);
    visit({.key = "falloff"}, self.falloff);
  }
  friend bool operator==(const Edit&, const Edit&) = default;
};

/// Forces the cells within the radius to a biome, overriding the recipe's rules.
struct Pin {
  std::string biome{};
  Cell at{};
  double radius = 0;

  static constexpr auto verbs = name_list("pin");
  static void members(auto& self, auto&& visit) {
    visit({.refers = Refers::biome}, self.biome);
    visit(event_key::at, self.at);
    visit(event_key::radius, self.radius);
  }
  friend bool operator==(const Pin&, const Pin&) = default;
};

/// Returns pinned cells to the recipe's rules.
struct Unpin {
  Cell at{};
  double radius = 0;

  static constexpr auto verbs = name_list("unpin");
  static void members(auto& self, auto&& visit) {
    visit(event_key::at, self.at);
    visit(event_key::radius, self.radius);
  }
  friend bool operator==(const Unpin&, const Unpin&) = default;
};

/// Gives a variable a new value. One that its formula drives cannot be set.
struct SetVariable {
  std::string name{};
  float amount = 0;

  static constexpr auto verbs = name_list("set");
  static void members(auto& self, auto&& visit) {
    visit({.refers = Refers::variable}, self.name);
    visit({.key = "amount", .required = true}, self.amount);
  }
  friend bool operator==(const SetVariable&, const SetVariable&) = default;
};

/// An event's position here is its number in saves and hashes, so new ones go at the end.
using Event =
    std::variant<AddSource, ChangeSource, RemoveSource, Pulse, Edit, Pin, Unpin, SetVariable>;

/// Calls `visit(const Member&, value)` for each member of an `Event`.
void visit_members(auto& event, auto&& visit) {
  std::visit([&](auto& held) { held.members(held, visit); }, event);
}

struct EventVerb {
  std::string_view name{};
  /// Makes the event that it names, with default members.
  Event (*make)() = nullptr;
};

/// The verbs of all events, in the order of `Event`.
[[nodiscard]] std::span<const EventVerb> event_verbs();
/// The verb to write for an event: "move" for a change of route alone.
[[nodiscard]] std::string_view verb_of(const Event& event);

/// An event that applies as the step from `tick` to `tick + 1` starts.
struct TimedEvent {
  std::uint64_t tick = 0;
  Event event{};

  friend bool operator==(const TimedEvent&, const TimedEvent&) = default;
};

/// Portable, versioned bytes, for lockstep games and replays.
[[nodiscard]] std::vector<std::byte> encode_events(std::span<const TimedEvent> events);
[[nodiscard]] std::vector<TimedEvent> decode_events(std::span<const std::byte> bytes);

}  // namespace ecotone
