#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "base/hash.hpp"
#include "ecotone/grid.hpp"
#include "landform/whole_map.hpp"

namespace ecotone::test {

/// A value for every cell, row by row.
using MapValues = std::vector<float>;

/// In [0, 1).
template <class... Integers>
float random_of(Integers... integers) {
  return static_cast<float>(detail::hash_of(integers...) >> 40) * 0x1p-24F;
}

inline bool is_storable(float value) {
  return std::isnormal(value) || (value == 0 && !std::signbit(value));
}

template <class Function>
MapValues map_of(const Grid& grid, Function value_at) {
  const Region bounds = grid.bounds();
  MapValues values(bounds.area());
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<float>(value_at(bounds.cell(i)));
  return values;
}

/// Fractal value noise around 0 that wraps both ways, with `waves` hills across the map.
inline MapValues hills(const Grid& grid, std::uint64_t seed, int waves = 4, int octaves = 4) {
  return map_of(grid, [&](Cell cell) {
    const Point at = grid.position(cell);
    double sum = 0;
    for (int octave = 0; octave < octaves; ++octave) {
      const int period = waves << octave;
      const double u = at.x / grid.spacing().x / grid.size().width * period + 0.37 * octave;
      const double v = at.y / grid.spacing().y / grid.size().height * period + 0.61 * octave;
      const auto corner = [&](int dx, int dy) {
        return random_of(seed, octave, (static_cast<int>(u) + dx) % period,
                         (static_cast<int>(v) + dy) % period) -
               0.5;
      };
      const auto mix = [](double a, double b, double along) {
        const double t = along - std::floor(along);
        return a + (b - a) * t * t * (3 - 2 * t);
      };
      sum += mix(mix(corner(0, 0), corner(1, 0), u), mix(corner(0, 1), corner(1, 1), u), v) /
             (1 << octave);
    }
    return sum;
  });
}

inline MapValues below(MapValues values, float level) {
  for (float& value : values) value = value < level ? 1 : 0;
  return values;
}

struct PlainCall {
  Grid grid;
  std::uint64_t seed = 0;
  Executor* executor = nullptr;
  std::vector<MapValues> inputs{};
  /// Those that are left out take their defaults.
  std::vector<float> settings{};
};

inline const detail::landform::WholeMapFunction& function_named(std::string_view name) {
  const auto functions = detail::landform::whole_map_functions();
  return functions[detail::index_of(functions, "function", name)];
}

inline Executor& one_thread() {
  static const auto pool = make_thread_pool(1);
  return *pool;
}

inline detail::landform::Map chunked(const Grid& grid, const MapValues& values) {
  return detail::landform::Map::computed(detail::landform::ChunkLayout(grid.size()), one_thread(),
                                         [&](std::int32_t cell) { return values[cell]; });
}

inline MapValues run(std::string_view name, const PlainCall& plain);

/// Every output of the function's family.
inline std::vector<MapValues> run_family(std::string_view name, const PlainCall& plain) {
  const detail::landform::WholeMapFunction& function = function_named(name);
  detail::landform::WholeMapCall call{
      plain.grid, plain.seed, plain.executor ? plain.executor : &one_thread(), {}, plain.settings};
  for (const std::string_view used : function.uses)
    call.inputs.push_back(chunked(plain.grid, run(used, plain)));
  for (std::size_t i = function.uses.empty() ? 0 : 1; i < function.inputs.size(); ++i)
    call.inputs.push_back(chunked(plain.grid, plain.inputs[i]));
  for (std::size_t i = call.settings.size(); i < function.settings.size(); ++i)
    call.settings.push_back(function.settings[i].default_value);
  const detail::StandardFloats floats;
  const detail::landform::WholeMapResult result = function.algorithm(std::move(call));
  std::vector<MapValues> outputs;
  outputs.reserve(result.outputs.size());
  for (const detail::landform::Map& output : result.outputs) outputs.push_back(output.flattened());
  return outputs;
}

inline MapValues run(std::string_view name, const PlainCall& plain) {
  return run_family(name, plain).at(function_named(name).output);
}

}  // namespace ecotone::test
