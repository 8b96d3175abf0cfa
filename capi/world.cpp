#include <atomic>

#include "convert.hpp"
#include "handles.hpp"

using namespace ecotone;
using namespace ecotone::c;

namespace {

class GameExecutor final : public Executor {
 public:
  explicit GameExecutor(const ecotone_runtime& runtime) : runtime_(runtime) {}

  void run(std::size_t count, const std::function<void(std::size_t)>& task) override {
    Batch batch{task, count};
    runtime_.run_tasks(runtime_.context, run_one, &batch, count);
    // An exception in a managed language silently ends a callback early.
    if (batch.ran != count) {
      throw Error(ErrorKind::argument, "run_tasks ran " + std::to_string(batch.ran) + " of " +
                                           std::to_string(count) + " tasks");
    }
  }

 private:
  struct Batch {
    const std::function<void(std::size_t)>& task;
    std::size_t count;
    std::atomic<std::size_t> ran = 0;
  };

  static void run_one(void* opaque, std::size_t index) {
    Batch& batch = *static_cast<Batch*>(opaque);
    if (index >= batch.count) return;
    batch.task(index);
    ++batch.ran;
  }

  ecotone_runtime runtime_;
};

Runtime runtime_of(const ecotone_runtime* theirs) {
  constexpr std::size_t most_threads = 1024;
  const ecotone_runtime runtime = read_struct(theirs, "runtime");
  if (runtime.threads > most_threads) {
    refuse("threads is past the limit of " + std::to_string(most_threads), ECOTONE_ERROR_LIMIT);
  }
  Runtime ours{.threads = static_cast<unsigned>(runtime.threads)};
  if (runtime.cache_bytes != 0) ours.cache_bytes = runtime.cache_bytes;
  if (runtime.run_tasks != nullptr) ours.executor = std::make_shared<GameExecutor>(runtime);
  if (runtime.progress != nullptr) {
    ours.progress = [runtime](std::string_view work, double done) {
      runtime.progress(runtime.context, std::string(work).c_str(), done);
    };
  }
  return ours;
}

}  // namespace

ecotone_status ecotone_world_create(const ecotone_recipe* recipe,
                                    const ecotone_world_options* options, ecotone_world** world) {
  return create(world, "world", [&] {
    const ecotone_world_options chosen = read_struct(options, "options");
    return World(held(recipe, "recipe"), {.seed = given(chosen.has_seed, chosen.seed, "seed"),
                                          .inputs = inputs_of(chosen.inputs, chosen.input_count),
                                          .runtime = runtime_of(chosen.runtime)});
  });
}

ecotone_status ecotone_world_from_snapshot(const ecotone_world* snapshot, ecotone_world** world) {
  return create(world, "world", [&] { return World(view_of(snapshot, "snapshot").snapshot()); });
}

ecotone_status ecotone_snapshot(const ecotone_world* world, const ecotone_world** snapshot) {
  return create(snapshot, "snapshot", [&] { return view_of(world).snapshot(); });
}

void ecotone_world_free(const ecotone_world* world) { destroy(world); }

ecotone_status ecotone_save_file(const ecotone_world* world, const char* file) {
  return guarded([&] { save(view_of(world), path_of(file)); });
}

ecotone_status ecotone_save_to_bytes(const ecotone_world* world, uint8_t* out, size_t capacity,
                                     size_t* count) {
  return list(out, capacity, count, [&] { return save_to_bytes(view_of(world)); });
}

ecotone_status ecotone_load_file(const char* file, const ecotone_runtime* runtime,
                                 ecotone_world** world) {
  return create(world, "world", [&] { return load(path_of(file), runtime_of(runtime)); });
}

ecotone_status ecotone_load_from_bytes(const uint8_t* bytes, size_t size,
                                       const ecotone_runtime* runtime, ecotone_world** world) {
  return create(world, "world",
                [&] { return load_from_bytes(bytes_of(bytes, size), runtime_of(runtime)); });
}
