#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ecotone/changes.hpp"
#include "ecotone/event.hpp"
#include "ecotone/patch.hpp"
#include "ecotone/recipe.hpp"
#include "ecotone/runtime.hpp"
#include "ecotone/world_view.hpp"

namespace ecotone {

class VisibleCells;

struct WorldOptions {
  /// The recipe's seed unless set.
  std::optional<std::uint64_t> seed{};
  Inputs inputs{};
  Runtime runtime{};
};

/// A living world. Every call is safe from any thread; steps, restores and recipe changes run one
/// at a time. Events are checked at once, and apply in call order when the next step starts.
class World final : public WorldView {
 public:
  /// Throws if no map meets the recipe's requirements in `[world] tries`.
  explicit World(const Recipe& recipe, WorldOptions options = {});
  /// A second world that continues from the snapshot, for example to let an AI try out a move. It
  /// shares memory and threads with the first.
  explicit World(const Snapshot& snapshot);
  World(World&&) noexcept;
  World& operator=(World&&) noexcept;
  ~World() override;

  /// These return the source's id.
  std::string add_source(const std::string& kind, Cell at, const SourceOptions& options = {});
  std::string add_route(const std::string& kind, std::vector<Cell> waypoints,
                        const SourceOptions& options = {});
  void move_source(const std::string& id, Cell to);
  void remove_source(const std::string& id);
  void pulse(const std::string& kind, Cell at, const SourceOptions& options = {});
  /// Queues a `SetVariable`, so reads show the new value after the next step.
  void set_variable(const std::string& name, float amount);

  /// Queues any event for the next step. Returns the id of the source that it concerns, if any.
  std::string queue(Event event);
  /// Queues an event for a tick whose step has not begun.
  std::string queue(TimedEvent event);
  /// Whether a source with this id exists once the events for the next step have applied.
  [[nodiscard]] bool has_source(const std::string& id) const;

  /// Runs that many ticks; 0 only applies the events that are due. A tick that `step_for` began
  /// counts as the first, and 0 leaves it unfinished. If a tick throws, the world stays at the one
  /// before, and the next step reports the changes up to it.
  Changes step(std::uint64_t ticks = 1);
  /// Works on one tick for about this long, and returns its changes once it has finished. Events
  /// queued meanwhile go to the tick after.
  std::optional<Changes> step_for(std::chrono::microseconds budget);
  /// Chunks that the next tick has to look at. A world at rest has none.
  [[nodiscard]] std::size_t awake_chunks() const;

  /// Fog of war. These take effect at once. Fog is in snapshots and saves but not in the state
  /// hash, so each peer may track only its own player's.
  ///
  /// The player now sees exactly these cells. Those that leave sight are remembered as they are.
  void set_visible_cells(int player, std::span<const Cell> cells);
  /// Makes unseen cells explored, as a traded map does. It does not refresh explored ones.
  void explore(int player, std::span<const Cell> cells);
  /// Makes every cell unseen again, and forgets all.
  void reset_fog(int player);

  [[nodiscard]] Snapshot snapshot() const override;
  /// Goes back, or forward, to a snapshot, with the events that were queued then.
  Changes restore(const Snapshot& snapshot);

  /// Takes a changed recipe on the same grid. Keeps the seed, the tick, all that has happened, and
  /// the overrides and inputs that this world was given; the recipe's own overrides and `inputs`
  /// replace those. Throws, with a list, if the change would discard something.
  Changes apply_recipe(const Recipe& recipe, Inputs inputs = {}, const PatchOptions& options = {});

 private:
  friend void reveal(World& world, int player, const VisibleCells& cells);

  class Impl;
  [[nodiscard]] std::shared_ptr<const detail::state::State> state() const override;

  std::unique_ptr<Impl> impl_;
};

}  // namespace ecotone
