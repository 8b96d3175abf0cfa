#pragma once

#include <optional>
#include <vector>

#include "import/image.hpp"
#include "import/sidecar.hpp"

namespace ecotone::detail::importing {

/// The image at each cell's centre; pixel for cell if the sizes match. It is stretched over the
/// map, unless it has a `placement` that covers just this map.
[[nodiscard]] std::vector<float> resample(ImagePlane image, const Grid& grid, ImageFilter filter,
                                          const std::optional<ImagePlacement>& placement);

}  // namespace ecotone::detail::importing
