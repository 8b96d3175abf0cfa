#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <variant>
#include <vector>

#include "base/fail.hpp"
#include "evaluate/generate.hpp"
#include "influence/fixed_point.hpp"
#include "state/brush.hpp"
#include "state/chunk_state.hpp"
#include "state/clearings.hpp"
#include "state/edge_selection.hpp"
#include "state/events.hpp"
#include "tick/simulator.hpp"

namespace ecotone::detail::tick {

/// Applies checked events to the state that is being made. A new event needs one overload here.
class Simulator::EventHandler {
 public:
  explicit EventHandler(Simulator& simulator)
      : simulator_(simulator), draft_(simulator.draft_), spec_(draft_.spec()) {}

  void operator()(const AddSource& event) {
    const std::string& id = event.options.id;
    if (draft_.sources.size() >= limits::sources)
      return drop(id, "added: the world is at its limit of sources");
    if (draft_.sources.find(state::source_key(id)) != nullptr)
      return drop(id, "added: its id is taken");
    set_source(id, std::make_shared<state::Source>(
                       state::Source{event, index_of(spec_.sources, "source", event.kind)}));
  }

  void operator()(const ChangeSource& event) {
    const state::Source* before = draft_.source(event.id);
    if (before == nullptr) return drop(event.id, "changed: it is gone");
    // A patch may have widened the clearing since the event was checked.
    if (event.route && !state::clearing_fits(*event.route, spec_.sources[before->kind], spec_.grid))
      return drop(event.id, "moved: its clearing would be past the limit");
    auto source = std::make_shared<state::Source>(*before);
    SourceOptions& options = source->added.options;
    if (event.route) source->added.route = *event.route;
    options.owner = event.owner.value_or(options.owner);
    options.strength = event.strength.value_or(options.strength);
    if (event.radius) options.radius = event.radius;
    if (source->added != before->added) set_source(event.id, std::move(source));
  }

  void operator()(const RemoveSource& event) {
    if (draft_.source(event.id) == nullptr) return drop(event.id, "removed: it is gone");
    set_source(event.id, nullptr);
  }

  void operator()(const Pulse& event) {
    const recipe::Graph& graph = draft_.graph();
    // The pulse spreads over the land as the events before it have left it.
    const auto reads_results = [&](const recipe::LayerNodes& layer) {
      recipe::Dependency land = graph.dependencies[layer.cost];
      land.include(graph.dependencies[layer.barriers]);
      return land.reads(recipe::biome_part) || recipe::class_part.overlaps(land.parts) ||
             land.reads_followed_maps();
    };
    if (simulator_.edited_start_ || std::ranges::any_of(graph.layers, reads_results))
      simulator_.follow_events_now();
    const std::size_t kind = index_of(spec_.sources, "source", event.kind);
    std::map<Chunk, ChunkState> touched;
    for (const LayerFootprint& emitted : emit(draft_, kind, event.route, event.options)) {
      for (const influence::FootprintSlice& slice : emitted.footprint.slices) {
        ChunkState& chunk =
            touched.try_emplace(slice.chunk, draft_.copy_of(slice.chunk)).first->second;
        const influence::Contribution contribution = emitted.contribution(draft_, slice);
        auto push = new_plane<std::int32_t>();
        if (influence::sum_contributions(data_or_zeros(chunk.push(emitted.layer, emitted.owner)),
                                         {&contribution, 1}, draft_.generator->simd,
                                         push->data())) {
          simulator_.saturated_.set(emitted.layer);
        }
        const bool changed = chunk.set_push(emitted.layer, emitted.owner, std::move(push));
        if (changed && !spec_.grid.finite()) chunk.cause = PushCause::source;
      }
    }
    for (auto& entry : touched) simulator_.put(std::move(entry.second));
  }

  void operator()(const Edit& event) {
    const std::size_t editable = state::editable_index(draft_.generator->compiled, event.name);
    join_starting_map();
    if (!draft_.plan->edited().contains(editable)) plan_for_edit(editable);
    const std::vector<Cell> origins = state::origins_of(spec_.grid, event);
    const std::vector<double> amounts = state::amounts_at(spec_.grid, origins, event);
    const state::Stroke stroke = state::stroke_of(spec_.grid, origins, event.radius, event.brush);
    paint(stroke, [&](ChunkState& chunk, const std::vector<state::BrushCell>& cells) {
      auto covers = copy_of(chunk.edit(editable).cover);
      auto additions = copy_of(chunk.edit(editable).addition);
      for (const auto& [cell, origin, distance] : cells) {
        float& cover = covers->data()[index_in_chunk(cell)];
        float& addition = additions->data()[index_in_chunk(cell)];
        const double weight = influence::weight_at(event.falloff, distance / (event.radius + 1));
        const double kept = event.mode == EditMode::set ? 1 - weight : 1;
        const bool erase = event.mode == EditMode::erase;
        cover = erase ? 0 : formula::canonical(1 - (1 - double{cover}) * kept);
        addition = erase ? 0 : formula::canonical(addition * kept + amounts[origin] * weight);
      }
      state::set_entry(chunk.edits, {editable, std::move(covers), std::move(additions)});
    });
  }

