#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "ecotone/world.hpp"

/// Saves hold the whole recipe, and open on any platform and in any later release.
namespace ecotone {

namespace detail::inline base {
class AtomicFile;
}  // namespace detail::inline base

[[nodiscard]] std::vector<std::byte> save_to_bytes(const WorldView& world);
/// Replaces the file atomically: a failed or killed write leaves the old one intact.
void save(const WorldView& world, const std::filesystem::path& file);

/// `save` in two steps, for when the old file must stay unless other work succeeds too.
class StagedSave {
 public:
  /// Writes the whole save to a temporary file, which is removed unless it is committed.
  StagedSave(const WorldView& world, const std::filesystem::path& file);
  StagedSave(StagedSave&&) noexcept;
  StagedSave& operator=(StagedSave&&) noexcept;
  ~StagedSave();

  /// Replaces the file.
  void commit();

 private:
  std::unique_ptr<detail::AtomicFile> file_;
};

/// A save from release 0.1 does not record its overrides. It adopts each of `usual_overrides`
/// whose value matches its recipe. Later saves ignore them.
[[nodiscard]] World load_from_bytes(std::span<const std::byte> bytes, const Runtime& runtime = {},
                                    const std::vector<std::string>& usual_overrides = {});
[[nodiscard]] World load(const std::filesystem::path& file, const Runtime& runtime = {});

}  // namespace ecotone
