#pragma once

#include "choices.hpp"
#include "ecotone/paths.hpp"
#include "ecotone/world_view.hpp"

/// Random calls that use the board of `sample_recipe`.
namespace ecotone::fuzz {

[[nodiscard]] Event any_board_event(Choices& choose, const Grid& grid);

/// These are parts of `random_read`.
void read_board(Choices& choose, const WorldView& world, const WorldView& twin);
void read_moves(Choices& choose, const WorldView& world, const WorldView& twin,
                Pathfinder& pathfinder);

[[nodiscard]] SearchOptions any_search(Choices& choose);

}  // namespace ecotone::fuzz
