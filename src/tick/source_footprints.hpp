#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "tick/emission.hpp"
#include "tick/schedule.hpp"

namespace ecotone::detail::tick {

/// The footprints of a world's sources, stamped on the chunks that they reach.
class SourceFootprints {
 public:
  /// The source was added, changed or removed, or the resistance under it has changed.
  void mark_stale(std::uint64_t source) { stale_.push_back(source); }
  [[nodiscard]] bool any_stale() const { return !stale_.empty(); }

  /// Brings the stale footprints up to date in three steps: this returns how many there are, then
  /// each is flooded (on any thread), and then each is stamped.
  std::size_t begin_refresh();
  void flood(std::size_t job, const state::State& state);
  void stamp(std::size_t job, const state::State& state, Schedule& schedule);

 private:
  std::unordered_map<std::uint64_t, std::vector<LayerFootprint>> placed_;
  std::vector<std::uint64_t> stale_;
  std::vector<std::pair<std::uint64_t, std::vector<LayerFootprint>>> jobs_;
};

/// Recomputes a chunk's pending resistances. Returns the sources whose footprints cover a change.
[[nodiscard]] std::vector<std::uint64_t> review_costs(const state::State& state,
                                                      ActiveChunk& active);

}  // namespace ecotone::detail::tick
