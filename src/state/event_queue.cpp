#include "state/event_queue.hpp"

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "ecotone/limits.hpp"
#include "state/events.hpp"
#include "state/state.hpp"

namespace ecotone::detail::state {
namespace {

constexpr std::size_t events_in_part = 1024;

/// How an event changes the number of sources.
int source_growth(const Event& event) {
  if (std::holds_alternative<AddSource>(event)) return 1;
  return std::holds_alternative<RemoveSource>(event) ? -1 : 0;
}

}  // namespace

void EventQueue::push(TimedEvent timed) {
  if (size_ == limits::queued_events) {
    fail(ErrorKind::limit, "the queue is at its limit of {} events", limits::queued_events);
  }
  const int growth = source_growth(timed.event);
  auto changes = source_changes_;
  if (growth != 0) {
    SourceChange& change = changes[{source_key(*id_of(timed.event)), timed.tick}];
    const auto* add = std::get_if<AddSource>(&timed.event);
    change = {change.events + 1, add != nullptr ? std::optional(add->kind) : std::nullopt};
  }
  append(timed.tick, std::move(timed.event));
  source_changes_ = std::move(changes);
  net_added_sources_ += growth;
  ++size_;
}

void EventQueue::append(std::uint64_t tick, Event event) {
  const auto* last = parts_.at_or_before({tick, UINT64_MAX});
  if (last != nullptr && last->first.first != tick) last = nullptr;
  const std::uint64_t before = last != nullptr ? last->second->hash : 0;
  const std::uint64_t after = hash_of(before, tick, hash_event(event));
  const auto add_to = [&](Batch& part) {
    part.events.push_back(std::move(event));
    part.hash = after;
  };
  if (last != nullptr && last->second->events.size() < events_in_part) {
    add_to(unshared(parts_[Key(last->first)]));
  } else {
    auto part = std::make_shared<Batch>();
    add_to(*part);
    const Key key{tick, last != nullptr ? last->first.second + 1 : 0};
    parts_[key] = std::move(part);
  }
  hash_ += after - before;
}

std::vector<std::shared_ptr<EventQueue::Batch>> EventQueue::parts_of(std::uint64_t tick) const {
  std::vector<std::shared_ptr<Batch>> parts;
  while (const auto* next = parts_.at_or_after({tick, parts.size()})) {
    if (next->first.first != tick) break;
    parts.push_back(next->second);
  }
  return parts;
}

std::shared_ptr<const EventQueue::Batch> EventQueue::at(std::uint64_t tick) const {
  const std::vector<std::shared_ptr<Batch>> parts = parts_of(tick);
  if (parts.size() <= 1) return parts.empty() ? nullptr : parts.front();
  auto whole = std::make_shared<Batch>();
  whole->events.reserve(parts.size() * events_in_part);
  for (const std::shared_ptr<Batch>& part : parts)
    whole->events.insert(whole->events.end(), part->events.begin(), part->events.end());
  whole->hash = parts.back()->hash;
  return whole;
}

void EventQueue::drop(std::uint64_t tick, std::size_t count) {
  const std::vector<std::shared_ptr<Batch>> parts = parts_of(tick);
  if (parts.empty()) return;
  EventQueue next = *this;
  for (std::size_t i = 0; i < parts.size(); ++i) next.parts_.erase({tick, i});
  next.hash_ -= parts.back()->hash;
  next.size_ -= count;
  std::size_t passed = 0;
  for (const std::shared_ptr<Batch>& part : parts) {
    for (const Event& event : part->events) {
      if (passed++ >= count) {
        next.append(tick, event);
      } else if (const int growth = source_growth(event); growth != 0) {
        const Key key{source_key(*id_of(event)), tick};
        if (--next.source_changes_[key].events == 0) next.source_changes_.erase(key);
        next.net_added_sources_ -= growth;
      }
    }
  }
  *this = std::move(next);
}

std::optional<std::uint64_t> EventQueue::next_tick() const {
  const auto* first = parts_.at_or_after({0, 0});
  return first != nullptr ? std::optional(first->first.first) : std::nullopt;
}

std::vector<TimedEvent> EventQueue::all() const {
  std::vector<TimedEvent> events;
  events.reserve(size_);
  parts_.for_each([&](const Key& key, const std::shared_ptr<Batch>& part) {
    for (const Event& event : part->events) events.push_back({key.first, event});
  });
  return events;
}

const EventQueue::SourceChange* EventQueue::source_change(std::string_view id,
                                                          std::uint64_t tick) const {
  const std::uint64_t key = source_key(id);
  const auto* last = source_changes_.at_or_before({key, tick});
  return last != nullptr && last->first.first == key ? &last->second : nullptr;
}

}  // namespace ecotone::detail::state
