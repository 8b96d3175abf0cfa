#pragma once

#include <cstdint>

#include "ecotone/runtime.hpp"
#include "noise/lattice.hpp"

/// Each works on whole planes, aligned to 64 bytes.
namespace ecotone::detail::noise {

/// Adds an octave of gradient noise.
void add_gradient(Simd simd, const Octave& octave, const NoisePatch& patch, float* sum);

/// The spread that 16-bit octaves should have together; more could overflow.
inline constexpr double short_spread = 0.125;
/// In 16 bits: twice as fast, but too coarse for long wavelengths.
void add_gradient(Simd simd, const Octave& octave, const NoisePatch& patch, std::int16_t* sum);

/// `cell_border` is 0 on the borders; the others have a mean of 0.
enum class NoisePattern { simplex, cell_distance, cell_border };

/// Adds an octave. The patch must have samples.
void add_pattern(Simd simd, NoisePattern pattern, const Octave& octave, const NoisePatch& patch,
                 float* sum);

/// Turns shifts from the cells' centres, in units of their reach, into places.
void place_samples(Simd simd, bool staggered, Samples& samples);

/// The spread that octaves should have together, before `soften` widens it to about 0.35.
inline constexpr double fbm_spread = 0.25;
/// Bends a sum of octaves smoothly into [-1, 1], after adding `scale * shorts` if there are any.
void soften(Simd simd, float* plane, const std::int16_t* shorts = nullptr, float scale = 0);
/// The same for a sum of 16-bit octaves alone, which it overwrites.
void soften_into(Simd simd, std::int16_t* shorts, float* plane);

/// Adds ridges along the zeros of `octave`, as high as `share * weights`; then sets the weights for
/// the next octave, and clears this one.
void add_ridges(Simd simd, float share, float* octave, float* weights, float* sum);

/// Takes [0, 1] to [-1, 1], raising the middle by `lift`.
void level_ridges(Simd simd, float lift, float* plane);

/// Overwrites `from` too.
void transpose(Simd simd, float* from, float* to);

}  // namespace ecotone::detail::noise
