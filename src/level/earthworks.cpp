#include "level/earthworks.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "base/fail.hpp"
#include "level/cells.hpp"
#include "state/access.hpp"
#include "state/events.hpp"
#include "state/plan.hpp"
#include "state/state.hpp"

namespace ecotone::detail::level {
namespace {

double in_steps(double amount) { return std::round(amount / ground_step) * ground_step; }

/// The middle of the map: enough of it to hold some sea, and quick to read.
Region sample_of(const Grid& grid) {
  constexpr int side = 256;
  if (!grid.finite()) return {-side / 2, -side / 2, side, side};
  const int width = std::min(side, grid.size().width);
  const int height = std::min(side, grid.size().height);
  return {(grid.size().width - width) / 2, (grid.size().height - height) / 2, width, height};
}

/// Counts cells, to tell whether most of them are under water.
struct Tally {
  std::size_t wet = 0;
  std::size_t dry = 0;

  void count(bool is_wet) { ++(is_wet ? wet : dry); }
  [[nodiscard]] bool mostly_wet() const { return wet > dry; }
};

/// A mask is the coast if most cells on just one side of it are under water.
std::optional<Coast> find_coast(const WorldView& world, const Ground& ground) {
  if (ground.masks.empty()) return std::nullopt;
  const Recipe recipe = world.recipe();
  const Region region = sample_of(recipe.grid());
  const std::vector<float> heights = world.read_heights(region);
  const std::vector<float> levels = world.read_values(recipe.surface().water_level, region);
  const std::vector<std::uint8_t> biomes = world.read_biomes(region);
  for (const std::string& mask : ground.masks) {
    const std::vector<float> values = world.read_values(mask, region);
    std::array<Tally, 2> sides{};
    std::vector<Tally> by_biome(recipe.biomes().size());
    float lowest = std::numeric_limits<float>::max();
    for (std::size_t i = 0; i < values.size(); ++i) {
      const bool wet = heights[i] < levels[i];
      sides[values[i] != 0 ? 1 : 0].count(wet);
      by_biome[biomes[i]].count(wet);
      if (wet) lowest = std::min(lowest, levels[i]);
    }
    if (sides[0].mostly_wet() == sides[1].mostly_wet()) continue;
    const auto sea = std::ranges::max_element(by_biome, {}, &Tally::wet) - by_biome.begin();
    Coast coast{mask, sides[0].mostly_wet() ? 1.0F : 0.0F, lowest,
                recipe.biomes()[static_cast<std::size_t>(sea)].name};
    for (const Tally& tally : by_biome) coast.is_water.push_back(tally.mostly_wet());
    return coast;
  }
  return std::nullopt;
}

/// The secant method, for the amount to add to one cell.
class Search {
 public:
  Search(double start, double wanted) : start_(start), wanted_(wanted), height_(start) {}

  [[nodiscard]] double best() const { return best_; }
  [[nodiscard]] double next() const {
    const bool stuck = best_ != 0 && height_ == start_;
    return stuck ? best_ : best_ + in_steps((wanted_ - height_) / slope_);
  }

  void note(double amount, double result) {
    if (amount == best_) return;
    // Below this, the height does not follow the ground here, and a step would be huge.
    constexpr double least_slope = 0.01;
    const double measured = (result - height_) / (amount - best_);
    if (std::abs(measured) >= least_slope) slope_ = measured;
    // A height with terraces stays, and then jumps past the goal. For strokes to add up there, the
    // first try counts unless it goes the wrong way, and only a try that moves the cell replaces
    // it.
    const double progress = (result - start_) * (wanted_ - start_);
    const bool nearer = std::abs(result - wanted_) < std::abs(height_ - wanted_);
    if (best_ == 0 ? progress < 0 : progress <= 0 || !nearer) return;
    best_ = amount;
    height_ = result;
  }

