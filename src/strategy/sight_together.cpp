// What a player's viewers see together, with the fields of view that are kept between calls.
#include <algorithm>
#include <bit>
#include <cstring>

#include "base/float_mode.hpp"
#include "base/parallel.hpp"
#include "ecotone/sight.hpp"
#include "state/access.hpp"
#include "state/fog.hpp"
#include "strategy/sight_sweep.hpp"

namespace ecotone::detail::strategy {
namespace {

/// The seen cells in one row of one chunk.
struct SeenRow {
  Chunk chunk;
  std::size_t y;
  std::uint64_t columns;
};

struct KeptView {
  /// A hash of the viewer and of all the land in its range. So a view is never out of date, in
  /// whatever order snapshots are asked about: it is only no longer found.
  std::uint64_t key = 0;
  std::shared_ptr<const std::vector<SeenRow>> rows{};
};

/// Those of a player's last call, by key.
using KeptViews = std::vector<KeptView>;

/// Bit `i` is `flags[i]`, which is 0 or 1.
std::uint64_t bits_of_flags(const std::uint8_t* flags, std::size_t count) {
  std::uint64_t bits = 0;
  std::size_t i = 0;
  for (std::uint64_t eight = 0; i + sizeof(eight) <= count; i += sizeof(eight)) {
    std::memcpy(&eight, flags + i, sizeof(eight));
    // The product gathers the lowest bit of each byte in the top byte.
    bits |= eight * 0x0102040810204080U >> 56 << i;
  }
  for (; i < count; ++i) bits |= std::uint64_t{flags[i]} << i;
  return bits;
}

KeptView view_of(SightReader& reader, const ViewRange& range, const KeptViews& kept) {
  const std::vector<ChunkSlice> slices = slices_of(reader.spec().grid, range.region);
  const auto bits = [](double number) { return std::bit_cast<std::uint64_t>(number); };
  std::uint64_t key = hash_of(range.eye.at.x, range.eye.at.y, bits(range.radius),
                              bits(range.eye.height), bits(range.eye.target_height));
  for (const ChunkSlice& slice : slices)
    key = state::hash_append(key, reader.at(slice.chunk).hash(slice));
  const auto found = std::ranges::lower_bound(kept, key, {}, &KeptView::key);
  if (found != kept.end() && found->key == key) return *found;

  const std::vector<std::uint8_t> seen = sweep_view(reader, range);
  auto rows = std::make_shared<std::vector<SeenRow>>();
  rows->reserve(static_cast<std::size_t>(range.region.height));
  for (const ChunkSlice& slice : slices) {
    for (std::int32_t y = 0; y < slice.height; ++y) {
      const std::uint64_t columns =
          bits_of_flags(seen.data() + (slice.window_y + y) * range.region.width + slice.window_x,
                        static_cast<std::size_t>(slice.width));
      if (columns == 0) continue;
      rows->push_back(
          {slice.chunk, static_cast<std::size_t>(slice.chunk_y + y), columns << slice.chunk_x});
    }
  }
  return {key, std::move(rows)};
}

state::CellsByChunk joined_views(const KeptViews& views) {
  state::CellsByChunk masks;
  auto last = masks.end();
  for (const KeptView& view : views) {
    for (const SeenRow& row : *view.rows) {
      if (last == masks.end() || last->first != row.chunk)
        last = masks.try_emplace(row.chunk).first;
      last->second.add_to_row(row.y, row.columns);
    }
  }
  return masks;
}

state::CellsByChunk seen_together(const Snapshot& world, int player,
                                  std::span<const Viewer> viewers) {
  const std::shared_ptr<const state::State> now = Access::state(world);
  std::vector<ViewRange> ranges;
  ranges.reserve(viewers.size());
  std::size_t cells = 0;
  for (const Viewer& viewer : viewers)
    cells += ranges.emplace_back(now->spec(), viewer).region.area();

  state::PlaneCache& cache = now->generator->cache;
  const state::PlaneKey key{hash_of(hash_text("kept views"), player), {}};
  auto kept = std::static_pointer_cast<const KeptViews>(cache.find(key, 0));
  if (!kept) kept = std::make_shared<const KeptViews>();

  // A job looks up each chunk once, which a shorter one would not repay.
  constexpr std::size_t cells_in_job = 1 << 15;
  const std::size_t jobs = std::min(ranges.size(), 1 + cells / cells_in_job);
  auto views = std::make_shared<KeptViews>(ranges.size());
  parallel_for(now->executor(), jobs, [&](std::size_t job) {
    SightReader reader(world);
    for (std::size_t i = ranges.size() * job / jobs; i < ranges.size() * (job + 1) / jobs; ++i)
      (*views)[i] = view_of(reader, ranges[i], *kept);
  });

  std::ranges::sort(*views, {}, &KeptView::key);
  constexpr std::size_t bytes_beside_rows = 96;
  std::size_t bytes = bytes_beside_rows;
  for (const KeptView& view : *views)
    bytes += bytes_beside_rows + view.rows->capacity() * sizeof(SeenRow);
  cache.store(key, 0, views, bytes);
  return joined_views(*views);
}

}  // namespace
}  // namespace ecotone::detail::strategy

namespace ecotone {

VisibleCells visible_cells(const WorldView& world, int player, std::span<const Viewer> viewers) {
  const detail::StandardFloats floats;
  detail::state::check_player(player);
  const Snapshot snapshot = world.snapshot();
  return VisibleCells(std::make_shared<const detail::state::GridCells>(detail::state::GridCells{
      snapshot.grid(), detail::strategy::seen_together(snapshot, player, viewers)}));
}

void reveal(World& world, int player, std::span<const Viewer> viewers) {
  reveal(world, player, visible_cells(world, player, viewers));
}

}  // namespace ecotone
