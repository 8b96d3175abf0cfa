#include "base/file.hpp"
#include "ecotone/export.hpp"
#include "export/picture.hpp"
#include "export/plans.hpp"
#include "export/png_encoder.hpp"

namespace ecotone {
namespace {

namespace drawing = detail::drawing;

constexpr drawing::PictureFormat png_format{"picture", 2560, limits::picture_side,
                                            limits::picture_pixels};

}  // namespace

detail::Paths detail::plan_picture(const Recipe& recipe, const std::filesystem::path& file,
                                   const ExportOptions& options) {
  drawing::require_fit(recipe.grid(), options, png_format);
  return {file};
}

void detail::check_picture(const WorldView& world, const ExportOptions& options) {
  static_cast<void>(drawing::Picture(world, options, png_format));
}

void write_png(const WorldView& world, const std::filesystem::path& file,
               const ExportOptions& options) {
  const Snapshot moment = world.snapshot();
  drawing::Picture picture(moment, options, png_format);
  detail::AtomicFile out(file);
  detail::PngEncoder encoder(out, picture.width(), picture.height(),
                             detail::PngEncoder::Pixels::rgb);
  picture.draw(moment, [&](std::span<const std::uint8_t> rows) { encoder.add_rows(rows); });
  out.commit();
}

}  // namespace ecotone
