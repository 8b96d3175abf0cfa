#include "import/picture.hpp"

#include <algorithm>
#include <optional>

#include "base/fail.hpp"
#include "import/paints.hpp"

namespace ecotone::detail::importing {
namespace {

using PictureDecoder = std::function<void(PictureSink&)>;

constexpr double white = 0xffff;

float channel_of(Rgba16 pixel, ImageChannel channel) {
  if (channel != ImageChannel::grey) {
    return static_cast<float>(pixel[static_cast<std::size_t>(channel) - 1] / white);
  }
  // Blended over black, because paint programs leave arbitrary colours in erased pixels.
  return static_cast<float>(brightness(pixel[0], pixel[1], pixel[2]) / white * (pixel[3] / white));
}

/// Calls `value_of(pixel)` once for each run of equal pixels.
template <class ValueOf>
class ValueSink final : public PictureSink {
 public:
  ValueSink(bool needs_alpha, const ValueOf& value_of)
      : needs_alpha_(needs_alpha), value_of_(value_of) {}

  ImagePlane read(const PictureDecoder& decode) && {
    decode(*this);
    return upright(std::move(image_), orientation_);
  }

 private:
  void start(const PictureInfo& info) override {
    if (needs_alpha_ && !info.has_alpha) fail(ErrorKind::data, "it has no alpha channel");
    image_ = blank_image(info.size.width, info.size.height);
    orientation_ = info.orientation;
  }

  void put(std::size_t first, std::size_t step, std::span<const Rgba16> pixels) override {
    float value = 0;
    for (std::size_t i = 0; i < pixels.size(); ++i) {
      if (i == 0 || pixels[i] != pixels[i - 1]) value = value_of_(pixels[i]);
      image_.pixels[first + i * step] = value;
    }
  }

  bool needs_alpha_;
  ValueOf value_of_;
  ImagePlane image_;
  Orientation orientation_{};
};

class PaintSink final : public PictureSink {
 public:
  explicit PaintSink(const std::vector<PaintedColor>& paints) : paints_(paints) {}

  ImagePlane read(const PictureDecoder& decode) && {
    decode(*this);
    ImagePlane image = blank_image(info_.size.width, info_.size.height);
    painted_->read_values(image.pixels);
    painted_.reset();
    return upright(std::move(image), info_.orientation);
  }

 private:
  void start(const PictureInfo& info) override {
    info_ = info;
    painted_.emplace(info.size, paints_);
  }

  void put(std::size_t first, std::size_t step, std::span<const Rgba16> pixels) override {
    for (std::size_t i = 0; i < pixels.size(); ++i) painted_->set(first + i * step, pixels[i]);
  }

  const std::vector<PaintedColor>& paints_;
  PictureInfo info_;
  std::optional<PaintedImage> painted_;
};

ImagePlane read_default_channel(const PictureDecoder& decode) {
  ColorUse use;
  std::uint16_t least_alpha = 0xffff;
  std::uint16_t most_alpha = 0;
  const auto noted_grey = [&](Rgba16 pixel) {
    const std::uint16_t alpha = pixel[3];
    if (alpha != 0) use.add(pixel[0], pixel[1], pixel[2]);
    least_alpha = std::min(least_alpha, alpha);
    most_alpha = std::max(most_alpha, alpha);
    return channel_of(pixel, ImageChannel::grey);
  };
  ImagePlane image = ValueSink(false, noted_grey).read(decode);
  if (const std::optional<std::size_t> only = use.only()) {
    const auto as_grey = [&](Rgba16 pixel) {
      return channel_of({pixel[*only], pixel[*only], pixel[*only], pixel[3]}, ImageChannel::grey);
    };
    image = {};
    return ValueSink(false, as_grey).read(decode);
  }
  if (use.none() && least_alpha != most_alpha) {
    fail(ErrorKind::data,
         R"(it is all black, and only its transparency varies; give the input channel = "alpha")");
  }
  return image;
}

}  // namespace

void put_rgba8(const PictureInfo& info, const std::uint8_t* rgba, PictureSink& sink) {
  sink.start(info);
  std::vector<Rgba16> row(static_cast<std::size_t>(info.size.width));
  for (std::int32_t y = 0; y < info.size.height; ++y) {
    for (Rgba16& pixel : row) {
      for (std::uint16_t& sample : pixel) sample = static_cast<std::uint16_t>(257 * *rgba++);
    }
    sink.put(static_cast<std::size_t>(y) * row.size(), 1, row);
  }
}

Rgba16 color_of_inks(const std::array<std::uint16_t, 4>& cmyk) {
  const auto left_by = [&](std::uint16_t ink) {
    return static_cast<std::uint16_t>(((0xffffU - ink) * (0xffffU - cmyk[3]) + 0x7fff) / 0xffff);
  };
  return {left_by(cmyk[0]), left_by(cmyk[1]), left_by(cmyk[2]), 0xffff};
}

ImagePlane read_picture(const PictureDecoder& decode, const ImportSettings& settings) {
  if (!settings.colors.empty()) return PaintSink(settings.colors).read(decode);
  if (settings.channel.empty()) return read_default_channel(decode);
  const std::optional<ImageChannel> wanted = standard_channel(settings.channel);
  if (!wanted) {
    const std::array<std::string, 5> names{"grey", "red", "green", "blue", "alpha"};
    fail(ErrorKind::text, "{}", unknown("channel", settings.channel, names));
  }
  const auto value_of = [&](Rgba16 pixel) { return channel_of(pixel, *wanted); };
  return ValueSink(wanted == ImageChannel::alpha, value_of).read(decode);
}

void refuse_colors() {
  fail(ErrorKind::data, "it holds numbers, and 'colors' is for a picture, such as a PNG");
}

}  // namespace ecotone::detail::importing
