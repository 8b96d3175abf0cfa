#include "strategy/plain_walker.hpp"

namespace ecotone::test {
namespace {

/// A valley three chunks long, which falls to the sea in the west.
constexpr const char* long_valley = R"toml(
[variables]
rain = 1
frozen = { value = "tick >= 6", every = 3 }
[fields]
ground = "0.004 * x + 0.15 * abs(y - 6) + 0.02 * random(1) + 3 * (x == 149 or x > 0 and (y == 0 or y == 13))"
sea = "x == 0"
lake = "lake_depth(ground, sea) > 0.1"
[surface]
height = "if(frozen, water_surface(ground, sea), ground) + 0.3 * random(2)"
water_level = "water_surface(ground, sea)"
cliff_height = 0.35
[movement.walker]
blocked = "lake and not frozen"
river = "water_flow(ground, sea, rain) > 40"
river_cost = 3
[movement.cart]
blocked_by_cliffs = true
)toml";

World reloaded(const World& world) { return load_from_bytes(save_to_bytes(world), {.threads = 1}); }

void expect_plain_answers(Pathfinder& kept, const World& world, const PlainWalker& plain,
                          Region region, Cell from, Cell to) {
  const SearchOptions options{.within = region};
  const std::vector<double> costs = plain.costs_from(from);
  const double cost = costs[region.index(to)];
  plain.expect_cheapest(kept.path(world, from, to, options), from, to, cost);
  EXPECT_EQ(std::ssize(kept.reach(world, from, never, options)),
            std::ssize(costs) - std::ranges::count(costs, never));
  const std::optional<double> flowed = kept.flow_field(world, std::array{to}, options).cost(from);
  ASSERT_EQ(flowed.has_value(), cost != never);
  if (flowed) {
    EXPECT_NEAR(*flowed, cost, 1e-6 * cost);
  }
}

TEST(MovingWater, PreparedPathfindersAndSightFollowItFarFromADam) {
  const Viewer scout{.at = {135, 6}, .radius = 8, .options = {.eye_height = 0.1F}};
  constexpr Size size{150, 14};
  for (const Grid& grid :
       {Grid(GridShape::hex, size, Wrap::x), Grid(GridShape::hex_flat, size, Wrap::xy),
        Grid(GridShape::square, size, Wrap::none)}) {
    SCOPED_TRACE(describe(grid));
    World world = world_on(grid, long_valley);
    std::array<std::pair<std::string, Pathfinder>, 2> finders{
        {{"walker", Pathfinder("walker")}, {"cart", Pathfinder("cart")}}};
    const std::array<Event, 4> events{Edit{"ground", {10, 6}, 8, EditMode::set, 0.9F},
                                      SetVariable{"rain", 0.25F},
                                      Edit{"ground", {70, 6}, 8, EditMode::set, 1.1F},
                                      Edit{"ground", {70, 6}, 8, EditMode::erase}};
    const std::vector<Cell> seen_before = field_of_view(world, scout);
    ASSERT_EQ(world.value("lake", scout.at), 0);
    for (const Event& event : events) {
      for (auto& [name, finder] : finders) finder.prepare(world);
      world.queue(event);
      world.step(2);
      const World fresh = reloaded(world);
      for (auto& [name, finder] : finders) {
        const PlainWalker plain(fresh, name, grid.bounds());
        expect_plain_answers(finder, world, plain, grid.bounds(), {140, 3}, {80, 9});
      }
      EXPECT_EQ(field_of_view(world, scout), field_of_view(fresh, scout));
      EXPECT_EQ(world.value("lake", scout.at), 1);
      EXPECT_NE(field_of_view(world, scout), seen_before);
    }
  }
}

/// Each recipe lets the variable reach a path in one way alone.
TEST(MovingWater, PathfindersFollowAVariableOnFiniteAndInfiniteMaps) {
  const std::string wall = "(x == 70 and abs(y - 20) < 9 * level)";
  const std::array<std::string, 6> ways{
      "movement.ant.blocked = '" + wall + "'",
      "movement.ant.cost = '1 + 30 * " + wall + "'",
      "movement.ant = { river = '" + wall + "', river_cost = 30 }",
      "movement.ant.blocked = 'is(wall)'\nbiome.wall.when = '" + wall + "'",
      "movement.ant.blocked_by_cliffs = true\nsurface = { cliff_height = 1, height = '2 * " + wall +
          "' }",
      "movement.ant.blocked_by_cliffs = true\nsurface.height = '0.5 * x'\nbiome.wall = { cliff = "
      "true, when = '" +
          wall + "' }"};
  const Cell from{60, 20};
  const Cell to{80, 20};
  for (const char* size : {"[100, 40]", "'infinite'"}) {
    for (const std::string& way : ways) {
      SCOPED_TRACE(way + " on " + size);
      World world(Recipe::parse(fmt::format(
                      "world.size = {}\nvariables.level = 0\n{}\nbiome.plain = {{}}", size, way)),
                  {.runtime = {.threads = 1}});
      Pathfinder ant("ant");
      ant.prepare(world);
      for (const float level : {0.0F, 1.0F, 0.5F, 0.0F}) {
        world.set_variable("level", level);
        world.step(0);
        const PathResult path = ant.path(world, from, to);
        EXPECT_TRUE(path == Pathfinder("ant").path(reloaded(world), from, to));
        EXPECT_EQ(path.value_or(Path{}).cost > 20, level > 0);
      }
    }
  }
}

TEST(MovingWater, SightFollowsAVariableInAnInfiniteWorld) {
  World world = world_on(Grid(GridShape::hex), R"toml(
    [variables]
    flood = 0
    [surface]
    height = "2 * (x == 5000)"
    water_level = "flood"
  )toml");
  EXPECT_FALSE(in_sight(world, {4995, 0}, {5005, 0}));
  world.set_variable("flood", 3);
  world.step(0);
  EXPECT_TRUE(in_sight(world, {4995, 0}, {5005, 0}));
}

}  // namespace
}  // namespace ecotone::test
