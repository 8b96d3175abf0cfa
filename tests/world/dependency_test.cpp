#include <fmt/format.h>
#include <gtest/gtest.h>

#include <functional>

#include "evaluate/generate.hpp"
#include "state/access.hpp"
#include "state/state.hpp"
#include "tick/simulator.hpp"
#include "world/dense_world.hpp"
#include "world/helpers.hpp"
#include "world/random_events.hpp"

namespace ecotone::test {
namespace {

using detail::recipe::Dependency;
using detail::recipe::Graph;
using detail::recipe::LeafKind;
using detail::state::Difference;
using detail::state::State;

/// A world whose graph the test alters. It reads the edits of every value, so no event replaces it.
class AlteredWorld {
 public:
  explicit AlteredWorld(const Recipe& recipe, const std::function<void(Graph&)>& alter = {})
      : state_(start(recipe, alter)), simulator_(state_) {}

  void step(std::vector<Event> events) {
    using Batch = detail::state::EventQueue::Batch;
    simulator_.begin(state_, std::make_shared<Batch>(Batch{std::move(events)}), true);
    state_ = simulator_.work(std::nullopt)->state;
  }

  void set_variable(std::size_t index, float value) {
    const State before = state_;
    state_.variables[index] = value;
    if (value == 0) state_.variables.erase(index);
    simulator_.jump(before, state_);
  }

  [[nodiscard]] const State& state() const { return state_; }
  [[nodiscard]] std::size_t awake_chunks() const { return simulator_.awake_chunks(); }
  [[nodiscard]] Snapshot view() const {
    return detail::Access::snapshot(std::make_shared<State>(state_));
  }
  [[nodiscard]] Dependency dependency(const std::string& name) const {
    const Graph& graph = state_.plan->graph();
    return graph.dependencies[graph.values.at(name).live];
  }
  /// Whether the value is computed by its live node in this chunk.
  [[nodiscard]] bool is_live(const std::string& name, detail::Chunk chunk) const {
    const detail::recipe::Term term = state_.plan->graph().values.at(name);
    return detail::evaluate::Evaluator(state_).node_for(term, chunk) == term.live;
  }

 private:
  static State start(const Recipe& recipe, const std::function<void(Graph&)>& alter) {
    State state = detail::evaluate::generate(recipe, {.runtime = {.threads = 2}});
    std::set<std::size_t> edited;
    while (edited.size() < state.generator->compiled.editable.size()) edited.insert(edited.size());
    Graph graph = detail::recipe::build_graph(state.spec(), edited);
    if (alter) alter(graph);
    state.plan = std::make_shared<detail::state::Plan>(recipe, edited, std::move(graph));
    return state;
  }

