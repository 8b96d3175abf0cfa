#include <algorithm>
#include <cstddef>
#include <map>
#include <span>
#include <utility>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "ecotone/tiles.hpp"
#include "grid/checks.hpp"
#include "grid/clip.hpp"
#include "tiles/lines.hpp"
#include "tiles/stale_regions.hpp"
#include "tiles/tile_group.hpp"
#include "tiles/transitions.hpp"

namespace ecotone {

using namespace detail;
using tiles::TileGroup;

class TileMatcher::Layer {
 public:
  Layer(const Recipe& recipe, const TileSetInfo& tile_set, const TileLayerOptions& options)
      : recipe_(recipe), grid_(recipe.grid()), options_(options), transitions_(tile_set) {
    switch (options.content) {
      case TileContent::biomes:
      case TileContent::tiles: add_members(tile_set); break;
      case TileContent::scatter:
        for (const ScatterInfo& scatter : recipe.scatters()) add_name(scatter.name, tile_set);
        break;
      case TileContent::edges:
        item_ = index_of(recipe.edges(), "kind of edge", options.edge_kind);
        add_name(options.edge_kind, tile_set);
        break;
      case TileContent::rivers: add_name("river", tile_set); break;
    }
  }

  [[nodiscard]] const std::vector<std::string>& missing_names() const { return missing_; }

  [[nodiscard]] std::vector<std::int32_t> read(const WorldView& world, Region region) const {
    if (world.grid() != grid_) refuse_world();
    if (checked_area(grid_, region) == 0) return {};
    const Region window = with_margin(grid_, region, reach_);
    if (options_.content == TileContent::edges || options_.content == TileContent::rivers) {
      const tiles::Lines lines = read_lines(world, window);
      const TileGroup* group = group_for(0);
      return choose(region, [&](Cell cell) {
        if (group == nullptr) return no_tile;
        return variant(match_lines({grid_.shape(), window, cell}, lines, *group), *group, cell);
      });
    }
    const std::vector<const TileGroup*> groups = options_.content == TileContent::scatter
                                                     ? read_scatter(world, window)
                                                     : read_members(world, window);
    return choose(region, [&](Cell cell) {
      const TileGroup* group = groups[window.index(cell)];
      if (group == nullptr) return no_tile;
      return variant(&transitions_.match({grid_.shape(), window, cell}, groups), *group, cell);
    });
  }

  [[nodiscard]] std::optional<std::vector<Region>> stale(const Changes& changes,
                                                         Region area) const {
    checked_area(grid_, area);
    if (changes.everything || is_stale(changes.everywhere)) return std::nullopt;
    // A river's cell also decides what enters the cell downstream.
    const bool rivers = options_.content == TileContent::rivers;
    tiles::StaleRegions regions(grid_, area, reach_ + (rivers ? 1 : 0));
    if (rivers) {
      for (const Region chunk : changes.stale_water) regions.add(chunk);
      for (const Region chunk : changes.stale_heights) regions.add(chunk);
    } else if (options_.content == TileContent::scatter) {
      for (const Region chunk : changes.stale_scatter) regions.add(chunk);
    } else if (options_.content == TileContent::edges) {
      for (const EdgeChange& change : changes.edges) {
        if (change.kind != item_) continue;
        regions.add(change.edge.a);
        regions.add(change.edge.b);
      }
    } else if (shows_class()) {
      for (const ClassChange& change : changes.classes) {
        if (change.cell_class == item_) regions.add(change.cell);
      }
    } else {
      for (const BiomeChange& change : changes.biomes) regions.add(change.cell);
    }
    return regions.finish();
  }

 private:
  [[noreturn]] static void refuse_world() {
    fail(ErrorKind::argument, "the tile matcher was made for another recipe");
  }

  [[nodiscard]] const TileGroup* group_for(std::size_t item, std::size_t pick = 0) const {
    if (item >= choices_.size() || pick >= choices_[item].size()) refuse_world();
    return choices_[item][pick];
  }

  [[nodiscard]] bool shows_class() const { return !options_.cell_class.empty(); }

  [[nodiscard]] bool is_stale(const Everywhere& everywhere) const {
    switch (options_.content) {
      case TileContent::scatter: return everywhere.scatter;
      case TileContent::edges: return everywhere.edges;
      case TileContent::rivers: return everywhere.water || everywhere.heights;
      case TileContent::biomes:
      case TileContent::tiles: break;
    }
    return shows_class() ? everywhere.classes : everywhere.biomes;
  }

  const TileGroup* find_group(const std::string& name, const TileSetInfo& tile_set) {
    const auto [entry, added] = groups_.try_emplace(name);
    std::optional<TileGroup>& group = entry->second;
    if (added) group = TileGroup::named(name, tile_set, grid_.shape());
    if (group && group->terrain() != no_terrain) reach_ = 1;
    return group ? &*group : nullptr;
  }

