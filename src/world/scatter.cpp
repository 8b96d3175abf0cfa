#include <algorithm>
#include <array>
#include <map>
#include <numbers>
#include <utility>

#include "evaluate/reading.hpp"
#include "grid/cell_random.hpp"

namespace ecotone {

using namespace detail;

namespace {

/// Places items in a cell. A square, and each third of a hex, is a parallelogram; successive items
/// follow Roberts' R2 sequence (2018) through it, so they spread evenly and never move.
Point offset_in_cell(std::span<const Point> corners, std::uint64_t bits, std::uint32_t slot) {
  constexpr double inside = 0.98;
  const auto along = [&](int shift, std::uint32_t step) {
    return (((static_cast<std::uint32_t>(bits >> shift) << 8) + slot * step) >> 8) * 0x1p-24;
  };
  const double u = along(0, 0xc13fa9a9);
  const double v = along(24, 0x91e10da6);
  if (corners.size() == 4) return {inside * (u - 0.5), inside * (v - 0.5)};
  const std::size_t third = ((bits >> 48) + slot) % 3;
  const Point a = corners[2 * third];
  const Point b = corners[(2 * third + 2) % 6];
  return {inside * (u * a.x + v * b.x), inside * (u * a.y + v * b.y)};
}

void scatter_row(const state::Generator& generator, std::span<const Point> corners,
                 std::size_t scatter, Cell first, std::span<const float> densities,
                 std::vector<ScatterItem>& items) {
  const MapSymmetry& symmetry = generator.spec.symmetry;
  const ScatterInfo& info = generator.spec.scatters[scatter];
  const std::uint64_t stream = hash_text(info.name, hash_of(generator.seed, Draw::scatter));
  for (std::size_t i = 0; i < densities.size(); ++i) {
    const float density = std::min<float>(densities[i], limits::scatter_per_cell);
    if (density <= 0) continue;
    const Cell cell{first.x + static_cast<std::int32_t>(i), first.y};
    const Cell wrapped = *generator.spec.grid.wrapped(cell);
    const int part = symmetry.any() ? symmetry.part_to_first(wrapped) : 0;
    const std::uint64_t bits =
        cell_bits(stream, part == 0 ? wrapped : symmetry.image(part, wrapped));
    // One draw decides the fraction, so a rising density only ever adds items.
    const double drawn = unit_float(bits);
    for (std::uint32_t slot = 0; slot + drawn < density; ++slot) {
      const bool centered = info.centered && slot == 0;
      const Point offset =
          centered ? Point{}
                   : symmetry.vector_before(part, offset_in_cell(corners, scramble(bits), slot));
      const std::uint64_t looks = hash_of(bits, slot);
      items.push_back(
          {.cell = cell,
           .scatter = static_cast<std::uint8_t>(scatter),
           .slot = static_cast<std::uint8_t>(slot),
           .offset_x = static_cast<float>(offset.x),
           .offset_y = static_cast<float>(offset.y),
           .rotation = centered ? 0 : unit_float(looks) * 2 * std::numbers::pi_v<float>,
           .scale = info.min_scale + (info.max_scale - info.min_scale) * unit_float(looks << 24)});
    }
  }
}

/// The masks of a scatter's removed items, for the chunks of the region that have any.
using RemovedSlots = std::map<Chunk, SharedPlane<std::uint64_t>>;

RemovedSlots removed_slots(const state::State& state, std::size_t scatter, Region region) {
  evaluate::Evaluator evaluator(state);
  RemovedSlots removed;
  for (const ChunkSlice& slice : slices_of(evaluator.grid(), region)) {
    if (auto plane = evaluator.removed_scatter(scatter, slice.chunk))
      removed.emplace(slice.chunk, std::move(plane));
  }
  return removed;
}

bool is_removed(const RemovedSlots& removed, const Grid& grid, const ScatterItem& item) {
  const Cell cell = checked_cell(grid, item.cell);
  const auto found = removed.find(chunk_of(cell));
  return found != removed.end() &&
         (found->second->data()[index_in_chunk(cell)] >> item.slot & 1U) != 0;
}

}  // namespace

std::vector<ScatterItem> WorldView::read_scatter(Region region) const {
  const auto now = state();
  const state::Generator& generator = *now->generator;
  std::vector<float> densities(checked_area(generator.spec.grid, region));
  if (densities.empty()) return {};
  const std::vector<Point> corners = generator.spec.grid.corners({0, 0});
  const auto width = static_cast<std::size_t>(region.width);
  std::vector<ScatterItem> items;
  for (std::size_t scatter = 0; scatter < generator.spec.scatters.size(); ++scatter) {
    evaluate::read_query(*now, now->plan->query(now->graph().densities[scatter]), region,
                         densities);
    const RemovedSlots removed = removed_slots(*now, scatter, region);
    const std::size_t rows = static_cast<std::size_t>(region.height);
    std::vector<std::vector<ScatterItem>> bands((rows + chunk_side - 1) / chunk_side);
    parallel_for(now->executor(), bands.size(), [&](std::size_t band) {
      for (std::size_t row = band * chunk_side; row < std::min(rows, (band + 1) * chunk_side);
           ++row) {
        scatter_row(generator, corners, scatter, region.cell(row * width),
                    std::span(densities).subspan(row * width, width), bands[band]);
      }
      if (removed.empty()) return;
      std::erase_if(bands[band], [&](const ScatterItem& item) {
        return is_removed(removed, generator.spec.grid, item);
      });
    });
    for (const auto& band : bands) items.insert(items.end(), band.begin(), band.end());
  }
  return items;
}

}  // namespace ecotone
