#include "base/file.hpp"
#include "ecotone/export.hpp"
#include "export/picture/picture.hpp"
#include "export/plans.hpp"
#include "export/png_encoder.hpp"

namespace ecotone {

using namespace detail::exporting;

namespace {

constexpr picture::PictureFormat png_format{"picture", 2560, limits::picture_side,
                                            limits::picture_pixels};

}  // namespace

Paths detail::exporting::plan_picture(const Recipe& recipe, const std::filesystem::path& file,
                                      const ExportOptions& options) {
  picture::require_fit(recipe.grid(), options, png_format);
  return {file};
}

void detail::exporting::check_picture(const WorldView& world, const ExportOptions& options) {
  static_cast<void>(picture::Picture(world, options, png_format));
}

void write_png(const WorldView& world, const std::filesystem::path& file,
               const ExportOptions& options) {
  const Snapshot moment = world.snapshot();
  picture::Picture map(moment, options, png_format);
  detail::AtomicFile out(file);
  PngEncoder encoder(
      out, map.width(), map.height(),
      options.layer.empty() ? PngEncoder::Pixels::rgb : PngEncoder::Pixels::flat_rgb);
  map.draw(moment, [&](std::span<const std::uint8_t> rows) { encoder.add_rows(rows); });
  out.commit();
}

}  // namespace ecotone
