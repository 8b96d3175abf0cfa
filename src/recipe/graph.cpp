#include "recipe/graph.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <span>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "base/hash.hpp"
#include "recipe/edge_terms.hpp"
#include "recipe/keys.hpp"
#include "recipe/remembered.hpp"
#include "recipe/symmetric_terms.hpp"

namespace ecotone::detail::recipe {
namespace {

using formula::AstNode;
using formula::Formula;
using formula::Op;
using formula::Syntax;

using KeyPath = std::vector<std::string>;

/// Something that formulas refer to and that has formulas itself: a field, a layer, the biome, a
/// class or a kind of edge.
struct Definition {
  struct Use {
    std::size_t definition;
    std::size_t formula;
    const AstNode* ast_node;
  };

  std::vector<Formula> formulas{};
  /// What an error calls each formula.
  std::vector<std::string> titles{};
  std::vector<Use> uses{};
};

class Builder {
 public:
  Builder(const Spec& spec, const std::set<std::size_t>& edited)
      : spec_(spec),
        edited_(edited),
        names_(editable_names(spec)),
        first_set_(names_.size()),
        first_edge_(first_set_ + choice_sets(spec)) {}

  Graph build() && {
    graph_.symmetry = spec_.symmetry;
    graph_.edges.resize(spec_.edges.size());
    graph_.edge_rules.resize(spec_.edges.size());
    graph_.edge_flows.resize(spec_.edges.size());
    parse_definitions();
    find_uses();
    const std::vector<std::size_t> order = dependency_order(0);
    for (const std::size_t definition : dependency_order(first_set_)) {
      if (definition >= first_set_ && definition < first_edge_)
        graph_.choice_order.push_back(definition - first_set_);
    }
    add_given_values();
    // The first pass reads `original()` as 0. Its choices are what `original()` tests in the
    // second.
    for (const std::size_t definition : order) define(definition);
    for (ChoiceNodes& set : graph_.choices)
      set.original.emplace(set.current).live = set.current.generated;
    if (uses_original_) {
      for (const std::size_t definition : order) define(definition);
    }
    add_outputs();
    for (const ChoiceNodes& set : graph_.choices)
      outputs_.insert(outputs_.end(), {set.winner, set.current});
    outputs_.insert(outputs_.end(), graph_.edges.begin(), graph_.edges.end());
    for (const std::vector<Term>& flows : graph_.edge_flows)
      outputs_.insert(outputs_.end(), flows.begin(), flows.end());
    for (const auto& entry : graph_.values) outputs_.push_back(entry.second);
    graph_.plan_maps(outputs_);
    list_remembered(graph_, spec_, outputs_);
    graph_.share();
    return std::move(graph_);
  }

 private:
  [[nodiscard]] Formula parse(const std::string& text, KeyPath key) const {
    return {text, [this, key = std::move(key)](std::size_t at) { return spec_.locate(key, at); }};
  }

  Term add(const std::string& text, KeyPath key) {
    return outputs_.emplace_back(lower(parse(text, std::move(key)), spec_, graph_));
  }

  Term number(double value) { return graph_.number(value); }
  Term call(std::string_view word, const std::vector<Term>& terms) {
    return graph_.call(word, terms);
  }

  void add_formula(const std::string& text, KeyPath key, std::string title = {}) {
    if (title.empty()) title = fmt::format("{}", fmt::join(key, "."));
    definitions_.back().titles.push_back(std::move(title));
    definitions_.back().formulas.push_back(parse(text, std::move(key)));
  }

  void parse_definitions() {
    for (const FieldSpec& field : spec_.fields) {
      definitions_.emplace_back();
      add_formula(field.formula, {"fields", field.name}, field.name);
    }
    for (const LayerInfo& layer : spec_.layers) {
      definitions_.emplace_back();
      add_formula(layer.base, {"influence", layer.name, "base"}, layer.name);
    }
    for (std::size_t set = 0; set < choice_sets(spec_); ++set) parse_rules(set);
    for (const EdgeInfo& edge : spec_.edges) {
      definitions_.emplace_back();
      if (!edge.when.empty()) add_formula(edge.when, {"edge", edge.name, "when"});
      if (!edge.drainage) continue;
      add_formula(edge.drainage->height, {"edge", edge.name, "drainage", "height"});
      add_formula(edge.drainage->sea, {"edge", edge.name, "drainage", "sea"});
      add_formula(edge.drainage->rain, {"edge", edge.name, "drainage", "rain"});
    }
  }

