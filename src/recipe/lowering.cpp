// Turns one parsed formula into nodes of the graph.
#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/fail.hpp"
#include "formula/spelling.hpp"
#include "recipe/edge_terms.hpp"
#include "recipe/graph.hpp"

namespace ecotone::detail::recipe {
namespace {

using formula::AstNode;
using formula::Op;
using formula::Syntax;

constexpr std::array<formula::CellFunction, 13> terrain_functions{{
    {"is", "biome", 1, 2},
    {"original", "biome", 1, 2},
    {"from", "value", 1, 1},
    {"has_edge", "kind", 1, 1},
    {"edge_count", "kind", 1, 1},
    {"owner", "layer", 1, 1},
    {"share", "layer, owner", 2, 2},
    {"random", "salt", 1, 1},
    {"slope", "value", 1, 1},
    {"blur", "value, radius", 2, 2},
    {"distance_to", "mask, limit", 2, 2},
    {"upwind", "value, dx, dy", 3, 3},
    {"generated", "value", 1, 1},
}};

template <class Items>
auto find_named(const Items& items, std::string_view name) -> decltype(&*items.begin()) {
  const auto found =
      std::find_if(items.begin(), items.end(), [&](const auto& item) { return item.name == name; });
  return found == items.end() ? nullptr : &*found;
}

Term generated_term(NodeId node) { return {.live = node, .generated = node}; }

Term as_generated(Term term) {
  term.live = term.generated;
  term.living = false;
  term.variable.reset();
  return term;
}

class Lowering {
 public:
  /// `direction` leads from the cell entered to the cell left. Without it, there is no step.
  Lowering(const formula::Formula& formula, const Spec& spec, Graph& graph,
           std::optional<int> direction)
      : formula_(formula), ast_(formula.ast()), spec_(spec), graph_(graph), direction_(direction) {}

  Term run() {
    const std::vector<bool> labels = find_labels(formula_);
    for (std::size_t i = 0; i < ast_.size(); ++i) {
      terms_.push_back(labels[i] ? Term{} : lower_phrase(ast_[i]));
      graph_.note_twins(terms_.back());
    }
    return terms_.back();
  }

 private:
  template <class... Args>
  [[noreturn]] void refuse(const AstNode& ast_node, fmt::format_string<Args...> cause,
                           Args&&... args) const {
    formula_.fail(ast_node.begin, fmt::format(cause, std::forward<Args>(args)...));
  }

  void require_finite(const AstNode& ast_node, std::string_view subject) const {
    if (spec_.grid.finite()) return;
    refuse(ast_node,
           "{} needs a finite world; this one is infinite. Give it a world.size, or use noise in "
           "its place",
           subject);
  }

  Term lower_phrase(const AstNode& ast_node) {
    switch (ast_node.syntax) {
      case Syntax::number: return graph_.number(ast_node.number);
      case Syntax::name: return value(ast_node);
      case Syntax::quoted:
        refuse(ast_node, "quotes are only for a biome's name, as in is(\"{}\")", ast_node.word);
      case Syntax::call: return call(ast_node);
      case Syntax::setting: return terms_[ast_node.operands.front()];
      default: return per_cell(ast_node);
    }
  }

  [[nodiscard]] std::vector<Term> operands_of(const AstNode& ast_node) const {
    std::vector<Term> operands;
    operands.reserve(ast_node.operands.size());
    for (const std::size_t operand : ast_node.operands) operands.push_back(terms_[operand]);
    return operands;
  }

  Term per_cell(const AstNode& ast_node) {
    return graph_.call(ast_node.word, operands_of(ast_node));
  }

