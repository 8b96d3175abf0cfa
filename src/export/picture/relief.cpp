#include "export/picture/relief.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>

#include "base/parallel.hpp"
#include "ecotone/mesh.hpp"
#include "export/picture/rasterize.hpp"
#include "export/region.hpp"
#include "grid/clip.hpp"
#include "scene/mesh_math.hpp"
#include "surface/cells.hpp"

namespace ecotone::detail::exporting::picture {
namespace {

/// How far up the picture a summit moves, in cells. It stays on its own cell.
constexpr float summit_lean = 0.5F;
/// Where a summit's shadow falls.
constexpr Vec summit_shadow{0.85F, 0.2F};
/// Hills are lit as if they were steeper, so that they can be told from plains at a glance.
constexpr float hill_steepening = 1.4F;
/// The mesh gives way to the cells' own shading between these distances from a cell with relief.
/// Only a cell's neighbours are ever that near to it.
constexpr float full_reach = 0.85F;
constexpr float last_reach = 1.15F;
/// No ground, and no shadow, moves further than this many cells.
constexpr int mesh_margin = 2;
/// At fewer pixels a cell, the finest mesh would have more triangles than the picture has pixels.
constexpr float least_scale_for_finest = 12;
/// From here on, one sample for each pixel is enough.
constexpr float least_scale_for_one_sample = 20;

/// Mountains are lit from the west, since it is their southern sides that show. The light changes
/// quickly over a crest, which keeps it crisp.
float light_on_mountain(Vec3 normal) {
  const float sun = -2.6F * normal.x + 0.35F * normal.y - 0.4F * normal.z;
  return 0.66F * sun / std::sqrt(0.7F + sun * sun) - 0.15F;
}

Vec3 face_normal(Vec3 a, Vec3 b, Vec3 c) {
  using scene::operator-;
  return scene::unit_vector(scene::cross_product(b - a, c - a));
}

/// Unlike `std::floor`, it is no call into the C library on a plain x86-64.
float floored(float value) {
  const auto whole = static_cast<float>(static_cast<int>(value));
  return whole > value ? whole - 1 : whole;
}

struct ReliefVertex {
  /// In samples.
  Vec at;
  Vec shadow;
  ReliefPixel pixel;
};

/// Renders rectangles of one window.
class ReliefRenderer {
 public:
  ReliefRenderer(const WorldView& world, const Layout& layout, const Window& window,
                 std::span<const CellLevel> levels, Look look)
      : world_(world),
        layout_(layout),
        window_(window),
        levels_(levels),
        on_map_(look == Look::map),
        fine_(on_map_ && layout.scale() < least_scale_for_one_sample ? 2 : 1),
        marks_(window.size()) {
    const bool hills = ReliefImage::shows_hills(layout, world.recipe().surface().style);
    for (LocalCell local{0, window.first_row() + 1}; local.row + 1 < window.end_row();
         ++local.row) {
      for (local.column = 1; local.column + 1 < window.columns(); ++local.column) {
        if (level(local).mountain <= 0 && (!hills || level(local).hill <= 0)) continue;
        marks_[window.index(local)] = Mark::relief;
        for (const Step& step : layout.steps(local)) {
          Mark& mark = marks_[window.index(local + step)];
          mark = std::max(mark, Mark::beside_relief);
        }
      }
    }
  }

