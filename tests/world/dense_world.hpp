#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <numbers>
#include <optional>
#include <queue>
#include <string>
#include <utility>
#include <vector>

#include "ecotone/world.hpp"
#include "world/plain_selection.hpp"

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

/// `dense_recipe` with a board. Its choices depend on each other in the order relief, biome, cover,
/// use, which is not the written one, and across cells through the edges' rules.
inline Recipe dense_board(std::vector<std::string> set) {
  set.insert(set.end(),
             {"influence.water.barriers=['wall']", "influence.realm.barriers=['wall', 'ledge']",
              "influence.rot.barriers=['hedge']", "source.town.clears=1.5",
              "biome.farm.when=(realm > 0.4 or edge_count(road) > 2) and owner(realm) != 1",
              "biome.wood.when=ground > 0.5 and not is(relief, crag)"});
  return Recipe::parse(std::string(dense_recipe) + R"toml(
[edge]
road = { shape = "link" }
wall = {}
ledge = { when = "ground - from(ground) > 0.11" }
hedge = { when = "is(cover, grove) and not from(is(cover, grove))" }
trail = { shape = "link", when = "is(farm) and from(owner(realm)) == 0" }

[class.use]
idle = {}
market = { when = "edge_count(hedge) + edge_count(trail) + edge_count(wall) > 2" }

[class.relief]
flat = {}
crag = { when = "edge_count(ledge) > 1" }

[class.cover]
bare = {}
grove = { when = "is(wood) and water > 0.55" }
field = { priority = 1, when = "is(farm) or owner(realm) == 2" }

[scatter.tree]
density = 2

[surface]
clear_scatter = "is(cover, field)"
)toml",
                       "dense", {.set = std::move(set)});
}

/// The influence contract written plainly: whole arrays, every source flooded every tick, no chunks
/// and no sleep. Beside each fixed-point push it keeps the same push in doubles. It also plays
/// `dense_board`.
class DenseWorld {
 public:
  enum Layer : std::uint8_t { water, realm, rot };
  enum Kind : std::uint8_t { lake, bog, farm, wood, plain };
  enum EdgeKind : std::uint8_t { road, wall, ledge, hedge, trail };
  /// The biomes, then the classes.
  enum Set : std::uint8_t { biomes, use, relief, cover };
  static constexpr std::uint8_t market = 1, crag = 1, grove = 1, field = 2;
  static constexpr double unit = 1 << 24;
  static constexpr double largest = 64 * unit;