  Term value(const AstNode& ast_node) {
    const std::string& name = ast_node.word;
    if (const auto found = graph_.values.find(name); found != graph_.values.end()) {
      return found->second;
    }
    if (name == "x") return generated_term(graph_.leaf({.kind = LeafKind::column}));
    if (name == "y") return generated_term(graph_.leaf({.kind = LeafKind::row}));
    if (name == "latitude" || name == "edge") {
      require_finite(ast_node, fmt::format("'{}'", name));
      return generated_term(name == "edge" ? edge() : latitude());
    }
    if (find_named(spec_.biomes, name) != nullptr) {
      refuse(ast_node, "'{0}' is a biome, not a value; write is({0}) or original({0})", name);
    }
    for (const ClassInfo& info : spec_.classes) {
      if (info.name == name)
        refuse(ast_node, "'{0}' is a class, not a value; write is({0}, {1})", name,
               info.members.front().name);
      if (find_named(info.members, name) != nullptr)
        refuse(ast_node, "'{0}' is a member of a class, not a value; write is({1}, {0})", name,
               info.name);
    }
    if (find_named(spec_.edges, name) != nullptr) {
      refuse(ast_node,
             "'{0}' is a kind of edge, not a value; write has_edge({0}) or edge_count({0})", name);
    }
    if (name == "tick") {
      refuse(ast_node,
             "'tick' exists only in [variables]; declare one there, such as "
             "day = {{ value = \"tick / 24\", every = 24 }}, and read that");
    }
    std::set<std::string> known{"x", "y", "latitude", "edge", "true", "false"};
    for (const std::string& editable : editable_names(spec_)) known.insert(editable);
    for (const auto& entry : graph_.values) known.insert(entry.first);
    refuse(ast_node, "{}", unknown_name(name, std::vector(known.begin(), known.end())));
  }

  NodeId latitude() {
    formula::Expressions& nodes = graph_.nodes;
    const NodeId y = graph_.leaf({.kind = LeafKind::row});
    const NodeId middle = nodes.apply(Op::add, {nodes.apply(Op::add, {y, y}), nodes.constant(1)});
    const NodeId rows = nodes.constant(spec_.grid.size().height);
    return nodes.apply(Op::subtract, {nodes.apply(Op::divide, {middle, rows}), nodes.constant(1)});
  }

  NodeId edge() {
    formula::Expressions& nodes = graph_.nodes;
    const auto inward = [&](LeafKind axis, std::int32_t size, bool wraps) {
      if (wraps) return nodes.constant(1);
      const NodeId at = graph_.leaf({.kind = axis});
      const NodeId from_far_side = nodes.apply(Op::subtract, {nodes.constant(size - 1), at});
      const std::int32_t to_middle = (size - 1) / 2;
      return nodes.apply(Op::divide,
                         {nodes.apply(Op::min, {at, from_far_side}), nodes.constant(to_middle)});
    };
    const Grid& grid = spec_.grid;
    return nodes.apply(Op::min, {inward(LeafKind::column, grid.size().width, grid.wraps_x()),
                                 inward(LeafKind::row, grid.size().height, grid.wraps_y())});
  }

  Term call(const AstNode& ast_node) {
    const std::string& name = ast_node.word;
    if (const auto* function = find_named(landform::whole_map_functions(), name)) {
      refuse_steps_in(ast_node);
      return noted(ast_node, whole_map(ast_node, *function));
    }
    if (const auto* function = find_named(formula::cell_functions(), name)) {
      check_arguments(ast_node, *function);
      return per_cell(ast_node);
    }
    const auto* function = find_named(terrain_functions, name);
    if (function == nullptr) refuse_function(ast_node);
    check_arguments(ast_node, *function);
    if (name == "is" || name == "original") return choice_test(ast_node);
    if (name == "owner") return faction(ast_node);
    if (name == "share") return noted(ast_node, faction(ast_node));
    if (name == "generated") return as_generated(terms_[ast_node.operands[0]]);
    if (name == "edge_count")
      return count_edges(graph_, spec_, label(ast_node, spec_.edges, "edge"));
    refuse_steps_in(ast_node);
    if (name == "from" || name == "has_edge") return step(ast_node);
    if (name != "random") return noted(ast_node, nearby(ast_node));
    const float salt = constant(ast_node.operands[0], "salt");
    return generated_term(graph_.leaf({.kind = LeafKind::random, .numbers = {salt}}));
  }

