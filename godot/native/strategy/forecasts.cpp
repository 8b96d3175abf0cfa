#include "strategy/forecasts.hpp"

#include <memory>
#include <utility>

#include "ecotone/sight.hpp"

namespace ecotone::godot {

std::optional<ForecastResult> ForecastJob::advance(std::optional<Baseline>& baseline,
                                                   const Pace& pace) {
  if (!state_hash_) state_hash_ = start_.state_hash();
  if (!baseline || baseline->state_hash != *state_hash_ || baseline->ticks != request_.ticks) {
    if (!run_) run_.emplace(start_, std::span<const Event>(), request_.ticks);
    if (!pace(*run_)) return std::nullopt;
    baseline = Baseline{start_, *state_hash_, request_.ticks, run_->future()};
    run_.reset();
    return std::nullopt;
  }
  if (!run_) run_.emplace(baseline->start, request_.events, request_.ticks);
  if (!pace(*run_)) return std::nullopt;
  Forecast effects = run_->compared_with(baseline->future);
  Changes changes = changes_between(start_, effects.future);
  changes.dropped_events = effects.changes.dropped_events;
  // Fog is not in the hash, so it may have changed since the baseline was made.
  effects.future = with_fog_of(start_, effects.future);
  return ForecastResult{request_, with_fog_of(start_, baseline->future), std::move(effects),
                        std::move(changes)};
}

ForecastResult BlockingForecaster::run(const Snapshot& start, const ForecastRequest& request) {
  const std::scoped_lock lock(mutex_);
  const auto at_once = [](ForecastRun& ticks) {
    ticks.finish();
    return true;
  };
  for (ForecastJob job(start, request);;) {
    if (auto result = job.advance(baseline_, at_once)) return std::move(*result);
  }
}

void BackgroundForecaster::start(const Snapshot& moment, const ForecastRequest& request) {
  const std::scoped_lock lock(mutex_);
  if (request_ != request) end_series();
  request_ = request;
  worker_.post([this, job = std::make_shared<ForecastJob>(moment, request), series = series_.load(),
                number = asked_ + 1](Worker::Budget budget) {
    return advance(*job, series, number, budget);
  });
  ++asked_;
}

void BackgroundForecaster::cancel() {
  {
    const std::scoped_lock lock(mutex_);
    end_series();
  }
  // Frees the jobs, for which nobody would poll now.
  worker_.poll();
}

bool BackgroundForecaster::busy() {
  const std::scoped_lock lock(mutex_);
  return answered_ != asked_ || result_.has_value() || error_ != nullptr;
}

std::optional<ForecastResult> BackgroundForecaster::poll() {
  worker_.poll();
  const std::scoped_lock lock(mutex_);
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
  return std::exchange(result_, std::nullopt);
}

bool BackgroundForecaster::advance(ForecastJob& job, std::uint64_t series, std::uint64_t number,
                                   Worker::Budget budget) {
  // Declared before the lock, so that the result that it replaces is freed after the lock.
  std::optional<ForecastResult> result;
  std::exception_ptr error;
  if (series != series_) return true;
  try {
    result = job.advance(baseline_, [&](ForecastRun& ticks) { return ticks.advance(budget); });
    if (!result) return false;
  } catch (...) {
    error = std::current_exception();
  }
  const std::scoped_lock lock(mutex_);
  if (series != series_) return true;
  answered_ = number;
  result_.swap(result);
  error_ = error;
  return true;
}

void BackgroundForecaster::end_series() {
  ++series_;
  answered_ = asked_;
  result_.reset();
  error_ = nullptr;
}

}  // namespace ecotone::godot