  void parse_rules(std::size_t set) {
    const std::vector<BiomeInfo>& members = members_of(spec_, set);
    std::vector<std::size_t>& ranking = graph_.choices.emplace_back().ranking;
    ranking.resize(members.size());
    std::iota(ranking.begin(), ranking.end(), std::size_t{0});
    std::ranges::stable_sort(ranking, {}, [&](std::size_t i) {
      return std::pair(members[i].when.empty(), -members[i].priority);
    });
    definitions_.emplace_back();
    for (const std::size_t index : ranking) {
      const BiomeInfo& member = members[index];
      if (member.when.empty()) continue;
      add_formula(member.when, set == biome_set ? KeyPath{"biome", member.name, "when"}
                                                : KeyPath{"class", spec_.classes[set - 1].name,
                                                          member.name, "when"});
    }
  }

  /// The definition that a call such as `is(forest)` reads. Lowering reports unknown names.
  [[nodiscard]] std::optional<std::size_t> read_by(const AstNode& call,
                                                   const std::vector<AstNode>& ast) const {
    if (call.operands.empty()) return std::nullopt;
    const auto among = [&](const auto& items, std::size_t first) -> std::optional<std::size_t> {
      for (std::size_t i = 0; i < items.size(); ++i) {
        if (items[i].name == ast[call.operands.front()].word) return first + i;
      }
      return std::nullopt;
    };
    if (call.word == "has_edge" || call.word == "edge_count")
      return among(spec_.edges, first_edge_);
    if (call.word != "is") return std::nullopt;
    return call.operands.size() == 2 ? among(spec_.classes, first_set_ + 1) : first_set_;
  }

  void find_uses() {
    std::map<std::string_view, std::size_t> by_name;
    for (std::size_t i = 0; i < names_.size(); ++i) by_name[names_[i]] = i;
    for (Definition& definition : definitions_) {
      for (std::size_t f = 0; f < definition.formulas.size(); ++f) {
        const std::vector<AstNode>& ast = definition.formulas[f].ast();
        const std::vector<bool> labels = find_labels(definition.formulas[f]);
        for (std::size_t p = 0; p < ast.size(); ++p) {
          const AstNode& ast_node = ast[p];
          if (ast_node.syntax == Syntax::name && !labels[p] && by_name.contains(ast_node.word)) {
            definition.uses.push_back({by_name[ast_node.word], f, &ast_node});
          } else if (ast_node.syntax == Syntax::call) {
            if (const auto read = read_by(ast_node, ast))
              definition.uses.push_back({*read, f, &ast_node});
            uses_original_ = uses_original_ || ast_node.word == "original";
          }
        }
      }
    }
  }

  struct Visit {
    std::size_t definition;
    std::size_t uses_followed = 0;
  };

  /// A topological sort of the definitions from `first` on, and of all that they use. It is
  /// iterative, since a long chain of fields could overflow the stack.
  [[nodiscard]] std::vector<std::size_t> dependency_order(std::size_t first) const {
    enum class Mark { unseen, open, done };
    std::vector<Mark> marks(definitions_.size());
    std::vector<std::size_t> order;
    std::vector<Visit> path;
    for (std::size_t start = first; start < definitions_.size(); ++start) {
      if (marks[start] == Mark::unseen) path.push_back({start});
      while (!path.empty()) {
        Visit& visit = path.back();
        const auto& uses = definitions_[visit.definition].uses;
        marks[visit.definition] = Mark::open;
        if (visit.uses_followed == uses.size()) {
          marks[visit.definition] = Mark::done;
          order.push_back(visit.definition);
          path.pop_back();
          continue;
        }
        const std::size_t next = uses[visit.uses_followed++].definition;
        if (marks[next] == Mark::open) refuse_cycle(path, next);
        if (marks[next] == Mark::unseen) path.push_back({next});
      }
    }
    return order;
  }