  Term noted(const AstNode& call, const Term& term) {
    graph_.calls.insert_or_assign(std::string(formula_.text(call)), term);
    return term;
  }

  /// For a function that reads its arguments at other cells.
  void refuse_steps_in(const AstNode& call) const {
    for (const std::size_t operand : call.operands) {
      if (!terms_[operand].step) continue;
      refuse(ast_[operand],
             "{}() reads other cells, where there is no step, so its arguments cannot use from() "
             "or has_edge()",
             call.word);
    }
  }

  Term step(const AstNode& call) {
    if (!direction_) {
      refuse(call,
             "{}() needs a step between two cells, so only a movement's formulas and an edge's "
             "'when' can use it{}",
             call.word, call.word == "has_edge" ? "; for a cell, use edge_count()" : "");
    }
    Term term = call.word == "from"
                    ? at_neighbour(graph_, terms_[call.operands.front()], *direction_)
                    : meets_edge(graph_, spec_, label(call, spec_.edges, "edge"), *direction_);
    check_nesting(call, term);
    term.step = true;
    return term;
  }

  [[noreturn]] void refuse_function(const AstNode& ast_node) const {
    if (const std::optional<std::string> hint = formula::spelling_hint(ast_node.word))
      refuse(ast_node, "unknown function '{}'; {}", ast_node.word, *hint);
    std::vector<std::string> known = names_of(formula::cell_functions());
    for (const auto& function : terrain_functions) known.emplace_back(function.name);
    for (const auto& function : landform::whole_map_functions()) {
      if (!function.name.empty()) known.emplace_back(function.name);
    }
    refuse(ast_node, "{}", unknown("function", ast_node.word, known));
  }

  void check_arguments(const AstNode& ast_node, const formula::CellFunction& function) const {
    for (const std::size_t operand : ast_node.operands) {
      if (ast_[operand].syntax == Syntax::setting) {
        refuse(ast_[operand], "{}() takes no named arguments; write '==' to compare",
               function.name);
      }
    }
    const std::size_t count = ast_node.operands.size();
    if (count < function.fewest_arguments || count > function.most_arguments) {
      refuse(ast_node, "{}({}) cannot take {} argument{}", function.name, function.parameters,
             count, count == 1 ? "" : "s");
    }
  }

  [[nodiscard]] float constant(std::size_t operand, std::string_view what) const {
    if (!terms_[operand].constant) {
      refuse(ast_[operand], "the {} must be a constant, made of numbers and params", what);
    }
    return graph_.nodes[terms_[operand].generated].constant;
  }

  template <class Items>
  [[nodiscard]] std::size_t label(const AstNode& call, const Items& items, std::string_view what,
                                  std::size_t position = 0) const {
    const AstNode& name = ast_[call.operands[position]];
    if (name.syntax != Syntax::name && name.syntax != Syntax::quoted) {
      refuse(name, "{}() takes the name of {} {}, in quotes if it has spaces or dashes", call.word,
             what == "edge" ? "an" : "a", what);
    }
    const auto* item = find_named(items, name.word);
    if (item == nullptr) refuse(name, "{}", unknown(what, name.word, names_of(items)));
    return static_cast<std::size_t>(item - items.data());
  }

  /// `is(forest)`, where forest is a member of a class.
  void refuse_member_as_biome(const AstNode& call) const {
    const AstNode& name = ast_[call.operands.front()];
    if (find_named(spec_.biomes, name.word) != nullptr) return;
    for (const ClassInfo& info : spec_.classes) {
      if (find_named(info.members, name.word) == nullptr) continue;
      refuse(name, "'{0}' is not a biome, but a member of a class; write {1}({2}, {3})", name.word,
             call.word, info.name, formula_.text(name));
    }
  }

