#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ecotone/export.hpp"

/// The picture of `write_png`, drawn into memory for a screen; link `ecotone::export`.
namespace ecotone {

/// What the colours of a layer stand for. It has either `keys` or a `ramp`.
struct Legend {
  struct Key {
    std::string name{};
    Color color{};
  };

  /// The biomes, or the members of a class.
  std::vector<Key> keys{};
  /// Evenly spaced colours, from that of `range.min` to that of `range.max`.
  std::vector<Color> ramp{};
  ValueRange range{};
};

enum class PictureText {
  drawn,  ///< As in a file: sources are named, and a layer has its legend under the map.
  /// For a program that writes its own. A layer's ramp then spans the whole of a map of up to a
  /// million cells, so that it stays the same as the region moves.
  left_out,
};

/// It keeps its textures and sprites, so a second frame is quicker than the first. Use it from one
/// thread at a time.
class MapPicture {
 public:
  /// Takes the options of `write_png`, and refuses what that would.
  MapPicture(const WorldView& world, ExportOptions options, PictureText text = PictureText::drawn);
  MapPicture(MapPicture&&) noexcept;
  MapPicture& operator=(MapPicture&&) noexcept;
  ~MapPicture();

  /// Shows another moment, or another world with the same grid. A layer's ramp is fitted again, and
  /// a legend under the map may change the size.
  void set_world(const WorldView& world);

  [[nodiscard]] Size size() const;
  /// The position on the map of the picture's top left corner.
  [[nodiscard]] Point corner() const;
  /// Nothing for the terrain.
  [[nodiscard]] std::optional<Legend> legend() const;

  /// The rows from `top` up to `bottom`, as opaque sRGB with alpha.
  [[nodiscard]] std::vector<std::uint8_t> draw_rows(int top, int bottom);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace ecotone