  /// Rows of `stride` pixels, or nothing if the rectangle has no relief.
  [[nodiscard]] std::vector<ReliefPixel> render(int left, int top, Size size, int stride) const {
    const std::optional<Region> cells = cells_to_mesh(left, top, size);
    if (!cells) return {};
    const GroundMesh mesh =
        ground_mesh(world_, *cells, {.level = layout_.scale() < least_scale_for_finest ? 1 : 0});
    std::vector<ReliefVertex> vertices =
        project(mesh, {static_cast<float>(left), static_cast<float>(top)});
    const Region used = pixels_under(vertices, size);
    if (used.width <= 0 || used.height <= 0) return {};
    const Vec corner{static_cast<float>(used.x * fine_), static_cast<float>(used.y * fine_)};
    for (ReliefVertex& vertex : vertices) {
      vertex.at = vertex.at - corner;
      vertex.shadow = vertex.shadow - corner;
    }
    const Size image{used.width * fine_, used.height * fine_};
    const std::vector<ReliefPixel> samples = draw(mesh, vertices, image);

    std::vector<ReliefPixel> pixels(static_cast<std::size_t>(stride) * size.height);
    const float share = 1 / static_cast<float>(fine_ * fine_);
    for (int y = 0; y < image.height; ++y) {
      for (int x = 0; x < image.width; ++x) {
        const ReliefPixel& sample = samples[y * image.width + x];
        if (sample.cover == 0 && sample.shadow == 0) continue;
        ReliefPixel& pixel =
            pixels[(used.y + (y >> (fine_ - 1))) * stride + used.x + (x >> (fine_ - 1))];
        const float cover = share * sample.cover;
        pixel.cover += cover;
        pixel.light += cover * sample.light;
        pixel.rock += cover * sample.rock;
        pixel.peak += cover * sample.peak;
        pixel.lean += cover * sample.lean;
        pixel.shadow += share * saturate(5 * (sample.shadow - 2 * sample.peak));
      }
    }
    return pixels;
  }

 private:
  enum class Mark : std::uint8_t { none, beside_relief, relief };

  [[nodiscard]] const CellLevel& level(LocalCell local) const {
    return levels_[window_.cell_index(local)];
  }
  [[nodiscard]] Mark mark(LocalCell local) const {
    const bool inside = local.column >= 0 && local.column < window_.columns() &&
                        local.row >= window_.first_row() && local.row < window_.end_row();
    return inside ? marks_[window_.index(local)] : Mark::none;
  }

  /// Those whose mesh holds all the relief that shows in a rectangle.
  [[nodiscard]] std::optional<Region> cells_to_mesh(int left, int top, Size size) const {
    const LocalCell from = layout_.nearest(layout_.position(left, top));
    const LocalCell to = layout_.nearest(layout_.position(left + size.width, top + size.height));
    LocalCell low{INT32_MAX, INT32_MAX};
    LocalCell high{-1, -1};
    for (int row = from.row - mesh_margin; row <= to.row + mesh_margin; ++row) {
      for (int column = from.column - mesh_margin; column <= to.column + mesh_margin; ++column) {
        if (mark({column, row}) != Mark::relief) continue;
        low = {std::min(low.column, column), std::min(low.row, row)};
        high = {std::max(high.column, column), std::max(high.row, row)};
      }
    }
    if (high.row < 0) return std::nullopt;
    // The mesh's outline is cut differently, so it is kept a cell further from the relief.
    const Region cells = cells_on_map(
        layout_.grid(), layout_.x_of(std::max(low.column, from.column) - 1 - mesh_margin),
        layout_.y_of(std::max(low.row - 1, from.row) - mesh_margin),
        layout_.x_of(std::min(high.column + 1, to.column) + mesh_margin),
        layout_.y_of(std::min(high.row + 1, to.row) + mesh_margin));
    return cells.area() > 0 ? std::optional(cells) : std::nullopt;
  }

  /// The part of a rectangle that the mesh lies over.
  [[nodiscard]] Region pixels_under(std::span<const ReliefVertex> vertices, Size size) const {
    Vec low = vertices.front().at;
    Vec high = low;
    for (const ReliefVertex& vertex : vertices) {
      low = min(low, vertex.at);
      high = max(high, max(vertex.at, vertex.shadow));
    }
    const auto pixel = [&](float sample, int more, int end) {
      return std::clamp(static_cast<int>(sample) / fine_ + more, 0, end);
    };
    const int left = pixel(low.x, 0, size.width);
    const int top = pixel(low.y, 0, size.height);
    return {left, top, pixel(high.x, 1, size.width) - left, pixel(high.y, 1, size.height) - top};
  }

