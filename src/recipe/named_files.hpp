#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "ecotone/error.hpp"
#include "ecotone/recipe.hpp"
#include "recipe/image_import.hpp"

/// The files that a recipe names: those that it extends, and its images.
namespace ecotone::detail::recipe {

struct Spec;

/// Reads through `options.read_file`, or else from the disk.
[[nodiscard]] std::string read_named_file(const std::string& path, std::size_t most_bytes,
                                          const RecipeOptions& options);

/// An input that names an image.
struct ImageInput {
  std::string name{};
  /// Joined to the folder of the recipe that names it.
  std::string path{};
  /// Whether a `--set` names it.
  bool is_override = false;
  Location where{};
  ImportSettings settings{};

  /// Kept so that a change of size or settings can import it again. A save holds only the cells.
  std::shared_ptr<const ImageFile> file{};
  std::shared_ptr<const std::vector<float>> cells{};
};

/// Reuses the file of an image that was read before, and its cells if grid and settings are equal.
void reuse_image(ImageInput& image, const ImageInput& before, const Grid& grid, bool same_grid);

/// Imports each image that has no cells yet. A spec that was derived from an `earlier` one reuses
/// that one's images.
void import_images(Spec& spec, const RecipeOptions& options, const Spec* earlier = nullptr);

/// Null if that input names no image.
[[nodiscard]] const ImageInput* image_of(const Spec& spec, const std::string& input);

}  // namespace ecotone::detail::recipe
