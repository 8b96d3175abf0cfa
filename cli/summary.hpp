#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "outputs.hpp"
#include "world_arguments.hpp"

namespace ecotone::cli {

/// "256x160 hex, wrap x, seed 7, tick 100"
[[nodiscard]] std::string describe(const Grid& grid, std::uint64_t seed, std::uint64_t tick);

/// What `summary` needs.
[[nodiscard]] Reads summary_reads(const WorldArguments& arguments, const Outputs& outputs);

/// The result of `generate` and `simulate`: JSON, the files written, or else the region's biomes,
/// classes and edges.
[[nodiscard]] std::string summary(const WorldView& world, const WorldArguments& arguments,
                                  const Outputs& outputs, Console& console);

}  // namespace ecotone::cli
