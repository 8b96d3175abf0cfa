#include "terrain/piece.hpp"

#include <algorithm>
#include <functional>
#include <string_view>
#include <utility>

#include "terrain/fog.hpp"
#include "terrain/piece_texture.hpp"
#include "terrain/skirt.hpp"
#include "terrain/window.hpp"

namespace ecotone::godot {

namespace {

/// The engine builds a shape's tree on the main thread, so each must be small.
constexpr Size collider_tile{8, 4};

/// In a cell's marks. `overlays.gdshaderinc` has both.
constexpr std::uint8_t highlighted_flag = 1;
constexpr std::uint8_t owned_flag = 2;

/// 0 only if all are empty.
template <class... Items>
std::size_t hash_arrays(const std::vector<Items>&... arrays) {
  if ((arrays.empty() && ...)) return 0;
  std::size_t hash = 0;
  ((hash = hash * 31 + std::hash<std::string_view>{}({reinterpret_cast<const char*>(arrays.data()),
                                                      arrays.size() * sizeof(Items)})),
   ...);
  return hash | 1;
}

bool replace(std::size_t& sent, std::size_t hash) { return std::exchange(sent, hash) != hash; }

/// Every material's weight in every cell: four materials to a plane of RGBA texels. A recipe
/// without materials shows its biomes.
std::vector<std::uint8_t> weight_planes(const WorldView& world, Region piece) {
  const Recipe recipe = world.recipe();
  const bool biomes = recipe.materials().empty();
  const std::size_t count = biomes ? recipe.biomes().size() : recipe.materials().size();
  std::vector<std::uint8_t> planes((count + 3) / 4 * 4 * window_cells);
  const auto weight = [&](std::size_t cell, std::size_t material) -> std::uint8_t& {
    return planes[(material / 4 * window_cells + cell) * 4 + material % 4];
  };
  if (biomes) {
    const auto cells =
        read_window(world.grid(), piece, [&](Region area) { return world.read_biomes(area); });
    for (std::size_t cell = 0; cell < window_cells; ++cell) weight(cell, cells[cell]) = 255;
    return planes;
  }
  const auto mixes =
      read_window(world.grid(), piece, [&](Region area) { return world.read_materials(area); });
  for (std::size_t cell = 0; cell < window_cells; ++cell) {
    for (std::size_t k = 3; k-- > 0;) {
      weight(cell, mixes[cell].materials[k]) = to_byte(mixes[cell].weights[k]);
    }
  }
  return planes;
}

std::vector<Vec3> collider_faces(const WorldView& world, Region tile, Point origin) {
  const GroundMesh mesh = ground_mesh(world, tile, {.clockwise = true});
  std::vector<Vec3> faces;
  faces.reserve(mesh.indices.size());
  for (const std::uint32_t vertex : mesh.indices) {
    const Vec3 at = mesh.positions[vertex];
    faces.push_back({static_cast<float>(at.x + (mesh.origin.x - origin.x)), at.y,
                     static_cast<float>(at.z + (mesh.origin.y - origin.y))});
  }
  return faces;
}

/// The mean height of the land around any point of a piece. Ground below it lies in shade.
class Surroundings {
 public:
  Surroundings(const WorldView& world, Region piece) : spacing_(world.grid().spacing()) {
    const auto read = [&](Region area) { return world.read_heights(area); };
    const std::vector<float> heights = read_window(world.grid(), piece, read, window_margin + 1);
    constexpr int stride = window_side + 2;
    for (int y = 0; y < window_side; ++y) {
      for (int x = 0; x < window_side; ++x) {
        float sum = 0;
        for (int k = 0; k < 9; ++k) sum += heights[(y + k / 3) * stride + x + k % 3] / 9;
        means_.push_back(sum);
      }
    }
    // On hexes every other row or column is shifted by half a cell.
    if (world.grid().shape() == GridShape::hex) start_.x -= 0.25;
    if (world.grid().shape() == GridShape::hex_flat) start_.y -= 0.25;
  }

