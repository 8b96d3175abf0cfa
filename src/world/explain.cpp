#include "ecotone/explain.hpp"

#include <fmt/format.h>

#include <algorithm>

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

void describe_biome(const Explanation& explanation, std::string& text) {
  auto out = std::back_inserter(text);
  const BiomeInfo& winner = explanation.winner.info();
  fmt::format_to(out, "cell {},{} is {}", explanation.cell.x, explanation.cell.y,
                 explanation.biome.name());
  if (explanation.pinned) {
    text += ", pinned";
  } else if (explanation.winner != explanation.biome) {
    fmt::format_to(out, ", and settling: {} has won {} ticks in a row", winner.name,
                   explanation.wins);
  }
  text += "\n\nrules\n";
  for (const LostRule& rule : explanation.lost) {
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
  const state::ChunkState& chunk = state->at(chunk_of(cell));
  const std::size_t index = index_in_chunk(cell);
  const std::uint8_t winner = evaluate::Evaluator(*state).winners(0, chunk_of(cell))->data()[index];
  const bool counted = data_or_zeros(chunk.candidates)[index] == winner;

  Explanation result{.cell = cell,
                     .biome = moment.biome(cell),
                     .winner = Access::biome(state->generator->recipe, winner),
                     .pinned = data_or_zeros(chunk.pins)[index] != 0,
                     .wins = counted ? data_or_zeros(chunk.candidate_ticks)[index] : 0,
                     .height = moment.height(cell),
                     .sources = moment.sources_reaching(cell)};
  for (const std::size_t rule : state->graph().choices[0].ranking) {
    if (rule == winner) break;
    const BiomeInfo& biome = spec.biomes[rule];
    result.lost.push_back({Access::biome(state->generator->recipe, static_cast<std::uint8_t>(rule)),
                           FailureFinder(moment, cell).of(biome.when)});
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
  describe_biome(explanation, text);
  describe_values("variables", explanation.variables, text);
  describe_values("values", explanation.values, text);
  describe_values("surface", {{"height", explanation.height}}, text);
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
