#pragma once

#include <cstdint>

#include "ecotone/runtime.hpp"
#include "noise/lattice.hpp"

/// Each works on whole planes, aligned to 64 bytes.
namespace ecotone::detail::noise {

/// Adds an octave of gradient noise.
void add_gradient(Simd simd, const Octave& octave, const NoisePatch& patch, float* sum);

/// The combined standard deviation of the 16-bit octaves; more could overflow.
inline constexpr double short_deviation = 0.125;
/// In 16 bits: twice as fast, but too coarse for long wavelengths.
void add_gradient(Simd simd, const Octave& octave, const NoisePatch& patch, std::int16_t* sum);

/// `cell_border` is 0 on the borders; the others have a mean of 0.
enum class NoisePattern { simplex, cell_distance, cell_border };

/// Adds an octave.
void add_pattern(Simd simd, NoisePattern pattern, const Octave& octave, const NoisePatch& patch,
                 float* sum);

/// Converts offsets from the cells' centres, in units of `reach`, to positions, and finds their
/// ranges.
void place_samples(Simd simd, bool staggered, Samples& samples);

/// The combined standard deviation of all octaves, before `soft_clip` widens it to about 0.35.
inline constexpr double fbm_deviation = 0.25;
/// Smoothly compresses a sum of octaves into [-1, 1], after adding `scale * shorts` if given.
void soft_clip(Simd simd, float* plane, const std::int16_t* shorts = nullptr, float scale = 0);
/// The same for a sum of 16-bit octaves alone, which it overwrites.
void soft_clip_into(Simd simd, std::int16_t* shorts, float* plane);

/// Adds ridges along the zeros of `octave`, as high as `share * weights`; then sets the weights for
/// the next octave, and clears this one.
void add_ridges(Simd simd, float share, float* octave, float* weights, float* sum);

/// Maps [0, 1] to [-1, 1], raising the middle by `lift`.
void level_ridges(Simd simd, float lift, float* plane);

/// Overwrites `from` too.
void transpose(Simd simd, float* from, float* to);

}  // namespace ecotone::detail::noise
