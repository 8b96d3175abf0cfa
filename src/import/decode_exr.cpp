#include <fmt/ranges.h>
#include <tinyexr.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <optional>

#include "base/fail.hpp"
#include "import/exr_layout.hpp"
#include "import/image.hpp"

namespace ecotone::detail::importing {
namespace {

/// Indices of channels: the one to read, or the three whose brightness to take.
using ExrSelection = std::vector<std::size_t>;

[[noreturn]] void refuse_channel(const ExrLayout& layout, const std::string& cause) {
  fail(ErrorKind::data, "{}; give the input a 'channel' from {}", cause,
       fmt::join(names_of(layout.channels()), ", "));
}

/// Renderers put a layer's name first, as in "diffuse.R".
std::optional<std::size_t> find_channel(const ExrLayout& layout, std::string_view name) {
  const std::vector<ExrChannel>& channels = layout.channels();
  const auto in_layer = [&](const ExrChannel& channel) {
    return channel.name.substr(channel.name.rfind('.') + 1) == name;
  };
  auto found = std::ranges::find(channels, name, &ExrChannel::name);
  if (found == channels.end()) {
    if (std::ranges::count_if(channels, in_layer) > 1) {
      refuse_channel(layout, fmt::format("several of its layers have a channel {}", name));
    }
    found = std::ranges::find_if(channels, in_layer);
  }
  if (found == channels.end()) return std::nullopt;
  return found - channels.begin();
}

ExrSelection channels_to_read(const ExrLayout& layout, std::string_view name) {
  const std::optional<ImageChannel> standard =
      name.empty() ? ImageChannel::grey : standard_channel(name);
  if (standard == ImageChannel::grey) {
    const auto [red, green, blue] =
        std::array{find_channel(layout, "R"), find_channel(layout, "G"), find_channel(layout, "B")};
    if (red && green && blue) return {*red, *green, *blue};
    if (layout.channels().size() == 1) return {0};
  }
  constexpr std::array letters{"Y", "R", "G", "B", "A"};
  const std::string_view stored = standard ? letters[static_cast<std::size_t>(*standard)] : name;
  if (const auto found = find_channel(layout, stored)) return {*found};
  if (const auto found = name.empty() ? std::nullopt : find_channel(layout, name)) return {*found};
  refuse_channel(layout,
                 fmt::format("it has no channel {}{}", stored,
                             standard == ImageChannel::grey ? ", nor all of R, G and B" : ""));
}

/// Has tinyexr unpack one block, as an image of its own.
class UnpackedBlock {
 public:
  UnpackedBlock(const ExrLayout& layout, const ExrBlock& block) : layout_(layout) {
    const std::size_t count = layout.channels().size();
    std::vector<EXRChannelInfo> channels(count);
    std::vector<int> stored(count);
    std::vector<int> wanted(count);
    for (std::size_t i = 0; i < count; ++i) {
      const ExrType type = layout.channels()[i].type;
      channels[i].pixel_type = stored[i] = static_cast<int>(type);
      wanted[i] = type == ExrType::whole ? TINYEXR_PIXELTYPE_UINT : TINYEXR_PIXELTYPE_FLOAT;
    }
    // A tile may hold more lines than tinyexr expects of a block of lines, so every block is passed
    // as a tile.
    EXRHeader header{};
    header.data_window = {0, 0, block.pixels.width - 1, block.pixels.height - 1};
    header.tiled = 1;
    header.tile_size_x = block.pixels.width;
    header.tile_size_y = block.pixels.height;
    header.header_len = sizeof(SingleTileFile::header);
    header.compression_type = static_cast<int>(layout.compression());
    header.num_channels = static_cast<int>(count);
    header.channels = channels.data();
    header.pixel_types = stored.data();
    header.requested_pixel_types = wanted.data();

    const SingleTileFile head{.size = static_cast<std::uint32_t>(block.bytes.size())};
    // tinyexr's run-length decoder reads one byte past the end.
    std::vector<unsigned char> file(tile_start + block.bytes.size() + 1);
    std::memcpy(file.data(), &head, tile_start);
    std::memcpy(&file[tile_start], block.bytes.data(), block.bytes.size());
    if (LoadEXRImageFromMemory(&image_, &header, file.data(), file.size(), nullptr) !=
        TINYEXR_SUCCESS) {
      refuse_exr("a block of pixels does not unpack");
    }
  }
  UnpackedBlock(const UnpackedBlock&) = delete;
  UnpackedBlock& operator=(const UnpackedBlock&) = delete;
  ~UnpackedBlock() { FreeEXRImage(&image_); }