  [[noreturn]] void refuse_cycle(std::span<const Visit> path, std::size_t start) const {
    while (path.front().definition != start) path = path.subspan(1);
    const auto use_of = [&](const Visit& visit) {
      return definitions_[visit.definition].uses[visit.uses_followed - 1];
    };
    const auto name_of = [&](const Visit& visit) {
      return definitions_[visit.definition].titles[use_of(visit).formula];
    };
    std::string cycle;
    std::string_view advice;
    for (const Visit& visit : path) {
      cycle += name_of(visit) + " -> ";
      const Definition::Use use = use_of(visit);
      if (use.definition < first_set_) continue;
      cycle += fmt::format(
          "{} -> ", definitions_[visit.definition].formulas[use.formula].text(*use.ast_node));
      if (use.definition < first_edge_) {
        advice = use.definition == first_set_
                     ? "; rules cannot ask for the biome that they decide, but may use original()"
                     : "; rules cannot ask for the class that they decide, but may use original()";
      }
    }
    const Definition::Use first = use_of(path.front());
    definitions_[start].formulas[first.formula].fail(
        first.ast_node->begin, fmt::format("cycle: {}{}{}", cycle, name_of(path.front()), advice));
  }

  void add_given_values() {
    const auto leaf_term = [&](LeafKind kind, std::size_t index) {
      const NodeId node = graph_.leaf({kind, index});
      return Term{node, node};
    };
    for (const ParamInfo& param : spec_.params) graph_.values.set(param.name, number(param.value));
    for (std::size_t i = 0; i < spec_.variables.size(); ++i) {
      graph_.values.set(spec_.variables[i].name,
                        Term{.live = graph_.leaf({LeafKind::variable, i}),
                             .generated = graph_.leaf({LeafKind::starting_value, i}),
                             .living = true,
                             .variable = i,
                             .uniform = true});
    }
    for (std::size_t i = 0; i < spec_.noises.size(); ++i) {
      const auto wavelength =
          static_cast<float>(noise::in_cells(spec_.noises[i], spec_.grid).wavelength);
      // A narrower fade would itself add slopes that show along the axis.
      graph_.values.set(
          spec_.noises[i].name,
          symmetric_term(graph_, leaf_term(LeafKind::noise, i), landform::Symmetrize::blend,
                         {.band = 2 * wavelength, .alike_within = 0.35F * wavelength}));
    }
    for (std::size_t i = 0; i < spec_.inputs.size(); ++i) {
      graph_.values.set(spec_.inputs[i], symmetric_term(graph_, leaf_term(LeafKind::map_input, i)));
    }
  }

  void define(std::size_t definition) {
    if (definition >= first_edge_) return define_edge(definition - first_edge_);
    if (definition >= first_set_) return define_choice(definition - first_set_);
    Term term = lower(definitions_[definition].formulas.front(), spec_, graph_);
    term.constant = false;
    graph_.named.add(term.generated);
    formula::Expressions& nodes = graph_.nodes;
    if (edited_.contains(definition)) {
      const NodeId cover = graph_.leaf({LeafKind::edit_cover, definition});
      const NodeId showing = nodes.apply(Op::subtract, {nodes.constant(1), cover});
      term.live = nodes.apply(Op::add, {nodes.apply(Op::multiply, {term.live, showing}),
                                        graph_.leaf({LeafKind::edit_addition, definition})});
    }
    if (definition >= spec_.fields.size()) term = pushed(term, definition - spec_.fields.size());
    graph_.values.set(names_[definition], term);
  }

  Term pushed(Term base, std::size_t index) {
    const LayerInfo& layer = spec_.layers[index];
    formula::Expressions& nodes = graph_.nodes;
    const NodeId low = nodes.constant(layer.min);
    const NodeId high = nodes.constant(layer.max);
    if (layer.owners == 0 && most_push_shift(layer) == 0) {
      const NodeId push = graph_.leaf({LeafKind::push, index});
      base.live = nodes.apply(Op::clamp_fixed_sum, {base.live, push, low, high});
    } else {
      const NodeId push = graph_.leaf({LeafKind::total_push, index});
      base.live = nodes.apply(Op::clamp, {nodes.apply(Op::add, {base.live, push}), low, high});
    }
    base.generated = nodes.apply(Op::clamp, {base.generated, low, high});
    base.living = true;
    return base;
  }

