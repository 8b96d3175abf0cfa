#include <array>
#include <cmath>

#include "base/parallel.hpp"
#include "landform/algorithms.hpp"
#include "landform/storable.hpp"

namespace ecotone::detail::landform {
namespace {

/// The moisture that air keeps far inland, from evaporation off the land.
constexpr float inland_moisture = 0.2F;
/// Rain from saturated air over level ground. Only rising ground gets more, up to 1.
constexpr float level_rain = 0.8F;
/// The share of its height above the ground by which air sinks in one cell.
constexpr float sinking = 0.08F;
/// Rows that the wind drifts in one column: westerlies to the pole, easterlies to the equator.
constexpr float drift = 0.3F;
/// Even in the middle of a belt, the wind blows the other way for this share of the time.
constexpr float contrary_share = 0.15F;

/// The inputs for one cell.
struct Ground {
  /// From 0 at the lowest land to 1 at the highest; negative at sea.
  float height;
  float latitude;
};

struct Air {
  float moisture = 1;
  /// As `Ground::height`. Air that has climbed a ridge drops no extra rain on lower ones behind.
  float height = 0;
};

float smooth_step(float from, float to, float value) {
  const float t = std::clamp((value - from) / (to - from), 0.0F, 1.0F);
  return t * t * (3 - 2 * t);
}

/// The share of the time that the wind blows eastward: mostly between 30° and 60°.
float westerly_share(float latitude) {
  const float polar = std::abs(latitude);
  const float belt = smooth_step(0.23F, 0.43F, polar) - smooth_step(0.6F, 0.8F, polar);
  return contrary_share + (1 - 2 * contrary_share) * belt;
}

/// Visits the cells in tiles, with the index of each by rows and by columns.
template <class Visit>
void for_each_transposed(Size size, Executor& executor, Visit visit) {
  constexpr std::int32_t band = 16;
  parallel_for(executor, static_cast<std::size_t>((size.height + band - 1) / band),
               [&](std::size_t i) {
                 const auto top = static_cast<std::int32_t>(i) * band;
                 for (std::int32_t x = 0; x < size.width; ++x) {
                   for (std::int32_t y = top; y < std::min(top + band, size.height); ++y) {
                     visit(y * size.width + x, x * size.height + y);
                   }
                 }
               });
}

/// A front of air that crosses the map eastward (1) or westward (-1), a column at a time.
class Front {
 public:
  Front(const Grid& grid, RainSettings settings, int direction)
      : grid_(grid),
        direction_(direction),
        shadow_(settings.shadow),
        drying_(std::min(static_cast<float>(grid.spacing().x) / settings.reach, 1.0F)),
        air_(static_cast<std::size_t>(grid.size().height) + 2),
        next_(air_.size()) {}

  /// Takes and returns values column by column.
  CellArray<float> cross(const CellArray<Ground>& ground) {
    const auto [width, height] = grid_.size();
    // On a wrapping map, start far enough upwind that the air's initial state no longer matters.
    const auto warm_up =
        grid_.wraps_x() ? std::min(static_cast<int>(6 / drying_) + 96, 16 * width) : 0;
    CellArray<float> rain(ground.size());
    for (int step = -warm_up; step < width; ++step) {
      const int along = (step % width + width) % width;
      const int x = direction_ > 0 ? along : width - 1 - along;
      const Ground* column = ground.data() + x * height;
      if (step == -warm_up) {
        for (int y = 0; y < height; ++y) air_[y + 1].height = std::max(column[y].height, 0.0F);
      }
      advance(x, column, rain.data() + x * height);
    }
    return rain;
  }

 private:
  void advance(int x, const Ground* column, float* rain) {
    const int rows = grid_.size().height;
    air_.front() = air_[grid_.wraps_y() ? rows : 1];
    air_.back() = air_[grid_.wraps_y() ? 1 : rows];
    // Each column of flat-top hexes is offset by half a row from the previous one.
    const float stagger = grid_.shape() != GridShape::hex_flat ? 0 : ((x & 1) != 0 ? 0.5F : -0.5F);
    for (int y = 0; y < rows; ++y) {
      const float poleward = std::clamp(8 * column[y].latitude, -1.0F, 1.0F);
      next_[y + 1] = air_from(y + 1, stagger - drift * static_cast<float>(direction_) * poleward);
      rain[y] = pass_over(column[y], next_[y + 1]);
    }
    air_.swap(next_);
  }

  /// The air `shift` rows further south, mixed a little with that on either side.
  [[nodiscard]] Air air_from(int row, float shift) const {
    const float mixing = 0.3F * (1 - std::abs(shift));
    const float north = mixing + std::max(-shift, 0.0F);
    const float south = mixing + std::max(shift, 0.0F);
    const auto blend = [&](float Air::* part) {
      const float here = air_[row].*part;
      return here + north * (air_[row - 1].*part - here) + south * (air_[row + 1].*part - here);
    };
    return {blend(&Air::moisture), blend(&Air::height)};
  }

  /// Changes the air, and returns its rain.
  float pass_over(Ground ground, Air& air) const {
    const float height = std::max(ground.height, 0.0F);
    const float climb = shadow_ * std::max(height - air.height, 0.0F);
    const float fall = std::max(air.height - height, 0.0F);
    const float orographic = 16 * climb / (1 + 16 * climb);
    const float rain = air.moisture * (level_rain + orographic) / (1 + 2 * shadow_ * fall);

    air.moisture /= 1 + climb;
    air.moisture += ground.height < 0 ? (1 - air.moisture) * std::min(6 * drying_, 1.0F)
                                      : (inland_moisture - air.moisture) * drying_;
    // Snap to the ground when close, or the height would decay into denormals, which are slow.
    air.height = height + (fall > 1e-6F ? fall * (1 - sinking) : 0);
    return rain;
  }

  Grid grid_;
  int direction_;
  float shadow_;
  float drying_;
  /// With a spare row at each end.
  std::vector<Air> air_;
  std::vector<Air> next_;
};

}  // namespace

CellArray<float> rainfall(const Grid& grid, Executor& executor, const Relief& relief,
                          std::span<const float> latitude, RainSettings settings) {
  const HeightRange land = ranges_of(relief, executor).land;
  const double lowest = land.lowest;
  const double scale = land.highest > land.lowest ? 1 / (land.highest - lowest) : 0;
  CellArray<Ground> ground(latitude.size());
  for_each_transposed(grid.size(), executor, [&](int cell, int transposed) {
    ground[transposed] = {
        relief.is_sea(cell) ? -1 : storable((relief.height[cell] - lowest) * scale),
        std::clamp(latitude[cell], -1.0F, 1.0F)};
  });

  std::array<CellArray<float>, 2> by_wind;
  parallel_for(executor, by_wind.size(), [&](std::size_t wind) {
    by_wind[wind] = Front(grid, settings, wind == 0 ? 1 : -1).cross(ground);
  });

  CellArray<float> rain(latitude.size());
  for_each_transposed(grid.size(), executor, [&](int cell, int transposed) {
    const float share = westerly_share(ground[transposed].latitude);
    const float blended = share * by_wind[0][transposed] + (1 - share) * by_wind[1][transposed];
    rain[cell] = storable(std::min(blended, 1.0F));
  });
  return rain;
}

}  // namespace ecotone::detail::landform
