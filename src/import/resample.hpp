#pragma once

#include <optional>
#include <vector>

#include "import/image.hpp"
#include "import/sidecar.hpp"

namespace ecotone::detail::importing {

/// Samples the image at each cell's centre, or copies it if the sizes match. The image is stretched
/// over the map, unless `placement` lays it over a map of this size.
[[nodiscard]] std::vector<float> resample(ImagePlane image, const Grid& grid, ImageFilter filter,
                                          const std::optional<ImagePlacement>& placement);

}  // namespace ecotone::detail::importing
