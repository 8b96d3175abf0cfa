#include "state/events.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <set>
#include <type_traits>
#include <utility>

#include "base/fail.hpp"
#include "formula/program.hpp"
#include "grid/checks.hpp"
#include "state/brush.hpp"
#include "state/clearings.hpp"
#include "state/edge_selection.hpp"
#include "state/state.hpp"

namespace ecotone::detail::state {
namespace {

template <class Info>
bool has_entry(const std::vector<Info>& entries, std::string_view name) {
  return std::ranges::find(entries, name, &Info::name) != entries.end();
}

void check_settable(const recipe::CompiledRecipe& recipe, const std::string& name) {
  if (has_entry(recipe.spec.params, name)) {
    fail(ErrorKind::argument,
         "'{}' is a param, not a variable; to change it in play, move it to [variables]", name);
  }
  if (std::ranges::find(recipe.editable, name) != recipe.editable.end()) {
    fail(ErrorKind::argument,
         "'{}' has a value for each cell, so it is not a variable; change it with 'edit'", name);
  }
  if (!recipe.variables.driven(index_of(recipe.spec.variables, "variable", name))) return;
  fail(ErrorKind::argument,
       "the variable '{}' cannot be set: its formula reads 'tick' or another variable. Add a "
       "second variable to that formula, and set that one",
       name);
}

/// The checks that follow from a member's type and description.
struct MemberCheck {
  const recipe::CompiledRecipe& compiled;

  void operator()(const Member& member, const std::string& text) const {
    const recipe::Spec& spec = compiled.spec;
    if (member.refers == Refers::source_kind) (void)index_of(spec.sources, "source", text);
    if (member.refers == Refers::editable) (void)editable_index(compiled, text);
    if (member.refers == Refers::layer) (void)index_of(spec.layers, "layer", text);
    if (member.refers == Refers::edge) (void)index_of(spec.edges, "edge", text);
    if (member.refers == Refers::scatter) (void)index_of(spec.scatters, "scatter", text);
    if (member.refers == Refers::cell_class) (void)choice_set(spec, text);
    if (member.refers == Refers::variable) check_settable(compiled, text);
    if (member.refers == Refers::source_id && text.size() > limits::id_bytes) {
      fail(ErrorKind::limit, "a source's id is past the limit of {} bytes", limits::id_bytes);
    }
  }

  void operator()(const Member& member, double number) const {
    if (!std::isfinite(number))
      fail(ErrorKind::argument, "the {} must be a finite number, not {}", member.key, number);
    if (number >= member.low && number <= member.high) return;
    if (member.refers == Refers::owner) {
      fail(ErrorKind::argument, "an owner is from 0 to {}, or -1 for nobody, not {:.0f}",
           member.high, number);
    }
    fail(number < member.low && member.low >= 0 ? ErrorKind::argument : ErrorKind::limit,
         "the {} must be from {} to the limit of {}, not {}", member.key, member.low, member.high,
         number);
  }

  void operator()(const Member& member, NamedEnum auto value) const {
    if (to_string(value).empty())
      fail(ErrorKind::argument, "there is no {} {}", member.key, static_cast<int>(value));
  }

  void operator()(const Member& /*member*/, Cell& cell) const {
    cell = checked_cell(compiled.spec.grid, cell);
  }

  void operator()(const Member& member, std::vector<Edge>& edges) const {
    if (std::cmp_greater(edges.size(), limits::route_cells))
      fail(ErrorKind::limit, "the list is past the limit of {} edges", limits::route_cells);
    for (Edge& edge : edges) {
      (*this)(member, edge.a);
      (*this)(member, edge.b);
    }
  }

