#pragma once

#include <array>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "base/hash.hpp"
#include "grid/chunk.hpp"

namespace ecotone::detail::state {

/// A result for one chunk. `what` is the key of the expression that gives it.
struct PlaneKey {
  std::uint64_t what = 0;
  Chunk chunk;

  friend bool operator==(const PlaneKey&, const PlaneKey&) = default;
};

struct PlaneKeyHash {
  std::size_t operator()(const PlaneKey& key) const {
    return scramble(key.what + ChunkHash()(key.chunk));
  }
};

/// An LRU cache of computed planes. Entries are never invalidated: each records the version of the
/// state that it was computed from, and is found only by that version.
class PlaneCache {
 public:
  explicit PlaneCache(std::size_t bytes) : shard_bytes_(bytes / shard_count) {}

  [[nodiscard]] std::shared_ptr<const void> find(PlaneKey key, std::uint64_t version);
  void store(PlaneKey key, std::uint64_t version, std::shared_ptr<const void> plane,
             std::size_t bytes);

 private:
  static constexpr std::size_t shard_count = 8;

  struct Entry {
    PlaneKey key;
    std::uint64_t version;
    std::shared_ptr<const void> plane;
    std::size_t bytes;
  };

  struct Shard {
    std::mutex mutex;
    std::list<Entry> newest_first;
    std::unordered_map<PlaneKey, std::list<Entry>::iterator, PlaneKeyHash> entries;
    std::size_t bytes = 0;
  };

  Shard& shard_of(PlaneKey key) { return shards_[PlaneKeyHash()(key) % shard_count]; }

  std::size_t shard_bytes_;
  std::array<Shard, shard_count> shards_;
};

}  // namespace ecotone::detail::state
