#include "ecotone/map_picture.hpp"

#include "base/fail.hpp"
#include "export/picture/picture.hpp"

namespace ecotone {

struct MapPicture::Parts {
  Parts(const WorldView& shown, ExportOptions options, PictureText text)
      : world(shown.snapshot()),
        picture(world, std::move(options),
                {.name = "picture",
                 .usual_side = 2560,
                 .most_side = limits::picture_side,
                 .most_pixels = limits::picture_pixels,
                 .has_text = text == PictureText::drawn}) {}

  Snapshot world;
  detail::exporting::picture::Picture picture;
};

MapPicture::MapPicture(const WorldView& world, ExportOptions options, PictureText text)
    : parts_(std::make_unique<Parts>(world, std::move(options), text)) {
  set_world(world);
}
MapPicture::MapPicture(MapPicture&&) noexcept = default;
MapPicture& MapPicture::operator=(MapPicture&&) noexcept = default;
MapPicture::~MapPicture() = default;

void MapPicture::set_world(const WorldView& world) {
  Snapshot moment = world.snapshot();
  if (moment.grid() != parts_->world.grid()) {
    detail::fail(ErrorKind::argument, "a picture can only show worlds on one grid");
  }
  parts_->picture.refit_layer(moment);
  parts_->world = std::move(moment);
}

Size MapPicture::size() const { return {parts_->picture.width(), parts_->picture.height()}; }

Point MapPicture::corner() const {
  const auto& layout = parts_->picture.layout();
  const auto centre = layout.position(0, 0);
  const double half_pixel = 0.5 / layout.scale();
  return {layout.origin().x + centre.x - half_pixel, layout.origin().y + centre.y - half_pixel};
}

std::optional<Legend> MapPicture::legend() const { return parts_->picture.legend(); }

std::vector<std::uint8_t> MapPicture::draw_rows(int top, int bottom) {
  if (top < 0 || top > bottom || bottom > size().height) {
    detail::fail(ErrorKind::argument, "the rows {} to {} are not within the picture's {}", top,
                 bottom, size().height);
  }
  std::vector<std::uint8_t> rgba(std::size_t{4} * size().width * (bottom - top), 255);
  std::uint8_t* pixel = rgba.data();
  parts_->picture.draw_rows(parts_->world, top, bottom, [&](std::span<const Color> rows) {
    for (const Color color : rows) {
      pixel[0] = color.r;
      pixel[1] = color.g;
      pixel[2] = color.b;
      pixel += 4;
    }
  });
  return rgba;
}

}  // namespace ecotone
