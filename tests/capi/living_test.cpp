#include <array>
#include <filesystem>
#include <limits>

#include "capi/twins.hpp"

namespace ecotone::test {
namespace {

constexpr const char* every_event = R"(event = [
  { tick = 0, add = "fortress", id = "keep", at = [30, 30], owner = 2, strength = 2, radius = 9 },
  { tick = 0, add = "trade_route", id = "road", along = [[5, 5], [30, 9], [50, 40]] },
  { tick = 0, add = "terraformer", at = [50, 20], strength = 3 },
  { tick = 2, move = "keep", at = [32, 31] },
  { tick = 3, pulse = "oasis", at = [20, 40] },
  { tick = 9, remove = "road" },
])";

std::vector<TimedEvent> events_of_every_kind() {
  std::vector<TimedEvent> events = Scenario::parse(every_event).events();
  events.push_back({9, Edit{"water", {9, 9}, 4, EditMode::add, 0.5F, Falloff::smooth}});
  events.push_back({9, Pin{"bog", {60, 50}, 3}});
  events.push_back({10, Unpin{{60, 50}, 1}});
  events.push_back({10, ChangeSource{.id = "keep", .owner = 0, .strength = 3, .radius = 7}});
  return events;
}

std::vector<std::uint8_t> as_c_bytes(const std::vector<std::byte>& bytes) {
  const auto* first = reinterpret_cast<const std::uint8_t*>(bytes.data());
  return {first, first + bytes.size()};
}

class Living : public testing::Test, protected Twins {
 protected:
  Living() : Twins(small_living) {
    for (const TimedEvent& timed : events_of_every_kind()) cpp.queue(timed);
    const auto bytes = as_c_bytes(encode_events(events_of_every_kind()));
    const auto events =
        made(ecotone_events_free, ecotone_decode_events, bytes.data(), bytes.size());
    for (const ecotone_event& each : unpacked(events.get())) {
      ok(ecotone_queue_event(c, &each, nullptr, 0));
    }
  }
};

TEST_F(Living, EventsKeepEveryFieldOnTheWayOutAndIn) {
  EXPECT_TRUE(agree());
  const auto queued = made(ecotone_events_free, ecotone_get_queued_events, c);
  const std::vector<ecotone_event> all = unpacked(queued.get());
  EXPECT_EQ(listed<std::uint8_t>(ecotone_encode_events, all.data(), all.size()),
            as_c_bytes(encode_events(cpp.queued_events())));
  const auto parsed = made(ecotone_events_free, ecotone_parse_scenario, every_event);
  EXPECT_EQ(unpacked(parsed.get()).at(1).along_count, 3);

  char id[ECOTONE_ID_SIZE];
  const ecotone_event add = event(ECOTONE_EVENT_ADD, "farm", {3, 4});
  ok(ecotone_queue_event(c, &add, id, sizeof id));
  EXPECT_EQ(id, cpp.add_source("farm", {3, 4}));
  EXPECT_TRUE(got<ecotone_bool>(ecotone_has_source, c, id));
  EXPECT_FALSE(got<ecotone_bool>(ecotone_has_source, c, "none"));
}

TEST_F(Living, ChangesAndTerritoryAreTheLibrarys) {
  const auto handle_of_changes = made(ecotone_changes_free, ecotone_step, c, 60U);
  const ecotone_changes* changes = handle_of_changes.get();
  const Changes expected = cpp.step(60);
  EXPECT_TRUE(agree());
  EXPECT_EQ(got<std::uint64_t>(ecotone_get_tick, c), 60);
  EXPECT_EQ(got<std::size_t>(ecotone_get_awake_chunks, c), cpp.awake_chunks());
  EXPECT_ALIKE(listed<ecotone_biome_change>(ecotone_changes_get_biomes, changes), expected.biomes,
               same(ours.cell, theirs.cell) && ours.from == theirs.from.index() &&
                   ours.to == theirs.to.index());
  EXPECT_ALIKE(listed<ecotone_capture>(ecotone_changes_get_captures, changes), expected.captures,
               same(ours.cell, theirs.cell) && ours.from == theirs.from && ours.to == theirs.to &&
                   ours.layer == static_cast<int>(theirs.layer));
  EXPECT_SAME(listed<ecotone_region>(ecotone_changes_get_stale_materials, changes),
              expected.stale_materials);
  EXPECT_SAME(listed<ecotone_region>(ecotone_changes_get_stale_heights, changes),
              expected.stale_heights);
  EXPECT_SAME(listed<ecotone_region>(ecotone_changes_get_stale_scatter, changes),
              expected.stale_scatter);
  EXPECT_SAME(listed<ecotone_region>(ecotone_get_stale_meshes, c, changes, 16),
              stale_meshes(cpp, expected, 16));
  auto mesh_options = sized<ecotone_mesh_options>();
  EXPECT_EQ(
      listed<ecotone_region>(ecotone_get_stale_meshes_for, c, changes, 16, &mesh_options).size(),
      stale_meshes(cpp, expected, 16, {.materials = false}).size());
  mesh_options.materials = 1;
  EXPECT_SAME(listed<ecotone_region>(ecotone_get_stale_meshes_for, c, changes, 16, &mesh_options),
              stale_meshes(cpp, expected, 16));

  const ecotone_region map{0, 0, 80, 60};
  EXPECT_SAME(listed<ecotone_cell>(ecotone_get_territory, c, "civilization", 0),
              cpp.territory("civilization", 0));
  EXPECT_EQ(filled<std::int32_t>(4800, ecotone_read_owners, c, "civilization", map),
            cpp.read_owners("civilization", {0, 0, 80, 60}));
  EXPECT_EQ(got<std::int32_t>(ecotone_get_cell_owner, c, "civilization", ecotone_cell{32, 31}), 0);
  const Border border = cpp.borders("civilization", {0, 0, 80, 60}).at(0);
  const auto points = listed<ecotone_border_point>(ecotone_get_borders, c, "civilization", map);
  ASSERT_GT(points.size(), border.points.size());
  EXPECT_ALIKE(std::span(points).first(border.points.size()), border.points,
               same(ours.position, theirs));
  const auto sources = made(ecotone_events_free, ecotone_get_sources, c);
  EXPECT_ALIKE(
      unpacked(sources.get()), cpp.sources(),
      ours.id == theirs.options.id && ours.name == theirs.kind && same(ours.at, theirs.route[0]));
}

