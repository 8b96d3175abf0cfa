#include "mesh/cells.hpp"

#include <algorithm>
#include <limits>

namespace ecotone::detail {
namespace {

/// Keeps the squares of normals finite.
constexpr float greatest_height = 1e6F;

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

/// The nearest terrace that leaves the cell wet if it was wet, and dry if it was dry.
float terraced(float height, float water_level, double terrace) {
  const double nearest = std::floor(height / terrace + 0.5);
  const double water = water_level / terrace;
  const double steps = water_level > height ? std::min(nearest, -std::floor(-water) - 1)
                                            : std::max(nearest, std::floor(water) + 1);
  return static_cast<float>(steps * terrace);
}

/// Each cell's `GroundCell::plateau`.
std::vector<std::uint8_t> read_plateaus(const WorldView& world, const Recipe& recipe,
                                        Region region) {
  const auto biomes = recipe.biomes();
  if (std::ranges::none_of(biomes, &BiomeInfo::cliff)) {
    return std::vector<std::uint8_t>(region.area());
  }
  std::vector<std::uint8_t> plateaus = world.read_biomes(region);
  for (std::uint8_t& cell : plateaus) cell = biomes[cell].cliff ? cell + 1 : 0;
  return plateaus;
}

float bounded(float height) { return std::clamp(height, -greatest_height, greatest_height); }

}  // namespace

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
      cliff_height_(std::numeric_limits<float>::max()),
      lowest_(greatest_height),
      highest_(-greatest_height) {
  const Recipe recipe = world.recipe();
  const SurfaceInfo& surface = recipe.surface();
  cliff_height_ = surface.terrace > 0 ? 0 : surface.cliff_height.value_or(cliff_height_);

  const Block block = patches.grown(margin, margin + 1);
  const BlockReader reader(layout, block);
  const std::vector<float> heights = world.read_heights(reader.region());
  const std::vector<float> levels = world.read(surface.water_level, reader.region());
  const std::vector<std::uint8_t> plateaus = read_plateaus(world, recipe, reader.region());

  cells_.reserve(stride_ * block.height);
  for (int v = 0; v < block.height; ++v) {
    for (int u = 0; u < block.width; ++u) {
      const std::size_t index = reader.index(u, v);
      const Place offset = layout.offset(block.u + u, block.v + v);
      const float level = bounded(levels[index]);
      float height = bounded(heights[index]);
      if (surface.terrace > 0) height = bounded(terraced(height, level, surface.terrace));
      cells_.push_back({static_cast<float>(u - margin + offset.u),
                        static_cast<float>(v - margin + offset.v), height, level, plateaus[index]});
      lowest_ = std::min(lowest_, height);
      highest_ = std::max({highest_, height, level});
    }
  }
}

// Curves overshoot the cells by less than the heights' whole range.
float Cells::floor() const { return lowest_ - (highest_ - lowest_); }
float Cells::ceiling() const { return highest_ + (highest_ - lowest_); }

}  // namespace ecotone::detail
