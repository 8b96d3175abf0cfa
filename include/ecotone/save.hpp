#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <vector>

#include "ecotone/world.hpp"

/// Saves hold the whole recipe, and open on any platform and in any later release.
namespace ecotone {

[[nodiscard]] std::vector<std::byte> save_to_bytes(const WorldView& world);
/// Replaces the file in one step: a failed or killed write leaves the old one whole.
void save(const WorldView& world, const std::filesystem::path& file);

[[nodiscard]] World load_from_bytes(std::span<const std::byte> bytes, const Runtime& runtime = {});
[[nodiscard]] World load(const std::filesystem::path& file, const Runtime& runtime = {});

}  // namespace ecotone
