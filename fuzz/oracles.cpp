#include "oracles.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "board_oracles.hpp"
#include "ecotone/explain.hpp"
#include "ecotone/rivers.hpp"
#include "ecotone/save.hpp"
#include "samples.hpp"
#include "state/access.hpp"

namespace ecotone::fuzz {
namespace {

Region corner_of(const Grid& grid) {
  if (!grid.finite()) return {3, 3, 6, 5};
  return {0, 0, std::min(grid.size().width, 6), std::min(grid.size().height, 5)};
}

void check_vectors(std::span<const Vec3> vectors) {
  for (const Vec3 v : vectors) {
    require(std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z), "a mesh is finite");
  }
}

void check_indices(std::span<const std::uint32_t> indices, std::size_t vertices) {
  require(indices.size() % 3 == 0, "a mesh is made of triangles");
  for (const std::uint32_t index : indices) require(index < vertices, "an index names a vertex");
}

}  // namespace

void require(bool holds, std::string_view promise) {
  if (!holds) throw std::logic_error("broken promise: " + std::string(promise));
}

void check_values(std::span<const float> values) {
  for (const float value : values) {
    require(std::isnormal(value) || (value == 0 && !std::signbit(value)), "values are canonical");
  }
}

void check_materials(const Recipe& recipe, std::span<const MaterialMix> mixes) {
  if (recipe.materials().empty()) return;
  for (const MaterialMix& mix : mixes) {
    require(std::ranges::max(mix.materials) < recipe.materials().size(), "materials exist");
    require(std::abs(mix.weights[0] + mix.weights[1] + mix.weights[2] - 1) < 1e-3F,
            "weights sum to 1");
  }
}

void check_mesh(const GroundMesh& mesh) {
  check_vectors(mesh.positions);
  check_vectors(mesh.normals);
  require(mesh.normals.size() == mesh.positions.size(), "each vertex has a normal");
  check_indices(mesh.indices, mesh.positions.size());
}

void check_mesh(const WaterMesh& mesh) {
  check_vectors(mesh.positions);
  for (const float depth : mesh.depths) require(std::isfinite(depth), "depths are finite");
  check_indices(mesh.indices, mesh.positions.size());
}

void check_reads(const WorldView& world) {
  const Recipe recipe = world.recipe();
  const Region corner = corner_of(world.grid());
  const Explanation explanation = explain(world, corner.cell(0));
  require(!to_string(explanation).empty(), "a cell can be explained");
  for (const NamedValue& named : explanation.values) check_values({&named.value, 1});
  for (const std::uint8_t biome : world.read_biomes(corner)) {
    require(biome < recipe.biomes().size(), "biomes exist");
  }
  require(!world.tile(corner.cell(0)).empty(), "a tile has a name");
  check_values(world.read_heights(corner));
  check_materials(recipe, world.read_materials(corner));
  for (const ScatterItem& item : world.read_scatter(corner)) {
    require(corner.contains(item.cell) && std::isfinite(item.scale), "items stand in the region");
  }
  for (const RiverReach& reach : trace_rivers(world, corner)) {
    for (const RiverPoint& point : reach.points) {
      require(std::isfinite(point.position.x + point.position.y + point.width),
              "rivers are finite");
    }
  }
  check_mesh(ground_mesh(world, corner, {.materials = true}));
  check_mesh(water_mesh(world, corner));
  for (const ClassInfo& info : recipe.classes()) {
    require(std::ranges::max(world.read_class(info.name, corner)) < info.members.size(),
            "members exist");
    require(!world.class_tile(info.name, corner.cell(0)).empty(), "a member's tile has a name");
  }
  (void)world.data(corner.cell(0));
  // A damaged save may give a player any memory, but never one that cannot be read.
  if (world.known_by()) return;
  check_edges(world, corner);
  if (std::ranges::max(world.read_fog(1, corner)) != Visibility::unseen)
    check_reads(world.known_view(1));
}

void check_same_cells(const WorldView& world, const WorldView& other) {
  const Grid grid = world.grid();
  const Region cells = grid.finite() ? grid.bounds() : corner_of(grid);
  require(world.hash(cells) == other.hash(cells), "the same state gives the same cells");
  check_same_board(world, other, cells);
  for (const int player : {0, 1}) check_same_knowledge(world, other, player, cells);
}

void check_changes(const WorldView& before, const WorldView& after, const Changes& changes) {
  if (!after.grid().finite()) return;
  require(!changes.everything && !changes.everywhere.any(), "a finite map lists its changes");
  const Region map = after.grid().bounds();
  std::vector<std::uint8_t> biomes = before.read_biomes(map);
  for (const BiomeChange& change : changes.biomes) {
    biomes[map.index(change.cell)] = change.to.index();
  }
  require(biomes == after.read_biomes(map), "each change of biome is listed");
  check_board_changes(before, after, changes);
  check_edges(after, map);

  const std::vector<float> heights = before.read_heights(map);
  const std::vector<float> now = after.read_heights(map);
  for (std::size_t i = 0; i < map.area(); ++i) {
    const auto holds_cell = [&](Region chunk) { return chunk.contains(map.cell(i)); };
    require(heights[i] == now[i] || std::ranges::any_of(changes.stale_heights, holds_cell),
            "a height changes only in a stale chunk");
  }
}

World reloaded(const WorldView& world) {
  World copy = load_from_bytes(save_to_bytes(world), one_thread());
  require(copy.state_hash() == world.state_hash(), "a save keeps the state hash");
  check_same_cells(world, copy);
  return copy;
}

void check_ticks(World& world, std::uint64_t ticks) {
  const auto first_failed = refusal([&] { world.step(); });
  if (first_failed) return require(first_failed->kind() == ErrorKind::limit, "only limits stop it");
  World copy = reloaded(world);
  const auto failed = refusal([&] { world.step(ticks); });
  const auto copy_failed = refusal([&] { copy.step(ticks); });
  require(failed.has_value() == copy_failed.has_value() && world.state_hash() == copy.state_hash(),
          "a loaded world runs on as the saved one does");
  check_same_cells(world, copy);
}

bool is_quick(const Recipe& recipe) {
  const Grid& grid = recipe.grid();
  if (grid.finite() && std::max(grid.size().width, grid.size().height) > 2 * chunk_side) {
    return false;
  }
  const auto reaches_far = [](const auto& leaf) {
    return leaf.second.kind == detail::recipe::LeafKind::nearby && leaf.second.numbers.front() > 16;
  };
  const auto spreads_far = [](const SourceInfo& source) {
    return source.radius > 32 || source.clears > 32;
  };
  const auto is_plenty = [](const ResourceInfo& resource) { return resource.count > 200; };
  return std::ranges::none_of(detail::Access::compiled(recipe).graph.leaves, reaches_far) &&
         (grid.finite() || std::ranges::none_of(recipe.source_kinds(), spreads_far)) &&
         std::ranges::none_of(recipe.resources(), is_plenty);
}

}  // namespace ecotone::fuzz
