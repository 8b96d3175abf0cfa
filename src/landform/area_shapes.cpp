// The borders, centres and routes of areas, and growth within them.
#include <queue>
#include <tuple>

#include "grid/cell_random.hpp"
#include "landform/area_map.hpp"
#include "landform/disjoint_sets.hpp"
#include "landform/followers.hpp"
#include "landform/generated_only.hpp"

namespace ecotone::detail::landform {
namespace {

/// Where two areas touch.
struct AreaBorder {
  std::int32_t one = 0;
  std::int32_t other = 0;
  /// On both sides.
  std::vector<CellIndex> cells{};
  CellIndex middle = 0;
  /// Too short for a route to cross well.
  bool narrow = false;
  /// As `border_rank` gives it.
  float rank = 0;
};

/// The borders from this rank up join all areas.
constexpr float joining_rank = 0.5F;

/// An area that is its own image has a centre, and a peak, in each part.
PartList<CellIndex> images_in_area(const MapGraph& map, const AreaMap& areas, CellIndex cell) {
  PartList<CellIndex> images;
  images.push_back(cell);
  for (int part = 1; part < map.symmetry().parts(); ++part) {
    const CellIndex image = map.image(part, cell);
    if (areas.of_cell[image] == areas.of_cell[cell]) images.add_once(image);
  }
  return images;
}

class AreaShapes {
 public:
  explicit AreaShapes(const WholeMapCall& call)
      : call_(call),
        map_(call.graph()),
        positions_(call.grid),
        areas_(find_areas(map_, call.inputs[0].flattened())) {}

  [[nodiscard]] WholeMapResult borders() const {
    std::vector<float> ranks(areas_.of_cell.size(), 1);
    std::vector<CellIndex> cells;
    for (const AreaBorder& border : ranked_borders()) {
      for (const CellIndex cell : border.cells) {
        if (ranks[cell] == 1) cells.push_back(cell);
        // Where borders meet, the lowest goes on to the end, so that two ranges join.
        ranks[cell] = std::min(ranks[cell], border.rank);
      }
    }
    const std::vector<CellIndex> nearest = nearest_sources(map_, positions_, std::move(cells));
    const Map rank = Map::computed(call_.layout(), *call_.executor, [&](CellIndex cell) {
      return nearest[cell] < 0 ? 1 : ranks[nearest[cell]];
    });
    // The border itself lies half a cell beyond its cells.
    return {{distances(nearest, 0.5), rank}};
  }

  [[nodiscard]] WholeMapResult centres() const {
    return {{distances(ways_from(area_centres(map_, positions_, areas_)).centre, 0)}};
  }

  [[nodiscard]] WholeMapResult routes(float closed) const {
    const std::vector<CellIndex> centres = area_centres(map_, positions_, areas_);
    const Ways ways = ways_from(centres);
    std::vector<bool> on_route(areas_.of_cell.size());
    const auto mark = [&](CellIndex cell) {
      for (int part = 0; part < map_.symmetry().parts(); ++part)
        on_route[map_.image(part, cell)] = true;
    };
    const auto walk_home = [&](CellIndex cell) {
      for (; !on_route[cell]; cell = step_home(ways, cell)) mark(cell);
    };
    for (const AreaBorder& border : ranked_borders()) {
      if (border.rank < closed || (border.narrow && border.rank < joining_rank)) continue;
      walk_home(border.middle);
      walk_home(across(border));
    }
    const ChunkLayout layout = call_.layout();
    for (const CellIndex centre : centres) {
      for (const CellIndex twin : images_in_area(map_, areas_, centre)) {
        for (const Cell cell : call_.grid.line(layout.cell(centre), layout.cell(twin)))
          mark(layout.index(cell));
      }
    }
    std::vector<CellIndex> cells;
    for (CellIndex cell = 0; cell < map_.size(); ++cell) {
      if (on_route[cell]) cells.push_back(cell);
    }
    return {{distances(nearest_sources(map_, positions_, std::move(cells)), 0)}};
  }

