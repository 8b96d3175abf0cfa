#include "noise/noise.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/float_mode.hpp"
#include "base/hash.hpp"
#include "noise/kernels.hpp"
#include "noise/octaves.hpp"

namespace ecotone::detail::noise {
namespace {

/// The standard deviation of an octave of ridged noise. A ridge falls to 0 where the octave is ±1.
constexpr float ridge_deviation = 0.42F;
/// Up to this wavelength, 16-bit quantisation is under a hundredth of a typical slope.
constexpr double longest_short_wavelength = 128;

/// Gradient fBm: long octaves in floats, and the others in 16 bits.
class GradientSum {
 public:
  explicit GradientSum(std::vector<Octave> octaves) : octaves_(std::move(octaves)) {
    double short_power = 0;
    for (Octave& octave : octaves_) {
      if (octave.x.frequency * longest_short_wavelength < 1) {
        octave.deviation *= static_cast<float>(fbm_deviation);
        ++long_count_;
      } else {
        short_power += static_cast<double>(octave.deviation) * octave.deviation;
      }
    }
    const double short_share = std::sqrt(short_power);
    for (Octave& octave : std::span(octaves_).subspan(long_count_)) {
      octave.deviation = static_cast<float>(octave.deviation / short_share * short_deviation);
    }
    short_scale_ = static_cast<float>(short_share * fbm_deviation / (short_deviation * short_unit));
  }

  void fill(Simd simd, const NoisePatch& patch, float* plane) const {
    const std::span<const Octave> octaves = octaves_;
    if (long_count_ > 0) std::fill_n(plane, chunk_cells, 0.0F);
    for (const Octave& octave : octaves.first(long_count_))
      add_gradient(simd, octave, patch, plane);
    if (long_count_ == octaves.size()) return soft_clip(simd, plane);

    NoisePlane<std::int16_t> shorts{};
    for (const Octave& octave : octaves.subspan(long_count_)) {
      add_gradient(simd, octave, patch, shorts.data());
    }
    if (long_count_ == 0) return soft_clip_into(simd, shorts.data(), plane);
    soft_clip(simd, plane, shorts.data(), short_scale_);
  }

 private:
  std::vector<Octave> octaves_;
  std::size_t long_count_ = 0;
  float short_scale_ = 0;
};

/// Domain warp: displaces the samples by two more noises of the same wavelength.
class Warp {
 public:
  Warp(const NoiseSettings& settings, const NoiseGrid& grid, std::uint64_t stream)
      : x_(shifts(settings, grid, hash_of(stream, -1))),
        y_(shifts(settings, grid, hash_of(stream, -2))),
        reach_{settings.warp, settings.warp / grid.row_height} {}

  void shift(Simd simd, const NoisePatch& patch, Samples& samples) const {
    x_.fill(simd, patch, samples.x.data());
    y_.fill(simd, patch, samples.y.data());
    samples.reach = reach_;
  }

 private:
  static GradientSum shifts(const NoiseSettings& settings, const NoiseGrid& grid,
                            std::uint64_t stream) {
    return GradientSum(
        make_octaves({.wavelength = settings.wavelength, .octaves = 2, .gain = 0.3}, grid, stream));
  }

  GradientSum x_;
  GradientSum y_;
  Point reach_;
};

/// How the octaves of ridged noise are put together.
struct Ridges {
  explicit Ridges(const std::vector<Octave>& octaves) {
    double total = 0;
    for (const Octave& octave : octaves) total += octave.deviation;
    // Each octave is damped by all before it, which lowers the mean; `lift` restores it.
    double kept = 0;
    for (const Octave& octave : octaves) {
      kept += octave.deviation / total / (1 + 0.55 * static_cast<double>(shares.size()));
      shares.push_back(static_cast<float>(octave.deviation / total));
    }
    lift = static_cast<float>(1 / kept - 1);
  }

