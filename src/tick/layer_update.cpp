#include <algorithm>

#include "tick/chunk_update.hpp"

namespace ecotone::detail::tick {
namespace {

class LayerUpdate {
 public:
  LayerUpdate(const State& state, ActiveChunk& active, PlanePool& pool)
      : state_(state),
        generator_(*state.generator),
        graph_(state.graph()),
        active_(active),
        pool_(pool),
        work_(*active.workspace),
        now_(state.at(active.chunk)),
        on_map_(region_of(generator_.spec.grid, active.chunk)),
        evaluator_(state) {
    evaluator_.focus(active.chunk, now_, work_.held);
    if (work_.ring.empty()) work_.ring = slices_of(generator_.spec.grid, on_map_, 1);
    around_.reserve(work_.ring.size());
    for (const ChunkSlice& slice : work_.ring) around_.push_back(&state.at(slice.chunk));
    for (std::size_t i = 0; i < around_.size(); ++i) {
      for (const state::Push& push : around_[i]->pushes)
        influence::Halo::fetch(work_.ring[i], push.plane->data());
    }
    if (std::exchange(active.due.links, {}).any()) work_.links.clear();
  }

  bool run(std::size_t layer, ChunkState& next) {
    if (!active_.due.targets[layer]) apply_target_changes(layer);
    std::erase_if(work_.target_changes,
                  [&](const TargetChange& change) { return change.stamp.layer == layer; });
    const bool keep_targets = !active_.due.targets[layer] || sum_targets(layer) > few_cells;
    const LayerInfo& info = generator_.spec.layers[layer];
    bool changed = false;
    for (const int owner : owners_present(layer)) {
      const SharedPlane<std::int32_t>& push = now_.push(layer, owner);
      const SharedPlane<std::int32_t>& target = work_.targets.push(layer, owner);
      influence::Halo halo;
      for (std::size_t i = 0; i < around_.size() && info.spread > 0; ++i) {
        if (const auto& plane = around_[i]->push(layer, owner))
          halo.take(work_.ring[i], on_map_, plane->data());
      }
      const bool nothing_here = !push && halo.empty();
      if (nothing_here && !target) continue;
      const bool spreads = info.spread > 0 && !nothing_here;
      auto plane = spare_ ? std::move(spare_) : pool_.take();
      spare_ = pool_.take();
      influence::diffuse({.layer = &info,
                          .shape = generator_.spec.grid.shape(),
                          .on_map = on_map_,
                          .push = data_or_zeros(push),
                          .target = data_or_zeros(target),
                          .halo = spreads ? &halo : nullptr,
                          .links = spreads ? links(layer) : nullptr,
                          .upcoming = upcoming(layer)},
                         generator_.simd, plane->data());
      changed = next.set_push(layer, owner, std::move(plane)) || changed;
    }
    active_.due.targets[layer] = !keep_targets;
    if (!keep_targets) drop_targets(layer);
    if (changed && !generator_.spec.grid.finite()) next.cause = cause_after(layer, next.cause);
    return changed;
  }

  [[nodiscard]] LayerSet saturated() const { return saturated_; }

 private:
  /// Targets summed from no more cells than this are quicker to sum again than to keep.
  static constexpr std::size_t few_cells = 1500;

  /// The next layer's planes, or after the last layer the first of the chunk to the east; and one
  /// plane that the biome rules will read.
  influence::Upcoming upcoming(std::size_t layer) {
    const auto cells = [&](const ChunkState& chunk, std::size_t of_layer) {
      const SharedPlane<std::int32_t>& plane = chunk.push(of_layer, nobody);
      return plane ? plane->data() : nullptr;
    };
    const ChunkState& east = *around_[std::min(around_.size() / 2 + 1, around_.size() - 1)];
    // From the back, since the first is the generated biomes, which are a quarter of the size.
    const void* held = ++held_fetched_ < work_.held.size()
                           ? work_.held[work_.held.size() - held_fetched_].second.get()
                           : nullptr;
    const bool last = layer + 1 == graph_.layers.size();
    return {.push = last ? cells(east, 0) : cells(now_, layer + 1),
            .target = cells(work_.targets, layer + 1),
            .result = spare_->data(),
            .other = static_cast<const std::int32_t*>(held)};
  }

  /// Call it only after a push has changed. Other updates run or not depending on which chunks
  /// are awake, and the result must not depend on that.
  [[nodiscard]] PushCause cause_after(std::size_t layer, PushCause before) const {
    const auto pushes_here = [&](const Stamp& stamp) {
      return stamp.layer == layer && stamp.contribution.slice.has_weight();
    };
    if (before == PushCause::source || std::ranges::any_of(active_.stamps, pushes_here))
      return PushCause::source;
    const auto played_on = [](const ChunkState* chunk) {
      return chunk->cause == PushCause::source || !chunk->edits.empty() || chunk->pins ||
             !chunk->class_pins.empty() || !chunk->edges.empty() || !chunk->claims.empty();
    };
    const bool on_its_own = work_.fed[layer] && std::ranges::none_of(around_, played_on);
    return on_its_own ? PushCause::feedback : before;
  }

  /// The feed in the layer's current units, within `limits::strength`.
  SharedPlane<float> scaled_feed(std::size_t layer) {
    SharedPlane<float> fed = evaluator_.fed(layer, active_.chunk);
    if (recipe::most_push_shift(generator_.spec.layers[layer]) == 0) return fed;
    const double scale = state_.push_scale(layer);
    auto scaled = copy_of(fed);
    for (float& cell : scaled->cells())
      cell = formula::canonical(std::clamp(cell / scale, -limits::strength, limits::strength));
    return scaled;
  }

