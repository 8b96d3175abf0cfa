#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <variant>

#include "base/fail.hpp"
#include "evaluate/generate.hpp"
#include "influence/fixed_point.hpp"
#include "state/chunk_state.hpp"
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
      const recipe::Dependency& cost = graph.dependencies[layer.cost];
      return cost.reads(recipe::biome_part) || cost.reads_followed_maps();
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
    simulator_.edited_start_ = draft_.tick == 0;
    if (!draft_.plan->edited().contains(editable)) plan_for_edit(editable);
    paint(event.at, event.radius, [&](ChunkState& chunk, const std::vector<Cell>& cells) {
      auto covers = copy_of(chunk.edit(editable).cover);
      auto additions = copy_of(chunk.edit(editable).addition);
      for (const Cell cell : cells) {
        float& cover = covers->data()[index_in_chunk(cell)];
        float& addition = additions->data()[index_in_chunk(cell)];
        const double weight = influence::weight_at(
            event.falloff, spec_.grid.distance(event.at, cell) / (event.radius + 1));
        const double kept = event.mode == EditMode::set ? 1 - weight : 1;
        const bool erase = event.mode == EditMode::erase;
        cover = erase ? 0 : formula::canonical(1 - (1 - double{cover}) * kept);
        addition = erase ? 0 : formula::canonical(addition * kept + event.amount * weight);
      }
      state::set_entry(chunk.edits, {editable, std::move(covers), std::move(additions)});
    });
  }

  void operator()(const Pin& event) {
    const std::size_t biome = index_of(spec_.biomes, "biome", event.biome);
    set_pins(event.at, event.radius, static_cast<std::uint8_t>(biome));
  }

  void operator()(const Unpin& event) { set_pins(event.at, event.radius, std::nullopt); }

  void operator()(const SetVariable& event) {
    State changed{.generator = draft_.generator,
                  .plan = draft_.plan,
                  .tick = draft_.tick,
                  .variables = draft_.variables};
    changed.set_variable(index_of(spec_.variables, "variable", event.name), event.amount);
    simulator_.change_variables(changed.driven_variables());
  }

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
    simulator_.footprints_.mark_stale(key);
    draft_.sources.set(key, std::move(source));
  }

  /// Calls `change(chunk, its cells within the radius)`. No call sees what another has changed.
  template <class Change>
  void paint(Cell centre, double radius, Change change) {
    std::map<Chunk, std::vector<Cell>> cells;
    for (const Cell cell : spec_.grid.range(centre, radius)) cells[chunk_of(cell)].push_back(cell);
    std::vector<ChunkState> chunks;
    chunks.reserve(cells.size());
    for (const auto& [chunk, inside] : cells)
      change(chunks.emplace_back(draft_.copy_of(chunk)), inside);
    for (ChunkState& chunk : chunks) simulator_.put(std::move(chunk));
  }

  /// Pins cells to a biome or, without one, unpins them. Their biomes change without settling.
  void set_pins(Cell centre, double radius, std::optional<std::uint8_t> biome) {
    if (!biome) simulator_.follow_maps();
    evaluate::Evaluator evaluator(draft_);
    paint(centre, radius, [&](ChunkState& chunk, const std::vector<Cell>& cells) {
      if (!biome && !chunk.pins) return;
      const SharedPlane<std::uint8_t> winners = biome ? nullptr : evaluator.winners(chunk.chunk);
      auto pins = copy_of(chunk.pins);
      auto biomes = copy_of(evaluator.biomes(chunk.chunk));
      auto candidates = copy_of(chunk.candidates);
      auto ticks = copy_of(chunk.candidate_ticks);
      for (const Cell cell : cells) {
        const std::size_t i = index_in_chunk(cell);
        if (!biome && pins->data()[i] == 0) continue;
        pins->data()[i] = biome ? static_cast<std::uint8_t>(*biome + 1) : 0;
        biomes->data()[i] = biome ? *biome : winners->data()[i];
        candidates->data()[i] = 0;
        ticks->data()[i] = 0;
      }
      update_plane(chunk.pins, std::move(pins));
      update_plane(chunk.biomes, std::move(biomes), evaluator.default_biomes(chunk.chunk));
      update_plane(chunk.candidates, std::move(candidates));
      update_plane(chunk.candidate_ticks, std::move(ticks));
    });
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