  void operator()(const Pin& event) {
    const auto member = static_cast<std::uint8_t>(state::pinned_member(spec_, event));
    set_pins(state::choice_set(spec_, event.cell_class), stroke_of(event), member);
  }

  void operator()(const Unpin& event) {
    set_pins(state::choice_set(spec_, event.cell_class), stroke_of(event), std::nullopt);
  }

  void operator()(const SetVariable& event) {
    State changed{.generator = draft_.generator,
                  .plan = draft_.plan,
                  .tick = draft_.tick,
                  .variables = draft_.variables};
    changed.set_variable(index_of(spec_.variables, "variable", event.name), event.amount);
    simulator_.change_variables(changed.driven_variables());
  }

  void operator()(const Claim& event) {
    set_claims(event.layer, stroke_of(event), event.owner + state::claim_offset);
  }

  void operator()(const Unclaim& event) { set_claims(event.layer, stroke_of(event), 0); }

  void operator()(const LayEdges& event) { set_edges(event, std::nullopt); }

  void operator()(const ClearEdges& event) { set_edges(event, event.mode); }

  void operator()(const RemoveScatter& event) {
    const auto wait = static_cast<std::uint64_t>(event.regrow.value_or(0));
    // A tick past the last never comes.
    const bool returns =
        wait > 0 && wait <= std::numeric_limits<std::uint64_t>::max() - draft_.tick;
    set_removed(event, true, returns ? draft_.tick + wait : 0);
    if (returns) simulator_.note_regrowth(chunk_of(event.at), draft_.tick + wait);
  }

  void operator()(const RestoreScatter& event) { set_removed(event, false, 0); }

 private:
  void drop(const std::string& id, std::string_view reason) {
    simulator_.dropped_events_.push_back(
        fmt::format("tick {}: '{}' was not {}", draft_.tick, id, reason));
  }

  /// Null removes the source.
  void set_source(const std::string& id, std::shared_ptr<const state::Source> source) {
    const std::uint64_t key = state::source_key(id);
    // A step that passes no time floods nothing, but the world must not look at rest after it.
    if (!simulator_.passes_time_) {
      const state::Source& either = source ? *source : *draft_.sources.find(key);
      simulator_.schedule_.wake(chunk_of(either.added.route.front()), {});
    }
    const state::Source* before = draft_.sources.find(key);
    if (before == nullptr || !source || before->added.route != source->added.route) {
      if (before != nullptr) put_all(state::with_clearing(draft_, *before, -1));
      if (source) put_all(state::with_clearing(draft_, *source, 1));
    }
    simulator_.footprints_.mark_stale(key);
    draft_.sources.set(key, std::move(source));
  }

  /// What an event does to the land at tick 0 is part of the starting map, so nothing that follows
  /// from it waits to settle.
  void join_starting_map() { simulator_.edited_start_ = draft_.tick == 0; }

  void put_all(std::vector<ChunkState> chunks) {
    for (ChunkState& chunk : chunks) simulator_.put(std::move(chunk));
  }

  [[nodiscard]] state::Stroke stroke_of(const auto& event) const {
    return state::stroke_of(spec_.grid, state::origins_of(spec_.grid, event), event.radius,
                            event.brush);
  }

  /// Calls `change(chunk, its items)`. No call sees what another has changed.
  template <class Items, class Change>
  void paint(const std::map<Chunk, Items>& by_chunk, Change change) {
    std::vector<ChunkState> chunks;
    chunks.reserve(by_chunk.size());
    for (const auto& [chunk, items] : by_chunk)
      change(chunks.emplace_back(draft_.copy_of(chunk)), items);
    put_all(std::move(chunks));
  }

  /// Pins cells to a member of a choice set or, without one, unpins them. They change without
  /// settling.
  void set_pins(std::size_t set, const state::Stroke& stroke, std::optional<std::uint8_t> member) {
    // Only a class can follow from a pin.
    if (!spec_.classes.empty()) join_starting_map();
    if (!member) simulator_.follow_maps();
    evaluate::Evaluator evaluator(draft_);
    paint(stroke, [&](ChunkState& chunk, const std::vector<state::BrushCell>& cells) {
      state::Choices stored = chunk.choices(set);
      if (!member && !stored.pins) return;
      const SharedPlane<std::uint8_t> winners =
          member ? nullptr : evaluator.winners(set, chunk.chunk);
      auto pins = copy_of(stored.pins);
      auto current = copy_of(evaluator.choices(set, chunk.chunk));
      auto candidates = copy_of(stored.candidates);
      auto ticks = copy_of(stored.candidate_ticks);
      for (const state::BrushCell& brushed : cells) {
        const std::size_t i = index_in_chunk(brushed.cell);
        if (!member && pins->data()[i] == 0) continue;
        pins->data()[i] = member ? static_cast<std::uint8_t>(*member + 1) : 0;
        current->data()[i] = member ? *member : winners->data()[i];
        candidates->data()[i] = 0;
        ticks->data()[i] = 0;
      }
      update_plane(stored.pins, std::move(pins));
      update_plane(stored.current, std::move(current), evaluator.default_choices(set, chunk.chunk));
      update_plane(stored.candidates, std::move(candidates));
      update_plane(stored.candidate_ticks, std::move(ticks));
      chunk.set_choices(set, std::move(stored));
    });
  }

