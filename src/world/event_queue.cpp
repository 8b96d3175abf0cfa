#include "world/event_queue.hpp"

#include "world/access.hpp"
#include "world/state.hpp"

namespace ecotone {
namespace detail {

void EventQueue::push(TimedEvent timed) {
  Batch& batch = unshared(batches_[timed.tick]);
  const std::uint64_t hash = hash_of(batch.hash, timed.tick, hash_event(timed.event));
  batch.events.push_back(std::move(timed.event));
  hash_ += hash - batch.hash;
  batch.hash = hash;
}

std::shared_ptr<const EventQueue::Batch> EventQueue::at(std::uint64_t tick) const {
  const auto found = batches_.find(tick);
  return found == batches_.end() ? nullptr : found->second;
}

void EventQueue::drop(std::uint64_t tick, std::size_t count) {
  const std::shared_ptr<const Batch> batch = at(tick);
  if (!batch) return;
  batches_.erase(tick);
  hash_ -= batch->hash;
  for (std::size_t i = count; i < batch->events.size(); ++i) push({tick, batch->events[i]});
}

std::optional<std::uint64_t> EventQueue::next_tick() const {
  if (batches_.empty()) return std::nullopt;
  return batches_.begin()->first;
}

std::vector<TimedEvent> EventQueue::all() const {
  std::vector<TimedEvent> events;
  for (const auto& [tick, batch] : batches_) {
    for (const Event& event : batch->events) events.push_back({tick, event});
  }
  return events;
}

}  // namespace detail

std::vector<TimedEvent> WorldView::queued_events() const {
  return detail::Access::queue(snapshot())->all();
}

}  // namespace ecotone
