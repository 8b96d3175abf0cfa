#include <algorithm>
#include <thread>

#include "ecotone/forecast_run.hpp"
#include "strategy/worlds.hpp"

namespace ecotone::test {
namespace {

constexpr const char* growing_land = R"toml(
[variables]
winter = { value = "tick >= 10", every = 5 }
flood = 0
[influence.crops]
rise = 0.3
fade = 0.3
[source.farm]
radius = 2
falloff = "constant"
emits = { crops = 1 }
[biome.field]
priority = 2
when = "crops > 0.5"
[biome.snow]
priority = 1
when = "winter and y < 3"
)toml";

constexpr Cell new_farm{63, 10};
constexpr Cell old_farm{10, 12};

World growing_world(const Grid& grid = Grid(GridShape::hex, {80, 20}, Wrap::x)) {
  return world_on(grid, growing_land);
}

std::vector<Event> farm_at(Cell cell) { return {AddSource{"farm", {cell}}}; }

std::vector<Cell> by_row(std::vector<Cell> cells) {
  std::ranges::sort(cells, {}, [](Cell cell) { return std::pair(cell.y, cell.x); });
  return cells;
}

std::vector<Cell> turned_cells(const Changes& changes) {
  std::vector<Cell> cells;
  cells.reserve(changes.biomes.size());
  for (const BiomeChange& change : changes.biomes) cells.push_back(change.cell);
  return by_row(std::move(cells));
}

TEST(Forecasts, AreTheSameInPiecesSmallerThanATick) {
  constexpr std::uint64_t ticks = 12;
  const World world = growing_world();
  ForecastRun run(world, farm_at(new_farm), ticks);
  EXPECT_FALSE(run.advance(std::chrono::microseconds(0)));
  EXPECT_EQ(run.ticks_left(), ticks);
  while (!run.advance(std::chrono::microseconds(0))) {
  }
  const Forecast whole = forecast(world, farm_at(new_farm), ticks);
  EXPECT_EQ(run.future().state_hash(), whole.future.state_hash());
  EXPECT_EQ(turned_cells(run.compared_with(world).changes), turned_cells(whole.changes));
}

TEST(Forecasts, ComeTrueAndLeaveTheWorldAlone) {
  const Progress watch = [](std::string_view /*work*/, double /*done*/) {};
  for (const std::uint64_t ticks : {0U, 1U, 7U, 40U}) {
    for (const Progress& progress : {Progress(), watch}) {
      World world = growing_world();
      world.add_source("farm", old_farm, {.id = "old"});
      world.queue(TimedEvent{4, ChangeSource{.id = "old", .strength = 2}});
      const std::vector<Event> events{RemoveSource{"old"}, AddSource{"farm", {new_farm}},
                                      Pin{"snow", old_farm}, SetVariable{"flood", 1}};
      const std::uint64_t before = world.state_hash();
      const Forecast ahead = forecast(world, events, ticks, progress);
      EXPECT_EQ(world.state_hash(), before);

      for (const Event& event : events) world.queue(event);
      const Changes changes = world.step(ticks);
      EXPECT_EQ(ahead.future.state_hash(), world.state_hash());
      EXPECT_EQ(turned_cells(ahead.changes), turned_cells(changes));
      EXPECT_EQ(ahead.changes.dropped_events, changes.dropped_events);
      EXPECT_EQ(changes.dropped_events.size(), ticks > 4 ? 1U : 0U);
    }
  }
}

TEST(Forecasts, TellAMovesEffectsFromWhatHappensAnyway) {
  World world = growing_world();
  world.add_source("farm", old_farm);
  const std::vector<Cell> fields = by_row(world.grid().range(new_farm, 2));
  EXPECT_EQ(forecast(world, farm_at(new_farm), 20).changes.biomes.size(), 2 * fields.size() + 240);

  const Forecaster forecaster(world, 20);
  world.step(3);
  const Forecast result = forecaster.effects_of(farm_at(new_farm));
  EXPECT_EQ(result.future.tick(), 20U);
  EXPECT_EQ(turned_cells(result.changes), fields);
  EXPECT_EQ(gained_cells(forecaster.baseline(), result.future, "is(field)"), fields);
  EXPECT_EQ(gained_cells(result.future, forecaster.baseline(), "is(plain)"), fields);
  EXPECT_TRUE(gained_cells(result.future, forecaster.baseline(), "is(field)").empty());
  EXPECT_TRUE(forecaster.effects_of({}).changes.biomes.empty());
}

TEST(Forecasts, OfAVariableInAnInfiniteWorldNeedARegionToCompare) {
  const Forecaster forecaster(growing_world(Grid(GridShape::hex)), 20);
  const Snapshot& before = forecaster.baseline();
  EXPECT_EQ(
      gained_cells(before, forecaster.effects_of(farm_at(new_farm)).future, "is(field)").size(),
      19U);
  const Snapshot after = forecaster.effects_of(std::vector<Event>{SetVariable{"flood", 2}}).future;
  EXPECT_TRUE(refused("give a region", [&] { return gained_cells(before, after, "x < flood"); }));
  EXPECT_EQ(gained_cells(before, after, "x < flood", Region{-5, 7, 10, 1}),
            (std::vector<Cell>{{0, 7}, {1, 7}}));
  EXPECT_TRUE(
      refused("different grids", [&] { return gained_cells(before, growing_world(), "x"); }));
}

TEST(Forecasts, RefuseWhatTheWorldWould) {
  World world = growing_world();
  world.add_source("farm", old_farm, {.id = "old"});
  const AddSource twin{"farm", {new_farm}, {.id = "twin"}};
  const std::vector<std::pair<std::string, std::vector<Event>>> mistakes{
      {"did you mean 'farm'", {AddSource{"farn", {new_farm}}}},
      {"already a source with the id 'twin'", {twin, twin}},
      {"no source with the id 'old'", {RemoveSource{"old"}, RemoveSource{"old"}}},
      {"3,99", farm_at({3, 99})},
      {"winter", {SetVariable{"winter", 1}}}};
  for (const auto& mistake : mistakes) {
    EXPECT_TRUE(refused(mistake.first, [&] { return forecast(world, mistake.second, 1); }));
    EXPECT_TRUE(refused(mistake.first, [&] { check_events(world, mistake.second); }));
  }
  check_events(world, std::vector<Event>{RemoveSource{"old"}, twin, RemoveSource{"twin"}});
}

TEST(Forecasts, ReportProgressAndCanBeCancelled) {
  const World world = world_on(Grid(GridShape::hex, {8, 8}, Wrap::none), "");
  constexpr std::uint64_t ages = std::uint64_t{1} << 40;
  std::vector<double> shares;
  const Progress note = [&](std::string_view /*work*/, double done) { shares.push_back(done); };
  EXPECT_EQ(forecast(world, {}, ages, note).future.tick(), ages);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_EQ(shares.back(), 1);

  const Progress cancel = [](std::string_view /*work*/, double /*done*/) {
    throw Error(ErrorKind::argument, "enough");
  };
  EXPECT_TRUE(refused("enough", [&] { return forecast(growing_world(), {}, ages, cancel); }));
}

TEST(Forecasts, RunOnManyThreadsWhileTheWorldSteps) {
  World world = growing_world();
  world.add_source("farm", old_farm);
  const Forecaster forecaster(world, 20);
  std::array<std::uint64_t, 3> hashes{};
  std::vector<std::thread> threads;
  threads.reserve(hashes.size());
  for (std::uint64_t& hash : hashes) {
    threads.emplace_back([&forecaster, out = &hash] {
      *out = forecaster.effects_of(farm_at(new_farm)).future.state_hash();
    });
  }
  world.add_source("farm", new_farm);
  world.step(20);
  for (std::thread& thread : threads) thread.join();
  for (const std::uint64_t hash : hashes) EXPECT_EQ(hash, world.state_hash());
}

}  // namespace
}  // namespace ecotone::test
