#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/hash.hpp"
#include "ecotone/grid.hpp"
#include "noise/octaves.hpp"

namespace ecotone::detail::noise {

/// Noise as a textbook would write it: doubles, one point at a time, a sum over the lattice points
/// around it. It takes only the lattices' layout from the library.
class PlainNoise {
 public:
  PlainNoise(const NoiseSettings& settings, const Grid& grid, std::uint64_t seed)
      : settings_(settings), grid_(grid), turned_(grid) {
    const std::uint64_t stream = hash_of(seed, hash_text(settings.name));
    const NoiseSettings shifts{.wavelength = settings.wavelength, .octaves = 2, .gain = 0.3};
    octaves_ = make_octaves(settings, turned_, stream);
    x_shifts_ = make_octaves(shifts, turned_, hash_of(stream, -1));
    y_shifts_ = make_octaves(shifts, turned_, hash_of(stream, -2));
  }

  [[nodiscard]] double at(Cell cell) const {
    Point p = grid_.position(cell);
    if (turned_.transposed) std::swap(p.x, p.y);
    p = {p.x + settings_.warp * fbm(NoiseKind::gradient, x_shifts_, p),
         p.y + settings_.warp * fbm(NoiseKind::gradient, y_shifts_, p)};
    return settings_.fractal == Fractal::fbm ? fbm(settings_.kind, octaves_, p) : ridged(p);
  }

 private:
  static std::uint32_t label(const LatticeAxis& axis, double line) {
    auto index = static_cast<std::int64_t>(line);
    if (axis.period != 0) index = (index % axis.period + axis.period) % axis.period;
    return axis.label + static_cast<std::uint32_t>(index) * axis.label_step;
  }
  static std::uint32_t stir(std::uint32_t bits) { return (bits >> 16) * bits; }

  /// In [-1, 1].
  static double draw(const Octave& octave, double column, double row, std::uint32_t which) {
    const std::uint32_t product =
        (stir(label(octave.x, column)) >> 16 | 1) * (stir(label(octave.y, row)) >> 16 | 1) * which;
    return static_cast<std::int16_t>(product) / 32768.0;
  }

  static double gradient(const Octave& octave, double column, double row, double dx, double dy) {
    const auto weight = [](double offset) {
      const double t = std::min(std::abs(offset), 1.0);
      return 1 - 10 * t * t * t + 15 * t * t * t * t - 6 * t * t * t * t * t;
    };
    return weight(dx) * weight(dy) *
           (draw(octave, column, row, 1) * dx + draw(octave, column, row, second_multiplier) * dy +
            draw(octave, column, row, third_multiplier) * 0.35);
  }

  static double simplex(const Octave& octave, double column, double row, double dx, double dy) {
    if (std::fmod(column + row, 2) != 0) return 0;
    dx /= 2;
    dy *= std::sqrt(0.75);
    const double near = std::max(0.75 - dx * dx - dy * dy, 0.0);
    const std::uint32_t bits = stir(label(octave.x, column) + label(octave.y, row));
    return near * near * near * 0x1p-31 *
           (static_cast<std::int32_t>(bits) * dx + static_cast<std::int32_t>(bits << 10) * dy);
  }

  /// With a deviation of 1.
  [[nodiscard]] double octave_at(NoiseKind kind, const Octave& octave, Point p) const {
    const double x = p.x * octave.x.frequency + octave.x.phase;
    const double y = p.y / turned_.row_height * octave.y.frequency + octave.y.phase;
    double sum = 0;
    double nearest = 1;
    double second = 1;
    for (int i = 0; i < 25; ++i) {
      const int down = i / 5;
      const double column = std::floor(x) + i % 5 - 2 + (kind == NoiseKind::cellular ? 1 : 0);
      const double row = std::floor(y) + down - 2 + (kind == NoiseKind::cellular ? 1 : 0);
      if (kind == NoiseKind::gradient) sum += gradient(octave, column, row, x - column, y - row);
      if (kind == NoiseKind::simplex) sum += simplex(octave, column, row, x - column, y - row);
      if (kind != NoiseKind::cellular) continue;
      const double distance =
          std::hypot(column - 0.5 + draw(octave, column, row, 1) / 2 - x,
                     row - 0.5 + draw(octave, column, row, second_multiplier) / 2 - y);
      second = std::min(second, std::max(nearest, distance));
      nearest = std::min(nearest, distance);
    }
    if (kind == NoiseKind::gradient) return sum / 0.24;
    if (kind == NoiseKind::simplex) return sum / 0.046;
    return settings_.fractal == Fractal::fbm ? (nearest - 0.429) / 0.178
                                             : (second - nearest) / 0.35;
  }

  [[nodiscard]] double fbm(NoiseKind kind, const std::vector<Octave>& octaves, Point p) const {
    double sum = 0;
    for (const Octave& octave : octaves)
      sum += 0.25 * octave.deviation * octave_at(kind, octave, p);
    sum = std::clamp(sum, -1.0, 1.0);
    return 1.5 * sum - 0.5 * sum * sum * sum;
  }

  [[nodiscard]] double ridged(Point p) const {
    double sum = 0;
    double total = 0;
    double kept = 0;
    double weight = 1;
    double index = 0;
    for (const Octave& octave : octaves_) {
      const double near = std::max(1 - 0.42 * std::abs(octave_at(settings_.kind, octave, p)), 0.0);
      const double ridge = near * near * weight;
      weight = ridge * (2 - ridge);
      sum += octave.deviation * ridge;
      total += octave.deviation;
      kept += octave.deviation / (1 + 0.55 * index++);
    }
    const double lift = total / kept - 1;
    const double height = sum / total;
    return 2 * height * (1 + lift) / (1 + lift * height) - 1;
  }

  NoiseSettings settings_;
  Grid grid_;
  NoiseGrid turned_;
  std::vector<Octave> octaves_;
  std::vector<Octave> x_shifts_;
  std::vector<Octave> y_shifts_;
};

}  // namespace ecotone::detail::noise
