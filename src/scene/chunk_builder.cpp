#include "scene/chunk_builder.hpp"

#include <algorithm>
#include <span>

#include "base/float_mode.hpp"
#include "base/hash.hpp"
#include "scene/chunk_meshes.hpp"
#include "scene/staleness.hpp"
#include "scene/window.hpp"

namespace ecotone::detail::scene {
namespace {

/// Physics engines often build a mesh's search tree on the main thread, so each must be small.
constexpr Size collider_cells{8, 4};

/// 0 only if all are empty.
template <class... Items>
std::uint64_t hash_buffers(const std::vector<Items>&... buffers) {
  if ((buffers.empty() && ...)) return 0;
  std::uint64_t hash = 0;
  ((hash = hash_bytes(std::as_bytes(std::span(buffers)), hash)), ...);
  return hash | 1;
}

}  // namespace

ChunkBuilder::ChunkBuilder(const Grid& grid, Region chunk)
    : chunk_(chunk), origin_(grid.position({chunk.x, chunk.y})), texture_(chunk) {}

QueuedUpdate ChunkBuilder::blank(SceneUpdateKind kind, std::size_t index) const {
  return {{.kind = kind, .chunk = {chunk_.x, chunk_.y}, .origin = origin_, .index = index}};
}

void ChunkBuilder::build(const BuildRequest& request, Updates& out) {
  const StandardFloats floats;
  // The texture goes first, so that no mesh is ever drawn without it.
  if (request.lod.drawn()) build_texture(request, out);
  if ((request.parts & part::meshes) != 0) {
    QueuedUpdate ground = blank(SceneUpdateKind::ground);
    QueuedUpdate water = blank(SceneUpdateKind::water);
    if (request.lod.drawn()) {
      ChunkMeshes meshes = chunk_meshes(
          request.world, chunk_, {.level = request.lod.level, .clockwise = request.clockwise});
      ground.update.mesh = std::move(meshes.ground);
      water.update.mesh = std::move(meshes.water);
    }
    send_if_new(std::move(ground), out);
    send_if_new(std::move(water), out);
  }
  if ((request.parts & part::scatter) != 0) build_scatter(request, out);
  if ((request.parts & part::colliders) != 0) build_colliders(request, out);
}

void ChunkBuilder::build_texture(const BuildRequest& request, Updates& out) {
  const bool first = texture_.empty();
  const auto stale = [&](unsigned which) { return first || (request.parts & which) != 0; };
  const Snapshot& world = request.world;
  if (stale(part::rivers)) rivers_ = trace_rivers(world, window_of(chunk_));
  const bool overlays = stale(part::overlays) && texture_.update_overlays(world, *request.overlays);
  const bool rivers = stale(part::rivers) && texture_.update_rivers(rivers_, origin_);
  const bool weights = stale(part::weights) && texture_.update_weights(world);
  if (!overlays && !rivers && !weights) return;
  QueuedUpdate& entry = out.emplace_back(blank(SceneUpdateKind::texture));
  entry.update.texture = texture_.pack();
  entry.update.fades = weights && !first;
  entry.new_weights = weights;
}

void ChunkBuilder::build_scatter(const BuildRequest& request, Updates& out) {
  std::vector<SceneScatter> scatters(request.world.recipe().scatters().size());
  if (request.lod.scatter) {
    scatters = instances_.update(request.world, chunk_, rivers_, request.overlays->fog_player,
                                 request.clock);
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

void ChunkBuilder::build_colliders(const BuildRequest& request, Updates& out) {
  if (!request.lod.colliders) {
    const auto is_collider = [](const auto& sent) {
      return sent.first.first == SceneUpdateKind::collider;
    };
    if (std::erase_if(sent_, is_collider) > 0) {
      out.push_back(blank(SceneUpdateKind::remove_colliders));
    }
    return;
  }
  const Grid grid = request.world.grid();
  std::size_t index = 0;
  for (int y = 0; y < chunk_.height; y += collider_cells.height) {
    for (int x = 0; x < chunk_.width; x += collider_cells.width) {
      const Region cells{chunk_.x + x, chunk_.y + y,
                         std::min(collider_cells.width, chunk_.width - x),
                         std::min(collider_cells.height, chunk_.height - y)};
      QueuedUpdate entry = blank(SceneUpdateKind::collider, index++);
      entry.update.mesh = collision_mesh(request.world, cells, origin_, request.clockwise);
      entry.centre = grid.position({cells.x + cells.width / 2, cells.y + cells.height / 2});
      send_if_new(std::move(entry), out);
    }
  }
}

void ChunkBuilder::send_if_new(QueuedUpdate entry, Updates& out) {
  const SceneUpdate& update = entry.update;
  const SceneMesh& mesh = update.mesh;
  const std::uint64_t hash =
      hash_buffers(mesh.positions, mesh.normals, mesh.uvs, mesh.indices, update.scatter.instances);
  if (std::exchange(sent_[{update.kind, update.index}], hash) == hash) return;
  entry.vertices = mesh.positions.size();
  out.push_back(std::move(entry));
}

}  // namespace ecotone::detail::scene