 private:
  /// For each cell, the centre of its area and the steps from there within the area.
  struct Ways {
    std::vector<CellIndex> centre;
    std::vector<std::int32_t> steps;
  };

  [[nodiscard]] std::int32_t area(CellIndex cell) const { return areas_.of_cell[cell]; }

  [[nodiscard]] Map distances(const std::vector<CellIndex>& to, double more) const {
    const auto beyond_all = static_cast<float>(call_.grid.size().width + call_.grid.size().height);
    return Map::computed(call_.layout(), *call_.executor, [&](CellIndex cell) {
      return to[cell] < 0 ? beyond_all
                          : static_cast<float>(positions_.distance(cell, to[cell]) + more);
    });
  }

  [[nodiscard]] Ways ways_from(std::span<const CellIndex> centres) const {
    Ways ways{std::vector<CellIndex>(areas_.of_cell.size(), -1),
              std::vector<std::int32_t>(areas_.of_cell.size())};
    std::vector<CellIndex> found;
    for (const CellIndex centre : centres) {
      for (const CellIndex cell : images_in_area(map_, areas_, centre))
        found.push_back(ways.centre[cell] = cell);
    }
    for (std::size_t i = 0; i < found.size(); ++i) {
      const CellIndex cell = found[i];
      for (const Link link : map_.links(cell)) {
        const CellIndex other = cell + link.offset;
        if (ways.centre[other] >= 0 || area(other) != area(cell)) continue;
        ways.centre[other] = ways.centre[cell];
        ways.steps[other] = ways.steps[cell] + 1;
        found.push_back(other);
      }
    }
    for (const CellIndex cell : found) {
      for (const CellIndex twin : images_in_area(map_, areas_, ways.centre[cell])) {
        if (positions_.squared_distance(cell, twin) <
            positions_.squared_distance(cell, ways.centre[cell]))
          ways.centre[cell] = twin;
      }
    }
    return ways;
  }

  /// The cell itself at a centre.
  [[nodiscard]] CellIndex step_home(const Ways& ways, CellIndex cell) const {
    const auto order = [&](CellIndex at) {
      return std::tuple(ways.steps[at], positions_.squared_distance(at, ways.centre[at]),
                        map_.first(at));
    };
    CellIndex best = cell;
    for (const Link link : map_.links(cell)) {
      const CellIndex other = cell + link.offset;
      if (area(other) == area(cell) && order(other) < order(best)) best = other;
    }
    return best;
  }

  /// A neighbour of the border's middle, on its other side.
  [[nodiscard]] CellIndex across(const AreaBorder& border) const {
    const std::int32_t far_side = area(border.middle) == border.one ? border.other : border.one;
    CellIndex best = -1;
    for (const Link link : map_.sides(border.middle)) {
      const CellIndex other = border.middle + link.offset;
      if (area(other) == far_side && (best < 0 || map_.wins_tie(other, best))) best = other;
    }
    return best;
  }

  [[nodiscard]] std::vector<AreaBorder> find_borders() const {
    std::vector<std::array<std::int32_t, 3>> touches;
    for (CellIndex cell = 0; cell < map_.size(); ++cell) {
      for (const Link link : map_.sides(cell)) {
        const auto [low, high] = std::minmax({area(cell), area(cell + link.offset)});
        if (low == high || low == no_area) continue;
        const std::array touch{low, high, cell};
        if (touches.empty() || touches.back() != touch) touches.push_back(touch);
      }
    }
    sort_unique(touches);
    std::vector<AreaBorder> borders;
    for (const auto& [one, other, cell] : touches) {
      if (borders.empty() || borders.back().one != one || borders.back().other != other)
        borders.push_back({one, other});
      borders.back().cells.push_back(cell);
    }
    for (AreaBorder& border : borders) {
      border.middle = positions_.middle_of(map_, border.cells);
      const std::int32_t smaller = std::min(areas_.sizes[border.one], areas_.sizes[border.other]);
      // A round area's border with each of six neighbours has about 1.3 √size cells.
      border.narrow = static_cast<double>(border.cells.size()) < 0.7 * std::sqrt(smaller);
    }
    return borders;
  }

