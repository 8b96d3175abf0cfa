#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "ecotone/event.hpp"

namespace ecotone::detail::state {

/// Events that have not applied yet. Copies share each tick's batch until one changes it.
class EventQueue {
 public:
  struct Batch {
    std::vector<Event> events;
    std::uint64_t hash = 0;
  };

  /// Returns the queued event. Like `drop`, it changes nothing if it throws.
  const Event& push(TimedEvent timed);
  /// Null if there are none. Later pushes leave it as it is.
  [[nodiscard]] std::shared_ptr<const Batch> at(std::uint64_t tick) const;
  /// Drops the first events of a tick.
  void drop(std::uint64_t tick, std::size_t count);

  [[nodiscard]] std::optional<std::uint64_t> next_tick() const;
  [[nodiscard]] std::vector<TimedEvent> all() const;
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::uint64_t hash() const { return hash_; }

 private:
  std::map<std::uint64_t, std::shared_ptr<Batch>> batches_;
  std::size_t size_ = 0;
  /// The sum of the batches' hashes.
  std::uint64_t hash_ = 0;
};

}  // namespace ecotone::detail::state
