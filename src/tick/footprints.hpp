#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "influence/footprint.hpp"
#include "tick/schedule.hpp"

namespace ecotone::detail::tick {

/// What a source or a pulse puts on one layer.
struct LayerFootprint {
  std::size_t layer = 0;
  int owner = nobody;
  /// What a cell with a weight of 1 receives.
  double amount = 0;
  influence::Footprint footprint;

  /// One of the footprint's slices, in the layer's current units.
  [[nodiscard]] influence::Contribution contribution(const State& state,
                                                     const influence::FootprintSlice& slice) const;
};

/// Flood-fills a footprint for each layer that this kind of source emits to.
[[nodiscard]] std::vector<LayerFootprint> emit(const State& state, std::size_t kind,
                                               std::span<const Cell> route,
                                               const SourceOptions& options);

/// The footprints of a world's sources, stamped on the chunks that they reach.
class SourceFootprints {
 public:
  /// The source was added, changed or removed, or the resistance under it has changed.
  void mark_stale(std::uint64_t source) { stale_.push_back(source); }
  [[nodiscard]] bool any_stale() const { return !stale_.empty(); }

  /// Brings the stale footprints up to date in three steps: this returns how many there are, then
  /// each is flooded (on any thread), and then each is stamped.
  std::size_t begin_refresh();
  void flood(std::size_t job, const State& state);
  void stamp(std::size_t job, const State& state, Schedule& schedule);

 private:
  std::unordered_map<std::uint64_t, std::vector<LayerFootprint>> placed_;
  std::vector<std::uint64_t> stale_;
  std::vector<std::pair<std::uint64_t, std::vector<LayerFootprint>>> jobs_;
};

/// Recomputes a chunk's pending resistances. Returns the sources whose footprints cover a change.
[[nodiscard]] std::vector<std::uint64_t> review_costs(const State& state, ActiveChunk& active);

}  // namespace ecotone::detail::tick