  void operator()(const Member& member, std::vector<Cell>& cells) const {
    const Grid& grid = compiled.spec.grid;
    const bool is_route = member.refers == Refers::route;
    const std::string_view what = is_route ? "route" : "list";
    if (cells.empty() && member.required && !member.alternatives.empty())
      fail(ErrorKind::argument, "the event needs cells in {}, {}", member.key, member.alternatives);
    if (cells.empty() && member.required)
      fail(ErrorKind::argument, "the {} needs at least one cell", what);
    double length = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      cells[i] = checked_cell(grid, cells[i]);
      length += is_route && i > 0 ? std::max(1.0, grid.distance(cells[i - 1], cells[i])) : 1;
      if (length > limits::route_cells) {
        fail(ErrorKind::limit, "the {} is past the limit of {} cells", what, limits::route_cells);
      }
    }
  }

  /// A value that is given must be as complete as a required one.
  template <class Value>
  void operator()(Member member, std::optional<Value>& value) const {
    member.required = true;
    if (value) (*this)(member, *value);
  }
};

/// Rules between the members of an event. Most events have none.
void check_rules(const auto& /*event*/, const recipe::Spec& /*spec*/) {}

void check_rules(const AddSource& add, const recipe::Spec& spec) {
  const SourceInfo& kind = spec.sources[index_of(spec.sources, "source", add.kind)];
  check_owner(add.options.owner, kind, spec);
  check_clearing(add.route, kind, spec.grid);
}

/// Each chunk that an event touches takes whole planes, however few of its cells change.
void check_chunk_count(std::size_t chunks) {
  if (chunks <= limits::event_chunks) return;
  fail(ErrorKind::limit,
       "the event touches more than the limit of {} chunks of 64 x 64 cells; split it over several "
       "events",
       limits::event_chunks);
}

void check_stroke(const Grid& grid, std::span<const Cell> origins, double radius) {
  if (origins.size() > most_origins(radius)) {
    fail(ErrorKind::limit,
         "{} cells are past the limit of {} for a radius of {}; split them over several events",
         origins.size(), most_origins(radius), radius);
  }
  std::set<Chunk> chunks;
  for (const auto [x, y] : origins) {
    for (const ChunkSlice& slice : slices_of(grid, {x, y, 1, 1}, static_cast<int>(radius)))
      chunks.insert(slice.chunk);
    check_chunk_count(chunks.size());
  }
}

void check_brush(const auto& event, const Grid& grid) {
  if (event.along || event.cells) check_stroke(grid, origins_of(grid, event), event.radius);
}

void check_rules(const Edit& edit, const recipe::Spec& spec) {
  if (edit.end_amount && !edit.along)
    fail(ErrorKind::argument, "'end_amount' slopes an edit along a route, so it needs 'along'");
  check_brush(edit, spec.grid);
}

void check_rules(const Pin& pin, const recipe::Spec& spec) {
  (void)pinned_member(spec, pin);
  check_brush(pin, spec.grid);
}

void check_rules(const Unpin& unpin, const recipe::Spec& spec) { check_brush(unpin, spec.grid); }

void check_layer_owner(int owner, const LayerInfo& layer) {
  if (owner < layer.owners) return;
  fail(ErrorKind::argument, "the owners of '{}' are 0 to {}, not {}", layer.name, layer.owners - 1,
       owner);
}

const LayerInfo& claimable_layer(const std::string& name, const recipe::Spec& spec) {
  const LayerInfo& layer = spec.layers[index_of(spec.layers, "layer", name)];
  if (layer.owners > 0) return layer;
  fail(ErrorKind::argument, "'{}' has no owners, so it has no claims; set influence.{}.owners",
       name, name);
}

void check_rules(const Claim& claim, const recipe::Spec& spec) {
  check_layer_owner(claim.owner, claimable_layer(claim.layer, spec));
  check_brush(claim, spec.grid);
}

void check_rules(const Unclaim& unclaim, const recipe::Spec& spec) {
  (void)claimable_layer(unclaim.layer, spec);
  check_brush(unclaim, spec.grid);
}

void check_selection(const auto& event, const recipe::Spec& spec) {
  const EdgeInfo& kind = spec.edges[index_of(spec.edges, "edge", event.kind)];
  const std::vector<Edge> edges =
      select_edges(spec.grid, kind, event.along, event.between, event.around);
  check_chunk_count(ends_of(spec.grid, kind.shape, edges).size());
}

void check_rules(const LayEdges& lay, const recipe::Spec& spec) { check_selection(lay, spec); }
void check_rules(const ClearEdges& clear, const recipe::Spec& spec) {
  check_selection(clear, spec);
}

/// Peers that send 0 and -0 must agree on the hash of the queue.
void check_rules(SetVariable& set, const recipe::Spec& /*spec*/) {
  set.amount = formula::canonical(set.amount);
}

void check_rules(const Pulse& pulse, const recipe::Spec& spec) {
  if (!pulse.options.id.empty())
    fail(ErrorKind::argument, "a pulse leaves no source behind, so it takes no id");
  check_owner(pulse.options.owner, spec.sources[index_of(spec.sources, "source", pulse.kind)],
              spec);
}

std::optional<recipe::Names> namespace_of(Refers refers) {
  switch (refers) {
    case Refers::source_kind: return recipe::Names::source;
    case Refers::editable:
    case Refers::variable:
    case Refers::layer: return recipe::Names::value;
    case Refers::biome: return recipe::Names::biome;
    case Refers::cell_class: return recipe::Names::cell_class;
    case Refers::edge: return recipe::Names::edge;
    case Refers::scatter: return recipe::Names::scatter;
    default: return std::nullopt;
  }
}

/// Gives what `hash_of` would for the hashes of the members that it visits.
class MemberHash {
 public:
  void operator()(const Member& /*member*/, const auto& value) {
    hash_ = hash_append(hash_, of(value));
  }
  [[nodiscard]] std::uint64_t result() const { return hash_; }

