#include "ecotone/explain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/float_mode.hpp"
#include "evaluate/reading.hpp"
#include "state/access.hpp"

namespace ecotone {

using namespace detail;

namespace {

/// The formula on one line, without its comments.
std::string one_line(std::string_view text) {
  std::string line;
  bool in_comment = false;
  for (const char c : text) {
    in_comment = c == '#' || (in_comment && c != '\n');
    const bool space = in_comment || c == ' ' || c == '\n' || c == '\r' || c == '\t';
    if (!space || !line.ends_with(' ')) line += space ? ' ' : c;
  }
  return line;
}

/// Finds the tests that make a rule false, looking into the fields that it names.
class FailureFinder {
 public:
  FailureFinder(const Snapshot& world, Cell cell)
      : world_(world), state_(Access::state(world)), cell_(cell) {}

  std::vector<FailedTest> of(const std::string& rule) && {
    look_into(formula::standalone_formula(rule), false, "", 0);
    return std::move(failed_);
  }

 private:
  static constexpr int deepest_field = 8;
  static constexpr std::size_t most_tests = 256;

  [[nodiscard]] float value(const formula::Formula& formula, std::size_t ast_node) const {
    return world_.value(formula.text(formula.ast()[ast_node]), cell_);
  }

  /// Collects the tests that evaluate to `failing`, which each `not` inverts.
  void look_into(const formula::Formula& formula, bool failing, const std::string& via, int depth) {
    const std::vector<formula::AstNode>& ast = formula.ast();
    std::vector<std::pair<std::size_t, bool>> open{{ast.size() - 1, failing}};
    while (!open.empty() && tests_ < most_tests) {
      const auto [index, fails_when] = open.back();
      open.pop_back();
      const formula::AstNode& ast_node = ast[index];
      ++tests_;
      if ((value(formula, index) != 0) != fails_when) continue;
      if (ast_node.syntax < formula::Syntax::logical_not) {
        report(formula, ast_node, fails_when, via, depth);
        continue;
      }
      for (auto operand = ast_node.operands.rbegin(); operand != ast_node.operands.rend();
           ++operand) {
        open.emplace_back(
            *operand, ast_node.syntax == formula::Syntax::logical_not ? !fails_when : fails_when);
      }
    }
  }

  void report(const formula::Formula& formula, const formula::AstNode& test, bool truth,
              const std::string& via, int depth) {
    const std::string text = one_line(formula.text(test));
    if (test.syntax == formula::Syntax::name && depth < deepest_field) {
      if (const std::optional<formula::Formula> field = logical_field(test.word)) {
        look_into(*field, truth, fmt::format("{}{}: ", via, test.word), depth + 1);
        return;
      }
    }
    std::string values = fmt::format("{}", world_.value(formula.text(test), cell_));
    if (test.syntax == formula::Syntax::comparison) {
      values = fmt::format("{} {} {}", value(formula, test.operands[0]), test.word,
                           value(formula, test.operands[1]));
    }
    const std::string_view negation = truth ? "not " : "";
    if (test.syntax == formula::Syntax::call && test.word == "is" && test.operands.size() == 2) {
      const std::string& name = formula.ast()[test.operands[0]].word;
      failed_.push_back({fmt::format("{}{}{}", via, negation, text),
                         fmt::format("{} is {}", name, world_.class_of(name, cell_).name())});
      return;
    }
    failed_.push_back(
        {fmt::format("{}{}{}", via, negation, text), fmt::format("{}{}", negation, values)});
  }

  /// The formula of a field that is a test itself, unless an edit has changed it at this cell.
  [[nodiscard]] std::optional<formula::Formula> logical_field(const std::string& name) const {
    for (const recipe::FieldSpec& field : state_->spec().fields) {
      if (field.name != name) continue;
      formula::Formula formula = formula::standalone_formula(field.formula);
      const bool is_test = formula.ast().back().syntax >= formula::Syntax::comparison;
      if (is_test && world_.value(field.formula, cell_) == world_.value(name, cell_))
        return formula;
    }
    return std::nullopt;
  }

