#include <tinyexr.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <optional>

#include "base/fail.hpp"
#include "image/exr_layout.hpp"
#include "image/image.hpp"

namespace ecotone::detail {
namespace {

/// The one channel to read, or the three whose brightness to take.
std::vector<std::size_t> channels_to_read(const ExrLayout& layout, ImageChannel wanted) {
  const std::vector<ExrChannel>& channels = layout.channels();
  const auto find = [&](std::string_view letter) -> std::optional<std::size_t> {
    auto found = std::ranges::find(channels, letter, &ExrChannel::name);
    // Renderers put a layer's name first.
    if (found == channels.end()) {
      found = std::ranges::find_if(channels, [&](const ExrChannel& channel) {
        return channel.name.substr(channel.name.rfind('.') + 1) == letter;
      });
    }
    if (found == channels.end()) return std::nullopt;
    return found - channels.begin();
  };
  constexpr std::array letters{"Y", "R", "G", "B", "A"};
  const char* letter = letters[static_cast<std::size_t>(wanted)];
  if (wanted == ImageChannel::grey) {
    const std::array colors{find("R"), find("G"), find("B")};
    if (colors[0] && colors[1] && colors[2]) return {*colors[0], *colors[1], *colors[2]};
    if (channels.size() == 1) return {0};
  }
  if (const auto found = find(letter)) return {*found};
  fail(ErrorKind::data, "it has no channel {}{}", letter,
       wanted == ImageChannel::grey ? ", nor all of R, G and B; choose a 'channel'" : "");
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
    // A tile may hold more lines than tinyexr expects of a block of lines, so each goes as a tile.
    EXRHeader header{};
    header.data_window = {0, 0, block.pixels.width - 1, block.pixels.height - 1};
    header.tiled = 1;
    header.tile_size_x = block.pixels.width;
    header.tile_size_y = block.pixels.height;
    header.header_len = sizeof(LoneTile::header);
    header.compression_type = static_cast<int>(layout.compression());
    header.num_channels = static_cast<int>(count);
    header.channels = channels.data();
    header.pixel_types = stored.data();
    header.requested_pixel_types = wanted.data();

    const LoneTile head{.size = static_cast<std::uint32_t>(block.bytes.size())};
    // Its run-length decoder looks one byte too far.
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
  struct LoneTile {
    std::uint64_t version = 0;
    std::uint64_t header = 0;
    std::uint64_t offset = 3 * sizeof(std::uint64_t);
    std::array<std::int32_t, 4> place{};
    std::uint32_t size = 0;
  };
  static constexpr std::size_t tile_start = offsetof(LoneTile, size) + sizeof(LoneTile::size);

  const ExrLayout& layout_;
  EXRImage image_{};
};

}  // namespace

ImagePlane decode_exr(std::string_view bytes, ImageChannel channel) {
  const ExrLayout layout(bytes);
  const std::vector<std::size_t> read = channels_to_read(layout, channel);
  ImagePlane image = blank_image(layout.width(), layout.height());
  const Region whole{0, 0, image.size.width, image.size.height};
  for (std::size_t number = 0; number < layout.block_count(); ++number) {
    const ExrBlock block = layout.block(number);
    const UnpackedBlock unpacked(layout, block);
    std::size_t i = 0;
    for (std::int32_t y = block.pixels.y; y < block.pixels.y + block.pixels.height; ++y) {
      for (std::int32_t x = block.pixels.x; x < block.pixels.x + block.pixels.width; ++x, ++i) {
        double value = unpacked.at(read[0], i);
        if (read.size() == 3) {
          value = brightness(value, unpacked.at(read[1], i), unpacked.at(read[2], i));
        }
        if (!std::isfinite(value)) {
          fail(ErrorKind::data, "its pixel {},{} is not a finite number; fill such gaps first", x,
               y);
        }
        image.pixels[whole.index({x, y})] = static_cast<float>(value);
      }
    }
  }
  return image;
}

}  // namespace ecotone::detail
