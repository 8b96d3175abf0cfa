// Pixels with no data. While they are being filled they hold NaN.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/fail.hpp"
#include "import/image.hpp"

namespace ecotone::detail::importing {
namespace {

using recipe::GapFill;

constexpr float no_height = std::numeric_limits<float>::quiet_NaN();
/// Gaps that reach the edge over more of the image than this are not filled unasked.
constexpr std::size_t most_open_percent = 5;

bool is_gap(float pixel) { return std::isnan(pixel); }

/// Tools often drop the tag that names their marker. The sea floor and other planets do reach
/// -9,999, so such a number is a marker only if no other height comes near it.
void mark_usual_gaps(std::vector<float>& pixels) {
  std::ranges::replace_if(
      pixels,
      [](float pixel) { return pixel == -32'768 || std::abs(pixel) >= 1e30F || pixel == -0x1p31F; },
      no_height);
  for (const float marker : {-9999.F, -32'767.F, -99'999.F, -999'999.F}) {
    const auto is_near = [&](float pixel) {
      return pixel != marker && std::abs(pixel - marker) < 500;
    };
    if (std::ranges::find(pixels, marker) != pixels.end() &&
        std::ranges::none_of(pixels, is_near)) {
      std::ranges::replace(pixels, marker, no_height);
    }
  }
}

void mark_gaps(DecodedImage& image, std::optional<double> stated) {
  std::vector<float>& pixels = image.plane.pixels;
  for (const std::optional<double> marker : {image.no_data, stated}) {
    if (marker) std::ranges::replace(pixels, static_cast<float>(*marker), no_height);
  }
  if (image.meaning == PixelMeaning::elevation && !stated) mark_usual_gaps(pixels);
  const bool scaled = image.scale != 1 || image.offset != 0;
  for (float& pixel : pixels) {
    if (scaled) pixel = static_cast<float>(pixel * image.scale + image.offset);
    if (!std::isfinite(pixel)) pixel = no_height;
  }
}

/// Calls `visit(index)` for the pixels on the four sides of one.
template <class Visit>
void for_each_beside(const ImagePlane& image, std::size_t index, const Visit& visit) {
  const auto width = static_cast<std::size_t>(image.size.width);
  const std::size_t x = index % width;
  if (x > 0) visit(index - 1);
  if (x + 1 < width) visit(index + 1);
  if (index >= width) visit(index - width);
  if (index + width < image.pixels.size()) visit(index + width);
}

/// The pixels of those gaps that reach the edge.
std::size_t open_gap_pixels(const ImagePlane& image) {
  std::vector<bool> seen(image.pixels.size());
  std::vector<std::uint32_t> found;
  const auto add = [&](std::size_t index) {
    if (seen[index] || !is_gap(image.pixels[index])) return;
    seen[index] = true;
    found.push_back(static_cast<std::uint32_t>(index));
  };
  const auto width = static_cast<std::size_t>(image.size.width);
  for (std::size_t x = 0; x < width; ++x) {
    add(x);
    add(seen.size() - 1 - x);
  }
  for (std::size_t row = 0; row < seen.size(); row += width) {
    add(row);
    add(row + width - 1);
  }
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
  for (std::size_t i = 0; i < found.size(); ++i) for_each_beside(image, found[i], add);
  return found.size();
}

/// Each pixel is the mean of the known ones among four.
ImagePlane halved(const ImagePlane& image) {
  const Region fine{0, 0, image.size.width, image.size.height};
  ImagePlane half{{(fine.width + 1) / 2, (fine.height + 1) / 2}};
  half.pixels.reserve(Region{0, 0, half.size.width, half.size.height}.area());
  for (std::int32_t y = 0; y < fine.height; y += 2) {
    for (std::int32_t x = 0; x < fine.width; x += 2) {
      double sum = 0;
      int known = 0;
      for (const Cell cell : {Cell{x, y}, Cell{x + 1, y}, Cell{x, y + 1}, Cell{x + 1, y + 1}}) {
        if (!fine.contains(cell) || is_gap(image.pixels[fine.index(cell)])) continue;
        sum += image.pixels[fine.index(cell)];
        ++known;
      }
      half.pixels.push_back(known == 0 ? no_height : static_cast<float>(sum / known));
    }
  }
  return half;
}

/// Stretches a membrane over each gap, by cascadic multigrid: a filled copy of half the size gives
/// the first guess, and a few rounds of averaging with the neighbours smooth it. So the time is
/// linear in the pixels, however wide the gaps. At least one pixel must be known.
void fill_smoothly(ImagePlane& image) {
  constexpr int rounds = 12;
  std::vector<std::uint32_t> gaps;
  for (std::uint32_t i = 0; i < image.pixels.size(); ++i) {
    if (is_gap(image.pixels[i])) gaps.push_back(i);
  }
  if (gaps.empty()) return;
  ImagePlane half = halved(image);
  fill_smoothly(half);
  const auto width = static_cast<std::size_t>(image.size.width);
  const auto half_width = static_cast<std::size_t>(half.size.width);
  for (const std::size_t gap : gaps) {
    image.pixels[gap] = half.pixels[gap / width / 2 * half_width + gap % width / 2];
  }
  for (int round = 0; round < rounds; ++round) {
    for (const std::size_t gap : gaps) {
      double sum = 0;
      int count = 0;
      for_each_beside(image, gap, [&](std::size_t beside) {
        sum += image.pixels[beside];
        ++count;
      });
      image.pixels[gap] = static_cast<float>(sum / count);
    }
  }
}

}  // namespace

ImagePlane without_gaps(DecodedImage image, const ImportSettings& settings) {
  ImagePlane& plane = image.plane;
  if (image.meaning == PixelMeaning::share) {
    if (!settings.no_data && !settings.fill) return std::move(plane);
    fail(ErrorKind::data,
         "it runs from black to white, and has no gaps; '{}' is for files of signed or "
         "floating-point heights, and GeoTIFFs",
         settings.fill ? "fill" : "no_data");
  }
  mark_gaps(image, settings.no_data);
  const auto gaps = static_cast<std::size_t>(std::ranges::count_if(plane.pixels, is_gap));
  if (gaps == 0) return std::move(plane);

  const GapFill fill = settings.fill.value_or(GapFill{});
  if (fill.method == GapFill::Method::constant) {
    std::ranges::replace_if(plane.pixels, is_gap, fill.value);
    return std::move(plane);
  }
  if (gaps == plane.pixels.size()) {
    fail(ErrorKind::data,
         "all its pixels have no data; if it is open sea, give the input fill = 0");
  }
  const Cell first = Region{0, 0, plane.size.width, plane.size.height}.cell(
      static_cast<std::size_t>(std::ranges::find_if(plane.pixels, is_gap) - plane.pixels.begin()));
  if (fill.method == GapFill::Method::refuse) {
    fail(ErrorKind::data, "it has no data in {} of its pixels, the first at {},{}", gaps, first.x,
         first.y);
  }
  constexpr std::string_view choices =
      R"(give the input a height for them, such as fill = 0 for sea, or fill = "smooth" to fill )"
      "them from their surroundings";
  if (!settings.fill && !settings.no_data && image.meaning == PixelMeaning::value) {
    fail(ErrorKind::data, "its pixel {},{} is not a finite number; if such pixels have no data, {}",
         first.x, first.y, choices);
  }
  if (!settings.fill &&
      open_gap_pixels(plane) > plane.pixels.size() * std::uint64_t{most_open_percent} / 100) {
    fail(ErrorKind::data, "it has no data in {} of its {} pixels, and the gaps reach its edge; {}",
         gaps, plane.pixels.size(), choices);
  }
  fill_smoothly(plane);
  return std::move(plane);
}

}  // namespace ecotone::detail::importing