 private:
  double start_;
  double wanted_;
  /// The height that `best_` gives.
  double height_;
  double best_ = 0;
  double slope_ = 1;
};

}  // namespace

Earthworks::Earthworks(const WorldView& world, Ground ground, std::vector<Cell> cells)
    : before_(world.snapshot()),
      recipe_(before_.recipe()),
      ground_(std::move(ground)),
      cells_(std::move(cells)),
      coast_(find_coast(before_, ground_)) {}

const std::string& Earthworks::height() const {
  return ground_.is_height ? ground_.field : recipe_.surface().height;
}

void Earthworks::move_to(std::span<const float> heights) {
  const std::vector<float> old = values_at(before_, height(), cells_);
  const std::vector<float> shown = values_at(before_, recipe_.surface().height, cells_);
  const std::vector<float> levels = values_at(before_, recipe_.surface().water_level, cells_);
  std::vector<double> amounts(cells_.size());
  for (std::size_t i = 0; i < cells_.size(); ++i) amounts[i] = in_steps(heights[i] - old[i]);
  // What `flood` has switched on would keep a lake on ground that has risen out of it.
  erase(ground_.switches, cells_where(cells_, [&](std::size_t i) {
          return amounts[i] > 0 && shown[i] < levels[i] && heights[i] >= levels[i];
        }));
  if (ground_.is_height) {
    add(amounts);
    if (coast_) move_coast(heights);
    return;
  }
  // Such a height may ignore the ground at sea. So moved cells count as land, and get the sea's
  // biome while they are under water.
  if (coast_) {
    const std::vector<float> mask = values_at(before_, coast_->mask, cells_);
    const auto moves_at_sea = [&](std::size_t i) {
      return amounts[i] != 0 && mask[i] != coast_->land;
    };
    set(coast_->mask, cells_where(cells_, moves_at_sea), coast_->land);
  }
  search_for(heights);
  if (coast_) pin_sea();
}

void Earthworks::search_for(std::span<const float> heights) {
  const std::size_t start = events_.size();
  std::vector<Search> searches;
  searches.reserve(cells_.size());
  for (const float now : values_at(result(), height(), cells_))
    searches.emplace_back(now, heights[searches.size()]);
  std::vector<double> amounts(cells_.size());
  constexpr int most_rounds = 10;
  for (int round = 0; round < most_rounds; ++round) {
    bool moves = false;
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      const double next = searches[i].next();
      moves = moves || (next != searches[i].best() && next != amounts[i]);
      amounts[i] = next;
    }
    if (!moves) break;
    add(amounts);
    const std::vector<float> results = values_at(result(), height(), cells_);
    for (std::size_t i = 0; i < cells_.size(); ++i) searches[i].note(amounts[i], results[i]);
    go_back(start);
  }
  std::ranges::transform(searches, amounts.begin(), &Search::best);
  add(amounts);
}

void Earthworks::move_coast(std::span<const float> heights) {
  const std::vector<float> old = values_at(before_, height(), cells_);
  std::vector<float> mask = values_at(before_, coast_->mask, cells_);
  const auto turn = [&](const std::vector<Cell>& cells, float side) {
    if (cells.empty()) return;
    // The ground may read the mask, and must keep its height.
    const std::vector<float> wanted = values_at(result(), height(), cells_);
    set(coast_->mask, cells, side);
    const std::vector<float> got = values_at(result(), height(), cells_);
    std::vector<double> amounts(cells_.size());
    for (std::size_t i = 0; i < cells_.size(); ++i) amounts[i] = in_steps(wanted[i] - got[i]);
    add(amounts);
  };
  const auto emerges = [&](std::size_t i) {
    return mask[i] != coast_->land && heights[i] > old[i] && heights[i] >= coast_->sea_level;
  };
  turn(cells_where(cells_, emerges), coast_->land);

  // A pit that the recipe fills with a lake stays one. New sea may drain it, so this repeats.
  const auto is_low_land = [&](std::size_t i) {
    return mask[i] == coast_->land && heights[i] < old[i] && heights[i] < coast_->sea_level;
  };
  while (!cells_where(cells_, is_low_land).empty()) {
    const std::vector<Cell> dry = dry_cells();
    const std::vector<Cell> sunk = cells_where(cells_, [&](std::size_t i) {
      if (!is_low_land(i)) return false;
      if (has_water_biome(cells_[i]) && !std::ranges::binary_search(dry, cells_[i], row_order))
        return false;
      mask[i] = 1 - coast_->land;
      return true;
    });
    if (sunk.empty()) break;
    turn(sunk, 1 - coast_->land);
  }
}

void Earthworks::pin_sea() {
  const std::vector<Cell> dry = dry_cells();
  const std::vector<Cell> sunk = cells_where(cells_, [&](std::size_t i) {
    return !std::ranges::binary_search(dry, cells_[i], row_order) && !has_water_biome(cells_[i]);
  });
  unpin_sea(dry);
  append_in_parts(events_, Pin{.biome = coast_->sea_biome}, &Pin::cells, sunk);
}

