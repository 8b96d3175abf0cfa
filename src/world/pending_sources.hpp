#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "state/state.hpp"

namespace ecotone::detail::world {

/// Tracks the sources that queued events will add and remove, so that an event's id can be checked
/// when it is queued.
class PendingSources {
 public:
  /// Throws if the event's id is unknown or taken at its tick. Gives an id to a source without one.
  void check(TimedEvent& timed, const state::State& state) const;
  /// Allocates what `record` needs for this event, so that it cannot fail.
  void make_room(const Event& event);
  void record(std::uint64_t tick, const Event& event, const recipe::Spec& spec);
  /// Call it, in order, for each recorded event once it has applied.
  void forget(const Event& event);

  /// The kind of the source that has this id once the events up to `tick` have applied.
  [[nodiscard]] std::optional<std::size_t> kind_at(const std::string& id, std::uint64_t tick,
                                                   const state::State& state) const;

 private:
  struct Entry {
    std::uint64_t tick;
    /// Nothing for a removal.
    std::optional<std::size_t> kind;
  };

  [[nodiscard]] std::string fresh_id(const TimedEvent& timed, const state::State& state) const;

  /// By `source_key`, in the order that they apply.
  std::unordered_map<std::uint64_t, std::vector<Entry>> entries_;
  std::int64_t net_added_ = 0;
};

}  // namespace ecotone::detail::world
