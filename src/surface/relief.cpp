#include "surface/relief.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "base/hash.hpp"
#include "grid/cell_random.hpp"
#include "state/access.hpp"

namespace ecotone::detail::surface {
namespace {

/// Sizes are in cells. No shape reaches further than 1.5 from its cell's centre, which `mesh_reach`
/// relies on, and none reaches the centre of a cell that has no relief.
struct Proportions {
  /// How far a summit may lie from its cell's centre.
  float shift;
  /// Of a peak at the side of a range, and of the highest inside one.
  float radius;
  float inner_radius;
  /// A peak's height is its cell's, times a random number in this range.
  float lowest;
  float highest;
  float ridge_radius;
  float hill_radius;
};
constexpr Proportions natural_relief{0.16F, 0.84F, 1.33F, 0.6F, 1.45F, 0.62F, 0.84F};
constexpr Proportions board_relief{0.08F, 0.68F, 0.8F, 0.85F, 1.12F, 0.5F, 0.64F};
/// A ridge's height, as a share of the lower of the two peaks.
constexpr float ridge_height = 0.66F;

}  // namespace

class Relief::Builder {
 public:
  Builder(const WorldView& world, const Cells& cells, Relief& relief)
      : cells_(cells),
        relief_(relief),
        recipe_(world.recipe()),
        symmetry_(Access::compiled(recipe_).spec.symmetry),
        seed_(world.seed()),
        sizes_(cells.style() == SurfaceStyle::natural ? natural_relief : board_relief) {}

  void run() {
    const Block& patches = cells_.patches();
    for (int v = -Cells::margin; v <= patches.height + Cells::margin; ++v) {
      for (int u = -Cells::margin; u <= patches.width + Cells::margin; ++u) {
        const GroundCell& cell = cells_.at(u, v);
        if (cell.mountain <= 0 && cell.hill <= 0) continue;
        const Site own = site(u, v);
        const bool inner = u >= -1 && v >= -1 && u <= patches.width + 1 && v <= patches.height + 1;
        if (inner && cell.hill > 0) add_hill(own);
        if (cell.mountain <= 0) continue;
        if (inner) add_peak(own, enclosed(u, v));
        for (const auto [du, dv] : later_neighbours(v)) {
          const bool known = u + du >= -Cells::margin && u + du <= patches.width + Cells::margin &&
                             v + dv <= patches.height + Cells::margin;
          if (known && cells_.at(u + du, v + dv).mountain > 0) add_ridge(own, site(u + du, v + dv));
        }
      }
    }
  }

 private:
  /// A cell's random draws, which its mirror images share.
  struct Site {
    const GroundCell& cell;
    std::uint64_t bits;
    /// Two unit vectors at right angles.
    Offset x;
    Offset y;
    Offset shift;
    /// From 0 to 1, and mostly low, so that a few peaks stand out.
    float size;
  };

  [[nodiscard]] Site site(int u, int v) const {
    const Layout& layout = cells_.layout();
    const auto along = static_cast<std::int32_t>(layout.along().nearest(cells_.patches().u + u));
    const auto across = static_cast<std::int32_t>(layout.across().nearest(cells_.patches().v + v));
    const Cell cell = layout.swapped() ? Cell{across, along} : Cell{along, across};
    const int part = symmetry_.any() ? symmetry_.part_to_first(cell) : 0;
    const Cell named = part == 0 ? cell : symmetry_.image(part, cell);
    const std::uint64_t bits = hash_of(seed_, named.x, named.y, 1);
    const auto unit = [&](double x, double y) {
      const double length = std::sqrt(x * x + y * y);
      const Point way = symmetry_.vector_before(part, {x / length, y / length});
      const Offset offset{static_cast<float>(way.x), static_cast<float>(way.y)};
      return layout.swapped() ? Offset{offset.y, offset.x} : offset;
    };
    const double x = static_cast<double>(bits & 0xff) - 127.5;
    const double y = static_cast<double>(bits >> 8 & 0xff) - 127.5;
    const Offset ahead = unit(x, y);
    const float shift = sizes_.shift * (0.4F + 0.6F * unit_float(bits << 24));
    const float size = unit_float(bits);
    return {cells_.at(u, v), scramble(bits), ahead, unit(-y, x), {ahead.x * shift, ahead.y * shift},
            size * size};
  }

  /// One of each pair of opposite neighbours, as steps in u and v.
  [[nodiscard]] std::span<const std::array<int, 2>> later_neighbours(int v) const {
    static constexpr std::array<std::array<int, 2>, 4> steps{{{-1, 1}, {1, 0}, {0, 1}, {1, 1}}};
    if (!cells_.layout().hex()) return std::span(steps).subspan(1, 2);
    return std::span(steps).subspan(cells_.odd_row(v) ? 1 : 0, 3);
  }

