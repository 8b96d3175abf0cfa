// Turns one parsed formula into nodes of the graph.
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/fail.hpp"
#include "ecotone/formula_functions.hpp"
#include "formula/spelling.hpp"
#include "recipe/edge_terms.hpp"
#include "recipe/symmetric_terms.hpp"
#include "recipe/whole_map_calls.hpp"

namespace ecotone::detail::recipe {
namespace {

using formula::AstNode;
using formula::Op;
using formula::Syntax;

constexpr std::array<formula::CellFunction, 17> terrain_functions{{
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
    {"symmetric", "value", 1, 1},
    {"in_play", "", 0, 0},
    {"map_width", "", 0, 0},
    {"map_height", "", 0, 0},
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
      if (only_generated_) terms_.back() = as_generated(terms_.back());
      graph_.note_twins(terms_.back());
    }
    return terms_.back();
  }

  Requirement run_requirement() {
    only_generated_ = true;
    Requirement requirement{run()};
    if (const AstNode& root = ast_.back();
        root.syntax == Syntax::number && root.number != 0 && root.number != 1) {
      refuse(root,
             "a requirement is a condition, such as count(land) > 1200, not a number; "
             "the number of tries is world.tries");
    }
    if (!requirement.met.uniform) {
      refuse(ast_.back(),
             "a requirement is about the whole map, but this differs from cell to cell; put it "
             "inside count(), sum(), mean(), lowest() or highest()");
    }
    for (std::size_t i = 0; i < ast_.size(); ++i) {
      if (ast_[i].syntax != Syntax::comparison || !terms_[i].uniform) continue;
      std::size_t left = ast_[i].operands[0];
      std::size_t right = ast_[i].operands[1];
      std::string sign = ast_[i].word;
      if (terms_[left].constant && !terms_[right].constant) {
        std::swap(left, right);
        if (sign[0] == '<' || sign[0] == '>') sign[0] = sign[0] == '<' ? '>' : '<';
      }
      requirement.comparisons.push_back(
          {std::string(formula_.text(ast_[left])), sign, terms_[left], terms_[right], terms_[i]});
    }
    return requirement;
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
    if (name == "latitude" || name == "edge") require_finite(ast_node, fmt::format("'{}'", name));
    if (name == "x" || name == "y" || name == "latitude" || name == "edge")
      return position_term(graph_, spec_.grid, name);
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

  Term call(const AstNode& ast_node) {
    const std::string& name = ast_node.word;
    if (const auto* function = find_named(landform::whole_map_functions(), name)) {
      refuse_steps_in(ast_node);
      require_finite(ast_node, fmt::format("{}() reads the whole map, so it", name));
      const Term term = lower_whole_map_call(formula_, ast_node, terms_, *function, graph_);
      return made_symmetric(*function, noted(ast_node, term));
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
    if (name == "in_play") return where_in_play(graph_, graph_.number(1), 0);
    if (name == "map_width" || name == "map_height") {
      require_finite(ast_node, fmt::format("{}()", name));
      return graph_.number(name == "map_width" ? spec_.grid.size().width
                                               : spec_.grid.size().height);
    }
    if (name == "symmetric") {
      Term term = terms_[ast_node.operands[0]];
      term.nearby_depth += 1;
      check_nesting(ast_node, term);
      return symmetric_term(graph_, term, landform::Symmetrize::lowest);
    }
    if (name != "random") return symmetric_term(graph_, noted(ast_node, nearby(ast_node)));
    const float salt = constant(ast_node.operands[0], "salt");
    return symmetric_term(
        graph_, generated_term(graph_.leaf({.kind = LeafKind::random, .numbers = {salt}})));
  }

  Term made_symmetric(const landform::WholeMapFunction& function, const Term& term) {
    if (!function.symmetrize) return term;
    const auto side = static_cast<float>(spec_.grid.size().height);
    return symmetric_term(graph_, term, *function.symmetrize, {.band = side / 4});
  }

  Term noted(const AstNode& call, const Term& term) {
    if (!only_generated_) graph_.calls.set(std::string(formula_.text(call)), term);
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
    const std::vector<std::string> known = names_of(formula_functions());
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
    if (count == 1 && (function.name == "min" || function.name == "max")) {
      refuse(ast_node, "{}({}) cannot take 1 argument; for the whole map, write {}()",
             function.name, function.parameters, function.name == "min" ? "lowest" : "highest");
    }
    if (count < function.fewest_arguments || count > function.most_arguments) {
      refuse(ast_node, "{}({}) cannot take {} argument{}", function.name, function.parameters,
             count, count == 1 ? "" : "s");
    }
  }

  [[nodiscard]] float constant(std::size_t operand, std::string_view what) const {
    return constant_argument(formula_, operand, terms_[operand], graph_, what);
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
    term.constant = term.uniform = false;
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
    std::vector<Term> operands = operands_of(ast_node);
    if (function == landform::Nearby::distance_to)
      operands[0] = where_in_play(graph_, operands[0], 0);
    Term term = combined(operands);
    term.constant = term.uniform = false;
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

  const formula::Formula& formula_;
  const std::vector<AstNode>& ast_;
  const Spec& spec_;
  Graph& graph_;
  std::optional<int> direction_;
  bool only_generated_ = false;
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

Requirement lower_requirement(const formula::Formula& formula, const Spec& spec, Graph& graph) {
  return Lowering(formula, spec, graph, std::nullopt).run_requirement();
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

std::vector<ecotone::FormulaFunction> ecotone::formula_functions() {
  std::vector<FormulaFunction> all;
  for (const auto& table :
       {detail::formula::cell_functions(),
        std::span<const detail::formula::CellFunction>(detail::recipe::terrain_functions)}) {
    for (const auto& function : table) {
      all.push_back({std::string(function.name), std::string(function.parameters)});
    }
  }
  for (const auto& function : detail::landform::whole_map_functions()) {
    if (function.name.empty()) continue;
    std::vector<std::string> parameters(function.inputs.begin(), function.inputs.end());
    for (const auto& setting : function.settings) {
      if (function.count_first) {
        parameters.emplace(parameters.begin(), setting.name);
      } else {
        parameters.push_back(fmt::format("{} = {}", setting.name, setting.default_value));
      }
    }
    all.push_back({std::string(function.name), fmt::to_string(fmt::join(parameters, ", "))});
  }
  return all;
}
