#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <optional>
#include <queue>
#include <stdexcept>
#include <string>
#include <vector>

#include "ecotone/world.hpp"

namespace ecotone::test {

/// Uses every part of the influence contract. `DenseWorld` has its formulas written out in C++.
inline constexpr std::string_view dense_recipe = R"toml(
world.size = [8, 8]
noise.n.wavelength = 13
fields.ground = "0.5 + 0.5 * n"

[influence.water]
base = "ground"
rise = 0.3
fade = 0.2
spread = 0.4

[influence.realm]
rise = 0.25
fade = 0.15
spread = 0.2
owners = 3
resistance = "0.6 + water"
blocked = "is(lake)"

[influence.rot]
range = [-1, 1]
rise = 0.5
fade = 0.4
every = 3
resistance = 0.7
feed = "0.25 * is(bog) + 0.1 * ground"

[source]
spring = { radius = 6, falloff = "smooth", emits = { water = 0.6 } }
town = { radius = 7.5, emits = { realm = 1, water = -0.2 } }
crypt = { radius = 4, falloff = "quadratic", emits = { rot = 1.5, realm = -0.3 } }
storm = { radius = 2, falloff = "constant", emits = { water = 0.4, realm = 0.3 } }

[biome]
lake = { priority = 3, when = "water > 0.8" }
bog = { priority = 2, when = "rot > 0.3 and original(wood)" }
farm = { priority = 1, when = "realm > 0.4 and owner(realm) != 1" }
wood = { when = "ground > 0.5" }
plain = {}
)toml";

/// Overrides that add two variables to `dense_recipe`: events set `tide`, and the tick drives
/// `season`. They reach biomes, a feed, a resistance and what is blocked.
inline std::vector<std::string> dense_variables() {
  return {"variables.tide=0", "variables.season={ value = 'mod(tick, 9) / 64', every = 3 }",
          "fields.ground=0.5 + 0.5 * n + tide", "influence.water.base=ground + season"};
}

/// The influence contract written plainly: whole arrays, every source flooded every tick, no chunks
/// and no sleep. Beside each fixed-point push it keeps the same push in doubles.
class DenseWorld {
 public:
  enum Layer : std::uint8_t { water, realm, rot };
  enum Kind : std::uint8_t { lake, bog, farm, wood, plain };
  static constexpr double unit = 1 << 24;
  static constexpr double largest = 64 * unit;

