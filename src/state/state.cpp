#include "state/state.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "state/fog.hpp"

namespace ecotone::detail::state {
namespace {

const ChunkState& or_empty(const ChunkState* state) {
  static const ChunkState empty;
  return state != nullptr ? *state : empty;
}

}  // namespace

KeptResources::KeptResources(std::vector<Resource> kept) : list(std::move(kept)) {
  for (const auto& [cell, kind] : list) hash = hash_of(hash, cell.x, cell.y, kind);
}

std::uint64_t State::origin_hash() const {
  return resources ? hash_of(generator->hash, resources->hash) : generator->hash;
}

double State::push_scale(std::size_t layer) const {
  return push_shifts[layer] == 0 ? 1 : std::ldexp(1.0, push_shifts[layer]);
}

double State::claim(std::size_t layer) const {
  return generator->spec.layers[layer].claim / push_scale(layer);
}

std::uint64_t State::global_version(const recipe::Dependency& dependency) const {
  const recipe::StateParts& parts = dependency.global_parts;
  std::uint64_t of_variables = 0;
  for (const auto& [index, value] : variables) {
    if (parts[recipe::variable_part(index)])
      of_variables += hash_of(index, std::bit_cast<std::uint32_t>(value));
  }
  if (!dependency.reads_whole_map()) return of_variables;
  const std::lock_guard lock(map_versions.mutex);
  for (const auto& [summed, version] : map_versions.known) {
    if (summed == parts) return of_variables + version;
  }
  std::uint64_t of_chunks = 0;
  chunks.for_each([&](const ChunkState& chunk) { of_chunks += chunk.version(parts); });
  if (recipe::map_part.overlaps(parts)) {
    for (const Chunk chunk : all_chunks(spec().grid)) of_chunks += map_version(parts, chunk);
  }
  map_versions.known.emplace_back(parts, of_chunks);
  return of_variables + of_chunks;
}

float State::variable(std::size_t index) const {
  if (known) return known->truth->variable(index);
  const auto changed = variables.find(index);
  return changed != variables.end() ? changed->second : generator->compiled.variables.start(index);
}

void State::set_variable(std::size_t index, float value) {
  if (value == generator->compiled.variables.start(index)) {
    variables.erase(index);
  } else {
    variables[index] = value;
  }
}

VariableValues State::driven_variables() const {
  const recipe::Variables& formulas = generator->compiled.variables;
  if (!formulas.any_driven()) return variables;
  std::vector<float> values = formulas.starts();
  for (const auto& [index, value] : variables) values[index] = value;
  formulas.drive(tick, generator->simd, values);
  VariableValues driven;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (values[index] != formulas.start(index)) driven[index] = values[index];
  }
  return driven;
}

std::uint64_t State::map_version(const recipe::StateParts& parts, Chunk chunk) const {
  std::uint64_t sum = 0;
  const std::size_t number = landform::ChunkLayout(spec().grid.size()).number(chunk);
  for (const recipe::MapStep& step : graph().map_steps) {
    for (const recipe::FollowedNode& node : step.outputs) {
      if (!parts[node.part]) continue;
      const SharedPlane<float>& plane = followed_map(node).plane(number);
      // Equal chunks may share a plane, so the serial alone does not say where it lies.
      if (plane != generated_map(node).plane(number))
        sum += hash_of(plane->serial(), number, node.part);
    }
  }
  return sum;
}

void State::set_maps(std::shared_ptr<const FollowedRuns> runs) {
  map_versions.known.clear();
  maps = std::move(runs);
}

const ChunkState& State::at(Chunk chunk) const { return or_empty(chunks.find(chunk_key(chunk))); }

const ChunkState& State::seen_at(Cell wrapped) const {
  const bool visible = known && known->fog->visibility(wrapped) == Visibility::visible;
  return (visible ? *known->truth : *this).at(chunk_of(wrapped));
}

ChunkState State::copy_of(Chunk chunk) const {
  ChunkState copy = at(chunk);
  copy.chunk = chunk;
  return copy;
}

void State::put(ChunkState chunk) {
  const std::uint64_t key = chunk_key(chunk.chunk);
  if (chunk.pushes.empty()) chunk.cause = PushCause::neighbour;
  feedback_chunks -= at(chunk.chunk).cause == PushCause::feedback ? 1 : 0;
  feedback_chunks += chunk.cause == PushCause::feedback ? 1 : 0;
  map_versions.known.clear();
  chunks.set(key, chunk.empty() ? nullptr : std::make_shared<const ChunkState>(std::move(chunk)));
}

const Source* State::source(std::string_view id) const {
  const Source* found = sources.find(source_key(id));
  return found != nullptr && found->added.options.id == id ? found : nullptr;
}

void compare_chunks(const State& before, const State& after,
                    const std::function<void(Chunk, const ChunkState&, const ChunkState&)>& visit) {
  SharedMap<ChunkState>::compare(
      before.chunks, after.chunks,
      [&](std::uint64_t /*key*/, const ChunkState* a, const ChunkState* b) {
        visit((a != nullptr ? a : b)->chunk, or_empty(a), or_empty(b));
      });
}

}  // namespace ecotone::detail::state
