#pragma once

#include <filesystem>

namespace ecotone::cli {

/// Whether two paths name one file, however they are spelt: through other folders, symbolic links
/// or hard links, or in another case where the file system ignores it. The file need not exist.
[[nodiscard]] bool same_file(const std::filesystem::path& first,
                             const std::filesystem::path& second);

}  // namespace ecotone::cli
