#include "surface/relief.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>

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
  /// Of a peak at the side of a range, and of one that stands over its neighbours inside.
  float radius;
  float inner_radius;
  /// As shares of the cell's mountain: a peak on the flank of a higher one, and one on its own.
  float lesser_peak;
  float peak;
  float ridge;
  float ridge_radius;
  float hill_radius;
  float inner_hill_radius;
};
constexpr Proportions natural_relief{0.16F, 0.84F, 1.33F, 0.42F, 0.88F, 0.52F, 0.68F, 0.84F, 1.45F};
constexpr Proportions board_relief{0.1F, 0.72F, 0.8F, 0.85F, 1, 0.6F, 0.5F, 0.66F, 0.7F};

/// A low bump, such as the tail of a formula leaves, has no summit of rock and snow.
float peak_scale(float mountain) { return 1 / std::max(mountain, 0.4F); }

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
        if (inner(u, v) && cell.hill > 0) add_hill(own);
        if (cell.mountain <= 0) continue;
        if (inner(u, v)) add_peak(own);
        for (const auto [du, dv] : later_neighbours(v)) {
          if ((inner(u, v) || inner(u + du, v + dv)) && cells_.at(u + du, v + dv).mountain > 0)
            add_ridge(own, site(u + du, v + dv));
        }
      }
    }
  }

 private:
  /// A cell's random draws, which its mirror images share.
  struct Site {
    int u;
    int v;
    const GroundCell& cell;
    std::uint64_t bits;
    /// Two unit vectors at right angles.
    Offset x;
    Offset y;
    Offset shift;
    /// From 0 to 1.
    float size;
  };

  /// Whether a cell is near enough to reach the patches. All of its neighbours are then known.
  [[nodiscard]] bool inner(int u, int v) const {
    const Block& patches = cells_.patches();
    return u >= -1 && v >= -1 && u <= patches.width + 1 && v <= patches.height + 1;
  }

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
    return {u,     v,           cells_.at(u, v),      scramble(bits),
            ahead, unit(-y, x), scaled(ahead, shift), unit_float(bits)};
  }

  /// One of each pair of opposite neighbours, as steps in u and v.
  [[nodiscard]] std::span<const std::array<int, 2>> later_neighbours(int v) const {
    static constexpr std::array<std::array<int, 2>, 4> steps{{{-1, 1}, {1, 0}, {0, 1}, {1, 1}}};
    if (!cells_.layout().hex()) {
      return cells_.style() == SurfaceStyle::natural ? steps : std::span(steps).subspan(1, 2);
    }
    return std::span(steps).subspan(cells_.odd_row(v) ? 1 : 0, 3);
  }

  /// Calls `visit(u, v)` for the cells that touch one.
  template <class Visit>
  void for_each_touching(int u, int v, Visit visit) const {
    const int skipped = cells_.layout().hex() ? (cells_.odd_row(v) ? -1 : 1) : 2;
    for (int dv = -1; dv <= 1; ++dv) {
      for (int du = -1; du <= 1; ++du) {
        if (dv == 0 ? du != 0 : du != skipped) visit(u + du, v + dv);
      }
    }
  }

  static Offset scaled(Offset way, float by) { return {way.x * by, way.y * by}; }

  void add_round(ReliefKind kind, const Site& site, Offset shift, float radius, float height,
                 float peak) {
    add({&relief_shape(kind, site.bits), site.cell.u, site.cell.v, shift,
         scaled(site.x, 1 / radius), scaled(site.y, 1 / radius), height, peak});
  }

  struct Standing {
    /// 1 if it stands over all its neighbours, and 0 if it lies well below one.
    float great = 1;
    /// From 0, if a neighbour is plain ground, to 1.
    float room = 0;
    bool by_water = false;
  };

  /// Few cells stand over all their neighbours. Those get the great peaks and hills, which gives a
  /// range summits and shoulders where equal ones would look like an egg carton.
  [[nodiscard]] Standing standing(const Site& own, float GroundCell::* kind) const {
    const auto top = [](const Site& of) { return of.cell.height + 0.7F * of.size; };
    bool enclosed = true;
    bool by_water = false;
    float below = -1;
    for_each_touching(own.u, own.v, [&](int u, int v) {
      const GroundCell& next = cells_.at(u, v);
      enclosed = enclosed && (next.*kind > 0 || next.mountain > 0);
      by_water = by_water || next.wet();
      if (next.*kind > 0) below = std::max(below, top(site(u, v)) - top(own));
    });
    const float great = 1 - ease(-0.05F, 0.35F, {below}).value;
    return {great, enclosed ? 0.4F + 0.6F * great : 0, by_water};
  }

  void add_hill(const Site& own) {
    const auto [great, room, by_water] = standing(own, &GroundCell::hill);
    const float radius =
        sizes_.hill_radius + (sizes_.inner_hill_radius - sizes_.hill_radius) * room;
    const float share = sizes_.lesser_peak + (1 - sizes_.lesser_peak) * great;
    add_round(ReliefKind::hill, own, {}, radius,
              own.cell.hill * share * (0.95F + 0.15F * own.size) * radius / sizes_.hill_radius, 0);
  }

  void add_peak(const Site& own) {
    const auto [great, room, by_water] = standing(own, &GroundCell::mountain);
    const float radius = sizes_.radius + (sizes_.inner_radius - sizes_.radius) * room;
    const float share = sizes_.lesser_peak + (sizes_.peak - sizes_.lesser_peak) * great;
    // On a board, a mountain's foot must not rise out of the shallow cell beside it.
    const bool narrow = by_water && cells_.style() == SurfaceStyle::board;
    add_round(ReliefKind::peak, own, narrow ? Offset{} : own.shift,
              narrow ? sizes_.hill_radius : radius,
              own.cell.mountain * share * (0.85F + 0.25F * own.size) * radius / sizes_.radius,
              peak_scale(own.cell.mountain));
  }

  /// From 0 to 1. Ridges run along a crest or down a slope, and not across one.
  [[nodiscard]] float ridge_strength(const Site& a, const Site& b) const {
    const Site& near = inner(a.u, a.v) ? a : b;
    const Site& far = inner(a.u, a.v) ? b : a;
    std::array<float, 2> sides{};
    const float way_u = far.cell.u - near.cell.u;
    const float way_v = far.cell.v - near.cell.v;
    const auto add_side = [&](int u, int v, float share) {
      const GroundCell& cell = cells_.at(u, v);
      const float side = (cell.u - near.cell.u) * way_v - (cell.v - near.cell.v) * way_u;
      sides[side > 0 ? 0 : 1] += cell.height * share;
    };
    if (cells_.layout().hex()) {
      for_each_touching(near.u, near.v, [&](int u, int v) {
        for_each_touching(far.u, far.v, [&](int i, int j) {
          if (i == u && j == v) add_side(u, v, 1);
        });
      });
    } else if (a.u != b.u && a.v != b.v) {
      // A diagonal ridge covers the corners of two more cells.
      if (cells_.at(a.u, b.v).mountain <= 0 || cells_.at(b.u, a.v).mountain <= 0) return 0;
      add_side(a.u, b.v, 1.5F);
      add_side(b.u, a.v, 1.5F);
    } else {
      for (const Site* end : {&a, &b}) {
        for (const int sign : {-1, 1})
          add_side(end->u + sign * (b.v - a.v), end->v + sign * (b.u - a.u), 0.5F);
      }
    }
    const float along = a.cell.height - b.cell.height;
    const float across = (sides[0] - sides[1]) / 1.8F;
    const float share = (along * along + 0.03F) / (along * along + across * across + 0.03F);
    return share * share;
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
    const float random = unit_float(bits);
    const float size = cells_.style() == SurfaceStyle::natural
                           ? (0.35F + 0.9F * random) * ridge_strength(a, b)
                           : 0.75F + 0.4F * random;
    if (size < 0.2F) return;
    const float height = std::min(a.cell.mountain, b.cell.mountain) * sizes_.ridge * size;
    add({&relief_shape(ReliefKind::ridge, bits),
         a.cell.u,
         a.cell.v,
         {a.shift.x + way.x / 2, a.shift.y + way.y / 2},
         scaled(way, 1 / (length * length)),
         scaled({-way.y, way.x}, hand / (length * sizes_.ridge_radius)),
         height,
         peak_scale(std::max(a.cell.mountain, b.cell.mountain))});
  }

  void add(const Stamp& stamp) {
    // The box around the ellipse that the shape's disc becomes.
    const auto [to_x, to_y] = std::pair(stamp.to_x, stamp.to_y);
    const float scale = 1 / std::abs(to_x.x * to_y.y - to_x.y * to_y.x);
    if (relief_.index_.add(static_cast<std::uint32_t>(relief_.stamps_.size()),
                           stamp.u + stamp.shift.x, stamp.v + stamp.shift.y / relief_.row_spacing_,
                           std::sqrt(to_x.y * to_x.y + to_y.y * to_y.y) * scale,
                           std::sqrt(to_x.x * to_x.x + to_y.x * to_y.x) * scale)) {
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

bool Relief::has_mountain(int u, int v) const {
  return std::ranges::any_of(index_.at(u, v), [&](std::uint32_t k) { return stamps_[k].peak > 0; });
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
    const float across = x * stamp.to_x.x + y * stamp.to_x.y;
    const float down = x * stamp.to_y.x + y * stamp.to_y.y;
    if (across * across + down * down >= ReliefShape::reach * ReliefShape::reach) continue;
    const Sloped own = stamp.shape->at(across, down) * stamp.height;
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
