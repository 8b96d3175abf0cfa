#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "ecotone/export.hpp"
#include "export/picture/canvas.hpp"
#include "grid/geometry.hpp"

namespace ecotone::detail::exporting::picture {

enum class Look {
  map,
  /// The texture of a model, which has its own lighting, water and scatter.
  bare,
};

/// A cell relative to a corner just above and left of the picture. The corner's coordinates are
/// even, which keeps hex parity, and local coordinates stay small a billion cells out.
struct LocalCell {
  int column = 0;
  int row = 0;
};

/// The offset to a touching cell: in columns and rows, and in map units.
struct Step {
  LocalCell by{};
  Vec way{};
};

inline LocalCell operator+(LocalCell cell, const Step& step) {
  return {cell.column + step.by.column, cell.row + step.by.row};
}

/// Where cells lie in a picture. Positions are in cells, from the centre of local cell (0, 0).
class Layout {
 public:
  /// Cells this far outside the region can show in the picture.
  static constexpr int margin = 4;

  /// The default scale fills a square of about `usual_side` pixels.
  Layout(const Grid& grid, const ExportOptions& options, int usual_side);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] Region region() const { return region_; }
  /// Pixels between neighbouring centres.
  [[nodiscard]] float scale() const { return scale_; }
  [[nodiscard]] std::int64_t width() const { return width_; }
  [[nodiscard]] std::int64_t height() const { return height_; }
  /// Where position (0, 0) lies on the map.
  [[nodiscard]] Point origin() const;

  [[nodiscard]] std::int64_t x_of(int column) const { return corner_x_ + column; }
  [[nodiscard]] std::int64_t y_of(int row) const { return corner_y_ + row; }
  /// For a cell in or near the region.
  [[nodiscard]] LocalCell to_local(Cell cell) const {
    return {static_cast<int>(cell.x - corner_x_), static_cast<int>(cell.y - corner_y_)};
  }
  /// Each copy of a cell within `margin` of the region. A map that wraps may have several.
  [[nodiscard]] std::vector<LocalCell> copies_of(Cell cell) const;
  [[nodiscard]] std::vector<LocalCell> copies_in_region(Cell cell) const;
  [[nodiscard]] bool in_region(LocalCell local) const;

  [[nodiscard]] Vec to_pixel(Vec position) const { return (position - first_pixel_) * scale_; }
  /// The position of a pixel's centre.
  [[nodiscard]] Vec position(int x, int y) const {
    return first_pixel_ +
           Vec{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F} * (1 / scale_);
  }

  [[nodiscard]] Vec centre(LocalCell local) const {
    const Vec plain{static_cast<float>(local.column), static_cast<float>(local.row)};
    switch (grid_.shape()) {
      case GridShape::hex: return {plain.x + shift(local.row), plain.y * hex_spacing};
      case GridShape::hex_flat: return {plain.x * hex_spacing, plain.y + shift(local.column)};
      default: return plain;
    }
  }

  /// For a position that is not negative.
  [[nodiscard]] LocalCell nearest(Vec position) const {
    switch (grid_.shape()) {
      case GridShape::hex: return nearest_pointy(position);
      case GridShape::hex_flat: {
        const LocalCell turned = nearest_pointy({position.y, position.x});
        return {turned.row, turned.column};
      }
      default: return {round_down(position.x + 0.5F), round_down(position.y + 0.5F)};
    }
  }

  /// To the cells that share an edge or a corner; those that share an edge come first.
  [[nodiscard]] std::span<const Step> steps(LocalCell from) const {
    return steps_[(grid_.shape() == GridShape::hex_flat ? from.column : from.row) & 1];
  }
  [[nodiscard]] std::size_t edges() const { return grid_.shape() == GridShape::square ? 4 : 6; }

 private:
  static constexpr auto hex_spacing = static_cast<float>(hex_pitch);

  static float shift(int line) { return 0.5F * static_cast<float>(line & 1); }
  static int round_down(float positive) { return static_cast<int>(positive); }

  static LocalCell nearest_pointy(Vec position) {
    const int row = round_down(position.y * (1 / hex_spacing));
    const LocalCell above{round_down(position.x - shift(row) + 0.5F), row};
    const LocalCell below{round_down(position.x - shift(row + 1) + 0.5F), row + 1};
    const auto squared_distance = [&](LocalCell local) {
      const Vec away = position - Vec{static_cast<float>(local.column) + shift(local.row),
                                      static_cast<float>(local.row) * hex_spacing};
      return dot(away, away);
    };
    return squared_distance(above) <= squared_distance(below) ? above : below;
  }

  void find_steps();

  Grid grid_;
  Region region_;
  std::int64_t corner_x_;
  std::int64_t corner_y_;
  float scale_ = 1;
  Vec first_pixel_;
  std::int64_t width_ = 0;
  std::int64_t height_ = 0;
  std::array<std::vector<Step>, 2> steps_;
};

/// The cells under some rows of pixels, with a margin on every side.
class Window {
 public:
  Window(const Layout& layout, int top, int bottom);

  /// In pixels.
  [[nodiscard]] int top() const { return top_; }
  [[nodiscard]] int bottom() const { return bottom_; }
  /// The part that is on the map.
  [[nodiscard]] Region cells() const { return cells_; }
  [[nodiscard]] int columns() const { return columns_; }
  [[nodiscard]] int first_row() const { return first_row_; }
  [[nodiscard]] int end_row() const { return end_row_; }
  [[nodiscard]] std::size_t size() const { return index({0, end_row_}); }

  /// An index into an array over the window.
  [[nodiscard]] std::size_t index(LocalCell local) const {
    return static_cast<std::size_t>(local.row - first_row_) * static_cast<std::size_t>(columns_) +
           static_cast<std::size_t>(local.column);
  }
  /// An index into an array over `cells()`. Off the map, it is that of the nearest cell.
  [[nodiscard]] std::size_t cell_index(LocalCell local) const {
    const int column = std::clamp(local.column - first_cell_.column, 0, cells_.width - 1);
    const int row = std::clamp(local.row - first_cell_.row, 0, cells_.height - 1);
    return static_cast<std::size_t>(row) * static_cast<std::size_t>(cells_.width) +
           static_cast<std::size_t>(column);
  }

 private:
  int top_;
  int bottom_;
  int columns_;
  int first_row_;
  int end_row_;
  Region cells_;
  LocalCell first_cell_;
};

}  // namespace ecotone::detail::exporting::picture
