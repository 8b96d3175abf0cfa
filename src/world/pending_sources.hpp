#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "state/event_queue.hpp"
#include "state/state.hpp"

namespace ecotone::detail::world {

/// A state's sources with those that queued events will add and remove, so that an event's id can
/// be checked when it is queued.
class PendingSources {
 public:
  PendingSources(const state::State& state, const state::EventQueue& queue)
      : state_(state), queue_(queue) {}

  /// Throws if the event's id is unknown or taken at its tick. Gives an id to a source without one.
  void check(TimedEvent& timed) const;
  /// The kind of the source that has this id once the events up to `tick` have applied.
  [[nodiscard]] std::optional<std::size_t> kind_at(const std::string& id, std::uint64_t tick) const;

 private:
  [[nodiscard]] std::string fresh_id(const TimedEvent& timed) const;

  const state::State& state_;
  const state::EventQueue& queue_;
};

}  // namespace ecotone::detail::world
