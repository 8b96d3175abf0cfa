// The first bytes of an input choose the map and the settings. The rest is an image, and after a
// mark its sidecar. A PNG may come as bare chunks, whose checksums and compression are added here.
#include <tinyexr.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <numeric>

#include "choices.hpp"
#include "oracles.hpp"
#include "recipe/image_import.hpp"
#include "targets.hpp"

namespace ecotone::fuzz {
namespace {

using namespace std::string_literals;

enum ImageForm : char { image_file, r16_file, png_chunks, image_forms };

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
  settings.channel = choose.one_of({"", "red", "green", "blue", "alpha", "grey", "Y"});
  settings.filter =
      choose.flag() ? detail::recipe::ImageFilter::nearest : detail::recipe::ImageFilter::smooth;
  switch (choose.below(5)) {
    case 1: settings.range = {-3e38, 3e38}; break;
    case 2: settings.colors = {{{255, 0, 0}, 1}, {{0, 0, 9}, 2}, {{99, 0, 0}, 3}}; break;
    case 3: settings.size = Size{3, 2}; break;
    case 4: settings.byte_order = detail::recipe::ByteOrder::big; break;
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
  detail::recipe::ImageFile file{.name = form == r16_file ? "a.raw" : "a"};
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

/// Flat enough for every method to compress it.
std::string exr_seed(int compression, int type, std::string_view letters, bool tiled) {
  constexpr int width = 40;
  constexpr int height = 4;
  std::vector<float> pixels(std::size_t{width} * height, 0.5F);
  std::iota(pixels.begin(), pixels.begin() + 4, 1.0F);
  std::vector planes(letters.size(), reinterpret_cast<unsigned char*>(pixels.data()));
  std::vector<EXRChannelInfo> channels(letters.size());
  for (std::size_t i = 0; i < letters.size(); ++i) channels[i].name[0] = letters[i];
  std::vector<int> given(letters.size(), TINYEXR_PIXELTYPE_FLOAT);
  std::vector<int> stored(letters.size(), type);

  EXRHeader header{};
  header.compression_type = compression;
  header.num_channels = static_cast<int>(letters.size());
  header.channels = channels.data();
  header.pixel_types = given.data();
  header.requested_pixel_types = stored.data();
  EXRImage image{};
  image.width = width;
  image.height = height;
  image.num_channels = header.num_channels;
  EXRTile tile{0, 0, 0, 0, width, height, planes.data()};
  if (tiled) {
    header.tiled = image.num_tiles = 1;
    header.tile_size_x = width;
    header.tile_size_y = height;
    header.data_window = {0, 0, width - 1, height - 1};
    image.tiles = &tile;
  } else {
    image.images = planes.data();
  }
  unsigned char* bytes = nullptr;
  const std::size_t size = SaveEXRImageToMemory(&image, &header, &bytes, nullptr);
  require(size > 0, "tinyexr writes the seed");
  std::string file(bytes, bytes + size);
  std::free(bytes);
  return file;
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
  for (int method = TINYEXR_COMPRESSIONTYPE_NONE; method <= TINYEXR_COMPRESSIONTYPE_PIZ; ++method) {
    seeds.push_back(seed(image_file, exr_seed(method, TINYEXR_PIXELTYPE_FLOAT, "Y", false)));
    seeds.push_back(seed(image_file, exr_seed(method, TINYEXR_PIXELTYPE_HALF, "BGR", true)));
  }
  return seeds;
}

}  // namespace

const Target image_target{"image", run_image, image_seeds};

}  // namespace ecotone::fuzz
