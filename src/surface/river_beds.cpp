#include "surface/river_beds.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace ecotone::detail::surface {
namespace {

/// From a river's middle to where it no longer changes the ground. `mesh_reach` relies on the cap.
float valley_radius(float half_width) { return std::min(half_width + 0.3F, 0.72F); }

}  // namespace

RiverBeds::RiverBeds(const Cells& cells, std::span<const RiverSegment> rivers)
    : row_spacing_(static_cast<float>(cells.layout().row_spacing())),
      index_(cells.layout(), cells.patches()) {
  const Block& patches = cells.patches();
  // Short binary fractions, so that differences are exact and every block gets the same heights.
  const auto end_at = [&](const RiverNode& node) {
    const auto snapped = [](double at, std::int64_t first) {
      return static_cast<float>(std::floor((at - static_cast<double>(first)) * 512 + 0.37) / 512);
    };
    const GridPoint place = cells.layout().place(node.at);
    return End{snapped(place.u, patches.u), snapped(place.v, patches.v), node.width / 2, node.bed};
  };
  // No segment is this long, with its valley.
  constexpr double far = 3;
  const auto corner = [&](std::int64_t u, std::int64_t v, double margin) {
    return cells.layout().point({static_cast<double>(u) + margin, static_cast<double>(v) + margin});
  };
  const Point low = corner(patches.u, patches.v, -far);
  const Point high = corner(patches.u + patches.width, patches.v + patches.height, far);
  for (const RiverSegment& river : rivers) {
    const Point at = river.from.at;
    if (at.y < low.y || at.y > high.y || at.x < low.x || at.x > high.x) continue;
    End a = end_at(river.from);
    End b = end_at(river.to);
    // A line that was laid has no direction, and is traced from either end.
    if (std::tie(b.v, b.u) < std::tie(a.v, a.u)) std::swap(a, b);
    const float radius = valley_radius(std::max(a.half_width, b.half_width));
    if (index_.add(static_cast<std::uint32_t>(channels_.size()), (a.u + b.u) / 2, (a.v + b.v) / 2,
                   radius + std::abs(b.u - a.u) / 2, radius + (b.v - a.v) / 2)) {
      channels_.push_back({a, b});
    }
  }
  index_.finish();
}

std::optional<RiverBeds::Cut> RiverBeds::at(int u, int v, float place_u, float place_v,
                                            Sloped ground, Sloped relief) const {
  std::optional<Cut> lowest;
  const auto order = [](const Cut& cut) {
    return std::tie(cut.height.value, cut.relief, cut.height.x, cut.height.y);
  };
  for (const std::uint32_t k : index_.at(u, v)) {
    const auto& [a, b] = channels_[k];
    const float way_x = b.u - a.u;
    const float way_y = (b.v - a.v) * row_spacing_;
    const float x = place_u - a.u;
    const float y = (place_v - a.v) * row_spacing_;
    const float squared = std::max(way_x * way_x + way_y * way_y, 1e-8F);
    const float t = std::clamp((x * way_x + y * way_y) / squared, 0.0F, 1.0F);
    const float off_x = x - way_x * t;
    const float off_y = y - way_y * t;
    const float half_width = a.half_width + (b.half_width - a.half_width) * t;
    const float valley = valley_radius(half_width);
    if (off_x * off_x + off_y * off_y >= valley * valley) continue;

    const float length = std::sqrt(off_x * off_x + off_y * off_y);
    const float scale = 1 / std::max(length, 1e-6F);
    const Sloped away{length, off_x * scale, off_y * scale};
    const float fall = (b.bed - a.bed) / squared;
    Sloped bed{a.bed + (b.bed - a.bed) * t, way_x * fall, way_y * fall};
    if (bed.value > ground.value) bed = ground;
    if (bed.value < ground.value - deepest) bed = ground - Sloped{deepest};
    const Sloped bank = ease(half_width - 0.02F, half_width + 0.15F, away);
    const Sloped kept = ease(half_width, valley, away);
    const Cut cut{ground + (bed - ground) * (Sloped{1} - bank) + relief * kept, kept.value};
    if (!lowest || order(cut) < order(*lowest)) lowest = cut;
  }
  return lowest;
}

}  // namespace ecotone::detail::surface
