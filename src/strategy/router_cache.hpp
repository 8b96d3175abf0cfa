#pragma once

#include <array>
#include <cstddef>
#include <list>
#include <memory>
#include <optional>
#include <utility>

#include "strategy/router.hpp"

namespace ecotone::detail::strategy {

/// Keeps the routers of one movement between searches.
class RouterCache {
 public:
  /// With `in_recipe`, only the movement's name counts, and each world gives its rules.
  RouterCache(MovementInfo movement, bool in_recipe)
      : movement_(std::move(movement)), in_recipe_(in_recipe) {}

  /// A router that is up to date. `round` counts how often the search has widened.
  Router& router(const Snapshot& world, const SearchOptions& options, const MapRect& rect,
                 std::size_t round);
  [[nodiscard]] Router& last_router() const { return *last_; }

  /// The rules of a search, checked.
  [[nodiscard]] MovementInfo movement_in(const Snapshot& world, const SearchOptions& options) const;

 private:
  /// Each player and each clearance has its own, so that alternating searches rebuild nothing.
  struct Routers {
    std::optional<int> player{};
    std::optional<double> clearance{};
    std::unique_ptr<Router> whole_map{};
    /// One for each of the first rounds of widening, so that a repeated search can reuse them.
    std::array<std::unique_ptr<Router>, 4> parts{};
  };
  static constexpr std::size_t most_kept = 32;

  Routers& routers_for(std::optional<int> player, std::optional<double> clearance);

  MovementInfo movement_;
  bool in_recipe_;
  /// The last used is first.
  std::list<Routers> kept_;
  Router* last_ = nullptr;
};

}  // namespace ecotone::detail::strategy
