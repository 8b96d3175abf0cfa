#include "influence/diffusion.hpp"

#include "base/simd.hpp"
#include "grid/plane.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "influence/diffusion.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
/// Pushes are integers, but are worked on as doubles: sums of them are exact, and each of the two
/// steps of an update is cut toward zero once, which is what brings a layer to exact rest.
namespace ecotone::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using D = hn::CappedTag<double, 8>;
using Integers = hn::Rebind<std::int32_t, D>;
using V = hn::Vec<D>;

HWY_INLINE V load_fixed(const std::int32_t* from) {
  return hn::PromoteTo(D(), hn::Load(Integers(), from));
}

HWY_INLINE V load_links(const std::uint8_t* from) {
  const auto bytes = hn::LoadU(hn::Rebind<std::uint8_t, D>(), from);
  return hn::PromoteTo(D(), hn::PromoteTo(Integers(), bytes));
}

HWY_INLINE void approach(V mixed, const std::int32_t* target, V rise, V fade, std::int32_t* next) {
  const V goal = load_fixed(target);
  const V gap = goal - mixed;
  const V rate = hn::IfThenElse(goal * gap > hn::Zero(D()), rise, fade);
  hn::Store(hn::DemoteTo(Integers(), mixed + rate * gap), Integers(), next);
}

HWY_INLINE void fetch_upcoming_row(const Diffusion& job, std::int32_t y) {
  for (const void* plane : job.upcoming) {
    if (plane == nullptr) continue;
    const std::int32_t* row = static_cast<const std::int32_t*>(plane) + y * chunk_side;
    for (std::int32_t x = 0; x < chunk_side; x += 16) hwy::Prefetch(row + x);
  }
}

/// The last few rows as doubles, with their ring, and 0 where closed.
template <bool linked>
class Rows {
 public:
  explicit Rows(const Diffusion& job) : job_(job) {}

  HWY_INLINE const double* operator[](std::int32_t y) const { return &values_[offset(y)]; }

  HWY_INLINE void load(std::int32_t y) {
    const D d;
    const std::int32_t width = job_.on_map.width;
    const std::int32_t height = job_.on_map.height;
    if (y > height) return;
    const Halo& halo = *job_.halo;
    const std::int32_t* from =
        y < 0 ? halo.top.data() : (y < height ? job_.push + y * chunk_side : halo.bottom.data());
    const std::uint8_t* links = linked ? job_.links->row(y) : nullptr;
    double* to = &values_[offset(y)];
    HWY_UNROLL(8)
    for (std::size_t x = 0; x < chunk_side; x += hn::MaxLanes(d)) {
      V push = load_fixed(from + x);
      if constexpr (linked) push = hn::IfThenZeroElse(load_links(links + x) == hn::Zero(d), push);
      hn::Store(push, d, to + x);
    }
    to[-1] = linked && links[-1] == 0 ? 0 : halo.left[y + 1];
    to[width] = linked && links[width] == 0 ? 0 : halo.right[y + 1];
    if (width < chunk_side) to[chunk_side] = 0;
  }

 private:
  static constexpr std::size_t kept = 8;
  static constexpr std::size_t margin = 8;
  static constexpr std::size_t stride = chunk_side + 2 * margin;
  static constexpr std::size_t offset(std::int32_t y) {
    return static_cast<std::size_t>(y + 1) % kept * stride + margin;
  }

  alignas(64) std::array<double, kept * stride> values_;
  const Diffusion& job_;
};

