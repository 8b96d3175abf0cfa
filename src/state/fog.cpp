#include "state/fog.hpp"

#include <algorithm>
#include <cstring>
#include <map>

#include "base/fail.hpp"
#include "ecotone/limits.hpp"
#include "grid/checks.hpp"

namespace ecotone::detail::state {
namespace {

std::uint64_t fog_key(int player, Chunk chunk) {
  if (player < 0 || player >= limits::owners) {
    fail(ErrorKind::argument, "players are numbered from 0 to {}, not {}", limits::owners - 1,
         player);
  }
  // A chunk's column and row have 26 bits each.
  const auto bits = [](std::int32_t index) {
    return static_cast<std::uint64_t>(index) & 0x3ffffffU;
  };
  return static_cast<std::uint64_t>(player) << 52 | bits(chunk.y) << 26 | bits(chunk.x);
}

}  // namespace

SharedPlane<std::uint8_t> Fog::plane(int player, Chunk chunk) const {
  const FogChunk* found = chunks_.find(fog_key(player, chunk));
  return found != nullptr ? found->cells : nullptr;
}

void Fog::put(int player, Chunk chunk, SharedPlane<std::uint8_t> cells) {
  SharedPlane<std::uint8_t> stored = plane(player, chunk);
  if (!update_plane(stored, std::move(cells))) return;
  const bool any_visible = std::memchr(data_or_zeros(stored), static_cast<int>(Visibility::visible),
                                       chunk_cells) != nullptr;
  chunks_.set(
      fog_key(player, chunk),
      stored ? std::make_shared<FogChunk>(FogChunk{player, chunk, stored, any_visible}) : nullptr);
}

void Fog::change(const Grid& grid, int player, Visibility ceiling, std::span<const Cell> cells,
                 Visibility level) {
  fog_key(player, {});  // Checks the player, even if no cell changes.
  std::map<Chunk, std::shared_ptr<Plane<std::uint8_t>>> changed;
  chunks_.for_each([&](const FogChunk& chunk) {
    const Visibility highest = chunk.any_visible ? Visibility::visible : Visibility::explored;
    if (chunk.player != player || highest <= ceiling) return;
    for (std::uint8_t& cell : (changed[chunk.chunk] = copy_of(chunk.cells))->cells()) {
      cell = std::min(cell, static_cast<std::uint8_t>(ceiling));
    }
  });
  for (const Cell given : cells) {
    const Cell cell = checked_cell(grid, given);
    auto& copy = changed[chunk_of(cell)];
    if (!copy) copy = copy_of(plane(player, chunk_of(cell)));
    std::uint8_t& seen = copy->data()[index_in_chunk(cell)];
    seen = std::max(seen, static_cast<std::uint8_t>(level));
  }
  for (auto& [chunk, copy] : changed) put(player, chunk, std::move(copy));
}

}  // namespace ecotone::detail::state