  /// How much the mesh counts at a position, and the share of a full mountain's height there.
  [[nodiscard]] std::pair<float, float> cover_and_size(LocalCell home, Vec from_home) const {
    if (mark(home) == Mark::none) return {0, 0};
    float cover = 0;
    float size = 0;
    const auto add = [&](const Step& step) {
      if (mark(home + step) != Mark::relief) return;
      const float near =
          saturate((last_reach - length(from_home - step.way)) / (last_reach - full_reach));
      cover = std::max(cover, near);
      size = std::max(size, near * std::min(1.25F * level(home + step).mountain, 1.0F));
    };
    add({});
    for (const Step& step : layout_.steps(home)) add(step);
    return {cover, size};
  }

  [[nodiscard]] std::vector<ReliefVertex> project(const GroundMesh& mesh, Vec corner) const {
    const Vec origin = offset(layout_.origin(), mesh.origin);
    const Vec first = (layout_.to_pixel(origin) - corner) * static_cast<float>(fine_);
    const float scale = layout_.scale() * static_cast<float>(fine_);
    // On a fine lattice, so that rounding does not depend on where the rectangle lies.
    const auto sample_at = [&](Vec position) {
      const Vec at = (first + position * scale) * 16;
      return Vec{floored(at.x + 0.37F), floored(at.y + 0.37F)} * (1.0F / 16);
    };
    std::vector<ReliefVertex> vertices(mesh.positions.size());
    for (std::size_t k = 0; k < vertices.size(); ++k) {
      const Vec position{mesh.positions[k].x, mesh.positions[k].z};
      const LocalCell home = layout_.nearest(origin + position);
      const auto [cover, size] = cover_and_size(home, origin - layout_.centre(home) + position);
      const float peak = mesh.peaks.empty() ? 0 : mesh.peaks[k];
      const float rise = on_map_ ? peak * size : 0;
      const Vec3 normal = mesh.normals[k];
      const Vec slope = Vec{normal.x, normal.z} * (-1 / std::max(normal.y, 0.05F));
      float light =
          mix(sunlight_on(slope * hill_steepening), light_on_mountain(normal), saturate(8 * peak));
      // Cliffs follow the sides of cells, so in full light they would draw the grid.
      if (mesh.cliffs[k] != 0) light *= 0.6F;
      // From above, the rock of a short cliff would look like a smudge.
      const float rock = mesh.rock[k] * (on_map_ ? saturate(20 * peak) : 1);
      vertices[k] = {
          .at = sample_at(position - Vec{0, summit_lean * rise}),
          .shadow = rise > 0 ? sample_at(position + summit_shadow * rise) : sample_at(position),
          .pixel = {.cover = cover,
                    .light = on_map_ ? light : 0,
                    .rock = rock,
                    .peak = peak,
                    .lean = summit_lean * rise,
                    .shadow = rise}};
    }
    return vertices;
  }

  /// A sample's `shadow` is the height of what shades it.
  [[nodiscard]] std::vector<ReliefPixel> draw(const GroundMesh& mesh,
                                              std::span<const ReliefVertex> vertices,
                                              Size image) const {
    std::vector<ReliefPixel> samples(static_cast<std::size_t>(image.width) * image.height);
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
      const ReliefVertex& a = vertices[mesh.indices[first]];
      const ReliefVertex& b = vertices[mesh.indices[first + 1]];
      const ReliefVertex& c = vertices[mesh.indices[first + 2]];
      if (a.pixel.cover + b.pixel.cover + c.pixel.cover == 0) continue;
      const auto blend = [&](float ReliefPixel::* member, const std::array<float, 3>& weights) {
        return a.pixel.*member * weights[0] + b.pixel.*member * weights[1] +
               c.pixel.*member * weights[2];
      };
      // A mountain shows its facets, lit as on level ground, so that a range's far side has form
      // too.
      const float flat =
          on_map_ && !mesh.peaks.empty()
              ? 0.55F * saturate(4 * (a.pixel.peak + b.pixel.peak + c.pixel.peak) - 0.2F)
              : 0;
      const auto corner = [&](std::size_t k) {
        const std::uint32_t index = mesh.indices[first + k];
        return Vec3{mesh.positions[index].x, 1.2F * mesh.peaks[index], mesh.positions[index].z};
      };
      const float facet =
          flat > 0 ? light_on_mountain(face_normal(corner(0), corner(1), corner(2))) : 0;
      rasterize(a.at, b.at, c.at, image, [&](int x, int y, const auto& weights) {
        ReliefPixel& sample = samples[y * image.width + x];
        // Ground that has moved further stands in front.
        const float lean = blend(&ReliefPixel::lean, weights);
        if (sample.cover > 0 && lean < sample.lean) return;
        sample = {blend(&ReliefPixel::cover, weights),
                  mix(blend(&ReliefPixel::light, weights), facet, flat),
                  blend(&ReliefPixel::rock, weights),
                  blend(&ReliefPixel::peak, weights),
                  lean,
                  sample.shadow};
      });
      if (a.pixel.shadow + b.pixel.shadow + c.pixel.shadow == 0) continue;
      rasterize(a.shadow, b.shadow, c.shadow, image, [&](int x, int y, const auto& weights) {
        float& shadow = samples[y * image.width + x].shadow;
        shadow = std::max(shadow, blend(&ReliefPixel::shadow, weights));
      });
    }
    return samples;
  }

