#include "strategy/flow_rows.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numbers>

#include "base/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "strategy/flow_rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ecotone::detail::strategy::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

static_assert(sizeof(FlowSteps) == 4 && std::endian::native == std::endian::little);

/// Steps and squared distances are whole and below 2^52, so doubles hold them exactly.
template <StepLayout layout, bool alternates>
void record_as(const StepRow& row, NodeIndex first, NodeIndex count, StepGraph::Position goal,
               const PathCost* costs, FlowSteps* steps) {
  constexpr int directions = layout == StepLayout::square_cells ? 8 : 6;
  const hn::CappedTag<double, least_flow_run> d;
  const hn::RebindToSigned<decltype(d)> di;
  const hn::RebindToUnsigned<decltype(d)> du;
  const hn::Rebind<float, decltype(d)> df;
  const hn::Rebind<std::uint32_t, decltype(d)> du32;
  const hn::Rebind<std::int32_t, decltype(d)> di32;
  const auto lanes = static_cast<NodeIndex>(hn::Lanes(d));
  const auto zero = hn::Zero(d);
  const auto rounder = hn::Set(d, 0x1p52);
  const auto shortest = [&](auto offset, std::int32_t period) HWY_ATTR {
    const auto length = hn::Min(hn::Abs(offset), hn::Set(d, period) - hn::Abs(offset));
    return length * length;
  };

  for (NodeIndex next = 0; next < count; next += lanes) {
    const NodeIndex done = std::min(next, count - lanes);
    const NodeIndex node = first + done;
    const auto store = [&](auto packed) HWY_ATTR {
      std::array<std::uint32_t, least_flow_run> words;
      hn::StoreU(packed, du32, words.data());
      std::memcpy(static_cast<void*>(steps + node), words.data(), hn::Lanes(d) * sizeof(FlowSteps));
    };
    const auto here = hn::LoadU(di, costs + node);
    const auto lost = here == hn::Set(di, no_path);
    if (hn::AllTrue(di, lost)) {
      store(hn::Zero(du32));
      continue;
    }
    const auto index = hn::Iota(d, done);
    const auto pairs = hn::Floor(index * hn::Set(d, 0.5));
    const auto odd = index != pairs + pairs;
    const auto to_goal = [&](std::int32_t StepGraph::Position::* axis) HWY_ATTR {
      const auto& [a, b, c] = row.positions;
      return hn::IfThenElse(odd, hn::Set(d, goal.*axis - b.*axis),
                            hn::Set(d, goal.*axis - a.*axis)) -
             pairs * hn::Set(d, c.*axis - a.*axis);
    };
    const auto along = to_goal(&StepGraph::Position::along);
    const auto across = to_goal(&StepGraph::Position::across);
    const auto entry = [&](int i) HWY_ATTR {
      const auto even = hn::PromoteTo(d, hn::LoadU(df, row.costs + node + row.offsets[0][i]));
      if (!alternates) return even;
      return hn::IfThenElse(
          odd, hn::PromoteTo(d, hn::LoadU(df, row.costs + node + row.offsets[1][i])), even);
    };

    auto bits = hn::Zero(di);
    auto closest = hn::Zero(di);
    auto least = hn::Set(d, 0x1p60);
    HWY_UNROLL(8)
    for (int i = 0; i < directions; ++i) {
      auto price = hn::Floor(entry(i));
      if (directions == 8 && i % 2 != 0) {
        const auto cuts = hn::Min(entry(i - 1), entry((i + 1) % 8)) == zero;
        price = hn::IfThenZeroElse(cuts, hn::Floor(price * hn::Set(d, std::numbers::sqrt2)));
      }
      auto step = hn::BitCast(di, price + rounder) - hn::BitCast(di, rounder);
      if constexpr (layout == StepLayout::hex_steps) {
        const auto listed = hn::GatherIndex(du32, row.table + std::ptrdiff_t{node} * directions + i,
                                            hn::Iota(di32, 0) * hn::Set(di32, directions));
        step = hn::IfThenZeroElse(step == hn::Zero(di), hn::BitCast(di, hn::PromoteTo(du, listed)));
      }
      auto there = hn::LoadU(di, costs + node + row.offsets[0][i]);
      if (alternates) {
        there = hn::IfThenElse(hn::RebindMask(di, odd),
                               hn::LoadU(di, costs + node + row.offsets[1][i]), there);
      }
      const auto drop = here - there;
      const auto possible = step > hn::Zero(di);
      const auto falls = hn::And(possible, drop > hn::Zero(di));
      const auto fall = hn::IfThenElseZero(hn::AndNot(lost, falls), drop);
      const auto downhill = hn::And(falls, fall + fall + fall + hn::Set(di, 3) > step);
      const auto best = hn::And(possible, drop == step);
      bits = bits | hn::IfThenElseZero(possible, hn::Set(di, 1 << i)) |
             hn::IfThenElseZero(downhill, hn::Set(di, 0x100 << i)) |
             hn::IfThenElseZero(best, hn::Set(di, 0x10000 << i));

      const auto left = shortest(along - hn::Set(d, row.moves[i].along), row.period.along) +
                        shortest(across - hn::Set(d, row.moves[i].across), row.period.across) *
                            hn::Set(d, directions == 8 ? 1 : 3);
      const auto closer = hn::And(hn::RebindMask(d, best), left < least);
      least = hn::IfThenElse(closer, left, least);
      closest =
          hn::IfThenElse(hn::RebindMask(di, closer), hn::Set(di, PathCost{1} << (24 + i)), closest);
    }
    const auto all = hn::IfThenZeroElse(lost, bits | closest);
    store(hn::TruncateTo(du32, hn::BitCast(du, all)));
  }
}

}  // namespace

void record_lanes(const StepRow& row, NodeIndex first, NodeIndex count, StepGraph::Position goal,
                  const PathCost* costs, FlowSteps* steps) {
  using enum StepLayout;
  auto* record = record_as<square_cells, false>;
  if (row.layout == hex_cells) {
    record = row.alternates ? record_as<hex_cells, true> : record_as<hex_cells, false>;
  } else if (row.layout == hex_steps) {
    record = row.alternates ? record_as<hex_steps, true> : record_as<hex_steps, false>;
  }
  record(row, first, count, goal, costs, steps);
}

}  // namespace ecotone::detail::strategy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ecotone::detail::strategy {

void record_run(const StepGraph& graph, Simd simd, NodeIndex first, NodeIndex count,
                StepGraph::Position goal, const PathCost* costs, FlowSteps* steps) {
  ECOTONE_KERNEL(simd, record_lanes)(StepRow(graph, first), first, count, goal, costs, steps);
}

}  // namespace ecotone::detail::strategy
#endif