  Term choice_test(const AstNode& call) {
    const bool of_class = call.operands.size() == 2;
    if (of_class && find_named(spec_.classes, ast_[call.operands.front()].word) == nullptr &&
        find_named(spec_.biomes, ast_[call.operands.front()].word) != nullptr) {
      refuse(call,
             "{0}(biome) cannot take 2 arguments; write {0}(a) or {0}(b) for two biomes, or "
             "{0}(class, member)",
             call.word);
    }
    if (!of_class) refuse_member_as_biome(call);
    const std::size_t set = of_class ? label(call, spec_.classes, "class") + 1 : biome_set;
    const Term index = graph_.number(static_cast<double>(label(
        call, members_of(spec_, set), of_class ? "class member" : "biome", of_class ? 1 : 0)));
    const ChoiceNodes& nodes = graph_.choices[set];
    Term term = graph_.number(0);
    if (call.word == "is") {
      term = graph_.call("==", {nodes.current, index});
    } else if (nodes.original) {
      term = graph_.call("==", {*nodes.original, index});
    }
    term.constant = false;
    term.living = true;
    return term;
  }

  Term faction(const AstNode& ast_node) {
    const std::size_t index = label(ast_node, spec_.layers, "layer");
    const LayerInfo& layer = spec_.layers[index];
    if (layer.owners == 0) {
      refuse(ast_node, "{}() needs a layer with owners; set influence.{}.owners", ast_node.word,
             layer.name);
    }
    if (ast_node.word == "owner") {
      return {.live = graph_.leaf({.kind = LeafKind::owner, .index = index}),
              .generated = graph_.nodes.constant(-1),
              .living = true};
    }
    const float owner = constant(ast_node.operands[1], "owner");
    if (owner < 0 || owner >= static_cast<float>(layer.owners) || owner != std::floor(owner)) {
      refuse(ast_[ast_node.operands[1]], "the owners of '{}' are 0 to {}, not {}", layer.name,
             layer.owners - 1, owner);
    }
    return {.live = graph_.leaf({.kind = LeafKind::share, .index = index, .numbers = {owner}}),
            .generated = graph_.nodes.constant(0),
            .living = true};
  }

  void check_nesting(const AstNode& ast_node, const Term& term) const {
    if (term.nearby_depth > limits::nearby_nesting || term.nearby_reach > limits::nearby_reach) {
      formula_.fail(
          ast_node.begin,
          fmt::format("slope, blur, distance_to and upwind nest {} deep and reach {} cells "
                      "here; the limits are {} and {}",
                      term.nearby_depth, term.nearby_reach, limits::nearby_nesting,
                      limits::nearby_reach),
          ErrorKind::limit);
    }
  }

  Term nearby(const AstNode& ast_node) {
    const landform::Nearby function = ast_node.word == "blur" ? landform::Nearby::blur
                                      : ast_node.word == "distance_to"
                                          ? landform::Nearby::distance_to
                                          : landform::Nearby::slope;
    float radius = 1;
    if (function != landform::Nearby::slope) {
      const std::string_view what = function == landform::Nearby::blur ? "radius" : "limit";
      radius = constant(ast_node.operands[1], what);
      if (radius < 0 || radius > limits::radius) {
        formula_.fail(ast_[ast_node.operands[1]].begin,
                      fmt::format("the {} of {}() must be from 0 to the limit of {}, not {}", what,
                                  ast_node.word, limits::radius, radius),
                      ErrorKind::limit);
      }
    }
    const std::vector<Term> operands = operands_of(ast_node);
    Term term = combined(operands);
    term.constant = false;
    term.nearby_depth += 1;
    term.nearby_reach += landform::margin_of(function, radius);
    check_nesting(ast_node, term);
    for (NodeId Term::* node : {&Term::live, &Term::generated}) {
      term.*node = graph_.leaf(
          ast_node.word == "upwind"
              ? Leaf{LeafKind::upwind, 0, {operands[0].*node, operands[1].*node, operands[2].*node}}
              : Leaf{LeafKind::nearby,
                     static_cast<std::size_t>(function),
                     {operands[0].*node},
                     {radius}});
    }
    return term;
  }

