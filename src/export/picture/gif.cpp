#include <gif_lib.h>

#include <array>
#include <bit>
#include <exception>

#include "base/fail.hpp"
#include "base/file.hpp"
#include "ecotone/export.hpp"
#include "export/picture/palette.hpp"
#include "export/picture/picture.hpp"

namespace ecotone {
namespace detail::exporting::picture {
namespace {

constexpr PictureFormat gif_format{"frame", 1024, limits::frame_side, limits::frame_pixels};

/// In hundredths of a second. Browsers slow a shorter delay down to a tenth.
constexpr std::int64_t least_delay = 2;
constexpr std::int64_t most_delay = 60'000;
constexpr std::uint16_t closing_delay = 200;

/// Terrain that has changed by less than this `difference` is not drawn again.
constexpr int invisible_change = 10 * 10;

ExportOptions without_progress(ExportOptions options) {
  options.progress = {};
  return options;
}

}  // namespace

/// Each frame has its own palette and holds only the pixels that changed. What is at rest is never
/// drawn again, so it cannot flicker and costs no bytes.
class Animation {
 public:
  Animation(const WorldView& world, const std::filesystem::path& path, ExportOptions options)
      : delay_(static_cast<std::uint16_t>(
            std::clamp<std::int64_t>(options.frame_time.count() / 10, least_delay, most_delay))),
        tolerance_(options.layer.empty() ? invisible_change : 0),
        picture_(world, without_progress(std::move(options)), gif_format),
        file_(path) {
    gif_.reset(EGifOpen(this, write, nullptr));
    require(gif_ != nullptr);
    // The later version of the format, which has delays and transparency.
    EGifSetGifVersion(gif_.get(), true);
    require(EGifPutScreenDesc(gif_.get(), width(), height(), 8, 0, nullptr) == GIF_OK);
    constexpr std::string_view looping = "NETSCAPE2.0";
    constexpr std::array<GifByteType, 3> for_ever{1, 0, 0};
    require(EGifPutExtensionLeader(gif_.get(), APPLICATION_EXT_FUNC_CODE) == GIF_OK &&
            EGifPutExtensionBlock(gif_.get(), looping.size(), looping.data()) == GIF_OK &&
            EGifPutExtensionBlock(gif_.get(), for_ever.size(), for_ever.data()) == GIF_OK &&
            EGifPutExtensionTrailer(gif_.get()) == GIF_OK);
  }

  void add_frame(const WorldView& world) {
    std::vector<Color> pixels;
    pixels.reserve(static_cast<std::size_t>(picture_.width()) * picture_.height());
    picture_.draw(world, [&](std::span<const Color> rows) {
      pixels.insert(pixels.end(), rows.begin(), rows.end());
    });
    if (waiting_) encode_waiting(delay_);
    waiting_ = changes_to(pixels);
  }

  void finish() {
    if (!waiting_) fail(ErrorKind::argument, "an animation needs at least one frame");
    encode_waiting(delay_ + closing_delay);
    require(EGifCloseFile(gif_.release(), nullptr) == GIF_OK);
    file_.commit();
  }

 private:
  struct Close {
    void operator()(GifFileType* gif) const { EGifCloseFile(gif, nullptr); }
  };

  struct Window {
    int left = 0, top = 0, right = 0, bottom = 0;
  };

  [[nodiscard]] int width() const { return static_cast<int>(picture_.width()); }
  [[nodiscard]] int height() const { return static_cast<int>(picture_.height()); }

  /// The last entry of the frame's palette is transparent.
  Indexed changes_to(const std::vector<Color>& pixels) {
    const bool first = shown_.empty();
    shown_.resize(pixels.size());
    true_colors_.resize(pixels.size());
    std::vector<std::size_t> changed;
    std::vector<Color> colors;
    for (std::size_t i = 0; i < pixels.size(); ++i) {
      if (!first && difference(pixels[i], true_colors_[i]) <= tolerance_) continue;
      changed.push_back(i);
      colors.push_back(pixels[i]);
    }

    Indexed reduced = reduce_colors(colors, 255);
    std::vector<std::uint8_t> indices(pixels.size(),
                                      static_cast<std::uint8_t>(reduced.palette.size()));
    for (std::size_t k = 0; k < changed.size(); ++k) {
      const std::size_t i = changed[k];
      const Color color = reduced.palette[reduced.indices[k]];
      true_colors_[i] = pixels[i];
      if (!first && difference(color, pixels[i]) >= difference(shown_[i], pixels[i])) continue;
      shown_[i] = color;
      indices[i] = reduced.indices[k];
    }
    reduced.palette.emplace_back();
    return {std::move(reduced.palette), std::move(indices)};
  }

