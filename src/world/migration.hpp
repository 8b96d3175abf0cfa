#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ecotone/world.hpp"
#include "world/event_queue.hpp"
#include "world/state.hpp"

/// Carries a world over to a changed recipe, by name. What has no place there is told in `dropped`.
namespace ecotone::detail {

[[nodiscard]] State migrate(const State& state, const Recipe& recipe, Inputs inputs,
                            std::vector<std::string>& dropped);

[[nodiscard]] std::shared_ptr<EventQueue> migrate(const EventQueue& queue, const State& migrated,
                                                  std::vector<std::string>& dropped);

/// Gives the state a plan that reads every value that it has edits of.
void plan_for_edits(State& state);

}  // namespace ecotone::detail
