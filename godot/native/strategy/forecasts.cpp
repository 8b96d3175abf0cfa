#include "strategy/forecasts.hpp"

#include <string_view>
#include <utility>

#include "ecotone/error.hpp"
#include "ecotone/sight.hpp"

namespace ecotone::godot {

ForecastResult CachedForecaster::run(const Snapshot& start, const ForecastRequest& request,
                                     const Progress& progress) {
  const std::scoped_lock lock(mutex_);
  const std::uint64_t hash = start.state_hash();
  if (!forecaster_ || hash != state_hash_ || request.ticks != ticks_) {
    forecaster_ = Forecaster(start, request.ticks, progress);
    state_hash_ = hash;
    ticks_ = request.ticks;
  }
  Forecast effects = forecaster_->effects_of(request.events, progress);
  Changes changes = changes_between(start, effects.future);
  changes.dropped_events = effects.changes.dropped_events;
  // Fog is not in the hash, so it may have changed since the baseline was made.
  effects.future = with_fog_of(start, effects.future);
  return {request, with_fog_of(start, forecaster_->baseline()), std::move(effects),
          std::move(changes)};
}

void BackgroundForecaster::start(const Snapshot& moment, const ForecastRequest& request) {
  const std::scoped_lock lock(mutex_);
  if (request_ != request) end_series();
  request_ = request;
  worker_.post([this, moment, request, series = series_.load(), number = asked_ + 1] {
    run(moment, request, series, number);
  });
  ++asked_;
}

void BackgroundForecaster::cancel() {
  const std::scoped_lock lock(mutex_);
  end_series();
}

bool BackgroundForecaster::busy() {
  const std::scoped_lock lock(mutex_);
  return answered_ != asked_ || result_.has_value() || error_ != nullptr;
}

std::optional<ForecastResult> BackgroundForecaster::poll() {
  const std::scoped_lock lock(mutex_);
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
  return std::exchange(result_, std::nullopt);
}

void BackgroundForecaster::run(const Snapshot& moment, const ForecastRequest& request,
                               std::uint64_t series, std::uint64_t number) {
  // Declared before the lock, so that the result that it replaces is freed after the lock.
  std::optional<ForecastResult> result;
  std::exception_ptr error;
  if (series != series_) return;
  try {
    result = forecaster_.run(moment, request, [&](std::string_view /*work*/, double /*done*/) {
      if (series != series_) throw Error(ErrorKind::argument, "the forecast was cancelled");
    });
  } catch (...) {
    error = std::current_exception();
  }
  const std::scoped_lock lock(mutex_);
  if (series != series_) return;
  answered_ = number;
  result_.swap(result);
  error_ = error;
}

void BackgroundForecaster::end_series() {
  ++series_;
  answered_ = asked_;
  result_.reset();
  error_ = nullptr;
}

}  // namespace ecotone::godot
