#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "base/shared_map.hpp"
#include "ecotone/event.hpp"
#include "ecotone/placement.hpp"
#include "grid/plane.hpp"
#include "recipe/graph.hpp"

namespace ecotone::detail::evaluate {
class Engine;
class Plan;
}  // namespace ecotone::detail::evaluate

namespace ecotone::detail::state {

using LayerSet = std::bitset<limits::layers>;
using PushShifts = std::array<std::uint8_t, limits::layers>;

/// One owner's push on one layer, in fixed point.
struct Push {
  std::size_t layer = 0;
  int owner = nobody;
  SharedPlane<std::int32_t> plane{};
};

/// The strokes on one value. It reads as `formula * (1 - cover) + addition`.
struct EditPlanes {
  /// As `editable_names` numbers it.
  std::size_t editable = 0;
  SharedPlane<float> cover{};
  SharedPlane<float> addition{};
};

/// Why a chunk of an infinite world holds pushes. It tells runaway feedback from a busy game.
enum class PushCause : std::uint8_t {
  /// They spread in, or a feed made them beside a chunk that the game has acted on.
  neighbour,
  /// A source or a pulse has reached the chunk.
  source,
  /// A feed made them, with nothing of the game's nearby.
  feedback,
};

/// How a chunk differs from what was generated. Planes are 0 off the map, and are left out where
/// they would say nothing, so that equal worlds have equal states.
struct ChunkState {
  Chunk chunk{};
  /// Sorted by layer, then owner.
  std::vector<Push> pushes{};
  /// Sorted by `editable`.
  std::vector<EditPlanes> edits{};
  /// The pinned biome plus 1, or 0.
  SharedPlane<std::uint8_t> pins{};
  /// Null while all are as generated; so a plane of zeros here is not the same as null.
  SharedPlane<std::uint8_t> biomes{};
  /// The biome that is winning a cell without having taken it, and for how many ticks; else 0.
  SharedPlane<std::uint8_t> challengers{};
  SharedPlane<std::uint16_t> wins{};
  /// It lasts as long as the pushes do. It changes no value, and is not hashed.
  PushCause cause = PushCause::neighbour;

  [[nodiscard]] bool empty() const {
    return pushes.empty() && edits.empty() && !pins && !biomes && !wins;
  }
  /// The owners' pushes on one layer.
  [[nodiscard]] std::span<const Push> pushes_on(std::size_t layer) const;
  [[nodiscard]] const SharedPlane<std::int32_t>& push(std::size_t layer, int owner) const;
  /// Returns whether the cells differ from those before.
  bool set_push(std::size_t layer, int owner, SharedPlane<std::int32_t> plane);
  [[nodiscard]] EditPlanes edit(std::size_t editable) const;
  void set_edit(EditPlanes planes);

  /// Changes whenever one of those parts does; 0 if it has none of them.
  [[nodiscard]] std::uint64_t version(const recipe::StateParts& parts) const;
  [[nodiscard]] std::uint64_t hash() const;
};

/// The parts that are not the very same planes in both.
[[nodiscard]] recipe::StateParts differing_parts(const ChunkState& a, const ChunkState& b);

struct Source {
  AddSource added;
  /// An index into `Spec::sources`.
  std::size_t kind = 0;

  [[nodiscard]] std::uint64_t hash() const;
};

[[nodiscard]] inline std::uint64_t source_key(std::string_view id) { return hash_text(id); }

[[nodiscard]] std::uint64_t hash_event(const Event& event);

/// Resources that stayed where they were when the recipe changed.
struct KeptResources {
  explicit KeptResources(std::vector<Resource> kept);

  std::vector<Resource> list;
  std::uint64_t hash = 0;
};

/// One whole tick of a world. Once published it never changes: the next tick is a copy that shares
/// all that stayed the same.
struct State {
  std::shared_ptr<const evaluate::Engine> engine;
  /// Reads every value that has edits.
  std::shared_ptr<const evaluate::Plan> plan;
  std::uint64_t tick = 0;
  SharedMap<ChunkState> chunks{};
  /// By `source_key`.
  SharedMap<Source> sources{};
  /// How many have `PushCause::feedback`.
  std::size_t feedback_chunks = 0;
  /// A layer's pushes count in steps of 2 to the power of (this - 24).
  PushShifts push_shifts{};
  /// Null while they lie where the recipe would place them.
  std::shared_ptr<const KeptResources> resources{};

  /// Covers what no tick changes: the recipe, seed, inputs and resources.
  [[nodiscard]] std::uint64_t origin_hash() const;
  /// 2 to the power of the layer's shift.
  [[nodiscard]] double push_scale(std::size_t layer) const;
  /// The layer's `claim`, over its scale.
  [[nodiscard]] double claim(std::size_t layer) const;

  /// An empty state if the chunk is as generated. Its `chunk` is then not set.
  [[nodiscard]] const ChunkState& at(Chunk chunk) const;
  /// A copy to change and `put` back.
  [[nodiscard]] ChunkState copy_of(Chunk chunk) const;
  void put(ChunkState chunk);
  [[nodiscard]] const Source* source(std::string_view id) const;
};

/// Calls `visit(chunk, before, after)` for the chunks that may differ.
void compare_chunks(const State& before, const State& after,
                    const std::function<void(Chunk, const ChunkState&, const ChunkState&)>& visit);

}  // namespace ecotone::detail::state