  void note_missing(const std::string& name) {
    if (std::ranges::find(missing_, name) == missing_.end()) missing_.push_back(name);
  }

  void add_name(const std::string& name, const TileSetInfo& tile_set) {
    choices_.push_back({find_group(name, tile_set)});
    if (choices_.back().front() == nullptr) note_missing(name);
  }

  void add_members(const TileSetInfo& tile_set) {
    if (shows_class()) item_ = index_of(recipe_.classes(), "class", options_.cell_class);
    for (const BiomeInfo& member :
         shows_class() ? std::span(recipe_.classes()[item_].members) : recipe_.biomes()) {
      const bool by_tiles = options_.content == TileContent::tiles && !member.tiles.empty();
      std::vector<const TileGroup*>& choice = choices_.emplace_back();
      for (const std::string& name : by_tiles ? names_of(member.tiles) : std::vector{member.name}) {
        const TileGroup* group = find_group(name, tile_set);
        choice.push_back(group != nullptr ? group : find_group(member.name, tile_set));
        // A class's fallback, such as "none", usually has no tile on purpose.
        const bool optional = shows_class() && member.when.empty() && name == member.name;
        if (choice.back() == nullptr && !optional) note_missing(name);
      }
    }
  }

  [[nodiscard]] std::vector<const TileGroup*> read_members(const WorldView& world,
                                                           Region window) const {
    const std::vector<std::uint8_t> members =
        shows_class() ? world.read_class(options_.cell_class, window) : world.read_biomes(window);
    std::vector<std::uint32_t> picks(members.size());
    if (options_.content == TileContent::tiles) {
      if (shows_class()) {
        picks = world.read_class_tiles(options_.cell_class, window);
      } else {
        world.read_tiles(window, picks);
      }
    }
    std::vector<const TileGroup*> groups(members.size());
    for (std::size_t i = 0; i < groups.size(); ++i) groups[i] = group_for(members[i], picks[i]);
    return groups;
  }

  [[nodiscard]] std::vector<const TileGroup*> read_scatter(const WorldView& world,
                                                           Region window) const {
    std::vector<const TileGroup*> groups(window.area());
    for (const ScatterItem& item : world.read_scatter(window)) {
      const TileGroup*& group = groups[window.index(item.cell)];
      if (group == nullptr) group = group_for(item.scatter);
    }
    return groups;
  }

  [[nodiscard]] tiles::Lines read_lines(const WorldView& world, Region window) const {
    if (options_.content == TileContent::rivers) return tiles::read_river_lines(world, window);
    return {.shape = recipe_.edges()[item_].shape,
            .masks = world.read_edge_masks(options_.edge_kind, window)};
  }

  /// A terrain has the same variant in every copy of a wrapping map.
  [[nodiscard]] std::int32_t variant(const tiles::Variants* variants, const TileGroup& group,
                                     Cell cell) const {
    if (variants == nullptr) return no_tile;
    return variants->choose(group.terrain() != no_terrain ? checked_cell(grid_, cell) : cell);
  }

  template <class TileAt>
  [[nodiscard]] static std::vector<std::int32_t> choose(Region region, TileAt tile_at) {
    std::vector<std::int32_t> chosen;
    chosen.reserve(region.area());
    for (std::int32_t row = 0; row < region.height; ++row) {
      for (std::int32_t column = 0; column < region.width; ++column) {
        chosen.push_back(tile_at(Cell{region.x + column, region.y + row}));
      }
    }
    return chosen;
  }

  Recipe recipe_;
  Grid grid_;
  TileLayerOptions options_;
  tiles::Transitions transitions_;
  /// The index of the class, or of the kind of edge.
  std::size_t item_ = 0;
  /// 1 if tiles depend on their neighbours.
  int reach_ = 0;
  std::map<std::string, std::optional<TileGroup>> groups_;
  /// For each biome or member, a group for each of its tiles. Scatters and lines have one each.
  std::vector<std::vector<const TileGroup*>> choices_;
  std::vector<std::string> missing_;
};

TileMatcher::TileMatcher(const Recipe& recipe, const TileSetInfo& tile_set,
                         const TileLayerOptions& layer) {
  const StandardFloats floats;
  tiles::check_tile_set(tile_set);
  layer_ = std::make_shared<const Layer>(recipe, tile_set, layer);
}

std::vector<std::int32_t> TileMatcher::read(const WorldView& world, Region region) const {
  const StandardFloats floats;
  return layer_->read(world.snapshot(), region);
}

std::optional<std::vector<Region>> TileMatcher::stale(const Changes& changes, Region area) const {
  return layer_->stale(changes, area);
}

const std::vector<std::string>& TileMatcher::missing_names() const {
  return layer_->missing_names();
}

}  // namespace ecotone
