#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "import/image.hpp"

namespace ecotone::detail::importing {

enum class ImageFormat { png, jpeg, webp, bmp, tga, tiff, exr, hgt, asc, raw };

/// By the file's first bytes, or its extension if the format has no signature. Otherwise throws.
[[nodiscard]] ImageFormat format_of(const recipe::ImageFile& file, const ImportSettings& settings);

[[nodiscard]] std::string in_lower_case(std::string_view text);
/// With its dot, in lower case.
[[nodiscard]] std::string extension_of(std::string_view name);
/// Empty unless raw files have this extension.
[[nodiscard]] std::optional<SampleType> raw_type_of(std::string_view extension);

}  // namespace ecotone::detail::importing
