#include "ecotone/look.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "capi/twins.hpp"
#include "ecotone/ground_material.hpp"
#include "ecotone_look.h"
#include "look/triangles.hpp"

namespace ecotone::test {
namespace {

/// Has lakes, cliffs, slopes of every steepness, rivers, snow, and items on all of them.
std::string rugged(const std::string& world) {
  return fmt::format("world = {{ {} }}\n", world) + R"toml(
    noise.n.wavelength = 9
    fields.wet = "random(1) < 0.1"
    biome.only = {}
    material.grass = { weight = 1, pattern = "grass" }
    material.snow = { weight = "4 * n", pattern = "snow" }
    scatter.tree.density = 1.5
    scatter.peak = { density = 0.3, shape = "mountain" }
    [surface]
    height = "1 + 7 * n"
    cliff_height = 1.6
    river = "0.7 * wet"
    downstream_x = "x + 1"
  )toml";
}

/// The gap to the nearest bank, from closely spaced points along every river.
double gap_to_bank(const std::vector<RiverReach>& rivers, Point at) {
  double gap = 9;
  for (const RiverReach& reach : rivers) {
    for (std::size_t k = 1; k < reach.points.size(); ++k) {
      const auto& [from, from_width] = reach.points[k - 1];
      const auto& [to, to_width] = reach.points[k];
      if (std::hypot(from.x - at.x, from.y - at.y) > 1.2) continue;
      for (int step = 0; step <= 20; ++step) {
        const double t = step / 20.0;
        gap = std::min(
            gap, std::hypot(std::lerp(from.x, to.x, t) - at.x, std::lerp(from.y, to.y, t) - at.y) -
                     std::lerp<double>(from_width, to_width, t) / 2);
      }
    }
  }
  return gap;
}

TEST(PlacedScatter, KeepsExactlyTheItemsThatTheManualSaysAndStandsThemOnTheGround) {
  for (const char* grid : {"hex", "hex-flat", "square"}) {
    const World world(Recipe::parse(rugged(fmt::format("grid = '{}', size = [24, 20]", grid))));
    const Region map = world.grid().bounds();
    const std::vector<RiverReach> rivers = trace_rivers(world, map);
    const std::vector<PlacedItem> placed = place_scatter(world, map);
    auto next = placed.begin();
    std::array<int, 3> reasons{};
    for (const ScatterItem& item : world.read_scatter(map)) {
      const Point centre = world.grid().position(item.cell);
      const Point at{centre.x + item.offset_x, centre.y + item.offset_y};
      const bool kept = next != placed.end() && next->item.cell == item.cell &&
                        next->item.scatter == item.scatter && next->item.slot == item.slot;
      const auto ground = surface_at(world, at);
      // A mountain is ground.
      if (!ground || item.scatter == 1) {
        ASSERT_FALSE(kept);
        continue;
      }
      const double gap = gap_to_bank(rivers, at);
      const std::array hidden{ground->water.has_value(), gap < 0.14,
                              ground->cliff || ground->normal.y < 0.62F};
      for (std::size_t k = 0; k < hidden.size(); ++k) reasons[k] += hidden[k] ? 1 : 0;
      if (std::abs(gap - 0.14) > 0.02) {
        ASSERT_EQ(kept, hidden == (std::array<bool, 3>{})) << grid << " " << at.x << "," << at.y;
      }
      if (!kept) continue;
      EXPECT_EQ(next->at, at);
      EXPECT_EQ(next->height, ground->height);
      EXPECT_LE(next->item.scale, item.scale);
      if (gap > 0.42) {
        EXPECT_EQ(next->item, item);
      }
      const MaterialMix mix = world.materials(item.cell);
      EXPECT_NEAR(next->snow, mix.weights[mix.materials[0] == 1 ? 0 : 1], 0.063);
      ++next;
    }
    EXPECT_TRUE(next == placed.end());
    EXPECT_GT(placed.size(), 100U);
    EXPECT_GT(std::ranges::min(reasons), 20);
  }
}

TEST(PlacedScatter, DoesNotDependOnTheRegionOrTheThreads) {
  const std::vector<std::pair<std::string, Region>> cases{
      {"size = [40, 20], wrap = 'xy'", {-35, -5, 70, 9}},
      {"size = 'infinite'", {INT32_MAX - 69, INT32_MIN, 70, 9}}};
  for (const auto& [size, region] : cases) {
    const Recipe recipe = Recipe::parse(rugged(size));
    const auto all = place_scatter(World(recipe, {.runtime = {.threads = 3}}), region);
    const World world(recipe, {.runtime = {.threads = 1}});
    for (int x = 0; x < region.width; x += 7) {
      const Region part{region.x + x, region.y + x % 3, 7, 5};
      std::vector<PlacedItem> expected = all;
      std::erase_if(expected, [&](const PlacedItem& one) { return !part.contains(one.item.cell); });
      EXPECT_TRUE(place_scatter(world, part) == expected) << size << " " << x;
    }
    EXPECT_GT(all.size(), 100U);
  }
}

TEST(PlacedScatter, ChangesOnlyInStaleChunksAlsoAcrossTheirBorders) {
  for (const char* field : {"lift", "wet"}) {
    const Twins twins(R"toml(
      world.size = [200, 6]
      fields = { lift = 0, wet = 0 }
      biome.only = {}
      scatter.tree.density = 8
      surface = { height = "1 + lift", river = "wet", downstream_x = "x + 1" }
    )toml");
    ecotone_event edit = event(ECOTONE_EVENT_EDIT, field, {63, 3});
    edit.amount = 1;
    const auto read = [&](int x) {
      std::vector<std::pair<double, float>> found;
      for (const auto& item : listed<ecotone_placed_item>(ecotone_place_scatter, twins.c,
                                                          ecotone_region{x, 0, 8, 6})) {
        found.emplace_back(item.at.x, item.height);
      }
      return found;
    };
    const auto before = read(64);
    ok(ecotone_queue_event(twins.c, &edit, nullptr, 0));
    const auto changes = made(ecotone_changes_free, ecotone_step, twins.c, 0U);
    EXPECT_NE(read(64), before) << field;
    EXPECT_SAME(listed<ecotone_region>(ecotone_changes_get_stale_placed_scatter, changes.get()),
                (std::vector<Region>{{0, 0, 64, 6}, {64, 0, 64, 6}}));
    EXPECT_TRUE(listed<ecotone_region>(ecotone_changes_get_stale_scatter, changes.get()).empty());
  }
}

TEST(PlacedScatter, ListsNothingUnderWaterAndChecksItsRegion) {
  const World world(Recipe::parse(
      "world.size = [8, 8]\nbiome.g = {}\nscatter.tree.density = 2\nsurface.height = -2"));
  EXPECT_EQ(world.read_scatter({0, 0, 8, 8}).size(), 128U);
  EXPECT_TRUE(place_scatter(world, {0, 0, 8, 8}).empty());
  EXPECT_TRUE(place_scatter(world, {}).empty());
  EXPECT_THROW(static_cast<void>(place_scatter(world, {1, 1, 8, 8})), Error);
}

TEST(ScatterMeshes, AreAboutACellInSizeAndWindAsTheirNormalsFace) {
  for (std::size_t shape = 0; shape < enum_names<ScatterShape>.size(); ++shape) {
    for (const bool clockwise : {false, true}) {
      SCOPED_TRACE(enum_names<ScatterShape>[shape]);
      const ScatterMesh mesh =
          scatter_mesh(static_cast<ScatterShape>(shape), {40, 120, 60}, clockwise);
      ASSERT_EQ(mesh.colors.size(), mesh.positions.size());
      EXPECT_LT(std::ranges::min(mesh.positions, {}, &Vec3::y).y, 0);
      EXPECT_LE(mesh.far_indices.size(), mesh.indices.size());
      for (const auto& indices : {mesh.indices, mesh.far_indices}) {
        ASSERT_FALSE(indices.empty());
        for (std::size_t k = 0; k < indices.size(); k += 3) {
          const Vec3 a = mesh.positions.at(indices[k]);
          const Vec3 n = mesh.normals.at(indices[k]);
          ASSERT_GT(facing(mesh, indices, k) * (clockwise ? -1 : 1), 0);
          ASSERT_NEAR(std::hypot(n.x, n.y, n.z), 1, 1e-5);
          ASSERT_LT(std::hypot(a.x, a.z), 1.25);
        }
      }
    }
  }
}

TEST(PatternTextures, AverageTheirColourAndTileWithoutASeam) {
  constexpr int side = 96;
  for (std::size_t pattern = 0; pattern < enum_names<Pattern>.size(); ++pattern) {
    SCOPED_TRACE(enum_names<Pattern>[pattern]);
    const auto textures = pattern_textures(static_cast<Pattern>(pattern), {90, 140, 60}, side);
    ASSERT_EQ(textures.normal.size(), std::size_t{4} * side * side);
    const auto green = [&](int x, int y) {
      return textures.albedo.at(4 * (y % side * side + x % side) + 1);
    };
    double sum = 0;
    // How much each column, and each row, differs from the next.
    std::array<std::array<int, side>, 2> steps{};
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) {
        sum += green(x, y);
        steps[0][x] += std::abs(green(x + 1, y) - green(x, y));
        steps[1][y] += std::abs(green(x, y + 1) - green(x, y));
      }
    }
    EXPECT_NEAR(sum / (side * side), 140, 0.5);
    for (const auto& lines : steps) {
      EXPECT_LE(lines.back(), 1.1 * *std::max_element(lines.begin(), lines.end() - 1));
    }
    EXPECT_EQ(pattern_textures(static_cast<Pattern>(pattern), {}, 1).albedo.size(), 4U);
  }
  for (const int wrong : {0, -1, max_pattern_side + 1}) {
    EXPECT_THROW(static_cast<void>(pattern_textures(Pattern::rock, {}, wrong)), Error);
  }
}

