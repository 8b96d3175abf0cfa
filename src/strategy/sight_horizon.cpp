#include "strategy/sight_horizon.hpp"

#include <algorithm>
#include <limits>

#include "base/simd.hpp"
#include "base/sort_unique.hpp"
#include "ecotone/limits.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "strategy/sight_horizon.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ecotone::detail::strategy::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Slopes = hn::CappedTag<float, most_wedges>;

/// The tree has a leaf for each direction, from node `leaves` on. Node `n` is above `2n` and
/// `2n + 1`.
HWY_INLINE void raise_nodes(float* nodes, std::size_t leaves, std::size_t first, std::size_t end,
                            hn::Vec<Slopes> slopes) {
  const Slopes d;
  for (first += leaves, end += leaves; first < end; first /= 2, end /= 2) {
    if (first % 2 != 0) {
      float* node = nodes + first++ * most_wedges;
      hn::StoreU(hn::Max(hn::LoadU(d, node), slopes), d, node);
    }
    if (end % 2 != 0) {
      float* node = nodes + --end * most_wedges;
      hn::StoreU(hn::Max(hn::LoadU(d, node), slopes), d, node);
    }
  }
}

void raise_range(float* nodes, std::size_t leaves, std::size_t first, std::size_t end,
                 const float* slopes) {
  const Slopes d;
  for (std::size_t lane = 0; lane < most_wedges; lane += hn::Lanes(d))
    raise_nodes(nodes + lane, leaves, first, end, hn::LoadU(d, slopes + lane));
}

void raise_ring(float* nodes, std::size_t leaves, Horizon::Ring cells, const float* slopes) {
  const Slopes d;
  for (std::size_t i = 0; i < cells.size(); ++i, slopes += most_wedges) {
    for (std::size_t lane = 0; lane < most_wedges; lane += hn::Lanes(d)) {
      const auto own = hn::LoadU(d, slopes + lane);
      raise_nodes(nodes + lane, leaves, cells[i].first, cells[i].end, own);
      if (i + 1 == cells.size()) continue;
      raise_nodes(nodes + lane, leaves, cells[i].end, cells[i + 1].first,
                  hn::Min(own, hn::LoadU(d, slopes + most_wedges + lane)));
    }
  }
}

void read_ring(const float* nodes, std::size_t leaves, Horizon::Ring cells, float* slopes) {
  const Slopes d;
  for (std::size_t i = 0; i < cells.size(); ++i, slopes += most_wedges) {
    for (std::size_t lane = 0; lane < most_wedges; lane += hn::Lanes(d)) {
      std::size_t node = leaves + cells[i].own;
      auto steepest = hn::LoadU(d, nodes + node * most_wedges + lane);
      while ((node /= 2) > 0)
        steepest = hn::Max(steepest, hn::LoadU(d, nodes + node * most_wedges + lane));
      hn::StoreU(steepest, d, slopes + lane);
    }
  }
}

}  // namespace
}  // namespace ecotone::detail::strategy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ecotone::detail::strategy {

static_assert(limits::radius * (limits::radius + 1) / 2 < UINT16_MAX);

WedgeDirections::WedgeDirections(int rings) {
  // Division rounds exactly, so equal fractions give equal doubles, and these others differ.
  const auto fraction = [](int above, int below) { return static_cast<double>(above) / below; };
  std::vector<double> all;
  for (int ring = 1; ring <= rings; ++ring) {
    for (int cell = 0; cell <= ring; ++cell) all.push_back(fraction(cell, ring));
  }
  sort_unique(all);
  count_ = all.size();
  const auto number = [&](auto at) { return static_cast<std::uint16_t>(at - all.begin()); };
  // Every line crosses the eye's own cell.
  cells_.push_back({0, 0, number(all.end())});
  for (int ring = 1; ring <= rings; ++ring) {
    for (int cell = 0; cell <= ring; ++cell) {
      cells_.push_back({number(std::ranges::lower_bound(all, fraction(cell, ring))),
                        number(std::ranges::upper_bound(all, fraction(2 * cell - 1, 2 * ring))),
                        number(std::ranges::lower_bound(all, fraction(2 * cell + 1, 2 * ring)))});
    }
  }
}

template <int rings>
const WedgeDirections& WedgeDirections::shared_for(int wanted) {
  if constexpr (rings < limits::radius) {
    if (wanted > rings) return shared_for<2 * rings>(wanted);
  }
  static const WedgeDirections directions(rings);
  return directions;
}

const WedgeDirections& WedgeDirections::covering(int rings) { return shared_for<4>(rings); }

Horizon::Horizon(const WedgeDirections& directions, Simd simd)
    : simd_(simd),
      directions_(directions.count()),
      nodes_(2 * directions_ * most_wedges, -std::numeric_limits<float>::infinity()) {}

void Horizon::raise(std::size_t first, std::size_t end, const WedgeLanes& slopes) {
  ECOTONE_KERNEL(simd_, raise_range)(nodes_.data(), directions_, first, end, slopes.data());
}

void Horizon::raise(Ring cells, const float* slopes) {
  ECOTONE_KERNEL(simd_, raise_ring)(nodes_.data(), directions_, cells, slopes);
}

void Horizon::read(Ring cells, float* slopes) const {
  ECOTONE_KERNEL(simd_, read_ring)(nodes_.data(), directions_, cells, slopes);
}

}  // namespace ecotone::detail::strategy
#endif
