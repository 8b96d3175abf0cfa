#include <fmt/format.h>

#include <stdexcept>

#include "ecotone/placement.hpp"
#include "harness.hpp"
#include "worlds.hpp"

namespace ecotone::bench {
namespace {

/// Eight factions' fortresses on 256², which go on growing for hundreds of ticks.
class Towns {
 public:
  Towns() : world_(resized(living_board(), {256, 256}), one_thread()) {
    const Region map = world_.grid().bounds();
    int owner = 0;
    for (const ScoredCell& site :
         best_cells(world_, "blur(land, 6) - abs(x - 128) / 1000 - abs(y - 128) / 1000", map,
                    {.count = 8, .spacing = 8})) {
      world_.add_source("fortress", site.cell, {.owner = owner++});
      sites_.push_back(site.cell);
    }
    world_.step(2);
  }

  double stand() {
    return seconds_of([&] { world_.step(); });
  }

  /// Lays the edges, and then takes them away in a tick that does not count.
  double lay(const LayEdges& edges) {
    Changes changes;
    const double seconds = seconds_of([&] {
      world_.queue(edges);
      changes = world_.step();
    });
    if (changes.edges.empty()) throw std::runtime_error("no edge was laid");
    world_.queue(ClearEdges{edges.kind, edges.along, edges.between, edges.around});
    world_.step();
    return seconds;
  }

  [[nodiscard]] LayEdges road() const {
    return {.kind = "road", .along = {sites_.at(0), sites_.at(1)}};
  }
  [[nodiscard]] LayEdges wall() const {
    return {.kind = "wall", .around = world_.grid().range(sites_.at(0), 3)};
  }

 private:
  World world_;
  std::vector<Cell> sites_;
};

void time_laying(const std::string& work, LayEdges (Towns::*edges)() const) {
  Towns building;
  Towns standing;
  print_cost(work, compare([&] { return building.lay((building.*edges)()); },
                           mean_of(2, [&] { return standing.stand(); })));
}

/// The step that raises a hill on each site in turn. The world is restored in between.
Case raising_hills(World& world, const std::vector<Cell>& sites) {
  return [&world, sites, start = world.snapshot(), turn = std::size_t{0}]() mutable {
    world.restore(start);
    world.step();
    world.queue(
        Edit{"elevation", sites[turn++ % sites.size()], 2, EditMode::add, 1.8F, Falloff::linear});
    return seconds_of([&] { world.step(); });
  };
}

void time_edge_rivers() {
  const Recipe recipe = resized(living_board(), {512, 512});
  const Region map = recipe.grid().bounds();
  World world(recipe, one_thread());
  const std::vector<Cell> banks = sites(world, "edge_count(river) > 0", 50);
  const Case edit = raising_hills(world, banks);
  const Case afresh =
      timed([&] { static_cast<void>(World(recipe, one_thread()).read_edge_masks("river", map)); });
  std::vector<double> edits(banks.size());
  for (double& seconds : edits) seconds = edit();
  print_faster(
      "An edit beside an edge river on 512², against making the world and its rivers afresh",
      {median(edits), median({afresh(), afresh(), afresh()})});

  World dry(recipe.with({"edge.river.drainage=false"}), one_thread());
  const Case dry_edit = raising_hills(dry, banks);
  // The other world has each site's noise in its cache by now.
  for (std::size_t site = 0; site < banks.size(); ++site) dry_edit();
  print_cost("The same edits again, against those in a world with no rule for rivers",
             compare(edit, dry_edit, 49));
}

void time_classes() {
  std::vector<std::string> set;
  for (const std::string_view name : {"high", "low"}) {
    set.push_back(fmt::format("class.{}.none={{}}", name));
    for (int n = 0; n < 8; ++n) {
      set.push_back(fmt::format("class.{}.member_{}.when=layer_{} {} and layer_{} > 0.5", name, n,
                                n, name == "high" ? "> 0.55" : "< 0.35", (n + 2) % 8));
    }
  }
  World with = awake_world(eight_layers().with(set), one_thread());
  World without = awake_world(eight_layers(), one_thread());
  const Times times = compare(timed([&] { with.step(); }), timed([&] { without.step(); }));
  require_all_awake(with);
  print_cost("The eight-layer tick with two classes of eight rules each, against none", times);
}

void run_board(const Options& /*options*/) {
  time_laying("A tick that lays a road between two of eight fortresses, against one that does not",
              &Towns::road);
  time_laying("The same for a wall around one of them", &Towns::wall);
  time_edge_rivers();
  time_classes();
}

const Benchmark board_benchmark("board", run_board);

}  // namespace
}  // namespace ecotone::bench
