#include "recipe/named_files.hpp"

#include <algorithm>
#include <new>

#include "base/fail.hpp"
#include "base/file.hpp"
#include "ecotone/limits.hpp"
#include "recipe/spec.hpp"

namespace ecotone::detail::recipe {
namespace {

std::shared_ptr<const ImageFile> read_image(const std::string& path, const RecipeOptions& options) {
  auto file = std::make_shared<ImageFile>(
      ImageFile{path, read_named_file(path, limits::image_bytes, options)});
  try {
    file->sidecar = read_named_file(path + ".json", limits::recipe_bytes, options);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::file) throw;
  }
  return file;
}

std::vector<float> cells_from(const ImageInput& image, const Grid& grid) {
  if (!image.file) {
    fail(ErrorKind::text,
         "a save holds the cells of the input '{0}', but not its image; to read that again, set "
         "input.{0}.file too",
         image.name);
  }
  try {
    return import_image(*image.file, image.settings, grid);
  } catch (const Error& error) {
    fail(error.kind(), "cannot import '{}': {}", image.file->name, error.cause());
  }
}

}  // namespace

std::string read_named_file(const std::string& path, std::size_t most_bytes,
                            const RecipeOptions& options) {
  if (options.on_file) options.on_file(path);
  if (!options.read_file) return read_file(path_from_utf8(path), most_bytes);
  std::string bytes;
  try {
    bytes = options.read_file(path);
  } catch (const Error&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    fail(ErrorKind::file, "cannot read '{}': {}", path, error.what());
  }
  if (bytes.size() > most_bytes) {
    fail(ErrorKind::limit, "cannot read '{}': it is larger than the limit of {} bytes", path,
         most_bytes);
  }
  return bytes;
}

void reuse_image(ImageInput& image, const ImageInput& before, const Grid& grid, bool same_grid) {
  image.file = before.file;
  image.cells = same_grid && before.settings == image.settings
                    ? before.cells
                    : std::make_shared<std::vector<float>>(cells_from(image, grid));
}

void import_images(Spec& spec, const RecipeOptions& options, const Spec* earlier) {
  for (auto image = spec.images.begin(); image != spec.images.end(); ++image) {
    if (image->cells) continue;
    const ImageInput* before =
        earlier != nullptr && !image->is_override ? image_of(*earlier, image->name) : nullptr;
    try {
      if (before != nullptr) {
        reuse_image(*image, *before, spec.grid, earlier->grid == spec.grid);
      } else {
        // Several inputs often take the channels of one image.
        const auto twin =
            std::ranges::find(spec.images.begin(), image, image->path, &ImageInput::path);
        const bool shared = twin != image && earlier == nullptr;
        image->file = shared ? twin->file : read_image(image->path, options);
        image->cells = std::make_shared<std::vector<float>>(cells_from(*image, spec.grid));
      }
    } catch (const Error& error) {
      throw Error(error.kind(), error.cause(), before != nullptr ? Location{} : image->where);
    }
  }
}

const ImageInput* image_of(const Spec& spec, const std::string& input) {
  const auto found = std::ranges::find(spec.images, input, &ImageInput::name);
  return found == spec.images.end() ? nullptr : &*found;
}

}  // namespace ecotone::detail::recipe
