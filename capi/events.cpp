#include "convert.hpp"
#include "handles.hpp"

using namespace ecotone;
using namespace ecotone::c;

namespace {

// An event's type is its position in `Event`, from 1. The reader and the writer below find a
// member's field mostly by its C++ type, so check them when an event is added.
static_assert(std::variant_size_v<Event> == ECOTONE_EVENT_RESTORE_SCATTER);
std::int32_t type_of(const Event& event) { return static_cast<std::int32_t>(event.index()) + 1; }

/// Fills an event's members from the C struct.
struct EventReader {
  const ecotone_event& in;

  void operator()(const Member& member, std::string& text) const {
    if (member.refers != Refers::source_id) {
      text = text_of(in.name, "the event's name");
    } else if (member.key.empty() || in.id != nullptr) {
      text = text_of(in.id, "the event's id");
    }
  }
  void operator()(const Member&, Cell& at) const { at = from_c(in.at); }
  void operator()(const Member&, std::vector<Cell>& route) const {
    route = in.along_count == 0 ? std::vector{from_c(in.at)}
                                : from_c(in.along, in.along_count, "along");
  }
  void operator()(const Member& member, std::optional<std::vector<Cell>>& route) const {
    if (in.along_count > 0 || given(in.has_at, from_c(in.at), "at"))
      (*this)(member, route.emplace());
  }
  void operator()(const Member&, int& value) const { value = owner().value_or(value); }
  void operator()(const Member&, std::optional<int>& value) const { value = owner(); }
  /// A brush's radius needs no flag.
  void operator()(const Member& member, double& value) const {
    value = member.key == "radius" ? in.radius : strength().value_or(value);
  }
  void operator()(const Member& member, std::optional<double>& value) const {
    value = member.key == "radius" ? given(in.has_radius, in.radius, "radius") : strength();
  }
  void operator()(const Member&, float& amount) const { amount = in.amount; }
  void operator()(const Member&, EditMode& mode) const {
    mode = choice<EditMode>(in.mode, "edit mode");
  }
  void operator()(const Member&, Falloff& falloff) const {
    falloff = choice<Falloff>(in.falloff, "falloff");
  }
  void operator()(const Member& member, auto&) const {
    refuse("ecotone_event has no field for '" + std::string(member.key) + "'");
  }

  std::optional<int> owner() const { return given(in.has_owner, in.owner, "owner"); }
  std::optional<double> strength() const { return given(in.has_strength, in.strength, "strength"); }
};

Event event_of(const ecotone_event& theirs) {
  for (const EventVerb& verb : event_verbs()) {
    Event event = verb.make();
    if (type_of(event) != theirs.type) continue;
    visit_members(event, [&](const Member& member, auto& value) {
      if (!member.extension) EventReader{theirs}(member, value);
    });
    return event;
  }
  refuse("unknown event type " + std::to_string(theirs.type));
}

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

/// Fills the C struct from an event's members. Its text and cells point into the event.
struct EventWriter {
  ecotone_event& out;

  void operator()(const Member& member, const std::string& text) const {
    if (member.refers != Refers::source_id) {
      out.name = text.c_str();
    } else if (member.key.empty() || !text.empty()) {
      out.id = text.c_str();
    }
  }
  void operator()(const Member&, Cell at) const {
    out.has_at = 1;
    out.at = to_c(at);
  }
  void operator()(const Member& member, const std::vector<Cell>& route) const {
    static_assert(sizeof(Cell) == sizeof(ecotone_cell) &&
                  offsetof(Cell, y) == offsetof(ecotone_cell, y));
    if (!route.empty()) (*this)(member, route.front());
    if (route.size() < 2) return;
    out.along = reinterpret_cast<const ecotone_cell*>(route.data());
    out.along_count = route.size();
  }
  void operator()(const Member&, int owner) const {
    out.has_owner = 1;
    out.owner = owner;
  }
  void operator()(const Member& member, double value) const {
    const bool is_radius = member.key == "radius";
    (is_radius ? out.has_radius : out.has_strength) = 1;
    (is_radius ? out.radius : out.strength) = value;
  }
  void operator()(const Member&, float amount) const { out.amount = amount; }
  void operator()(const Member&, EditMode mode) const { out.mode = static_cast<int>(mode); }
  void operator()(const Member&, Falloff falloff) const { out.falloff = static_cast<int>(falloff); }
  template <class Value>
  void operator()(const Member& member, const std::optional<Value>& value) const {
    if (value) (*this)(member, *value);
  }
  void operator()(const Member& member, const auto&) const {
    refuse("ecotone_event has no field for '" + std::string(member.key) + "'");
  }
};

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
    const TimedEvent& timed = all.events[index];
    ecotone_event ours{};
    ours.type = type_of(timed.event);
    ours.has_tick = all.timed;
    ours.tick = timed.tick;
    visit_members(timed.event, [&](const Member& member, const auto& value) {
      if (!member.extension) EventWriter{ours}(member, value);
    });
    write_struct(ours, event, "event");
  });
}

void ecotone_events_free(const ecotone_events* events) { destroy(events); }