  /// In an infinite world it plays only a `window`, so the cells near its sides go wrong.
  DenseWorld(const World& generated, int settle, std::optional<Region> window = {})
      : recipe_(generated.recipe()),
        grid_(generated.grid()),
        map_(window ? *window : grid_.bounds()),
        settle_(settle),
        board_(!recipe_.classes().empty()),
        sets_(board_ ? std::vector{relief, biomes, cover, use} : std::vector{biomes}),
        cells_(map_.area()) {
    const std::vector<float> noise = generated.read_values("n", map_);
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      Place& cell = cells_[i];
      cell.noise = noise[i];
      for (const Cell next : neighbours_with_repeats(map_.cell(i)))
        cell.neighbours.push_back(map_.index(next));
      for (int corner = 0; corner < 4 && grid_.shape() == GridShape::square; ++corner) {
        const Cell from = map_.cell(i);
        const Cell to{from.x + (corner & 1) * 2 - 1, from.y + (corner & 2) - 1};
        if (const auto far = index_at(to))
          cell.diagonals.push_back({*far, index({to.x, from.y}), index({from.x, to.y})});
      }
    }
    classify(0);
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      cells_[i].original = biome(i);
      cells_[i].generated_feed = feed(i);
    }
  }

  void step(const std::vector<Event>& events) {
    for (const Event& event : events) {
      std::visit([&](const auto& e) { apply(e); }, event);
      if (settle_ <= 1 || (tick_ == 0 && shapes_the_start(event))) classify(0);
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
    const auto chosen = world.read_biomes(map_);
    const auto owners = world.read_owners("realm", map_);
    const std::array values{world.read_values("water", map_), world.read_values("realm", map_),
                            world.read_values("rot", map_)};
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      bool same = chosen[i] == biome(i) && owners[i] == owner(i);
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
    if (const std::optional<int> claim = cells_[i].claim) return *claim;
    const auto& pushes = cells_[i].fixed[realm];
    const auto* const best = std::max_element(pushes.begin() + 1, pushes.end());
    return *best >= std::nearbyint(0.1 * unit) ? static_cast<int>(best - pushes.begin()) - 1 : -1;
  }

  [[nodiscard]] std::uint8_t biome(std::size_t i) const { return choice(i, biomes); }
  [[nodiscard]] std::uint8_t choice(std::size_t i, Set set) const {
    return cells_[i].choices[set].current;
  }
  [[nodiscard]] std::size_t index(Cell cell) const {
    return map_.index(grid_.wrapped(cell).value_or(cell));
  }

  [[nodiscard]] Cell cell_at(std::size_t i) const { return map_.cell(i); }

  /// The cells to which this one has an edge.
  [[nodiscard]] std::vector<std::size_t> joined(std::size_t i, EdgeKind kind) const {
    std::vector<std::size_t> others;
    for (const std::size_t other : cells_[i].neighbours) {
      if (has_edge(kind, i, other)) others.push_back(other);
    }
    for (const Diagonal& diagonal : cells_[i].diagonals) {
      if ((kind == road || kind == trail) && has_edge(kind, i, diagonal.to))
        others.push_back(diagonal.to);
    }
    return others;
  }

  /// For each cell, a bit for each slot that has a tree.
  [[nodiscard]] std::vector<unsigned> trees() const {
    std::vector<unsigned> slots(cells_.size());
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      slots[i] = choice(i, cover) == field ? 0 : 3;
      for (const auto& [slot, until] : cells_[i].felled) {
        if (!until || tick_ < *until) slots[i] &= ~(1U << slot);
      }
    }
    for (const auto& [id, source] : sources_) {
      if (source.kind != "town") continue;
      for (const Brushed& at : plain_brush(grid_, Unpin{.radius = 1.5, .along = source.route}))
        slots[index(at.cell)] = 0;
    }
    return slots;
  }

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

  struct Choice {
    std::uint8_t current = 0;
    std::uint8_t challenger = 0;
    int wins = 0;
    bool pinned = false;
  };

  /// A step on squares, and the two cells that it passes between.
  struct Diagonal {
    std::size_t to, left, right;
  };

  struct Place {
    float noise = 0;
    float generated_feed = 0;
    std::vector<std::size_t> neighbours;
    std::vector<Diagonal> diagonals;
    Pushes fixed{};
    Pushes exact{};
    std::map<std::string, std::pair<float, float>, std::less<>> edits;
    std::uint8_t original = plain;
    std::array<Choice, 4> choices{};
    std::optional<int> claim;
    /// By kind and the other cell: true if laid, and false if cleared.
    std::map<std::pair<std::size_t, std::size_t>, bool> edges;
    /// By slot: the tick at which the tree is back.
    std::map<int, std::optional<int>> felled;
  };

  template <class Entries>
  static std::uint8_t position(const Entries& entries, const std::string& name) {
    const auto found =
        std::ranges::find_if(entries, [&](const auto& entry) { return entry.name == name; });
    return static_cast<std::uint8_t>(found - entries.begin());
  }

  [[nodiscard]] std::optional<std::size_t> index_at(Cell cell) const {
    const std::optional<Cell> on_map = grid_.wrapped(cell);
    return on_map && map_.contains(*on_map) ? std::optional(map_.index(*on_map)) : std::nullopt;
  }

  [[nodiscard]] bool shapes_the_start(const Event& event) const {
    constexpr auto on_a_board = name_list("pin", "unpin", "claim", "unclaim", "lay", "clear");
    return verb_of(event) == "edit" ||
           (board_ && std::ranges::count(on_a_board, verb_of(event)) > 0);
  }

  [[nodiscard]] std::vector<Cell> neighbours_with_repeats(Cell cell) const {
    std::vector<Cell> found;
    for (const Cell unwrapped : Grid(grid_.shape()).neighbours(cell)) {
      if (const auto i = index_at(unwrapped)) found.push_back(map_.cell(*i));
    }
    return found;
  }

  [[nodiscard]] float edited(std::size_t i, std::string_view name, float value) const {
    const auto edit = cells_[i].edits.find(name);
    return edit == cells_[i].edits.end() ? value
                                         : value * (1 - edit->second.first) + edit->second.second;
  }
  [[nodiscard]] float ground(std::size_t i) const {
    return edited(i, "ground", 0.5F + 0.5F * cells_[i].noise + tide_);
  }
  [[nodiscard]] float feed(std::size_t i) const {
    return (biome(i) == bog ? 0.25F : 0) + 0.1F * ground(i);
  }
  [[nodiscard]] bool blocked(std::size_t i, std::size_t layer) const {
    return layer == realm && biome(i) == lake;
  }
  [[nodiscard]] float resistance(std::size_t i, std::size_t layer) const {
    return layer == realm ? 0.6F + value(i, water) : (layer == rot ? 0.7F : 1);
  }

  [[nodiscard]] bool rule(EdgeKind kind, std::size_t from, std::size_t to) const {
    if (kind == ledge) return ground(to) - ground(from) > 0.11F;
    if (kind == hedge) return choice(to, cover) == grove && choice(from, cover) != grove;
    return kind == trail && biome(to) == farm && owner(from) == 0;
  }
  [[nodiscard]] bool has_edge(EdgeKind kind, std::size_t a, std::size_t b) const {
    const auto changed = cells_[a].edges.find({kind, b});
    return changed != cells_[a].edges.end() ? changed->second
                                            : rule(kind, a, b) || rule(kind, b, a);
  }
  [[nodiscard]] std::size_t edge_count(std::size_t i, EdgeKind kind) const {
    return board_ ? joined(i, kind).size() : 0;
  }
  [[nodiscard]] bool barred(std::size_t layer, std::size_t a, std::size_t b) const {
    if (!board_) return false;
    if (layer == rot) return has_edge(hedge, a, b);
    return has_edge(wall, a, b) || (layer == realm && has_edge(ledge, a, b));
  }

  [[nodiscard]] std::uint8_t winner(std::size_t i, Set set) const {
    if (set == use)
      return edge_count(i, hedge) + edge_count(i, trail) + edge_count(i, wall) > 2 ? market : 0;
    if (set == relief) return edge_count(i, ledge) > 1 ? crag : 0;
    if (set == cover) {
      if (biome(i) == farm || owner(i) == 2) return field;
      return biome(i) == wood && value(i, water) > 0.55F ? grove : 0;
    }
    if (value(i, water) > 0.8F) return lake;
    if (value(i, rot) > 0.3F && cells_[i].original == wood) return bog;
    if ((value(i, realm) > 0.4F || edge_count(i, road) > 2) && owner(i) != 1) return farm;
    return ground(i) > 0.5F && choice(i, relief) != crag ? wood : plain;
  }

  void classify(int settle) {
    for (const Set set : sets_) {
      for (std::size_t i = 0; i < cells_.size(); ++i) {
        Choice& cell = cells_[i].choices[set];
        const std::uint8_t best = cell.pinned ? cell.current : winner(i, set);
        cell.wins = best == cell.challenger ? cell.wins + 1 : 1;
        cell.challenger = best;
        if (cell.wins >= settle) cell.current = best;
        if (cell.current == best) cell.wins = 0;
      }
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
      std::array<std::size_t, 6> linked{};
      std::size_t links = 0;
      for (const std::size_t other : cells_[i].neighbours) {
        if (!blocked(i, layer) && !blocked(other, layer) && !barred(layer, i, other))
          linked[links++] = other;
      }
      for (std::size_t owner = 0; owner <= static_cast<std::size_t>(info.owners); ++owner) {
        const double push = pushes(i)[layer][owner];
        double inflow = 0;
        for (std::size_t k = 0; k < links; ++k) inflow += pushes(linked[k])[layer][owner] - push;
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
      for (const std::size_t to : cells_[at].neighbours) {
        if (!barred(layer, at, to)) enter(to, 1);
      }
      for (const Diagonal& step : cells_[at].diagonals) {
        const auto open_by = [&](std::size_t side) {
          return !blocked(side, layer) && !barred(layer, at, side) && !barred(layer, side, step.to);
        };
        if (open_by(step.left) && open_by(step.right)) enter(step.to, std::numbers::sqrt2);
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
    for (const auto [cell, distance, share] : plain_brush(grid_, event)) {
      auto& [covered, addition] = cells_[index(cell)].edits[event.name];
      const double weight = falloff(event.falloff, distance / (event.radius + 1));
      const double amount =
          event.end_amount ? event.amount * (1 - share) + *event.end_amount * share : event.amount;
      if (event.mode == EditMode::erase) {
        covered = addition = 0;
      } else if (event.mode == EditMode::add) {
        addition = static_cast<float>(addition + amount * weight);
      } else {
        covered = static_cast<float>(1 - (1.0 - covered) * (1 - weight));
        addition = static_cast<float>(addition * (1 - weight) + amount * weight);
      }
    }
  }

  [[nodiscard]] Set set_of(const std::string& cell_class) const {
    return cell_class.empty() ? biomes
                              : static_cast<Set>(position(recipe_.classes(), cell_class) + 1);
  }

  void apply(const Pin& event) {
    const Set set = set_of(event.cell_class);
    const std::uint8_t member = set == biomes
                                    ? position(recipe_.biomes(), event.biome)
                                    : position(recipe_.classes()[set - 1].members, event.biome);
    for (const Brushed& at : plain_brush(grid_, event))
      cells_[index(at.cell)].choices[set] = {.current = member, .pinned = true};
  }

  void apply(const Unpin& event) {
    const Set set = set_of(event.cell_class);
    for (const Brushed& at : plain_brush(grid_, event)) {
      Choice& cell = cells_[index(at.cell)].choices[set];
      if (std::exchange(cell.pinned, false)) cell.current = winner(index(at.cell), set);
    }
  }

  void apply(const Claim& event) {
    for (const Brushed& at : plain_brush(grid_, event)) cells_[index(at.cell)].claim = event.owner;
  }
  void apply(const Unclaim& event) {
    for (const Brushed& at : plain_brush(grid_, event)) cells_[index(at.cell)].claim.reset();
  }

  /// Without a value, the rule decides again.
  void set_edges(const auto& event, std::optional<bool> present) {
    const std::size_t kind = position(recipe_.edges(), event.kind);
    for (const Edge edge : plain_edges(grid_, recipe_.edges()[kind].shape, event)) {
      for (const auto [from, to] : {edge, Edge{edge.b, edge.a}}) {
        cells_[index(from)].edges.erase({kind, index(to)});
        if (present) cells_[index(from)].edges[{kind, index(to)}] = *present;
      }
    }
  }
  void apply(const LayEdges& event) { set_edges(event, true); }
  void apply(const ClearEdges& event) {
    set_edges(event, event.mode == ClearMode::reset ? std::nullopt : std::optional(false));
  }

  void apply(const RemoveScatter& event) {
    cells_[index(event.at)].felled[event.slot] =
        event.regrow ? std::optional(tick_ + *event.regrow) : std::nullopt;
  }
  void apply(const RestoreScatter& event) { cells_[index(event.at)].felled.erase(event.slot); }

  void apply(const SetVariable& event) { change(tide_, event.amount); }

  /// Cells whose winner changes with the variable take it without settling.
  void change(float& variable, float amount) {
    if (variable == amount) return;
    std::array<std::vector<std::uint8_t>, 4> before;
    for (const Set set : sets_) {
      for (std::size_t i = 0; i < cells_.size(); ++i) before[set].push_back(winner(i, set));
    }
    variable = amount;
    for (const Set set : sets_) {
      for (std::size_t i = 0; i < cells_.size(); ++i) {
        Choice& cell = cells_[i].choices[set];
        if (!cell.pinned && winner(i, set) != before[set][i]) cell = {.current = winner(i, set)};
      }
    }
  }

  Recipe recipe_;
  Grid grid_;
  Region map_;
  int settle_;
  bool board_;
  /// Each after those that it depends on.
  std::vector<Set> sets_;
  int tick_ = 0;
  float tide_ = 0;
  float season_ = 0;
  std::vector<Place> cells_;
  std::map<std::string, AddSource> sources_;
};

}  // namespace ecotone::test
