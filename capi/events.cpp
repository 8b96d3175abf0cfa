#include "convert.hpp"
#include "event_fields.hpp"
#include "handles.hpp"

using namespace ecotone;
using namespace ecotone::c;

namespace {

/// The caller's events lie their own `struct_size` apart.
std::vector<ecotone_event> read_events(const ecotone_event* first, std::size_t count) {
  std::vector<ecotone_event> events;
  const std::size_t stride = count == 0 ? 0 : size_of_struct(first, "events");
  for (std::size_t i = 0; i < count; ++i) {
    const auto* theirs =
        reinterpret_cast<const ecotone_event*>(reinterpret_cast<const char*>(first) + i * stride);
    events.push_back(read_struct(theirs, "an event"));
  }
  return events;
}

std::vector<TimedEvent> timed_events_of(const ecotone_event* first, std::size_t count) {
  std::vector<TimedEvent> events;
  for (const ecotone_event& event : read_events(first, count)) {
    if (event.has_tick == 0) refuse("an event needs has_tick to be turned into bytes");
    events.push_back({event.tick, event_of(event)});
  }
  return events;
}

std::vector<Event> untimed_events_of(const ecotone_event* first, std::size_t count) {
  std::vector<Event> events;
  for (const ecotone_event& event : read_events(first, count)) {
    if (given(event.has_tick, event.tick, "tick")) {
      refuse(
          "a forecast's events apply at once, so they take no tick; for later ones, use "
          "ecotone_world_from_snapshot");
    }
    events.push_back(event_of(event));
  }
  return events;
}

}  // namespace

ecotone_status ecotone_queue_event(ecotone_world* world, const ecotone_event* event, char* id,
                                   size_t capacity) {
  static_assert(limits::id_bytes < ECOTONE_ID_SIZE);
  return guarded([&] {
    World& live = living(world);
    const ecotone_event chosen = read_struct(&required(event, "event"), "event");
    if (id != nullptr) room_for(ECOTONE_ID_SIZE, id, capacity);
    const std::optional tick = given(chosen.has_tick, chosen.tick, "tick");
    const std::string source =
        tick ? live.queue(TimedEvent{*tick, event_of(chosen)}) : live.queue(event_of(chosen));
    if (id != nullptr) id[source.copy(id, capacity - 1)] = '\0';
  });
}

ecotone_status ecotone_forecast(const ecotone_world* world, const ecotone_event* events,
                                size_t event_count, uint64_t ticks, const ecotone_world** future,
                                ecotone_changes** changes) {
  if (changes != nullptr) *changes = nullptr;
  return create(future, "future", [&] {
    auto handle = std::make_unique<ecotone_changes>();
    Forecast made = forecast(view_of(world), untimed_events_of(events, event_count), ticks);
    handle->value = std::move(made.changes);
    if (changes != nullptr) *changes = handle.release();
    return std::move(made.future);
  });
}

ecotone_status ecotone_has_source(const ecotone_world* world, const char* id,
                                  ecotone_bool* stands) {
  return answer(stands, "stands",
                [&] { return living(world).has_source(std::string(text_of(id, "id"))); });
}

ecotone_status ecotone_encode_events(const ecotone_event* events, size_t event_count, uint8_t* out,
                                     size_t capacity, size_t* count) {
  return list(out, capacity, count,
              [&] { return encode_events(timed_events_of(events, event_count)); });
}

ecotone_status ecotone_decode_events(const uint8_t* bytes, size_t size, ecotone_events** events) {
  return create(events, "events", [&] { return EventList{decode_events(bytes_of(bytes, size))}; });
}

ecotone_status ecotone_parse_scenario(const char* text, ecotone_events** events) {
  return create(events, "events",
                [&] { return EventList{Scenario::parse(text_of(text, "text")).events()}; });
}

ecotone_status ecotone_get_queued_events(const ecotone_world* world, ecotone_events** events) {
  return create(events, "events", [&] { return EventList{view_of(world).queued_events()}; });
}

ecotone_status ecotone_get_sources(const ecotone_world* world, ecotone_events** events) {
  return create(events, "events", [&] {
    std::vector<TimedEvent> adds;
    for (AddSource& source : view_of(world).sources()) adds.push_back({0, std::move(source)});
    return EventList{std::move(adds), false};
  });
}

ecotone_status ecotone_events_get_count(const ecotone_events* events, size_t* count) {
  return answer(count, "count", [&] { return held(events, "events").events.size(); });
}

ecotone_status ecotone_events_get(const ecotone_events* events, size_t index,
                                  ecotone_event* event) {
  return guarded([&] {
    const EventList& all = held(events, "events");
    if (index >= all.events.size()) refuse("the list has no event " + std::to_string(index));
    write_event(all.events[index], all.timed, event);
  });
}

void ecotone_events_free(const ecotone_events* events) { destroy(events); }
