// A TIFF is either a picture, or bands of numbers that are kept as they are.
#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/fail.hpp"
#include "import/picture.hpp"
#include "import/tiff_file.hpp"

namespace ecotone::detail::importing {
namespace {

enum GeoTag : std::uint32_t {
  geo_pixel_scale = 33550,
  geo_tie_points = 33922,
  geo_transformation = 34264,
  geo_keys = 34735,
  gdal_metadata = 42112,
  gdal_no_data = 42113,
};

bool is_geographic(const TiffFile& tiff) {
  return std::ranges::any_of(
      std::array{geo_pixel_scale, geo_tie_points, geo_transformation, geo_keys, gdal_no_data},
      [&](GeoTag tag) { return tiff.has_tag(tag); });
}

/// North goes at the top, also in a GeoTIFF whose rows run from the south.
Orientation tiff_orientation(const TiffFile& tiff) {
  const std::span<const double> matrix = tiff.numbers_tag(geo_transformation);
  const std::span<const double> scale = tiff.numbers_tag(geo_pixel_scale);
  if ((matrix.size() == 16 && matrix[5] > 0) || (scale.size() == 3 && scale[1] < 0)) {
    return Orientation::bottom_left;
  }
  return as_orientation(tiff.short_tag(TIFFTAG_ORIENTATION));
}

std::size_t color_bands(const TiffFile& tiff) {
  const std::size_t count = tiff.photometric() == PHOTOMETRIC_RGB         ? 3
                            : tiff.photometric() == PHOTOMETRIC_SEPARATED ? 4
                                                                          : 1;
  if (count > tiff.bands()) refuse_damaged("TIFF", "it has too few bands for its colours");
  return count;
}

struct AlphaBand {
  std::size_t band = 0;
  bool premultiplied = false;
};

std::optional<AlphaBand> alpha_band(const TiffFile& tiff) {
  const std::span<const std::uint16_t> extra = tiff.extra_bands();
  for (std::size_t i = 0; i < extra.size(); ++i) {
    if (extra[i] == EXTRASAMPLE_UNSPECIFIED) continue;
    return AlphaBand{tiff.bands() - extra.size() + i, extra[i] == EXTRASAMPLE_ASSOCALPHA};
  }
  return std::nullopt;
}

double largest_sample(const TiffFile& tiff) {
  return std::ldexp(1.0, static_cast<int>(tiff.bits())) - 1;
}

void decode_tiff_picture(TiffFile& tiff, PictureSink& sink) {
  const std::size_t colors = color_bands(tiff);
  const std::optional<AlphaBand> alpha = alpha_band(tiff);
  std::vector<std::size_t> bands(colors);
  std::iota(bands.begin(), bands.end(), 0);
  if (alpha) bands.push_back(alpha->band);
  const std::uint16_t kind = tiff.photometric();
  std::array<std::span<const std::uint16_t>, 3> palette;
  if (kind == PHOTOMETRIC_PALETTE) palette = tiff.palette();
  const double largest = largest_sample(tiff);
  const auto widened = [](double sample, double full) {
    return static_cast<std::uint16_t>(
        full == 0 ? 0 : std::round(std::min(sample / full, 1.0) * 0xffff));
  };

  sink.start({tiff.size(), alpha.has_value(), tiff_orientation(tiff)});
  std::vector<Rgba16> pixels;
  tiff.read(bands, 0, [&](std::size_t first, const TiffRow& row) {
    pixels.resize(row[0].size());
    for (std::size_t x = 0; x < pixels.size(); ++x) {
      const double opacity = alpha ? row.back()[x] : largest;
      const double full = alpha && alpha->premultiplied ? opacity : largest;
      Rgba16& pixel = pixels[x];
      for (std::size_t i = 0; i < colors; ++i) pixel[i] = widened(row[i][x], full);
      if (kind == PHOTOMETRIC_SEPARATED) {
        pixel = color_of_inks(pixel);
      } else if (kind == PHOTOMETRIC_PALETTE) {
        for (std::size_t i = 0; i < 3; ++i)
          pixel[i] = palette[i][static_cast<std::size_t>(row[0][x])];
      } else if (colors == 1) {
        pixel.fill(kind == PHOTOMETRIC_MINISWHITE ? static_cast<std::uint16_t>(~pixel[0])
                                                  : pixel[0]);
      }
      pixel[3] = alpha ? widened(opacity, largest) : 0xffff;
    }
    sink.put(first, 1, pixels);
  });
}

/// One band, or the three whose brightness to take.
std::vector<std::size_t> bands_to_read(const TiffFile& tiff, const std::string& name) {
  const bool rgb = color_bands(tiff) == 3;
  const std::optional<ImageChannel> channel =
      name.empty() ? ImageChannel::grey : standard_channel(name);
  if (channel == ImageChannel::grey)
    return rgb ? std::vector<std::size_t>{0, 1, 2} : std::vector<std::size_t>{0};
  if (channel == ImageChannel::alpha) {
    if (const std::optional<AlphaBand> alpha = alpha_band(tiff)) return {alpha->band};
  } else if (channel) {
    return {rgb ? static_cast<std::size_t>(*channel) - 1 : 0};
  }
  for (std::size_t band = 0; band < tiff.bands(); ++band) {
    if (name == std::to_string(band + 1)) return {band};
  }
  fail(ErrorKind::data, R"(it has no channel {}; give the input a band's number, from "1" to "{}")",
       name, tiff.bands());
}

/// Where `mask` is 0, a pixel has no data.
ImagePlane read_bands(TiffFile& tiff, std::vector<std::size_t> bands, std::optional<AlphaBand> mask,
                      double absent, ColorUse& use) {
  const bool rgb = bands.size() == 3;
  if (mask) bands.push_back(mask->band);
  ImagePlane image = blank_image(tiff.size().width, tiff.size().height);
  tiff.read(bands, absent, [&](std::size_t first, const TiffRow& row) {
    for (std::size_t x = 0; x < row[0].size(); ++x) {
      if (rgb) use.add(row[0][x], row[1][x], row[2][x]);
      const double value = rgb ? brightness(row[0][x], row[1][x], row[2][x]) : row[0][x];
      image.pixels[first + x] = mask && row.back()[x] == 0 ? std::numeric_limits<float>::quiet_NaN()
                                                           : static_cast<float>(value);
    }
  });
  return upright(std::move(image), tiff_orientation(tiff));
}

std::optional<double> leading_number(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" +"), text.size()));
  double number = 0;
  const char* const start = text.data();
  if (fast_float::from_chars(start, start + text.size(), number).ptr == start) return std::nullopt;
  return number;
}

