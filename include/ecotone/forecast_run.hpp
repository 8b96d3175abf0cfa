#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ecotone/forecast.hpp"
#include "ecotone/world.hpp"

namespace ecotone {

/// A `forecast` that is worked out in pieces, so that a game without threads can spread it over
/// several frames. How it is split changes no result.
class ForecastRun {
 public:
  /// Throws if an event is refused.
  ForecastRun(const WorldView& world, std::span<const Event> events, std::uint64_t ticks);

  /// Runs a few milliseconds' worth of ticks, or one if it takes longer. With a budget, it may stop
  /// within a tick after about that long. Returns whether all the ticks have run.
  bool advance(std::optional<std::chrono::microseconds> budget = {});
  /// Runs the rest at once.
  void finish();
  [[nodiscard]] std::uint64_t ticks_left() const { return ticks_left_; }
  /// The world as far as it has run, with the changes that lead there from `other`.
  [[nodiscard]] Forecast compared_with(const WorldView& other) const;
  [[nodiscard]] Snapshot future() const { return world_.snapshot(); }

 private:
  World world_;
  std::uint64_t ticks_left_;
  std::uint64_t batch_ = 1;
  /// `advance` has stopped within a tick.
  bool paused_ = false;
  std::vector<std::string> dropped_events_;
};

}  // namespace ecotone
