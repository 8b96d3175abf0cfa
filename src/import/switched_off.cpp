// Takes the place of this folder's other files when ECOTONE_BUILD_IMPORT is off.
#include "ecotone/error.hpp"
#include "recipe/image_import.hpp"

namespace ecotone::detail {

std::vector<float> recipe::import_image(const ImageFile& /*file*/,
                                        const ImportSettings& /*settings*/, const Grid& /*grid*/) {
  throw Error(
      ErrorKind::text,
      "this build of Ecotone has no image import; build it with ECOTONE_BUILD_IMPORT=ON, or "
      "remove the input's 'file' and have the game give its values");
}

}  // namespace ecotone::detail
