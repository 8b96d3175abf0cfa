#include "state/generator.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/simd.hpp"
#include "formula/program.hpp"
#include "grid/cell_random.hpp"
#include "state/access.hpp"

namespace ecotone::detail::state {
namespace {

Inputs checked(Inputs inputs, const recipe::Spec& spec) {
  for (const recipe::ImageInput& image : spec.images) {
    if (image.cells) inputs.try_emplace(image.name, *image.cells);
  }
  for (auto& [name, values] : inputs) {
    if (std::ranges::find(spec.inputs, name) == spec.inputs.end()) {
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
  // The callback may refer to objects that last only until the world is created.
  runtime.progress = nullptr;
  return runtime;
}

std::uint64_t hash_origin(const recipe::Spec& spec, std::uint64_t seed, const Inputs& inputs) {
  std::uint64_t hash = hash_of(spec.fingerprint, seed);
  for (const auto& [name, values] : inputs)
    hash = hash_bytes(std::as_bytes(std::span(values)), hash);
  return hash;
}

}  // namespace

Generator::Generator(const Recipe& from, WorldOptions options, int map_number)
    : recipe(from),
      compiled(Access::compiled(recipe)),
      spec(compiled.spec),
      given_seed(options.seed.value_or(spec.seed)),
      tries(map_number),
      seed(tries == 1 ? given_seed : hash_of(given_seed, Draw::retry, tries)),
      given_inputs(names_in(options.inputs)),
      inputs(checked(std::move(options.inputs), spec)),
      runtime(with_executor(std::move(options.runtime))),
      simd(choose_simd(runtime.simd)),
      hash(hash_origin(spec, seed, inputs)),
      cache(runtime.cache_bytes) {
  for (const noise::NoiseSettings& settings : spec.noises)
    noises.emplace_back(noise::in_cells(settings, spec.grid), spec.grid, seed, simd);
}

std::shared_ptr<const Plan> Generator::plan_for(const std::set<std::size_t>& edited) const {
  constexpr std::size_t most_remembered = 4;
  const std::lock_guard lock(plans_mutex_);
  for (const std::shared_ptr<const Plan>& plan : plans_) {
    if (plan->edited() == edited) return plan;
  }
  if (plans_.size() == most_remembered) plans_.erase(plans_.begin());
  return plans_.emplace_back(std::make_shared<const Plan>(recipe, edited));
}

}  // namespace ecotone::detail::state
