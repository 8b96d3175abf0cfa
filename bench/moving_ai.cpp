#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <functional>
#include <numbers>
#include <queue>
#include <stdexcept>
#include <utility>

#include "ecotone/paths.hpp"
#include "harness.hpp"
#include "worlds.hpp"

/// Paths on Nathan Sturtevant's grid pathfinding benchmarks (2012), from movingai.com.
namespace ecotone::bench {
namespace {

struct GridMap {
  Region cells{};
  std::vector<char> open{};
};

struct GridQuery {
  Cell from{};
  Cell to{};
  double length = 0;
};

GridMap read_grid_map(const std::filesystem::path& path) {
  std::ifstream file(path);
  GridMap map;
  std::string word;
  file >> word >> word >> word >> map.cells.height >> word >> map.cells.width >> word;
  for (char cell = 0; file >> cell;) {
    map.open.push_back(static_cast<char>(cell == '.' || cell == 'G' || cell == 'S'));
  }
  if (map.open.empty() || map.open.size() != map.cells.area()) {
    throw std::runtime_error(path.string() + " is not a Moving AI map");
  }
  return map;
}

std::vector<GridQuery> read_grid_queries(const std::filesystem::path& path, Region cells) {
  std::ifstream file(path);
  std::string word;
  std::getline(file, word);
  std::vector<GridQuery> queries;
  for (GridQuery query; file >> word >> word >> word >> word >> query.from.x >> query.from.y >>
                        query.to.x >> query.to.y >> query.length;) {
    if (!cells.contains(query.from) || !cells.contains(query.to)) break;
    queries.push_back(query);
  }
  if (queries.empty() || !file.eof()) {
    throw std::runtime_error(path.string() + " is not a Moving AI scenario for its map");
  }
  return queries;
}

World world_of(const GridMap& map) {
  World world(Recipe::parse(fmt::format(
                  "[world]\ngrid = 'square'\nsize = [{}, {}]\n[fields]\nwall = 0\n[biome.plain]\n",
                  map.cells.width, map.cells.height)),
              one_thread());
  for (std::int32_t y = 0; y < map.cells.height; ++y) {
    std::vector<Cell> walls;
    for (std::int32_t x = 0; x < map.cells.width; ++x) {
      if (map.open[map.cells.index({x, y})] == 0) walls.push_back({x, y});
    }
    if (!walls.empty()) world.queue(Edit{.name = "wall", .amount = 1, .cells = walls});
  }
  world.step(0);
  return world;
}

/// A* with a binary heap and the octile distance. It keeps its arrays between searches, and prefers
/// the costlier of two equally promising cells.
class TextbookSearch {
 public:
  explicit TextbookSearch(const GridMap& map) : map_(map), nodes_(map.open.size()) {}

  Path path(Cell from, Cell to) {
    ++search_;
    std::priority_queue<Open> heap;
    const auto arrive = [&](Cell cell, double cost, Cell before) {
      Node& node = nodes_[index(cell)];
      if (node.search == search_ && (node.closed || node.cost <= cost)) return;
      node = {cost, before, search_, false};
      const int x = std::abs(cell.x - to.x);
      const int y = std::abs(cell.y - to.y);
      heap.push({cost + std::max(x, y) + (std::numbers::sqrt2 - 1) * std::min(x, y), cost, cell});
    };
    for (arrive(from, 0, from); !heap.empty();) {
      const auto [total, cost, at] = heap.top();
      heap.pop();
      if (at == to) return traced(from, to);
      if (std::exchange(nodes_[index(at)].closed, true)) continue;
      for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
          const Cell next{at.x + x, at.y + y};
          const bool diagonal = x != 0 && y != 0;
          if (!open(next) || (diagonal && !(open({next.x, at.y}) && open({at.x, next.y}))))
            continue;
          arrive(next, cost + (diagonal ? std::numbers::sqrt2 : 1), at);
        }
      }
    }
    return {};
  }

 private:
  struct Node {
    double cost = 0;
    Cell before{};
    int search = 0;
    bool closed = false;
  };
  struct Open {
    double total;
    double cost;
    Cell cell;

    friend bool operator<(const Open& a, const Open& b) {
      return a.total != b.total ? a.total > b.total : a.cost < b.cost;
    }
  };

  [[nodiscard]] std::size_t index(Cell cell) const {
    return static_cast<std::size_t>(cell.y) * map_.cells.width + cell.x;
  }
  [[nodiscard]] bool open(Cell cell) const {
    return cell.x >= 0 && cell.y >= 0 && cell.x < map_.cells.width && cell.y < map_.cells.height &&
           map_.open[index(cell)] != 0;
  }
  [[nodiscard]] Path traced(Cell from, Cell to) const {
    Path found{{to}, nodes_[index(to)].cost};
    while (found.cells.back() != from)
      found.cells.push_back(nodes_[index(found.cells.back())].before);
    std::ranges::reverse(found.cells);
    return found;
  }

  const GridMap& map_;
  std::vector<Node> nodes_;
  int search_ = 0;
};

void run_grid_map(const std::filesystem::path& file) {
  const GridMap map = read_grid_map(file);
  const std::vector<GridQuery> queries = read_grid_queries(file.string() + ".scen", map.cells);
  const World world = world_of(map);
  Pathfinder finder(MovementInfo{.blocked = "wall"});
  finder.prepare(world);
  TextbookSearch textbook(map);
  const auto all = [&](std::function<Path(Cell, Cell)> find) -> Case {
    return [&, find = std::move(find)] {
      const double seconds = seconds_of([&] {
        for (const auto& [from, to, length] : queries) {
          // The files round their lengths.
          if (std::abs(find(from, to).cost - length) <= 0.0051) continue;
          throw std::runtime_error(fmt::format("the path from {},{} to {},{} is not {} long",
                                               from.x, from.y, to.x, to.y, length));
        }
      });
      return seconds / static_cast<double>(queries.size());
    };
  };
  const Case ours =
      all([&](Cell from, Cell to) { return finder.path(world, from, to).value_or(Path{}); });
  print_faster(fmt::format("A path on {}, prepared, against a textbook A*", file.stem().string()),
               compare(mean_of(5, ours),
                       all([&](Cell from, Cell to) { return textbook.path(from, to); }), 3),
               15);
}

void run_moving_ai(const Options& options) {
  if (options.movingai.empty()) return skip("moving-ai needs --movingai to name a folder of maps");
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(options.movingai)) {
    if (entry.path().extension() == ".map") files.push_back(entry.path());
  }
  if (files.empty()) return skip("there is no .map file in " + options.movingai);
  std::ranges::sort(files);
  for (const std::filesystem::path& file : files) run_grid_map(file);
}

const Benchmark moving_ai_benchmark("moving-ai", run_moving_ai);

}  // namespace
}  // namespace ecotone::bench
