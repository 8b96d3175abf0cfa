#include "evaluate/engine.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "base/simd.hpp"
#include "evaluate/reading.hpp"
#include "state/access.hpp"

namespace ecotone::detail::evaluate {
namespace {

Inputs checked(Inputs inputs, const recipe::Spec& spec) {
  for (const recipe::ImageInput& image : spec.images) {
    if (image.cells) inputs.try_emplace(image.name, *image.cells);
  }
  for (auto& [name, values] : inputs) {
    if (std::find(spec.inputs.begin(), spec.inputs.end(), name) == spec.inputs.end()) {
      throw Error(ErrorKind::argument, unknown("input", name, spec.inputs));
    }
    const Region map = spec.grid.bounds();
    if (values.size() != map.area()) {
      fail(ErrorKind::argument, "the input '{}' has {} values, but the {} x {} map has {} cells",
           name, values.size(), map.width, map.height, map.area());
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (!std::isfinite(values[i])) {
        fail(ErrorKind::argument, "the input '{}' is not a finite number at {},{}", name,
             map.cell(i).x, map.cell(i).y);
      }
      values[i] = formula::canonical(values[i]);
    }
  }
  for (const std::string& name : spec.inputs) {
    if (!inputs.contains(name)) {
      fail(ErrorKind::argument,
           "the recipe's input '{}' has no values; give it a 'file', or values when creating the "
           "world",
           name);
    }
  }
  return inputs;
}

std::set<std::string> names_in(const Inputs& inputs) {
  std::set<std::string> names;
  for (const auto& input : inputs) names.insert(input.first);
  return names;
}

Runtime with_executor(Runtime runtime) {
  if (!runtime.executor) runtime.executor = make_thread_pool(runtime.threads);
  // What it refers to need not outlive the world's creation.
  runtime.progress = nullptr;
  return runtime;
}

std::uint64_t hash_origin(const recipe::Spec& spec, std::uint64_t seed, const Inputs& inputs) {
  std::uint64_t hash = hash_of(spec.fingerprint, seed);
  for (const auto& [name, values] : inputs)
    hash = hash_bytes(std::as_bytes(std::span(values)), hash);
  return hash;
}

bool share_a_run(const recipe::Leaf& a, const recipe::Leaf& b) {
  return landform::whole_map_functions()[a.index].family ==
             landform::whole_map_functions()[b.index].family &&
         a.arguments == b.arguments && a.numbers == b.numbers;
}

/// In the order of their nodes, so each after those that it reads.
void run_whole_map_functions(Engine& engine, const state::State& state, const Progress& progress) {
  const recipe::Graph& graph = state.plan->graph();
  std::vector<std::pair<std::uint64_t, const recipe::Leaf*>> calls;
  for (const auto& [id, leaf] : graph.leaves) {
    if (leaf.kind == recipe::LeafKind::whole_map) calls.emplace_back(graph.nodes[id].key, &leaf);
  }
  for (const auto& [key, leaf] : calls) {
    if (engine.whole_maps.contains(key)) continue;
    const landform::WholeMapFunction& function = landform::whole_map_functions()[leaf->index];
    if (progress) {
      progress("shaping the map",
               static_cast<double>(engine.whole_maps.size()) / static_cast<double>(calls.size()));
    }
    const Region map = engine.spec.grid.bounds();
    landform::WholeMapCall call{
        engine.spec.grid, engine.seed, &engine.executor(), {}, leaf->numbers};
    for (const formula::NodeId argument : leaf->arguments) {
      read_term(state, *state.plan, {argument, argument}, map,
                call.inputs.emplace_back(map.area()));
    }
    std::vector<landform::MapValues> outputs = function.algorithm(call);
    for (const auto& [sibling_key, sibling] : calls) {
      if (!share_a_run(*leaf, *sibling)) continue;
      engine.whole_maps[sibling_key] =
          std::move(outputs[landform::whole_map_functions()[sibling->index].output]);
    }
  }
  if (progress && !calls.empty()) progress("shaping the map", 1);
}

}  // namespace

Engine::Engine(const Recipe& from, WorldOptions options)
    : recipe(from),
      compiled(Access::compiled(recipe)),
      spec(compiled.spec),
      seed(options.seed.value_or(spec.seed)),
      given_inputs(names_in(options.inputs)),
      inputs(checked(std::move(options.inputs), spec)),
      runtime(with_executor(std::move(options.runtime))),
      simd(choose_simd(runtime.simd)),
      hash(hash_origin(spec, seed, inputs)),
      cache(runtime.cache_bytes) {
  for (const noise::NoiseSettings& settings : spec.noises)
    noises.emplace_back(settings, spec.grid, seed, simd);
}

state::State generate(const Recipe& recipe, WorldOptions options) {
  const StandardFloats floats;
  const Progress progress = options.runtime.progress;
  const auto engine = std::make_shared<Engine>(recipe, std::move(options));
  state::State state{.engine = engine, .plan = std::make_shared<Plan>(recipe)};
  run_whole_map_functions(*engine, state, progress);
  return state;
}

}  // namespace ecotone::detail::evaluate

namespace ecotone::detail::state {

std::uint64_t State::origin_hash() const {
  return resources ? hash_of(engine->hash, resources->hash) : engine->hash;
}

double State::claim(std::size_t layer) const {
  return engine->spec.layers[layer].claim / push_scale(layer);
}

}  // namespace ecotone::detail::state
