#include "capi/twins.hpp"

namespace ecotone::test {
namespace {

class Map : public testing::Test, protected Twins {
 protected:
  Map() : Twins(small_continents) {}

  static constexpr ecotone_region c_part{100, 11, 60, 50};
  static constexpr Region part{100, 11, 60, 50};
  const Cell home = fair_starts(cpp, 2).cells.at(0).cell;
  const ecotone_cell c_home{home.x, home.y};
};

TEST_F(Map, GridsAreTheLibrarys) {
  const auto grid = got<ecotone_grid>(ecotone_get_grid, c);
  const Grid expected = cpp.grid();
  const ecotone_cell edge{127, 3};
  EXPECT_EQ(got<ecotone_grid>(ecotone_recipe_get_grid, recipe.get()).wrap, ECOTONE_WRAP_X);
  EXPECT_SAME(listed<ecotone_cell>(ecotone_grid_neighbours, grid, edge),
              expected.neighbours({127, 3}));
  EXPECT_SAME(listed<ecotone_cell>(ecotone_grid_range, grid, edge, 4.0),
              expected.range({127, 3}, 4));
  EXPECT_SAME(listed<ecotone_cell>(ecotone_grid_ring, grid, edge, 4), expected.ring({127, 3}, 4));
  EXPECT_SAME(listed<ecotone_cell>(ecotone_grid_line, grid, edge, c_home),
              expected.line({127, 3}, home));
  EXPECT_SAME(listed<ecotone_point>(ecotone_grid_corners, grid, edge), expected.corners({127, 3}));
  EXPECT_EQ(got<double>(ecotone_grid_distance, grid, edge, ecotone_cell{1, 3}), 2);
  const auto position = got<ecotone_point>(ecotone_grid_position, grid, edge);
  EXPECT_EQ(position.x, 127.5);
  EXPECT_TRUE(same(got<ecotone_cell>(ecotone_grid_cell_at, grid, position), {127, 3}));
  ecotone_cell wrapped{};
  EXPECT_TRUE(got<ecotone_bool>(ecotone_grid_wrap_cell, grid, ecotone_cell{-1, 3}, &wrapped));
  EXPECT_EQ(wrapped.x, 127);
  EXPECT_FALSE(got<ecotone_bool>(ecotone_grid_wrap_cell, grid, ecotone_cell{0, -1}, &wrapped));
}

TEST(Recipe, ListsItsNamesColoursAndData) {
  const Twins twins(R"(world.size = [4, 4]
    [biome.only]
    color = "#010203"
    tiles = { oak = 1, elm = 2 }
    data = { food = 2, yields = { gold = 0.5 }, tags = ["wet"] })");
  const auto recipe = made(ecotone_recipe_free, ecotone_get_recipe, twins.c);
  EXPECT_EQ(got<const char*>(ecotone_recipe_get_text, recipe.get()), twins.cpp.recipe().text());
  EXPECT_ALIKE(listed<const char*>(ecotone_get_preset_names), presets(), ours == theirs.name);
  EXPECT_STREQ(
      listed<const char*>(ecotone_recipe_get_names, recipe.get(), ECOTONE_LIST_BIOMES).at(0),
      "only");
  EXPECT_EQ(
      listed<ecotone_color>(ecotone_recipe_get_colors, recipe.get(), ECOTONE_LIST_BIOMES).at(0).b,
      3);
  const auto tiles = listed<const char*>(ecotone_recipe_get_tile_names, recipe.get(), 0);
  const auto drawn =
      filled<std::uint32_t>(4, ecotone_read_tiles, twins.c, ecotone_region{0, 0, 4, 1});
  for (std::int32_t x = 0; x < 4; ++x) EXPECT_EQ(tiles.at(drawn[x]), twins.cpp.tile({x, 0}));

  const auto data = [&](const char* key) {
    auto found = sized<ecotone_data>();
    ok(ecotone_recipe_get_biome_data(recipe.get(), 0, key, &found));
    return found;
  };
  EXPECT_EQ(data("food").integer, 2);
  EXPECT_EQ(data("yields.gold").number, 0.5);
  EXPECT_EQ(data("tags").count, 1);
  EXPECT_STREQ(data("tags.0").text, "wet");
  EXPECT_EQ(data("tags.1").type, ECOTONE_DATA_NONE);
}

TEST_F(Map, ReadsAreTheLibrarys) {
  const std::size_t cells = part.area();
  EXPECT_EQ(filled<float>(cells, ecotone_read_values, c, "2 * moisture", c_part),
            cpp.read_values("2 * moisture", part));
  EXPECT_EQ(filled<float>(cells, ecotone_read_heights, c, c_part), cpp.read_heights(part));
  EXPECT_EQ(filled<std::uint8_t>(cells, ecotone_read_biomes, c, c_part), cpp.read_biomes(part));
  EXPECT_SAME(filled<ecotone_material_mix>(cells, ecotone_read_materials, c, c_part),
              cpp.read_materials(part));
  EXPECT_ALIKE(
      listed<ecotone_scatter_item>(ecotone_read_scatter, c, c_part), cpp.read_scatter(part),
      same(ours.cell, theirs.cell) && ours.scatter == theirs.scatter && ours.slot == theirs.slot &&
          ours.offset_x == theirs.offset_x && ours.offset_y == theirs.offset_y &&
          ours.rotation == theirs.rotation && ours.scale == theirs.scale);
  EXPECT_EQ(got<std::int32_t>(ecotone_get_biome, c, c_home), cpp.biome(home).index());
  EXPECT_EQ(got<float>(ecotone_get_height, c, c_home), cpp.height(home));
  EXPECT_EQ(listed<char>(ecotone_explain, c, c_home).data(), to_string(explain(cpp, home)));

  std::vector<RiverPoint> points;
  for (const RiverReach& reach : trace_rivers(cpp, {0, 0, 128, 80})) {
    points.insert(points.end(), reach.points.begin(), reach.points.end());
  }
  EXPECT_ALIKE(listed<ecotone_river_point>(ecotone_trace_rivers, c, ecotone_region{0, 0, 128, 80}),
               points, same(ours.position, theirs.position) && ours.width == theirs.width);
}

TEST_F(Map, MeshesAreTheLibrarys) {
  auto options = sized<ecotone_mesh_options>();
  options.level = options.materials = options.clockwise = 1;
  const auto ground = made(ecotone_mesh_free, ecotone_make_ground_mesh, c, c_part, &options);
  const GroundMesh mesh =
      ground_mesh(cpp, part, {.level = 1, .materials = true, .clockwise = true});
  EXPECT_TRUE(same(got<ecotone_point>(ecotone_mesh_get_origin, ground.get()), mesh.origin));
  EXPECT_SAME(listed<ecotone_vec3>(ecotone_mesh_get_positions, ground.get()), mesh.positions);
  EXPECT_SAME(listed<ecotone_vec3>(ecotone_mesh_get_normals, ground.get()), mesh.normals);
  EXPECT_SAME(listed<ecotone_material_mix>(ecotone_mesh_get_materials, ground.get()),
              mesh.materials);
  EXPECT_EQ(listed<std::uint32_t>(ecotone_mesh_get_indices, ground.get()), mesh.indices);
  EXPECT_EQ(listed<std::uint8_t>(ecotone_mesh_get_cliffs, ground.get()), mesh.cliffs);
  EXPECT_EQ(listed<float>(ecotone_mesh_get_rock, ground.get()), mesh.rock);
  EXPECT_FALSE(mesh.peaks.empty());
  EXPECT_EQ(listed<float>(ecotone_mesh_get_peaks, ground.get()), mesh.peaks);
  const auto water = made(ecotone_mesh_free, ecotone_make_water_mesh, c, c_part, nullptr);
  EXPECT_ALIKE(listed<float>(ecotone_mesh_get_depths, water.get()), water_mesh(cpp, part).depths,
               ours == theirs);

  const ecotone_point points[] = {{20.3, 30.1}, {0, -50}};
  const auto surface = filled<ecotone_surface_point>(2, ecotone_get_surface_at, c, points, 2U);
  const SurfacePoint expected = surface_at(cpp, Point{20.3, 30.1}).value();
  EXPECT_TRUE(surface[0].found && same(surface[0].normal, expected.normal));
  EXPECT_EQ(surface[0].height, expected.height);
  EXPECT_FALSE(surface[1].found);
  auto ray = sized<ecotone_ray>();
  ray.from = points[0];
  ray.height = 90'000;
  ray.direction.y = -1;
  EXPECT_TRUE(same(got<ecotone_surface_point>(ecotone_pick, c, &ray).cell, expected.cell));
}

TEST_F(Map, PathsAreTheLibrarys) {
  const auto finder = made(ecotone_pathfinder_free, ecotone_pathfinder_create, "infantry");
  ok(ecotone_pathfinder_prepare(finder.get(), c));
  Pathfinder infantry("infantry");
  const std::vector<ReachedCell> reached = infantry.reach(cpp, home, 12);
  EXPECT_ALIKE(
      listed<ecotone_reached_cell>(ecotone_find_reach, finder.get(), c, c_home, 12.0, nullptr),
      reached, same(ours.cell, theirs.cell) && ours.cost == theirs.cost);

  const Cell goal = reached.back().cell;
  const ecotone_cell c_goal{goal.x, goal.y};
  double cost = 0;
  EXPECT_SAME(
      listed<ecotone_cell>(ecotone_find_path, finder.get(), c, c_home, c_goal, nullptr, &cost),
      infantry.path(cpp, home, goal)->cells);
  EXPECT_EQ(cost, reached.back().cost);
  const auto field =
      made(ecotone_flow_field_free, ecotone_make_flow_field, finder.get(), c, &c_goal, 1U, nullptr);
  const FlowField expected = infantry.flow_field(cpp, {&goal, 1});
  EXPECT_EQ(got<double>(ecotone_flow_field_get_cost, field.get(), c_home), expected.cost(home));
  EXPECT_TRUE(same(got<ecotone_cell>(ecotone_flow_field_get_next, field.get(), c_home),
                   *expected.next(home)));

  auto taken = sized<ecotone_search_options>();
  taken.occupied = &c_goal;
  taken.occupied_count = 1;
  EXPECT_THAT(
      listed<ecotone_cell>(ecotone_find_path, finder.get(), c, c_home, c_goal, &taken, &cost),
      testing::IsEmpty());
  EXPECT_EQ(cost, INFINITY);
}

TEST_F(Map, SightAndFogAreTheLibrarys) {
  auto tall = sized<ecotone_sight_options>();
  tall.has_eye_height = 1;
  tall.eye_height = 3;
  const ecotone_viewer viewer{c_home, 9, &tall};
  const Viewer expected{home, 9, {.eye_height = 3}};
  const auto seen = listed<ecotone_cell>(ecotone_get_field_of_view, c, &viewer);
  EXPECT_SAME(seen, field_of_view(cpp, expected));
  EXPECT_TRUE(got<ecotone_bool>(ecotone_is_in_sight, c, c_home, seen.back(), &tall));

  const auto fog_at = [&](ecotone_cell cell) {
    return filled<std::uint8_t>(1, ecotone_read_fog, c, 2, ecotone_region{cell.x, cell.y, 1, 1})[0];
  };
  const ecotone_cell corner{0, 0};
  ok(ecotone_reveal(c, 2, &viewer, 1));
  ok(ecotone_explore(c, 2, &corner, 1));
  EXPECT_EQ(fog_at(seen.back()), ECOTONE_VISIBLE);
  EXPECT_EQ(fog_at(corner), ECOTONE_EXPLORED);
  ok(ecotone_set_visible_cells(c, 2, &corner, 1));
  EXPECT_EQ(fog_at(seen.back()), ECOTONE_EXPLORED);
  ok(ecotone_reset_fog(c, 2));
  EXPECT_EQ(fog_at(corner), ECOTONE_UNSEEN);
}

TEST_F(Map, GoodPlacesAreTheLibrarys) {
  EXPECT_SAME(filled<ecotone_scored_cell>(3, ecotone_get_fair_starts, c, 3),
              fair_starts(cpp, 3).cells);
  const Twins crowded("extends = 'continents'\nworld.size = [64, 40]\nstarts.spacing = 100");
  std::vector<ecotone_scored_cell> two(2);
  EXPECT_EQ(ecotone_get_fair_starts(crowded.c, 2, two.data(), 2), ECOTONE_ERROR_NOT_FOUND);
  EXPECT_ALIKE(listed<ecotone_resource>(ecotone_get_resources, c), resources(cpp),
               same(ours.cell, theirs.cell) && ours.kind == static_cast<int>(theirs.kind));
  auto options = sized<ecotone_best_cells_options>();
  options.count = 4;
  options.spacing = 3;
  options.where = "land";
  const BestCellsOptions expected{.count = 4, .spacing = 3, .where = "land"};
  EXPECT_SAME(
      listed<ecotone_scored_cell>(ecotone_get_best_cells, c, "moisture", c_home, 9.0, &options),
      best_cells(cpp, "moisture", home, 9, expected));
  EXPECT_SAME(
      listed<ecotone_scored_cell>(ecotone_get_best_cells_in, c, "moisture", c_part, &options),
      best_cells(cpp, "moisture", part, expected));
}

}  // namespace
}  // namespace ecotone::test
