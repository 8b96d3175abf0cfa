#include "import/tiff_file.hpp"

#include <half.h>

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <new>

#include "base/fail.hpp"
#include "ecotone/limits.hpp"
#include "import/image.hpp"

namespace ecotone::detail::importing {
namespace {

/// All bands, with the padding of their tiles.
constexpr std::uint64_t most_unpacked_bytes = std::uint64_t{2} << 30;
/// Overviews and masks that may come before the image.
constexpr int most_skipped_images = 32;

/// A system's libtiff may know more methods, but a file must open in every build or in none.
void check_compression(std::uint16_t method) {
  constexpr std::array known{COMPRESSION_NONE,     COMPRESSION_LZW,      COMPRESSION_ADOBE_DEFLATE,
                             COMPRESSION_DEFLATE,  COMPRESSION_PACKBITS, COMPRESSION_ZSTD,
                             COMPRESSION_JPEG,     COMPRESSION_CCITTRLE, COMPRESSION_CCITTFAX3,
                             COMPRESSION_CCITTFAX4};
  if (std::ranges::count(known, method) != 0) return;
  const TIFFCodec* codec = TIFFFindCODEC(method);
  fail(ErrorKind::data, "its compression is {}; save it with LZW, Deflate, ZSTD or none",
       codec != nullptr ? codec->name : fmt::format("number {}", method));
}

template <class Number>
Number sample_as(const std::uint8_t* row, std::size_t index) {
  Number number{};
  std::memcpy(&number, row + index * sizeof number, sizeof number);
  return number;
}

template <class Unsigned>
double whole_sample(const std::uint8_t* row, std::size_t index, bool is_unsigned) {
  return is_unsigned ? static_cast<double>(sample_as<Unsigned>(row, index))
                     : static_cast<double>(sample_as<std::make_signed_t<Unsigned>>(row, index));
}

}  // namespace

struct TiffFile::Callbacks {
  static Source& of(void* source) { return *static_cast<Source*>(source); }

  static tmsize_t read(thandle_t handle, void* into, tmsize_t count) {
    Source& source = of(handle);
    const auto start =
        static_cast<std::size_t>(std::min<std::uint64_t>(source.place, source.bytes.size()));
    const auto given = static_cast<tmsize_t>(
        source.bytes.copy(static_cast<char*>(into), static_cast<std::size_t>(count), start));
    source.place += static_cast<std::uint64_t>(given);
    // libtiff would go on without a tag that is cut off, such as the one for missing data.
    source.ran_out = source.ran_out || given < count;
    return given;
  }
  static tmsize_t write(thandle_t /*handle*/, void* /*from*/, tmsize_t /*count*/) { return -1; }
  static toff_t seek(thandle_t handle, toff_t offset, int whence) {
    Source& source = of(handle);
    const std::uint64_t base = whence == SEEK_CUR ? source.place : source.bytes.size();
    return source.place = whence == SEEK_SET ? offset : base + offset;
  }
  static int close(thandle_t /*handle*/) { return 0; }
  static toff_t size(thandle_t handle) { return of(handle).bytes.size(); }

