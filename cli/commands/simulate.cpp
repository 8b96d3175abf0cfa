#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <optional>

#include "command.hpp"
#include "ecotone/scenario.hpp"
#include "outputs.hpp"
#include "parse.hpp"
#include "summary.hpp"
#include "world_arguments.hpp"

namespace ecotone::cli {
namespace {

constexpr std::uint64_t default_frames = 60;

/// Steps take many ticks at once, since each ends by listing its changes, but not so many that
/// progress stands still.
std::uint64_t next_batch(std::uint64_t ticks, std::chrono::steady_clock::duration took) {
  using namespace std::chrono_literals;
  if (took > 1s) return std::max<std::uint64_t>(1, ticks / 2);
  return took < 300ms ? std::max(ticks, 2 * ticks) : ticks;
}

class SimulateCommand final : public Command {
 public:
  Syntax syntax() override {
    using Text = const std::string&;
    const Options own{
        {"--ticks", "N", "How many more ticks to run",
         [this](Text text) { ticks_ = parse_number(text); }, Times::once},
        {"--scenario", "FILE", "Events to play; a save takes them up at its own tick",
         [this](Text text) { scenario_file_ = text; }},
        {"--frame-ticks", "N",
         fmt::format("Ticks between a GIF's frames; by default it has about {}", default_frames),
         [this](Text text) { frame_ticks_ = parse_number(text, 1); }},
    };
    return {.name = "simulate",
            .summary = "Run a world's influence for some ticks, and write it out",
            .examples = {"living --scenario war.toml --ticks 200 -o war.gif -o war.ecotone",
                         "war.ecotone --scenario war.toml --ticks 100 --layer decay -o decay.png",
                         "war.ecotone --recipe patched.toml --ticks 50 --json"},
            .options = joined({own, outputs_.options(), world_.options()})};
  }

  void run(Console& console) override {
    if (scenario_file_) {
      scenario_ = Scenario::load(parse_path(*scenario_file_));
      outputs_.protect(parse_path(*scenario_file_));
    }
    World world = outputs_.open(world_, summary_reads(world_, outputs_), console);
    if (scenario_) check_scenario(*scenario_, world, console);
    play(world, console);
    outputs_.write(world, summary(world, world_, outputs_, console), console);
  }

 private:
  /// Checks every event, also when no tick runs. A save cannot tell whether it has played the
  /// earlier ones or the scenario is new to it, so the user is told.
  static void check_scenario(const Scenario& scenario, World& world, Console& console) {
    const std::size_t skipped = scenario.queue(world, 0);
    if (skipped == 0) return;
    const std::size_t all = scenario.events().size();
    console.report(
        "note",
        fmt::format("skipped {} of the scenario's events ({} of {}): they lie before tick {}, "
                    "where the save goes on, and count as played",
                    skipped == all ? "all" : "some", skipped, all, world.tick()));
  }

  [[nodiscard]] std::uint64_t ticks_per_frame() const {
    if (!outputs_.animated()) return ticks_;
    return frame_ticks_.value_or((ticks_ - 1) / default_frames + 1);
  }

  void play(World& world, Console& console) {
    const std::uint64_t frame = ticks_per_frame();
    std::uint64_t batch = 1;
    for (std::uint64_t done = 0; done < ticks_;) {
      console.show_progress("simulating", static_cast<double>(done) / static_cast<double>(ticks_));
      if (done % frame == 0) outputs_.add_frame(world);
      const std::uint64_t ticks = std::min({batch, ticks_ - done, frame - done % frame});
      batch = next_batch(ticks, advance(world, ticks, console));
      done += ticks;
    }
  }

  /// Returns how long the ticks took.
  std::chrono::steady_clock::duration advance(World& world, std::uint64_t ticks, Console& console) {
    const Snapshot before = world.snapshot();
    queue_events(world, ticks);
    const auto start = std::chrono::steady_clock::now();
    try {
      for (const std::string& cause : world.step(ticks).dropped_events) {
        console.report("warning", "dropped an event: " + cause);
      }
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::limit) throw;
      stop_at_limit(world, before, error, console);
    }
    return std::chrono::steady_clock::now() - start;
  }

  [[noreturn]] void stop_at_limit(World& world, const Snapshot& before, const Error& limit,
                                  Console& console) {
    const std::uint64_t reached = world.tick();
    if (scenario_ && !world.queued_events().empty()) {
      // A resumed save queues the scenario's later events itself, so it must not hold them.
      world.restore(before);
      queue_events(world, reached - before.tick());
      if (reached > before.tick()) world.step(reached - before.tick());
    }
    // The run has failed, and its retry must start where this one did.
    const std::string kept =
        outputs_.replaces_input_save()
            ? fmt::format("; '{}' is unchanged: to keep the ticks so far, save under another name",
                          world_.name)
            : "";
    outputs_.keep_only_new_saves();
    outputs_.write(world, world_.json ? "" : outputs_.report(), console);
    throw Error(ErrorKind::limit,
                fmt::format("stopped at tick {}: {}{}", reached, limit.cause(), kept));
  }

  void queue_events(World& world, std::uint64_t ticks) const {
    if (scenario_) scenario_->queue(world, ticks);
  }

  WorldArguments world_;
  Outputs outputs_;
  std::uint64_t ticks_ = 0;
  std::optional<std::uint64_t> frame_ticks_;
  std::optional<std::string> scenario_file_;
  std::optional<Scenario> scenario_;
};

const bool simulate_registered = register_command(std::make_unique<SimulateCommand>());

}  // namespace
}  // namespace ecotone::cli
