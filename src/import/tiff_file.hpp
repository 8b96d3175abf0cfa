#pragma once

#include <tiffio.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "ecotone/grid.hpp"

namespace ecotone::detail::importing {

/// Part of a row: the samples of each band that is being read.
using TiffRow = std::vector<std::vector<double>>;

/// The first full image of a TIFF in memory, which libtiff reads.
class TiffFile {
 public:
  /// Throws if the image is damaged, past the limits, or stored in a way that is not read.
  explicit TiffFile(std::string_view bytes);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] std::size_t bands() const { return bands_; }
  [[nodiscard]] unsigned bits() const { return bits_; }
  [[nodiscard]] bool is_unsigned() const { return format_ == SAMPLEFORMAT_UINT; }
  /// Of the samples that `read` gives, which for JPEG are RGB.
  [[nodiscard]] std::uint16_t photometric() const { return photometric_; }
  /// What the last bands hold, after those of the colour.
  [[nodiscard]] std::span<const std::uint16_t> extra_bands() const;
  /// Red, green and blue for each index.
  [[nodiscard]] std::array<std::span<const std::uint16_t>, 3> palette() const;

  /// A standard tag of one short number, or its default.
  [[nodiscard]] std::uint16_t short_tag(std::uint32_t tag, std::uint16_t otherwise = 0) const;
  [[nodiscard]] bool has_tag(std::uint32_t tag) const;
  /// These are for the tags of GeoTIFF and GDAL. They are empty if the tag is absent.
  [[nodiscard]] std::string_view text_tag(std::uint32_t tag) const;
  [[nodiscard]] std::span<const double> numbers_tag(std::uint32_t tag) const;
  [[nodiscard]] std::span<const std::uint16_t> shorts_tag(std::uint32_t tag) const;

  /// Calls `visit` with the index of the first pixel. GDAL leaves out blocks that hold nothing;
  /// their samples are `absent`.
  void read(std::span<const std::size_t> chosen, double absent,
            const std::function<void(std::size_t first, const TiffRow& row)>& visit);

 private:
  struct Close {
    void operator()(TIFF* tiff) const { TIFFClose(tiff); }
  };

  void open();
  void read_sample_form();
  void read_block_form();
  [[nodiscard]] std::string_view tag_bytes(std::uint32_t tag, TIFFDataType type) const;
  void read_block(Cell corner, std::size_t band, std::vector<std::uint8_t>& block);
  [[nodiscard]] double sample(const std::uint8_t* row, std::size_t index) const;
  void refuse_if(bool failed) const;

  /// What libtiff's callbacks use.
  struct Source {
    std::string_view bytes;
    std::uint64_t place = 0;
    bool ran_out = false;
    bool pixels_lost = false;
    std::array<char, 200> error{};
  };
  struct Callbacks;

  Source source_;
  std::unique_ptr<TIFF, Close> tiff_;
  Size size_;
  std::size_t bands_ = 1;
  unsigned bits_ = 1;
  std::uint16_t format_ = SAMPLEFORMAT_UINT;
  std::uint16_t photometric_ = PHOTOMETRIC_MINISBLACK;
  bool planar_ = false;
  /// Of a tile or a strip, as far as it lies in the image.
  Size block_;
  std::size_t row_bytes_ = 0;
};

}  // namespace ecotone::detail::importing
