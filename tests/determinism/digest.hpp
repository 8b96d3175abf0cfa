#pragma once

#include <bit>
#include <cstdint>

#include "ecotone/mesh.hpp"
#include "ecotone/world.hpp"

namespace ecotone::reference {

/// FNV-1a over whole numbers and the bits of floats.
class Digest {
 public:
  template <class... Parts>
  void add(Parts... parts) {
    (mix(parts), ...);
  }
  template <class Items>
  void add_all(const Items& items) {
    for (const auto& item : items) add(item);
  }
  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  void mix(std::uint64_t bits) {
    for (int shift = 0; shift < 64; shift += 8) {
      value_ = (value_ ^ (bits >> shift & 0xff)) * 0x100000001b3;
    }
  }
  void mix(int number) { mix(static_cast<std::uint64_t>(number)); }
  void mix(float number) { mix(std::uint64_t{std::bit_cast<std::uint32_t>(number)}); }
  void mix(double number) { mix(std::bit_cast<std::uint64_t>(number)); }
  void mix(Cell cell) { add(cell.x, cell.y); }
  void mix(Point point) { add(point.x, point.y); }
  void mix(Vec3 vector) { add(vector.x, vector.y, vector.z); }

  std::uint64_t value_ = 0xcbf29ce484222325;
};

/// Of the cells, and of the state behind them.
inline std::uint64_t whole_hash(const World& world) {
  Digest digest;
  digest.add(world.hash(world.grid().bounds()), world.state_hash());
  return digest.value();
}

}  // namespace ecotone::reference
