#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <optional>

#include "base/fail.hpp"
#include "import/exr_file.hpp"
#include "import/image.hpp"

namespace ecotone::detail::importing {
namespace {

/// Indices of channels: the one to read, or the three whose brightness to take.
using ExrSelection = std::vector<std::size_t>;

[[noreturn]] void refuse_channel(const ExrFile& file, const std::string& cause) {
  fail(ErrorKind::data, "{}; give the input a 'channel' from {}", cause,
       fmt::join(names_of(file.channels()), ", "));
}

/// Renderers put a layer's name first, as in "diffuse.R".
std::optional<std::size_t> find_channel(const ExrFile& file, std::string_view name) {
  const std::vector<ExrChannel>& channels = file.channels();
  const auto in_layer = [&](const ExrChannel& channel) {
    return channel.name.substr(channel.name.rfind('.') + 1) == name;
  };
  auto found = std::ranges::find(channels, name, &ExrChannel::name);
  if (found == channels.end()) {
    if (std::ranges::count_if(channels, in_layer) > 1) {
      refuse_channel(file, fmt::format("several of its layers have a channel {}", name));
    }
    found = std::ranges::find_if(channels, in_layer);
  }
  if (found == channels.end()) return std::nullopt;
  return found - channels.begin();
}

ExrSelection channels_to_read(const ExrFile& file, std::string_view name) {
  const std::optional<ImageChannel> standard =
      name.empty() ? ImageChannel::grey : standard_channel(name);
  if (standard == ImageChannel::grey) {
    const auto [red, green, blue] =
        std::array{find_channel(file, "R"), find_channel(file, "G"), find_channel(file, "B")};
    if (red && green && blue) return {*red, *green, *blue};
    if (file.channels().size() == 1) return {0};
  }
  constexpr std::array letters{"Y", "R", "G", "B", "A"};
  const std::string_view stored = standard ? letters[static_cast<std::size_t>(*standard)] : name;
  if (const auto found = find_channel(file, stored)) return {*found};
  if (const auto found = name.empty() ? std::nullopt : find_channel(file, name)) return {*found};
  refuse_channel(file,
                 fmt::format("it has no channel {}{}", stored,
                             standard == ImageChannel::grey ? ", nor all of R, G and B" : ""));
}

ImagePlane read_channels(const ExrFile& file, const ExrSelection& selected, ColorUse& use) {
  const ExrFrame frame = file.frame(selected);
  ImagePlane image = blank_image(frame.size.width, frame.size.height);
  const Region whole{0, 0, frame.size.width, frame.size.height};
  file.read(selected, [&](Cell first, const ExrRow& row) {
    float* out = &image.pixels[whole.index({frame.corner.x + first.x, frame.corner.y + first.y})];
    for (std::size_t x = 0; x < row[0].size(); ++x) {
      if (row.size() == 3) use.add(row[0][x], row[1][x], row[2][x]);
      out[x] = static_cast<float>(row.size() == 3 ? brightness(row[0][x], row[1][x], row[2][x])
                                                  : row[0][x]);
    }
  });
  return image;
}

}  // namespace

ImagePlane decode_exr(std::string_view bytes, std::string_view channel) {
  const ExrFile file(bytes);
  const ExrSelection selected = channels_to_read(file, channel);
  ColorUse use;
  ImagePlane image = read_channels(file, selected, use);
  if (!channel.empty() || !use.only()) return image;
  image = {};
  return read_channels(file, {selected[*use.only()]}, use);
}

}  // namespace ecotone::detail::importing