  /// The smallest rectangle around the waiting frame's opaque pixels, or else one pixel.
  [[nodiscard]] Window changed_window(int transparent) const {
    Window window{.left = width(), .top = height()};
    const std::uint8_t* index = waiting_->indices.data();
    for (int y = 0; y < height(); ++y) {
      for (int x = 0; x < width(); ++x) {
        if (*index++ == transparent) continue;
        window = {std::min(window.left, x), std::min(window.top, y), std::max(window.right, x + 1),
                  y + 1};
      }
    }
    return window.bottom > 0 ? window : Window{0, 0, 1, 1};
  }

  void encode_waiting(int delay) {
    const int transparent = static_cast<int>(waiting_->palette.size()) - 1;
    const GraphicsControlBlock control{
        .DisposalMode = DISPOSE_DO_NOT,
        .UserInputFlag = false,
        .DelayTime = delay,
        .TransparentColor = std::exchange(begun_, true) ? transparent : NO_TRANSPARENT_COLOR};
    std::array<GifByteType, 4> packed{};
    EGifGCBToExtension(&control, packed.data());
    require(EGifPutExtension(gif_.get(), GRAPHICS_EXT_FUNC_CODE, packed.size(), packed.data()) ==
            GIF_OK);

    std::vector<GifColorType> colors;
    for (const Color color : waiting_->palette) colors.push_back({color.r, color.g, color.b});
    // A GIF's palette has 2, 4, 8 or more colours, also where a frame changes nothing.
    colors.resize(std::bit_ceil(std::max<std::size_t>(colors.size(), 2)));
    const ColorMapObject palette{.ColorCount = static_cast<int>(colors.size()),
                                 .BitsPerPixel = std::countr_zero(colors.size()),
                                 .SortFlag = false,
                                 .Colors = colors.data()};
    const auto [left, top, right, bottom] = changed_window(transparent);
    require(EGifPutImageDesc(gif_.get(), left, top, right - left, bottom - top, false, &palette) ==
            GIF_OK);
    for (int y = top; y < bottom; ++y) {
      GifPixelType* row = &waiting_->indices[static_cast<std::size_t>(y) * width() + left];
      require(EGifPutLine(gif_.get(), row, right - left) == GIF_OK);
    }
  }

  static int write(GifFileType* gif, const GifByteType* bytes, int count) {
    auto& self = *static_cast<Animation*>(gif->UserData);
    try {
      if (!self.write_error_) self.file_.write(std::as_bytes(std::span(bytes, count)));
    } catch (...) {
      self.write_error_ = std::current_exception();
    }
    return self.write_error_ ? 0 : count;
  }

  void require(bool encoded) const {
    if (write_error_) std::rethrow_exception(write_error_);
    if (!encoded) fail(ErrorKind::file, "giflib could not encode the animation");
  }

  std::uint16_t delay_;
  int tolerance_;
  Picture picture_;
  AtomicFile file_;
  std::exception_ptr write_error_;
  /// What a viewer sees, and the true colours that those pixels stood for when they were drawn.
  std::vector<Color> shown_;
  std::vector<Color> true_colors_;
  /// A frame is held back until the next arrives, because the last one gets a longer delay.
  std::optional<Indexed> waiting_;
  bool begun_ = false;
  /// Declared last, because closing it writes to the file.
  std::unique_ptr<GifFileType, Close> gif_;
};

Paths plan_gif(const Request& request) { return plan_picture(request, gif_format); }

}  // namespace detail::exporting::picture

class GifWriter::Impl : public detail::exporting::picture::Animation {
 public:
  using Animation::Animation;
};

GifWriter::GifWriter(const WorldView& world, const std::filesystem::path& file,
                     ExportOptions options)
    : impl_(std::make_unique<Impl>(world, file, std::move(options))) {}
GifWriter::GifWriter(GifWriter&&) noexcept = default;
GifWriter& GifWriter::operator=(GifWriter&&) noexcept = default;
GifWriter::~GifWriter() = default;

void GifWriter::add_frame(const WorldView& world) {
  if (!impl_) detail::fail(ErrorKind::argument, "the animation is already finished");
  impl_->add_frame(world);
}

void GifWriter::finish() {
  if (!impl_) detail::fail(ErrorKind::argument, "the animation is already finished");
  std::exchange(impl_, nullptr)->finish();
}

}  // namespace ecotone
