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

/// The fields of view that one job found, one after another. A view has a word of seen columns for
/// each row of each slice of its range.
struct ViewList {
  std::vector<std::uint64_t> rows{};
  /// Each view's key, and its first row.
  std::vector<std::pair<std::uint64_t, std::size_t>> starts{};
};

/// The views of a player's last call. A key is a hash of the viewer and of all the land in its
/// range. So a view is never out of date, in whatever order snapshots are asked about: it is only
/// no longer found.
class KeptViews {
 public:
  KeptViews(std::vector<ViewList> lists, std::size_t views)
      : lists_(std::move(lists)), slots_(std::bit_ceil(2 * views + 1)) {
    for (const ViewList& list : lists_) {
      for (const auto& [key, first] : list.starts) slots_[slot_of(key)] = {key, &list.rows[first]};
    }
  }

  /// Null if there is none.
  [[nodiscard]] const std::uint64_t* rows(std::uint64_t key) const {
    return slots_[slot_of(key)].rows;
  }

  [[nodiscard]] std::size_t bytes() const {
    std::size_t sum = sizeof(*this) + slots_.size() * sizeof(Slot);
    for (const ViewList& list : lists_) {
      sum += list.rows.capacity() * sizeof(list.rows[0]) +
             list.starts.capacity() * sizeof(list.starts[0]);
    }
    return sum;
  }

 private:
  struct Slot {
    std::uint64_t key = 0;
    const std::uint64_t* rows = nullptr;
  };

  [[nodiscard]] std::size_t slot_of(std::uint64_t key) const {
    const std::size_t last = slots_.size() - 1;
    std::size_t slot = key & last;
    while (slots_[slot].rows != nullptr && slots_[slot].key != key) slot = (slot + 1) & last;
    return slot;
  }

  std::vector<ViewList> lists_;
  std::vector<Slot> slots_;
};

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

/// Adds a view to the list and to the masks. `kept` may be null.
void add_view(SightReader& reader, const ViewRange& range, const KeptViews* kept, ViewList& list,
              state::CellsByChunk& masks) {
  const std::vector<ChunkSlice> slices = slices_of(reader.spec().grid, range.region);
  const auto bits = [](double number) { return std::bit_cast<std::uint64_t>(number); };
  std::uint64_t key = hash_of(range.eye.at.x, range.eye.at.y, bits(range.radius),
                              bits(range.eye.height), bits(range.eye.target_height));
  std::size_t row_count = 0;
  for (const ChunkSlice& slice : slices) {
    key = state::hash_append(key, reader.at(slice.chunk).hash(slice));
    row_count += static_cast<std::size_t>(slice.height);
  }

  std::size_t row = list.rows.size();
  list.starts.emplace_back(key, row);
  if (const std::uint64_t* rows = kept != nullptr ? kept->rows(key) : nullptr) {
    list.rows.insert(list.rows.end(), rows, rows + row_count);
  } else {
    const std::vector<std::uint8_t> seen = sweep_view(reader, range);
    for (const ChunkSlice& slice : slices) {
      for (std::int32_t y = slice.window_y; y < slice.window_y + slice.height; ++y) {
        const std::uint8_t* flags = seen.data() + y * range.region.width + slice.window_x;
        list.rows.push_back(bits_of_flags(flags, static_cast<std::size_t>(slice.width))
                            << slice.chunk_x);
      }
    }
  }
  for (const ChunkSlice& slice : slices) {
    state::CellMask& mask = masks[slice.chunk];
    for (std::int32_t y = slice.chunk_y; y < slice.chunk_y + slice.height; ++y)
      mask.add_to_row(static_cast<std::size_t>(y), list.rows[row++]);
  }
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
  const auto kept = std::static_pointer_cast<const KeptViews>(cache.find(key, 0));

  // A job looks up each chunk once, which a shorter one would not repay.
  constexpr std::size_t cells_in_job = 1 << 15;
  const std::size_t jobs = std::min(ranges.size(), 1 + cells / cells_in_job);
  std::vector<ViewList> lists(jobs);
  std::vector<state::CellsByChunk> masks(jobs);
  parallel_for(now->executor(), jobs, [&](std::size_t job) {
    SightReader reader(world);
    const std::span own(ranges.data() + ranges.size() * job / jobs,
                        ranges.data() + ranges.size() * (job + 1) / jobs);
    std::size_t rows = 0;
    for (const ViewRange& range : own) {
      rows += static_cast<std::size_t>(range.region.height * (range.region.width + 2 * chunk_side) /
                                       chunk_side);
    }
    lists[job].rows.reserve(rows);
    lists[job].starts.reserve(own.size());
    for (const ViewRange& range : own) add_view(reader, range, kept.get(), lists[job], masks[job]);
  });
  const auto views = std::make_shared<const KeptViews>(std::move(lists), ranges.size());
  cache.store(key, 0, views, views->bytes());

  state::CellsByChunk all;
  for (const state::CellsByChunk& some : masks) {
    for (const auto& [chunk, mask] : some) all[chunk] |= mask;
  }
  return all;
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