template <GridShape shape>
HWY_INLINE V sum_around(const double* above, const double* here, const double* below,
                        std::ptrdiff_t hex_side, std::size_t x) {
  const D d;
  const V four = (hn::LoadU(d, here + x - 1) + hn::LoadU(d, here + x + 1)) +
                 (hn::Load(d, above + x) + hn::Load(d, below + x));
  if constexpr (shape == GridShape::hex) {
    return four + (hn::LoadU(d, above + x + hex_side) + hn::LoadU(d, below + x + hex_side));
  } else if constexpr (shape == GridShape::hex_flat) {
    static constexpr std::array<double, 9> odd{0, 1, 0, 1, 0, 1, 0, 1, 0};
    return four + hn::IfThenElse(hn::LoadU(d, &odd[x & 1]) == hn::Zero(d),
                                 hn::LoadU(d, above + x - 1) + hn::LoadU(d, above + x + 1),
                                 hn::LoadU(d, below + x - 1) + hn::LoadU(d, below + x + 1));
  } else {
    return four;
  }
}

template <GridShape shape, bool linked>
void spread_rows(const Diffusion& job, std::int32_t* next) {
  // Rows are loaded well before their use, so that unaligned loads need not wait for the stores.
  constexpr std::int32_t ahead = 4;
  constexpr double neighbours = shape == GridShape::square ? 4 : 6;
  const D d;
  const V per_edge = hn::Set(d, job.layer->spread / neighbours);
  const V rise = hn::Set(d, job.layer->rise);
  const V fade = hn::Set(d, job.layer->fade);
  Rows<linked> rows(job);
  for (std::int32_t y = -1; y < ahead; ++y) rows.load(y);
  for (std::int32_t y = 0; y < job.on_map.height; ++y) {
    rows.load(y + ahead);
    fetch_upcoming_row(job, y);
    const double* above = rows[y - 1];
    const double* here = rows[y];
    const double* below = rows[y + 1];
    const std::int32_t* own = job.push + y * chunk_side;
    const std::int32_t* target = job.target + y * chunk_side;
    const std::uint8_t* links = linked ? job.links->row(y) : nullptr;
    const std::ptrdiff_t hex_side = (y & 1) != 0 ? 1 : -1;
    HWY_UNROLL(4)
    for (std::size_t x = 0; x < chunk_side; x += hn::MaxLanes(d)) {
      const V push = linked ? load_fixed(own + x) : hn::Load(d, here + x);
      V inflow = sum_around<shape>(above, here, below, hex_side, x);
      if constexpr (linked) {
        const V count = load_links(links + x);
        inflow = hn::IfThenZeroElse(count == hn::Zero(d), inflow + push - count * push);
      } else {
        inflow = inflow - hn::Set(d, neighbours) * push;
      }
      approach(hn::Trunc(push + per_edge * inflow), target + x, rise, fade,
               next + y * chunk_side + x);
    }
  }
  clear_off_map(job.on_map, next);
}

template <GridShape shape>
void spread(const Diffusion& job, std::int32_t* next) {
  (job.links != nullptr ? spread_rows<shape, true> : spread_rows<shape, false>)(job, next);
}

}  // namespace

void update_push(const Diffusion& job, std::int32_t* next) {
  if (job.layer->spread > 0) {
    switch (job.shape) {
      case GridShape::hex: return spread<GridShape::hex>(job, next);
      case GridShape::hex_flat: return spread<GridShape::hex_flat>(job, next);
      case GridShape::square: return spread<GridShape::square>(job, next);
    }
  }
  const D d;
  const V rise = hn::Set(d, job.layer->rise);
  const V fade = hn::Set(d, job.layer->fade);
  const std::int32_t* push = job.push;
  const std::int32_t* target = job.target;
  for (std::int32_t y = 0; y < chunk_side; ++y) {
    fetch_upcoming_row(job, y);
    for (std::size_t x = 0; x < chunk_side; x += hn::MaxLanes(d)) {
      const std::size_t i = index_in_chunk(0, y) + x;
      approach(load_fixed(push + i), target + i, rise, fade, next + i);
    }
  }
}

}  // namespace ecotone::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ecotone::detail {

void diffuse(const Diffusion& diffusion, Simd simd, std::int32_t* next) {
  ECOTONE_KERNEL(simd, update_push)(diffusion, next);
}

}  // namespace ecotone::detail
#endif
