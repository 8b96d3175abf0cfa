#include "noise/octaves.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/hash.hpp"
#include "grid/geometry.hpp"

namespace ecotone::detail::noise {
namespace {

/// Shorter wavelengths are just white noise too. This one is far from any simple fraction, which
/// avoids moiré with the cell grid.
constexpr double shortest_wavelength = 0.6180339887498949;

/// Lattice lines in one wavelength, and the number of lines after which the lattice repeats.
struct LatticeShape {
  double columns = 1;
  double rows = 1;
  int repeat = 1;
};

LatticeShape shape_of(NoiseKind kind) {
  // Triangles of this side give hills as wide as those of gradient noise.
  constexpr double side = 1.4;
  if (kind == NoiseKind::simplex) return {2 / side, 1 / (side * hex_pitch), 2};
  return {};
}

/// Adjusts the frequency so that a whole number of lattice cells, at least two, fits around a
/// wrapping map. Returns the factor by which it changed.
double fit_wrap(LatticeAxis& axis, std::int32_t cells, int repeat) {
  if (cells == 0) return 1;
  const double wanted = axis.frequency;
  const double repeats = std::floor(wanted * cells / repeat + 0.5);
  axis.period = std::max(2, repeat * static_cast<std::int32_t>(repeats));
  axis.frequency = static_cast<double>(axis.period) / cells;
  return axis.frequency / wanted;
}

LatticeAxis random_axis(double frequency, std::uint64_t bits, std::uint32_t label_step) {
  return {.frequency = frequency,
          .phase = static_cast<double>(bits >> 32) * 0x1p-32,
          .label = static_cast<std::uint32_t>(bits),
          .label_step = label_step};
}

Octave make_octave(NoiseKind kind, double wavelength, const NoiseGrid& grid, std::uint64_t stream) {
  const LatticeShape shape = shape_of(kind);
  Octave octave{
      .x = random_axis(shape.columns / wavelength, hash_of(stream, 0), 0x9e3779b1U),
      .y = random_axis(shape.rows * grid.row_height / wavelength, hash_of(stream, 1), 0x6a09e667U)};
  const double x_change = fit_wrap(octave.x, grid.wrap.width, shape.repeat);
  const double y_change = fit_wrap(octave.y, grid.wrap.height, shape.repeat);
  // Scale an axis that does not wrap like the one that does, so that the noise is not stretched.
  if (grid.wrap.width == 0) octave.x.frequency *= y_change;
  if (grid.wrap.height == 0) octave.y.frequency *= x_change;
  return octave;
}

/// Capped on a wrapping map, where `fit_wrap` would otherwise give all long octaves the same size.
double first_wavelength(const NoiseSettings& settings, const NoiseGrid& grid) {
  const double around = std::max<double>(grid.wrap.width, grid.wrap.height * grid.row_height);
  return around > 0 ? std::min(settings.wavelength, around / 2) : settings.wavelength;
}

}  // namespace

NoiseGrid::NoiseGrid(const Grid& grid)
    : transposed(grid.shape() == GridShape::hex_flat),
      staggered(grid.shape() != GridShape::square),
      row_height(staggered ? hex_pitch : 1),
      wrap{grid.wraps_x() ? grid.size().width : 0, grid.wraps_y() ? grid.size().height : 0} {
  if (transposed) std::swap(wrap.width, wrap.height);
}

std::vector<Octave> make_octaves(const NoiseSettings& settings, const NoiseGrid& grid,
                                 std::uint64_t stream) {
  double power = 0;
  double amplitude = 1;
  for (int i = 0; i < settings.octaves; ++i, amplitude *= settings.gain) {
    power += amplitude * amplitude;
  }

  std::vector<Octave> octaves;
  octaves.reserve(static_cast<std::size_t>(settings.octaves));
  double wavelength = first_wavelength(settings, grid);
  double deviation = 1 / std::sqrt(power);
  for (int i = 0; i < settings.octaves; ++i) {
    if (deviation > 0x1p-24) {
      octaves.push_back(make_octave(settings.kind, std::max(wavelength, shortest_wavelength), grid,
                                    hash_of(stream, i)));
      octaves.back().deviation = static_cast<float>(deviation);
    }
    wavelength /= settings.lacunarity;
    deviation *= settings.gain;
  }
  return octaves;
}

}  // namespace ecotone::detail::noise
