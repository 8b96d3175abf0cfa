// An input picks a world and a sequence of calls. A twin gets the same changes, but is saved,
// loaded, rolled back and stepped in pieces on the way. The two must never differ.
#include <map>
#include <random>

#include "api_board.hpp"
#include "api_reads.hpp"
#include "ecotone/sight.hpp"
#include "oracles.hpp"
#include "samples.hpp"
#include "targets.hpp"

namespace ecotone::fuzz {
namespace {

using Overrides = std::vector<std::string>;

/// Parsing is slow, and is another target's work.
const Recipe& sample_with(const Overrides& set) {
  static std::map<Overrides, Recipe> parsed;
  if (!parsed.contains(set)) parsed.emplace(set, Recipe::parse(sample_recipe, "sample", {set}));
  return parsed.at(set);
}

Overrides any_map(Choices& choose) {
  Overrides set = choose.one_of<Overrides>({
      {},
      {"world.size=[70,10]", "world.wrap=x"},
      {"world.size=[10,8]", "world.wrap=xy"},
      {"world.size=[2,2]", "world.wrap=xy"},
      {"world.size=[1,1]"},
      {"world.size=infinite", "fields.flow=0", "fields.pool=0", "fields.course=0",
       "edge.brook=false"},
  });
  set.push_back(choose.word({"world.grid=hex", "world.grid=hex-flat", "world.grid=square"}));
  return set;
}

Overrides with_any_rules(Choices& choose, Overrides set) {
  const Overrides rules = choose.one_of<Overrides>({
      {},
      {"world.settle=0"},
      {"influence.realm.owners=2", "biome.bog.when=blur(rot, 2) > 0.3"},
      {"source.crypt=false", "biome.farm=false", "material.soil.weight=1"},
      {"influence.realm.resistance=1 + is(farm)", "world.settle=1", "surface.terrace=0.5"},
      {"variables.flood=0.1", "variables.season=0", "fields.ground=floor(3 * hills) / 3 + earth"},
      {"influence.realm.blocked=pool", "influence.earth.feed=-0.1 * upwind(flow > 5, 1, 0.5)"},
      {"edge.ledge.when=is(bog) != from(is(bog))", "class.relief=false",
       "movement.foot.clearance=0.7"},
      {"edge.wall.when=owner(realm) == 1 and from(owner(realm)) != 1",
       "edge.road.when=is(farm) and from(is(farm))", "source.fort.clears=3"},
  });
  set.insert(set.end(), rules.begin(), rules.end());
  return set;
}

Event any_event(Choices& choose, const Grid& grid) {
  if (choose.flag()) return any_board_event(choose, grid);
  const auto id = [&] { return choose.word({"a", "b", "c", ""}); };
  const auto kind = [&] { return choose.word({"fort", "crypt", "fort", "crypt", "fork"}); };
  const auto owner = [&] { return choose.flag() ? choose.whole(4) : nobody; };
  const auto strength = [&] { return choose.number(4) - 1; };
  const auto radius = [&] { return choose.number(8); };
  switch (choose.below(9)) {
    case 0:
    case 1:
      return AddSource{kind(), choose.cells(), {id(), owner(), strength(), choose.maybe(radius)}};
    case 2:
      return ChangeSource{id(), choose.maybe([&] { return choose.cells(); }), choose.maybe(owner),
                          choose.maybe(strength), choose.maybe(radius)};
    case 3: return RemoveSource{id()};
    case 4: return Pulse{kind(), choose.cells(), {"", owner(), strength(), choose.maybe(radius)}};
    case 5:
      return Edit{choose.word({"ground", "land", "rot", "earth", "hills"}),
                  choose.cell(),
                  radius(),
                  static_cast<EditMode>(choose.whole(3)),
                  choose.single(2) - 1,
                  static_cast<Falloff>(choose.whole(4))};
    case 6: return Pin{choose.word({"sea", "bog", "farm"}), choose.cell(), radius()};
    case 7: return SetVariable{choose.word({"flood", "flood", "season"}), choose.single(1) - 0.5F};
    default: return Unpin{choose.cell(), radius()};
  }
}

/// Views that `reveal` has kept must be the fresh ones, and those the cells that are `in_sight`.
void check_revealed(World& world, int player, std::span<const Viewer> viewers) {
  const Snapshot revealed = world.snapshot();
  std::vector<Cell> seen;
  for (const Viewer& viewer : viewers) {
    const std::vector<Cell> view = field_of_view(world, viewer);
    seen.insert(seen.end(), view.begin(), view.end());
    // Following every line of a wider one takes too long.
    if (viewer.radius > 12) continue;
    std::vector<Cell> cells = world.grid().range(viewer.at, viewer.radius);
    std::erase_if(cells, [&](Cell cell) { return !in_sight(world, viewer.at, cell); });
    require(view == cells, "a field of view is the cells in sight");
  }
  world.set_visible_cells(player, seen);
  require(fog_between(revealed, world, player).empty(), "kept views are as fresh ones");
}

class Twins {
 public:
  explicit Twins(std::string_view input)
      : choose_(input),
        map_(any_map(choose_)),
        world_(sample_with(with_any_rules(choose_, map_)), {.runtime = one_thread()}),
        twin_(world_.recipe(), {.runtime = {.threads = 1, .cache_bytes = std::size_t{1} << 20}}),
        kept_(world_.snapshot()) {}

