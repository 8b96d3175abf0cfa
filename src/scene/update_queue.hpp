#pragma once

#include <algorithm>
#include <cstddef>
#include <list>
#include <optional>
#include <utility>

#include "scene/chunk_builder.hpp"

namespace ecotone::detail::scene {

/// The updates that wait to be taken, in one queue for the renderer and one for physics.
class UpdateQueue {
 public:
  /// Discards the waiting updates that this one makes pointless.
  void push(QueuedUpdate entry) {
    if (entry.is_drawn()) return visuals_.push_back(std::move(entry));
    const SceneUpdate& update = entry.update;
    const auto superseded = [&](const QueuedUpdate& older) {
      if (older.update.chunk != update.chunk) return false;
      return update.kind != SceneUpdateKind::collider ||
             (older.update.kind == SceneUpdateKind::collider && older.update.index == update.index);
    };
    std::erase_if(colliders_, superseded);
    if (update.kind != SceneUpdateKind::remove_chunk) return colliders_.push_back(std::move(entry));
    std::erase_if(visuals_, superseded);
    // It must come before anything for a new chunk in the same place, from either queue.
    visuals_.push_front(std::move(entry));
  }

  [[nodiscard]] std::optional<QueuedUpdate> pop(std::size_t max_vertices) {
    if (visuals_.empty() || visuals_.front().vertices > max_vertices) return std::nullopt;
    QueuedUpdate entry = std::move(visuals_.front());
    visuals_.pop_front();
    return entry;
  }

  [[nodiscard]] std::optional<QueuedUpdate> pop_collider(Point focus) {
    if (!visuals_.empty() && visuals_.front().update.kind == SceneUpdateKind::remove_chunk)
      return pop(0);
    if (colliders_.empty()) return std::nullopt;
    const auto nearest = std::ranges::min_element(colliders_, {}, [&](const QueuedUpdate& waiting) {
      const double x = waiting.centre.x - focus.x;
      const double y = waiting.centre.y - focus.y;
      // A removal must come before the colliders that were built after it.
      return waiting.update.kind == SceneUpdateKind::collider ? x * x + y * y : -1;
    });
    QueuedUpdate entry = std::move(*nearest);
    colliders_.erase(nearest);
    return entry;
  }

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
