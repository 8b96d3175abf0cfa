#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "grid/chunk.hpp"

/// What the noise kernels share. Worlds depend on every constant and every rounding here.
namespace ecotone::detail::noise {

/// How an octave's lattice lies along the columns, or along the rows.
struct LatticeAxis {
  /// Lattice lines for each cell.
  double frequency = 0;
  double phase = 0;
  /// Lattice lines around the wrap, or 0 if there is none.
  std::int32_t period = 0;
  /// Line n is labelled `label + n * label_step`, and every random value is a hash of labels.
  std::uint32_t label = 0;
  std::uint32_t label_step = 0;
};

struct Octave {
  LatticeAxis x;
  LatticeAxis y;
  /// The standard deviation to scale the octave to.
  float deviation = 0;
};

template <class T>
struct alignas(64) NoisePlane : std::array<T, chunk_cells> {};

/// The side of the squares of cells whose samples are bounded together.
inline constexpr std::size_t tile_side = 16;
inline constexpr std::size_t tiles_across = chunk_side / tile_side;

/// The least and the greatest coordinate of a tile's samples.
struct SampleRange {
  float low;
  float high;
};

/// Where each sample lies, in columns and rows from its patch's origin.
struct Samples {
  NoisePlane<float> x;
  NoisePlane<float> y;
  /// The maximum distance of a sample from its cell's centre, in columns and in rows.
  Point reach;
  /// For each tile, row by row.
  std::array<SampleRange, tiles_across * tiles_across> x_ranges;
  std::array<SampleRange, tiles_across * tiles_across> y_ranges;
};

/// A chunk as the kernels see it: flat hexes are transposed into pointy ones.
struct NoisePatch {
  Cell origin;
  /// Whether odd rows lie half a cell to the right.
  bool staggered = false;
  /// Null for the cells' centres.
  const Samples* samples = nullptr;
};

/// A cell's position on a lattice axis, split so that floats hold only distances within a chunk.
struct LatticePosition {
  LatticePosition(const LatticeAxis& axis, std::int32_t cell) {
    const double place = cell * axis.frequency + axis.phase;
    const double even = 2 * std::floor(place / 2);
    line = static_cast<std::int64_t>(even);
    offset = static_cast<float>(place - even);
  }

  /// Even, because the simplex lattice repeats every second line.
  std::int64_t line = 0;
  float offset = 0;
};

/// The value of 1.0 in 16-bit fixed point.
inline constexpr float short_unit = 32768;

/// The maximum random height of a lattice point. If all were 0, as in Perlin's noise, coasts and
/// ridges would pass through every point and reveal the lattice.
inline constexpr float point_height = 0.35F;
/// The standard deviation of gradient noise whose slopes lie in [-1, 1].
inline constexpr float gradient_deviation = 0.24F;

/// A lattice point's first random number is the 16-bit product of its column's key and its row's.
/// Multiplying it by these gives its second and third.
inline constexpr std::uint16_t second_multiplier = 0x6cff;
inline constexpr std::uint16_t third_multiplier = 0x2091;

}  // namespace ecotone::detail::noise
