#pragma once

#include <cstddef>
#include <list>
#include <optional>

#include "ecotone/scene.hpp"

namespace ecotone::detail::scene {

/// An update, with what the scene must know of it after its buffers have been converted.
struct QueuedUpdate {
  SceneUpdate update{};
  std::size_t vertices = 0;
  /// The middle of a collider.
  Point centre{};
  /// A texture has new material weights.
  bool new_weights = false;
  bool is_converted = false;

  [[nodiscard]] bool is_drawn() const { return update.kind < SceneUpdateKind::collider; }
};

/// The updates that wait to be taken, in one queue for the renderer and one for physics.
class UpdateQueue {
 public:
  /// Discards the waiting updates that this one makes pointless.
  void push(QueuedUpdate entry);
  [[nodiscard]] std::optional<QueuedUpdate> pop(std::size_t max_vertices);
  [[nodiscard]] std::optional<QueuedUpdate> pop_collider(Point focus);

  [[nodiscard]] bool empty() const { return visuals_.empty() && colliders_.empty(); }
  /// The limit is low, so that little is built for where the camera used to be.
  [[nodiscard]] bool visuals_full() const { return visuals_.size() >= 48; }
  /// The limit has room for all the chunks around the focus, so that the nearest can go first.
  [[nodiscard]] bool colliders_full() const { return colliders_.size() >= 512; }

 private:
  std::list<QueuedUpdate> visuals_;
  std::list<QueuedUpdate> colliders_;
};

}  // namespace ecotone::detail::scene