  const Snapshot& world_;
  std::shared_ptr<const state::State> state_;
  Cell cell_;
  std::size_t tests_ = 0;
  std::vector<FailedTest> failed_;
};

/// For a choice set: the biomes or a class. It leaves the name empty.
ClassExplanation explain_choice(const Snapshot& moment, Cell cell, std::size_t set, Biome member) {
  const auto state = Access::state(moment);
  const Recipe& recipe = state->generator->recipe;
  const state::Choices planes = state->seen_at(cell).choices(set);
  const std::size_t index = index_in_chunk(cell);
  const std::uint8_t winner =
      evaluate::Evaluator(*state).winners(set, chunk_of(cell))->data()[index];
  const bool counted = data_or_zeros(planes.candidates)[index] == winner;
  ClassExplanation result{.member = std::move(member),
                          .winner = Access::biome(recipe, winner, set),
                          .pinned = data_or_zeros(planes.pins)[index] != 0,
                          .wins = counted ? data_or_zeros(planes.candidate_ticks)[index] : 0};
  for (const std::size_t rule : state->graph().choices[set].ranking) {
    if (rule == winner) break;
    const Biome loser = Access::biome(recipe, static_cast<std::uint8_t>(rule), set);
    result.lost.push_back({loser, FailureFinder(moment, cell).of(loser.info().when)});
  }
  return result;
}

bool is_out_of_sight(const Snapshot& moment, Cell cell) {
  const std::optional<int> player = moment.known_by();
  return player && moment.visibility(*player, cell) != Visibility::visible;
}

std::vector<EdgeExplanation> explain_edges(const Snapshot& moment, Cell cell) {
  const auto state = Access::state(moment);
  const recipe::Spec& spec = state->spec();
  std::vector<EdgeExplanation> edges;
  for (std::size_t kind = 0; kind < spec.edges.size(); ++kind) {
    const EdgeInfo& info = spec.edges[kind];
    const state::EdgePlanes& planes = state->seen_at(cell).edge(kind);
    const unsigned laid = data_or_zeros(planes.laid)[index_in_chunk(cell)];
    const unsigned cleared = data_or_zeros(planes.cleared)[index_in_chunk(cell)];
    const unsigned present = moment.read_edge_masks(info.name, {cell.x, cell.y, 1, 1}).front();
    for (int direction = 0; direction < spec.grid.directions(); ++direction) {
      const unsigned bit = 1U << direction;
      const std::optional<Cell> neighbour = spec.grid.neighbour(cell, direction);
      if (!neighbour || ((present | cleared) & bit) == 0) continue;
      EdgeCause cause = info.drainage ? EdgeCause::drainage : EdgeCause::rule;
      if ((laid & bit) != 0) cause = EdgeCause::laid;
      if ((cleared & bit) != 0) cause = EdgeCause::cleared;
      if (is_out_of_sight(moment, cell)) cause = EdgeCause::remembered;
      edges.push_back({info.name, *neighbour, cause});
    }
  }
  return edges;
}

std::vector<OwnerExplanation> explain_owners(const Snapshot& moment, Cell cell) {
  std::vector<OwnerExplanation> owners;
  const Recipe recipe = moment.recipe();
  for (const LayerInfo& layer : recipe.layers()) {
    if (layer.owners == 0) continue;
    const int owner = moment.owner(layer.name, cell);
    const bool claimed = moment.claim(layer.name, cell).has_value();
    if (owner != nobody || claimed) owners.push_back({layer.name, owner, claimed});
  }
  return owners;
}

std::vector<RemovedScatter> explain_removals(const state::State& state, Cell cell) {
  const state::ChunkState& chunk = state.seen_at(cell);
  const std::size_t index = index_in_chunk(cell);
  std::vector<RemovedScatter> items;
  for (const auto& [scatter, plane] : chunk.removed_scatter) {
    for (int slot = 0; slot < limits::scatter_per_cell; ++slot) {
      if ((plane->data()[index] >> slot & 1) == 0) continue;
      const std::uint64_t tick =
          data_or_zeros(state::find_entry(chunk.regrowth, {scatter, slot}).plane)[index];
      items.push_back({state.spec().scatters[scatter].name, slot,
                       tick != 0 ? std::optional(tick) : std::nullopt});
    }
  }
  return items;
}

/// Reads the graph, since scatters and a biome's name can raise relief that no key mentions.
std::vector<NamedValue> explain_drawn(const state::State& state, Cell cell, float height) {
  std::vector<NamedValue> drawn;
  const auto add = [&](std::string name, const recipe::Term& term, float usual) {
    float value = 0;
    evaluate::read_query(state, state.plan->query(term), {cell.x, cell.y, 1, 1}, {&value, 1});
    if (value != usual) drawn.push_back({std::move(name), value});
  };
  const recipe::Graph& graph = state.graph();
  if (!state.spec().surface.drawn_height.empty()) add("drawn_height", graph.drawn_height, height);
  add("hills", graph.hills, 0);
  add("mountains", graph.mountains, 0);
  add("ford", graph.rivers.back(), 0);
  return drawn;
}

/// What follows the name of a cell's biome or member.
std::string pin_or_settling(const ClassExplanation& choice, bool out_of_sight) {
  if (out_of_sight) return ", as far as the player knows";
  if (choice.pinned) return ", pinned";
  if (choice.winner == choice.member) return {};
  return fmt::format(", and settling: {} has won {} ticks in a row", choice.winner.name(),
                     choice.wins);
}

void describe_rules(const ClassExplanation& choice, std::string& text) {
  auto out = std::back_inserter(text);
  const BiomeInfo& winner = choice.winner.info();
  for (const LostRule& rule : choice.lost) {
    if (rule.biome.info().when == "false") {
      fmt::format_to(out, "  {} has when = false, so only a pin gives it\n", rule.biome.name());
      continue;
    }
    fmt::format_to(out, "  {} (priority {}) lost\n", rule.biome.name(), rule.biome.info().priority);
    for (const FailedTest& test : rule.failed)
      fmt::format_to(out, "      {}  fails: {}\n", test.formula, test.values);
  }
  if (winner.when.empty()) {
    fmt::format_to(out, "  {} wins as the fallback\n", winner.name);
  } else {
    fmt::format_to(out, "  {} (priority {}) wins\n      {}\n", winner.name, winner.priority,
                   one_line(winner.when));
  }
}

void describe_choices(const Explanation& explanation, std::string& text) {
  const ClassExplanation biome{{},
                               explanation.biome,
                               explanation.winner,
                               explanation.pinned,
                               explanation.wins,
                               explanation.lost};
  text += fmt::format("cell {},{} is {}{}\n\nrules\n", explanation.cell.x, explanation.cell.y,
                      biome.member.name(), pin_or_settling(biome, explanation.out_of_sight));
  describe_rules(biome, text);
  for (const ClassExplanation& choice : explanation.classes) {
    text += fmt::format("\n{} is {}{}\n", choice.name, choice.member.name(),
                        pin_or_settling(choice, explanation.out_of_sight));
    describe_rules(choice, text);
  }
}

std::string_view wording_of(EdgeCause cause) {
  switch (cause) {
    case EdgeCause::rule: return "its 'when' is true";
    case EdgeCause::drainage: return "its 'drainage' runs there";
    case EdgeCause::laid: return "laid by an event";
    case EdgeCause::remembered: return "as far as the player knows";
    case EdgeCause::cleared: break;
  }
  return "none, since an event cleared it";
}

void describe_board(const Explanation& explanation, std::string& text) {
  auto out = std::back_inserter(text);
  if (!explanation.edges.empty()) text += "\nedges\n";
  for (const auto& [kind, neighbour, cause] : explanation.edges)
    fmt::format_to(out, "  {} with {},{}: {}\n", kind, neighbour.x, neighbour.y, wording_of(cause));

  if (!explanation.owners.empty()) text += "\nowners\n";
  for (const auto& [layer, owner, claimed] : explanation.owners) {
    fmt::format_to(out, "  {}: {}, by {}\n", layer,
                   owner == nobody ? "nobody" : fmt::format("owner {}", owner),
                   claimed ? "a claim" : "the strongest push");
  }

  if (explanation.scatter_cleared || !explanation.removed_scatter.empty()) text += "\nscatter\n";
  if (explanation.scatter_cleared)
    text += "  none: 'clear_scatter' or a source's 'clears' keeps the cell clear\n";
  for (const auto& [scatter, slot, regrows_at] : explanation.removed_scatter) {
    fmt::format_to(out, "  {} in slot {} is removed {}\n", scatter, slot,
                   regrows_at ? fmt::format("until tick {}", *regrows_at) : "for good");
  }
}

void describe_values(std::string_view title, const std::vector<NamedValue>& values,
                     std::string& text) {
  if (values.empty()) return;
  std::size_t width = 0;
  for (const NamedValue& value : values) width = std::max(width, value.name.size());
  fmt::format_to(std::back_inserter(text), "\n{}\n", title);
  for (const NamedValue& value : values) {
    fmt::format_to(std::back_inserter(text), "  {:{}}  {}\n", value.name, width, value.value);
  }
}

}  // namespace

Explanation explain(const WorldView& world, Cell cell) {
  const StandardFloats floats;
  const Snapshot moment = world.snapshot();
  const auto state = Access::state(moment);
  const recipe::Spec& spec = state->spec();
  cell = checked_cell(spec.grid, cell);
  ClassExplanation biome = explain_choice(moment, cell, 0, moment.biome(cell));
  const std::uint32_t clearings =
      data_or_zeros(state->seen_at(cell).clearings)[index_in_chunk(cell)];
  Explanation result{
      .cell = cell,
      .biome = biome.member,
      .winner = biome.winner,
      .pinned = biome.pinned,
      .wins = biome.wins,
      .lost = std::move(biome.lost),
      .height = moment.height(cell),
      .sources = moment.sources_reaching(cell),
      .edges = explain_edges(moment, cell),
      .owners = explain_owners(moment, cell),
      .removed_scatter = explain_removals(*state, cell),
      .scatter_cleared = clearings != 0 || moment.value(spec.surface.clear_scatter, cell) != 0,
      .out_of_sight = is_out_of_sight(moment, cell)};
  result.drawn = explain_drawn(*state, cell, result.height);
  for (const ClassInfo& info : spec.classes) {
    const std::size_t set = result.classes.size() + 1;
    result.classes.push_back(explain_choice(moment, cell, set, moment.class_of(info.name, cell)));
    result.classes.back().name = info.name;
  }
  for (const std::string& name : state->generator->compiled.values)
    result.values.push_back({name, moment.value(name, cell)});
  for (const VariableInfo& variable : spec.variables)
    result.variables.push_back({variable.name, moment.variable(variable.name)});
  const MaterialMix mix = moment.materials(cell);
  for (std::size_t place = 0; place < mix.weights.size() && mix.weights.at(place) > 0; ++place) {
    result.materials.push_back(
        {spec.materials[mix.materials.at(place)].name, mix.weights.at(place)});
  }
  return result;
}

std::string to_string(const Explanation& explanation) {
  std::string text;
  describe_choices(explanation, text);
  describe_board(explanation, text);
  describe_values("variables", explanation.variables, text);
  describe_values("values", explanation.values, text);
  std::vector<NamedValue> surface = explanation.drawn;
  surface.insert(surface.begin(), {"height", explanation.height});
  describe_values("surface", surface, text);
  describe_values("materials", explanation.materials, text);
  if (!explanation.sources.empty()) text += "\nsources\n";
  for (const SourceShare& share : explanation.sources) {
    const std::string owner = share.owner == nobody ? "" : fmt::format(", owner {}", share.owner);
    fmt::format_to(std::back_inserter(text), "  {} ({}{}) adds {:.6g} to the target of {}\n",
                   share.id, share.kind, owner, share.amount, share.layer);
  }
  return text;
}

}  // namespace ecotone
