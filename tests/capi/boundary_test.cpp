#include <atomic>
#include <cstring>
#include <thread>

#include "capi/twins.hpp"

namespace ecotone::test {
namespace {

void expect_refusal(ecotone_status status, ecotone_status expected, const std::string& cause) {
  EXPECT_EQ(status, expected) << cause;
  EXPECT_THAT(ecotone_error_message(), testing::HasSubstr(cause));
}

TEST(Boundary, EachKindOfErrorHasItsStatusAndMessage) {
  const Twins twins(small_living);
  ecotone_recipe* recipe = twins.recipe.get();
  expect_refusal(ecotone_recipe_parse("\nfields.a = 'b +'", "mine.toml", nullptr, &recipe),
                 ECOTONE_ERROR_TEXT, "mine.toml:");
  EXPECT_EQ(recipe, nullptr);
  expect_refusal(ecotone_recipe_load("none.toml", nullptr, &recipe), ECOTONE_ERROR_FILE,
                 "none.toml");
  expect_refusal(
      ecotone_recipe_parse("world.size = [99999, 1]\n[biome.a]", nullptr, nullptr, &recipe),
      ECOTONE_ERROR_LIMIT, "65536");
  ecotone_world* world = nullptr;
  const std::uint8_t junk[40] = {1};
  expect_refusal(ecotone_load_from_bytes(junk, sizeof junk, nullptr, &world), ECOTONE_ERROR_DATA,
                 "not an Ecotone save");
  const ecotone_event misspelt = event(ECOTONE_EVENT_ADD, "fortres", {1, 1});
  expect_refusal(ecotone_queue_event(twins.c, &misspelt, nullptr, 0), ECOTONE_ERROR_ARGUMENT,
                 "did you mean 'fortress'");
  std::thread([] { EXPECT_STREQ(ecotone_error_message(), ""); }).join();
  EXPECT_TRUE(twins.agree());
}

TEST(Boundary, NullPointersAndSlipsAreRefused) {
  const Twins twins(small_living);
  const auto refused = [](ecotone_status status, const char* cause) {
    expect_refusal(status, ECOTONE_ERROR_ARGUMENT, cause);
  };
  float value = 0;
  refused(ecotone_get_value(nullptr, "water", {}, &value), "world is null");
  refused(ecotone_get_value(twins.c, nullptr, {}, &value), "formula is null");
  refused(ecotone_get_value(twins.c, "water", {}, nullptr), "value is null");
  refused(ecotone_read_heights(twins.c, {0, 0, 2, 2}, nullptr, 4), "out is null");
  refused(ecotone_queue_event(twins.c, nullptr, nullptr, 0), "event is null");

  ecotone_event slip = event(ECOTONE_EVENT_ADD, "farm", {1, 1});
  slip.strength = 2;
  refused(ecotone_queue_event(twins.c, &slip, nullptr, 0), "has_strength is not");
  slip.type = 99;
  refused(ecotone_queue_event(twins.c, &slip, nullptr, 0), "unknown event type 99");
  slip.struct_size = 0;
  refused(ecotone_queue_event(twins.c, &slip, nullptr, 0), "struct_size");

  const auto* snapshot = got<const ecotone_world*>(ecotone_snapshot, twins.c);
  refused(ecotone_step(const_cast<ecotone_world*>(snapshot), 1, nullptr), "snapshot");
  ecotone_world_free(snapshot);
  ecotone_world_free(nullptr);
  EXPECT_TRUE(twins.agree());
}

TEST(Boundary, ASmallBufferIsLeftAlone) {
  const Twins twins(small_living);
  std::vector<float> heights(5, -7);
  expect_refusal(ecotone_read_heights(twins.c, {0, 0, 3, 2}, heights.data(), heights.size()),
                 ECOTONE_ERROR_BUFFER, "room for 5");
  EXPECT_THAT(heights, testing::Each(-7));

  ecotone_cell cells[2] = {{-7, -7}, {-7, -7}};
  std::size_t count = 0;
  EXPECT_EQ(ecotone_grid_neighbours({ECOTONE_GRID_HEX, 0, 9, 9}, {4, 4}, cells, 2, &count),
            ECOTONE_ERROR_BUFFER);
  EXPECT_EQ(count, 6);
  EXPECT_EQ(cells[0].x, -7);

  char id[8];
  const ecotone_event add = event(ECOTONE_EVENT_ADD, "farm", {1, 1});
  EXPECT_EQ(ecotone_queue_event(twins.c, &add, id, sizeof id), ECOTONE_ERROR_BUFFER);
  EXPECT_TRUE(twins.agree());
}

TEST(Boundary, StructsOfOlderAndNewerCallersWork) {
  Twins twins(small_living);
  ecotone_event older = event(ECOTONE_EVENT_ADD, "farm", {4, 5});
  older.struct_size = offsetof(ecotone_event, along);
  older.has_strength = 1;
  ok(ecotone_queue_event(twins.c, &older, nullptr, 0));
  twins.cpp.add_source("farm", {4, 5});

  struct {
    ecotone_event known;
    std::uint64_t later;
  } newer{event(ECOTONE_EVENT_ADD, "farm", {6, 7}), 0};
  newer.known.struct_size = sizeof newer;
  ok(ecotone_queue_event(twins.c, &newer.known, nullptr, 0));
  twins.cpp.add_source("farm", {6, 7});
  newer.later = 1;
  expect_refusal(ecotone_queue_event(twins.c, &newer.known, nullptr, 0), ECOTONE_ERROR_ARGUMENT,
                 "this release");
  EXPECT_TRUE(twins.agree());

  const auto queued = made(ecotone_events_free, ecotone_get_queued_events, twins.c);
  ok(ecotone_events_get(queued.get(), 1, &newer.known));
  EXPECT_EQ(newer.later, 0);
  older.strength = 77;
  ok(ecotone_events_get(queued.get(), 1, &older));
  EXPECT_EQ(older.at.x, 6);
  EXPECT_EQ(older.strength, 77);
}

TEST(Boundary, TheGamesJobSystemRunsTheWork) {
  struct Counts {
    std::atomic<std::size_t> tasks = 0;
    double done = 0;
  } counts;
  auto runtime = sized<ecotone_runtime>();
  runtime.context = &counts;
  runtime.run_tasks = [](void* context, ecotone_task task, void* batch, std::size_t count) {
    static_cast<Counts*>(context)->tasks += count;
    std::jthread([=] {
      for (std::size_t i = count; i-- > 0;) task(batch, i);
    });
  };
  runtime.progress = [](void* context, const char*, double done) {
    static_cast<Counts*>(context)->done = done;
  };
  auto options = sized<ecotone_world_options>();
  options.runtime = &runtime;
  options.has_seed = 1;
  options.seed = UINT64_MAX;
  const Twins twins(small_continents);
  const auto world = made(ecotone_world_free, ecotone_world_create, twins.recipe.get(), &options);
  EXPECT_EQ(got<std::uint64_t>(ecotone_get_hash, world.get(), ecotone_region{0, 0, 128, 80}),
            World(twins.cpp.recipe(), {.seed = UINT64_MAX}).hash({0, 0, 128, 80}));
  EXPECT_EQ(got<std::uint64_t>(ecotone_get_seed, world.get()), UINT64_MAX);
  EXPECT_GT(counts.tasks, 4);
  EXPECT_EQ(counts.done, 1);
}

TEST(Boundary, FilesComeFromTheCallerAndNoExceptionGetsOut) {
  auto options = sized<ecotone_recipe_options>();
  options.read_file = [](void*, const char* path, const void** bytes, std::size_t* size) {
    if (std::strcmp(path, "pack/throws.toml") == 0) throw 7;
    const char* text = "world.size = [2, 1]\nparams.a = 1\n[input.given]\n[biome.only]";
    *bytes = text;
    *size = std::strlen(text);
    return ecotone_bool{std::strcmp(path, "pack/base.toml") == 0};
  };
  const char* const set[] = {"params.a=3"};
  options.set = set;
  options.set_count = 1;
  const auto recipe = made(ecotone_recipe_free, ecotone_recipe_parse, "extends = 'base.toml'",
                           "pack/top.toml", &options);
  const float values[] = {10, 20};
  const ecotone_input input{"given", values, 2};
  auto inputs = sized<ecotone_world_options>();
  inputs.inputs = &input;
  inputs.input_count = 1;
  const auto world = made(ecotone_world_free, ecotone_world_create, recipe.get(), &inputs);
  EXPECT_EQ(got<float>(ecotone_get_value, world.get(), "a * given", ecotone_cell{1, 0}), 60);

  ecotone_recipe* none = nullptr;
  expect_refusal(ecotone_recipe_load("pack/other.toml", &options, &none), ECOTONE_ERROR_FILE,
                 "pack/other.toml");
  expect_refusal(ecotone_recipe_load("pack/throws.toml", &options, &none), ECOTONE_ERROR_OTHER,
                 "callback");
}

}  // namespace
}  // namespace ecotone::test
