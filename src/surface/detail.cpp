#include "surface/detail.hpp"

#include <algorithm>
#include <cmath>

namespace ecotone::detail::surface {
namespace {

/// How far a straight edge may miss the ground, in cells. Mountains are rough, and hide more.
constexpr float allowed_miss = 0.011F;
constexpr float allowed_miss_on_mountains = 0.02F;
/// Longer edges belong to a coarse mesh.
constexpr float longest_split = 0.75F;

}  // namespace

std::vector<RiverSegment> rivers_over(const WorldView& world, const Cells& cells) {
  // A prism's top is flat, so its rivers are only painted.
  if (cells.style() == SurfaceStyle::prism) return {};
  return river_segments(world, cells.layout().region_of(cells.patches().grown(1, 2)));
}

Detail::Detail(const WorldView& world, const Cells& cells, const Lattice& lattice,
               std::span<const RiverSegment> rivers)
    : cells_(cells),
      lattice_(lattice),
      relief_(world, cells),
      beds_(cells, rivers),
      any_(cells.has_relief() || !rivers.empty()) {}

std::optional<GroundVertex> Detail::split(const GroundVertex& a, const GroundVertex& b,
                                          float slack) const {
  const float du = b.u - a.u;
  const float dv = b.v - a.v;
  if (du * du + dv * dv > longest_split * longest_split) return std::nullopt;
  GroundVertex middle;
  middle.u = (a.u + b.u) / 2;
  middle.v = (a.v + b.v) / 2;
  middle.height = middle.plain_height = (a.plain_height + b.plain_height) / 2;
  middle.rock = middle.plain_rock = (a.plain_rock + b.plain_rock) / 2;
  middle.normal = middle.plain_normal =
      unit_vector({a.plain_normal.x + b.plain_normal.x, a.plain_normal.y + b.plain_normal.y,
                   a.plain_normal.z + b.plain_normal.z});
  shape(middle);
  const float allowed = middle.peak > 0.1F ? allowed_miss_on_mountains : allowed_miss;
  if (std::abs(middle.height - (a.height + b.height) / 2) <= allowed * slack) return std::nullopt;
  return middle;
}

void Detail::shape(GroundVertex& vertex) const {
  const Cells::Location patch = cells_.locate(vertex.u, vertex.v);
  const int u = std::min(patch.u, cells_.patches().width - 1);
  const int v = std::min(patch.v, cells_.patches().height - 1);
  if (!reaches(u, v)) return;

  const Relief::Rise rise = relief_.at(u, v, vertex.u, vertex.v);
  const Vec3 normal = vertex.plain_normal;
  const float up = std::max(normal.y, 1e-4F);
  const Sloped ground{vertex.plain_height, -normal.x / up, -normal.z / up};
  const auto cut = beds_.at(u, v, vertex.u, vertex.v, ground, rise.height);
  if (!cut && rise.height.value == 0) return;

  const Sloped height = cut ? cut->height : ground + rise.height;
  vertex.height = height.value;
  vertex.normal = unit_vector({-height.x, 1, -height.y});
  vertex.peak = rise.peak * (cut ? cut->relief : 1);
  // A board's cell shows its own materials, also on a mountain.
  if (cells_.style() == SurfaceStyle::natural) {
    vertex.rock = std::max(vertex.rock, 0.85F * ease(0, 0.3F, {vertex.peak}).value);
  }
}

}  // namespace ecotone::detail::surface
