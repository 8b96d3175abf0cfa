#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "ecotone/changes.hpp"
#include "ecotone/event.hpp"
#include "ecotone/runtime.hpp"
#include "ecotone/world_view.hpp"

/// What the land will be some ticks after some events. The world itself is not touched, and may
/// keep stepping meanwhile. Any number of threads may forecast at once.
namespace ecotone {

struct Forecast {
  /// Exactly the world that queueing the events and stepping would give.
  Snapshot future;
  Changes changes{};
};

/// The events apply after those that the world has queued for its next step. `changes` lists all
/// that differs from now, whatever the cause. To cancel a forecast, throw from `progress`.
[[nodiscard]] Forecast forecast(const WorldView& world, std::span<const Event> events,
                                std::uint64_t ticks, const Progress& progress = {});

/// Compares actions at one moment. It runs the world without them once, and then tells what each
/// causes, apart from what would happen anyway, such as the coming of winter.
class Forecaster {
 public:
  Forecaster(const WorldView& world, std::uint64_t ticks, const Progress& progress = {});

  /// The future without any action.
  [[nodiscard]] const Snapshot& baseline() const { return baseline_; }
  /// As `forecast`, but `changes` lead from the baseline to the future.
  [[nodiscard]] Forecast effects_of(std::span<const Event> events,
                                    const Progress& progress = {}) const;

 private:
  Snapshot start_;
  std::uint64_t ticks_;
  Snapshot baseline_;
};

/// The cells where a formula, such as `lake`, is false before and true after, row by row. Swap the
/// moments for the cells that are lost. Without `within`, it reads only the chunks that may differ,
/// and throws if a variable has changed the formula all over an infinite world.
[[nodiscard]] std::vector<Cell> gained_cells(const WorldView& before, const WorldView& after,
                                             std::string_view formula,
                                             std::optional<Region> within = {});

/// Throws what queueing these events in this order would throw. It runs no tick.
void check_events(const WorldView& world, std::span<const Event> events);

}  // namespace ecotone
