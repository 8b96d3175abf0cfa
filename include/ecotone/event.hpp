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
/// Saves and hashes depend on the order of those lists, so a released list can only gain members
/// that are marked as an `extension`.
namespace ecotone {

/// The owner of a source or a cell that belongs to no faction.
inline constexpr int nobody = -1;

/// Members that several events have.
namespace event_key {
inline constexpr Member at{.key = "at", .required = true};
inline constexpr Member route{
    .key = "along", .single_key = "at", .required = true, .refers = Refers::route};
inline constexpr Member radius{.key = "radius", .low = 0, .high = limits::radius};
inline constexpr Member strength{
    .key = "strength", .low = -limits::strength, .high = limits::strength};
inline constexpr Member owner{
    .key = "owner", .refers = Refers::owner, .low = nobody, .high = limits::owners - 1};
inline constexpr Member cell_class{.key = "class", .refers = Refers::cell_class, .extension = true};
inline constexpr Member slot{
    .key = "slot", .required = true, .low = 0, .high = limits::scatter_per_cell - 1};

/// Lists the members that say which cells an edit, a pin or a claim covers.
void brush_members(auto& self, auto&& visit) {
  visit({.key = "along", .refers = Refers::route, .extension = true}, self.along);
  const std::string_view routed = self.along ? "along" : "";
  visit({.key = "cells", .excluded_by = routed, .extension = true}, self.cells);
  const std::string_view listed = self.cells && routed.empty() ? "cells" : routed;
  visit({.key = "at",
         .required = listed.empty(),
         .excluded_by = listed,
         .alternatives = "along or cells"},
        self.at);
  visit(radius, self.radius);
  visit({.key = "brush", .extension = true}, self.brush);
}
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
    visit({.key = "along", .single_key = "at", .refers = Refers::route}, self.route);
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

/// How a brush measures its radius and falloff.
enum class Brush {
  grid,   ///< In steps, as `Grid::distance` does: a hexagon on hexes, an octagon on squares.
  round,  ///< In a straight line between centres: a disc.
};
template <>
inline constexpr auto enum_names<Brush> = name_list("grid", "round");

/// A brush stroke on a field, or on a layer's base. Give one of `at`, `along` and `cells`. Each
/// cell within `radius` of those changes once, by its distance from the nearest.
struct Edit {
  std::string name{};
  Cell at{};
  double radius = 0;
  EditMode mode = EditMode::set;
  float amount = 0;
  Falloff falloff = Falloff::constant;
  /// Waypoints, which straight lines join. An empty list is an error, here and in `cells`.
  std::optional<std::vector<Cell>> along{};
  std::optional<std::vector<Cell>> cells{};
  Brush brush = Brush::grid;
  /// With `along`: the stroke slopes from `amount` to this, by the distance travelled.
  std::optional<float> end_amount{};

  static constexpr auto verbs = name_list("edit");
  static void members(auto& self, auto&& visit) {
    visit({.refers = Refers::editable}, self.name);
    event_key::brush_members(self, visit);
    visit({.key = "mode"}, self.mode);
    visit({.key = "amount", .required = self.mode != EditMode::erase}, self.amount);
    visit({.key = "falloff"}, self.falloff);
    visit({.key = "end_amount", .extension = true}, self.end_amount);
  }
  friend bool operator==(const Edit&, const Edit&) = default;
};

/// Forces cells to a biome, or to a member of a class, overriding the recipe's rules. It takes a
/// brush, as an `Edit` does.
struct Pin {
  /// With `cell_class`, the name of that class's member.
  std::string biome{};
  Cell at{};
  double radius = 0;
  std::optional<std::vector<Cell>> along{};
  std::optional<std::vector<Cell>> cells{};
  Brush brush = Brush::grid;
  /// The name of a class, such as "feature". Empty for biomes.
  std::string cell_class{};

  static constexpr auto verbs = name_list("pin");
  static void members(auto& self, auto&& visit) {
    visit({.refers = self.cell_class.empty() ? Refers::biome : Refers::class_member}, self.biome);
    event_key::brush_members(self, visit);
    visit(event_key::cell_class, self.cell_class);
  }
  friend bool operator==(const Pin&, const Pin&) = default;
};

/// Returns pinned cells to the recipe's rules.
struct Unpin {
  Cell at{};
  double radius = 0;
  std::optional<std::vector<Cell>> along{};
  std::optional<std::vector<Cell>> cells{};
  Brush brush = Brush::grid;
  /// Empty for biomes.
  std::string cell_class{};

