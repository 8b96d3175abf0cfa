#include "ecotone/forecast.hpp"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "ecotone/forecast_run.hpp"
#include "state/access.hpp"
#include "state/events.hpp"
#include "world/pending_sources.hpp"

namespace ecotone {

using namespace detail;

namespace {

ForecastRun finished_run(const Snapshot& start, std::span<const Event> events, std::uint64_t ticks,
                         const Progress& progress) {
  ForecastRun run(start, events, ticks);
  if (!progress) {
    run.finish();
    return run;
  }
  for (bool finished = false; !finished;) {
    finished = run.advance();
    const auto done = static_cast<double>(ticks - run.ticks_left());
    progress("forecasting", finished ? 1 : done / static_cast<double>(ticks));
  }
  return run;
}

std::vector<Region> regions_to_compare(const Snapshot& before, const Snapshot& after,
                                       std::string_view formula) {
  if (auto stale = stale_between(before, after, formula)) return std::move(*stale);
  if (!after.grid().finite()) {
    fail(ErrorKind::argument,
         "'{}' may differ all over this infinite world; give a region to compare", formula);
  }
  return {after.grid().bounds()};
}

}  // namespace

ForecastRun::ForecastRun(const WorldView& world, std::span<const Event> events, std::uint64_t ticks)
    : world_(world.snapshot()), ticks_left_(ticks) {
  for (const Event& event : events) world_.queue(event);
}

// Batches grow while they are short, so that a world at rest still skips its ticks.
bool ForecastRun::advance(std::optional<std::chrono::microseconds> budget) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds short_batch(2);
  const Clock::time_point began = Clock::now();
  const std::uint64_t batch = std::min(batch_, ticks_left_);
  std::optional<Changes> changes =
      budget && batch == 1 ? world_.step_for(*budget) : world_.step(batch);
  const bool resumed = std::exchange(paused_, !changes);
  if (!changes) return false;
  std::ranges::move(changes->dropped_events, std::back_inserter(dropped_events_));
  ticks_left_ -= batch;
  batch_ = !resumed && Clock::now() - began < short_batch ? 2 * batch : (batch + 1) / 2;
  return ticks_left_ == 0;
}

void ForecastRun::finish() {
  batch_ = ticks_left_;
  advance();
}

Forecast ForecastRun::compared_with(const WorldView& other) const {
  Forecast result{future()};
  result.changes = changes_between(other, result.future);
  result.changes.dropped_events = dropped_events_;
  return result;
}

Forecast forecast(const WorldView& world, std::span<const Event> events, std::uint64_t ticks,
                  const Progress& progress) {
  const Snapshot now = world.snapshot();
  return finished_run(now, events, ticks, progress).compared_with(now);
}

Forecaster::Forecaster(const WorldView& world, std::uint64_t ticks, const Progress& progress)
    : start_(world.snapshot()),
      ticks_(ticks),
      baseline_(finished_run(start_, {}, ticks, progress).future()) {}

Forecast Forecaster::effects_of(std::span<const Event> events, const Progress& progress) const {
  return finished_run(start_, events, ticks_, progress).compared_with(baseline_);
}

std::vector<Cell> gained_cells(const WorldView& before, const WorldView& after,
                               std::string_view formula, std::optional<Region> within) {
  const Snapshot from = before.snapshot();
  const Snapshot to = after.snapshot();
  if (from.grid() != to.grid()) fail(ErrorKind::argument, "the two worlds have different grids");
  const std::vector<Region> regions =
      within ? std::vector{*within} : regions_to_compare(from, to, formula);
  std::vector<Cell> cells;
  for (const Region region : regions) {
    const std::vector<float> was = from.read_values(formula, region);
    const std::vector<float> is = to.read_values(formula, region);
    for (std::size_t i = 0; i < is.size(); ++i) {
      if (was[i] == 0 && is[i] != 0) cells.push_back(region.cell(i));
    }
  }
  std::ranges::sort(cells, {}, [](Cell cell) { return std::pair(cell.y, cell.x); });
  return cells;
}

// A trial world would do too, but making one floods the footprint of every source.
void check_events(const WorldView& world, std::span<const Event> events) {
  const StandardFloats floats;
  const Snapshot now = world.snapshot();
  const auto moment = Access::state(now);
  state::EventQueue queue = *Access::queue(now);
  for (const Event& event : events) {
    TimedEvent timed{moment->tick, event};
    state::check_event(timed.event, moment->generator->compiled);
    detail::world::PendingSources(*moment, queue).check(timed);
    queue.push(std::move(timed));
  }
}

}  // namespace ecotone
