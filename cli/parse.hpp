#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <string>
#include <string_view>

#include "ecotone/export.hpp"
#include "ecotone/grid.hpp"

/// Values of options. Numbers are always decimal; what does not fit throws `UsageError`.
namespace ecotone::cli {

[[nodiscard]] std::uint64_t parse_number(
    std::string_view text, std::uint64_t least = 0,
    std::uint64_t most = std::numeric_limits<std::uint64_t>::max());
/// X,Y
[[nodiscard]] Cell parse_cell(std::string_view text);
/// WxH
[[nodiscard]] Size parse_size(std::string_view text);
/// X,Y,WxH
[[nodiscard]] Region parse_region(std::string_view text);
/// MIN,MAX
[[nodiscard]] ValueRange parse_range(std::string_view text);

struct SeedRange {
  std::uint64_t first = 0;
  std::size_t count = 0;
};
/// FIRST..LAST
[[nodiscard]] SeedRange parse_seeds(std::string_view text, std::size_t most);

/// All the program's text is UTF-8. On Windows a path made straight from a string takes it for
/// another encoding, so names become paths only through this.
[[nodiscard]] std::filesystem::path parse_path(std::string_view text);
[[nodiscard]] std::string path_text(const std::filesystem::path& path);

inline constexpr std::string_view save_extension = ".ecotone";

/// In lower case, with its dot.
[[nodiscard]] std::string extension_of(const std::filesystem::path& file);

}  // namespace ecotone::cli
