#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <mutex>

#include "landform/whole_map.hpp"

namespace ecotone::detail::state {

using SharedResult = std::shared_ptr<const landform::WholeMapResult>;

/// The whole-map results that belong to no one state, by `MapRun::key`. Safe from any thread.
class WholeMapCache {
 public:
  /// Null if there is none. `version` is 0 for the generated world.
  [[nodiscard]] SharedResult find(std::uint64_t key, std::uint64_t version);
  /// For a generated result that the recipe reads. It stays for as long as the cache.
  void pin(std::uint64_t key, SharedResult result);
  /// For a result that only a query reads. The least recently used go, until `capacity` are left.
  void store(std::uint64_t key, std::uint64_t version, SharedResult result, std::size_t capacity);

  /// Held while a reader computes a missing result, so that other readers wait for it.
  std::recursive_mutex computing;

 private:
  struct Entry {
    std::uint64_t key;
    std::uint64_t version;
    SharedResult result;
  };

  std::mutex mutex_;
  std::map<std::uint64_t, SharedResult> pinned_;
  std::list<Entry> newest_first_;
};

}  // namespace ecotone::detail::state