  [[nodiscard]] float at(Vec3 position) const {
    const auto x = static_cast<float>(position.x / spacing_.x + start_.x);
    const auto y = static_cast<float>(position.z / spacing_.y + start_.y);
    const int column = static_cast<int>(x);
    const int row = static_cast<int>(y);
    const auto along = [&](int first) {
      return means_[first] + (means_[first + 1] - means_[first]) * (x - static_cast<float>(column));
    };
    const float upper = along(row * window_side + column);
    const float lower = along((row + 1) * window_side + column);
    return upper + (lower - upper) * (y - static_cast<float>(row));
  }

 private:
  Point spacing_;
  Point start_{window_margin, window_margin};
  std::vector<float> means_;
};

}  // namespace

Parcel make_parcel(ParcelKind kind, Cell piece, Dictionary contents) {
  contents.set("kind", static_cast<int>(kind));
  contents.set("piece", piece);
  return {kind, piece, std::move(contents)};
}

Dictionary mesh_arrays(const GroundMesh& mesh) {
  return {{"positions", mesh.positions}, {"normals", mesh.normals}, {"indices", mesh.indices}};
}

std::vector<Parcel> Piece::build(const BuildOrder& order) {
  const auto wanted = [&](unsigned which) { return (order.parts & which) != 0; };
  // The texture goes first, so that no mesh is ever seen without it.
  if (order.level >= 0) build_texture(order);
  if (wanted(part::shape)) build_shape(order);
  if (wanted(part::scatter)) build_scatter(order);
  if (wanted(part::colliders)) build_colliders(order);
  return std::exchange(parcels_, {});
}

void Piece::send(ParcelKind kind, Dictionary contents) {
  parcels_.push_back(make_parcel(kind, {region_.x, region_.y}, std::move(contents)));
}

void Piece::build_texture(const BuildOrder& order) {
  const bool first = paint_.empty();
  const auto wanted = [&](unsigned which) { return first || (order.parts & which) != 0; };
  const bool marked = wanted(part::marks) && build_marks(order);
  const bool rivers_moved = wanted(part::rivers) && build_rivers(order);
  const bool repainted = wanted(part::paint) && build_paint(order);
  if (!marked && !rivers_moved && !repainted) return;
  send(ParcelKind::texture,
       {{"bytes", pack_piece_texture(marks_, paint_, old_paint_, rivers_.texels())},
        {"width", piece_texture_width},
        {"weight_planes", paint_.size() / plane_bytes},
        {"has_rivers", !rivers_.texels().empty()},
        {"fades", repainted && !first}});
  parcels_.back().repainted = repainted;
}

// Each texel is fog, flags, owner and heat.
bool Piece::build_marks(const BuildOrder& order) {
  const Overlays& overlays = *order.overlays;
  const Snapshot& world = order.world;
  const Grid grid = world.grid();
  std::vector<std::uint8_t> marks(window_cells * 4);
  const auto fill = [&](std::size_t channel, auto read, auto encode) {
    const auto values = read_window(grid, region_, read);
    for (std::size_t k = 0; k < window_cells; ++k) marks[k * 4 + channel] = encode(values[k]);
  };
  fill(
      0, [&](Region area) { return read_darkness(world, overlays.viewer, area); }, std::identity{});
  if (!overlays.highlighted.empty()) {
    const Region window = grown({region_.x, region_.y, piece_side, piece_side}, window_margin);
    for (std::size_t k = 0; k < window_cells; ++k) {
      const auto cell = grid.wrapped(window.cell(k));
      const bool lit = cell && std::ranges::binary_search(overlays.highlighted, *cell, row_order);
      marks[k * 4 + 1] = lit ? highlighted_flag : 0;
    }
  }
  if (!overlays.territory.empty()) {
    const auto owners = read_window(
        grid, region_, [&](Region area) { return world.read_owners(overlays.territory, area); });
    for (std::size_t k = 0; k < window_cells; ++k) {
      if (owners[k] == nobody) continue;
      marks[k * 4 + 1] |= owned_flag;
      marks[k * 4 + 2] = static_cast<std::uint8_t>(owners[k]);
    }
  }
  if (!overlays.heat.empty()) {
    fill(
        3, [&](Region area) { return world.read_values(overlays.heat, area); },
        [&](float value) {
          return to_byte((value - overlays.heat_min) / (overlays.heat_max - overlays.heat_min));
        });
  }
  if (marks == marks_) return false;
  marks_ = std::move(marks);
  return true;
}

bool Piece::build_paint(const BuildOrder& order) {
  std::vector<std::uint8_t> planes = weight_planes(order.world, region_);
  if (planes == paint_) return false;
  old_paint_ = paint_.size() == planes.size() ? paint_ : planes;
  paint_ = std::move(planes);
  return true;
}

bool Piece::build_rivers(const BuildOrder& order) {
  RiverField field(order.world, region_);
  if (field.texels() == rivers_.texels()) return false;
  rivers_ = std::move(field);
  return true;
}

void Piece::build_shape(const BuildOrder& order) {
  GroundMesh ground;
  WaterMesh water;
  // Whether a vertex is on a cliff, and how far it stands out of its surroundings.
  std::vector<Vector2> uvs;
  if (order.level >= 0) {
    ground = ground_mesh(order.world, region_, {.level = order.level, .clockwise = true});
    water = water_mesh(order.world, region_, {.clockwise = true});
    add_skirt(water, ground, order.world.grid(), region_);
    add_skirt(ground, order.world.grid(), region_);
    const Surroundings surroundings(order.world, region_);
    uvs.reserve(ground.positions.size());
    for (std::size_t k = 0; k < ground.positions.size(); ++k) {
      const Vec3 position = ground.positions[k];
      // A cliff's vertex follows its twin on the ground, round which some rock shows too.
      const bool lip = k + 1 < ground.positions.size() && ground.positions[k + 1] == position;
      const float rock = ground.cliffs[k] != 0 ? 1 : (lip ? 0.7F : 0);
      uvs.push_back({rock, position.y - surroundings.at(position)});
    }
  }
  if (replace(ground_, hash_arrays(ground.positions, ground.normals, uvs))) {
    Dictionary arrays = mesh_arrays(ground);
    arrays.set("uvs", uvs);
    send(ParcelKind::ground, arrays);
    parcels_.back().vertices = ground.positions.size();
  }
  if (replace(water_, hash_arrays(water.positions, water.depths))) {
    std::vector<Vector2> depths;
    depths.reserve(water.depths.size());
    for (const float depth : water.depths) depths.push_back({depth, 0});
    send(ParcelKind::water,
         {{"positions", water.positions}, {"uvs", depths}, {"indices", water.indices}});
    parcels_.back().vertices = water.positions.size();
  }
}

void Piece::build_scatter(const BuildOrder& order) {
  const std::size_t kinds = order.world.recipe().scatters().size();
  std::vector<PlantBatch> batches(kinds);
  if (order.with_scatter) {
    batches = plants_.update(order.world, region_,
                             {rivers_, order.overlays->viewer, order.now, order.fade_seconds});
  } else {
    plants_ = {};
  }
  scatters_.resize(kinds);
  for (std::size_t kind = 0; kind < kinds; ++kind) {
    const PlantBatch& batch = batches[kind];
    if (!replace(scatters_[kind], hash_arrays(batch.instances))) continue;
    send(ParcelKind::scatter, {{"index", kind},
                               {"instances", batch.instances},
                               {"bounds", batch.bounds},
                               {"largest", batch.largest},
                               {"fades", batch.moving}});
  }
}

void Piece::build_colliders(const BuildOrder& order) {
  if (!order.with_colliders) {
    if (!std::exchange(colliders_, {}).empty()) send(ParcelKind::collider, {});
    return;
  }
  const Grid grid = order.world.grid();
  const Point origin = grid.position({region_.x, region_.y});
  colliders_.resize(piece_side / collider_tile.width * (piece_side / collider_tile.height));
  std::size_t index = 0;
  for (int y = 0; y < region_.height; y += collider_tile.height) {
    for (int x = 0; x < region_.width; x += collider_tile.width, ++index) {
      const Region tile{region_.x + x, region_.y + y,
                        std::min(collider_tile.width, region_.width - x),
                        std::min(collider_tile.height, region_.height - y)};
      const std::vector<Vec3> faces = collider_faces(order.world, tile, origin);
      if (!replace(colliders_[index], hash_arrays(faces))) continue;
      send(ParcelKind::collider, {{"index", index}, {"faces", faces}});
      parcels_.back().middle = grid.position({tile.x + tile.width / 2, tile.y + tile.height / 2});
    }
  }
}

}  // namespace ecotone::godot
