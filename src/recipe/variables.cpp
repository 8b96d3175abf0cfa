#include "recipe/variables.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "recipe/graph.hpp"

namespace ecotone::detail::recipe {
namespace {

/// The variables that a formula names. Refuses whatever differs from cell to cell.
std::vector<std::size_t> variables_read_by(const formula::Formula& formula, const Spec& spec) {
  const std::vector<std::string> variables = names_of(spec.variables);
  std::vector<std::string> names = names_of(spec.params);
  names.insert(names.end(), variables.begin(), variables.end());
  names.emplace_back("tick");
  std::vector<std::size_t> read;
  for (const formula::AstNode& ast_node : formula.ast()) {
    const std::string& word = ast_node.word;
    if (ast_node.syntax == formula::Syntax::call && reads_the_map(word)) {
      formula.fail(ast_node.begin,
                   fmt::format("a variable is one number for the whole world, so it cannot call "
                               "{}(); use a field for a value that differs between cells",
                               word));
    }
    if (ast_node.syntax != formula::Syntax::name) continue;
    if (std::ranges::find(names, word) == names.end()) {
      formula.fail(ast_node.begin,
                   fmt::format("{} (a variable can read only tick, params and other variables)",
                               unknown_name(word, names)));
    }
    const auto found = std::ranges::find(variables, word);
    if (found != variables.end()) read.push_back(found - variables.begin());
  }
  return read;
}

/// The variables, each after those that it reads.
std::vector<std::size_t> reading_order(std::span<const formula::Formula> formulas,
                                       const Spec& spec) {
  std::vector<std::size_t> order;
  std::vector<std::size_t> path;
  std::vector<bool> done(formulas.size());
  const std::function<void(std::size_t)> visit = [&](std::size_t variable) {
    if (done[variable]) return;
    if (auto first = std::ranges::find(path, variable); first != path.end()) {
      std::string cycle;
      for (; first != path.end(); ++first) cycle += spec.variables[*first].name + " -> ";
      formulas[variable].fail(0, fmt::format("cycle: {}{}", cycle, spec.variables[variable].name));
    }
    path.push_back(variable);
    for (const std::size_t other : variables_read_by(formulas[variable], spec)) visit(other);
    path.pop_back();
    done[variable] = true;
    order.push_back(variable);
  };
  for (std::size_t variable = 0; variable < formulas.size(); ++variable) visit(variable);
  return order;
}

}  // namespace

Variables::Variables(const Spec& spec) : starts_(spec.variables.size()) {
  if (starts_.empty()) return;
  const StandardFloats floats;
  Graph graph;
  for (const ParamInfo& param : spec.params)
    graph.values.set(param.name, graph.number(param.value));
  const auto add_input = [&](const std::string& name, std::size_t index) {
    const NodeId node = graph.leaf({LeafKind::variable, index});
    graph.values.set(name, Term{.live = node, .generated = node});
  };
  add_input("tick", starts_.size());
  std::vector<formula::Formula> formulas;
  for (const VariableInfo& info : spec.variables) {
    add_input(info.name, formulas.size());
    formulas.emplace_back(info.value, [&](std::size_t at) {
      return spec.locate({"variables", info.name, "value"}, at);
    });
  }

  for (const std::size_t variable : reading_order(formulas, spec)) {
    const NodeId node = lower(formulas[variable], spec, graph).live;
    if (const std::optional<float> constant = graph.nodes.constant_value(node)) {
      starts_[variable] = *constant;
      continue;
    }
    formula::Routine routine = graph.nodes.compile({&node, 1}, [](NodeId) { return false; });
    Driver driver{variable, static_cast<std::uint64_t>(spec.variables[variable].every),
                  std::move(routine.program)};
    for (const NodeId input : routine.inputs) {
      const std::size_t index = graph.leaves.at(input).index;
      driver.inputs.push_back(index < starts_.size() ? std::optional(index) : std::nullopt);
    }
    drivers_.push_back(std::move(driver));
  }
  drive(0, Simd::scalar, starts_);
}

bool Variables::driven(std::size_t index) const {
  return std::ranges::find(drivers_, index, &Driver::variable) != drivers_.end();
}

void Variables::drive(std::uint64_t tick, Simd simd, std::span<float> values) const {
  for (const Driver& driver : drivers_) {
    std::vector<formula::Row> rows(driver.inputs.size());
    std::vector<const void*> inputs;
    for (const std::optional<std::size_t>& variable : driver.inputs) {
      auto& row = rows[inputs.size()].values;
      row.fill(variable ? values[*variable] : static_cast<float>(tick - tick % driver.every));
      inputs.push_back(row.data());
    }
    formula::Row result{};
    formula::run(driver.program, simd, inputs, std::array{result.values.data()}, 1);
    values[driver.variable] = result.values.front();
  }
}

std::optional<std::uint64_t> Variables::next_change(std::uint64_t tick) const {
  std::optional<std::uint64_t> first;
  for (const Driver& driver : drivers_) {
    if (std::ranges::all_of(driver.inputs, [](const auto& input) { return input.has_value(); }))
      continue;
    const std::uint64_t next = tick - tick % driver.every + driver.every;
    first = std::min(first.value_or(next), next);
  }
  return first;
}

}  // namespace ecotone::detail::recipe
