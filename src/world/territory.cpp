#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "evaluate/reading.hpp"
#include "grid/steps.hpp"
#include "state/factions.hpp"
#include "state/fog.hpp"

namespace ecotone {

using namespace detail;
using detail::recipe::MemoryKind;

namespace {

std::size_t owned_layer(const recipe::Spec& spec, std::string_view name) {
  const std::size_t layer = index_of(spec.layers, "layer", name);
  if (spec.layers[layer].owners == 0) {
    fail(ErrorKind::argument, "the layer '{0}' has no owners; set influence.{0}.owners", name);
  }
  return layer;
}

/// The owners of a region grown by `margin`; nobody owns what is off the map.
std::vector<int> owners_around(const state::State& state, std::string_view name, Region region,
                               std::int32_t margin) {
  const recipe::Spec& spec = state.spec();
  const std::size_t layer = owned_layer(spec, name);
  if (checked_area(spec.grid, region) == 0) return {};
  const Region window{0, 0, region.width + 2 * margin, region.height + 2 * margin};
  std::vector<int> owners(window.area(), nobody);
  const std::vector<ChunkSlice> slices = slices_of(spec.grid, region, margin);
  parallel_for(state.executor(), slices.size(), [&](std::size_t i) {
    const state::ChunkState& chunk = state.at(slices[i].chunk);
    if (!state.known && chunk.pushes_on(layer).empty() && !chunk.claims_on(layer)) return;
    std::array<int, chunk_cells> plane;
    evaluate::Evaluator(state).owners(layer, slices[i].chunk, plane.data());
    copy_slice(slices[i], plane.data(), owners.data(), static_cast<std::size_t>(window.width));
  });
  return owners;
}

int known_number(const state::State& known_view, recipe::MemoryId id, Cell wrapped) {
  const StandardFloats floats;
  const SharedPlane<float> known =
      evaluate::Evaluator(known_view).known_values(id, chunk_of(wrapped));
  return static_cast<int>(known->data()[index_in_chunk(wrapped)]);
}

/// Joins the cell edges between different owners into lines.
class BorderTracer {
 public:
  BorderTracer(const Grid& grid, Region region, std::vector<int> owners)
      : grid_(grid),
        region_(region),
        sides_(grid.shape() == GridShape::square ? 4 : 6),
        owners_(std::move(owners)),
        traced_(region.area()) {}

  std::vector<Border> trace() {
    std::vector<Border> borders;
    for (std::size_t i = 0; i < region_.area(); ++i) {
      const Cell cell = inner().cell(i);
      for (std::size_t side = 0; side < sides_ && owner(cell) != nobody; ++side) {
        const Side edge{cell, side};
        if (is_border(edge) && (traced_[i] >> side & 1U) == 0) borders.push_back(follow(edge));
      }
    }
    return borders;
  }

 private:
  /// Cells are relative to the region's corner, so that stepping outside it cannot overflow.
  struct Side {
    Cell cell;
    std::size_t side;

    friend bool operator==(const Side&, const Side&) = default;
  };

  [[nodiscard]] Region inner() const { return {0, 0, region_.width, region_.height}; }
  [[nodiscard]] int owner(Cell cell) const {
    return owners_[Region{-1, -1, region_.width + 2, region_.height + 2}.index(cell)];
  }
  [[nodiscard]] Cell across(Side edge) const {
    const Cell parity{edge.cell.x + (region_.x & 1), edge.cell.y + (region_.y & 1)};
    const Step step = steps_from(grid_.shape(), parity)[edge.side];
    return {edge.cell.x + step.x, edge.cell.y + step.y};
  }
  [[nodiscard]] bool is_border(Side edge) const { return owner(across(edge)) != owner(edge.cell); }

