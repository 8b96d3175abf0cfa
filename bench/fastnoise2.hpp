#pragma once

#include <memory>
#include <span>
#include <string>

#include "ecotone/grid.hpp"
#include "ecotone/runtime.hpp"

namespace ecotone::bench {

/// FastNoise2 1.x, loaded from a shared library through its C API.
class FastNoise2 {
 public:
  using Node = std::shared_ptr<void>;

  /// Its nodes use this instruction set, AVX2 or AVX-512, or fail to be made.
  FastNoise2(const std::string& path, Simd simd);

  /// Five octaves of a generator, such as "Perlin", at its default wavelength of 100.
  [[nodiscard]] Node fbm(const std::string& generator) const;
  /// Under one octave of gradient warp, at its default reach of 50.
  [[nodiscard]] Node warped(const Node& source) const;

  void fill(const Node& node, Size size, Point spacing, std::span<float> out) const;

 private:
  template <class Result, class... Arguments>
  Result call(const char* name, Arguments... arguments) const;
  [[nodiscard]] Node make(const std::string& type) const;
  [[nodiscard]] Node make(const std::string& type, const Node& source) const;

  std::shared_ptr<void> library_;
  unsigned features_;
};

}  // namespace ecotone::bench