  Term whole_map(const AstNode& ast_node, const landform::WholeMapFunction& function) {
    require_finite(ast_node, fmt::format("{}() reads the whole map, so it", function.name));
    const std::size_t inputs = function.inputs.size();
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
      const float number = constant(operand, setting.name);
      if (given[index]) refuse(ast_[operand], "'{}' is given twice", setting.name);
      if (number < setting.min || number > setting.max) {
        refuse(ast_[operand], "'{}' must be from {} to {}, not {}", setting.name, setting.min,
               setting.max, number);
      }
      given[index] = true;
      numbers[index] = number;
    }
    if (arguments.size() < inputs) refuse_arguments(ast_node, function);
    return whole_map_term(graph_, &function - landform::whole_map_functions().data(), arguments,
                          numbers);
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
    const auto* setting = find_named(function.settings, argument.word);
    if (setting == nullptr) {
      refuse(argument, "{}", unknown("setting", argument.word, names_of(function.settings)));
    }
    return static_cast<std::size_t>(setting - function.settings.data());
  }

  [[noreturn]] void refuse_arguments(const AstNode& call,
                                     const landform::WholeMapFunction& function) const {
    std::string parameters;
    for (const std::string_view input : function.inputs) parameters += fmt::format(", {}", input);
    for (const landform::WholeMapSetting& setting : function.settings) {
      parameters += fmt::format(", {} = {}", setting.name, setting.default_value);
    }
    refuse(call, "these arguments do not fit {}({})", function.name, parameters.substr(2));
  }

  const formula::Formula& formula_;
  const std::vector<AstNode>& ast_;
  const Spec& spec_;
  Graph& graph_;
  std::optional<int> direction_;
  std::vector<Term> terms_;
};

}  // namespace

Term lower(const formula::Formula& formula, const Spec& spec, Graph& graph) {
  return Lowering(formula, spec, graph, std::nullopt).run();
}

std::vector<Term> lower_steps(const formula::Formula& formula, const Spec& spec, Graph& graph) {
  std::vector<Term> terms{Lowering(formula, spec, graph, 0).run()};
  for (int direction = 1; direction < spec.grid.directions() && terms.front().step; ++direction)
    terms.push_back(Lowering(formula, spec, graph, direction).run());
  return terms;
}

bool reads_the_map(std::string_view function) {
  return find_named(terrain_functions, function) != nullptr ||
         find_named(landform::whole_map_functions(), function) != nullptr;
}

std::string unknown_name(const std::string& name, std::span<const std::string> known) {
  const std::optional<std::string> hint = formula::spelling_hint(name);
  if (!hint || nearest_name(name, known) != nullptr) return unknown("name", name, known);
  return fmt::format("unknown name '{}'; {}", name, *hint);
}

std::vector<bool> find_labels(const formula::Formula& formula) {
  const std::vector<AstNode>& ast = formula.ast();
  std::vector<bool> labels(ast.size());
  for (const AstNode& ast_node : ast) {
    if (ast_node.syntax != Syntax::call || ast_node.operands.empty()) continue;
    const formula::CellFunction* function = find_named(terrain_functions, ast_node.word);
    if (function == nullptr) continue;
    const std::string_view parameters = function->parameters;
    if (parameters != "biome" && parameters != "kind" && !parameters.starts_with("layer")) continue;
    // Mark every node of an unquoted `deep-sea`, so that the error is about the whole label.
    for (const std::size_t label :
         std::span(ast_node.operands).first(parameters == "biome" ? ast_node.operands.size() : 1)) {
      for (std::size_t end = label + 1; end > 0 && ast[end - 1].begin >= ast[label].begin; --end) {
        labels[end - 1] = true;
      }
    }
  }
  return labels;
}

}  // namespace ecotone::detail::recipe
