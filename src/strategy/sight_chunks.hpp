#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "state/state.hpp"

namespace ecotone::detail::strategy {

struct SightCell {
  /// The ground or the water, whichever is higher.
  float floor;
  /// With the obstacle that stands on it.
  float top;
};

/// All that lines of sight read of one chunk.
class SightChunk {
 public:
  SightChunk(const Snapshot& world, Chunk chunk);

  [[nodiscard]] const SightCell* cells() const { return cells_.data(); }
  /// The edge masks of one of the recipe's `barriers`; null if the chunk has no such edge.
  [[nodiscard]] const std::uint8_t* barriers(std::size_t number) const {
    return barriers_[number].empty() ? nullptr : barriers_[number].data();
  }
  /// A hash of the blocks of cells that the slice touches, in constant time.
  [[nodiscard]] std::uint64_t hash(const ChunkSlice& slice) const;
  [[nodiscard]] std::size_t bytes() const;

 private:
  /// Sums for each cell would be too large to stay in the processor's cache.
  static constexpr std::size_t block_side = 4;
  static constexpr std::size_t corners = chunk_side / block_side + 1;

  void sum_hashes();

  /// For each corner of a block, the sum of the hashes of the cells above it and to its left.
  std::array<std::uint64_t, corners * corners> sums_{};
  std::array<SightCell, chunk_cells> cells_{};
  std::vector<std::vector<std::uint8_t>> barriers_;
};

/// Gets a snapshot's `SightChunk`s through the world's cache. Use it for one job, on one thread.
class SightReader {
 public:
  explicit SightReader(const Snapshot& world);

  [[nodiscard]] const recipe::Spec& spec() const { return state_->spec(); }
  [[nodiscard]] Simd simd() const { return state_->generator->simd; }
  /// Valid until the next call.
  [[nodiscard]] const SightChunk& at(Chunk chunk);

 private:
  Snapshot world_;
  std::shared_ptr<const state::State> state_;
  std::uint64_t cache_key_;
  recipe::Dependency dependency_;
  std::map<Chunk, std::shared_ptr<const SightChunk>> held_;
};

}  // namespace ecotone::detail::strategy
