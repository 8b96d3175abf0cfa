#include "scene/chunk_builder.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "base/float_mode.hpp"
#include "scene/buffer_hash.hpp"
#include "scene/staleness.hpp"
#include "scene/structures.hpp"
#include "scene/window.hpp"
#include "surface/cliffs.hpp"

namespace ecotone::detail::scene {
namespace {

constexpr float skirt_bottom = -2.5F;
constexpr float min_skirt_height = 0.5F;

std::vector<Rim> rims_of(const GroundMesh& ground, const Grid& grid, Region chunk) {
  std::vector<Rim> rims;
  const auto add = [&](bool open, Vec3 outward) {
    if (!grid.finite() || !open) return;
    Rim& rim = rims.emplace_back(Rim{outward, 0});
    for (const Vec3 at : ground.positions) {
      rim.distance = std::max(rim.distance, rim.distance_of(at));
    }
  };
  add(!grid.wraps_x() && chunk.x == 0, {-1, 0, 0});
  add(!grid.wraps_x() && chunk.x + chunk.width == grid.size().width, {1, 0, 0});
  add(!grid.wraps_y() && chunk.y == 0, {0, 0, -1});
  add(!grid.wraps_y() && chunk.y + chunk.height == grid.size().height, {0, 0, 1});
  return rims;
}

/// Adds a quad from each edge on the rim down to `bottom(vertex)`, wound as the mesh is. Returns
/// the two vertices of each edge, in the order of their copies, which are its quad's first two.
template <class Mesh, class Bottom>
std::vector<std::array<std::uint32_t, 2>> add_skirt(Mesh& mesh, const Rim& rim, Bottom bottom) {
  std::vector<std::array<std::uint32_t, 2>> edges;
  const std::size_t count = mesh.indices.size();
  for (std::size_t k = 0; k < count; ++k) {
    const std::uint32_t from = mesh.indices[k];
    const std::uint32_t to = mesh.indices[k % 3 == 2 ? k - 2 : k + 1];
    const Vec3 a = mesh.positions[from];
    const Vec3 b = mesh.positions[to];
    if (rim.distance_of(a) != rim.distance || rim.distance_of(b) != rim.distance) continue;
    if (a.x == b.x && a.z == b.z) continue;
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    mesh.positions.insert(mesh.positions.end(),
                          {b, a, {a.x, bottom(from), a.z}, {b.x, bottom(to), b.z}});
    mesh.indices.insert(mesh.indices.end(),
                        {first, first + 1, first + 2, first, first + 2, first + 3});
    edges.push_back({to, from});
  }
  return edges;
}

/// The mean height of the land around any point of a chunk. Shaders darken ground below it.
class MeanHeights {
 public:
  MeanHeights(const WorldView& world, Region chunk) : spacing_(world.grid().spacing()) {
    const Region window = window_of(chunk, window_margin + 1);
    const auto levels = read_window(
        world.grid(), window, [&](Region area) { return surface::read_drawn_levels(world, area); });
    for (int y = 0; y < window_side; ++y) {
      for (int x = 0; x < window_side; ++x) {
        float sum = 0;
        for (int k = 0; k < 9; ++k)
          sum += levels[(y + k / 3) * window.width + x + k % 3].height / 9;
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

/// Adds shading data, and skirts that close the map's open borders like the base of a model.
SceneMesh finish_ground(GroundMesh ground, const WorldView& world, Region chunk,
                        std::span<const Rim> rims) {
  for (const Rim& rim : rims) {
    add_skirt(ground, rim, [&](std::uint32_t vertex) {
      return std::min(skirt_bottom, ground.positions[vertex].y - min_skirt_height);
    });
    ground.normals.resize(ground.positions.size(), rim.outward);
    ground.rock.resize(ground.positions.size(), 1);
    if (!ground.peaks.empty()) ground.peaks.resize(ground.positions.size());
  }
  SceneMesh mesh{.positions = std::move(ground.positions),
                 .normals = std::move(ground.normals),
                 .indices = std::move(ground.indices),
                 .peaks = std::move(ground.peaks)};
  const std::vector<Vec3>& positions = mesh.positions;
  const MeanHeights means(world, chunk);
  mesh.uvs.reserve(positions.size());
  for (std::size_t k = 0; k < positions.size(); ++k) {
    mesh.uvs.push_back({ground.rock[k], positions[k].y - means.at(positions[k])});
  }
  return mesh;
}

/// The same for water. Only the top of its skirt rises and falls.
SceneMesh finish_water(MovingWater moving, std::span<const Rim> rims) {
  WaterMesh& water = moving.mesh;
  std::vector<SceneWaterMoves>& moves = moving.moves;
  for (const Rim& rim : rims) {
    const auto edges = add_skirt(water, rim, [&](std::uint32_t vertex) {
      return water.positions[vertex].y - std::max(water.depths[vertex], 0.0F);
    });
    water.depths.resize(water.positions.size());
    if (moves.empty()) continue;
    for (const auto& [a, b] : edges) moves.insert(moves.end(), {moves[a], moves[b], {}, {}});
  }
  SceneMesh mesh{std::move(water.positions), {}, {}, std::move(water.indices), std::move(moves)};
  mesh.uvs.reserve(water.depths.size());
  for (const float depth : water.depths) mesh.uvs.push_back({depth, 0});
  return mesh;
}

}  // namespace

ChunkBuilder::ChunkBuilder(const Grid& grid, Region chunk, const SceneModels& models)
    : chunk_(chunk), origin_(grid.position({chunk.x, chunk.y})), models_(models), texture_(chunk) {}

QueuedUpdate ChunkBuilder::blank(SceneUpdateKind kind, std::size_t index) const {
  return {{.kind = kind, .chunk = {chunk_.x, chunk_.y}, .origin = origin_, .index = index}};
}

void ChunkBuilder::build(const BuildRequest& request, Updates& out) {
  const StandardFloats floats;
  // The texture goes first, so that no mesh is ever drawn without it.
  const bool drawn = request.lod.drawn();
  const bool new_rivers = drawn && build_texture(request, out);
  if ((request.parts & part::ground) != 0) {
    QueuedUpdate entry = blank(SceneUpdateKind::ground);
    if (drawn) {
      const Snapshot& world = request.world->drawn();
      GroundMesh ground =
          ground_mesh(world, chunk_, {.level = request.lod.level, .clockwise = request.clockwise});
      rims_ = rims_of(ground, world.grid(), chunk_);
      entry.update.mesh = finish_ground(std::move(ground), world, chunk_, rims_);
    }
    send_if_new(std::move(entry), out);
  }
  if ((request.parts & part::water) != 0) {
    QueuedUpdate entry = blank(SceneUpdateKind::water);
    if (drawn) {
      entry.update.mesh =
          finish_water(moving_water(request.world->drawn(), chunk_, request.clockwise,
                                    *request.water, request.water_clock),
                       rims_);
    }
    send_if_new(std::move(entry), out);
  }
  if ((request.parts & part::scatter) != 0 || new_rivers) build_scatter(request, out);
  if ((request.parts & (part::scatter | part::ground)) != 0 || new_rivers)
    build_structures(request, out);
}

bool ChunkBuilder::build_texture(const BuildRequest& request, Updates& out) {
  const bool first = texture_.empty();
  const auto stale = [&](unsigned which) { return first || (request.parts & which) != 0; };
  const Snapshot& world = request.world->drawn();
  bool new_rivers = false;
  if (stale(part::rivers)) {
    std::vector<surface::RiverSegment> traced = surface::river_segments(world, window_of(chunk_));
    new_rivers = traced != rivers_;
    rivers_ = std::move(traced);
  }
  const bool overlays = stale(part::overlays) && texture_.update_overlays(world, *request.overlays);
  const bool ground =
      (stale(part::weights) || new_rivers) &&
      texture_.update_ground(stale(part::weights) ? &world : nullptr,
                             new_rivers ? &rivers_ : nullptr, origin_, request.clock.duration > 0);
  if (overlays || ground) {
    QueuedUpdate& entry = out.emplace_back(blank(SceneUpdateKind::texture));
    entry.update.texture = texture_.pack();
    entry.update.fades = ground && !first;
    entry.new_ground = ground;
  }
  return new_rivers;
}

void ChunkBuilder::build_scatter(const BuildRequest& request, Updates& out) {
  std::vector<SceneScatter> scatters(request.world->live().recipe().scatters().size());
  if (request.lod.scatter) {
    scatters = instances_.update(request.world->drawn(), chunk_, rivers_, models_.scatter_variants,
                                 *request.overlays, request.clock);
  } else {
    instances_ = {};
  }
  for (std::size_t index = 0; index < scatters.size(); ++index) {
    QueuedUpdate entry = blank(SceneUpdateKind::scatter, index);
    entry.update.fades = std::ranges::any_of(scatters[index].instances, [&](const auto& instance) {
      return instance.growth != 0 && request.clock.still_fading(instance.fade_start);
    });
    entry.update.scatter = std::move(scatters[index]);
    send_if_new(std::move(entry), out);
  }
}

void ChunkBuilder::build_structures(const BuildRequest& request, Updates& out) {
  StructureMesh mesh;
  std::vector<SceneScatter> models(models_.cells.size());
  if (request.lod.drawn()) {
    const Snapshot& world = request.world->drawn();
    mesh = structures_under_fog(world, chunk_, *request.overlays, request.clockwise);
    models = cell_instances(world, chunk_, models_.cells, *request.overlays);
  }
  QueuedUpdate structures = blank(SceneUpdateKind::structures);
  structures.update.mesh = {.positions = std::move(mesh.positions),
                            .normals = std::move(mesh.normals),
                            .indices = std::move(mesh.indices),
                            .colors = std::move(mesh.colors)};
  send_if_new(std::move(structures), out);
  for (std::size_t index = 0; index < models.size(); ++index) {
    QueuedUpdate entry = blank(SceneUpdateKind::cell_models, index);
    entry.update.scatter = std::move(models[index]);
    send_if_new(std::move(entry), out);
  }
}

void ChunkBuilder::send_if_new(QueuedUpdate entry, Updates& out) {
  const SceneUpdate& update = entry.update;
  const SceneMesh& mesh = update.mesh;
  const std::uint64_t hash = hash_buffers(mesh.positions, mesh.normals, mesh.uvs, mesh.indices,
                                          mesh.water_moves, mesh.peaks, mesh.colors,
                                          update.scatter.instances, update.scatter.variant_counts);
  if (std::exchange(sent_[{update.kind, update.index}], hash) == hash) return;
  entry.vertices = mesh.positions.size();
  out.push_back(std::move(entry));
}

}  // namespace ecotone::detail::scene
