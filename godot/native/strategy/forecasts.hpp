#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "ecotone/forecast_run.hpp"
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

/// The future without any action, kept for the next request at the same moment.
struct Baseline {
  Snapshot start;
  std::uint64_t state_hash = 0;
  std::uint64_t ticks = 0;
  Snapshot future;
};

/// Works out one request in pieces.
class ForecastJob {
 public:
  /// Runs some ticks. Returns whether all have run.
  using Pace = std::function<bool(ForecastRun&)>;

  ForecastJob(Snapshot start, ForecastRequest request)
      : start_(std::move(start)), request_(std::move(request)) {}

  /// Replaces the baseline if that is for another moment; nothing else may until the result is
  /// returned.
  [[nodiscard]] std::optional<ForecastResult> advance(std::optional<Baseline>& baseline,
                                                      const Pace& pace);

 private:
  Snapshot start_;
  ForecastRequest request_;
  std::optional<std::uint64_t> state_hash_;
  std::optional<ForecastRun> run_;
};

/// Answers at once. Threads that share one take turns.
class BlockingForecaster {
 public:
  [[nodiscard]] ForecastResult run(const Snapshot& start, const ForecastRequest& request);

 private:
  std::mutex mutex_;
  std::optional<Baseline> baseline_;
};

/// Runs the newest request in the background. Destroying it waits for the tick that is running.
class BackgroundForecaster {
 public:
  /// Cancels the request before, unless it is equal. Otherwise a game that asks again at every tick
  /// might never get an answer.
  void start(const Snapshot& moment, const ForecastRequest& request);
  void cancel();
  /// Whether `poll` has a result to give, now or later.
  [[nodiscard]] bool busy();
  /// Hands over a finished forecast, or throws what it threw. Without threads, it does the work.
  [[nodiscard]] std::optional<ForecastResult> poll();

 private:
  /// Returns whether the job has ended.
  bool advance(ForecastJob& job, std::uint64_t series, std::uint64_t number, Worker::Budget budget);
  void end_series();

  /// Only the worker uses it.
  std::optional<Baseline> baseline_;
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