TEST_F(Living, SavesSnapshotsAndPatchesAreTheLibrarys) {
  for (ecotone_bool whole = 0; whole == 0;) ok(ecotone_step_for(c, 1, &whole, nullptr));
  cpp.step();
  const auto bytes = listed<std::uint8_t>(ecotone_save_to_bytes, c);
  EXPECT_EQ(bytes, as_c_bytes(save_to_bytes(cpp)));
  const std::string file = testing::TempDir() + "ecotone-c-ß" + std::to_string(getpid());
  ok(ecotone_save_file(c, file.c_str()));
  const std::shared_ptr<const ecotone_world> moment(got<const ecotone_world*>(ecotone_snapshot, c),
                                                    ecotone_world_free);
  ok(ecotone_step(c, 40, nullptr));
  for (const auto& copy :
       {made(ecotone_world_free, ecotone_load_from_bytes, bytes.data(), bytes.size(), nullptr),
        made(ecotone_world_free, ecotone_load_file, file.c_str(), nullptr),
        made(ecotone_world_free, ecotone_world_from_snapshot, moment.get())}) {
    ok(ecotone_step(copy.get(), 40, nullptr));
    EXPECT_EQ(got<std::uint64_t>(ecotone_get_state_hash, copy.get()),
              got<std::uint64_t>(ecotone_get_state_hash, c));
  }
  std::filesystem::remove(file);

  const auto between = made(ecotone_changes_free, ecotone_changes_between, c, moment.get());
  const auto undone = made(ecotone_changes_free, ecotone_restore, c, moment.get());
  EXPECT_ALIKE(listed<ecotone_biome_change>(ecotone_changes_get_biomes, between.get()),
               listed<ecotone_biome_change>(ecotone_changes_get_biomes, undone.get()),
               ours.to == theirs.to);
  EXPECT_TRUE(agree());

  const char* const set[] = {"source.fortress.emits.water=0.9"};
  const auto patched = made(ecotone_recipe_free, ecotone_recipe_with, recipe.get(), set, 1U);
  const auto changes =
      made(ecotone_changes_free, ecotone_apply_recipe, c, patched.get(), nullptr, 0U);
  cpp.apply_recipe(cpp.recipe().with({set[0]}));
  EXPECT_TRUE(got<ecotone_bool>(ecotone_changes_is_everything, changes.get()));
  EXPECT_THAT(listed<const char*>(ecotone_changes_get_dropped_events, changes.get()),
              testing::IsEmpty());
  EXPECT_TRUE(agree());
}

