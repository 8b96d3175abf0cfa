#include <chrono>
#include <exception>

#include "describe.hpp"
#include "ecotone/save.hpp"
#include "ecotone/scenario.hpp"
#include "ecotone/threads.hpp"
#include "objects.hpp"
#include "time_share.hpp"

namespace ecotone::godot {
namespace {

using Bytes = std::span<const std::byte>;

/// Runs `action`, and returns why it failed, or nothing.
template <class Action>
std::string failure_of(Action action) {
  try {
    action();
    return "";
  } catch (const std::exception& error) {
    return error.what();
  }
}

template <class Make>
WorldObject try_world(Make make) {
  WorldObject result;
  result.error = failure_of([&] { result.running = std::make_unique<Stepper>(make()); });
  return result;
}

Runtime runtime_with(unsigned threads) { return {.threads = has_threads() ? threads : 1}; }

WorldObject create(const RecipeObject& recipe, std::optional<std::int64_t> seed,
                   const Dictionary& inputs, std::uint8_t threads) {
  return try_world([&] {
    WorldOptions options{.inputs = read_inputs(inputs), .runtime = runtime_with(threads)};
    if (seed) options.seed = static_cast<std::uint64_t>(*seed);
    return World(recipe.get(), std::move(options));
  });
}

std::string queue(Live self, const Dictionary& entries) {
  ScriptEvent read = read_event(entries);
  if (!read.tick) return self.get().queue(std::move(read.event));
  return self.get().queue(TimedEvent{*read.tick, std::move(read.event)});
}

std::vector<std::byte> encode(const std::vector<Dictionary>& events) {
  std::vector<TimedEvent> timed;
  for (const Dictionary& entries : events) {
    ScriptEvent read = read_event(entries);
    if (!read.tick) refuse("an event needs a \"tick\" to be turned into bytes");
    timed.push_back({*read.tick, std::move(read.event)});
  }
  return encode_events(timed);
}

void declare_lifetime(Class<WorldObject>& world) {
  world.static_method("create(recipe, seed, inputs, threads)", "A null seed is the recipe's.",
                      create);
  world.static_method(
      "from_bytes(bytes, threads, usual_overrides)", "Opens a save.",
      [](Bytes bytes, std::uint8_t threads, const std::vector<std::string>& usual) {
        return try_world([&] { return load_from_bytes(bytes, runtime_with(threads), usual); });
      });
  world.static_method(
      "from_snapshot(snapshot)", "A second world that continues from that snapshot.",
      [](const SnapshotObject& moment) { return try_world([&] { return World(moment.get()); }); });
  world.method("get_error()", "Why it could not be made.", [](Live self) { return self.error; });
  world.method("snapshot()", "An empty one if there is no world.", [](Live self) {
    return self.running ? SnapshotObject(self.get().snapshot()) : SnapshotObject();
  });
  world.method("to_bytes()", "A save.", [](Live self) { return save_to_bytes(self.get()); });
  world.method("save(path)", "Takes a path of the operating system. False if it failed.",
               [](Live self, const std::string& path) {
                 save(self.get(), std::u8string(path.begin(), path.end()));
                 return true;
               });
  world.method("restore(snapshot)", "Null if it failed.",
               [](Live self, const SnapshotObject& moment) {
                 return ChangesObject(self.get().restore(moment.get()), self.get());
               });
}

void declare_events(Class<WorldObject>& world) {
  world.method("queue(event)", "Returns the id of the event's source, or null if it failed.",
               [](Live self, const Dictionary& event) { return Variant(queue(self, event)); });
  world.method(
      "offer(event)", "Queues the event, or returns why not without logging an error.",
      [](Live self, const Dictionary& event) { return failure_of([&] { queue(self, event); }); });
  world.method("move_source(id, cell)", "False if it failed.",
               [](Live self, const std::string& id, Cell cell) {
                 self.get().move_source(id, cell);
                 return true;
               });
  world.method("offer_move(id, cell)", "As [method move_source], without logging an error.",
               [](Live self, const std::string& id, Cell cell) {
                 return failure_of([&] { self.get().move_source(id, cell); }).empty();
               });
  world.method(
      "has_source(id)", "Counts the events for the next step.",
      [](Live self, const std::string& id) { return self.running && self.get().has_source(id); });
  world.static_method("encode_events(events)", "Each needs a tick.", encode);
  world.static_method(
      "parse_scenario(text)", "Empty if it has an error.",
      [](const std::string& text) { return describe_each(Scenario::parse(text).events()); });
  world.static_method("decode_events(bytes)", "Empty if they are damaged.",
                      [](Bytes bytes) { return describe_each(decode_events(bytes)); });
}

void declare_steps(Class<WorldObject>& world) {
  world.method("step(ticks)", "Null if it failed.", [](Live self, std::uint64_t ticks) {
    return ChangesObject(self.get().step(ticks), self.get());
  });
  world.method("step_for(microseconds)", "Null until the tick is complete.",
               [](Live self, std::uint32_t budget) -> std::optional<ChangesObject> {
                 auto changes = self.get().step_for(std::chrono::microseconds(budget));
                 if (!changes) return std::nullopt;
                 return ChangesObject(std::move(*changes), self.get());
               });
  world.method("start_step(ticks)", "Steps in the background. False if it could not start.",
               [](Live self, std::uint64_t ticks) {
                 self.stepper().start(ticks);
                 return true;
               });
  world.static_method("yield_to_main_thread()", "For a thread of the add-on's scripts.",
                      [] { yield_to_main_thread(); });
  world.method(
      "is_busy()",
      "Whether [method finish_step] would wait. Without threads, it does some of the work.",
      [](Live self) { return self.stepper().busy(); });
  world.method("finish_step()", "Null if the step failed.",
               [](Live self) { return ChangesObject(self.stepper().finish(), self.get()); });
  world.method("get_awake_chunks()", "Zero when nothing is changing.",
               [](Live self) { return self.get().awake_chunks(); });
}

const Declaration world_declaration([] {
  Class<WorldObject> world("Internal to the add-on: use [EcotoneWorld].");
  declare_lifetime(world);
  declare_events(world);
  declare_steps(world);
});

}  // namespace
}  // namespace ecotone::godot
