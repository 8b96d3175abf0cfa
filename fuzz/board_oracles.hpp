#pragma once

#include "ecotone/changes.hpp"

/// What must hold of edges, classes, claims and what players know. All regions lie on the map.
namespace ecotone::fuzz {

/// Each edge is held at both of its cells, and every way of reading it agrees.
void check_edges(const WorldView& world, Region region);
/// Compares all that a player could see: biomes, classes, heights, owners, edges and scatter.
void check_same_board(const WorldView& world, const WorldView& other, Region region);
/// The player knows the same in both worlds, and sees visible cells as they are.
void check_same_knowledge(const WorldView& world, const WorldView& other, int player,
                          Region region);
/// On a finite map, the lists must hold each class, owner and edge that differs, once.
void check_board_changes(const WorldView& before, const WorldView& after, const Changes& changes);

}  // namespace ecotone::fuzz