  /// These two return 1, which keeps libtiff from printing the message.
  static int on_error(TIFF* /*tiff*/, void* handle, const char* /*module*/, const char* format,
                      va_list arguments) {
    auto& error = of(handle).error;
    if (error[0] == '\0') std::vsnprintf(error.data(), error.size(), format, arguments);
    return 1;
  }
  /// The JPEG and fax decoders only warn of pixels that are missing or garbled.
  static int on_warning(TIFF* tiff, void* handle, const char* module, const char* format,
                        va_list arguments) {
    const std::string_view from = module != nullptr ? module : "";
    if (from != "JPEGLib" && !from.starts_with("Fax") &&
        !std::string_view(format).starts_with("Improper JPEG strip")) {
      return 1;
    }
    of(handle).pixels_lost = true;
    return on_error(tiff, handle, module, format, arguments);
  }
};

TiffFile::TiffFile(std::string_view bytes) : source_{bytes} {
  open();
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  TIFFGetField(tiff_.get(), TIFFTAG_IMAGEWIDTH, &width);
  TIFFGetField(tiff_.get(), TIFFTAG_IMAGELENGTH, &height);
  size_ = checked_size(width, height);
  read_sample_form();
  read_block_form();
}

void TiffFile::open() {
  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                             TIFFOpenOptionsFree);
  if (!options) throw std::bad_alloc();
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), Callbacks::on_error, &source_);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), Callbacks::on_warning, &source_);
  TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), limits::image_bytes);
  tiff_.reset(TIFFClientOpenExt("TIFF", "rm", &source_, Callbacks::read, Callbacks::write,
                                Callbacks::seek, Callbacks::close, Callbacks::size, nullptr,
                                nullptr, options.get()));
  refuse_if(!tiff_);
  for (int i = 0; i < most_skipped_images && TIFFLastDirectory(tiff_.get()) == 0; ++i) {
    std::uint32_t kind = 0;
    TIFFGetField(tiff_.get(), TIFFTAG_SUBFILETYPE, &kind);
    if ((kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0) break;
    refuse_if(TIFFReadDirectory(tiff_.get()) == 0);
  }
}