  [[nodiscard]] double at(std::size_t channel, std::size_t index) const {
    std::uint32_t bits = 0;
    std::memcpy(&bits, image_.tiles->images[channel] + index * sizeof bits, sizeof bits);
    if (layout_.channels()[channel].type == ExrType::whole) return bits;
    return std::bit_cast<float>(bits);
  }

 private:
  /// What comes before the pixels in a file of one tile.
  struct SingleTileFile {
    std::uint64_t version = 0;
    std::uint64_t header = 0;
    std::uint64_t offset = 3 * sizeof(std::uint64_t);
    std::array<std::int32_t, 4> place{};
    std::uint32_t size = 0;
  };
  static constexpr std::size_t tile_start =
      offsetof(SingleTileFile, size) + sizeof(SingleTileFile::size);

  const ExrLayout& layout_;
  EXRImage image_{};
};

struct ExrPixels {
  ImagePlane image;
  /// Those of the selected channels that are not 0 everywhere.
  ExrSelection nonzero;
};

ExrPixels read_channels(const ExrLayout& layout, const ExrSelection& read) {
  const ExrFrame frame = layout.frame();
  ImagePlane image = blank_image(frame.width, frame.height);
  const Region whole{0, 0, image.size.width, image.size.height};
  std::array<bool, 3> holds{};
  for (std::size_t number = 0; number < layout.block_count(); ++number) {
    const ExrBlock block = layout.block(number);
    const UnpackedBlock unpacked(layout, block);
    const auto left = static_cast<std::int32_t>(frame.left + block.pixels.x);
    const auto top = static_cast<std::int32_t>(frame.top + block.pixels.y);
    std::size_t i = 0;
    for (std::int32_t y = top; y < top + block.pixels.height; ++y) {
      for (std::int32_t x = left; x < left + block.pixels.width; ++x, ++i) {
        std::array<double, 3> values{};
        for (std::size_t k = 0; k < read.size(); ++k) {
          values[k] = unpacked.at(read[k], i);
          holds[k] = holds[k] || values[k] != 0;
        }
        const double value =
            read.size() == 3 ? brightness(values[0], values[1], values[2]) : values[0];
        if (!std::isfinite(value)) {
          fail(ErrorKind::data, "its pixel {},{} is not a finite number; fill such gaps first", x,
               y);
        }
        image.pixels[whole.index({x, y})] = static_cast<float>(value);
      }
    }
  }
  ExrSelection nonzero;
  for (std::size_t k = 0; k < read.size(); ++k) {
    if (holds[k]) nonzero.push_back(read[k]);
  }
  return {std::move(image), std::move(nonzero)};
}

}  // namespace

ImagePlane decode_exr(std::string_view bytes, std::string_view channel) {
  const ExrLayout layout(bytes);
  const ExrSelection selected = channels_to_read(layout, channel);
  ExrPixels pixels = read_channels(layout, selected);
  if (channel.empty() && selected.size() == 3 && pixels.nonzero.size() == 1) {
    pixels.image = {};
    pixels = read_channels(layout, pixels.nonzero);
  }
  return std::move(pixels.image);
}

}  // namespace ecotone::detail::importing
