#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "binding/class.hpp"
#include "ecotone/error.hpp"
#include "ecotone/map_image.hpp"
#include "keys.hpp"
#include "objects.hpp"

namespace ecotone::godot {
namespace {

struct MapImageObject : Object {
  static constexpr const char* godot_name = "EcotoneNativeMapImage";

  [[nodiscard]] MapImage& started() {
    if (!image) refuse("the image has not been started");
    return *image;
  }

  std::optional<MapImage> image;
};

MapImageOptions read_image_options(const Dictionary& entries) {
  const auto to_bytes = [](Rgba color) {
    const auto byte = [](float share) {
      return static_cast<std::uint8_t>((share > 0 ? std::min(share * 510, 509.0F) + 1 : 0) / 2);
    };
    return Color{byte(color.r), byte(color.g), byte(color.b)};
  };
  MapImageOptions options;
  Keys keys(entries, "image");
  keys.take("pixels_per_cell", options.pixels_per_cell);
  keys.take("territory_layer", options.territory);
  keys.take("fog_player", options.fog_player);
  keys.take("show_live_land", options.show_live_land);
  if (Rgba fog; keys.take("fog_color", fog)) options.fog_color = to_bytes(fog);
  std::vector<Rgba> owners;
  keys.take("owner_colors", owners);
  for (const Rgba owner : owners) options.owner_colors.push_back(to_bytes(owner));
  keys.refuse_unread();
  return options;
}

/// Returns why it cannot, so that the editor can show that on the node.
std::string start_image(MapImageObject& self, View view, Region region, const Dictionary& options) {
  try {
    self.image.emplace(view.get(), region, read_image_options(options));
    return "";
  } catch (const Error& error) {
    return error.cause();
  }
}

const Declaration map_image_declaration([] {
  using Image = MapImageObject&;
  Class<MapImageObject> image("Internal: paints what an [EcotoneMinimap] shows.");
  image.method("start(view, region, options)", "", &start_image);
  image.method("set_world(view)", "",
               [](Image self, View view) { self.started().set_world(view.get()); });
  image.method("paint(max_tiles)", "", [](Image self, std::size_t max_tiles) {
    return !self.started().paint(max_tiles).empty();
  });
  image.method("get_stale_tiles()", "", [](Image self) { return self.started().stale_tiles(); });
  image.method("get_size()", "", [](Image self) { return self.started().size(); });
  image.method("get_rgba()", "", [](Image self) { return self.started().rgba(); });
});

}  // namespace
}  // namespace ecotone::godot