  State state_;
  detail::tick::Simulator simulator_;
};

void read_over_whole_map(Graph& graph) {
  for (Dependency& dependency : graph.dependencies) dependency = dependency.over_whole_map();
}

/// Setting variable 0 then does what an edit that adds to every cell of the first field does.
void add_variable_to_first_field(Graph& graph) {
  for (auto& [node, leaf] : graph.leaves) {
    if (leaf.kind == LeafKind::edit_addition && leaf.index == 0)
      leaf = {.kind = LeafKind::variable, .index = 0, .numbers = {0}};
  }
  graph.dependencies.clear();
  graph.trace_dependencies();
}

std::vector<Event> add_everywhere(const std::string& name, float amount) {
  return {Edit{name, {64, 0}, 140, EditMode::erase},
          Edit{name, {64, 0}, 140, EditMode::add, amount}};
}

Recipe dense(int settle) {
  return Recipe::parse(dense_recipe, "dense",
                       {.set = {"world.size=[150, 9]", fmt::format("world.settle={}", settle)}});
}

void expect_same_cells(const AlteredWorld& a, const AlteredWorld& b) {
  const Region map = a.view().grid().bounds();
  ASSERT_EQ(a.view().read_biomes(map), b.view().read_biomes(map)) << "tick " << a.state().tick;
  for (const char* formula : {"water", "realm", "rot", "blur(water, 2)"}) {
    ASSERT_EQ(bits_of(a.view().read_values(formula, map)),
              bits_of(b.view().read_values(formula, map)))
        << formula << " at tick " << a.state().tick;
  }
}

TEST(Dependency, AWholeMapFunctionReadsItsInputsEverywhere) {
  using detail::recipe::push_part;
  Graph graph;
  const auto near = graph.leaf({LeafKind::push, 1});
  const auto far = graph.leaf({LeafKind::whole_map, 0, {graph.leaf({LeafKind::push, 2})}});
  const auto sum = graph.nodes.apply(detail::formula::Op::add, {near, far});
  const auto blur = static_cast<std::size_t>(detail::landform::Nearby::blur);
  const auto blurred = graph.leaf({LeafKind::nearby, blur, {sum}, {3}});
  const auto fixed = graph.leaf({LeafKind::whole_map, 0, {graph.leaf({LeafKind::row})}});
  graph.trace_dependencies();

  const Dependency& found = graph.dependencies[blurred];
  EXPECT_EQ(found.parts, Dependency::on_cell(push_part(1)).parts);
  EXPECT_EQ(found.reach, detail::landform::margin_of(detail::landform::Nearby::blur, 3));
  EXPECT_EQ(found.global_parts, Dependency::on_cell(push_part(2)).parts);
  EXPECT_TRUE(found.reads_whole_map());
  EXPECT_FALSE(Dependency::on_variable(70).reads_whole_map());
  EXPECT_FALSE(graph.dependencies[fixed].live());
}

// Claiming to read more than a formula does must change no result.
TEST(Dependency, OnTheWholeMapGivesTheSameWorld) {
  for (const int settle : {0, 3}) {
    AlteredWorld plain(dense(settle));
    AlteredWorld wide(dense(settle), read_over_whole_map);
    RandomEvents random({0, 0, 150, 9}, 5 + settle);
    for (int tick = 0; tick < 24; ++tick) {
      const std::vector<Event> events = random.next_tick();
      plain.step(events);
      wide.step(events);
      ASSERT_EQ(wide.state().chunks.hash(), plain.state().chunks.hash()) << "tick " << tick;
      ASSERT_NO_FATAL_FAILURE(expect_same_cells(wide, plain));
    }
  }
}

TEST(Dependency, OnTheWholeMapReachesEveryChunkOnlyForWhatItReads) {
  const Recipe recipe = Recipe::parse(
      "world.size = [200, 70]\nfields = { a = 0, b = 0 }\n"
      "biome = { high = { when = 'a > 1' }, low = {} }");
  AlteredWorld world(recipe, read_over_whole_map);
  const State start = world.state();
  const detail::Chunk far{.y = 1, .x = 3};

  world.step({Edit{"b", {3, 3}, 1, EditMode::add, 1}});
  EXPECT_EQ(Difference(start, world.state()).stale(world.dependency("a"))->size(), 0U);
  EXPECT_FALSE(world.is_live("a", far));

  world.step({Edit{"a", {3, 3}, 1, EditMode::add, 1}});
  EXPECT_EQ(Difference(start, world.state()).stale(world.dependency("a"))->size(), 8U);
  EXPECT_TRUE(world.is_live("a", far));

  world.step({Edit{"a", {3, 3}, 1, EditMode::erase}});
  EXPECT_FALSE(world.is_live("a", far));
  EXPECT_EQ(world.awake_chunks(), 0U);
}

TEST(Dependency, AVariableEqualsAnEditOfEveryCell) {
  for (const int settle : {0, 3}) {
    AlteredWorld edited(dense(settle));
    AlteredWorld varied(dense(settle), add_variable_to_first_field);
    RandomEvents random({0, 0, 150, 9}, 9 + settle);
    for (int tick = 0; tick < 24; ++tick) {
      std::vector<Event> events = random.next_tick();
      std::erase_if(events, [](const Event& e) { return std::holds_alternative<Edit>(e); });
      std::vector<Event> with_edits;
      if (tick % 5 == 1) {
        const float amount = std::array{0.3F, -0.2F, 0.0F}[tick / 5 % 3];
        varied.set_variable(0, amount);
        with_edits = add_everywhere("ground", amount);
      }
      with_edits.insert(with_edits.end(), events.begin(), events.end());
      varied.step(events);
      edited.step(with_edits);
      ASSERT_NO_FATAL_FAILURE(expect_same_cells(varied, edited));
    }
  }
}

TEST(Dependency, AVariableMakesStaleAndWakesOnlyWhatReadsIt) {
  AlteredWorld world(dense(0), add_variable_to_first_field);
  const State start = world.state();
  world.set_variable(1, 5);
  EXPECT_EQ(world.awake_chunks(), 0U);
  EXPECT_FALSE(world.is_live("water", {}));
  EXPECT_EQ(Difference(start, world.state()).stale(world.dependency("water"))->size(), 0U);

  world.set_variable(0, 0.5F);
  EXPECT_EQ(world.awake_chunks(), 3U);
  EXPECT_TRUE(world.is_live("water", {}));
  const Difference difference(start, world.state());
  EXPECT_FALSE(difference.empty());
  EXPECT_EQ(difference.stale(world.dependency("water"))->size(), 3U);
  EXPECT_EQ(difference.stale(world.dependency("rot"))->size(), 0U);
}

// The wall starts at a chunk's border, so the chunk behind it holds no state until it opens.
TEST(Dependency, InAnInfiniteWorldAVariableWakesOnlyWherePushesCanBe) {
  const Recipe recipe = Recipe::parse(R"toml(
    world.size = "infinite"
    fields.open = 0
    influence.heat = { rise = 0.9, fade = 0.9, spread = 0.4, blocked = "x > 63 and open < 1" }
    source.fire = { radius = 3, emits = { heat = 1 } }
    biome.plain = {}
  )toml");
  AlteredWorld edited(recipe);
  AlteredWorld varied(recipe, add_variable_to_first_field);
  varied.set_variable(0, 0.5F);
  EXPECT_EQ(varied.awake_chunks(), 0U);

  const std::vector<Event> fire{AddSource{"fire", {{58, 30}}, {.id = "fire"}}};
  for (AlteredWorld* world : {&edited, &varied}) {
    world->step(fire);
    while (world->awake_chunks() > 0) world->step({});
  }
  ASSERT_EQ(varied.state().chunks.size(), 1U);
  const State closed = varied.state();
  varied.set_variable(0, 1);
  EXPECT_LE(varied.awake_chunks(), 9U);
  EXPECT_EQ(Difference(closed, varied.state()).stale(varied.dependency("open")), std::nullopt);

  varied.step({});
  edited.step(add_everywhere("open", 1));
  const Region area{50, 20, 30, 20};
  EXPECT_GT(varied.view().value("heat", {64, 30}), 0);
  EXPECT_EQ(bits_of(varied.view().read_values("heat", area)),
            bits_of(edited.view().read_values("heat", area)));
}

}  // namespace
}  // namespace ecotone::test
