#pragma once

#include <string>
#include <string_view>

namespace ecotone::detail::importing {

/// The same picture in the one form that stb_image reads reliably: a version 4 header, a full
/// palette if it has one, and rows that are not compressed. stb_image refuses run lengths, and
/// misreads short palettes and some other headers. Throws if the file is cut short or too large.
[[nodiscard]] std::string plain_bmp(std::string_view bytes);

}  // namespace ecotone::detail::importing
