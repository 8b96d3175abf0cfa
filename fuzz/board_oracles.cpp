#include "board_oracles.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>
#include <utility>

#include "ecotone/edges.hpp"
#include "oracles.hpp"

namespace ecotone::fuzz {
namespace {

/// One array over the region for each thing that fog remembers of a cell.
std::vector<std::vector<float>> planes_of(const WorldView& world, Region region) {
  const Recipe recipe = world.recipe();
  std::vector<std::vector<float>> planes;
  const auto add = [&](const auto& plane) { planes.emplace_back(plane.begin(), plane.end()); };
  add(world.read_biomes(region));
  add(world.read_heights(region));
  for (const ClassInfo& info : recipe.classes()) add(world.read_class(info.name, region));
  for (const EdgeInfo& info : recipe.edges()) add(world.read_edge_masks(info.name, region));
  for (const LayerInfo& layer : recipe.layers()) {
    if (layer.owners > 0) add(world.read_owners(layer.name, region));
  }
  return planes;
}

/// A dense recipe has thousands of items in each cell.
Region scatter_part(Region region) {
  return {region.x, region.y, std::min(region.width, 12), std::min(region.height, 10)};
}

using EdgeKey = std::tuple<std::int32_t, std::int32_t, std::int32_t, std::int32_t>;

EdgeKey key_of(Edge edge) {
  return std::min(EdgeKey{edge.a.x, edge.a.y, edge.b.x, edge.b.y},
                  EdgeKey{edge.b.x, edge.b.y, edge.a.x, edge.a.y});
}

std::set<EdgeKey> edge_set(const WorldView& world, const std::string& kind, Region region) {
  std::set<EdgeKey> keys;
  for (const Edge edge : world.edges(kind, region)) {
    require(keys.insert(key_of(edge)).second, "each edge is listed once");
  }
  return keys;
}

void check_kind(const WorldView& world, const EdgeInfo& kind, Region region) {
  const Grid grid = world.grid();
  const int directions = grid.directions();
  const std::vector<std::uint8_t> masks = world.read_edge_masks(kind.name, region);
  std::set<EdgeKey> held;
  for (std::size_t i = 0; i < masks.size(); ++i) {
    for (int direction = 0; direction < 8; ++direction) {
      if ((masks[i] >> direction & 1) == 0) continue;
      const Cell cell = region.cell(i);
      const auto other = direction < directions ? grid.neighbour(cell, direction) : std::nullopt;
      require(other.has_value(), "an edge has two cells");
      const Cell next = other.value_or(cell);
      require(kind.shape == EdgeShape::link || directions == 6 || direction % 2 == 0,
              "no border is diagonal");
      const std::uint8_t mask = region.contains(next)
                                    ? masks[region.index(next)]
                                    : world.read_edge_masks(kind.name, {next.x, next.y, 1, 1})[0];
      require((mask >> (direction + directions / 2) % directions & 1) != 0,
              "an edge is held at both of its cells");
      if (held.insert(key_of({cell, next})).second) {
        require(world.has_edge(kind.name, next, cell), "has_edge agrees with the masks");
      }
    }
  }
  require(edge_set(world, kind.name, region) == held, "the list of edges agrees with the masks");

  for (const EdgeLine& line : trace_edges(world, kind.name, region)) {
    require(!line.edges.empty() &&
                line.points.size() == line.edges.size() + (line.closed ? 0 : 1) &&
                line.widths.size() == line.points.size(),
            "a line has a point at each end of each edge");
    for (const float width : line.widths)
      require(std::isfinite(width) && width > 0, "a line has a width");
  }
}

}  // namespace

void check_edges(const WorldView& world, Region region) {
  const Recipe recipe = world.recipe();
  for (const EdgeInfo& kind : recipe.edges()) check_kind(world, kind, region);
  for (const Bridge& bridge : find_bridges(world, region)) {
    require(std::isfinite(bridge.position.x + bridge.direction.y + bridge.length),
            "bridges are finite");
  }
}

void check_same_board(const WorldView& world, const WorldView& other, Region region) {
  require(planes_of(world, region) == planes_of(other, region), "the same board");
  require(world.read_scatter(scatter_part(region)) == other.read_scatter(scatter_part(region)),
          "the same items");
}

void check_same_knowledge(const WorldView& world, const WorldView& other, int player,
                          Region region) {
  const std::vector<Visibility> fog = world.read_fog(player, region);
  require(fog == other.read_fog(player, region), "the same fog");
  if (std::ranges::max(fog) == Visibility::unseen) return;
  const Snapshot known = world.known_view(player);
  const Snapshot other_known = other.known_view(player);
  check_same_board(known, other_known, region);
  require(known.hash(region) == other_known.hash(region), "the same values are known");

  const auto live = planes_of(world, region);
  const auto seen = planes_of(known, region);
  for (std::size_t plane = 0; plane < live.size(); ++plane) {
    for (std::size_t i = 0; i < fog.size(); ++i) {
      require(fog[i] != Visibility::visible || seen[plane][i] == live[plane][i],
              "visible cells are known as they are");
    }
  }
}

void check_board_changes(const WorldView& before, const WorldView& after, const Changes& changes) {
  const Recipe recipe = after.recipe();
  const Region map = after.grid().bounds();
  for (std::size_t index = 0; index < recipe.classes().size(); ++index) {
    const std::string& name = recipe.classes()[index].name;
    std::vector<std::uint8_t> members = before.read_class(name, map);
    for (const ClassChange& change : changes.classes) {
      if (change.cell_class != index) continue;
      require(
          std::exchange(members[map.index(change.cell)], change.to.index()) == change.from.index(),
          "a change of class starts from what was there");
    }
    require(members == after.read_class(name, map), "each change of class is listed");
  }
  for (std::size_t index = 0; index < recipe.layers().size(); ++index) {
    const LayerInfo& layer = recipe.layers()[index];
    if (layer.owners == 0) continue;
    std::vector<int> owners = before.read_owners(layer.name, map);
    for (const Capture& capture : changes.captures) {
      if (capture.layer == index) owners[map.index(capture.cell)] = capture.to;
    }
    require(owners == after.read_owners(layer.name, map), "each capture is listed");
  }
  for (std::size_t index = 0; index < recipe.edges().size(); ++index) {
    const std::string& name = recipe.edges()[index].name;
    std::set<EdgeKey> edges = edge_set(before, name, map);
    for (const EdgeChange& change : changes.edges) {
      if (change.kind != index) continue;
      require(change.added ? edges.insert(key_of(change.edge)).second
                           : edges.erase(key_of(change.edge)) == 1,
              "a change of an edge changes something");
    }
    require(edges == edge_set(after, name, map), "each change of an edge is listed");
  }
}

}  // namespace ecotone::fuzz
