#include "recipe/whole_map_calls.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"

namespace ecotone::detail::recipe {
namespace {

using formula::AstNode;
using formula::Syntax;

class CallReader {
 public:
  CallReader(const formula::Formula& formula, std::span<const Term> terms, Graph& graph)
      : formula_(formula), ast_(formula.ast()), terms_(terms), graph_(graph) {}

  Term lower(AstNode ast_node, const landform::WholeMapFunction& function) {
    const std::size_t inputs = function.inputs.size();
    if (function.count_first) {
      if (ast_node.operands.size() != inputs + 1) refuse_arguments(ast_node, function);
      if (ast_[ast_node.operands.back()].syntax != Syntax::setting)
        std::ranges::rotate(ast_node.operands, ast_node.operands.begin() + 1);
    }
    std::vector<Term> arguments;
    std::vector<float> numbers;
    numbers.reserve(function.settings.size());
    for (const landform::WholeMapSetting& setting : function.settings)
      numbers.push_back(setting.default_value);
    std::vector<bool> given(function.settings.size());
    for (std::size_t position = 0; position < ast_node.operands.size(); ++position) {
      const std::size_t operand = ast_node.operands[position];
      if (position < inputs && ast_[operand].syntax != Syntax::setting) {
        if (terms_[operand].living && function.on_change == landform::OnChange::refuses) {
          refuse(ast_[operand],
                 "{}() runs once, on the generated world, so its input cannot depend on influence, "
                 "biomes or variables; write generated({})",
                 function.name, formula_.text(ast_[operand]));
        }
        arguments.push_back(terms_[operand]);
        continue;
      }
      if (arguments.size() < inputs) break;
      const std::size_t index = setting_index(ast_node, function, position);
      const landform::WholeMapSetting& setting = function.settings[index];
      const float number =
          constant_argument(formula_, operand, terms_[operand], graph_, setting.name);
      if (given[index]) refuse(ast_[operand], "'{}' is given twice", setting.name);
      if (number < setting.min || number > setting.max) {
        refuse(ast_[operand], "'{}' must be from {} to {}, not {}", setting.name, setting.min,
               setting.max, number);
      }
      if (function.count_first && number != std::floor(number))
        refuse(ast_[operand], "'{}' must be a whole number, not {}; use round()", setting.name,
               number);
      given[index] = true;
      numbers[index] = number;
    }
    if (function.is_total() && ast_node.operands.size() == 1) arguments.push_back(graph_.number(1));
    if (arguments.size() < inputs) refuse_arguments(ast_node, function);
    return whole_map_term(graph_, &function - landform::whole_map_functions().data(), arguments,
                          numbers);
  }

 private:
  template <class... Args>
  [[noreturn]] void refuse(const AstNode& ast_node, fmt::format_string<Args...> cause,
                           Args&&... args) const {
    formula_.fail(ast_node.begin, fmt::format(cause, std::forward<Args>(args)...));
  }

  [[nodiscard]] std::size_t setting_index(const AstNode& call,
                                          const landform::WholeMapFunction& function,
                                          std::size_t position) const {
    const AstNode& argument = ast_[call.operands[position]];
    if (argument.syntax != Syntax::setting) {
      const std::size_t index = position - function.inputs.size();
      if (index >= function.settings.size()) refuse_arguments(call, function);
      return index;
    }
    const auto setting =
        std::ranges::find(function.settings, argument.word, &landform::WholeMapSetting::name);
    if (setting == function.settings.end()) {
      refuse(argument, "{}", unknown("setting", argument.word, names_of(function.settings)));
    }
    return static_cast<std::size_t>(setting - function.settings.begin());
  }

  [[noreturn]] void refuse_arguments(const AstNode& call,
                                     const landform::WholeMapFunction& function) const {
    std::string parameters;
    for (const std::string_view input : function.inputs) parameters += fmt::format(", {}", input);
    if (function.is_total()) parameters += " = true";
    for (const landform::WholeMapSetting& setting : function.settings) {
      if (function.count_first) {
        parameters.insert(0, fmt::format(", {}", setting.name));
      } else {
        parameters += fmt::format(", {} = {}", setting.name, setting.default_value);
      }
    }
    refuse(call, "these arguments do not fit {}({})", function.name, parameters.substr(2));
  }

  const formula::Formula& formula_;
  const std::vector<AstNode>& ast_;
  std::span<const Term> terms_;
  Graph& graph_;
};

}  // namespace

float constant_argument(const formula::Formula& formula, std::size_t operand, const Term& term,
                        const Graph& graph, std::string_view what) {
  if (!term.constant) {
    formula.fail(formula.ast()[operand].begin,
                 fmt::format("the {} must be a constant, made of numbers and params", what));
  }
  return graph.nodes[term.generated].constant;
}

Term lower_whole_map_call(const formula::Formula& formula, const AstNode& call,
                          std::span<const Term> terms, const landform::WholeMapFunction& function,
                          Graph& graph) {
  return CallReader(formula, terms, graph).lower(call, function);
}

}  // namespace ecotone::detail::recipe
