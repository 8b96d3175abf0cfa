#include "grid/symmetry.hpp"

#include <utility>

#include "base/fail.hpp"
#include "ecotone/limits.hpp"

namespace ecotone::detail::inline grid {
namespace {

bool turns_hexes(Symmetry kind) {
  return kind == Symmetry::third_turn || kind == Symmetry::sixth_turn;
}

std::int64_t wrapped_into(std::int64_t at, std::int32_t size, bool wraps) {
  return wraps && (at < 0 || at >= size) ? floor_mod(at, size) : at;
}

template <class Place>
int part_with_first_image(const MapSymmetry& symmetry, Place place) {
  int best = 0;
  Place first = place;
  for (int part = 1; part < symmetry.parts(); ++part) {
    const Place other = symmetry.image(part, place);
    if (std::pair(other.y, other.x) >= std::pair(first.y, first.x)) continue;
    first = other;
    best = part;
  }
  return best;
}

}  // namespace

MapSymmetry::MapSymmetry(const Grid& grid, Symmetry kind) : grid_(grid), kind_(kind) {
  if (kind == Symmetry::none) return;
  check_grid();
  const GridShape shape = grid.shape();
  const auto [width, height] = grid.size();
  const auto add = [&](const Matrix& matrix) { matrices_.at(parts_++) = matrix; };
  matrices_[0] = {2, 0, 0, 2};
  if (turns_hexes(kind)) {
    const Fine middle = fine_of({(width - 1) / 2, (height - 1) / 2});
    twice_centre_ = {2 * middle.x, 2 * middle.y};
    const std::int64_t up = shape == GridShape::hex ? -1 : -3;
    const std::int64_t down = shape == GridShape::hex ? 3 : 1;
    // The cosine and the sine's sign of each sixth of a turn.
    constexpr std::array<std::array<std::int64_t, 2>, 5> sixths{
        {{1, 1}, {-1, 1}, {-2, 0}, {-1, -1}, {1, -1}}};
    const std::size_t stride = kind == Symmetry::sixth_turn ? 1 : 2;
    for (std::size_t i = stride - 1; i < sixths.size(); i += stride)
      add({sixths[i][0], sixths[i][1] * up, sixths[i][1] * down, sixths[i][0]});
  } else if (kind == Symmetry::half_turn) {
    twice_centre_ = fine_of({width - 1, height - 1});
    add({-2, 0, 0, -2});
  } else {
    // A mirror must take shifted rows or columns of hexes to shifted ones.
    twice_centre_ = fine_of({shape == GridShape::hex_flat ? (width - 1) / 2 * 2 : width - 1,
                             shape == GridShape::hex ? (height - 1) / 2 * 2 : height - 1});
    if (kind != Symmetry::mirror_y) add({-2, 0, 0, 2});
    if (kind != Symmetry::mirror_x) add({2, 0, 0, -2});
    if (kind == Symmetry::mirror_xy) add({-2, 0, 0, -2});
  }
  // If any cell has no partner, one beside a corner of the map has none.
  all_in_play_ = false;
  bool all = true;
  for (const std::int32_t y : {0, std::min(1, height - 1), height - 1}) {
    for (const std::int32_t x : {0, std::min(1, width - 1), width - 1})
      all = all && in_play({x, y});
  }
  all_in_play_ = all;
}

void MapSymmetry::check_grid() const {
  const std::string_view name = to_string(kind_);
  if (!grid_.finite())
    fail(ErrorKind::argument, "an infinite world has no middle, so it cannot be '{}'", name);
  if (turns_hexes(kind_) && grid_.shape() == GridShape::square)
    fail(ErrorKind::argument, "'{}' needs hexes; squares can have a half turn or mirrors", name);
  if (turns_hexes(kind_) && grid_.wraps_x())
    fail(ErrorKind::argument, R"(a '{}' map cannot wrap; set wrap = "none" too)", name);
  if (kind_ != Symmetry::half_turn || grid_.shape() == GridShape::square) return;
  const bool pointy = grid_.shape() == GridShape::hex;
  Size nearest = grid_.size();
  std::int32_t& side = pointy ? nearest.height : nearest.width;
  if (side % 2 == 0) return;
  ++side;
  if (std::int64_t{nearest.width} * nearest.height > limits::map_cells) side -= 2;
  fail(ErrorKind::argument,
       "a half turn of these hexes needs an even {}, which {}x{} lacks; the nearest size is {}x{}",
       pointy ? "height" : "width", grid_.size().width, grid_.size().height, nearest.width,
       nearest.height);
}

MapSymmetry::Fine MapSymmetry::fine_of(Cell cell) const {
  const std::int64_t x = cell.x;
  const std::int64_t y = cell.y;
  if (grid_.shape() == GridShape::hex) return {2 * x + (y & 1), 3 * y};
  if (grid_.shape() == GridShape::hex_flat) return {3 * x, 2 * y + (x & 1)};
  return {2 * x, 2 * y};
}

MapSymmetry::Fine MapSymmetry::moved(int part, Fine point) const {
  const Matrix& m = matrices_[static_cast<std::size_t>(part)];
  const std::int64_t x = 2 * point.x - twice_centre_.x;
  const std::int64_t y = 2 * point.y - twice_centre_.y;
  // The sums divide exactly.
  return {(2 * twice_centre_.x + m[0] * x + m[1] * y) >> 2,
          (2 * twice_centre_.y + m[2] * x + m[3] * y) >> 2};
}

Cell MapSymmetry::image(int part, Cell cell) const {
  if (part == 0) return cell;
  const auto [x, y] = moved(part, fine_of(cell));
  const GridShape shape = grid_.shape();
  // A shifted row's extra half cell is lost in the shift.
  const std::int64_t column = shape == GridShape::hex_flat ? x / 3 : x >> 1;
  const std::int64_t row = shape == GridShape::hex ? y / 3 : y >> 1;
  return {static_cast<std::int32_t>(wrapped_into(column, grid_.size().width, grid_.wraps_x())),
          static_cast<std::int32_t>(wrapped_into(row, grid_.size().height, grid_.wraps_y()))};
}

Corner MapSymmetry::image(int part, Corner corner) const {
  if (part == 0) return corner;
  const std::int64_t back = leads_onward(corner) ? 1 : 2;
  const auto zigzag = [](std::int64_t at) { return (at + 3 - floor_mod(at, 3)) / 3; };
  if (grid_.shape() == GridShape::hex) {
    const Fine to = moved(part, {corner.x, 3 * corner.y - back});
    corner = {to.x, zigzag(to.y)};
  } else if (grid_.shape() == GridShape::hex_flat) {
    const Fine to = moved(part, {3 * corner.x - back, corner.y});
    corner = {zigzag(to.x), to.y};
  } else {
    const Fine to = moved(part, {2 * corner.x - 1, 2 * corner.y - 1});
    corner = {(to.x + 1) >> 1, (to.y + 1) >> 1};
  }
  const Size size = corner_count(grid_);
  return {wrapped_into(corner.x, size.width, grid_.wraps_x()),
          wrapped_into(corner.y, size.height, grid_.wraps_y())};
}

Point MapSymmetry::unit() const {
  return {grid_.shape() == GridShape::hex_flat ? hex_pitch / 3 : 0.5,
          grid_.shape() == GridShape::hex ? hex_pitch / 3 : 0.5};
}

Point MapSymmetry::vector_before(int part, Point between_images) const {
  if (part == 0) return between_images;
  const Matrix& m = matrices_[static_cast<std::size_t>(part)];
  const auto half = [&](std::size_t i) { return static_cast<double>(m[i]) / 2; };
  const double aspect = unit().y / unit().x;
  // A turn or a reflection is undone by its transpose.
  const auto [x, y] = between_images;
  return {half(0) * x + half(2) * aspect * y, half(1) / aspect * x + half(3) * y};
}

Point MapSymmetry::centre() const {
  return {static_cast<double>(twice_centre_.x) / 2 * unit().x,
          static_cast<double>(twice_centre_.y) / 2 * unit().y};
}

bool MapSymmetry::in_play(Cell cell) const {
  if (all_in_play_) return true;
  const Region map{0, 0, grid_.size().width, grid_.size().height};
  for (int part = 0; part < parts_; ++part) {
    if (!map.contains(image(part, cell))) return false;
  }
  return true;
}

int MapSymmetry::part_to_first(Cell cell) const { return part_with_first_image(*this, cell); }
int MapSymmetry::part_to_first(Corner corner) const { return part_with_first_image(*this, corner); }

Cell MapSymmetry::first(Cell cell) const {
  return any() && in_play(cell) ? image(part_to_first(cell), cell) : cell;
}

PartList<Cell> MapSymmetry::images(Cell cell) const {
  PartList<Cell> cells;
  for (int part = 0; part < parts_; ++part) cells.add_once(image(part, cell));
  return cells;
}

std::vector<std::vector<int>> MapSymmetry::subgroups() const {
  if (kind_ == Symmetry::mirror_xy) return {{0, 1, 2, 3}, {0, 3}, {0, 1}, {0, 2}, {0}};
  if (kind_ == Symmetry::sixth_turn) return {{0, 1, 2, 3, 4, 5}, {0, 2, 4}, {0, 3}, {0}};
  if (kind_ == Symmetry::third_turn) return {{0, 1, 2}, {0}};
  if (any()) return {{0, 1}, {0}};
  return {{0}};
}

}  // namespace ecotone::detail::inline grid
