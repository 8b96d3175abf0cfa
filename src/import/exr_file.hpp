#pragma once

#include <ImfHeader.h>

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ecotone/grid.hpp"

namespace ecotone::detail::importing {

struct ExrChannel {
  /// As a recipe names it: after its part's name, if an earlier part has a channel of that name.
  std::string name{};
  std::string stored_name{};
  std::size_t part = 0;
};

/// The whole picture, of which a cropped file stores only a part.
struct ExrFrame {
  Size size{};
  /// Where the stored pixels begin.
  Cell corner{};
};

/// Part of a row: the values of each channel that is being read.
using ExrRow = std::vector<std::vector<double>>;

/// An EXR in memory, which OpenEXR reads. Channels are chosen by their indices in `channels`.
class ExrFile {
 public:
  explicit ExrFile(std::string_view bytes);

  /// Those of every part that is a flat image.
  [[nodiscard]] const std::vector<ExrChannel>& channels() const { return channels_; }
  /// Throws if the channels cannot be read together, or are past the limits.
  [[nodiscard]] ExrFrame frame(std::span<const std::size_t> chosen) const;
  /// After `frame`. `first` counts from the corner of the stored pixels.
  void read(std::span<const std::size_t> chosen,
            const std::function<void(Cell first, const ExrRow& row)>& visit) const;

 private:
  std::string_view bytes_;
  std::vector<Imf::Header> parts_;
  std::vector<ExrChannel> channels_;
};

}  // namespace ecotone::detail::importing
