#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <numbers>
#include <set>

#include "ecotone/ecotone.hpp"
#include "world/helpers.hpp"

/// Plain references for the tests of maps made to order.
namespace ecotone::test {

/// `ECOTONE_SEEDS` changes it, for the release check and for the sanitizers.
inline std::uint64_t seeds_to_try() {
  const char* text = std::getenv("ECOTONE_SEEDS");
  return text != nullptr ? std::strtoull(text, nullptr, 10) : 100;
}

inline World make(std::string_view text, std::uint64_t seed, std::vector<std::string> set = {}) {
  return World(Recipe::parse(text, "recipe", {.set = std::move(set)}),
               {.seed = seed, .runtime = {.threads = 1}});
}

/// A formula's values, by cell.
struct Values {
  Values(const WorldView& world, std::string_view formula)
      : map(world.grid().bounds()), all(world.read_values(formula, map)) {}

  float operator[](Cell cell) const { return all[map.index(cell)]; }
  [[nodiscard]] std::vector<Cell> where_true() const {
    std::vector<Cell> cells;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (all[i] != 0) cells.push_back(map.cell(i));
    }
    return cells;
  }

  Region map;
  std::vector<float> all;
};

inline std::vector<Cell> cells_of(const Grid& grid) {
  std::vector<Cell> cells(grid.bounds().area());
  for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = grid.bounds().cell(i);
  return cells;
}

/// The connected pieces of equal values, of those that `keep` takes. The largest comes first.
template <class Keep>
std::vector<std::vector<Cell>> pieces_of(const Grid& grid, const Values& values, Keep keep) {
  std::vector<bool> seen(values.all.size());
  std::vector<std::vector<Cell>> pieces;
  for (const Cell start : cells_of(grid)) {
    if (seen[values.map.index(start)] || !keep(values[start])) continue;
    seen[values.map.index(start)] = true;
    std::vector<Cell>& piece = pieces.emplace_back(1, start);
    for (std::size_t i = 0; i < piece.size(); ++i) {
      for (const Cell next : grid.neighbours(piece[i])) {
        if (seen[values.map.index(next)] || values[next] != values[start]) continue;
        seen[values.map.index(next)] = true;
        piece.push_back(next);
      }
    }
  }
  std::ranges::stable_sort(pieces, std::greater{}, [](const auto& piece) { return piece.size(); });
  return pieces;
}

inline std::vector<std::vector<Cell>> true_pieces(const Grid& grid, const Values& values) {
  return pieces_of(grid, values, [](float value) { return value != 0; });
}

inline std::vector<Cell> cells_of(const Starts& starts) {
  std::vector<Cell> cells;
  cells.reserve(starts.cells.size());
  for (const ScoredCell& start : starts.cells) cells.push_back(start.cell);
  return cells;
}

inline bool has_resource_near(const WorldView& world, const std::vector<Resource>& placed,
                              std::string_view kind, Cell start, double reach) {
  const Recipe recipe = world.recipe();
  return std::ranges::any_of(placed, [&](const Resource& resource) {
    return recipe.resources()[resource.kind].name == kind &&
           recipe.grid().distance(resource.cell, start) <= reach;
  });
}

/// Each cell's images, as `Recipe::symmetric_cells` gives them.
struct Images {
  explicit Images(const Recipe& recipe) : map(recipe.grid().bounds()) {
    all.reserve(map.area());
    for (const Cell cell : cells_of(recipe.grid())) all.push_back(recipe.symmetric_cells(cell));
  }

  const std::vector<Cell>& operator[](Cell cell) const { return all[map.index(cell)]; }

  template <class T>
  [[nodiscard]] ::testing::AssertionResult match_in(const std::vector<T>& values) const {
    for (std::size_t i = 0; i < all.size(); ++i) {
      for (const Cell image : all[i]) {
        if (values[map.index(image)] == values[i]) continue;
        return ::testing::AssertionFailure() << fmt::format(
                   "{},{} differs from {},{}", map.cell(i).x, map.cell(i).y, image.x, image.y);
      }
    }
    return ::testing::AssertionSuccess();
  }

  Region map;
  std::vector<std::vector<Cell>> all;
};

/// Values, biomes, classes, tiles, heights, materials and edges.
inline void expect_symmetric(const WorldView& world, const Images& images) {
  const Recipe recipe = world.recipe();
  const Region map = images.map;
  for (const std::string& name : recipe.values())
    ASSERT_TRUE(images.match_in(bits_of(world.read_values(name, map)))) << name;
  ASSERT_TRUE(images.match_in(world.read_biomes(map)));
  ASSERT_TRUE(images.match_in(world.read_heights(map)));
  ASSERT_TRUE(images.match_in(world.read_materials(map)));
  for (const ClassInfo& info : recipe.classes()) {
    ASSERT_TRUE(images.match_in(world.read_class(info.name, map))) << info.name;
    ASSERT_TRUE(images.match_in(world.read_class_tiles(info.name, map))) << info.name;
  }
  for (const EdgeInfo& info : recipe.edges()) {
    std::set<std::pair<std::size_t, std::size_t>> edges;
    const auto key = [&](Cell a, Cell b) -> std::pair<std::size_t, std::size_t> {
      return std::minmax({map.index(a), map.index(b)});
    };
    const std::vector<Edge> listed = world.edges(info.name, map);
    for (const auto& [a, b] : listed) edges.insert(key(a, b));
    for (const auto& [a, b] : listed) {
      ASSERT_FALSE(images[a].empty() || images[b].empty()) << info.name << " is out of play";
      for (std::size_t part = 0; part < images[a].size(); ++part) {
        ASSERT_TRUE(edges.contains(key(images[a][part], images[b][part])))
            << fmt::format("{} at {},{} {},{}", info.name, a.x, a.y, b.x, b.y);
      }
    }
  }
}

inline void expect_symmetric_resources(const WorldView& world, const Images& images) {
  std::vector<std::size_t> kinds(images.map.area());
  for (const auto& [cell, kind] : resources(world)) {
    ASSERT_FALSE(images[cell].empty());
    kinds[images.map.index(cell)] = kind + 1;
  }
  ASSERT_TRUE(images.match_in(kinds));
}

}  // namespace ecotone::test
