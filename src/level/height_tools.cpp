#include <algorithm>
#include <numeric>
#include <utility>

#include "grid/geometry.hpp"
#include "influence/fixed_point.hpp"
#include "level/cells.hpp"
#include "level/earthworks.hpp"
#include "level/tools.hpp"
#include "state/access.hpp"

namespace ecotone::detail::level {
namespace {

/// Works out the height that a tool wants for each covered cell.
class Shaper {
 public:
  Shaper(const WorldView& world, const ToolStroke& stroke, const Cover& cover, std::string height)
      : world_(world),
        recipe_(world.recipe()),
        stroke_(stroke),
        cover_(cover),
        height_(std::move(height)),
        old_(values_at(world, height_, cover.cells)) {}

  [[nodiscard]] std::vector<float> heights() const {
    switch (stroke_.tool) {
      case LevelTool::raise: return raised(stroke_.amount);
      case LevelTool::lower: return raised(-stroke_.amount);
      case LevelTool::flatten: return flattened();
      case LevelTool::smooth: return smoothed();
      case LevelTool::ramp: return sloped();
      default: return lake_bed();
    }
  }

 private:
  [[nodiscard]] std::vector<float> for_each_cell(auto height) const {
    std::vector<float> heights(old_.size());
    for (std::size_t i = 0; i < heights.size(); ++i) heights[i] = static_cast<float>(height(i));
    return heights;
  }

  [[nodiscard]] double weight(std::size_t i) const {
    return influence::weight_at(Falloff::smooth, cover_.distances[i] / (stroke_.radius + 1));
  }

  /// A cell and its neighbours. A mirrored stroke ignores those out of play, which have no equal.
  [[nodiscard]] std::vector<Cell> around(Cell cell) const {
    std::vector<Cell> cells = recipe_.grid().neighbours(cell);
    if (stroke_.mirror)
      std::erase_if(cells, [&](Cell other) { return recipe_.symmetric_cells(other).empty(); });
    cells.push_back(cell);
    return cells;
  }

  /// A formula's values in the covered cells and their neighbours.
  [[nodiscard]] CellMap<float> read_with_rim(const std::string& formula) const {
    std::vector<Cell> cells;
    for (const Cell cell : cover_.cells) std::ranges::copy(around(cell), std::back_inserter(cells));
    const std::vector<float> values = values_at(world_, formula, cells);
    CellMap<float> by_cell;
    for (std::size_t i = 0; i < cells.size(); ++i) by_cell.emplace(cells[i], values[i]);
    return by_cell;
  }

  [[nodiscard]] std::vector<float> raised(double amount) const {
    return for_each_cell([&](std::size_t i) { return old_[i] + amount * weight(i); });
  }

  [[nodiscard]] std::vector<float> flattened() const {
    const double level = stroke_.height.value_or(world_.value(height_, stroke_.along.front()));
    return for_each_cell([&](std::size_t /*i*/) { return level; });
  }

  [[nodiscard]] std::vector<float> smoothed() const {
    const CellMap<float> nearby = read_with_rim(height_);
    return for_each_cell([&](std::size_t i) {
      std::vector<float> values;
      for (const Cell cell : around(cover_.cells[i])) values.push_back(nearby.at(cell));
      // Mirrored cells list their neighbours in different orders, which would round differently.
      std::ranges::sort(values);
      const double mean =
          std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
      return old_[i] + (mean - old_[i]) * weight(i);
    });
  }

  [[nodiscard]] std::vector<float> sloped() const {
    const Grid& grid = recipe_.grid();
    const Cell first = stroke_.along.front();
    const Cell last = stroke_.along.back();
    if (first == last) return old_;
    const double from = world_.value(height_, first);
    const double to = world_.value(height_, last);
    const auto between = [&](Cell a, Cell b) {
      return vector_of(grid.shape(), shortest_offset(grid, a, b));
    };
    const Point run = between(first, last);
    // Measured from the middle, no cell of the ramp is nearer by the other way round a wrap.
    const std::vector<Cell> line = grid.line(first, last);
    const Cell middle = line[line.size() / 2];
    const Point to_middle = between(first, middle);
    return for_each_cell([&](std::size_t i) {
      const Point rest = between(middle, cover_.drawn[i]);
      const double share = ((to_middle.x + rest.x) * run.x + (to_middle.y + rest.y) * run.y) /
                           (run.x * run.x + run.y * run.y);
      return from + (to - from) * std::clamp(share, 0.0, 1.0);
    });
  }

  /// Where water follows the land, its level on dry ground is that ground's, so the lowest level is
  /// where the lake will spill. Elsewhere it is the level of the sea.
  [[nodiscard]] std::vector<float> lake_bed() const {
    const CellMap<float> levels = read_with_rim(recipe_.surface().water_level);
    const double level =
        std::ranges::min_element(levels, {}, &CellMap<float>::value_type::second)->second;
    constexpr double share_at_shore = 0.4;
    constexpr double least_depth = 0.05;
    return for_each_cell([&](std::size_t i) {
      const double depth = stroke_.amount * (share_at_shore + (1 - share_at_shore) * weight(i));
      return std::min<double>(old_[i], level - std::max(depth, least_depth));
    });
  }

  const WorldView& world_;
  Recipe recipe_;
  const ToolStroke& stroke_;
  const Cover& cover_;
  std::string height_;
  std::vector<float> old_;
};

}  // namespace

std::vector<Event> plan_heights(const WorldView& world, const ToolStroke& stroke) {
  const Recipe recipe = world.recipe();
  const Cover cover = cover_of(recipe, stroke);
  if (cover.cells.empty()) return {};
  Earthworks works(world, ground_of(Access::compiled(recipe).spec), cover.cells);
  if (stroke.erase) {
    works.erase();
  } else {
    works.move_to(Shaper(world, stroke, cover, works.height()).heights());
    if (stroke.tool == LevelTool::lake) works.flood();
  }
  return std::move(works).events();
}

}  // namespace ecotone::detail::level