  /// Whether all cells that touch this one have mountains.
  [[nodiscard]] bool enclosed(int u, int v) const {
    const int skipped = cells_.layout().hex() ? (cells_.odd_row(v) ? -1 : 1) : 2;
    for (int dv = -1; dv <= 1; ++dv) {
      for (int du = -1; du <= 1; ++du) {
        if ((dv == 0 || du != skipped) && cells_.at(u + du, v + dv).mountain <= 0) return false;
      }
    }
    return true;
  }

  [[nodiscard]] float peak_height(const Site& site) const {
    return site.cell.mountain * (sizes_.lowest + (sizes_.highest - sizes_.lowest) * site.size);
  }

  static Offset scaled(Offset way, float by) { return {way.x * by, way.y * by}; }

  void add_round(ReliefKind kind, const Site& site, Offset shift, float radius, float height,
                 float peak) {
    add({&relief_shape(kind, site.bits), site.cell.u, site.cell.v, shift,
         scaled(site.x, 1 / radius), scaled(site.y, 1 / radius), height, peak},
        radius);
  }

  void add_hill(const Site& site) {
    add_round(ReliefKind::hill, site, {}, sizes_.hill_radius,
              site.cell.hill * (0.9F + 0.25F * site.size), 0);
  }

  void add_peak(const Site& site, bool enclosed) {
    const float grown = enclosed ? 0.3F + 0.7F * site.size : 0;
    const float radius = sizes_.radius + (sizes_.inner_radius - sizes_.radius) * grown;
    const float spread = radius / sizes_.radius;
    add_round(ReliefKind::peak, site, site.shift, radius,
              peak_height(site) * (0.35F + 0.65F * spread) * (enclosed ? 1 : 0.9F),
              1 / site.cell.mountain);
  }

  void add_ridge(const Site& first, const Site& second) {
    // In an order that mirror images share.
    const Site& a = first.bits <= second.bits ? first : second;
    const Site& b = first.bits <= second.bits ? second : first;
    const Offset way{b.cell.u - a.cell.u + (b.shift.x - a.shift.x),
                     (b.cell.v - a.cell.v) * relief_.row_spacing_ + (b.shift.y - a.shift.y)};
    const float length = std::sqrt(way.x * way.x + way.y * way.y);
    const float hand = a.x.x * a.y.y > a.x.y * a.y.x ? 1 : -1;
    const std::uint64_t bits = hash_of(a.bits, b.bits);
    const float height = std::min(peak_height(a), peak_height(b)) * ridge_height *
                         (0.75F + 0.45F * unit_float(bits));
    add({&relief_shape(ReliefKind::ridge, bits),
         a.cell.u,
         a.cell.v,
         {a.shift.x + way.x / 2, a.shift.y + way.y / 2},
         scaled(way, 1 / (length * length)),
         scaled({-way.y, way.x}, hand / (length * sizes_.ridge_radius)),
         height,
         1 / std::max(a.cell.mountain, b.cell.mountain)},
        length);
  }

  void add(const Stamp& stamp, float radius) {
    if (relief_.index_.add(static_cast<std::uint32_t>(relief_.stamps_.size()),
                           stamp.u + stamp.shift.x, stamp.v + stamp.shift.y / relief_.row_spacing_,
                           radius)) {
      relief_.stamps_.push_back(stamp);
    }
  }

  const Cells& cells_;
  Relief& relief_;
  Recipe recipe_;
  const MapSymmetry& symmetry_;
  std::uint64_t seed_;
  Proportions sizes_;
};

Relief::Relief(const WorldView& world, const Cells& cells)
    : row_spacing_(static_cast<float>(cells.layout().row_spacing())),
      index_(cells.layout(), cells.patches()) {
  if (!cells.has_relief()) return;
  Builder(world, cells, *this).run();
  index_.finish();
}

Relief::Rise Relief::at(int u, int v, float place_u, float place_v) const {
  // The fourth root of a sum of fourth powers is a maximum with rounded creases. In doubles, since
  // the powers of great or tiny heights would not fit a float.
  double sum = 0;
  double slope_x = 0;
  double slope_y = 0;
  float peak = 0;
  for (const std::uint32_t k : index_.at(u, v)) {
    const Stamp& stamp = stamps_[k];
    const float x = place_u - stamp.u - stamp.shift.x;
    const float y = (place_v - stamp.v) * row_spacing_ - stamp.shift.y;
    const Sloped own =
        stamp.shape->at(x * stamp.to_x.x + y * stamp.to_x.y, x * stamp.to_y.x + y * stamp.to_y.y) *
        stamp.height;
    if (own.value <= 0) continue;
    const double cube = double{own.value} * own.value * own.value;
    sum += cube * own.value;
    slope_x += cube * (own.x * stamp.to_x.x + own.y * stamp.to_y.x);
    slope_y += cube * (own.x * stamp.to_x.y + own.y * stamp.to_y.y);
    peak = std::max(peak, own.value * stamp.peak);
  }
  if (sum == 0) return {};
  const double height = std::sqrt(std::sqrt(sum));
  return {{static_cast<float>(height), static_cast<float>(slope_x * height / sum),
           static_cast<float>(slope_y * height / sum)},
          std::min(peak, 1.0F)};
}

}  // namespace ecotone::detail::surface
