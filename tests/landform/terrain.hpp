#pragma once

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/hash.hpp"
#include "ecotone/grid.hpp"
#include "landform/whole_map.hpp"

namespace ecotone::test {

using detail::landform::MapValues;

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

/// Every output of the function's family. Settings that are left out take their standard.
inline std::vector<MapValues> run_family(std::string_view name,
                                         detail::landform::WholeMapCall call) {
  static const auto one_thread = make_thread_pool(1);
  if (call.executor == nullptr) call.executor = one_thread.get();
  for (const detail::landform::WholeMapFunction& function :
       detail::landform::whole_map_functions()) {
    if (function.name != name) continue;
    for (std::size_t i = call.settings.size(); i < function.settings.size(); ++i) {
      call.settings.push_back(function.settings[i].default_value);
    }
    return function.algorithm(call);
  }
  throw std::invalid_argument(std::string(name));
}

inline MapValues run(std::string_view name, const detail::landform::WholeMapCall& call) {
  const auto functions = detail::landform::whole_map_functions();
  const auto named = [&](const auto& function) { return function.name == name; };
  return run_family(name, call).at(std::find_if(functions.begin(), functions.end(), named)->output);
}

}  // namespace ecotone::test
