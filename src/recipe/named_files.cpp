#include "recipe/named_files.hpp"

#include <algorithm>
#include <new>

#include "base/fail.hpp"
#include "base/file.hpp"
#include "recipe/section.hpp"

namespace ecotone::detail::recipe {

std::string path_named_by(const TomlNode& node, std::string_view wanted) {
  std::string name = as_text(node, wanted);
  if (std::ranges::any_of(name, [](unsigned char c) { return c < ' '; })) {
    refuse_value(node,
                 "this file name holds an escape such as \\t or \\n; write / between folders");
  }
  std::ranges::replace(name, '\\', '/');
  const std::size_t slash = name.find('/');
  const bool absolute = slash == 0 || (slash != std::string::npos && name[slash - 1] == ':');
  if (absolute || node.origin->is_override) return name;
  // Joined as text, since std::filesystem would damage prefixes such as `res://`.
  const std::string& file = node.origin->name;
  return file.substr(0, file.rfind('/') + 1) + name;
}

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

}  // namespace ecotone::detail::recipe
