#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <vector>

#include "ecotone/runtime.hpp"
#include "export/picture/canvas.hpp"

namespace ecotone::detail::exporting::picture {

/// A scattered item in a picture.
struct SpriteItem {
  ScatterShape shape = ScatterShape::tree;
  Color color{};
  /// Where it stands, in pixels.
  Vec foot{};
  /// Pixels for each unit of its mesh.
  float size = 1;
  // These three are as in `PlacedItem`.
  float rotation = 0;
  float snow = 0;
  Rgb tint{1, 1, 1};
};

/// Draws scattered items with sprites that are rendered from their meshes, seen from the south and
/// lit from the west. Items of about the same size, rotation and snow share a sprite.
class Sprites {
 public:
  /// No sprite reaches further from its foot than this many times its `size`.
  static constexpr float reach = 1.3F;

  /// Renders the sprites that these items need, and frees the others.
  void set_items(std::vector<SpriteItem> items, Executor& executor);
  void paint(Canvas& canvas) const;

 private:
  struct Key {
    ScatterShape shape;
    std::array<std::uint8_t, 3> color;
    int size_step;
    int rotation_step;
    int snow_step;

    friend auto operator<=>(const Key&, const Key&) = default;
  };

  struct Sprite {
    int width = 0;
    int height = 0;
    /// In texels.
    Vec foot{};
    float texels_per_unit = 1;
    /// With premultiplied alpha. The outermost texels are transparent.
    std::vector<Rgba> texels{};
  };

  [[nodiscard]] static Sprite render(const Key& key);
  static void paint_item(Canvas& canvas, const SpriteItem& item, const Sprite& sprite);

  std::map<Key, Sprite> sprites_;
  /// From the back to the front.
  std::vector<std::pair<SpriteItem, const Sprite*>> items_;
  float largest_ = 0;
};

}  // namespace ecotone::detail::exporting::picture