TEST(Patches, AreRefusedPreviewedAndRenamed) {
  const auto text = [](const std::string& biome) {
    return "world.size = [8, 8]\nparams.level = 1\nsurface.height = 'level'\nbiome.grass = "
           "{}\nbiome." +
           biome + ".when = false";
  };
  Twins twins(text("oasis"));
  const ecotone_event pin = event(ECOTONE_EVENT_PIN, "oasis", {2, 2});
  ok(ecotone_queue_event(twins.c, &pin, nullptr, 0));
  ok(ecotone_step(twins.c, 1, nullptr));
  twins.cpp.queue(Pin{"oasis", {2, 2}});
  twins.cpp.step();

  const auto patch =
      made(ecotone_recipe_free, ecotone_recipe_parse, text("spring").c_str(), nullptr, nullptr);
  EXPECT_EQ(ecotone_apply_recipe(twins.c, patch.get(), nullptr, 0, nullptr),
            ECOTONE_ERROR_ARGUMENT);
  EXPECT_THAT(ecotone_error_message(), testing::HasSubstr("pins of the biome 'oasis' (1 cell)"));
  const auto preview = made(ecotone_patch_preview_free, ecotone_preview_patch, twins.c, patch.get(),
                            nullptr, nullptr);
  const auto losses = listed<ecotone_loss>(ecotone_patch_preview_get_losses, preview.get());
  ASSERT_EQ(losses.size(), 1U);
  EXPECT_STREQ(losses[0].kind, "pins");
  EXPECT_STREQ(losses[0].name, "oasis");
  EXPECT_TRUE(listed<const char*>(ecotone_patch_preview_get_kept_overrides, preview.get()).empty());
  const auto summary = got<ecotone_patch_summary>(ecotone_patch_preview_get_summary, preview.get());
  EXPECT_TRUE(summary.refused);
  EXPECT_EQ(summary.compared_cells, 64U);
  EXPECT_EQ(summary.changed_cells, 1U);

  const ecotone_rename rename{"oasis", "spring"};
  const char* const reset = "params.level";
  auto options = sized<ecotone_patch_options>();
  options.renames = &rename;
  options.rename_count = 1;
  options.reset = &reset;
  options.reset_count = 1;
  ok(ecotone_apply_patch(twins.c, patch.get(), &options, nullptr));
  twins.cpp.apply_recipe(Recipe::parse(text("spring")), {}, {.renames = {{"oasis", "spring"}}});
  EXPECT_TRUE(twins.agree());

  options = sized<ecotone_patch_options>();
  options.allow_loss = 1;
  const auto changes =
      made(ecotone_changes_free, ecotone_apply_patch, twins.c, twins.recipe.get(), &options);
  EXPECT_EQ(listed<const char*>(ecotone_changes_get_dropped_events, changes.get()).size(), 1U);
}

TEST(InfiniteSearches, TellTheirLimitFromNoWay) {
  const Twins twins(
      "world.size = 'infinite'\nbiome.a = {}\nmovement.ant.blocked = 'x < 0 or y < 0 or y > 4 or y "
      "== 2'");
  const auto finder = made(ecotone_pathfinder_free, ecotone_pathfinder_create, "ant");
  std::size_t count = 0;
  ecotone_bool exact = 1;
  EXPECT_EQ(ecotone_find_path(finder.get(), twins.c, {0, 0}, {0, 4}, nullptr, nullptr, nullptr, 0,
                              &count),
            ECOTONE_ERROR_LIMIT);
  ok(ecotone_search_path(finder.get(), twins.c, {0, 0}, {0, 4}, nullptr, nullptr, &exact, nullptr,
                         0, &count));
  EXPECT_FALSE(exact);
  ok(ecotone_search_path(finder.get(), twins.c, {0, 0}, {0, 2}, nullptr, nullptr, &exact, nullptr,
                         0, &count));
  EXPECT_TRUE(exact);
  EXPECT_EQ(count, 0U);

  const ecotone_cell goal{0, 0};
  const auto field = made(ecotone_flow_field_free, ecotone_make_flow_field, finder.get(), twins.c,
                          &goal, 1U, nullptr);
  EXPECT_TRUE(got<ecotone_bool>(ecotone_flow_field_is_exact, field.get(), ecotone_cell{9, 0}));
  EXPECT_FALSE(got<ecotone_bool>(ecotone_flow_field_is_exact, field.get(), ecotone_cell{0, 4}));
}

TEST(ArmyPaths, AreFoundTogetherAndRepaired) {
  Twins twins("world.size = [4, 1]\nbiome.a = {}\nmovement.ant.blocked = 'x == 3'");
  const auto finder = made(ecotone_pathfinder_free, ecotone_pathfinder_create, "ant");
  const std::array<ecotone_cell, 3> from{{{0, 0}, {0, 0}, {2, 0}}};
  const std::array<ecotone_cell, 3> to{{{2, 0}, {3, 0}, {1, 0}}};
  std::array<std::size_t, 3> lengths{};
  std::array<double, 3> costs{};
  std::array<ecotone_cell, 8> cells{};
  std::size_t count = 0;
  ok(ecotone_find_paths(finder.get(), twins.c, from.data(), to.data(), 3, nullptr, lengths.data(),
                        costs.data(), cells.data(), cells.size(), &count));
  EXPECT_EQ(count, 5U);
  EXPECT_EQ(lengths, (std::array<std::size_t, 3>{3, 0, 2}));
  EXPECT_EQ(costs, (std::array{2.0, std::numeric_limits<double>::infinity(), 1.0}));
  EXPECT_EQ(cells[4].x, 1);

  const auto kept = made(ecotone_flow_field_free, ecotone_make_flow_field, finder.get(), twins.c,
                         to.data(), 1U, nullptr);
  Twins slower("world.size = [4, 1]\nbiome.a = {}\nmovement.ant.cost = 3");
  const auto field =
      made(ecotone_flow_field_free, ecotone_repair_flow_field, finder.get(), slower.c, kept.get());
  EXPECT_EQ(got<double>(ecotone_flow_field_get_cost, kept.get(), from[0]), 2);
  EXPECT_EQ(got<double>(ecotone_flow_field_get_cost, field.get(), from[0]), 6);
}

}  // namespace
}  // namespace ecotone::test
