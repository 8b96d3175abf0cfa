#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "import/decode_raw.hpp"
#include "import/image.hpp"
#include "import/resample.hpp"

namespace ecotone::detail::importing {

struct ImageFile {
  /// Only its extension counts, and only for a file without a header.
  std::string name{};
  std::string bytes{};
  std::optional<std::string> sidecar{};
};

/// The keys of `[input.NAME]`; `docs/imports.md` describes them.
struct ImportSettings {
  /// Empty unless given.
  std::string channel{};
  std::optional<ImageFilter> filter{};
  std::optional<std::array<double, 2>> range{};
  std::vector<PaintedColor> colors{};
  std::optional<Size> size{};
  std::optional<ByteOrder> byte_order{};

  friend bool operator==(const ImportSettings&, const ImportSettings&) = default;
};

/// A PNG, EXR or raw file as a finite number for each cell of a finite map, row by row.
[[nodiscard]] std::vector<float> import_image(const ImageFile& file, const ImportSettings& settings,
                                              const Grid& grid);

}  // namespace ecotone::detail::importing
