#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "ecotone/grid.hpp"
#include "ecotone/recipe_info.hpp"

/// All that the core knows of image import, which is an optional part of the build.
namespace ecotone::detail::recipe {

struct ImageFile {
  /// Its extension gives the format of a file that has no header.
  std::string name{};
  std::string bytes{};
  std::optional<std::string> sidecar{};
};

enum class ImageFilter { smooth, nearest, average };
enum class ByteOrder { little, big };
enum class SampleType { uint8, int8, uint16, int16, uint32, int32, float32 };

/// What becomes of pixels with no data.
struct GapFill {
  enum class Method { smooth, refuse, constant };

  Method method = Method::smooth;
  float value = 0;

  friend bool operator==(GapFill, GapFill) = default;
};

struct PaintedColor {
  Color color{};
  float value = 0;

  friend bool operator==(PaintedColor, PaintedColor) = default;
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
  std::optional<SampleType> sample_type{};
  std::optional<double> no_data{};
  std::optional<GapFill> fill{};

  friend bool operator==(const ImportSettings&, const ImportSettings&) = default;
};

/// Converts an image file to a finite number for each cell of a finite map, row by row.
/// The build links one of two definitions: import/import.cpp, or import/switched_off.cpp, which
/// always throws.
[[nodiscard]] std::vector<float> import_image(const ImageFile& file, const ImportSettings& settings,
                                              const Grid& grid);

}  // namespace ecotone::detail::recipe