TEST(LookInC, IsTheLibrarys) {
  const Twins twins(rugged("size = [12, 10]"));
  const ecotone_recipe* recipe = twins.recipe.get();
  EXPECT_ALIKE(listed<ecotone_color>(ecotone_get_faction_colors), faction_colors,
               (Color{ours.r, ours.g, ours.b} == theirs));
  EXPECT_ALIKE(
      listed<ecotone_placed_item>(ecotone_place_scatter, twins.c, (ecotone_region{1, 2, 9, 7})),
      place_scatter(twins.cpp, (Region{1, 2, 9, 7})),
      same(ours.item.cell, theirs.item.cell) && same(ours.at, theirs.at) &&
          ours.height == theirs.height && ours.vertical_scale == theirs.vertical_scale &&
          std::to_array(ours.tint) == theirs.tint && ours.snow == theirs.snow);

  const Recipe cpp = twins.cpp.recipe();
  const ScatterMesh peak = scatter_mesh(ScatterShape::mountain, cpp.scatters()[1].color, true);
  const auto vertices = listed<ecotone_scatter_vertex>(ecotone_get_scatter_vertices, recipe, 1);
  EXPECT_ALIKE(vertices, peak.positions, same(ours.position, theirs));
  EXPECT_ALIKE(vertices, peak.normals, same(ours.normal, theirs));
  EXPECT_ALIKE(vertices, peak.colors, (Color{ours.color.r, ours.color.g, ours.color.b} == theirs));
  EXPECT_EQ(listed<std::uint32_t>(ecotone_get_scatter_indices, recipe, 1, 0, 1), peak.indices);
  EXPECT_EQ(listed<std::uint32_t>(ecotone_get_scatter_indices, recipe, 1, 1, 1), peak.far_indices);

  std::set<std::int32_t> shown;
  for (int k = 0; k < 100; ++k) {
    const Point at = twins.cpp.grid().position({k % 10, k / 10});
    const auto index = material_at(twins.cpp, surface_at(twins.cpp, at).value());
    const auto ours =
        got<std::int32_t>(ecotone_get_material_at, twins.c, ecotone_point{at.x, at.y});
    EXPECT_EQ(ours, index ? static_cast<std::int32_t>(*index) : -1);
    shown.insert(ours);
  }
  EXPECT_TRUE(shown.contains(0) && shown.contains(1));
  EXPECT_EQ(got<std::int32_t>(ecotone_get_material_at, twins.c, ecotone_point{-9, 0}), -1);

  std::vector<std::uint8_t> albedo(256);
  std::vector<std::uint8_t> normal(256);
  const auto draw = [&](int material, int side) {
    return ecotone_get_material_textures(recipe, material, side, albedo.data(), normal.data(), 256);
  };
  ASSERT_EQ(draw(1, 8), ECOTONE_OK);
  const PatternTextures snow = pattern_textures(Pattern::snow, cpp.materials()[1].color, 8);
  EXPECT_EQ(albedo, snow.albedo);
  EXPECT_EQ(normal, snow.normal);
  EXPECT_EQ(draw(1, 9), ECOTONE_ERROR_BUFFER);
  EXPECT_EQ(draw(2, 8), ECOTONE_ERROR_ARGUMENT);
  EXPECT_EQ(draw(-1, 8), ECOTONE_ERROR_ARGUMENT);
  EXPECT_EQ(draw(0, 0), ECOTONE_ERROR_ARGUMENT);
}

}  // namespace
}  // namespace ecotone::test
