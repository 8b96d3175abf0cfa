#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "state/difference.hpp"
#include "state/event_queue.hpp"
#include "tick/footprints.hpp"
#include "tick/plane_pool.hpp"
#include "tick/schedule.hpp"

namespace ecotone::detail::tick {

/// Computes the next state from the current one. A step is a sequence of stages, each a list of
/// small jobs, so it can pause between any two jobs. After it throws, make a new simulator.
class Simulator {
 public:
  using Clock = std::chrono::steady_clock;

  struct Result {
    State state;
    std::size_t events_applied = 0;
    std::vector<std::string> dropped_events;
  };

  explicit Simulator(const State& state);
  /// Switches to another state between steps, and wakes what differs. The two states must have the
  /// same generator, push shifts and edited values.
  void jump(const State& from, const State& to);

  /// Without `passes_time`, the step only applies the events.
  void begin(const State& state, std::shared_ptr<const state::EventQueue::Batch> events,
             bool passes_time);
  /// Does at least one job. Gives the result once there are none left.
  std::optional<Result> work(std::optional<Clock::time_point> deadline);

  [[nodiscard]] bool busy() const { return stage_ != Stage::idle; }
  [[nodiscard]] std::size_t awake_chunks() const { return schedule_.awake().size(); }
  [[nodiscard]] bool at_rest() const { return awake_chunks() == 0 && !footprints_.any_stale(); }

  /// The first tick at which a removed item may come back.
  [[nodiscard]] std::optional<std::uint64_t> next_regrowth() const;

  /// The state in which every cell has the biome and classes that its rules, or its pins, give now.
  [[nodiscard]] State settled_at_once(const State& state);

 private:
  /// Each pair of a classify and a commit stage runs once for each choice set, in the graph's
  /// order. So a class sees the sets that it reads as they are in this tick, in every chunk.
  enum class Stage : std::uint8_t {
    events,
    classify_after_events,
    commit_after_events,
    review_costs,
    flood,
    stamp,
    update_layers,
    commit_layers,
    classify,
    commit_classified,
    drive_variables,
    idle,
  };

  /// The work of one stage on one chunk, and its result.
  struct Job {
    ActiveChunk* active = nullptr;
    std::optional<ChunkState> next{};
    recipe::StateParts changed{};
    ChoiceSets classified{};
    LayerSet saturated{};
    std::vector<std::uint64_t> disturbed_sources{};
  };

  /// The choices that a change of variables turns. This work comes before any other job.
  struct Turn {
    State before;
    recipe::StateParts variables;
    /// How many of the graph's `choice_order` have begun, and the chunks of the last of those.
    std::size_t rounds = 0;
    std::vector<Chunk> chunks{};
    std::size_t done = 0;
  };

  Stage next_stage();
  std::size_t enter(Stage stage);
  [[nodiscard]] std::size_t jobs_left() const;
  bool start_over_if_saturated();
  void run_jobs(std::size_t count);
  void run_job(std::size_t index);
  template <class Wanted>
  std::size_t list_jobs(Wanted wanted);

  /// It has an overload for each event, in `apply_event.cpp`.
  class EventHandler;
  void apply(const Event& event);

  void update(Job& job);
  void classify(Job& job, std::size_t set, int settle);
  void commit(Job& job);
  /// Stores a changed chunk, and wakes whatever reads it.
  void put(ChunkState chunk);
  void note_change(Chunk chunk, const recipe::StateParts& parts, ChoiceSets classified = {});
  /// Brings the draft's whole-map results up to date, and wakes whatever reads those that change.
  void follow_maps();
  /// Replaces the draft's variables, and begins a `Turn`.
  void change_variables(state::VariableValues variables);
  void continue_turn(std::size_t chunks);
  [[nodiscard]] std::size_t round_set() const { return draft_.graph().choice_order[round_]; }
  void note_regrowth(Chunk chunk, std::uint64_t tick);
  void note_regrowth(const ChunkState& chunk);
  void regrow();
  void follow_events_now();
  [[nodiscard]] bool biomes_follow_events() const;
  Result finish();

  Schedule schedule_;
  SourceFootprints footprints_;
  PlanePool pool_;
  /// When to look at which chunk's regrowth. Some entries may be out of date.
  std::set<std::pair<std::uint64_t, Chunk>> regrowths_;

  /// The state before the step, and the one being made.
  State start_;
  State draft_;
  /// What has changed in the draft since its maps were last brought up to date.
  state::Difference unfollowed_;
  std::shared_ptr<const state::EventQueue::Batch> events_;
  std::vector<std::string> dropped_events_;
  /// The layers in which a pulse or a target overflowed during this step.
  LayerSet saturated_;
  bool passes_time_ = false;
  /// An edit at tick 0 is part of the starting map, so its biomes do not wait to settle.
  bool edited_start_ = false;
  LayerSet layers_due_;

  Stage stage_ = Stage::idle;
  /// The place in the graph's `choice_order` that the classify stages have reached.
  std::size_t round_ = 0;
  std::optional<Turn> turn_;
  std::vector<Job> jobs_;
  std::size_t jobs_done_ = 0;
  std::size_t job_count_ = 0;
};

}  // namespace ecotone::detail::tick