  /// `entry` is as the plane of claims holds it.
  void set_claims(const std::string& name, const state::Stroke& stroke, int entry) {
    const std::size_t layer = index_of(spec_.layers, "layer", name);
    join_starting_map();
    paint(stroke, [&](ChunkState& chunk, const std::vector<state::BrushCell>& cells) {
      auto claims = copy_of(chunk.claims_on(layer));
      for (const state::BrushCell& brushed : cells)
        claims->data()[index_in_chunk(brushed.cell)] = static_cast<std::uint16_t>(entry);
      state::set_entry(chunk.claims, {layer, std::move(claims)});
    });
  }

  /// Lays the event's edges or, with a mode, clears them.
  void set_edges(const auto& event, std::optional<ClearMode> mode) {
    const std::size_t kind = index_of(spec_.edges, "edge", event.kind);
    const EdgeInfo& info = spec_.edges[kind];
    const bool overrules = mode == ClearMode::remove && info.has_rule();
    const std::vector<Edge> edges =
        state::select_edges(spec_.grid, info, event.along, event.between, event.around);
    join_starting_map();
    paint(state::ends_of(spec_.grid, info.shape, edges),
          [&](ChunkState& chunk, const std::vector<state::EdgeEnd>& ends) {
            auto laid = copy_of(chunk.edge(kind).laid);
            auto cleared = copy_of(chunk.edge(kind).cleared);
            for (const auto [cell, directions] : ends) {
              set_bits(laid->data()[index_in_chunk(cell)], directions, !mode);
              set_bits(cleared->data()[index_in_chunk(cell)], directions, overrules);
            }
            state::set_entry(chunk.edges, {kind, std::move(laid), std::move(cleared)});
          });
  }

  /// `regrows_at` is a tick, or 0 for never. It replaces any earlier one.
  void set_removed(const auto& event, bool removed, std::uint64_t regrows_at) {
    const std::size_t scatter = index_of(spec_.scatters, "scatter", event.scatter);
    const std::size_t i = index_in_chunk(event.at);
    ChunkState chunk = draft_.copy_of(chunk_of(event.at));
    auto slots = copy_of(chunk.removed(scatter));
    set_bits(slots->data()[i], std::uint64_t{1} << event.slot, removed);
    state::set_entry(chunk.removed_scatter, {scatter, std::move(slots)});
    const state::Regrowth& waiting = state::find_entry(chunk.regrowth, {scatter, event.slot});
    if (data_or_zeros(waiting.plane)[i] != regrows_at) {
      auto ticks = copy_of(waiting.plane);
      ticks->data()[i] = regrows_at;
      state::set_entry(chunk.regrowth, {scatter, event.slot, std::move(ticks)});
    }
    simulator_.put(std::move(chunk));
  }

  template <class Mask>
  static void set_bits(Mask& mask, Mask bits, bool on) {
    mask = static_cast<Mask>(on ? mask | bits : mask & ~bits);
  }

  /// Before a value's first edit, switches to a plan that reads the edits of that value.
  void plan_for_edit(std::size_t editable) {
    std::set<std::size_t> edited = draft_.plan->edited();
    edited.insert(editable);
    simulator_.follow_maps();
    const std::shared_ptr<const state::Plan> before = draft_.plan;
    evaluate::plan_for_edits(draft_, edited);
    simulator_.schedule_.listen(draft_);
    // A resistance that was fixed may now change, so every footprint has to start tracking it.
    const auto cost_key = [](const recipe::Graph& graph, std::size_t layer) {
      return graph.nodes[graph.layers[layer].cost].key;
    };
    for (std::size_t layer = 0; layer < spec_.layers.size(); ++layer) {
      if (cost_key(before->graph(), layer) == cost_key(draft_.graph(), layer)) continue;
      simulator_.schedule_.forget_costs();
      draft_.sources.for_each([&](const state::Source& source) {
        simulator_.footprints_.mark_stale(state::source_key(source.added.options.id));
      });
      return;
    }
  }

  Simulator& simulator_;
  State& draft_;
  const recipe::Spec& spec_;
};

void Simulator::apply(const Event& event) { std::visit(EventHandler(*this), event); }

}  // namespace ecotone::detail::tick
