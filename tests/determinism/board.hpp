#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "determinism/digest.hpp"
#include "ecotone/ecotone.hpp"

/// A game on board.toml, with two players' fog.
namespace ecotone::reference {

inline constexpr std::uint64_t board_ticks = 12;
inline constexpr int board_players = 2;

/// At tick 0, with all its events queued. A smaller map needs to wrap both ways.
inline World board_history(const std::filesystem::path& checkout, const Runtime& runtime,
                           const std::vector<std::string>& set) {
  World world(Recipe::load(checkout / "tests/determinism/board.toml", {.set = set}),
              {.runtime = runtime});
  Scenario::load(checkout / "tests/determinism/board_history.toml").queue(world, board_ticks);
  return world;
}

/// Each player's scout walks away from a town, so its cells were last seen at different ticks.
inline void play_board(World& world, std::uint64_t until) {
  while (world.tick() < until) {
    const auto walked = static_cast<std::int32_t>(world.tick());
    const std::array<Viewer, board_players> scouts{
        {{{14 + 2 * walked, 19}, 7}, {{66 - 2 * walked, 60}, 6}}};
    for (int player = 0; player < board_players; ++player) {
      reveal(world, player, {&scouts[static_cast<std::size_t>(player)], 1});
    }
    world.step();
  }
}

/// Of all that fog remembers of a cell.
inline std::uint64_t seen_hash(const WorldView& view) {
  const Recipe recipe = view.recipe();
  const Region map = view.grid().bounds();
  Digest digest;
  digest.add_all(view.read_biomes(map));
  digest.add_all(view.read_heights(map));
  digest.add_all(view.read_owners("realm", map));
  for (const ClassInfo& info : recipe.classes()) {
    digest.add_all(view.read_class(info.name, map));
    for (const std::uint32_t tile : view.read_class_tiles(info.name, map))
      digest.add(std::uint64_t{tile});
  }
  for (const EdgeInfo& info : recipe.edges()) digest.add_all(view.read_edge_masks(info.name, map));
  for (const ScatterItem& item : view.read_scatter(map)) digest.add(item.cell, item.slot);
  return digest.value();
}

inline std::uint64_t board_hash(const World& world) {
  const Recipe recipe = world.recipe();
  for (const EdgeInfo& info : recipe.edges()) {
    if (world.edges(info.name, world.grid().bounds()).empty()) {
      throw std::runtime_error("the board has no " + info.name);
    }
  }
  Digest digest;
  digest.add(whole_hash(world), seen_hash(world));
  return digest.value();
}

inline std::uint64_t known_hash(const World& world) {
  Digest digest;
  for (int player = 0; player < board_players; ++player) {
    digest.add(seen_hash(world.known_view(player)));
    for (const Visibility level : world.read_fog(player, world.grid().bounds()))
      digest.add(static_cast<int>(level));
  }
  return digest.value();
}

/// Plain, for a large unit, and by what a player knows.
inline std::vector<SearchOptions> board_searches() {
  return {{.nearest = true}, {.nearest = true, .clearance = 0.9}, {.nearest = true, .player = 0}};
}

inline std::uint64_t turns_hash(const World& world) {
  Digest digest;
  const auto add = [&](const std::vector<TurnStep>& steps) {
    if (steps.size() < 10) throw std::runtime_error("the turns are too few to show anything");
    for (const TurnStep& step : steps) digest.add(step.cell, step.turn, step.moves_left, step.cost);
  };
  Pathfinder foot("foot");
  TurnRules rules{.moves = 2.3, .moves_left = 0.7, .zones_of_control = {{24, 22}, {25, 23}}};
  for (const SearchOptions& options : board_searches()) {
    add(foot.turn_path(world, {16, 17}, {63, 62}, rules, options).steps);
    rules.overspend = !rules.overspend;
  }
  add(foot.turn_reach(world, {21, 21}, 3, rules));
  return digest.value();
}

inline std::uint64_t steering_hash(const World& world) {
  Digest digest;
  Pathfinder foot("foot");
  for (const SearchOptions& options : board_searches()) {
    const SmoothPath path = smooth_path(foot, world, {15.3, 17.1}, {57.7, 40.9}, options);
    if (path.points.size() < 3) throw std::runtime_error("the smoothed path has no corner");
    digest.add_all(path.points);
    digest.add(path.cost);
  }
  const Cell goal{21, 21};
  const FlowField field = foot.flow_field(world, {&goal, 1}, {.within = Region{8, 8, 30, 30}});
  std::vector<Point> points(300);
  // Sums of sixteenths are exact in any rounding mode of the host.
  for (int i = 0; i < 300; ++i) points[i] = {10 + i / 16.0, 12 + (i * 37 % 250) / 16.0};
  digest.add_all(flow_directions(field, points));
  return digest.value();
}

}  // namespace ecotone::reference
