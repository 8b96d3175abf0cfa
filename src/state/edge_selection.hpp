#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "ecotone/recipe_info.hpp"
#include "grid/chunk.hpp"

/// Which edges a `lay` or `clear` event selects.
namespace ecotone::detail::state {

/// Takes the event's members, with wrapped cells. Throws unless they give edges that this kind can
/// have. An edge may be listed more than once.
[[nodiscard]] std::vector<Edge> select_edges(const Grid& grid, const EdgeInfo& kind,
                                             std::span<const Cell> along,
                                             std::span<const Edge> between,
                                             std::span<const Cell> around);

/// One cell's side of an edge.
struct EdgeEnd {
  Cell cell{};
  /// Its bits in the cell's edge mask.
  std::uint8_t directions = 0;
};

/// Both ends of each edge, by chunk.
[[nodiscard]] std::map<Chunk, std::vector<EdgeEnd>> ends_of(const Grid& grid, EdgeShape shape,
                                                            std::span<const Edge> edges);

}  // namespace ecotone::detail::state