/// GDAL writes `<Item name="SCALE" sample="0" role="scale">0.1</Item>`.
std::optional<double> gdal_item(const TiffFile& tiff, std::size_t band, std::string_view role) {
  const std::string_view items = tiff.text_tag(gdal_metadata);
  const std::string opening = fmt::format(R"(sample="{}" role="{}">)", band, role);
  const std::size_t found = items.find(opening);
  if (found == std::string_view::npos) return std::nullopt;
  return leading_number(items.substr(found + opening.size()));
}

bool has_vertical_system(const TiffFile& tiff) {
  constexpr std::uint16_t vertical_key = 4096;
  // The header and each key take four numbers.
  const std::span<const std::uint16_t> keys = tiff.shorts_tag(geo_keys);
  for (std::size_t i = 4; i < keys.size(); i += 4) {
    if (keys[i] == vertical_key) return true;
  }
  return false;
}

/// The scale and the offset of a band. With a vertical coordinate system they are the Z of the
/// map's position, which other files leave at 0 or fill with anything.
std::pair<double, double> height_scale(const TiffFile& tiff, std::size_t band) {
  const std::optional<double> scale = gdal_item(tiff, band, "scale");
  const std::optional<double> offset = gdal_item(tiff, band, "offset");
  const std::span<const double> step = tiff.numbers_tag(geo_pixel_scale);
  const std::span<const double> tie = tiff.numbers_tag(geo_tie_points);
  if (!scale && !offset && tiff.bands() == 1 && has_vertical_system(tiff) && step.size() == 3 &&
      step[2] != 0 && tie.size() >= 6) {
    return {step[2], tie[5] - tie[2] * step[2]};
  }
  return {scale.value_or(1), offset.value_or(0)};
}

DecodedImage decode_tiff_numbers(TiffFile& tiff, const std::string& channel) {
  if (tiff.photometric() == PHOTOMETRIC_PALETTE || tiff.photometric() == PHOTOMETRIC_SEPARATED) {
    fail(ErrorKind::data, "its palette or inks need unsigned samples of up to 16 bits");
  }
  const std::vector<std::size_t> bands = bands_to_read(tiff, channel);
  const bool geographic = is_geographic(tiff);
  std::optional<AlphaBand> mask = geographic ? alpha_band(tiff) : std::nullopt;
  if (mask && mask->band == bands[0]) mask.reset();
  const auto [scale, offset] = height_scale(tiff, bands[0]);
  DecodedImage image{.meaning = PixelMeaning::elevation,
                     .no_data = leading_number(tiff.text_tag(gdal_no_data)),
                     .scale = scale,
                     .offset = offset};
  ColorUse use;
  image.plane = read_bands(tiff, bands, mask, image.no_data.value_or(0), use);
  if (channel.empty() && use.only()) {
    image.plane = {};
    image.plane = read_bands(tiff, {*use.only()}, mask, image.no_data.value_or(0), use);
  }
  if (tiff.is_unsigned() && !geographic) {
    // A picture with more bits than 16, which would be lost on the way through a `PictureSink`.
    const double largest = largest_sample(tiff);
    const bool inverted = tiff.photometric() == PHOTOMETRIC_MINISWHITE;
    for (float& pixel : image.plane.pixels) {
      pixel = static_cast<float>((inverted ? largest - pixel : pixel) / largest);
    }
    return {std::move(image.plane)};
  }
  return image;
}

}  // namespace

DecodedImage decode_tiff(std::string_view bytes, const ImportSettings& settings) {
  TiffFile tiff(bytes);
  const bool painted = !settings.colors.empty();
  const bool geographic_numbers =
      is_geographic(tiff) && tiff.photometric() <= PHOTOMETRIC_MINISBLACK;
  if (tiff.is_unsigned() && tiff.bits() <= 16 && (painted || !geographic_numbers)) {
    return {read_picture([&](PictureSink& sink) { decode_tiff_picture(tiff, sink); }, settings)};
  }
  if (painted) refuse_colors();
  return decode_tiff_numbers(tiff, settings.channel);
}

}  // namespace ecotone::detail::importing