 private:
  static std::uint64_t of(double number) { return std::bit_cast<std::uint64_t>(number); }
  static std::uint64_t of(int number) { return static_cast<std::uint64_t>(number); }
  static std::uint64_t of(NamedEnum auto value) { return of(static_cast<int>(value)); }
  static std::uint64_t of(const std::string& text) { return hash_text(text); }
  static std::uint64_t of(Cell cell) { return hash_of(cell.x, cell.y); }
  static std::uint64_t of(Edge edge) { return hash_of(of(edge.a), of(edge.b)); }
  static std::uint64_t of(const std::vector<Cell>& cells) {
    return hash_bytes(std::as_bytes(std::span(cells)));
  }
  template <class Item>
  static std::uint64_t of(const std::vector<Item>& items) {
    MemberHash hash;
    for (const Item& item : items) hash({}, item);
    return hash.result();
  }
  template <class Value>
  static std::uint64_t of(const std::optional<Value>& value) {
    return value ? hash_of(of(*value)) : 0;
  }

  std::uint64_t hash_ = hash_of<>();
};

template <class Kind>
Event default_event() {
  return Kind{};
}

template <class... Kinds>
constexpr auto list_verbs(std::type_identity<std::variant<Kinds...>> /*event*/) {
  std::array<EventVerb, (Kinds::verbs.size() + ...)> all{};
  std::size_t count = 0;
  const auto add = [&](std::span<const std::string_view> names, Event (*make)()) {
    for (const std::string_view name : names) all[count++] = {name, make};
  };
  (add(Kinds::verbs, default_event<Kinds>), ...);
  return all;
}

}  // namespace

void check_event(Event& event, const recipe::CompiledRecipe& recipe) {
  visit_members(event, [&]<class Value>(const Member& member, Value& value) {
    if (!member.excluded_by.empty() && value != Value{})
      fail(ErrorKind::argument, "give '{}' or '{}', not both", member.key, member.excluded_by);
    MemberCheck{recipe}(member, value);
  });
  std::visit([&](auto& held) { check_rules(held, recipe.spec); }, event);
}

