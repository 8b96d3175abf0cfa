#pragma once

#include <filesystem>

namespace ecotone::reference {

/// For Windows: whether a file is replaced once a brief lock ends, and left whole under one that
/// does not end.
[[nodiscard]] bool outlasts_a_lock(const std::filesystem::path& path);

}  // namespace ecotone::reference