  std::vector<Term> lower_all(const std::vector<Formula>& formulas) {
    std::vector<Term> terms;
    terms.reserve(formulas.size());
    for (const Formula& each : formulas) terms.push_back(lower(each, spec_, graph_));
    return terms;
  }

  void define_choice(std::size_t set) {
    const std::vector<Term> conditions = lower_all(definitions_[first_set_ + set].formulas);
    ChoiceNodes& nodes = graph_.choices[set];
    const auto index = [&](std::size_t rank) {
      return number(static_cast<double>(nodes.ranking[rank]));
    };
    Term winner = index(conditions.size());
    for (std::size_t rank = conditions.size(); rank-- > 0;) {
      winner = call("if", {conditions[rank], index(rank), winner});
    }
    nodes.winner = winner;
    nodes.current = winner;
    nodes.current.generated = graph_.leaf({LeafKind::generated_choice, set, {winner.generated}});
    Leaf live{LeafKind::live_choice, set, {nodes.current.generated}};
    // With classes, the rules may also read a variable through another set.
    if ((winner.variable || !spec_.classes.empty()) && !spec_.grid.finite())
      live.arguments.push_back(winner.live);
    nodes.current.live = graph_.leaf(std::move(live));
    nodes.current.variable.reset();
  }

  void define_edge(std::size_t kind) {
    const std::vector<Formula>& formulas = definitions_[first_edge_ + kind].formulas;
    const bool has_when = !spec_.edges[kind].when.empty();
    define_edges(graph_, spec_, kind,
                 has_when ? lower_steps(formulas.front(), spec_, graph_) : lower_all(formulas));
    // A rule is also evaluated at the neighbours, so a chain of rules nests like calls of `blur`.
    if (has_when && graph_.edges[kind].nearby_depth > limits::nearby_nesting) {
      formulas.front().fail(0,
                            fmt::format("edge rules and nearby-cell functions nest {} deep here; "
                                        "the limit is {}",
                                        graph_.edges[kind].nearby_depth, limits::nearby_nesting),
                            ErrorKind::limit);
    }
  }

  void add_outputs() {
    const SurfaceInfo& surface = spec_.surface;
    graph_.height = add(surface.height, {"surface", "height"});
    graph_.water_level = add(surface.water_level, {"surface", "water_level"});
    graph_.rivers = {add(surface.river, {"surface", "river"}),
                     add(surface.downstream_x, {"surface", "downstream_x"}),
                     add(surface.downstream_y, {"surface", "downstream_y"}),
                     add(surface.ford, {"surface", "ford"})};
    add_relief();
    // Others read these by their text. Adding them checks them, and runs their whole-map functions.
    for (auto& [text, key] : formulas_in(spec_)) {
      if (key.front() != "movement") {
        add(text, std::move(key));
        continue;
      }
      const std::vector<Term> steps = lower_steps(parse(text, std::move(key)), spec_, graph_);
      outputs_.insert(outputs_.end(), steps.begin(), steps.end());
    }
    for (const FieldSpec& written : spec_.requirements) {
      const Requirement& requirement = graph_.requirements.emplace_back(
          lower_requirement(parse(written.formula, {"require", written.name}), spec_, graph_));
      outputs_.push_back(requirement.met);
    }
    add_densities();
    for (const LayerInfo& layer : spec_.layers) graph_.layers.push_back(layer_nodes(layer));
    if (!spec_.materials.empty()) add_materials();
  }

