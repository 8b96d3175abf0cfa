#include "state/whole_map_cache.hpp"

#include <algorithm>

namespace ecotone::detail::state {

SharedResult WholeMapCache::find(std::uint64_t key, std::uint64_t version) {
  const std::lock_guard lock(mutex_);
  if (const auto pinned = pinned_.find(key); version == 0 && pinned != pinned_.end())
    return pinned->second;
  const auto found = std::ranges::find_if(newest_first_, [&](const Entry& entry) {
    return entry.key == key && entry.version == version;
  });
  if (found == newest_first_.end()) return nullptr;
  newest_first_.splice(newest_first_.begin(), newest_first_, found);
  return found->result;
}

void WholeMapCache::pin(std::uint64_t key, SharedResult result) {
  const std::lock_guard lock(mutex_);
  pinned_[key] = std::move(result);
}

void WholeMapCache::store(std::uint64_t key, std::uint64_t version, SharedResult result,
                          std::size_t capacity) {
  const std::lock_guard lock(mutex_);
  newest_first_.push_front({key, version, std::move(result)});
  while (newest_first_.size() > capacity) newest_first_.pop_back();
}

}  // namespace ecotone::detail::state