void TiffFile::read_sample_form() {
  const std::uint16_t compression = short_tag(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
  check_compression(compression);
  bands_ = short_tag(TIFFTAG_SAMPLESPERPIXEL, 1);
  bits_ = short_tag(TIFFTAG_BITSPERSAMPLE, 1);
  planar_ = short_tag(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  format_ = short_tag(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
  if (format_ == SAMPLEFORMAT_VOID) format_ = SAMPLEFORMAT_UINT;
  photometric_ = short_tag(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  if (photometric_ == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG && !planar_) {
    TIFFSetField(tiff_.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    photometric_ = PHOTOMETRIC_RGB;
  }
  if (photometric_ > PHOTOMETRIC_SEPARATED || photometric_ == PHOTOMETRIC_MASK) {
    fail(ErrorKind::data,
         "its colours are not grey, RGB, CMYK or a palette; save it as one of those");
  }
  const bool whole_bytes = bits_ == 8 || bits_ == 16 || bits_ == 32 || bits_ == 64;
  const bool readable = (is_unsigned() && bits_ >= 1 && (bits_ < 16 || whole_bytes)) ||
                        (format_ == SAMPLEFORMAT_INT && whole_bytes) ||
                        (format_ == SAMPLEFORMAT_IEEEFP && whole_bytes && bits_ > 8);
  if (!readable) {
    fail(ErrorKind::data,
         "its kind of {}-bit sample is not read; save it with integers of 8, 16 or 32 bits, or "
         "floats",
         bits_);
  }
}

void TiffFile::read_block_form() {
  TIFF* const tiff = tiff_.get();
  const bool tiled = TIFFIsTiled(tiff) != 0;
  auto width = static_cast<std::uint32_t>(size_.width);
  auto height = static_cast<std::uint32_t>(size_.height);
  if (tiled) TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &width);
  TIFFGetField(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, &height);
  const std::uint64_t row_bytes = tiled ? TIFFTileRowSize64(tiff) : TIFFScanlineSize64(tiff);
  refuse_if(width == 0 || height == 0 ||
            row_bytes != (std::uint64_t{width} * (planar_ ? 1 : bands_) * bits_ + 7) / 8);
  block_ = {static_cast<std::int32_t>(std::min<std::int64_t>(width, size_.width)),
            static_cast<std::int32_t>(std::min<std::int64_t>(height, size_.height))};
  const std::uint64_t across = static_cast<std::uint64_t>(size_.width - 1) / width + 1;
  const std::uint64_t planes = planar_ ? bands_ : 1;
  // A JPEG decoder may hold the whole of a tile, and not only the rows that lie in the image.
  const std::uint64_t block_rows = tiled ? height : static_cast<std::uint64_t>(block_.height);
  const std::uint64_t down = static_cast<std::uint64_t>(size_.height - 1) / block_rows + 1;
  if (row_bytes > limits::image_bytes / planes / block_rows ||
      row_bytes * planes * block_rows > most_unpacked_bytes / across / down) {
    fail(ErrorKind::limit,
         "it unpacks to more than the limit of {} bytes, or {} for a strip or a tile",
         most_unpacked_bytes, limits::image_bytes);
  }
  row_bytes_ = static_cast<std::size_t>(row_bytes);

  // Blocks may share their bytes, but not so often that reading them takes longer than unpacking.
  std::uint64_t allowance = source_.bytes.size() + most_unpacked_bytes;
  const std::uint32_t blocks = tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
  // Each has an entry of some bytes in the file's table, which libtiff would pad with zeros.
  source_.ran_out = source_.ran_out || blocks > source_.bytes.size();
  for (std::uint32_t i = 0; i < blocks && !source_.ran_out; ++i) {
    const std::uint64_t start = TIFFGetStrileOffset(tiff, i);
    const std::uint64_t count = TIFFGetStrileByteCount(tiff, i);
    source_.ran_out = start > source_.bytes.size() || count > source_.bytes.size() - start;
    if (!source_.ran_out && count > allowance)
      refuse_damaged("TIFF", "its strips or tiles overlap");
    allowance -= count;
  }
  refuse_if(false);
}

std::uint16_t TiffFile::short_tag(std::uint32_t tag, std::uint16_t otherwise) const {
  TIFFGetField(tiff_.get(), tag, &otherwise);
  return otherwise;
}

std::span<const std::uint16_t> TiffFile::extra_bands() const {
  std::uint16_t count = 0;
  const std::uint16_t* kinds = nullptr;
  TIFFGetField(tiff_.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
  return {kinds, std::min<std::size_t>(count, bands_)};
}

std::array<std::span<const std::uint16_t>, 3> TiffFile::palette() const {
  const std::uint16_t* red = nullptr;
  const std::uint16_t* green = nullptr;
  const std::uint16_t* blue = nullptr;
  TIFFGetField(tiff_.get(), TIFFTAG_COLORMAP, &red, &green, &blue);
  if (red == nullptr || green == nullptr || blue == nullptr)
    refuse_damaged("TIFF", "it lacks its palette");
  const std::size_t count = std::size_t{1} << bits_;
  return {{{red, count}, {green, count}, {blue, count}}};
}

/// How libtiff hands a tag over depends on whether its release, or the game, has declared the tag.
std::string_view TiffFile::tag_bytes(std::uint32_t tag, TIFFDataType type) const {
  const TIFFField* field = TIFFFindField(tiff_.get(), tag, type);
  if (field == nullptr) return {};
  const char* data = nullptr;
  std::uint32_t count = 0;
  if (TIFFFieldPassCount(field) == 0) {
    if (type == TIFF_ASCII) TIFFGetField(tiff_.get(), tag, &data);
    return data != nullptr ? data : "";
  }
  if (TIFFFieldReadCount(field) == TIFF_VARIABLE2) {
    TIFFGetField(tiff_.get(), tag, &count, &data);
  } else {
    std::uint16_t short_count = 0;
    TIFFGetField(tiff_.get(), tag, &short_count, &data);
    count = short_count;
  }
  if (data == nullptr) return {};
  return {data, count * static_cast<std::size_t>(TIFFDataWidth(TIFFFieldDataType(field)))};
}

bool TiffFile::has_tag(std::uint32_t tag) const { return !tag_bytes(tag, TIFF_ANY).empty(); }

std::string_view TiffFile::text_tag(std::uint32_t tag) const {
  const std::string_view text = tag_bytes(tag, TIFF_ASCII);
  return text.substr(0, text.find('\0'));
}

std::span<const double> TiffFile::numbers_tag(std::uint32_t tag) const {
  const std::string_view bytes = tag_bytes(tag, TIFF_DOUBLE);
  return {reinterpret_cast<const double*>(bytes.data()), bytes.size() / sizeof(double)};
}

std::span<const std::uint16_t> TiffFile::shorts_tag(std::uint32_t tag) const {
  const std::string_view bytes = tag_bytes(tag, TIFF_SHORT);
  return {reinterpret_cast<const std::uint16_t*>(bytes.data()), bytes.size() / 2};
}

void TiffFile::read(std::span<const std::size_t> chosen, double absent,
                    const std::function<void(std::size_t, const TiffRow&)>& visit) {
  const Region whole{0, 0, size_.width, size_.height};
  std::vector<std::vector<std::uint8_t>> blocks(planar_ ? chosen.size() : 1);
  TiffRow row(chosen.size());
  for (std::int32_t top = 0; top < size_.height; top += block_.height) {
    for (std::int32_t left = 0; left < size_.width; left += block_.width) {
      for (std::size_t i = 0; i < blocks.size(); ++i)
        read_block({left, top}, planar_ ? chosen[i] : 0, blocks[i]);
      const auto columns = static_cast<std::size_t>(std::min(block_.width, size_.width - left));
      for (std::int32_t y = 0; y < std::min(block_.height, size_.height - top); ++y) {
        for (std::size_t i = 0; i < chosen.size(); ++i) {
          const std::vector<std::uint8_t>& block = blocks[planar_ ? i : 0];
          row[i].assign(columns, absent);
          for (std::size_t x = 0; x < columns && !block.empty(); ++x) {
            row[i][x] = sample(&block[static_cast<std::size_t>(y) * row_bytes_],
                               planar_ ? x : x * bands_ + chosen[i]);
          }
        }
        visit(whole.index({left, top + y}), row);
      }
    }
  }
}

/// Leaves `block` empty if the file has none there.
void TiffFile::read_block(Cell corner, std::size_t band, std::vector<std::uint8_t>& block) {
  TIFF* const tiff = tiff_.get();
  const bool tiled = TIFFIsTiled(tiff) != 0;
  const auto x = static_cast<std::uint32_t>(corner.x);
  const auto y = static_cast<std::uint32_t>(corner.y);
  const auto plane = static_cast<std::uint16_t>(band);
  const std::uint32_t number =
      tiled ? TIFFComputeTile(tiff, x, y, 0, plane) : TIFFComputeStrip(tiff, y, plane);
  block.clear();
  if (TIFFGetStrileByteCount(tiff, number) == 0 && TIFFGetStrileOffset(tiff, number) == 0) return;
  const auto rows = static_cast<std::size_t>(std::min(block_.height, size_.height - corner.y));
  block.resize(tiled ? static_cast<std::size_t>(TIFFTileSize64(tiff)) : rows * row_bytes_);
  const auto size = static_cast<tmsize_t>(block.size());
  source_.error = {};
  const auto decode = tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
  refuse_if(block.size() < rows * row_bytes_ || decode(tiff, number, block.data(), size) != size ||
            source_.pixels_lost);
}

double TiffFile::sample(const std::uint8_t* row, std::size_t index) const {
  if (format_ == SAMPLEFORMAT_IEEEFP) {
    if (bits_ == 16) return imath_half_to_float(sample_as<std::uint16_t>(row, index));
    return bits_ == 32 ? sample_as<float>(row, index) : sample_as<double>(row, index);
  }
  switch (bits_) {
    case 8: return whole_sample<std::uint8_t>(row, index, is_unsigned());
    case 16: return whole_sample<std::uint16_t>(row, index, is_unsigned());
    case 32: return whole_sample<std::uint32_t>(row, index, is_unsigned());
    case 64: return whole_sample<std::uint64_t>(row, index, is_unsigned());
    default: break;
  }
  unsigned packed = 0;
  for (std::size_t bit = index * bits_; bit < (index + 1) * bits_; ++bit) {
    packed = packed << 1 | (row[bit / 8] >> (7 - bit % 8) & 1U);
  }
  return packed;
}

/// It also refuses a file that has turned out to be cut short.
void TiffFile::refuse_if(bool failed) const {
  if (source_.ran_out) refuse_damaged("TIFF", ends_too_soon);
  if (!failed) return;
  refuse_damaged("TIFF",
                 source_.error[0] != '\0' ? source_.error.data() : "its layout is not valid");
}

}  // namespace ecotone::detail::importing