  void drop_targets(std::size_t layer) {
    std::erase_if(work_.targets.pushes,
                  [&](const state::Push& target) { return target.index == layer; });
  }

  const std::vector<int>& owners_present(std::size_t layer) {
    owners_.assign(1, nobody);
    if (generator_.spec.layers[layer].owners == 0) return owners_;
    for (const state::Push& target : work_.targets.pushes_on(layer))
      owners_.push_back(target.owner);
    for (const ChunkState* chunk : around_) {
      for (const state::Push& push : chunk->pushes_on(layer)) owners_.push_back(push.owner);
    }
    sort_unique(owners_);
    return owners_;
  }

  /// Sets a target to the sum of `start` and `contributions_`.
  void set_target(std::size_t layer, int owner, const SharedPlane<std::int32_t>& start) {
    auto target = pool_.take();
    if (influence::sum_contributions(data_or_zeros(start), contributions_, generator_.simd,
                                     target->data())) {
      saturated_.set(layer);
      work_.saturated.set(layer);
    }
    work_.targets.set_push(layer, owner, std::move(target));
  }

  void apply_target_changes(std::size_t layer) {
    owners_.clear();
    for (const TargetChange& change : work_.target_changes) {
      if (change.stamp.layer == layer) owners_.push_back(change.stamp.owner);
    }
    sort_unique(owners_);
    for (const int owner : owners_) {
      contributions_.clear();
      for (const TargetChange& change : work_.target_changes) {
        if (change.stamp.layer == layer && change.stamp.owner == owner)
          contributions_.push_back(change.stamp.contribution);
      }
      set_target(layer, owner, work_.targets.push(layer, owner));
    }
  }

  /// Returns the number of cells that were summed.
  std::size_t sum_targets(std::size_t layer) {
    drop_targets(layer);
    work_.saturated.reset(layer);
    std::size_t cells = 0;
    owners_.assign(1, nobody);
    for (const Stamp& stamp : active_.stamps) {
      if (stamp.layer == layer && stamp.owner != owners_.back()) owners_.push_back(stamp.owner);
    }
    sort_unique(owners_);
    const formula::NodeId feed = graph_.layers[layer].fed;
    const bool fed_here = evaluator_.version(graph_.dependencies[feed], active_.chunk) != 0;
    const SharedPlane<float> fed = fed_here ? scaled_feed(layer) : nullptr;
    work_.fed[layer] = !same_cells<float>(fed, nullptr);
    for (const int owner : owners_) {
      contributions_.clear();
      if (owner == nobody && work_.fed[layer]) {
        const Region cells_fed{0, 0, on_map_.width, on_map_.height};
        contributions_.push_back(
            {{active_.chunk, cells_fed, fed->data(), chunk_side}, 1, limits::strength});
      }
      for (const Stamp& stamp : active_.stamps) {
        if (stamp.layer == layer && stamp.owner == owner)
          contributions_.push_back(stamp.contribution);
      }
      if (contributions_.empty()) continue;
      for (const influence::Contribution& contribution : contributions_)
        cells += contribution.slice.cells.area();
      set_target(layer, owner, nullptr);
    }
    // A feed that adds nothing still takes work to compute.
    return cells + (fed_here ? few_cells + 1 : 0);
  }

  const influence::Links* links(std::size_t layer) {
    const formula::NodeId blocked = graph_.layers[layer].blocked;
    const formula::NodeId barriers = graph_.layers[layer].barriers;
    const std::uint64_t key = hash_of(graph_.nodes[blocked].key, graph_.nodes[barriers].key);
    for (const auto& [known, made] : work_.links) {
      if (known == key) return made.get();
    }
    const bool never_blocked = graph_.nodes.constant_value(blocked) == 0.0F;
    auto made = std::make_unique<influence::Links>();
    for (const ChunkSlice& slice : work_.ring) {
      made->open(slice, never_blocked
                            ? nullptr
                            : evaluator_.values(graph_.layers[layer].cost, slice.chunk)->data());
    }
    if (!graph_.nodes.constant_value(barriers))
      made->cut(generator_.spec.grid.shape(), on_map_, evaluator_.borrow(barriers, active_.chunk));
    if (made->complete()) {
      made = nullptr;
    } else {
      made->count_neighbours(generator_.spec.grid.shape(), on_map_);
    }
    return work_.links.emplace_back(key, std::move(made)).second.get();
  }

  const State& state_;
  const state::Generator& generator_;
  const recipe::Graph& graph_;
  ActiveChunk& active_;
  PlanePool& pool_;
  Workspace& work_;
  const ChunkState& now_;
  const Region on_map_;
  evaluate::Evaluator evaluator_;
  /// The state of each slice of the ring.
  std::vector<const ChunkState*> around_;
  std::shared_ptr<Plane<std::int32_t>> spare_;
  std::size_t held_fetched_ = 0;
  LayerSet saturated_;
  std::vector<int> owners_;
  std::vector<influence::Contribution> contributions_;
};

}  // namespace

recipe::StateParts update_layers(const State& state, LayerSet layers, ActiveChunk& active,
                                 PlanePool& pool, ChunkState& next, LayerSet& saturated) {
  recipe::StateParts changed;
  if (layers.none()) return changed;
  LayerUpdate update(state, active, pool);
  for (std::size_t layer = 0; layer < state.spec().layers.size(); ++layer) {
    if (layers[layer]) changed[recipe::push_part(layer)] = update.run(layer, next);
  }
  active.due.pushes &= ~layers;
  saturated |= update.saturated();
  return changed;
}

}  // namespace ecotone::detail::tick
