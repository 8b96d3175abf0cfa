#pragma once

#include <ImfCompression.h>

#include <cstddef>
#include <string_view>

namespace ecotone::detail::importing {

/// Whether a block that OpenEXR has accepted holds fewer than `needed` bytes of pixels. Before
/// release 3.3 it does not notice, and makes up the rest from whatever its buffer held.
[[nodiscard]] bool unpacks_short(Imf::Compression method, std::string_view packed,
                                 std::size_t needed);

}  // namespace ecotone::detail::importing
