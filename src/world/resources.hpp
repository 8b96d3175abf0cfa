#pragma once

#include <cstddef>
#include <vector>

#include "state/event_queue.hpp"
#include "state/migration.hpp"
#include "world/resource_placement.hpp"

namespace ecotone::detail::world {

/// The sources of a new world's resources. It starts with them queued.
[[nodiscard]] std::vector<AddSource> starting_sources(const state::State& state);

/// Carries a world's resources over a patch. Until play begins, they and their sources are placed
/// afresh, as in a new world. After that they stay where they are.
class ResourceMigration {
 public:
  ResourceMigration(const state::State& from, const state::EventQueue& queue,
                    const recipe::Spec& after, const recipe::Renaming& renamed,
                    state::Losses& losses);

  /// Whether the world's sources stay. If not, they all belong to the old resources.
  [[nodiscard]] bool keeps_sources() const { return begun_; }
  /// How many of the first queued events add the old resources' sources, and must be dropped.
  [[nodiscard]] std::size_t replaced_events() const { return replaced_events_; }

  /// Sets the resources of the patched state, and returns the sources to queue for the new ones.
  [[nodiscard]] std::vector<AddSource> place(state::State& to) const;

 private:
  const recipe::Spec& before_;
  state::Renumbering kinds_;
  bool begun_ = true;
  std::size_t replaced_events_ = 0;
  /// With the old recipe's kinds.
  std::vector<Resource> existing_;
};

}  // namespace ecotone::detail::world
