#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ecotone/error.hpp"
#include "ecotone/recipe.hpp"
#include "recipe/image_import.hpp"

namespace ecotone::detail::recipe {

class Section;
struct Spec;

/// An input that names an image.
struct ImageInput {
  std::string name{};
  /// Joined to the folder of the recipe that names it.
  std::string path{};
  /// Whether a `--set` names it.
  bool is_override = false;
  Location where{};
  ImportSettings settings{};

  /// Kept for a change of size or settings. A save holds only the cells.
  std::shared_ptr<const ImageFile> file{};
  std::shared_ptr<const std::vector<float>> cells{};
};

/// Reads the keys of `[input.NAME]`, but no file yet.
void read_input_keys(Section& section, Spec& spec);

/// Gives an image the file of one that was read before, and its cells too if they still fit.
void reuse_image(ImageInput& image, const ImageInput& before, const Grid& grid, bool same_grid);

/// Gives each image its cells, unless it has them. A spec that was made from an `earlier` one takes
/// that one's images.
void import_images(Spec& spec, const RecipeOptions& options, const Spec* earlier = nullptr);

/// Null if that input names no image.
[[nodiscard]] const ImageInput* image_of(const Spec& spec, const std::string& input);

}  // namespace ecotone::detail::recipe