  void add_relief() {
    const std::string& drawn = spec_.surface.drawn_height;
    graph_.drawn_height = drawn.empty() ? graph_.height : add(drawn, {"surface", "drawn_height"});
    std::string hills = spec_.surface.hills;
    // A recipe that says nothing of hills, but has a biome of that name, expects to see them there.
    const bool named = std::ranges::count(spec_.biomes, "hills", &BiomeInfo::name) > 0;
    if (hills.empty()) hills = named ? "0.27 * is(hills)" : "0";
    graph_.hills = add(hills, {"surface", "hills"});
    graph_.mountains = add(spec_.surface.mountains, {"surface", "mountains"});
    for (const ScatterInfo& scatter : spec_.scatters) {
      if (scatter.shape != ScatterShape::mountain) continue;
      const KeyPath key{"scatter", scatter.name, "density"};
      const Term density = call("max", {add(scatter.density, key), number(0)});
      // The share of cells with a mountain is about the density where that is low, and reaches 1 at
      // a density of 1/3. Any constant serves as the salt.
      const Term share =
          call("*", {density, call("+", {call("*", {density, number(6)}), number(1)})});
      const Term cover = call("<", {add("random(7919)", key), share});
      const Term height =
          call("*", {cover, number(0.31 * (scatter.min_scale + scatter.max_scale))});
      graph_.mountains = outputs_.emplace_back(call("max", {graph_.mountains, height}));
    }
  }

  void add_densities() {
    Term clear = add(spec_.surface.clear_scatter, {"surface", "clear_scatter"});
    if (std::ranges::any_of(spec_.sources,
                            [](const SourceInfo& kind) { return kind.clears.has_value(); })) {
      const Term clearings{graph_.leaf({LeafKind::clearings}), number(0).generated};
      clear = call("or", {clear, clearings});
    }
    const bool never = graph_.nodes.constant_value(clear.live) == 0.0F;
    for (const ScatterInfo& scatter : spec_.scatters) {
      const Term density = add(scatter.density, {"scatter", scatter.name, "density"});
      graph_.densities.push_back(
          never ? density : outputs_.emplace_back(call("if", {clear, number(0), density})));
    }
  }

  LayerNodes layer_nodes(const LayerInfo& layer) {
    const Term resistance = add(layer.resistance, {"influence", layer.name, "resistance"});
    const Term blocked =
        where_in_play(graph_, add(layer.blocked, {"influence", layer.name, "blocked"}), 1);
    const Term feed = add(layer.feed, {"influence", layer.name, "feed"});
    if (feed.variable && !spec_.grid.finite()) {
      parse(layer.feed, {"influence", layer.name, "feed"})
          .fail(0, fmt::format("this feed reads the variable '{}', so it would have to run in "
                               "every chunk of an infinite world; make it a param, read it only in "
                               "the base of a layer that no feed reads, or give the world a size",
                               spec_.variables[*feed.variable].name));
    }
    const Term passable = call("clamp", {resistance, number(0.1), number(limits::radius + 1)});
    formula::Expressions& nodes = graph_.nodes;
    const NodeId fed = feed.live == feed.generated
                           ? nodes.constant(0)
                           : nodes.apply(Op::subtract, {feed.live, feed.generated});
    return {.cost = call("if", {blocked, number(0), passable}).live,
            .blocked = blocked.live,
            .barriers = any_edges(graph_, layer.barriers).live,
            .fed = nodes.apply(Op::clamp, {fed, nodes.constant(-largest_emission(layer)),
                                           nodes.constant(largest_emission(layer))}),
            .feed = feed.live};
  }