void Earthworks::unpin_sea(const std::vector<Cell>& cells) {
  const auto is_sea = [&](std::size_t i) {
    return result().biome(cells[i]).name() == coast_->sea_biome;
  };
  append_in_parts(events_, Unpin{}, &Unpin::cells, cells_where(cells, is_sea));
}

void Earthworks::dig_deeper() {
  const std::size_t start = events_.size();
  constexpr int most_rounds = 8;
  for (int round = 0; round < most_rounds && !dry_cells().empty(); ++round) {
    const Edit edit{.name = ground_.field, .mode = EditMode::add, .amount = -0.25F};
    append_in_parts(events_, edit, &Edit::cells, dry_cells());
  }
  if (!dry_cells().empty()) go_back(start);
  if (coast_) pin_sea();
}

void Earthworks::flood() {
  // With terraces, the one nearest to the bed may be above the water.
  if (!ground_.is_height) dig_deeper();
  std::vector<Cell> dry = dry_cells();
  // The last switches come first: those are causes, such as a spring, and leave it to the recipe's
  // rules where the water stands once the land changes again.
  const std::vector<std::string> switches(ground_.switches.rbegin(), ground_.switches.rend());
  for (const std::string& name : switches) {
    for (const float amount : {1.0F, 0.0F}) {
      if (dry.empty()) return;
      const std::size_t start = events_.size();
      const std::vector<float> values = values_at(result(), name, dry);
      set(name, cells_where(dry, [&](std::size_t i) { return values[i] != amount; }), amount);
      if (std::vector<Cell> left = dry_cells(); left.size() < dry.size()) {
        dry = std::move(left);
      } else {
        go_back(start);
      }
    }
  }
  if (dry.empty()) return;
  fail(ErrorKind::argument,
       "this recipe makes no lake here: with '{}' dug out, the cell {},{} is still not below the "
       "'water_level' of [surface]",
       ground_.field, dry.front().x, dry.front().y);
}

void Earthworks::erase() {
  erase({&ground_.field, 1}, cells_);
  erase(ground_.switches, cells_);
  if (!coast_) return;
  erase({&coast_->mask, 1}, cells_);
  if (!ground_.is_height) unpin_sea(cells_);
}

const WorldView& Earthworks::result() {
  if (events_.empty()) return before_;
  if (!trial_) trial_.emplace(before_);
  if (tried_ == events_.size()) return *trial_;
  if (tried_ == 0) (void)trial_->restore(before_);
  for (; tried_ < events_.size(); ++tried_) trial_->queue(events_[tried_]);
  (void)trial_->step(0);
  return *trial_;
}

void Earthworks::go_back(std::size_t count) {
  events_.resize(count);
  if (tried_ > count) tried_ = 0;
}

std::vector<Cell> Earthworks::dry_cells() {
  const std::vector<float> heights = values_at(result(), recipe_.surface().height, cells_);
  const std::vector<float> levels = values_at(result(), recipe_.surface().water_level, cells_);
  return cells_where(cells_, [&](std::size_t i) { return heights[i] >= levels[i]; });
}

bool Earthworks::has_water_biome(Cell cell) {
  return coast_ && coast_->is_water[result().biome(cell).index()];
}

void Earthworks::set(const std::string& name, const std::vector<Cell>& cells, float amount) {
  append_in_parts(events_, Edit{.name = name, .amount = amount}, &Edit::cells, cells);
}

void Earthworks::erase(std::span<const std::string> names, const std::vector<Cell>& cells) {
  const auto state = Access::state(before_);
  for (const std::string& name : names) {
    // Even an erasure would make the world track this value's edits from then on.
    if (state->plan->edited().contains(state::editable_index(Access::compiled(recipe_), name)))
      append_in_parts(events_, Edit{.name = name, .mode = EditMode::erase}, &Edit::cells, cells);
  }
}

void Earthworks::add(std::span<const double> amounts) {
  CellMap<double> by_cell;
  for (std::size_t i = 0; i < cells_.size(); ++i) by_cell.emplace(cells_[i], amounts[i]);
  append_additions(events_, ground_.field, by_cell);
}

}  // namespace ecotone::detail::level