  /// Kruskal's algorithm picks a random spanning tree of the areas, which gets the high ranks.
  [[nodiscard]] std::vector<AreaBorder> ranked_borders() const {
    std::vector<AreaBorder> borders = find_borders();
    const auto bits = [&](const AreaBorder& border) {
      return hash_of(call_.seed, Draw::border, map_.first(border.middle));
    };
    const auto order = [&](const AreaBorder& border) {
      return std::pair(border.narrow, bits(border));
    };
    std::ranges::stable_sort(borders, {}, order);
    DisjointSets joined(areas_.sizes.size());
    // The images of a border have the same order, and are decided together.
    for (auto first = borders.begin(); first != borders.end();) {
      const auto end = std::find_if(first, borders.end(), [&](const AreaBorder& border) {
        return order(border) != order(*first);
      });
      for (AreaBorder& border : std::span(first, end)) {
        const bool joins = joined.find(border.one) != joined.find(border.other);
        const auto drawn = static_cast<float>(bits(border) & 0xffff) * 0x1p-16F;
        border.rank = (drawn + (joins ? 1.0F : 0.0F)) * joining_rank;
      }
      for (; first != end; ++first) joined.join(first->one, first->other);
    }
    return borders;
  }

  const WholeMapCall& call_;
  MapGraph map_;
  CellPositions positions_;
  AreaMap areas_;
};

}  // namespace

// Each takes its call by value, as a `WholeMapAlgorithm` must.
// NOLINTBEGIN(performance-unnecessary-value-param)
WholeMapResult run_borders(WholeMapCall call) { return AreaShapes(call).borders(); }
WholeMapResult run_centres(WholeMapCall call) { return AreaShapes(call).centres(); }
WholeMapResult run_routes(WholeMapCall call) { return AreaShapes(call).routes(call.settings[0]); }

WholeMapResult run_growth(WholeMapCall call) {
  const MapGraph map = call.graph();
  const std::vector<float> values = call.inputs[0].flattened();
  const AreaMap areas = find_areas(map, call.inputs[1].flattened());
  // Ties go the same way in matching areas.
  const auto priority = [&](CellIndex cell) {
    return std::tuple(values[cell], map.first(cell), cell);
  };
  std::vector<CellIndex> peaks(areas.sizes.size(), -1);
  for (CellIndex cell = 0; cell < map.size(); ++cell) {
    const std::int32_t area = areas.of_cell[cell];
    if (area != no_area && (peaks[area] < 0 || priority(cell) > priority(peaks[area])))
      peaks[area] = cell;
  }
  constexpr float unreached = 1;
  std::vector<float> order(values.size(), unreached);
  std::priority_queue<std::tuple<float, CellIndex, CellIndex>> shore;
  const auto reach = [&](CellIndex cell) {
    for (const CellIndex image : images_in_area(map, areas, cell)) order[image] = 0;
    shore.push(priority(cell));
  };
  for (const CellIndex peak : peaks) {
    const std::int32_t area = areas.of_cell[peak];
    reach(peak);
    for (double taken = 0; !shore.empty();) {
      const CellIndex cell = std::get<2>(shore.top());
      shore.pop();
      const float share = std::min(static_cast<float>(taken / areas.sizes[area]), 0x1.fffffep-1F);
      for (const CellIndex image : images_in_area(map, areas, cell)) {
        order[image] = share;
        ++taken;
      }
      for (const Link link : map.sides(cell)) {
        const CellIndex other = cell + link.offset;
        if (order[other] == unreached && areas.of_cell[other] == area) reach(other);
      }
    }
  }
  return {{chunked(call, order)}};
}
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace ecotone::detail::landform
