#include "capi/twins.hpp"

namespace ecotone::test {
namespace {

const std::string flooding_land = R"toml(
variables = { flood = 0, season = { value = "tick / 4", every = 4 } }
biome.sea = { when = "x < flood" }
biome.land = {}
surface = { height = "x", water_level = "flood" }
)toml";

ecotone_event flood_to(float amount) {
  ecotone_event set = event(ECOTONE_EVENT_SET_VARIABLE, "flood", {});
  set.amount = amount;
  return set;
}

TEST(VariablesInC, AreListedSetAndRead) {
  Twins twins("world.size = [80, 4]" + flooding_land);
  EXPECT_THAT(
      listed<const char*>(ecotone_recipe_get_names, twins.recipe.get(), ECOTONE_LIST_VARIABLES),
      testing::ElementsAre(testing::StrEq("flood"), testing::StrEq("season")));
  const ecotone_event set = flood_to(2);
  ok(ecotone_queue_event(twins.c, &set, nullptr, 0));
  twins.cpp.set_variable("flood", 2);
  auto queued = sized<ecotone_event>();
  ok(ecotone_events_get(made(ecotone_events_free, ecotone_get_queued_events, twins.c).get(), 0,
                        &queued));
  EXPECT_EQ(queued.type, ECOTONE_EVENT_SET_VARIABLE);
  EXPECT_EQ(queued.amount, 2);

  const auto changes = made(ecotone_changes_free, ecotone_step, twins.c, 9U);
  EXPECT_SAME(listed<ecotone_region>(ecotone_changes_get_stale_water, changes.get()),
              twins.cpp.step(9).stale_water);
  EXPECT_TRUE(twins.agree());
  EXPECT_EQ(listed<ecotone_biome_change>(ecotone_changes_get_biomes, changes.get()).size(), 8U);
  EXPECT_EQ(got<std::int32_t>(ecotone_changes_get_everywhere, changes.get()), 0);
  EXPECT_EQ(got<float>(ecotone_get_variable, twins.c, "flood"), 2);
  EXPECT_EQ(got<float>(ecotone_get_variable, twins.c, "season"), 2);
  float value = 0;
  EXPECT_EQ(ecotone_get_variable(twins.c, "flod", &value), ECOTONE_ERROR_ARGUMENT);
}

TEST(VariablesInC, ChangeAnInfiniteWorldEverywhere) {
  const Twins twins("world.size = 'infinite'" + flooding_land);
  const ecotone_event set = flood_to(2);
  ok(ecotone_queue_event(twins.c, &set, nullptr, 0));
  const auto changes = made(ecotone_changes_free, ecotone_step, twins.c, 0U);
  EXPECT_EQ(got<std::int32_t>(ecotone_changes_get_everywhere, changes.get()),
            ECOTONE_EVERYWHERE_BIOMES | ECOTONE_EVERYWHERE_HEIGHTS | ECOTONE_EVERYWHERE_WATER);
  EXPECT_FALSE(got<ecotone_bool>(ecotone_changes_is_everything, changes.get()));
}

TEST(ForecastsInC, AreTheLibrarys) {
  const Twins twins(small_living);
  const std::array events{event(ECOTONE_EVENT_ADD, "fortress", {30, 30}),
                          event(ECOTONE_EVENT_PIN, "farmland", {5, 5})};
  const ecotone_world* future = nullptr;
  ecotone_changes* changes = nullptr;
  ok(ecotone_forecast(twins.c, events.data(), events.size(), 30, &future, &changes));
  const Forecast expected =
      forecast(twins.cpp,
               std::vector<Event>{AddSource{"fortress", {{30, 30}}}, Pin{"farmland", {5, 5}}}, 30);
  EXPECT_TRUE(twins.agree());
  EXPECT_EQ(got<std::uint64_t>(ecotone_get_state_hash, future), expected.future.state_hash());
  EXPECT_ALIKE(listed<ecotone_biome_change>(ecotone_changes_get_biomes, changes),
               expected.changes.biomes, same(ours.cell, theirs.cell));
  EXPECT_SAME(
      listed<ecotone_cell>(ecotone_get_gained_cells, twins.c, future, "is(farmland)", nullptr),
      gained_cells(twins.cpp, expected.future, "is(farmland)"));
  const ecotone_region corner{0, 0, 8, 8};
  EXPECT_EQ(listed<ecotone_cell>(ecotone_get_gained_cells, twins.c, future, "is(farmland)", &corner)
                .size(),
            1U);
  ecotone_changes_free(changes);
  ecotone_world_free(future);

  ok(ecotone_forecast(twins.c, nullptr, 0, 30, &future, nullptr));
  EXPECT_EQ(got<std::uint64_t>(ecotone_get_tick, future), 30U);
  ecotone_world_free(future);

  ecotone_event later = events[0];
  later.has_tick = 1;
  EXPECT_EQ(ecotone_forecast(twins.c, &later, 1, 30, &future, &changes), ECOTONE_ERROR_ARGUMENT);
  EXPECT_THAT(ecotone_error_message(), testing::HasSubstr("take no tick"));
  EXPECT_EQ(future, nullptr);
  EXPECT_EQ(changes, nullptr);
  EXPECT_EQ(ecotone_forecast(twins.c, nullptr, 0, 30, nullptr, nullptr), ECOTONE_ERROR_ARGUMENT);
}

}  // namespace
}  // namespace ecotone::test
