#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/shared_tree.hpp"
#include "ecotone/event.hpp"

namespace ecotone::detail::state {

/// Events that have not applied yet. Copying is O(1), and copies share all that neither changes, so
/// a snapshot costs the same however many events wait.
class EventQueue {
 public:
  struct Batch {
    std::vector<Event> events;
    /// Covers these events, and the earlier ones of their tick.
    std::uint64_t hash = 0;
  };

  /// What the events of one tick that add or remove one source come to.
  struct SourceChange {
    std::size_t events = 0;
    /// Nothing if the last removes it.
    std::optional<std::string> kind{};
  };

  /// Like `drop`, it changes nothing if it throws.
  void push(TimedEvent timed);
  /// Null if there are none. Later pushes leave it as it is.
  [[nodiscard]] std::shared_ptr<const Batch> at(std::uint64_t tick) const;
  /// Drops the first events of a tick.
  void drop(std::uint64_t tick, std::size_t count);

  [[nodiscard]] std::optional<std::uint64_t> next_tick() const;
  [[nodiscard]] std::vector<TimedEvent> all() const;
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::uint64_t hash() const { return hash_; }

  /// The last one up to and including this tick, or null.
  [[nodiscard]] const SourceChange* source_change(std::string_view id, std::uint64_t tick) const;
  /// Sources that the events add, less those that they remove.
  [[nodiscard]] std::int64_t net_added_sources() const { return net_added_sources_; }

 private:
  using Key = std::pair<std::uint64_t, std::uint64_t>;

  /// Adds the event to its tick, and to nothing else.
  void append(std::uint64_t tick, Event event);
  [[nodiscard]] std::vector<std::shared_ptr<Batch>> parts_of(std::uint64_t tick) const;

  /// By tick, then numbered from 0. A tick is split so that a push never copies many events.
  SharedTree<Key, std::shared_ptr<Batch>> parts_;
  /// By `source_key`, then by tick.
  SharedTree<Key, SourceChange> source_changes_;
  std::size_t size_ = 0;
  std::int64_t net_added_sources_ = 0;
  /// The sum of the hashes of each tick's last part.
  std::uint64_t hash_ = 0;
};

}  // namespace ecotone::detail::state
