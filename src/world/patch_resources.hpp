#pragma once

#include <cstddef>
#include <vector>

#include "state/event_queue.hpp"
#include "world/patch_chunks.hpp"

namespace ecotone::detail::world {

/// Carries a world's resources over a patch. Before play has begun they are placed anew, with their
/// sources, as in a new world. After that they stay.
class ResourceCarrier {
 public:
  ResourceCarrier(const state::State& from, const state::EventQueue& queue,
                  const recipe::Spec& after, const recipe::Renaming& renamed, Losses& losses);

  /// Whether the world's sources stay. If not, they are those of the old resources.
  [[nodiscard]] bool keeps_sources() const { return begun_; }
  /// How many of the first queued events add the old resources' sources, and have to go.
  [[nodiscard]] std::size_t replaced_events() const { return replaced_events_; }

  /// Sets the resources of the patched state, and returns the sources to queue for the new ones.
  [[nodiscard]] std::vector<AddSource> place(state::State& to) const;

 private:
  const recipe::Spec& before_;
  Renumbering kinds_;
  bool begun_ = true;
  std::size_t replaced_events_ = 0;
  /// With the old recipe's kinds.
  std::vector<Resource> standing_;
};

}  // namespace ecotone::detail::world
