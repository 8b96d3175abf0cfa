#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "ecotone/grid.hpp"

/// Parses and checks the structure of an OpenEXR file. tinyexr aborts or overruns its buffers on a
/// damaged file, so it is only given blocks that were checked here.
namespace ecotone::detail::importing {

[[noreturn]] void refuse_exr(std::string_view damage);

class ExrCursor;

/// Both are numbered as in the file.
enum class ExrType { whole, half, real };
enum class ExrCompression { none, rle, zip_line, zip, piz };

struct ExrChannel {
  std::string_view name;
  ExrType type;
};

/// A tile, or a few whole lines.
struct ExrBlock {
  Region pixels;
  std::string_view bytes;
};

/// The size of the whole image, and where in it the stored pixels begin.
struct ExrFrame {
  std::int64_t width = 0;
  std::int64_t height = 0;
  std::int64_t left = 0;
  std::int64_t top = 0;
};

/// Refers to the file's bytes.
class ExrLayout {
 public:
  explicit ExrLayout(std::string_view file);

  /// A file may leave out a border of zeros: its data window then lies inside its display window.
  [[nodiscard]] ExrFrame frame() const;
  [[nodiscard]] ExrCompression compression() const { return compression_; }
  [[nodiscard]] const std::vector<ExrChannel>& channels() const { return channels_; }

  /// The blocks that cover the full-size mipmap level. Check the size against the limits first.
  [[nodiscard]] std::size_t block_count() const;
  /// Refuses a block that would not unpack to exactly its pixels.
  [[nodiscard]] ExrBlock block(std::size_t index) const;

 private:
  void read_attribute(std::string_view name, ExrCursor value);
  void read_channels(ExrCursor list);
  [[nodiscard]] std::int64_t blocks_across() const;

  std::string_view file_;
  std::string_view offsets_;
  bool tiled_ = false;
  bool has_compression_ = false;
  ExrCompression compression_ = ExrCompression::none;
  std::vector<ExrChannel> channels_;
  std::int64_t pixel_bytes_ = 0;
  /// Left, top, right and bottom. Empty unless the file has one.
  std::array<std::int64_t, 4> display_{0, 0, -1, -1};
  std::int64_t left_ = 0;
  std::int64_t top_ = 0;
  std::int64_t width_ = 0;
  std::int64_t height_ = 0;
  std::int64_t block_width_ = 0;
  std::int64_t block_height_ = 0;
};

}  // namespace ecotone::detail::importing
