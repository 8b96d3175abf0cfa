#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "ecotone/grid.hpp"
#include "ecotone/recipe_info.hpp"

/// Everything that can happen to a world. A recipe, a seed and the events are the whole game.
namespace ecotone {

/// The owner of what no faction owns.
inline constexpr int nobody = -1;

struct SourceOptions {
  /// Any text. Left empty, the world makes one. Pulses have none.
  std::string id{};
  /// From 0. Layers without owners ignore it.
  int owner = nobody;
  double strength = 1;
  /// The recipe's radius unless set.
  std::optional<double> radius{};

  friend bool operator==(const SourceOptions&, const SourceOptions&) = default;
};

struct AddSource {
  /// The name of a `[source.NAME]`.
  std::string kind{};
  /// One cell, or the waypoints of a route, which straight lines join.
  std::vector<Cell> route{};
  SourceOptions options{};

  friend bool operator==(const AddSource&, const AddSource&) = default;
};

/// Changes what is set and keeps the rest.
struct ChangeSource {
  std::string id{};
  std::optional<std::vector<Cell>> route{};
  std::optional<int> owner{};
  std::optional<double> strength{};
  std::optional<double> radius{};

  friend bool operator==(const ChangeSource&, const ChangeSource&) = default;
};

struct RemoveSource {
  std::string id{};

  friend bool operator==(const RemoveSource&, const RemoveSource&) = default;
};

/// Adds a source's shape to the push, once.
struct Pulse {
  std::string kind{};
  std::vector<Cell> route{};
  SourceOptions options{};

  friend bool operator==(const Pulse&, const Pulse&) = default;
};

enum class EditMode {
  set,    ///< Blend towards `amount` by the falloff.
  add,    ///< Add `amount` times the falloff.
  erase,  ///< Take back every edit of this value within the radius.
};

/// A brush stroke on a field, or on a layer's base.
struct Edit {
  std::string name{};
  Cell at{};
  double radius = 0;
  EditMode mode = EditMode::set;
  float amount = 0;
  Falloff falloff = Falloff::constant;

  friend bool operator==(const Edit&, const Edit&) = default;
};

/// Holds the cells within the radius to a biome, whatever the rules say.
struct Pin {
  std::string biome{};
  Cell at{};
  double radius = 0;

  friend bool operator==(const Pin&, const Pin&) = default;
};

struct Unpin {
  Cell at{};
  double radius = 0;

  friend bool operator==(const Unpin&, const Unpin&) = default;
};

using Event = std::variant<AddSource, ChangeSource, RemoveSource, Pulse, Edit, Pin, Unpin>;

/// An event that applies as the step from `tick` to `tick + 1` starts.
struct TimedEvent {
  std::uint64_t tick = 0;
  Event event{};

  friend bool operator==(const TimedEvent&, const TimedEvent&) = default;
};

/// Portable, versioned bytes: all that lockstep games and replays send.
[[nodiscard]] std::vector<std::byte> encode_events(std::span<const TimedEvent> events);
[[nodiscard]] std::vector<TimedEvent> decode_events(std::span<const std::byte> bytes);

}  // namespace ecotone