  /// The next edge of a border, clockwise for a `turn` of 1 and anticlockwise for `sides_ - 1`.
  /// Nothing where the border leaves the region.
  [[nodiscard]] std::optional<Side> next(Side edge, std::size_t turn) const {
    edge.side = (edge.side + turn) % sides_;
    while (!is_border(edge)) {
      edge = {across(edge), (edge.side + sides_ / 2 + turn) % sides_};
      if (!inner().contains(edge.cell)) return std::nullopt;
    }
    return edge;
  }

  [[nodiscard]] Point corner(Side edge, std::size_t end) const {
    return grid_.corners(
        {region_.x + edge.cell.x, region_.y + edge.cell.y})[(edge.side + end) % sides_];
  }

  Border follow(Side found) {
    Border border{.owner = owner(found.cell)};
    Side first = found;
    while (const std::optional<Side> before = next(first, sides_ - 1)) {
      first = *before;
      border.closed = first == found;
      if (border.closed) break;
    }
    for (Side edge = first;;) {
      traced_[inner().index(edge.cell)] |= static_cast<std::uint8_t>(1U << edge.side);
      border.points.push_back(corner(edge, 0));
      const std::optional<Side> after = next(edge, 1);
      if (!after) border.points.push_back(corner(edge, 1));
      if (!after || *after == first) return border;
      edge = *after;
    }
  }

  const Grid& grid_;
  Region region_;
  std::size_t sides_;
  std::vector<int> owners_;
  /// A bit for each side.
  std::vector<std::uint8_t> traced_;
};

}  // namespace

int WorldView::owner(std::string_view layer, Cell cell) const {
  const auto now = state();
  const recipe::Spec& spec = now->spec();
  const std::size_t index = owned_layer(spec, layer);
  cell = checked_cell(spec.grid, cell);
  const StandardFloats floats;
  if (now->known) return known_number(*now, {MemoryKind::owner, index}, cell);
  return state::find_owner(now->at(chunk_of(cell)), index, now->claim(index), index_in_chunk(cell));
}

std::optional<int> WorldView::claim(std::string_view layer, Cell cell) const {
  const auto now = state();
  const std::size_t index = owned_layer(now->spec(), layer);
  cell = checked_cell(now->spec().grid, cell);
  const int stored =
      now->known ? known_number(*now, {MemoryKind::claim, index}, cell)
                 : data_or_zeros(now->at(chunk_of(cell)).claims_on(index))[index_in_chunk(cell)];
  return stored != 0 ? std::optional(stored - state::claim_offset) : std::nullopt;
}

std::vector<int> WorldView::read_owners(std::string_view layer, Region region) const {
  return owners_around(*state(), layer, region, 0);
}

std::vector<Cell> WorldView::territory(std::string_view layer, int owner) const {
  const auto now = state();
  const recipe::Spec& spec = now->spec();
  const std::size_t index = owned_layer(spec, layer);
  if (owner < 0 || owner >= spec.layers[index].owners) {
    fail(ErrorKind::argument, "the owners of '{}' are 0 to {}, not {}", layer,
         spec.layers[index].owners - 1, owner);
  }
  const StandardFloats floats;
  std::vector<Cell> cells;
  std::vector<Chunk> chunks = now->known ? now->known->fog->places() : std::vector<Chunk>();
  now->chunks.for_each([&](const state::ChunkState& chunk) {
    if (chunk.push(index, owner) || chunk.claims_on(index)) chunks.push_back(chunk.chunk);
  });
  for (const Chunk chunk : chunks) {
    std::array<int, chunk_cells> owners;
    evaluate::Evaluator(*now).owners(index, chunk, owners.data());
    for (std::size_t i = 0; i < chunk_cells; ++i) {
      if (owners[i] == owner) cells.push_back(chunk.cell(i));
    }
  }
  std::ranges::sort(cells, {}, [](Cell cell) { return std::pair(cell.y, cell.x); });
  return cells;
}

std::vector<Border> WorldView::borders(std::string_view layer, Region region) const {
  const auto now = state();
  std::vector<int> owners = owners_around(*now, layer, region, 1);
  return BorderTracer(now->spec().grid, region, std::move(owners)).trace();
}

}  // namespace ecotone
