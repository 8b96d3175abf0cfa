#include "landform/symmetrize.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "landform/storable.hpp"

namespace ecotone::detail::landform {
namespace {

/// Reads single cells. A row of cells has its images in few chunks, so it remembers the last ones.
class ImageReader {
 public:
  ImageReader(const Grid& grid, const std::function<const float*(Chunk)>& plane_of)
      : size_(grid.size()), plane_of_(plane_of) {}

  /// Past a border the map is reflected, so that values go on smoothly where it is out of play.
  float operator()(int part, Cell cell) {
    cell = {reflected(cell.x, size_.width), reflected(cell.y, size_.height)};
    auto& [chunk, cells] = last_[static_cast<std::size_t>(part)];
    if (cells == nullptr || chunk != chunk_of(cell)) cells = plane_of_(chunk = chunk_of(cell));
    return cells[index_in_chunk(cell)];
  }

 private:
  static std::int32_t reflected(std::int32_t at, std::int32_t size) {
    if (at >= 0 && at < size) return at;
    const auto folded = static_cast<std::int32_t>(floor_mod(at, 2 * std::int64_t{size}));
    return folded < size ? folded : 2 * size - 1 - folded;
  }

  Size size_;
  const std::function<const float*(Chunk)>& plane_of_;
  std::array<std::pair<Chunk, const float*>, PartList<Cell>::most> last_{};
};

class ImageBlender {
 public:
  ImageBlender(const Grid& grid, const MapSymmetry& symmetry, BlendSettings settings)
      : shape_(grid.shape()),
        symmetry_(symmetry),
        centre_(symmetry.centre()),
        period_{grid.wraps_x() ? grid.size().width * grid.spacing().x : 0,
                grid.wraps_y() ? grid.size().height * grid.spacing().y : 0},
        band_(
            std::max(2.0, std::min<double>(settings.band,
                                           std::min(grid.size().width, grid.size().height) / 2.0))),
        alike_within_(settings.alike_within) {}

  /// All images of a cell do the same arithmetic, because each starts from the first of them.
  float operator()(Cell cell, ImageReader& read) const {
    const Cell first = symmetry_.image(symmetry_.part_to_first(cell), cell);
    PartList<Sample> samples;
    double sum = 0;
    double weights = 0;
    for (int part = 0; part < symmetry_.parts(); ++part) {
      const Cell image = symmetry_.image(part, first);
      const Point at = vector_of(shape_, axial_of(shape_, {image.x, image.y}));
      const double weight = weight_at({at.x - centre_.x, at.y - centre_.y});
      if (weight == 0) continue;
      samples.push_back({at, weight});
      sum += weight * read(part, image);
      weights += weight;
    }
    if (alike_within_ == 0 || samples.size() == 1) return storable(sum / weights);
    return storable(std::clamp(sum / deviation_of(samples), -1.0, 1.0));
  }

 private:
  struct Sample {
    Point at{};
    double weight = 0;
  };

  /// The way from the nearest multiple of the period, if there is one.
  static double within_period(double way, double period) {
    return period > 0 ? way - period * std::floor(way / period + 0.5) : way;
  }

  /// How far a point is before an axis. A map that wraps has a second axis, half way round.
  static double depth_before(double way, double period) {
    return period > 0 ? period / 4 - std::abs(within_period(way + period / 4, period)) : -way;
  }

  static double fade(double depth, double band) {
    const double t = std::clamp(0.5 + depth / band, 0.0, 1.0);
    return t * t * (3 - 2 * t);
  }

  /// 1 inside the part that keeps its values, and 0 well outside it.
  [[nodiscard]] double weight_at(Point from_centre) const {
    const auto [x, y] = from_centre;
    const Symmetry kind = symmetry_.kind();
    if (kind == Symmetry::third_turn || kind == Symmetry::sixth_turn) {
      // A wedge that runs clockwise from the west. The fade narrows with it, towards the centre.
      const double band = std::clamp(std::sqrt(x * x + y * y), 2.0, band_);
      return fade(-y, band) *
             fade(-hex_pitch * x + (kind == Symmetry::third_turn ? -y : y) / 2, band);
    }
    const double left = fade(depth_before(x, period_.x), band_);
    const double above = fade(depth_before(y, period_.y), band_);
    if (kind == Symmetry::mirror_xy) return left * above;
    return kind == Symmetry::mirror_x ? left : above;
  }

  /// The standard deviation of the weighted sum, relative to that of one sample.
  [[nodiscard]] double deviation_of(const PartList<Sample>& samples) const {
    double variance = 0;
    for (const Sample& one : samples) {
      for (const Sample& other : samples) {
        const double x = within_period(one.at.x - other.at.x, period_.x) / alike_within_;
        const double y = within_period(one.at.y - other.at.y, period_.y) / alike_within_;
        const double apart = 1 + x * x + y * y;
        variance += one.weight * other.weight / (apart * apart);
      }
    }
    return std::sqrt(variance);
  }

  GridShape shape_;
  const MapSymmetry& symmetry_;
  Point centre_;
  Point period_;
  double band_;
  double alike_within_;
};

}  // namespace

void symmetrize(Symmetrize method, BlendSettings settings, const Grid& grid,
                const MapSymmetry& symmetry, Chunk chunk,
                const std::function<const float*(Chunk)>& plane_of, float* plane) {
  ImageReader read(grid, plane_of);
  const ImageBlender blend(grid, symmetry, settings);
  const auto value_at = [&](Cell cell) {
    if (method == Symmetrize::blend) return blend(cell, read);
    if (method == Symmetrize::copy) return read(0, symmetry.first(cell));
    if (method == Symmetrize::copy_if_close) {
      const float own = read(0, cell);
      const float first = read(1, symmetry.first(cell));
      return std::abs(double{own} - first) <= 1e-5 * std::abs(first) ? first : own;
    }
    float lowest = read(0, cell);
    for (int part = 1; part < symmetry.parts(); ++part)
      lowest = std::min(lowest, read(part, symmetry.image(part, cell)));
    return lowest;
  };
  std::fill_n(plane, chunk_cells, 0.0F);
  const Region on_map = region_of(grid, chunk);
  for (std::int32_t y = 0; y < on_map.height; ++y) {
    for (std::int32_t x = 0; x < on_map.width; ++x)
      plane[index_in_chunk(x, y)] = value_at({on_map.x + x, on_map.y + y});
  }
}

}  // namespace ecotone::detail::landform
