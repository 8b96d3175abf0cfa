#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "state/event_queue.hpp"
#include "tick/placements.hpp"
#include "tick/plane_pool.hpp"
#include "tick/schedule.hpp"

namespace ecotone::detail::tick {

/// Makes the next state from the last. A step is a row of stages, each a list of small jobs, so it
/// can stop between any two jobs and go on later. If it throws, make a new ticker.
class Ticker {
 public:
  using Clock = std::chrono::steady_clock;

  struct Result {
    state::State state;
    std::size_t events_applied = 0;
    std::vector<std::string> dropped_events;
  };

  explicit Ticker(const state::State& state);
  /// Wakes what differs between two states of one generated world that have the same push shifts,
  /// and whose plans read the same edits. Not during a step.
  void jump(const state::State& from, const state::State& to);

  /// Without `passes_time`, the step only applies the events.
  void begin(const state::State& state, std::shared_ptr<const state::EventQueue::Batch> events,
             bool passes_time);
  /// Does at least one job. Gives the result once there are none left.
  std::optional<Result> work(std::optional<Clock::time_point> deadline);

  [[nodiscard]] bool busy() const { return stage_ != Stage::idle; }
  [[nodiscard]] std::size_t awake_chunks() const { return schedule_.awake().size(); }
  [[nodiscard]] bool at_rest() const { return awake_chunks() == 0 && !placements_.any_stale(); }

  /// The state in which every cell has the biome that its rules, or its pin, give now.
  [[nodiscard]] state::State settled_at_once(const state::State& state);

 private:
  enum class Stage : std::uint8_t {
    events,
    follow_events,
    commit_followed,
    review_costs,
    flood,
    stamp,
    update_layers,
    commit_layers,
    classify,
    commit_classified,
    idle,
  };

  /// One active's part in a stage, and what came of it.
  struct Job {
    ActiveChunk* active = nullptr;
    std::optional<state::ChunkState> next{};
    recipe::StateParts moved{};
    bool classified = false;
    state::LayerSet saturated{};
    std::vector<std::uint64_t> disturbed_sources{};
  };

  std::size_t enter(Stage stage);
  [[nodiscard]] Stage next_stage() const;
  bool start_over_if_saturated();
  void run_jobs(std::size_t count);
  void run_job(std::size_t index);
  template <class Wanted>
  std::size_t list_sites(Wanted wanted);

  void apply(const AddSource& event);
  void apply(const ChangeSource& event);
  void apply(const RemoveSource& event);
  template <class Brush>
  void apply(const Brush& event);
  void place(const std::string& id, std::shared_ptr<const state::Source> source);
  void adopt_plan(const evaluate::Plan& before, const state::State& now);

  void update(Job& job);
  void classify(Job& job, int settle);
  void commit(Job& job);
  void follow_events_now();
  [[nodiscard]] bool biomes_follow_events() const;
  Result finish();

  Schedule schedule_;
  Placements placements_;
  PlanePool pool_;

  /// Where the step began.
  state::State start_;
  state::State draft_;
  std::shared_ptr<const state::EventQueue::Batch> events_;
  std::vector<std::string> dropped_events_;
  /// The layers in which a pulse or a target of this step did not fit.
  state::LayerSet saturated_;
  bool passes_time_ = false;
  /// An edit at tick 0 is part of the starting map, so its biomes do not wait to settle.
  bool edited_start_ = false;
  state::LayerSet layers_due_;

  Stage stage_ = Stage::idle;
  std::vector<Job> jobs_;
  std::size_t jobs_done_ = 0;
  std::size_t job_count_ = 0;
};

}  // namespace ecotone::detail::tick
