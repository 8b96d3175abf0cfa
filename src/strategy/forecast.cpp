#include "ecotone/forecast.hpp"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "ecotone/world.hpp"
#include "state/access.hpp"
#include "state/events.hpp"
#include "world/pending_sources.hpp"

namespace ecotone {

using namespace detail;

namespace {

struct Trial {
  Snapshot future;
  std::vector<std::string> dropped_events{};
};

/// Steps in batches of a few milliseconds, so that `progress` can cancel soon and a world at rest
/// still skips its ticks. How the ticks are split changes no result.
Trial run_trial(const Snapshot& start, std::span<const Event> events, std::uint64_t ticks,
                const Progress& progress) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds short_batch(2);
  World world(start);
  for (const Event& event : events) world.queue(event);
  std::vector<std::string> dropped;
  std::uint64_t done = 0;
  std::uint64_t batch = progress ? 1 : ticks;
  do {
    const Clock::time_point began = Clock::now();
    batch = std::min(batch, ticks - done);
    std::vector<std::string> causes = world.step(batch).dropped_events;
    std::ranges::move(causes, std::back_inserter(dropped));
    done += batch;
    batch = Clock::now() - began < short_batch ? 2 * batch : (batch + 1) / 2;
    if (progress) {
      progress("forecasting",
               done == ticks ? 1 : static_cast<double>(done) / static_cast<double>(ticks));
    }
  } while (done < ticks);
  return {world.snapshot(), std::move(dropped)};
}

Forecast compared_with(const Snapshot& other, Trial trial) {
  Changes changes = changes_between(other, trial.future);
  changes.dropped_events = std::move(trial.dropped_events);
  return {std::move(trial.future), std::move(changes)};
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

Forecast forecast(const WorldView& world, std::span<const Event> events, std::uint64_t ticks,
                  const Progress& progress) {
  const Snapshot now = world.snapshot();
  return compared_with(now, run_trial(now, events, ticks, progress));
}

Forecaster::Forecaster(const WorldView& world, std::uint64_t ticks, const Progress& progress)
    : start_(world.snapshot()),
      ticks_(ticks),
      baseline_(run_trial(start_, {}, ticks, progress).future) {}

Forecast Forecaster::effects_of(std::span<const Event> events, const Progress& progress) const {
  return compared_with(baseline_, run_trial(start_, events, ticks_, progress));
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
