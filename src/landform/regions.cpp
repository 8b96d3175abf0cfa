// Regions grow from seeds at a speed set by the cost. Between rounds each seed moves to the middle
// of its region, as in Lloyd's algorithm, and the seeds of large regions start later.
//
// On a symmetric map a region takes all the images of a cell at once. So it divides one part of the
// map, whose edges it finds by itself, and its images divide the others.
#include "landform/regions.hpp"

#include <limits>

#include "base/apportion.hpp"
#include "grid/cell_random.hpp"
#include "landform/area_map.hpp"
#include "landform/followers.hpp"
#include "landform/generated_only.hpp"

namespace ecotone::detail::landform {
namespace {

/// Costs are whole numbers, with the median at `usual_cost`.
constexpr double usual_cost = 16;
constexpr std::int64_t highest_cost = 1023;
constexpr int rounds_that_move_seeds = 5;
constexpr int most_rounds = 36;
/// A region within this fraction of its share is left as it is, so that its border may rest on a
/// ridge.
constexpr double tolerated_error = 0.15;

struct RegionSeed {
  CellIndex cell = 0;
  double wanted_size = 0;
  std::int64_t delay = 0;
  /// How much of an error the next change of `delay` corrects. It halves after an overshoot.
  double gain = 0.7;
  double error = 0;
  /// From the last round.
  std::vector<CellIndex> cells{};
};

class RegionDivider {
 public:
  RegionDivider(const MapGraph& map, std::span<const float> costs, std::uint64_t stream)
      : map_(map), positions_(map.grid()), stream_(stream), costs_(costs.size()) {
    read_costs(costs);
  }

  RegionMap run(const ShareOut& share_out) && {
    const std::vector<std::vector<CellIndex>> pieces = find_pieces();
    const std::vector<int> shares = share_out(pieces);
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      std::vector<CellIndex> cells = pieces[i];
      const int count = std::min(shares[i], static_cast<int>(cells.size()));
      if (count > 0) split(cells, count, static_cast<double>(cells.size()) / count);
    }
    std::vector<RegionSeed> best;
    double least_error = std::numeric_limits<double>::max();
    for (int round = 0; round < most_rounds && least_error > tolerated_error; ++round) {
      grow();
      const double error = adjust_delays();
      if (round < rounds_that_move_seeds || round == 2 * rounds_that_move_seeds) move_seeds();
      if (round >= rounds_that_move_seeds && error < least_error) {
        least_error = error;
        best = seeds_;
      }
      if (round >= 12 && round % 6 == 0 && least_error > 2 * tolerated_error) soften_costs();
    }
    seeds_ = std::move(best);
    RegionMap regions;
    regions.middles.reserve(seeds_.size());
    for (const RegionSeed& seed : seeds_)
      regions.middles.push_back(positions_.middle_of(map_, seed.cells));
    adopt_islets();
    regions.numbers = numbered();
    return regions;
  }

 private:
  void read_costs(std::span<const float> written) {
    const auto cost = [&](CellIndex cell) {
      return map_.in_play(cell) ? written[map_.first(cell)] : 0;
    };
    std::vector<float> positive;
    for (CellIndex cell = 0; cell < map_.size(); ++cell) {
      if (cost(cell) > 0) positive.push_back(cost(cell));
    }
    if (positive.empty()) return;
    const auto median = positive.begin() + std::ssize(positive) / 2;
    std::ranges::nth_element(positive, median);
    const double scale = usual_cost / *median;
    for (CellIndex cell = 0; cell < map_.size(); ++cell) {
      if (cost(cell) <= 0) continue;
      // Only one region can have a cell on an axis, so its images must not depend on that cell.
      const double scaled = map_.parts_sharing(cell) > 1 ? highest_cost : cost(cell) * scale + 0.5;
      costs_[cell] = static_cast<std::uint16_t>(std::clamp<double>(scaled, 1, highest_cost));
    }
  }

  [[nodiscard]] std::vector<std::vector<CellIndex>> find_pieces() const {
    std::vector<float> usable(costs_.size());
    std::ranges::transform(costs_, usable.begin(), [](int cost) { return cost > 0 ? 1.0F : 0.0F; });
    const AreaMap areas = find_areas(map_, usable);
    std::vector<std::vector<CellIndex>> pieces(areas.sizes.size());
    for (CellIndex cell = 0; cell < map_.size(); ++cell) {
      if (costs_[cell] == 0 || map_.first(cell) != cell) continue;
      std::int32_t piece = areas.of_cell[cell];
      for (int part = 1; part < map_.symmetry().parts(); ++part)
        piece = std::min(piece, areas.of_cell[map_.image(part, cell)]);
      pieces[piece].push_back(cell);
    }
    std::erase_if(pieces, [](const std::vector<CellIndex>& cells) { return cells.empty(); });
    return pieces;
  }