  /// An insertion sort of the weights, written as formulas so that it runs on the same vectors.
  void add_materials() {
    const Term zero = number(0);
    std::array<Term, 4> top;
    std::array<Term, 3> ids;
    top.fill(number(-1));
    ids.fill(zero);
    for (std::size_t i = 0; i < spec_.materials.size(); ++i) {
      const MaterialInfo& material = spec_.materials[i];
      const Term weight =
          call("max", {add(material.weight, {"material", material.name, "weight"}), zero});
      for (std::size_t place = top.size(); place-- > 0;) {
        if (place < ids.size()) {
          Term& id = ids.at(place);
          id = call("if", {call(">", {weight, top.at(place)}), number(static_cast<double>(i)), id});
          if (place > 0)
            id = call("if", {call(">", {weight, top.at(place - 1)}), ids.at(place - 1), id});
        }
        top.at(place) = call("max", {top.at(place), weight});
        if (place > 0) top.at(place) = call("min", {top.at(place), top.at(place - 1)});
      }
    }

    const Term fourth = call("max", {top[3], zero});
    std::array<Term, 3> lead;
    for (std::size_t place = 0; place < lead.size(); ++place) {
      // A quarter of each, so that their sum cannot overflow.
      lead.at(place) =
          call("*", {call("max", {call("-", {top.at(place), fourth}), zero}), number(0.25)});
      graph_.materials.push_back(place < spec_.materials.size() ? ids.at(place) : ids[0]);
    }
    const Term sum = call("+", {lead[0], lead[1], lead[2]});
    for (std::size_t place = 0; place < lead.size(); ++place) {
      const Term tied = call("if", {fourth, number(1.0 / 3), number(place == 0 ? 1 : 0)});
      graph_.materials.push_back(call("if", {sum, call("/", {lead.at(place), sum}), tied}));
    }
  }

  const Spec& spec_;
  const std::set<std::size_t>& edited_;
  /// Definitions are numbered as editable values are. The choice sets follow, then the edges.
  std::vector<std::string> names_;
  std::size_t first_set_;
  std::size_t first_edge_;
  std::vector<Definition> definitions_;
  bool uses_original_ = false;
  std::vector<Term> outputs_;
  Graph graph_;
};

}  // namespace

std::vector<std::string> editable_names(const Spec& spec) {
  std::vector<std::string> names = names_of(spec.fields);
  for (const LayerInfo& layer : spec.layers) names.push_back(layer.name);
  return names;
}

std::uint64_t Graph::hash_arguments(std::uint64_t seed, const Leaf& leaf) const {
  for (const NodeId argument : leaf.arguments) seed = hash_of(seed, nodes[argument].key);
  for (const float value : leaf.numbers) seed = hash_of(seed, std::bit_cast<std::uint32_t>(value));
  return seed;
}

NodeId Graph::leaf(Leaf leaf) {
  const NodeId id = nodes.input(hash_arguments(hash_of(leaf.kind, leaf.index), leaf));
  leaves.add(id, std::move(leaf));
  return id;
}

const Leaf* Graph::leaf_at(NodeId node) const {
  return nodes[node].op == Op::input ? &leaves.at(node) : nullptr;
}

const Leaf* Graph::whole_map_at(NodeId node) const {
  const Leaf* found = leaf_at(node);
  return found != nullptr && found->kind == LeafKind::whole_map ? found : nullptr;
}

Term combined(const std::vector<Term>& terms) {
  Term result{.constant = true, .uniform = true};
  for (const Term& term : terms) {
    result.constant = result.constant && term.constant;
    result.living = result.living || term.living;
    result.uniform = result.uniform && term.uniform;
    result.step = result.step || term.step;
    if (term.variable) result.variable = term.variable;
    result.nearby_depth = std::max(result.nearby_depth, term.nearby_depth);
    result.nearby_reach = std::max(result.nearby_reach, term.nearby_reach);
  }
  return result;
}

Term Graph::call(std::string_view word, const std::vector<Term>& terms) {
  Term result = combined(terms);
  std::vector<NodeId> live;
  std::vector<NodeId> generated;
  for (const Term& term : terms) {
    live.push_back(term.live);
    generated.push_back(term.generated);
  }
  result.generated = nodes.call(word, generated);
  result.live = live == generated ? result.generated : nodes.call(word, live);
  return result;
}

Term Graph::number(double value) {
  const NodeId node = nodes.constant(value);
  return {.live = node, .generated = node, .constant = true, .uniform = true};
}

void Graph::note_twins(const Term& term) {
  // A step term is never followed: it would take a map for each direction.
  if (term.live != term.generated && !term.step) twins.add(term.live, term.generated);
}

void Graph::share() {
  nodes.share();
  leaves.share();
  dependencies.share();
  named.share();
  twins.share();
  values.share();
  calls.share();
}

Graph build_graph(const Spec& spec, const std::set<std::size_t>& edited) {
  const StandardFloats floats;
  return Builder(spec, edited).build();
}

}  // namespace ecotone::detail::recipe
