#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <mutex>
#include <optional>
#include <vector>

#include "ecotone/forecast.hpp"
#include "worker.hpp"

/// Forecasts as scripts ask for them: one at a time, with the baseline kept in between.
namespace ecotone::godot {

struct ForecastRequest {
  std::vector<Event> events{};
  std::uint64_t ticks = 0;

  friend bool operator==(const ForecastRequest&, const ForecastRequest&) = default;
};

struct ForecastResult {
  ForecastRequest request;
  Snapshot baseline;
  /// Its changes lead from the baseline.
  Forecast effects;
  /// From the start to the future.
  Changes changes;
};

/// Keeps the last baseline, for the next request at the same moment. Threads that share one take
/// turns.
class CachedForecaster {
 public:
  [[nodiscard]] ForecastResult run(const Snapshot& start, const ForecastRequest& request,
                                   const Progress& progress = {});

 private:
  std::mutex mutex_;
  std::optional<Forecaster> forecaster_;
  std::uint64_t state_hash_ = 0;
  std::uint64_t ticks_ = 0;
};

/// Runs the newest request on a thread of its own.
class BackgroundForecaster {
 public:
  BackgroundForecaster() = default;
  BackgroundForecaster(const BackgroundForecaster&) = delete;
  BackgroundForecaster& operator=(const BackgroundForecaster&) = delete;
  /// Waits for the tick that is running.
  ~BackgroundForecaster() { ++series_; }

  /// Cancels the request before, unless it is equal. Otherwise a game that asks again at every tick
  /// might never get an answer.
  void start(const Snapshot& moment, const ForecastRequest& request);
  void cancel();
  /// Whether `poll` has a result to give, now or later.
  [[nodiscard]] bool busy();
  /// Hands over a finished forecast, or throws what it threw.
  [[nodiscard]] std::optional<ForecastResult> poll();

 private:
  void run(const Snapshot& moment, const ForecastRequest& request, std::uint64_t series,
           std::uint64_t number);
  void end_series();

  CachedForecaster forecaster_;
  /// Counts the runs of equal requests. A forecast of an earlier one stops.
  std::atomic<std::uint64_t> series_ = 0;
  /// Held briefly. It guards the members below.
  std::mutex mutex_;
  std::optional<ForecastRequest> request_;
  std::uint64_t asked_ = 0;
  std::uint64_t answered_ = 0;
  std::optional<ForecastResult> result_;
  std::exception_ptr error_;
  /// Last, so that its task has ended before the rest is destroyed.
  Worker worker_;
};

}  // namespace ecotone::godot