  DenseWorld(const World& generated, int settle)
      : recipe_(generated.recipe()),
        grid_(generated.grid()),
        map_(grid_.bounds()),
        settle_(settle),
        cells_(map_.area()) {
    const std::vector<float> noise = generated.read_values("n", map_);
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      Place& cell = cells_[i];
      cell.noise = noise[i];
      cell.original = winner(i);
      cell.biome = winner(i);
      cell.generated_feed = feed(i);
      for (const Cell next : neighbours_with_repeats(map_.cell(i)))
        cell.neighbours.push_back(map_.index(next));
    }
  }

  void step(const std::vector<Event>& events) {
    for (const Event& event : events) {
      std::visit([&](const auto& e) { apply(e); }, event);
      if (settle_ <= 1 || (tick_ == 0 && std::holds_alternative<Edit>(event))) classify(0);
    }
    ++tick_;
    Targets targets(cells_.size());
    for (const auto& [id, source] : sources_) add_shape(source, targets);
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      targets[i][rot][0] += std::nearbyint((feed(i) - cells_[i].generated_feed) * unit);
    }
    std::vector<std::array<Pushes, 2>> next(cells_.size());
    for (std::size_t i = 0; i < cells_.size(); ++i)
      next[i] = {updated(i, targets[i], true), updated(i, targets[i], false)};
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      cells_[i].fixed = next[i][0];
      cells_[i].exact = next[i][1];
    }
    classify(settle_);
    const int rounded_tick = tick_ - tick_ % 3;
    if (!recipe_.variables().empty()) change(season_, static_cast<float>(rounded_tick % 9) / 64);
  }

  /// The first cell whose biome, owner or layers differ in that world.
  [[nodiscard]] std::optional<Cell> first_difference(const WorldView& world) const {
    const auto biomes = world.read_biomes(map_);
    const auto owners = world.read_owners("realm", map_);
    const std::array values{world.read_values("water", map_), world.read_values("realm", map_),
                            world.read_values("rot", map_)};
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      bool same = biomes[i] == biome(i) && owners[i] == owner(i);
      for (const Layer layer : {water, realm, rot})
        same = same && values[layer][i] == value(i, layer);
      if (!same) return map_.cell(i);
    }
    return std::nullopt;
  }

  [[nodiscard]] float value(std::size_t i, Layer layer) const {
    const Place& cell = cells_[i];
    const float base =
        edited(i, recipe_.layers()[layer].name, layer == water ? ground(i) + season_ : 0);
    double push = 0;
    for (const double part : cell.fixed[layer]) push += part;
    return std::clamp(base + static_cast<float>(push / unit), layer == rot ? -1.0F : 0.0F, 1.0F);
  }

  [[nodiscard]] int owner(std::size_t i) const {
    const auto& pushes = cells_[i].fixed[realm];
    const auto* const best = std::max_element(pushes.begin() + 1, pushes.end());
    return *best >= std::nearbyint(0.1 * unit) ? static_cast<int>(best - pushes.begin()) - 1 : -1;
  }

  [[nodiscard]] std::uint8_t biome(std::size_t i) const { return cells_[i].biome; }

  /// The furthest that any fixed-point push is from its twin in doubles.
  [[nodiscard]] double drift() const {
    double worst = 0;
    for (const Place& cell : cells_) {
      for (std::size_t k = 0; k < 12; ++k) {
        worst =
            std::max(worst, std::abs(cell.fixed[k / 4][k % 4] - cell.exact[k / 4][k % 4]) / unit);
      }
    }
    return worst;
  }

 private:
  /// By layer, then nobody and the three owners; in units of 2^-24.
  using Pushes = std::array<std::array<double, 4>, 3>;
  using Targets = std::vector<Pushes>;

  struct Place {
    float noise = 0;
    float generated_feed = 0;
    std::vector<std::size_t> neighbours;
    Pushes fixed{};
    Pushes exact{};
    std::map<std::string, std::pair<float, float>> edits;
    std::uint8_t original = plain;
    std::uint8_t biome = plain;
    std::uint8_t challenger = plain;
    int wins = 0;
    bool pinned = false;
  };

  [[nodiscard]] std::vector<Cell> neighbours_with_repeats(Cell cell) const {
    std::vector<Cell> found;
    for (const Cell unwrapped : Grid(grid_.shape()).neighbours(cell)) {
      if (const auto on_map = grid_.wrapped(unwrapped)) found.push_back(*on_map);
    }
    return found;
  }

  [[nodiscard]] float edited(std::size_t i, const std::string& name, float value) const {
    const auto edit = cells_[i].edits.find(name);
    return edit == cells_[i].edits.end() ? value
                                         : value * (1 - edit->second.first) + edit->second.second;
  }
  [[nodiscard]] float ground(std::size_t i) const {
    return edited(i, "ground", 0.5F + 0.5F * cells_[i].noise + tide_);
  }
  [[nodiscard]] float feed(std::size_t i) const {
    return (cells_[i].biome == bog ? 0.25F : 0) + 0.1F * ground(i);
  }
  [[nodiscard]] bool blocked(std::size_t i, std::size_t layer) const {
    return layer == realm && cells_[i].biome == lake;
  }
  [[nodiscard]] float resistance(std::size_t i, std::size_t layer) const {
    return layer == realm ? 0.6F + value(i, water) : (layer == rot ? 0.7F : 1);
  }

  [[nodiscard]] std::uint8_t winner(std::size_t i) const {
    if (value(i, water) > 0.8F) return lake;
    if (value(i, rot) > 0.3F && cells_[i].original == wood) return bog;
    if (value(i, realm) > 0.4F && owner(i) != 1) return farm;
    return ground(i) > 0.5F ? wood : plain;
  }

  void classify(int settle) {
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      Place& cell = cells_[i];
      const std::uint8_t best = cell.pinned ? cell.biome : winner(i);
      cell.wins = best == cell.challenger ? cell.wins + 1 : 1;
      cell.challenger = best;
      if (cell.wins >= settle) cell.biome = best;
      if (cell.biome == best) cell.wins = 0;
    }
  }

  [[nodiscard]] Pushes updated(std::size_t i, const Pushes& targets, bool fixed) const {
    const auto pushes = [&](std::size_t cell) -> const Pushes& {
      return fixed ? cells_[cell].fixed : cells_[cell].exact;
    };
    const auto cut = [&](double number) { return fixed ? std::trunc(number) : number; };
    Pushes next = pushes(i);
    for (std::size_t layer = 0; layer < 3; ++layer) {
      const LayerInfo& info = recipe_.layers()[layer];
      if (tick_ % info.every != 0) continue;
      for (std::size_t owner = 0; owner <= static_cast<std::size_t>(info.owners); ++owner) {
        const double push = pushes(i)[layer][owner];
        double inflow = 0;
        for (const std::size_t other : cells_[i].neighbours) {
          if (!blocked(i, layer) && !blocked(other, layer))
            inflow += pushes(other)[layer][owner] - push;
        }
        const double mixed =
            cut(push + info.spread / (grid_.shape() == GridShape::square ? 4 : 6) * inflow);
        const double target = std::clamp(targets[layer][owner], -largest, largest);
        const bool rising = (target > 0 && mixed < target) || (target < 0 && mixed > target);
        next[layer][owner] = cut(mixed + (rising ? info.rise : info.fade) * (target - mixed));
      }
    }
    return next;
  }

  /// The cheapest cost of each cell within the budget, in units of 1/100,000.
  [[nodiscard]] std::map<std::size_t, double> flood(const std::vector<Cell>& route,
                                                    std::size_t layer, double budget) const {
    std::priority_queue<std::pair<double, std::size_t>> open;
    for (std::size_t i = 0; i < route.size(); ++i) {
      for (const Cell cell : grid_.line(route[i == 0 ? 0 : i - 1], route[i]))
        open.emplace(0, map_.index(cell));
    }
    std::map<std::size_t, double> costs;
    while (!open.empty()) {
      const double cost = -open.top().first;
      const std::size_t at = open.top().second;
      open.pop();
      if (cost > budget || !costs.emplace(at, cost).second) continue;
      const auto enter = [&](std::size_t to, double length) {
        if (!blocked(to, layer))
          open.emplace(-cost - std::round(resistance(to, layer) * length * 1e5), to);
      };
      for (const std::size_t to : cells_[at].neighbours) enter(to, 1);
      const Cell from = map_.cell(at);
      const auto passable = [&](Cell cell) {
        return grid_.wrapped(cell) && !blocked(map_.index(*grid_.wrapped(cell)), layer);
      };
      for (int corner = 0; corner < 4 && grid_.shape() == GridShape::square; ++corner) {
        const Cell to{from.x + (corner & 1) * 2 - 1, from.y + (corner & 2) - 1};
        if (passable({to.x, from.y}) && passable({from.x, to.y}))
          enter(map_.index(*grid_.wrapped(to)), std::numbers::sqrt2);
      }
    }
    return costs;
  }

  static double falloff(Falloff shape, double t) {
    const std::array weights{1.0, 1 - t, (1 - t) * (1 - t), 1 - t * t * (3 - 2 * t)};
    return weights.at(static_cast<std::size_t>(shape));
  }

  template <class Emitter>
  void add_shape(const Emitter& source, Targets& sums) const {
    const auto kinds = recipe_.source_kinds();
    const SourceInfo& kind = *std::find_if(
        kinds.begin(), kinds.end(), [&](const SourceInfo& k) { return k.name == source.kind; });
    const double budget = std::round(source.options.radius.value_or(kind.radius) * 1e5);
    for (const Emission& emission : kind.emits) {
      const int owner = emission.layer == realm ? source.options.owner + 1 : 0;
      for (const auto& [cell, cost] : flood(source.route, emission.layer, budget)) {
        const auto weight = static_cast<float>(falloff(kind.falloff, cost / (budget + 1e5)));
        sums[cell][emission.layer][owner] +=
            std::nearbyint(source.options.strength * emission.amount * unit * weight);
      }
    }
  }

  void apply(const AddSource& event) { sources_[event.options.id] = event; }
  void apply(const RemoveSource& event) { sources_.erase(event.id); }
  void apply(const ChangeSource& event) {
    AddSource& source = sources_.at(event.id);
    source.route = event.route.value_or(source.route);
    source.options.owner = event.owner.value_or(source.options.owner);
    source.options.strength = event.strength.value_or(source.options.strength);
    if (event.radius) source.options.radius = event.radius;
  }

  void apply(const Pulse& event) {
    Targets added(cells_.size());
    add_shape(event, added);
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      for (std::size_t k = 0; k < 12; ++k) {
        for (Pushes* pushes : {&cells_[i].fixed, &cells_[i].exact}) {
          double& push = (*pushes)[k / 4][k % 4];
          push = std::clamp(push + added[i][k / 4][k % 4], -largest, largest);
        }
      }
    }
  }

  void apply(const Edit& event) {
    for (const Cell cell : grid_.range(event.at, event.radius)) {
      auto& [cover, addition] = cells_[map_.index(cell)].edits[event.name];
      const double weight =
          falloff(event.falloff, grid_.distance(event.at, cell) / (event.radius + 1));
      if (event.mode == EditMode::erase) {
        cover = addition = 0;
      } else if (event.mode == EditMode::add) {
        addition = static_cast<float>(addition + event.amount * weight);
      } else {
        cover = static_cast<float>(1 - (1.0 - cover) * (1 - weight));
        addition = static_cast<float>(addition * (1 - weight) + event.amount * weight);
      }
    }
  }

  void apply(const Pin& event) {
    for (const Cell at : grid_.range(event.at, event.radius)) {
      Place& cell = cells_[map_.index(at)];
      cell.biome = event.biome == "lake" ? lake : bog;
      cell.pinned = true;
      cell.wins = 0;
    }
  }

  void apply(const Unpin& event) {
    for (const Cell at : grid_.range(event.at, event.radius)) {
      Place& cell = cells_[map_.index(at)];
      if (std::exchange(cell.pinned, false)) cell.biome = winner(map_.index(at));
    }
  }

  void apply(const auto& /*event*/) { throw std::logic_error("the recipe has no board"); }

  void apply(const SetVariable& event) { change(tide_, event.amount); }

  /// Cells whose winner changes with the variable take it without settling.
  void change(float& variable, float amount) {
    std::vector<std::uint8_t> before(cells_.size());
    for (std::size_t i = 0; i < cells_.size(); ++i) before[i] = winner(i);
    variable = amount;
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      if (cells_[i].pinned || winner(i) == before[i]) continue;
      cells_[i].biome = winner(i);
      cells_[i].wins = 0;
    }
  }

  Recipe recipe_;
  Grid grid_;
  Region map_;
  int settle_;
  int tick_ = 0;
  float tide_ = 0;
  float season_ = 0;
  std::vector<Place> cells_;
  std::map<std::string, AddSource> sources_;
};

}  // namespace ecotone::test
