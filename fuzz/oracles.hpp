#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ecotone/error.hpp"
#include "ecotone/mesh.hpp"
#include "ecotone/world.hpp"

/// What must hold whatever the input. A breach throws `std::logic_error`.
namespace ecotone::fuzz {

void require(bool holds, std::string_view promise);

/// The library's refusal of an action, if any. Any other exception goes on, as a fault.
template <class Action>
std::optional<Error> refusal(Action action) {
  try {
    action();
    return std::nullopt;
  } catch (const Error& error) {
    require(!error.cause().empty(), "an error has a cause");
    return error;
  }
}

/// No NaN, infinity, denormal or -0.
void check_values(std::span<const float> values);
void check_materials(const Recipe& recipe, std::span<const MaterialMix> mixes);
void check_mesh(const GroundMesh& mesh);
void check_mesh(const WaterMesh& mesh);

/// Reads a corner of the world in every way.
void check_reads(const WorldView& world);
/// Compares every cell of a finite map, or a corner of an infinite one, and what players 0 and 1
/// know of them.
void check_same_cells(const WorldView& world, const WorldView& other);
/// The list must hold each biome, class, owner and edge that differs, and each height's chunk.
void check_changes(const WorldView& before, const WorldView& after, const Changes& changes);
/// The world, saved and loaded, with the same state hash and cells. A load computes the water
/// afresh, so this also checks the updates that the world made to it.
[[nodiscard]] World reloaded(const WorldView& world);
/// Runs a world beside its reloaded copy.
void check_ticks(World& world, std::uint64_t ticks);

/// Whether the recipe's world can be made and read in the moment that one input has.
[[nodiscard]] bool is_quick(const Recipe& recipe);

}  // namespace ecotone::fuzz