std::string rename_in(Event& event, const recipe::Renaming& renamed) {
  std::string old_name;
  // A member's new name depends on the old name of its class, so it goes first.
  if (auto* pin = std::get_if<Pin>(&event); pin != nullptr && !pin->cell_class.empty()) {
    old_name = fmt::format("{}.{}", pin->cell_class, pin->biome);
    pin->biome = renamed.member(pin->cell_class, pin->biome);
  }
  visit_members(event, [&]<class Value>(const Member& member, Value& name) {
    if constexpr (std::is_same_v<Value, std::string>) {
      const std::optional<recipe::Names> names = namespace_of(member.refers);
      if (!names || name.empty()) return;
      if (old_name.empty()) old_name = name;
      name = renamed(*names, name);
    }
  });
  return old_name;
}

std::uint64_t Source::hash() const {
  MemberHash members;
  AddSource::members(added, members);
  return members.result();
}

std::uint64_t stored_kind(const Event& event) {
  bool extended = false;
  visit_members(event, [&]<class Value>(const Member& member, const Value& value) {
    extended = extended || (member.extension && value != Value{});
  });
  return event.index() + (extended ? extended_kind : 0);
}

std::uint64_t hash_event(const Event& event) {
  const std::uint64_t kind = stored_kind(event);
  MemberHash members;
  visit_stored_members(event, kind, members);
  return hash_of(kind, members.result());
}

std::size_t choice_set(const recipe::Spec& spec, const std::string& cell_class) {
  return cell_class.empty() ? recipe::biome_set : index_of(spec.classes, "class", cell_class) + 1;
}

std::size_t pinned_member(const recipe::Spec& spec, const Pin& pin) {
  if (!pin.cell_class.empty()) {
    return index_of(recipe::members_of(spec, choice_set(spec, pin.cell_class)), pin.cell_class,
                    pin.biome);
  }
  for (const ClassInfo& info : spec.classes) {
    if (!has_entry(info.members, pin.biome) || has_entry(spec.biomes, pin.biome)) continue;
    fail(ErrorKind::argument, "'{}' is not a biome; to pin it, add class = \"{}\"", pin.biome,
         info.name);
  }
  return index_of(spec.biomes, "biome", pin.biome);
}

void check_owner(int owner, const SourceInfo& kind, const recipe::Spec& spec) {
  for (const Emission& emission : kind.emits) {
    const LayerInfo& layer = spec.layers[emission.layer];
    if (layer.owners > 0) check_layer_owner(owner, layer);
  }
}

const std::string* id_of(const Event& event) {
  if (const auto* add = std::get_if<AddSource>(&event)) return &add->options.id;
  if (const auto* change = std::get_if<ChangeSource>(&event)) return &change->id;
  if (const auto* remove = std::get_if<RemoveSource>(&event)) return &remove->id;
  return nullptr;
}

std::size_t editable_index(const recipe::CompiledRecipe& recipe, const std::string& name) {
  const auto found = std::ranges::find(recipe.editable, name);
  if (found != recipe.editable.end())
    return static_cast<std::size_t>(found - recipe.editable.begin());
  if (has_entry(recipe.spec.variables, name)) {
    fail(ErrorKind::argument,
         "'{}' cannot be edited: it is a variable, with one value for the whole world; use 'set'",
         name);
  }
  if (recipe.graph.values.contains(name)) {
    fail(ErrorKind::argument, "'{}' cannot be edited: only fields and layers can", name);
  }
  throw Error(ErrorKind::argument, unknown("field or layer", name, recipe.editable));
}

}  // namespace ecotone::detail::state

namespace ecotone {

std::span<const EventVerb> event_verbs() {
  static constexpr auto all = detail::state::list_verbs(std::type_identity<Event>());
  return all;
}

std::string_view verb_of(const Event& event) {
  const auto* change = std::get_if<ChangeSource>(&event);
  if (change != nullptr && (change->owner || change->strength || change->radius)) return "change";
  return std::visit([]<class Kind>(const Kind&) { return Kind::verbs.front(); }, event);
}

}  // namespace ecotone