  const WorldView& world_;
  const Layout& layout_;
  const Window& window_;
  std::span<const CellLevel> levels_;
  bool on_map_;
  /// Samples along the side of a pixel: 1 or 2.
  int fine_;
  /// Over the window.
  std::vector<Mark> marks_;
};

}  // namespace

std::vector<CellLevel> read_cell_levels(const WorldView& world, Region cells) {
  const surface::Layout layout(world.grid());
  const bool swapped = layout.swapped();
  std::vector<CellLevel> levels;
  levels.reserve(cells.area());
  for_each_piece(cells, 1 << 18, [&](Region piece) {
    const surface::Cells read(
        world, layout,
        swapped ? surface::Block{piece.y, piece.x, piece.height - 1, piece.width - 1}
                : surface::Block{piece.x, piece.y, piece.width - 1, piece.height - 1});
    for (int y = 0; y < piece.height; ++y) {
      for (int x = 0; x < piece.width; ++x) {
        const surface::GroundCell& cell = swapped ? read.at(y, x) : read.at(x, y);
        levels.push_back({cell.height, cell.water_level, cell.hill, cell.mountain});
      }
    }
  });
  return levels;
}

float sunlight_on(Vec slope, float hollow) {
  const float light = 1.9F * dot(slope, sunlight) - 1.1F * hollow;
  return 0.62F * light / std::sqrt(1 + light * light);
}

bool ReliefImage::shows_hills(const Layout& layout, SurfaceStyle style) {
  // Only a board keeps its hills in a coarser mesh.
  return layout.scale() >= (style == SurfaceStyle::board ? least_scale : least_scale_for_finest);
}

ReliefImage::ReliefImage(const WorldView& world, const Layout& layout, const Window& window,
                         std::span<const CellLevel> levels, Look look)
    : top_(window.top()),
      // About 16 cells: smaller blocks would spend their time on the margins of their meshes.
      shift_(
          std::min(static_cast<int>(std::bit_width(static_cast<unsigned>(layout.scale()))) + 4, 9)),
      columns_((static_cast<int>(layout.width()) >> shift_) + 1),
      blocks_(static_cast<std::size_t>(columns_) * (((window.bottom() - top_) >> shift_) + 1)) {
  if (layout.scale() < least_scale || world.recipe().surface().style == SurfaceStyle::prism) return;
  const ReliefRenderer renderer(world, layout, window, levels, look);
  const int side = 1 << shift_;
  parallel_for(*world.executor(), blocks_.size(), [&](std::size_t k) {
    const int left = static_cast<int>(k % columns_) * side;
    const int top = top_ + static_cast<int>(k / columns_) * side;
    const Size size{std::min(side, static_cast<int>(layout.width()) - left),
                    std::min(side, window.bottom() - top)};
    if (size.width > 0 && size.height > 0) blocks_[k] = renderer.render(left, top, size, side);
  });
}

}  // namespace ecotone::detail::exporting::picture
