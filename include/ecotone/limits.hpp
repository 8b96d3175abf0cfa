#pragma once

#include <cstddef>
#include <cstdint>

/// Input that exceeds a limit is refused before any work is done. No release lowers one.
namespace ecotone::limits {

inline constexpr std::int32_t map_side = 65'536;
/// Cells in a finite map, and in one read.
inline constexpr std::int64_t map_cells = std::int64_t{1} << 26;
/// Bytes in a recipe file, and in a recipe with all that it extends.
inline constexpr std::size_t recipe_bytes = std::size_t{1} << 20;
inline constexpr std::size_t scenario_bytes = std::size_t{16} << 20;
/// Bytes in a save, both compressed and uncompressed.
inline constexpr std::uint64_t save_bytes = (std::uint64_t{4} << 30) - 1;
inline constexpr int extends_depth = 32;
/// Recipes that one extends, directly or through others.
inline constexpr std::size_t extended_recipes = 256;
/// Inputs that name an image, then the pixels and bytes of one image. `map_side` limits its sides.
inline constexpr std::size_t images = 64;
inline constexpr std::int64_t image_pixels = std::int64_t{1} << 26;
inline constexpr std::size_t image_bytes = std::size_t{512} << 20;
/// Entries in the `colors` of one input.
inline constexpr std::size_t image_colors = 256;

inline constexpr int octaves = 16;
/// The radius of sources, brushes, `blur` and `distance_to`, in cells.
inline constexpr int radius = 256;
/// The nesting depth of parentheses, calls and signs in a formula.
inline constexpr int formula_nesting = 200;
/// The nesting depth of `slope`, `blur`, `distance_to`, `from` and edge rules, counted through
/// fields too, then the sum of their radii.
inline constexpr int nearby_nesting = 16;
inline constexpr int nearby_reach = 1024;

/// Params, noises, inputs and fields together.
inline constexpr std::size_t values = 4096;
inline constexpr std::size_t variables = 256;
inline constexpr std::size_t biomes = 255;
/// Classes. Each may have as many members as there may be biomes.
inline constexpr std::size_t classes = 32;
inline constexpr std::size_t edge_kinds = 64;
inline constexpr std::size_t materials = 255;
inline constexpr std::size_t scatters = 255;
/// Items of one scatter in one cell; a higher density counts as this.
inline constexpr int scatter_per_cell = 64;
/// Kinds of resource, and how many of one kind.
inline constexpr std::size_t resources = 255;
inline constexpr int resource_count = 100'000;
/// Players in one set of fair starts.
inline constexpr int starts = 256;
/// Entries in `[require]`, and the maps that one seed may make to meet them.
inline constexpr std::size_t requirements = 256;
inline constexpr int tries = 1000;
/// The count of one call of `regions`.
inline constexpr int regions = 65'536;

inline constexpr std::size_t layers = 64;
inline constexpr int owners = 256;
inline constexpr int settle = 65'535;
inline constexpr std::size_t sources = 500'000;
/// Events that wait in a world's queue, and events in one encoded list.
inline constexpr std::size_t queued_events = 2'000'000;
/// Cells in one route or list, and edges in one event.
inline constexpr std::int64_t route_cells = 65'536;
/// For one edit, pin, claim or clearing: its cells times the square of its brush's width.
inline constexpr std::int64_t brush_cells = std::int64_t{1} << 24;
/// The chunks of 64 x 64 cells that one event's list of cells or edges may touch.
inline constexpr std::size_t event_chunks = 4096;
/// Ticks until a removed item of scatter regrows.
inline constexpr int regrow_ticks = 1'000'000'000;
inline constexpr std::size_t id_bytes = 256;
/// Limits a source's strength, each amount that it emits, and their product. For a layer whose
/// range exceeds ±16, the last two limits scale with the range.
inline constexpr double strength = 1e6;

/// The radius of a unit, in cells. Finding where it fits takes time by the square of that.
inline constexpr int clearance = 32;
/// How far past its ends a search of an infinite world looks, in cells.
inline constexpr std::int32_t search_margin = 2048;

}  // namespace ecotone::limits
