#include "state/event_check.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "grid/checks.hpp"

namespace ecotone::detail::state {
namespace {

void check_number(std::string_view what, double number, double low, double high) {
  if (!std::isfinite(number))
    fail(ErrorKind::argument, "the {} must be a finite number, not {}", what, number);
  if (number < low || number > high) {
    fail(number < 0 && low == 0 ? ErrorKind::argument : ErrorKind::limit,
         "the {} must be from {} to the limit of {}, not {}", what, low, high, number);
  }
}

void check_radius(double radius) { check_number("radius", radius, 0, limits::radius); }
void check_strength(double strength) {
  check_number("strength", strength, -limits::strength, limits::strength);
}

void check_any_owner(int owner) {
  if (owner < nobody || owner >= limits::owners) {
    fail(ErrorKind::argument, "an owner is from 0 to {}, or -1 for nobody, not {}",
         limits::owners - 1, owner);
  }
}

void check_id(const std::string& id) {
  if (id.size() > limits::id_bytes) {
    fail(ErrorKind::limit, "a source's id is past the limit of {} bytes", limits::id_bytes);
  }
}

struct Check {
  const recipe::CompiledRecipe& recipe;

  void route(std::vector<Cell>& cells) const {
    const Grid& grid = recipe.spec.grid;
    if (cells.empty()) fail(ErrorKind::argument, "a source needs at least one cell to stand on");
    double length = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      cells[i] = checked_cell(grid, cells[i]);
      length += i == 0 ? 1 : std::max(1.0, grid.distance(cells[i - 1], cells[i]));
      if (length > limits::route_cells) {
        fail(ErrorKind::limit, "the route is past the limit of {} cells", limits::route_cells);
      }
    }
  }

  template <class Brush>
  void brush(Brush& event) const {
    event.at = checked_cell(recipe.spec.grid, event.at);
    check_radius(event.radius);
  }

  template <class Emitter>
  void operator()(Emitter& event) const {
    const recipe::Spec& spec = recipe.spec;
    const SourceInfo& kind = spec.sources[index_of(spec.sources, "source", event.kind)];
    if (std::is_same_v<Emitter, Pulse> && !event.options.id.empty()) {
      fail(ErrorKind::argument, "a pulse leaves no source behind, so it takes no id");
    }
    route(event.route);
    check_id(event.options.id);
    check_any_owner(event.options.owner);
    check_owner(event.options.owner, kind, spec);
    check_strength(event.options.strength);
    if (event.options.radius) check_radius(*event.options.radius);
  }

  void operator()(ChangeSource& event) const {
    check_id(event.id);
    if (event.route) route(*event.route);
    if (event.owner) check_any_owner(*event.owner);
    if (event.strength) check_strength(*event.strength);
    if (event.radius) check_radius(*event.radius);
  }

  void operator()(RemoveSource& event) const { check_id(event.id); }

  void operator()(Edit& event) const {
    static_cast<void>(editable_index(recipe, event.name));
    brush(event);
    using Float = std::numeric_limits<float>;
    check_number("amount", event.amount, Float::lowest(), Float::max());
    if (event.mode < EditMode::set || event.mode > EditMode::erase ||
        event.falloff < Falloff::constant || event.falloff > Falloff::smooth) {
      fail(ErrorKind::argument, "the edit's mode or falloff is none of those that exist");
    }
  }

  void operator()(Pin& event) const {
    static_cast<void>(index_of(recipe.spec.biomes, "biome", event.biome));
    brush(event);
  }

  void operator()(Unpin& event) const { brush(event); }
};

}  // namespace

void check_event(Event& event, const recipe::CompiledRecipe& recipe) {
  std::visit(Check{recipe}, event);
}

void check_owner(int owner, const SourceInfo& kind, const recipe::Spec& spec) {
  for (const Emission& emission : kind.emits) {
    const LayerInfo& layer = spec.layers[emission.layer];
    if (layer.owners > 0 && owner >= layer.owners) {
      fail(ErrorKind::argument, "the owners of '{}' are 0 to {}, not {}", layer.name,
           layer.owners - 1, owner);
    }
  }
}

const std::string* id_of(const Event& event) {
  if (const auto* add = std::get_if<AddSource>(&event)) return &add->options.id;
  if (const auto* change = std::get_if<ChangeSource>(&event)) return &change->id;
  if (const auto* remove = std::get_if<RemoveSource>(&event)) return &remove->id;
  return nullptr;
}

std::size_t editable_index(const recipe::CompiledRecipe& recipe, const std::string& name) {
  const auto found = std::find(recipe.editable.begin(), recipe.editable.end(), name);
  if (found != recipe.editable.end())
    return static_cast<std::size_t>(found - recipe.editable.begin());
  if (recipe.graph.values.contains(name)) {
    fail(ErrorKind::argument, "'{}' cannot be edited: only fields and layers can", name);
  }
  throw Error(ErrorKind::argument, unknown("field or layer", name, recipe.editable));
}

}  // namespace ecotone::detail::state