  /// Cuts the cells in two, roughly across their length, until each piece is one region's.
  void split(std::span<CellIndex> cells, int count, double wanted_size) {
    if (count == 1) return seeds_.push_back({positions_.middle_of(map_, cells), wanted_size});
    const std::uint64_t bits = hash_of(stream_, seeds_.size(), count);
    Point across{};
    double longest = -1;
    for (unsigned attempt = 0; attempt < 3; ++attempt) {
      const auto drawn = [&](unsigned byte) {
        return static_cast<double>(bits >> (16 * attempt + 8 * byte) & 0xffU) - 127.5;
      };
      const Point way{drawn(0) * std::sqrt(positions_.squared_length(1, 0)),
                      drawn(1) * std::sqrt(positions_.squared_length(0, 1))};
      const auto [low, high] =
          std::ranges::minmax(cells, {}, [&](CellIndex cell) { return along(way, cell); });
      const double length = (along(way, high) - along(way, low)) /
                            std::sqrt(drawn(0) * drawn(0) + drawn(1) * drawn(1));
      if (length > std::exchange(longest, std::max(longest, length))) across = way;
    }
    const int first_count = (count + static_cast<int>(bits >> 63)) / 2;
    const auto first_cells = static_cast<std::size_t>(std::ssize(cells) * first_count / count);
    std::ranges::nth_element(cells, cells.begin() + static_cast<std::ptrdiff_t>(first_cells), {},
                             [&](CellIndex cell) { return std::pair(along(across, cell), cell); });
    split(cells.first(first_cells), first_count, wanted_size);
    split(cells.subspan(first_cells), count - first_count, wanted_size);
  }

  [[nodiscard]] double along(Point way, CellIndex cell) const {
    return way.x * positions_.at(cell).x + way.y * positions_.at(cell).y;
  }

  void take(CellIndex cell, std::int32_t region) {
    owners_[cell] = region;
    for (int part = 1; part < map_.symmetry().parts(); ++part)
      owners_[map_.image(part, cell)] = region;
  }

  /// Dial's algorithm. A cell's cost is paid on entry, so the first region to touch it wins it.
  void grow() {
    constexpr std::int32_t closed = -2;
    owners_.resize(costs_.size());
    std::ranges::transform(costs_, owners_.begin(),
                           [](int cost) { return cost > 0 ? no_area : closed; });
    std::vector<std::pair<std::int64_t, CellIndex>> starts;
    starts.reserve(seeds_.size());
    for (std::int32_t region = 0; RegionSeed & seed : seeds_) {
      take(seed.cell, region++);
      seed.cells.clear();
      starts.emplace_back(seed.delay, seed.cell);
    }
    std::ranges::sort(starts, std::greater{});
    std::array<CellIndex, highest_cost + 1> buckets{};
    buckets.fill(-1);
    queued_after_.resize(costs_.size());
    std::size_t waiting = 0;
    const auto bucket_at = [&](std::int64_t time) -> CellIndex& {
      return buckets[static_cast<std::uint64_t>(time) % buckets.size()];
    };
    const auto queue = [&](CellIndex cell, std::int64_t time) {
      queued_after_[cell] = std::exchange(bucket_at(time), cell);
      ++waiting;
    };
    for (std::int64_t time = 0; waiting > 0 || !starts.empty(); ++time) {
      if (waiting == 0) time = starts.back().first;
      for (; !starts.empty() && starts.back().first == time; starts.pop_back())
        queue(starts.back().second, time);
      for (CellIndex cell = std::exchange(bucket_at(time), -1); cell >= 0;
           cell = queued_after_[cell]) {
        --waiting;
        const std::int32_t region = owners_[cell];
        seeds_[region].cells.push_back(cell);
        for (const Link link : map_.sides(cell)) {
          const CellIndex other = cell + link.offset;
          if (owners_[other] != no_area) continue;
          take(other, region);
          queue(other, time + costs_[other]);
        }
      }
    }
  }