  std::vector<float> shares;
  float lift = 0;
};

/// Nothing for gradient noise.
std::optional<NoisePattern> pattern_of(const NoiseSettings& settings) {
  if (settings.kind == NoiseKind::gradient) return std::nullopt;
  if (settings.kind == NoiseKind::simplex) return NoisePattern::simplex;
  return settings.fractal == Fractal::ridged ? NoisePattern::cell_border
                                             : NoisePattern::cell_distance;
}

}  // namespace

struct Noise::Tables {
  Tables(const NoiseSettings& settings, const Grid& world, std::uint64_t stream, Simd chosen)
      : simd(chosen), grid(world), pattern(pattern_of(settings)) {
    octaves = make_octaves(settings, grid, stream);
    if (settings.warp > 0) warp.emplace(settings, grid, stream);
    if (settings.fractal == Fractal::ridged) {
      ridges.emplace(octaves);
      for (Octave& octave : octaves) octave.deviation = ridge_deviation;
    } else if (!pattern) {
      gradient_sum.emplace(std::exchange(octaves, {}));
    } else {
      for (Octave& octave : octaves) octave.deviation *= static_cast<float>(fbm_deviation);
    }
  }

  void fill(NoisePatch patch, float* plane) const {
    if (!warp) return combine(patch, plane);
    Samples samples;
    warp->shift(simd, patch, samples);
    place_samples(simd, patch.staggered, samples);
    patch.samples = &samples;
    combine(patch, plane);
  }

  void combine(const NoisePatch& patch, float* plane) const {
    if (gradient_sum) return gradient_sum->fill(simd, patch, plane);
    std::fill_n(plane, chunk_cells, 0.0F);
    if (ridges) return combine_ridges(patch, plane);
    for (const Octave& octave : octaves) add(octave, patch, plane);
    soft_clip(simd, plane);
  }

  void combine_ridges(const NoisePatch& patch, float* plane) const {
    NoisePlane<float> values{};
    NoisePlane<float> weights;
    weights.fill(1);
    for (std::size_t i = 0; i < octaves.size(); ++i) {
      add(octaves[i], patch, values.data());
      add_ridges(simd, ridges->shares[i], values.data(), weights.data(), plane);
    }
    level_ridges(simd, ridges->lift, plane);
  }

  void add(const Octave& octave, const NoisePatch& patch, float* sum) const {
    if (pattern) return add_pattern(simd, *pattern, octave, patch, sum);
    add_gradient(simd, octave, patch, sum);
  }

  Simd simd;
  NoiseGrid grid;
  std::optional<NoisePattern> pattern;
  std::vector<Octave> octaves;
  std::optional<GradientSum> gradient_sum;
  std::optional<Warp> warp;
  std::optional<Ridges> ridges;
};

NoiseSettings in_cells(NoiseSettings settings, const Grid& grid) {
  if (settings.units == Units::cells) return settings;
  const StandardFloats standard;
  const double side = std::sqrt(static_cast<double>(grid.bounds().area()));
  settings.wavelength = std::min(settings.wavelength * side, 1e9);
  settings.warp = std::min(settings.warp * side, 1e6);
  settings.units = Units::cells;
  return settings;
}

Noise::Noise(const NoiseSettings& settings, const Grid& grid, std::uint64_t seed, Simd simd) {
  const StandardFloats standard;
  tables_ =
      std::make_shared<const Tables>(settings, grid, hash_of(seed, hash_text(settings.name)), simd);
}

void Noise::fill(Chunk chunk, float* plane) const {
  const StandardFloats standard;
  const Cell origin = chunk.origin();
  if (!tables_->grid.transposed) return tables_->fill({origin, tables_->grid.staggered}, plane);
  NoisePlane<float> transposed_plane;
  tables_->fill({{origin.y, origin.x}, true}, transposed_plane.data());
  transpose(tables_->simd, transposed_plane.data(), plane);
}

}  // namespace ecotone::detail::noise
