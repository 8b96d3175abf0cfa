#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/file.hpp"
#include "base/float_mode.hpp"
#include "ecotone/export.hpp"
#include "export/picture/font.hpp"
#include "export/picture/picture.hpp"
#include "export/png_encoder.hpp"

namespace ecotone {
namespace detail::exporting::picture {
namespace {

constexpr PictureFormat png_format{"picture", 2560, limits::picture_side, limits::picture_pixels};
constexpr PictureFormat sheet_format{"contact sheet", 768, limits::picture_side,
                                     limits::picture_pixels};
constexpr int sheet_gap = 12;
constexpr int caption_height = 34;

PngEncoder::Pixels pixels_for(const ExportOptions& options) {
  return options.layer.empty() ? PngEncoder::Pixels::rgb : PngEncoder::Pixels::flat_rgb;
}

/// One row of a contact sheet: pictures, each under its caption.
class SheetRow {
 public:
  SheetRow(int width, Size slot)
      : slot_(slot),
        captions_(width, 0, caption_height),
        pictures_(static_cast<std::size_t>(width) * slot.height, to_color(night)) {}

  void add(const WorldView& world, const ExportOptions& options) {
    const Lettering caption(fmt::format("seed {}", world.seed()), 14);
    caption.draw(captions_, {static_cast<float>(left_) + 6, 0.56F * caption_height}, {paper});
    Picture picture(world, options, sheet_format);
    if (Size{picture.width(), picture.height()} != slot_) {
      fail(ErrorKind::argument, "all worlds of a contact sheet must make pictures of one size");
    }
    std::size_t at = left_;
    picture.draw(world, [&](std::span<const Color> rows) {
      for (; !rows.empty(); rows = rows.subspan(slot_.width), at += captions_.width()) {
        std::ranges::copy(rows.first(slot_.width), &pictures_[at]);
      }
    });
    left_ += slot_.width + sheet_gap;
  }

  void write(PngEncoder& encoder) const {
    std::vector<Color> captions(captions_.pixels().size());
    std::ranges::transform(captions_.pixels(), captions.begin(), to_color);
    encoder.add_rows(captions);
    encoder.add_rows(pictures_);
  }

 private:
  Size slot_;
  Canvas captions_;
  std::vector<Color> pictures_;
  int left_ = 0;
};

}  // namespace

Paths plan_png(const Request& request) { return plan_picture(request, png_format); }

}  // namespace detail::exporting::picture

void write_png(const WorldView& world, const std::filesystem::path& file,
               const ExportOptions& options) {
  using namespace detail::exporting::picture;
  const Snapshot moment = world.snapshot();
  Picture map(moment, options, png_format);
  detail::AtomicFile out(file);
  detail::exporting::PngEncoder encoder(out, map.width(), map.height(), pixels_for(options));
  map.draw(moment, [&](std::span<const Color> rows) { encoder.add_rows(rows); });
  out.commit();
}

void write_contact_sheet(std::size_t count, const std::function<World(std::size_t)>& make_world,
                         const std::filesystem::path& file, const ExportOptions& options,
                         const std::function<std::vector<Cell>(std::size_t)>& starts_of) {
  using namespace detail::exporting::picture;
  if (count < 1 || count > limits::contact_sheet_worlds) {
    detail::fail(ErrorKind::limit, "a contact sheet holds 1 to {} worlds, not {}",
                 limits::contact_sheet_worlds, count);
  }
  const detail::StandardFloats floats;
  detail::AtomicFile out(file);
  ExportOptions each = options;
  each.progress = {};
  World world = make_world(0);
  const Picture first(world, each, sheet_format);
  const Size slot{first.width(), first.height()};
  const auto worlds = static_cast<int>(count);
  const auto columns = static_cast<int>(std::ceil(std::sqrt(worlds)));
  const int width = columns * (slot.width + sheet_gap) - sheet_gap;
  const int height = (worlds + columns - 1) / columns * (caption_height + slot.height);
  require_fit(width, height, sheet_format);

  detail::exporting::PngEncoder encoder(out, width, height, pixels_for(options));
  for (int start = 0; start < worlds; start += columns) {
    SheetRow row(width, slot);
    for (int index = start; index < std::min(start + columns, worlds); ++index) {
      if (index > 0) world = make_world(static_cast<std::size_t>(index));
      if (starts_of) each.starts = starts_of(static_cast<std::size_t>(index));
      row.add(world, each);
      if (options.progress) options.progress("drawing", (index + 1.0) / worlds);
    }
    row.write(encoder);
  }
  out.commit();
}

}  // namespace ecotone
