#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "ecotone/grid.hpp"
#include "ecotone/runtime.hpp"
#include "grid/chunk.hpp"

namespace ecotone::detail::noise {

enum class NoiseKind { gradient, simplex, cellular };
enum class Fractal { fbm, ridged };
enum class Units { cells, map };

struct NoiseSettings {
  std::string name{};
  NoiseKind kind = NoiseKind::gradient;
  Fractal fractal = Fractal::fbm;
  /// In cells, from 0.01 to 1e9.
  double wavelength = 32;
  int octaves = 1;
  /// Each octave's amplitude relative to the previous one, from 0 to 4.
  double gain = 0.5;
  /// Each octave's frequency relative to the previous one, from 1 to 16.
  double lacunarity = 2;
  /// The approximate maximum displacement of a sample, in cells, from 0 to 1e6.
  double warp = 0;
  /// With `map`, `wavelength` and `warp` are fractions of a finite map's side, until `in_cells`.
  Units units = Units::cells;
};

/// The side of a map that is not square counts as that of a square with as many cells.
[[nodiscard]] NoiseSettings in_cells(NoiseSettings settings, const Grid& grid);

/// One noise of one world. Its values depend only on the seed and its own settings.
class Noise {
 public:
  Noise(const NoiseSettings& settings, const Grid& grid, std::uint64_t seed, Simd simd);

  /// Writes all `chunk_cells` values, in [-1, 1] and never -0 or denormal, to a plane aligned to
  /// 64 bytes. Cells past the map's border get unspecified values. Thread-safe.
  void fill(Chunk chunk, float* plane) const;

 private:
  struct Tables;
  std::shared_ptr<const Tables> tables_;
};

/// Whether computing a chunk again is about as quick as fetching it from a cache.
[[nodiscard]] inline bool is_cheap(const NoiseSettings& settings) {
  return settings.kind == NoiseKind::gradient && settings.warp == 0;
}

}  // namespace ecotone::detail::noise
