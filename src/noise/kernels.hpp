#pragma once

#include <cstdint>
#include <span>

#include "ecotone/runtime.hpp"
#include "noise/lattice.hpp"

/// Each works on whole planes, aligned to 64 bytes.
namespace ecotone::detail {

/// Adds an octave of gradient noise at the cells' centres.
void add_gradient(Simd simd, const Octave& octave, Patch patch, float* sum);

/// What 1 stands for in `add_short_gradients`.
inline constexpr float short_unit = 32768;
/// The spread that its octaves should have together; more could overflow.
inline constexpr double short_spread = 0.125;
/// As `add_gradient`, in 16 bits: twice as fast, but too coarse for long wavelengths.
void add_short_gradients(Simd simd, std::span<const Octave> octaves, Patch patch,
                         std::int16_t* sum);

/// Where each sample lies, in columns and rows from its patch's origin.
struct Samples {
  NoisePlane<float> x;
  NoisePlane<float> y;
};

enum class Pattern { gradient, simplex, cell_distance, cell_border };

/// Adds an octave sampled anywhere. `cell_border` is 0 on the borders; the others have a mean of 0.
void add_pattern(Simd simd, Pattern pattern, const Octave& octave, Patch patch,
                 const Samples& samples, float* sum);

/// Turns shifts from the cells' centres, in units of `reach` columns and rows, into places.
void place_samples(Simd simd, Patch patch, Point reach, Samples& samples);

/// Bends `sum + scale * shorts` smoothly into [-1, 1]. Either may be null; `sum` may be `plane`.
void soften(Simd simd, const float* sum, const std::int16_t* shorts, float scale, float* plane);

/// Adds ridges along the zeros of `octave`, as high as `share * weights`; then sets the weights for
/// the next octave, and clears this one.
void add_ridges(Simd simd, float share, float* octave, float* weights, float* sum);

/// Takes [0, 1] to [-1, 1], raising the middle by `lift`.
void level_ridges(Simd simd, float lift, float* plane);

/// Overwrites `from` too.
void transpose(Simd simd, float* from, float* to);

}  // namespace ecotone::detail
