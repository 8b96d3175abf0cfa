#include "scene/lod.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "grid/clip.hpp"

namespace ecotone::detail::scene {
namespace {

/// In cells. About four thousand chunks lie within it.
constexpr double max_view_distance = 1024;
/// What exists is kept this much further out, so that a camera that wobbles rebuilds nothing.
constexpr double hysteresis = 6;
/// Keeps the windows of the outermost chunks within the range of a `Cell`.
constexpr double max_chunk_index = (1 << 26) - 4;

}  // namespace

SceneView checked_view(SceneView view) {
  if (!std::isfinite(view.eye.x + view.eye.y + view.eye_height + view.focus.x + view.focus.y +
                     view.fade_seconds + view.water_seconds)) {
    fail(ErrorKind::argument, "a view's eye, focus, fade_seconds and water_seconds must be finite");
  }
  for (double* distance : {&view.view_distance, &view.detail_distance, &view.scatter_distance,
                           &view.collision_distance}) {
    *distance = *distance > 0 ? std::min(*distance, max_view_distance) : 0;
  }
  return view;
}

bool view_changed(SceneView a, const SceneView& b) {
  const double moved = std::max({std::hypot(a.eye.x - b.eye.x, a.eye.y - b.eye.y),
                                 std::hypot(a.focus.x - b.focus.x, a.focus.y - b.focus.y),
                                 std::abs(a.eye_height - b.eye_height)});
  a.eye = b.eye;
  a.focus = b.focus;
  a.eye_height = b.eye_height;
  return moved >= view_step || a != b;
}

std::vector<Region> chunks_around(const Grid& grid, Point focus, double radius) {
  constexpr std::int32_t side = scene_chunk_side;
  const auto chunk_at = [](double position, double spacing) {
    const double index = std::floor(position / spacing / side);
    return static_cast<std::int32_t>(std::clamp(index, -max_chunk_index, max_chunk_index));
  };
  const Point spacing = grid.spacing();
  const std::int32_t left = chunk_at(focus.x - radius, spacing.x);
  const std::int32_t right = chunk_at(focus.x + radius, spacing.x);
  const std::int32_t bottom = chunk_at(focus.y + radius, spacing.y);
  std::vector<Region> chunks;
  for (std::int32_t y = chunk_at(focus.y - radius, spacing.y); y <= bottom; ++y) {
    for (std::int32_t x = left; x <= right; ++x) {
      const Region chunk = with_margin(grid, {x * side, y * side, side, side}, 0);
      if (chunk.area() > 0) chunks.push_back(chunk);
    }
  }
  return chunks;
}

double distance_from(const Grid& grid, Region cells, Point point, double height) {
  const auto gap = [](double at, double first, double count, double step) {
    return std::max({first * step - at, at - (first + count) * step, 0.0});
  };
  const Point spacing = grid.spacing();
  const double x = gap(point.x, cells.x, cells.width, spacing.x);
  const double y = gap(point.y, cells.y, cells.height, spacing.y);
  return std::sqrt(x * x + y * y + height * height);
}

bool in_range(double distance, double limit, bool was_in_range) {
  return limit > 0 && distance < limit + (was_in_range ? hysteresis : 0);
}

ChunkLod choose_lod(const Grid& grid, const SceneView& view, Region chunk, const ChunkLod& before) {
  ChunkLod lod{.distance = distance_from(grid, chunk, view.focus)};
  if (!in_range(lod.distance, view.view_distance, before.drawn())) return lod;
  const double from_eye = distance_from(grid, chunk, view.eye, view.eye_height);
  // Scatter must be there already when the camera comes in range between two choices.
  lod.scatter = in_range(from_eye - view_step, view.scatter_distance, before.scatter);
  lod.level = 0;
  while (lod.level < coarsest_mesh_level &&
         !in_range(from_eye, view.detail_distance * (1 << lod.level),
                   before.drawn() && before.level <= lod.level)) {
    ++lod.level;
  }
  return lod;
}

}  // namespace ecotone::detail::scene
