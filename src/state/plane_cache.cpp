#include "state/plane_cache.hpp"

namespace ecotone::detail::state {

std::shared_ptr<const void> PlaneCache::find(PlaneKey key, std::uint64_t version) {
  Shard& shard = shard_of(key);
  const std::lock_guard lock(shard.mutex);
  const auto found = shard.entries.find(key);
  if (found == shard.entries.end() || found->second->version != version) return nullptr;
  shard.newest_first.splice(shard.newest_first.begin(), shard.newest_first, found->second);
  return found->second->plane;
}

void PlaneCache::store(PlaneKey key, std::uint64_t version, std::shared_ptr<const void> plane,
                       std::size_t bytes) {
  if (bytes > shard_bytes_) return;
  // Entries are made before the lock is taken, and freed after it is released.
  std::list<Entry> outside{{key, version, std::move(plane), bytes}};
  Shard& shard = shard_of(key);
  const std::lock_guard lock(shard.mutex);
  std::list<Entry>& order = shard.newest_first;
  const auto [slot, added] = shard.entries.try_emplace(key, outside.begin());
  order.splice(order.begin(), outside);
  shard.bytes += bytes;
  if (!added) {
    shard.bytes -= slot->second->bytes;
    outside.splice(outside.end(), order, slot->second);
    slot->second = order.begin();
  }
  while (shard.bytes > shard_bytes_) {
    shard.bytes -= order.back().bytes;
    shard.entries.erase(order.back().key);
    outside.splice(outside.end(), order, std::prev(order.end()));
  }
}

}  // namespace ecotone::detail::state
