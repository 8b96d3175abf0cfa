#pragma once

#include <cstddef>
#include <limits>
#include <string>
#include <vector>

#include "state/state.hpp"

namespace ecotone::detail::setup {

/// Checks one seed's maps against `[require]`, and remembers how they failed.
class RequirementLog {
 public:
  explicit RequirementLog(const recipe::Spec& spec)
      : spec_(spec), failures_(spec.requirements.size() + 1) {}

  /// Returns whether the map meets them all.
  bool check(const state::State& map);
  /// For a map that has no fair starts for `starts.players`.
  void note_no_starts(std::string cause);

  /// Names the requirement that failed most often, and how near it came.
  [[noreturn]] void give_up(std::uint64_t seed) const;

 private:
  struct Failures {
    int count = 0;
    /// Of the map that came nearest: how far its numbers were from their limits, and what they
    /// were.
    double least_gap = std::numeric_limits<double>::max();
    std::string nearest{};
  };

  const recipe::Spec& spec_;
  /// The last is for the starts.
  std::vector<Failures> failures_;
};

}  // namespace ecotone::detail::setup
