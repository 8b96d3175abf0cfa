#pragma once

#include <cstddef>
#include <list>
#include <optional>
#include <utility>

#include "scene/chunk_builder.hpp"

namespace ecotone::detail::scene {

/// The updates that wait for the renderer.
class UpdateQueue {
 public:
  /// A chunk's removal discards its updates, and comes before anything for a new chunk there.
  void push(QueuedUpdate entry) {
    if (entry.is_drawn()) return entries_.push_back(std::move(entry));
    std::erase_if(entries_, [&](const QueuedUpdate& older) {
      return older.update.chunk == entry.update.chunk;
    });
    entries_.push_front(std::move(entry));
  }

  [[nodiscard]] std::optional<QueuedUpdate> pop(std::size_t max_vertices) {
    if (entries_.empty() || entries_.front().vertices > max_vertices) return std::nullopt;
    QueuedUpdate entry = std::move(entries_.front());
    entries_.pop_front();
    return entry;
  }

  [[nodiscard]] bool has_removal() const { return !empty() && !entries_.front().is_drawn(); }
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  /// The limit is low, so that little is built for where the camera used to be.
  [[nodiscard]] bool full() const { return entries_.size() >= 48; }

 private:
  std::list<QueuedUpdate> entries_;
};

}  // namespace ecotone::detail::scene
