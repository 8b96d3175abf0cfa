#include "world/border_tracer.hpp"

#include <optional>

#include "grid/steps.hpp"

namespace ecotone::detail::world {
namespace {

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

std::vector<Border> trace_borders(const Grid& grid, Region region, std::vector<int> owners) {
  return BorderTracer(grid, region, std::move(owners)).trace();
}

}  // namespace ecotone::detail::world
