#include "state/event_queue.hpp"

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "base/shared_map.hpp"
#include "ecotone/limits.hpp"
#include "state/events.hpp"

namespace ecotone::detail::state {
namespace {

void append(EventQueue::Batch& batch, std::uint64_t tick, Event event) {
  batch.events.push_back(std::move(event));
  batch.hash = hash_of(batch.hash, tick, hash_event(batch.events.back()));
}

}  // namespace

const Event& EventQueue::push(TimedEvent timed) {
  if (size_ == limits::queued_events) {
    fail(ErrorKind::limit, "the queue is at its limit of {} events", limits::queued_events);
  }
  const auto found = batches_.find(timed.tick);
  std::shared_ptr<Batch> first;
  Batch& batch = unshared(found != batches_.end() ? found->second : first);
  const std::uint64_t before = batch.hash;
  append(batch, timed.tick, std::move(timed.event));
  if (first) batches_.emplace(timed.tick, std::move(first));
  hash_ += batch.hash - before;
  ++size_;
  return batch.events.back();
}

std::shared_ptr<const EventQueue::Batch> EventQueue::at(std::uint64_t tick) const {
  const auto found = batches_.find(tick);
  return found == batches_.end() ? nullptr : found->second;
}

void EventQueue::drop(std::uint64_t tick, std::size_t count) {
  const std::shared_ptr<const Batch> batch = at(tick);
  if (!batch) return;
  auto rest = std::make_shared<Batch>();
  for (const Event& event : std::span(batch->events).subspan(count)) append(*rest, tick, event);
  hash_ += rest->hash - batch->hash;
  size_ -= count;
  if (rest->events.empty()) {
    batches_.erase(tick);
  } else {
    batches_.at(tick) = std::move(rest);
  }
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

}  // namespace ecotone::detail::state
