#include "ecotone_board.h"

#include <cmath>

#include "base/file.hpp"
#include "capi/twins.hpp"

namespace ecotone::test {
namespace {

constexpr ecotone_region c_board{0, 0, 70, 66};
constexpr Region whole_board{0, 0, 70, 66};

std::string board_file(const std::string& name) {
  return detail::read_file(ECOTONE_SOURCE_DIR "/tests/determinism/" + name, 1 << 20);
}

/// The C world gets each event of the scenario through the C struct.
class Board : public testing::Test, protected Twins {
 protected:
  Board() : Twins(board_file("board.toml")) {
    const std::string history = board_file("board_history.toml");
    Scenario::parse(history).queue(cpp, UINT64_MAX);
    const auto events = made(ecotone_events_free, ecotone_parse_scenario, history.c_str());
    for (const ecotone_event& each : unpacked(events.get()))
      ok(ecotone_queue_event(c, &each, nullptr, 0));
  }

  void step(std::uint64_t ticks) {
    ok(ecotone_step(c, ticks, nullptr));
    cpp.step(ticks);
  }
  void queue(const ecotone_event& ours, const Event& theirs) {
    ok(ecotone_queue_event(c, &ours, nullptr, 0));
    cpp.queue(theirs);
    EXPECT_TRUE(agree()) << ours.type;
  }
  void expect_refused(const ecotone_event& event, const std::string& cause) {
    EXPECT_EQ(ecotone_queue_event(c, &event, nullptr, 0), ECOTONE_ERROR_ARGUMENT) << cause;
    EXPECT_THAT(ecotone_error_message(), testing::HasSubstr(cause));
    EXPECT_TRUE(agree());
  }
};

TEST_F(Board, EventsKeepEveryFieldOnTheWayOutAndIn) {
  EXPECT_TRUE(agree());
  const auto queued = made(ecotone_events_free, ecotone_get_queued_events, c);
  const std::vector<ecotone_event> all = unpacked(queued.get());
  const auto bytes = listed<std::uint8_t>(ecotone_encode_events, all.data(), all.size());
  EXPECT_EQ(decode_events(std::as_bytes(std::span(bytes))), cpp.queued_events());
}

TEST_F(Board, EachFieldMeansWhatTheHeaderSays) {
  const ecotone_cell cells[] = {{3, 4}, {9, 6}};
  const std::vector<Cell> list{{3, 4}, {9, 6}};
  ecotone_event ramp = event(ECOTONE_EVENT_EDIT, "ground", {});
  ramp.along = cells;
  ramp.along_count = 2;
  ramp.brush = ECOTONE_BRUSH_ROUND;
  ramp.amount = 1;
  ramp.has_end_amount = 1;
  ramp.end_amount = 2;
  queue(ramp,
        Edit{.name = "ground", .amount = 1, .along = list, .brush = Brush::round, .end_amount = 2});

  ecotone_event pin = event(ECOTONE_EVENT_PIN, "farm", {});
  pin.cells = cells;
  pin.cell_count = 2;
  pin.cell_class = "feature";
  queue(pin, Pin{.biome = "farm", .cells = list, .cell_class = "feature"});

  // Owner 0, with no flag.
  queue(event(ECOTONE_EVENT_CLAIM, "realm", {5, 5}),
        Claim{.layer = "realm", .at = {5, 5}, .owner = 0});
  queue(event(ECOTONE_EVENT_UNCLAIM, "realm", {5, 5}), Unclaim{.layer = "realm", .at = {5, 5}});

  ecotone_event wall = event(ECOTONE_EVENT_LAY, "wall", {});
  wall.around = cells;
  wall.around_count = 2;
  queue(wall, LayEdges{.kind = "wall", .around = list});

  const ecotone_edge edge{{3, 4}, {4, 4}};
  ecotone_event gate = event(ECOTONE_EVENT_CLEAR, "wall", {});
  gate.between = &edge;
  gate.between_count = 1;
  gate.mode = ECOTONE_CLEAR_RESET;
  queue(gate, ClearEdges{.kind = "wall", .between = {{{3, 4}, {4, 4}}}, .mode = ClearMode::reset});

  ecotone_event fell = event(ECOTONE_EVENT_REMOVE_SCATTER, "tree", {5, 6});
  fell.slot = 1;
  fell.has_regrow = 1;
  fell.regrow = 9;
  queue(fell, RemoveScatter{"tree", {5, 6}, 1, 9});
  fell.type = ECOTONE_EVENT_RESTORE_SCATTER;
  queue(fell, RestoreScatter{"tree", {5, 6}, 1});
}

TEST_F(Board, SlipsAreRefused) {
  const ecotone_edge apart{{3, 4}, {9, 4}};
  ecotone_event lay = event(ECOTONE_EVENT_LAY, "road", {});
  lay.between_count = 1;
  expect_refused(lay, "between is null");
  lay.between = &apart;
  expect_refused(lay, "neighbours");

  ecotone_event pin = event(ECOTONE_EVENT_PIN, "sea", {});
  pin.brush = 2;
  expect_refused(pin, "unknown brush 2");
  pin.brush = ECOTONE_BRUSH_GRID;
  pin.cells = &apart.a;
  expect_refused(pin, "at least one cell");

  ecotone_event fell = event(ECOTONE_EVENT_REMOVE_SCATTER, "tree", {});
  fell.regrow = 5;
  expect_refused(fell, "has_regrow is not");
  fell.id = "tree@1,1/0";
  expect_refused(fell, "not both");

  std::vector<float> steps(6 * 4 - 1, -7);
  EXPECT_EQ(ecotone_read_steps(c, "x", {0, 0, 2, 2}, steps.data(), steps.size()),
            ECOTONE_ERROR_BUFFER);
  EXPECT_THAT(steps, testing::Each(-7));
  std::size_t count = 0;
  EXPECT_EQ(ecotone_recipe_get_member_names(recipe.get(), 2, nullptr, 0, &count),
            ECOTONE_ERROR_ARGUMENT);
  const ecotone_scatter_item wrong{{1, 1}, 256, 0, 0, 0, 0, 1};
  EXPECT_EQ(ecotone_get_scatter_id(c, &wrong, nullptr, 0, &count), ECOTONE_ERROR_ARGUMENT);
  ecotone_cell next{};
  ecotone_bool found = 0;
  for (const std::int32_t direction : {-1, 6}) {
    EXPECT_EQ(ecotone_grid_neighbour({}, {}, direction, &next, &found), ECOTONE_ERROR_ARGUMENT);
  }
}

TEST_F(Board, TheEventStructOfTheFirstReleaseKeepsItsMeaning) {
  const ecotone_cell left_over[] = {{3, 4}, {9, 6}};
  ecotone_event older = event(ECOTONE_EVENT_PIN, "sea", {7, 7});
  older.struct_size = offsetof(ecotone_event, cells);
  older.along = left_over;
  older.along_count = 2;
  queue(older, Pin{"sea", {7, 7}});

  const auto events = made(ecotone_events_free, ecotone_parse_scenario, R"(event = [
    { tick = 0, pin = "sea", at = [1, 2] },
    { tick = 0, pin = "sea", along = [[1, 2], [5, 2]] },
    { tick = 0, pin = "sea", cells = [[1, 2]] }])");
  ok(ecotone_events_get(events.get(), 0, &older));
  EXPECT_EQ(older.at.y, 2);
  EXPECT_EQ(ecotone_events_get(events.get(), 1, &older), ECOTONE_ERROR_ARGUMENT);
  EXPECT_EQ(ecotone_events_get(events.get(), 2, &older), ECOTONE_ERROR_ARGUMENT);
}

TEST_F(Board, EdgesAreTheLibrarys) {
  const auto changes = made(ecotone_changes_free, ecotone_step, c, 6U);
  EXPECT_ALIKE(listed<ecotone_edge_change>(ecotone_changes_get_edges, changes.get()),
               cpp.step(6).edges,
               same(ours.edge, theirs.edge) && ours.kind == static_cast<int>(theirs.kind) &&
                   (ours.added != 0) == theirs.added);
  EXPECT_SAME(listed<ecotone_edge>(ecotone_get_edges, c, "river", c_board),
              cpp.edges("river", whole_board));
  EXPECT_EQ(filled<std::uint8_t>(whole_board.area(), ecotone_read_edge_masks, c, "road", c_board),
            cpp.read_edge_masks("road", whole_board));
  EXPECT_TRUE(
      got<ecotone_bool>(ecotone_has_edge, c, "wall", ecotone_cell{23, 20}, ecotone_cell{22, 20}));
  EXPECT_FALSE(
      got<ecotone_bool>(ecotone_has_edge, c, "wall", ecotone_cell{23, 20}, ecotone_cell{24, 20}));
  EXPECT_ALIKE(listed<ecotone_bridge>(ecotone_find_bridges, c, c_board),
               find_bridges(cpp, whole_board),
               same(ours.position, theirs.position) && same(ours.direction, theirs.direction) &&
                   same(ours.road, theirs.road) && ours.length == theirs.length);

  for (const char* kind : {"wall", "river"}) {
    const auto points = listed<ecotone_edge_point>(ecotone_trace_edges, c, kind, c_board);
    std::size_t first = 0;
    int number = 0;
    for (EdgeLine line : trace_edges(cpp, kind, whole_board)) {
      if (line.closed) {
        line.points.push_back(line.points.front());
        line.widths.push_back(line.widths.front());
      }
      line.edges.push_back(line.edges.back());
      ASSERT_LE(first + line.points.size(), points.size());
      const auto run = std::span(points).subspan(first, line.points.size());
      EXPECT_ALIKE(run, line.points, same(ours.position, theirs));
      EXPECT_ALIKE(run, line.edges, same(ours.edge, theirs));
      EXPECT_ALIKE(run, line.widths, ours.width == theirs);
      EXPECT_EQ(run.back().line, number++);
      first += run.size();
    }
    EXPECT_EQ(first, points.size());
    EXPECT_GT(number, 1);
  }

  for (const char* formula : {"ground - from(ground) + has_edge(wall)", "ground"}) {
    const auto steps =
        filled<float>(12, ecotone_read_steps, c, formula, ecotone_region{22, 20, 2, 1});
    for (std::int32_t direction = 0; direction < 6; ++direction) {
      ecotone_cell from{};
      EXPECT_TRUE(got<ecotone_bool>(ecotone_grid_neighbour, got<ecotone_grid>(ecotone_get_grid, c),
                                    ecotone_cell{23, 20}, direction, &from));
      const float value = cpp.step_value(formula, {from.x, from.y}, {23, 20});
      EXPECT_EQ(got<float>(ecotone_get_step_value, c, formula, from, ecotone_cell{23, 20}), value);
      EXPECT_EQ(steps.at(6 + direction), value);
    }
  }
}

TEST_F(Board, ClassesAndClaimsAreTheLibrarys) {
  const auto changes = made(ecotone_changes_free, ecotone_step, c, 6U);
  EXPECT_ALIKE(
      listed<ecotone_class_change>(ecotone_changes_get_classes, changes.get()), cpp.step(6).classes,
      same(ours.cell, theirs.cell) && ours.cell_class == static_cast<int>(theirs.cell_class) &&
          ours.from == theirs.from.index() && ours.to == theirs.to.index());
  EXPECT_EQ(filled<std::uint8_t>(whole_board.area(), ecotone_read_class, c, "feature", c_board),
            cpp.read_class("feature", whole_board));
  EXPECT_EQ(
      filled<std::uint32_t>(whole_board.area(), ecotone_read_class_tiles, c, "feature", c_board),
      cpp.read_class_tiles("feature", whole_board));
  EXPECT_EQ(got<std::int32_t>(ecotone_get_class, c, "feature", ecotone_cell{21, 18}), 1);

  std::int32_t owner = 0;
  EXPECT_TRUE(got<ecotone_bool>(ecotone_get_claim, c, "realm", ecotone_cell{18, 22}, &owner));
  EXPECT_EQ(owner, 2);
  EXPECT_FALSE(got<ecotone_bool>(ecotone_get_claim, c, "realm", ecotone_cell{2, 2}, &owner));
  EXPECT_EQ(owner, ECOTONE_NOBODY);
}

TEST_F(Board, AKnownViewIsReadLikeASnapshot) {
  const ecotone_viewer scout{{20, 20}, 6, nullptr};
  const Viewer twin_scout{{20, 20}, 6};
  step(1);
  ok(ecotone_reveal(c, 1, &scout, 1));
  ok(ecotone_reveal(c, 1, nullptr, 0));
  reveal(cpp, 1, {&twin_scout, 1});
  reveal(cpp, 1, {});
  step(5);
  const auto known = made<const ecotone_world>(ecotone_world_free, ecotone_get_known_view, c, 1);
  const auto heights =
      filled<float>(whole_board.area(), ecotone_read_heights, known.get(), c_board);
  EXPECT_EQ(heights, cpp.known_view(1).read_heights(whole_board));
  EXPECT_NE(heights, cpp.read_heights(whole_board));
  EXPECT_TRUE(listed<ecotone_edge>(ecotone_get_edges, known.get(), "road", c_board).empty());
  EXPECT_EQ(got<std::int32_t>(ecotone_get_known_by, known.get()), 1);
  EXPECT_EQ(got<std::int32_t>(ecotone_get_known_by, c), ECOTONE_NOBODY);
}

TEST_F(Board, TurnsAndSteeringAreTheLibrarys) {
  step(2);
  const auto finder = made(ecotone_pathfinder_free, ecotone_pathfinder_create, "foot");
  Pathfinder foot("foot");
  const ecotone_cell zone{24, 22};
  const ecotone_turn_rules rules{sizeof rules, 2.5, 0.5, 1, 1, &zone, 1};
  const TurnRules twin_rules{2.5, 0.5, true, {{24, 22}}};
  const ecotone_cell from{16, 17};
  const ecotone_cell walled_in{63, 62};
  ecotone_bool exact = 0;
  EXPECT_TRUE(listed<ecotone_turn_step>(ecotone_find_turn_path, finder.get(), c, from, walled_in,
                                        &rules, nullptr, &exact)
                  .empty());
  EXPECT_TRUE(exact);

  auto options = sized<ecotone_search_options>();
  SearchOptions twin_options;
  const auto compare = [&] {
    EXPECT_SAME(listed<ecotone_turn_step>(ecotone_find_turn_path, finder.get(), c, from, walled_in,
                                          &rules, &options, nullptr),
                foot.turn_path(cpp, {16, 17}, {63, 62}, twin_rules, twin_options).steps);
  };
  options.nearest = 1;
  twin_options.nearest = true;
  compare();
  options.has_clearance = 1;
  twin_options.clearance = options.clearance = 0.9;
  compare();
  options.has_player = 1;
  twin_options.player = options.player = 1;
  compare();
  EXPECT_SAME(
      listed<ecotone_turn_step>(ecotone_find_turn_reach, finder.get(), c, from, 2, &rules, nullptr),
      foot.turn_reach(cpp, {16, 17}, 2, twin_rules));

  double cost = 0;
  const SmoothPath smooth = smooth_path(foot, cpp, {15.3, 17.1}, {37.7, 30.9});
  EXPECT_SAME(
      listed<ecotone_point>(ecotone_find_smooth_path, finder.get(), c, ecotone_point{15.3, 17.1},
                            ecotone_point{37.7, 30.9}, nullptr, &cost, nullptr),
      smooth.points);
  EXPECT_EQ(cost, smooth.cost);
  const auto inside =
      got<ecotone_point>(ecotone_grid_position, got<ecotone_grid>(ecotone_get_grid, c), walled_in);
  EXPECT_TRUE(listed<ecotone_point>(ecotone_find_smooth_path, finder.get(), c,
                                    ecotone_point{15.3, 17.1}, inside, nullptr, &cost, nullptr)
                  .empty());
  EXPECT_TRUE(std::isinf(cost));

  const auto field =
      made(ecotone_flow_field_free, ecotone_make_flow_field, finder.get(), c, &from, 1U, nullptr);
  const ecotone_point points[] = {{20.2, 17.4}, {30.9, 9.1}};
  EXPECT_SAME(filled<ecotone_point>(2, ecotone_flow_field_get_directions, field.get(), points, 2U),
              flow_directions(foot.flow_field(cpp, std::vector<Cell>{{16, 17}}),
                              std::vector<Point>{{20.2, 17.4}, {30.9, 9.1}}));
}

TEST_F(Board, ScatteredItemsAreFoundAndRemovedById) {
  const char* const tree = "tree";
  const auto near = listed<ecotone_nearby_item>(ecotone_get_scatter_near, c, ecotone_point{20, 17},
                                                4.0, &tree, 1U);
  const std::vector<NearbyItem> expected = scatter_near(cpp, {20, 17}, 4);
  EXPECT_ALIKE(near, expected,
               same(ours.placed, theirs.placed) && ours.distance == theirs.distance);
  const auto id = listed<char>(ecotone_get_scatter_id, c, &near.at(0).placed.item);
  EXPECT_EQ(id.data(), expected.at(0).id);
  ecotone_placed_item item{};
  EXPECT_TRUE(got<ecotone_bool>(ecotone_find_scatter, c, id.data(), &item));
  EXPECT_TRUE(same(item, expected[0].placed));

  ecotone_event fell = event(ECOTONE_EVENT_REMOVE_SCATTER, nullptr, {});
  fell.id = id.data();
  queue(fell, remove_scatter_event(expected[0].id));
  step(0);
  EXPECT_FALSE(got<ecotone_bool>(ecotone_find_scatter, c, id.data(), &item));
  fell.type = ECOTONE_EVENT_RESTORE_SCATTER;
  queue(fell, restore_scatter_event(expected[0].id));
}

TEST(NavigationMeshes, AreTheLibrarys) {
  Twins twins(
      "world = { size = [12, 8] }\nbiome.a = {}\nedge.wall = {}\nsurface = { height = '0.2 * x - "
      "1' }\n"
      "movement.foot.blocked = 'has_edge(wall) or (from(x) == 4 and x == 3)'");
  const ecotone_navigation_options options{sizeof options, {2, 3}, 1, 0.5F, 1, 1};
  const auto mesh = made(ecotone_mesh_free, ecotone_make_navigation_mesh, twins.c, "foot",
                         ecotone_region{0, 0, 12, 8}, &options);
  const NavigationMesh expected =
      navigation_mesh(twins.cpp, "foot", {0, 0, 12, 8}, {{2, 3}, 0.5F, false, true});
  EXPECT_SAME(listed<ecotone_vec3>(ecotone_mesh_get_positions, mesh.get()), expected.positions);
  EXPECT_EQ(listed<std::uint32_t>(ecotone_mesh_get_indices, mesh.get()), expected.indices);
  EXPECT_ALIKE(listed<ecotone_navigation_link>(ecotone_mesh_get_links, mesh.get()), expected.links,
               same(ours.from, theirs.from) && same(ours.to, theirs.to));

  const auto before = made<const ecotone_world>(ecotone_world_free, ecotone_snapshot, twins.c);
  const ecotone_cell keep{10, 4};
  ecotone_event wall = event(ECOTONE_EVENT_LAY, "wall", {});
  wall.around = &keep;
  wall.around_count = 1;
  ok(ecotone_queue_event(twins.c, &wall, nullptr, 0));
  ok(ecotone_step(twins.c, 0, nullptr));
  const ecotone_region baked[] = {{0, 0, 4, 8}, {8, 0, 4, 8}};
  const std::vector<Region> walled{{8, 0, 4, 8}};
  EXPECT_SAME(listed<ecotone_region>(ecotone_get_stale_navigation, before.get(), twins.c, "foot",
                                     baked, 2U),
              walled);
}

TEST(BoardRecipes, AreDescribedAndTheirDataSummed) {
  const Twins twins(R"(
    world.size = "infinite"
    variables.age = 0
    biome.plain.data = { food = 2, tags = ["open"] }
    class.feature.wood = { when = "x > age", color = "#102030", tiles = { oak = 1 }, data = { food = -0.5, tags = ["dark"] } }
    class.feature.none = {}
    edge.road = { shape = "link", look = "road", color = "#405060" }
    edge.hedge = { look = "fence", when = "x > age" })");
  const ecotone_recipe* recipe = twins.recipe.get();
  using testing::ElementsAre;
  using testing::StrEq;
  EXPECT_THAT(listed<const char*>(ecotone_recipe_get_names, recipe, ECOTONE_LIST_CLASSES),
              ElementsAre(StrEq("feature")));
  EXPECT_THAT(listed<const char*>(ecotone_recipe_get_names, recipe, ECOTONE_LIST_EDGE_KINDS),
              ElementsAre(StrEq("road"), StrEq("hedge")));
  EXPECT_THAT(listed<const char*>(ecotone_recipe_get_member_names, recipe, 0),
              ElementsAre(StrEq("wood"), StrEq("none")));
  EXPECT_THAT(listed<const char*>(ecotone_recipe_get_member_tile_names, recipe, 0, 0),
              ElementsAre(StrEq("oak")));
  EXPECT_EQ(listed<ecotone_color>(ecotone_recipe_get_member_colors, recipe, 0).at(0).g, 0x20);
  EXPECT_EQ(
      listed<ecotone_color>(ecotone_recipe_get_colors, recipe, ECOTONE_LIST_EDGE_KINDS).at(0).g,
      0x50);

  auto kind = sized<ecotone_edge_kind>();
  ok(ecotone_recipe_get_edge_kind(recipe, 0, &kind));
  EXPECT_EQ(std::tuple(kind.shape, kind.look, kind.has_rule),
            std::tuple(ECOTONE_EDGE_LINK, ECOTONE_EDGE_LOOK_ROAD, 0));
  ok(ecotone_recipe_get_edge_kind(recipe, 1, &kind));
  EXPECT_EQ(std::tuple(kind.shape, kind.look, kind.has_rule),
            std::tuple(ECOTONE_EDGE_BORDER, ECOTONE_EDGE_LOOK_FENCE, 1));

  auto data = sized<ecotone_data>();
  ok(ecotone_recipe_get_member_data(recipe, 0, 0, "food", &data));
  EXPECT_EQ(data.number, -0.5);
  const auto table =
      made(ecotone_cell_data_free, ecotone_get_cell_data, twins.c, ecotone_cell{3, 0});
  ok(ecotone_cell_data_get(table.get(), "food", &data));
  EXPECT_EQ(data.number, 1.5);
  ok(ecotone_cell_data_get(table.get(), "tags.1", &data));
  EXPECT_STREQ(data.text, "dark");

  ecotone_event older = event(ECOTONE_EVENT_SET_VARIABLE, "age", {});
  older.amount = 5;
  ok(ecotone_queue_event(twins.c, &older, nullptr, 0));
  const auto changes = made(ecotone_changes_free, ecotone_step, twins.c, 0U);
  EXPECT_EQ(got<std::int32_t>(ecotone_changes_get_everywhere, changes.get()),
            ECOTONE_EVERYWHERE_CLASSES | ECOTONE_EVERYWHERE_EDGES);
}

}  // namespace
}  // namespace ecotone::test