  static constexpr auto verbs = name_list("unpin");
  static void members(auto& self, auto&& visit) {
    event_key::brush_members(self, visit);
    visit(event_key::cell_class, self.cell_class);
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

/// Gives cells to a faction outright, whatever the pushes. It takes a brush, as an `Edit` does.
struct Claim {
  /// A layer with owners.
  std::string layer{};
  Cell at{};
  double radius = 0;
  /// `nobody` keeps the cells neutral.
  int owner = nobody;
  std::optional<std::vector<Cell>> along{};
  std::optional<std::vector<Cell>> cells{};
  Brush brush = Brush::grid;

  static constexpr auto verbs = name_list("claim");
  static void members(auto& self, auto&& visit) {
    visit({.refers = Refers::layer}, self.layer);
    event_key::brush_members(self, visit);
    Member claimant = event_key::owner;
    claimant.required = true;
    visit(claimant, self.owner);
  }
  friend bool operator==(const Claim&, const Claim&) = default;
};

/// Hands claimed cells back to the pushes.
struct Unclaim {
  std::string layer{};
  Cell at{};
  double radius = 0;
  std::optional<std::vector<Cell>> along{};
  std::optional<std::vector<Cell>> cells{};
  Brush brush = Brush::grid;

  static constexpr auto verbs = name_list("unclaim");
  static void members(auto& self, auto&& visit) {
    visit({.refers = Refers::layer}, self.layer);
    event_key::brush_members(self, visit);
  }
  friend bool operator==(const Unclaim&, const Unclaim&) = default;
};

/// Builds roads, walls or other edges between cells. Give one of `along`, `between` and `around`.
struct LayEdges {
  /// The name of an `[edge.NAME]`.
  std::string kind{};
  /// Waypoints, which straight lines join. Each step of the route gets an edge.
  std::vector<Cell> along{};
  /// Pairs of neighbours.
  std::vector<Edge> between{};
  /// Cells whose outline gets the edges. Only for a kind whose shape is "border".
  std::vector<Cell> around{};

  static constexpr auto verbs = name_list("lay");
  static void members(auto& self, auto&& visit) {
    visit({.refers = Refers::edge}, self.kind);
    visit({.key = "around"}, self.around);
    const std::string_view outlined = self.around.empty() ? "" : "around";
    visit({.key = "between", .excluded_by = outlined}, self.between);
    const std::string_view listed =
        outlined.empty() && !self.between.empty() ? "between" : outlined;
    visit({.key = "along",
           .required = listed.empty(),
           .refers = Refers::route,
           .excluded_by = listed,
           .alternatives = "between or around"},
          self.along);
  }
  friend bool operator==(const LayEdges&, const LayEdges&) = default;
};

enum class ClearMode {
  remove,  ///< No edge is left, even where the kind's rule gives one.
  reset,   ///< Undo laying and clearing, so that the kind's rule decides.
};
template <>
inline constexpr auto enum_names<ClearMode> = name_list("remove", "reset");

/// Takes edges away. It selects them as `LayEdges` does.
struct ClearEdges {
  std::string kind{};
  std::vector<Cell> along{};
  std::vector<Edge> between{};
  std::vector<Cell> around{};
  ClearMode mode = ClearMode::remove;

  static constexpr auto verbs = name_list("clear");
  static void members(auto& self, auto&& visit) {
    LayEdges::members(self, visit);
    visit({.key = "mode"}, self.mode);
  }
  friend bool operator==(const ClearEdges&, const ClearEdges&) = default;
};

/// Removes one scattered item, such as a felled tree. `scatter.hpp` makes this from an item's id.
struct RemoveScatter {
  /// The name of a `[scatter.NAME]`.
  std::string scatter{};
  Cell at{};
  /// As in `ScatterItem`.
  int slot = 0;
  /// The number of ticks after which it returns. Without it, the item is gone for good.
  std::optional<int> regrow{};

  static constexpr auto verbs = name_list("remove_scatter");
  static void members(auto& self, auto&& visit) {
    visit({.refers = Refers::scatter}, self.scatter);
    visit(event_key::at, self.at);
    visit(event_key::slot, self.slot);
    visit({.key = "regrow", .low = 1, .high = limits::regrow_ticks}, self.regrow);
  }
  friend bool operator==(const RemoveScatter&, const RemoveScatter&) = default;
};

/// Brings a removed item back at once, if its cell's density still has room for it.
struct RestoreScatter {
  std::string scatter{};
  Cell at{};
  int slot = 0;

  static constexpr auto verbs = name_list("restore_scatter");
  static void members(auto& self, auto&& visit) {
    visit({.refers = Refers::scatter}, self.scatter);
    visit(event_key::at, self.at);
    visit(event_key::slot, self.slot);
  }
  friend bool operator==(const RestoreScatter&, const RestoreScatter&) = default;
};

/// An event's position here is its number in saves and hashes, so new ones go at the end.
using Event =
    std::variant<AddSource, ChangeSource, RemoveSource, Pulse, Edit, Pin, Unpin, SetVariable, Claim,
                 Unclaim, LayEdges, ClearEdges, RemoveScatter, RestoreScatter>;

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