  void play() {
    constexpr int most_calls = 32;
    for (int calls = 0; calls < most_calls && choose_.any_left(); ++calls) {
      call();
      require(world_.state_hash() == twin_.state_hash(), "twins keep the same state hash");
    }
  }

 private:
  void call() {
    switch (choose_.below(16)) {
      case 0:
      case 1:
      case 2:
        return on_both(
            [event = any_event(choose_, world_.grid())](World& world) { world.queue(event); });
      case 3: {
        const TimedEvent timed{world_.tick() + static_cast<std::uint64_t>(choose_.whole(4)),
                               any_event(choose_, world_.grid())};
        return on_both([&](World& world) { world.queue(timed); });
      }
      case 4:
      case 5: return step();
      case 7: return change_twin();
      case 8: return travel();
      case 9: {
        const Recipe& recipe = sample_with(with_any_rules(choose_, map_));
        PatchOptions options{.allow_loss = choose_.below(2) == 0};
        if (choose_.below(4) == 0) options.renames = {{"rot", "earth"}, {"farm", "bog"}};
        if (choose_.below(8) == 0) options.renames = {{"wall", "ledge"}};
        if (choose_.below(2) == 0) options.reset = {"influence"};
        return on_both([&](World& world) { world.apply_recipe(recipe, {}, options); });
      }
      case 6:
      case 10: return change_fog();
      case 11: {
        const int player = choose_.whole(2);
        refusal([&] {
          random_read(choose_, world_.known_view(player), twin_.known_view(player), paths_);
        });
        return;
      }
      default: refusal([&] { random_read(choose_, world_, twin_, paths_); });
    }
  }

  template <class Change>
  void on_both(Change change) {
    const std::uint64_t before = world_.state_hash();
    const bool refused = refusal([&] { change(world_); }).has_value();
    require(refusal([&] { change(twin_); }).has_value() == refused, "twins refuse the same");
    require(!refused || world_.state_hash() == before, "a refused call changes nothing");
  }

  void step() {
    const int ticks = choose_.below(5);
    const Snapshot before = world_.snapshot();
    const auto failed = refusal([&] { world_.step(static_cast<std::uint64_t>(ticks)); });
    require(!failed || failed->kind() == ErrorKind::limit, "only a limit stops a step");
    refusal([&] {
      if (ticks == 0) twin_.step(0);
      for (int done = 0; done < ticks;) done += twin_.step_for({}) ? 1 : 0;
    });
    const Changes changes = changes_between(before, world_);
    for (const BiomeChange& change : changes.biomes) {
      require(change.from != change.to, "a change changes something");
    }
    if (!changes.biomes.empty()) {
      const BiomeChange& last = changes.biomes.back();
      require(before.biome(last.cell) == last.from && twin_.biome(last.cell) == last.to,
              "changes agree with reads");
    }
    check_same_cells(world_, twin_);
    check_changes(before, world_, changes);
    refusal([&] { (void)stale_meshes(world_, changes, choose_.whole(70)); });
  }

  void change_fog() {
    const int player = choose_.whole(2);
    const std::vector<Cell> cells = choose_.cells();
    // One viewer is replaced, and the rest stand still while the land changes.
    std::vector<Viewer> viewers = viewers_;
    if (viewers.size() == 3) viewers.erase(viewers.begin());
    viewers.push_back({choose_.cell(), choose_.number(4)});
    on_both([&, way = choose_.below(4)](World& world) {
      if (way == 0) world.set_visible_cells(player, cells);
      if (way == 1) world.explore(player, cells);
      if (way == 2) world.reset_fog(player);
      if (way != 3) return;
      reveal(world, player, viewers);
      check_revealed(world, player, viewers);
      viewers_ = viewers;
    });
  }

  void change_twin() {
    const Snapshot now = twin_.snapshot();
    switch (choose_.below(4)) {
      case 0: twin_ = World(now); break;
      case 1:
        refusal([&] { twin_.queue(any_event(choose_, world_.grid())); });
        refusal([&] { choose_.flag() ? (void)twin_.step(2) : (void)twin_.step_for({}); });
        twin_.restore(now);
        break;
      default: twin_ = reloaded(now);
    }
  }

  void travel() {
    if (choose_.flag()) {
      kept_ = world_.snapshot();
    } else {
      on_both([&](World& world) { world.restore(kept_); });
      require(world_.state_hash() == kept_.state_hash(), "a restore gives the snapshot's hash");
    }
  }

  Choices choose_;
  Overrides map_;
  World world_;
  World twin_;
  Snapshot kept_;
  std::vector<Viewer> viewers_;
  KeptPaths paths_;
};

void run_api(std::string_view input) { Twins(input).play(); }

std::vector<std::string> api_seeds() {
  std::mt19937 random(1);
  std::vector<std::string> seeds(24, std::string(160, '\0'));
  for (std::string& seed : seeds) {
    for (char& byte : seed) byte = static_cast<char>(random());
  }
  return seeds;
}

}  // namespace

const Target api_target{"api", run_api, api_seeds};

}  // namespace ecotone::fuzz
