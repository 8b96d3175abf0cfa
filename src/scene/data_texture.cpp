#include "scene/data_texture.hpp"

#include <algorithm>
#include <utility>

#include "scene/window.hpp"

namespace ecotone::detail::scene {
namespace {

constexpr int texture_width = 4 * window_side;
static_assert(RiverField::side <= texture_width);

/// Copies a square of texels into the texture, with its corner at a column and a row.
void copy_square(const std::vector<std::uint8_t>& square, std::size_t side, SceneTexture& texture,
                 std::size_t x, std::size_t y) {
  for (std::size_t row = 0; row < side && !square.empty(); ++row) {
    std::copy_n(&square[row * side * 4], side * 4,
                &texture.rgba[((y + row) * texture_width + x) * 4]);
  }
}

}  // namespace

bool DataTexture::update_overlays(const WorldView& world, const SceneOverlays& overlays) {
  Plane marks = overlay_plane(world, window_of(chunk_), overlays);
  Plane edges = edge_plane(world, window_of(chunk_));
  overlays_.swap(marks);
  edges_.swap(edges);
  return overlays_ != marks || edges_ != edges;
}

bool DataTexture::update_ground(const WorldView* world,
                                const std::vector<surface::RiverSegment>* rivers, Point origin,
                                bool fades) {
  Plane plane = world != nullptr ? material_plane(*world, window_of(chunk_)) : materials_;
  const int bits = world != nullptr ? material_bits(world->recipe()) : material_bits_;
  RiverField field = rivers == nullptr ? rivers_ : RiverField{};
  if (rivers != nullptr && !rivers->empty()) field = river_field(*rivers, origin);
  if (plane == materials_ && bits == material_bits_ && field == rivers_) return false;
  old_rivers_.reset();
  if (fades && !empty() && field != rivers_) old_rivers_ = std::move(rivers_);
  rivers_ = std::move(field);
  old_materials_ = bits == material_bits_ ? materials_ : plane;
  materials_ = std::move(plane);
  material_bits_ = bits;
  return true;
}

SceneTexture DataTexture::pack() const {
  SceneTexture texture{.material_bits = material_bits_,
                       .has_edges = !edges_.empty(),
                       .has_rivers = !rivers_.banks.empty() || old_rivers_.has_value(),
                       .has_old_rivers = old_rivers_.has_value()};
  constexpr int first_field = window_side + RiverField::flow_side;
  const int fields = int{texture.has_rivers} + int{texture.has_old_rivers};
  texture.size = {texture_width,
                  fields == 0 ? window_side : first_field + fields * RiverField::side};
  texture.rgba.resize(std::size_t{4} * texture_width * texture.size.height);

  std::size_t x = 0;
  for (const Plane* plane : {&overlays_, &materials_, &old_materials_, &edges_}) {
    copy_square(*plane, window_side, texture, x, 0);
    x += window_side;
  }
  const auto copy_field = [&](const RiverField& rivers, std::size_t place) {
    static const RiverField dry = river_field({}, {});
    const RiverField& field = rivers.banks.empty() ? dry : rivers;
    copy_square(field.flow, RiverField::flow_side, texture, place * RiverField::flow_side,
                window_side);
    copy_square(field.banks, RiverField::side, texture, 0, first_field + place * RiverField::side);
  };
  if (texture.has_rivers) copy_field(rivers_, 0);
  if (old_rivers_) copy_field(*old_rivers_, 1);
  return texture;
}

}  // namespace ecotone::detail::scene