  /// Returns the largest error of a region's size, as a fraction.
  double adjust_delays() {
    double worst = 0;
    for (RegionSeed& seed : seeds_) {
      const double error = static_cast<double>(seed.cells.size()) / seed.wanted_size - 1;
      worst = std::max(worst, std::abs(error) - 1 / seed.wanted_size);
      if (std::abs(error) < tolerated_error / 2) continue;
      seed.gain = error * seed.error < 0 ? seed.gain * 0.5 : std::min(seed.gain * 1.25, 6.0);
      seed.error = error;
      // A delay of the time that a region takes to reach its border changes its size by its whole.
      const double radius = usual_cost * std::sqrt(seed.wanted_size / 3);
      seed.delay += static_cast<std::int64_t>(seed.gain * std::min(error, 1.0) * radius);
    }
    return worst;
  }

  /// Behind a cheap corridor lies land that changes hands all at once, which no delay can divide.
  void soften_costs() {
    for (std::uint16_t& cost : costs_) {
      if (cost < highest_cost)
        cost = static_cast<std::uint16_t>(std::lround(std::sqrt(usual_cost * cost)));
    }
    move_seeds();
    for (RegionSeed& seed : seeds_) seed = {seed.cell, seed.wanted_size};
  }

  void move_seeds() {
    for (RegionSeed& seed : seeds_) seed.cell = positions_.middle_of(map_, seed.cells);
  }

  /// Gives each piece of land that has no seed to the region that is fewest steps away.
  void adopt_islets() {
    std::ranges::fill(owners_, no_area);
    std::vector<CellIndex> found;
    for (std::int32_t region = 0; const RegionSeed& seed : seeds_) {
      for (const CellIndex cell : seed.cells) take(found.emplace_back(cell), region);
      ++region;
    }
    const auto reach = [&](CellIndex from, bool only_land) {
      for (const Link link : map_.sides(from)) {
        const CellIndex other = from + link.offset;
        if (owners_[other] != no_area || (only_land ? costs_[other] == 0 : costs_[other] != 0) ||
            !map_.in_play(other))
          continue;
        take(found.emplace_back(other), owners_[from]);
        if (only_land) seeds_[owners_[from]].cells.push_back(other);
      }
    };
    for (std::size_t i = 0; i < found.size(); ++i) {
      std::size_t on_islet = found.size();
      for (reach(found[i], true); on_islet < found.size(); ++on_islet) reach(found[on_islet], true);
      reach(found[i], false);
    }
  }

  [[nodiscard]] std::vector<float> numbered() const {
    std::vector<float> numbers(costs_.size(), -1);
    const int parts = map_.symmetry().parts();
    for (int first = 0; const RegionSeed& seed : seeds_) {
      for (const CellIndex cell : seed.cells) {
        for (int part = parts; part-- > 0;)
          numbers[map_.image(part, cell)] = static_cast<float>(first + part);
      }
      first += parts;
    }
    return numbers;
  }

  const MapGraph& map_;
  CellPositions positions_;
  std::uint64_t stream_;
  /// 0 where no region goes.
  std::vector<std::uint16_t> costs_;
  std::vector<RegionSeed> seeds_;
  std::vector<std::int32_t> owners_;
  /// Links the cells of each of `grow`'s buckets.
  std::vector<CellIndex> queued_after_;
};

}  // namespace

RegionMap divide_into_regions(const MapGraph& map, std::span<const float> costs, std::uint64_t seed,
                              const ShareOut& share_out) {
  return RegionDivider(map, costs, hash_of(seed, Draw::region)).run(share_out);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): a `WholeMapAlgorithm` owns its call
WholeMapResult run_regions(WholeMapCall call) {
  const auto count = static_cast<int>(call.settings[0]);
  const auto by_size = [&](std::span<const std::vector<CellIndex>> pieces) {
    std::vector<double> sizes;
    sizes.reserve(pieces.size());
    for (const std::vector<CellIndex>& cells : pieces)
      sizes.push_back(static_cast<double>(cells.size()));
    const int parts = call.symmetry.parts();
    return apportion(sizes, (count + parts - 1) / parts);
  };
  return {{chunked(call, divide_into_regions(call.graph(), call.inputs[0].flattened(),
                                             hash_of(call.seed, count), by_size)
                             .numbers)}};
}

}  // namespace ecotone::detail::landform
