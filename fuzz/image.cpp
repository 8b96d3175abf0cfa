// The first bytes of an input choose the map and the settings. The rest is an image, and after a
// mark its sidecar. A PNG may come as bare chunks, whose checksums and compression are added here.
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <set>

#include "base/file.hpp"
#include "choices.hpp"
#include "oracles.hpp"
#include "recipe/image_import.hpp"
#include "targets.hpp"

namespace ecotone::fuzz {
namespace {

using namespace std::string_literals;

enum ImageForm : char {
  image_file,
  r16_file,
  png_chunks,
  tga_file,
  hgt_file,
  r32_file,
  image_forms
};

/// Formats with no signature go by their extension.
constexpr std::array<const char*, image_forms> form_names{"a",     "a.raw", "a",
                                                          "a.tga", "a.hgt", "a.r32"};
constexpr std::size_t choice_bytes = 8;
constexpr std::string_view sidecar_mark = "\n=\n";

std::string big_endian(std::uint64_t number) {
  return {static_cast<char>(number >> 24), static_cast<char>(number >> 16),
          static_cast<char>(number >> 8), static_cast<char>(number)};
}

const Bytef* zlib_bytes(std::string_view text) {
  return reinterpret_cast<const Bytef*>(text.data());
}

std::string deflated(std::string_view text) {
  uLongf size = compressBound(static_cast<uLong>(text.size()));
  std::string packed(size, '\0');
  compress2(reinterpret_cast<Bytef*>(packed.data()), &size, zlib_bytes(text),
            static_cast<uLong>(text.size()), Z_NO_COMPRESSION);
  return packed.substr(0, size);
}

/// Each chunk is its tag, its contents and a bar.
std::string png_from(std::string_view chunks) {
  std::string png = "\x89PNG\r\n\x1a\n";
  while (chunks.size() >= 4) {
    const std::size_t end = std::min(chunks.find('|', 4), chunks.size());
    std::string chunk(chunks.substr(0, end));
    if (chunk.starts_with("IDAT")) chunk = "IDAT" + deflated(chunk.substr(4));
    png += big_endian(chunk.size() - 4) + chunk +
           big_endian(crc32(0, zlib_bytes(chunk), static_cast<uInt>(chunk.size())));
    chunks.remove_prefix(std::min(end + 1, chunks.size()));
  }
  return png;
}

detail::recipe::ImportSettings any_settings(Choices& choose) {
  detail::recipe::ImportSettings settings;
  settings.channel = choose.one_of({"", "red", "green", "blue", "alpha", "grey", "Y", "2"});
  using enum detail::recipe::ImageFilter;
  using detail::recipe::GapFill;
  settings.filter = choose.one_of({smooth, nearest, average});
  switch (choose.below(9)) {
    case 1: settings.range = {-3e38, 3e38}; break;
    case 2: settings.colors = {{{255, 0, 0}, 1}, {{0, 0, 9}, 2}, {{99, 0, 0}, 3}}; break;
    case 3: settings.size = Size{3, 2}; break;
    case 4: settings.byte_order = detail::recipe::ByteOrder::big; break;
    case 5: settings.sample_type = detail::recipe::SampleType::int32; break;
    case 6: settings.no_data = 0; break;
    case 7: settings.fill = GapFill{GapFill::Method::smooth}; break;
    case 8: settings.fill = GapFill{GapFill::Method::constant, -1}; break;
    default: break;
  }
  return settings;
}

void run_image(std::string_view input) {
  if (input.size() < choice_bytes) return;
  Choices choose(input.substr(0, choice_bytes));
  const int form = choose.below(image_forms);
  const auto shape = choose.one_of({GridShape::square, GridShape::hex, GridShape::hex_flat});
  const auto size = choose.one_of<Size>({{6, 4}, {2, 2}, {12, 2}, {2, 10}});
  const Grid grid(shape, size, choose.one_of({Wrap::none, Wrap::x, Wrap::xy}));
  const detail::recipe::ImportSettings settings = any_settings(choose);

  std::string_view image = input.substr(choice_bytes);
  detail::recipe::ImageFile file{.name = form_names[static_cast<std::size_t>(form)]};
  if (const std::size_t mark = image.rfind(sidecar_mark); mark != std::string_view::npos) {
    file.sidecar = image.substr(mark + sidecar_mark.size());
    image = image.substr(0, mark);
  }
  file.bytes = form == png_chunks ? png_from(image) : image;

  std::vector<float> cells;
  if (refusal([&] { cells = detail::recipe::import_image(file, settings, grid); })) return;
  require(cells.size() == grid.bounds().area(), "each cell has a value");
  require(std::ranges::all_of(cells, [](float cell) { return std::isfinite(cell); }),
          "imported values are finite");
  require(cells == detail::recipe::import_image(file, settings, grid),
          "an image reads the same twice");
}

std::vector<std::string> image_seeds() {
  const auto seed = [](ImageForm form, const std::string& image) {
    return static_cast<char>(form) + std::string(choice_bytes - 1, '\0') + image;
  };
  const std::string one_pixel = "IHDR\0\0\0\1\0\0\0\1"s;
  const std::string grey = "IHDR\0\0\0\2\0\0\0\2\10\0\0\0\0|IDAT\0ab\1cd|IEND"s;
  std::vector<std::string> seeds{
      seed(image_file, png_from(grey)),
      seed(png_chunks, grey + "\n=\n{\"min\": -1, \"max\": 2e3}"),
      seed(png_chunks, one_pixel + "\20\6\0\0\1|gAMA\0\1\0\0|IDAT\0rrggbbaa|IEND"s),
      seed(png_chunks, one_pixel + "\1\3\0\0\0|PLTEabcdef|tRNS\1|IDAT\0\200|IEND"s),
      seed(r16_file, "aabbccdd"),
      seed(
          r16_file,
          "aabbccddeeff\n=\n{\"width\": 3, \"height\": 2, \"origin\": [0.5, 0.5], \"spacing\": 2}"),
  };
  const std::filesystem::directory_iterator folder(ECOTONE_SOURCE_DIR "/tests/image/samples");
  for (const std::filesystem::path& file :
       std::set<std::filesystem::path>(begin(folder), end(folder))) {
    const auto named = std::ranges::find(form_names, "a" + file.extension().string());
    const auto form =
        named == form_names.end() ? image_file : static_cast<ImageForm>(named - form_names.begin());
    seeds.push_back(seed(form, detail::read_file(file, SIZE_MAX)));
  }
  return seeds;
}

}  // namespace

const Target image_target{"image", run_image, image_seeds};

}  // namespace ecotone::fuzz
