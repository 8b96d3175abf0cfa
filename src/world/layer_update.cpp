#include "world/layer_update.hpp"

#include <algorithm>

namespace ecotone::detail {
namespace {

void sort_unique(std::vector<int>& owners) {
  std::sort(owners.begin(), owners.end());
  owners.erase(std::unique(owners.begin(), owners.end()), owners.end());
}

class LayerUpdate {
 public:
  LayerUpdate(const State& state, Site& site)
      : engine_(*state.engine),
        graph_(state.plan->graph()),
        site_(site),
        work_(*site.workspace),
        now_(state.at(site.chunk)),
        on_map_(region_of(engine_.spec.grid, site.chunk)),
        evaluator_(state) {
    evaluator_.focus(site.chunk, now_, work_.held);
    if (work_.ring.empty()) work_.ring = pieces_of(engine_.spec.grid, on_map_, 1);
    for (const Piece& piece : work_.ring) around_.push_back(&state.at(piece.chunk));
    if (std::exchange(site.due.links, {}).any()) work_.links.clear();
  }

  bool run(std::size_t layer, ChunkState& next) {
    if (site_.due.targets[layer]) sum_targets(layer);
    const LayerInfo& info = engine_.spec.layers[layer];
    bool changed = false;
    for (const int owner : owners_present(layer)) {
      const SharedPlane<std::int32_t>& push = now_.push(layer, owner);
      const SharedPlane<std::int32_t>& target = work_.targets.push(layer, owner);
      Halo halo;
      for (std::size_t i = 0; i < around_.size() && info.spread > 0; ++i) {
        if (const auto& plane = around_[i]->push(layer, owner))
          halo.take(work_.ring[i], on_map_, plane->data());
      }
      if (!push && !target && halo.empty()) continue;
      auto plane = new_plane<std::int32_t>();
      diffuse({.layer = &info,
               .shape = engine_.spec.grid.shape(),
               .on_map = on_map_,
               .push = data_or_zeros(push),
               .target = data_or_zeros(target),
               .halo = &halo,
               .links = info.spread > 0 ? links(layer) : nullptr},
              engine_.simd, plane->data());
      changed = next.set_push(layer, owner, std::move(plane)) || changed;
    }
    return changed;
  }

 private:
  const std::vector<int>& owners_present(std::size_t layer) {
    owners_.assign(1, nobody);
    if (engine_.spec.layers[layer].owners == 0) return owners_;
    for (const Push& target : work_.targets.pushes_on(layer)) owners_.push_back(target.owner);
    for (const ChunkState* chunk : around_) {
      for (const Push& push : chunk->pushes_on(layer)) owners_.push_back(push.owner);
    }
    sort_unique(owners_);
    return owners_;
  }

  void sum_targets(std::size_t layer) {
    site_.due.targets.reset(layer);
    std::erase_if(work_.targets.pushes, [&](const Push& target) { return target.layer == layer; });
    owners_.assign(1, nobody);
    for (const Stamp& stamp : site_.stamps) {
      if (stamp.layer == layer && stamp.owner != owners_.back()) owners_.push_back(stamp.owner);
    }
    sort_unique(owners_);
    const SharedPlane<float> fed = feed(layer);
    for (const int owner : owners_) {
      contributions_.clear();
      if (fed && owner == nobody) {
        contributions_.push_back(
            {{site_.chunk, {0, 0, on_map_.width, on_map_.height}, fed->data(), chunk_side}, 1});
      }
      for (const Stamp& stamp : site_.stamps) {
        if (stamp.layer == layer && stamp.owner == owner)
          contributions_.push_back(stamp.contribution);
      }
      if (contributions_.empty()) continue;
      auto target = new_plane<std::int32_t>();
      sum_contributions(data_or_zeros<std::int32_t>(nullptr), contributions_, engine_.simd,
                        target->data());
      work_.targets.set_push(layer, owner, std::move(target));
    }
  }

  /// Null where the land feeds as it did when generated.
  SharedPlane<float> feed(std::size_t layer) {
    const NodeId fed = graph_.layers[layer].fed;
    if (evaluator_.version(graph_.dependencies[fed], site_.chunk) == 0) return nullptr;
    SharedPlane<float> plane = evaluator_.values(fed, site_.chunk, Keep::no);
    return same_cells<float>(plane, nullptr) ? nullptr : plane;
  }

  const Links* links(std::size_t layer) {
    const NodeId blocked = graph_.layers[layer].blocked;
    const std::uint64_t key = graph_.nodes[blocked].key;
    for (const auto& [known, made] : work_.links) {
      if (known == key) return made.get();
    }
    const bool never_blocked = graph_.nodes.constant_value(blocked) == 0.0F;
    auto made = std::make_unique<Links>();
    for (const Piece& piece : work_.ring) {
      made->open(piece, never_blocked ? nullptr : evaluator_.values(blocked, piece.chunk)->data());
    }
    if (made->complete()) {
      made = nullptr;
    } else {
      made->count_neighbours(engine_.spec.grid.shape(), on_map_);
    }
    return work_.links.emplace_back(key, std::move(made)).second.get();
  }

  const Engine& engine_;
  const Graph& graph_;
  Site& site_;
  Workspace& work_;
  const ChunkState& now_;
  const Region on_map_;
  Evaluator evaluator_;
  /// The state of each piece of the ring.
  std::vector<const ChunkState*> around_;
  std::vector<int> owners_;
  std::vector<Contribution> contributions_;
};

}  // namespace

StateParts update_layers(const State& state, LayerSet layers, Site& site, ChunkState& next) {
  StateParts moved;
  if (layers.none()) return moved;
  LayerUpdate update(state, site);
  for (std::size_t layer = 0; layer < state.engine->spec.layers.size(); ++layer) {
    if (layers[layer]) moved[push_part(layer)] = update.run(layer, next);
  }
  site.due.pushes &= ~layers;
  return moved;
}

}  // namespace ecotone::detail
