#include "surface/cells.hpp"

#include <algorithm>

#include "evaluate/reading.hpp"
#include "state/access.hpp"

namespace ecotone::detail::surface {
namespace {

struct AxisRead {
  std::int32_t first = 0;
  std::int32_t count = 0;
  std::vector<std::size_t> indices{};
};

AxisRead read_along(const Axis& axis, std::int64_t first, int count) {
  const std::int64_t start = axis.nearest(first);
  AxisRead read{.first = static_cast<std::int32_t>(start)};
  read.indices.reserve(count);
  for (int i = 0; i < count; ++i) {
    const std::int64_t index = axis.wraps ? i % (axis.last + 1) : axis.nearest(first + i) - start;
    read.indices.push_back(static_cast<std::size_t>(index));
    read.count = std::max(read.count, static_cast<std::int32_t>(index) + 1);
  }
  return read;
}

/// A prism shows its hill or mountain by standing this share of it higher.
constexpr float prism_relief = 0.7F;
constexpr float tallest_relief = 64;

std::vector<float> read_relief(const WorldView& world, recipe::Term recipe::Graph::* which,
                               Region region) {
  const auto state = Access::state(world);
  const recipe::Term& term = state->graph().*which;
  std::vector<float> heights(region.area());
  if (state->graph().nodes.constant_value(term.live) == 0.0F) return heights;
  evaluate::read_query(*state, state->plan->query(term), region, heights);
  for (float& height : heights) height = height > 1e-3F ? std::min(height, tallest_relief) : 0;
  return heights;
}

}  // namespace

std::vector<float> read_hills(const WorldView& world, Region region) {
  return read_relief(world, &recipe::Graph::hills, region);
}

std::vector<float> read_mountains(const WorldView& world, Region region) {
  return read_relief(world, &recipe::Graph::mountains, region);
}

BlockReader::BlockReader(const Layout& layout, const Block& cells) {
  AxisRead along = read_along(layout.along(), cells.u, cells.width);
  AxisRead across = read_along(layout.across(), cells.v, cells.height);
  const AxisRead& x = layout.swapped() ? across : along;
  AxisRead& y = layout.swapped() ? along : across;
  region_ = {x.first, y.first, x.count, y.count};
  for (std::size_t& row : y.indices) row *= static_cast<std::size_t>(x.count);
  along_ = std::move(along.indices);
  across_ = std::move(across.indices);
}

Cells::Cells(const WorldView& world, const Layout& layout, const Block& patches)
    : layout_(layout),
      patches_(patches),
      stride_(static_cast<std::size_t>(patches.width) + 2 * margin + 1),
      cliffs_(world.recipe().surface()),
      style_(world.recipe().surface().style) {
  const Block block = patches.grown(margin, margin + 1);
  const BlockReader reader(layout, block);
  const std::vector<GroundLevel> levels = read_drawn_levels(world, reader.region());
  const std::vector<float> hills = read_hills(world, reader.region());
  const std::vector<float> mountains = read_mountains(world, reader.region());
  const auto on_map = [](const Axis& axis, std::int64_t at) {
    return axis.wraps || axis.nearest(at) == at;
  };

  cells_.reserve(stride_ * block.height);
  for (int v = 0; v < block.height; ++v) {
    for (int u = 0; u < block.width; ++u) {
      const std::size_t k = reader.index(u, v);
      const GridPoint offset = layout.offset(block.u + u, block.v + v);
      GroundCell cell{levels[k], static_cast<float>(u - margin + offset.u),
                      static_cast<float>(v - margin + offset.v)};
      const float hill = cell.wet() ? 0 : hills[k];
      const float mountain = cell.wet() ? 0 : mountains[k];
      if (style_ == SurfaceStyle::prism) {
        cell.height += prism_relief * std::max(hill, mountain);
      } else if (on_map(layout.along(), block.u + u) && on_map(layout.across(), block.v + v)) {
        cell.hill = hill;
        cell.mountain = mountain;
      }
      lowest_ = std::min(lowest_, cell.height);
      highest_ = std::max({highest_, cell.height, cell.water_level});
      tallest_ = std::max({tallest_, cell.hill, cell.mountain});
      cells_.push_back(cell);
    }
  }
}

}  // namespace ecotone::detail::surface
