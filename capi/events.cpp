#include "convert.hpp"
#include "handles.hpp"

using namespace ecotone;
using namespace ecotone::c;

namespace {

std::string name_in(const ecotone_event& event) {
  return std::string(text_of(event.name, "the event's name"));
}
std::string id_in(const ecotone_event& event) {
  return std::string(text_of(event.id, "the event's id"));
}

std::vector<Cell> route_in(const ecotone_event& event) {
  if (event.along_count == 0) return {from_c(event.at)};
  return from_c(event.along, event.along_count, "along");
}

SourceOptions source_options_in(const ecotone_event& event) {
  return {.id = event.id != nullptr ? event.id : "",
          .owner = given(event.has_owner, event.owner, "owner").value_or(nobody),
          .strength = given(event.has_strength, event.strength, "strength").value_or(1),
          .radius = given(event.has_radius, event.radius, "radius")};
}

ChangeSource change_in(const ecotone_event& event) {
  ChangeSource change{.id = id_in(event),
                      .owner = given(event.has_owner, event.owner, "owner"),
                      .strength = given(event.has_strength, event.strength, "strength"),
                      .radius = given(event.has_radius, event.radius, "radius")};
  if (event.along_count > 0 || given(event.has_at, from_c(event.at), "at"))
    change.route = route_in(event);
  return change;
}

Event event_of(const ecotone_event& event) {
  switch (event.type) {
    case ECOTONE_EVENT_ADD:
      return AddSource{name_in(event), route_in(event), source_options_in(event)};
    case ECOTONE_EVENT_CHANGE: return change_in(event);
    case ECOTONE_EVENT_REMOVE: return RemoveSource{id_in(event)};
    case ECOTONE_EVENT_PULSE:
      return Pulse{name_in(event), route_in(event), source_options_in(event)};
    case ECOTONE_EVENT_EDIT:
      return Edit{.name = name_in(event),
                  .at = from_c(event.at),
                  .radius = event.radius,
                  .mode = choice<EditMode>(event.mode, "edit mode"),
                  .amount = event.amount,
                  .falloff = choice<Falloff>(event.falloff, "falloff")};
    case ECOTONE_EVENT_PIN: return Pin{name_in(event), from_c(event.at), event.radius};
    case ECOTONE_EVENT_UNPIN: return Unpin{from_c(event.at), event.radius};
    default: refuse("unknown event type " + std::to_string(event.type));
  }
}

/// The caller's events lie their own `struct_size` apart.
std::vector<TimedEvent> timed_events_of(const ecotone_event* first, std::size_t count) {
  std::vector<TimedEvent> events;
  const std::size_t stride = count == 0 ? 0 : size_of_struct(first, "events");
  for (std::size_t i = 0; i < count; ++i) {
    const auto* theirs =
        reinterpret_cast<const ecotone_event*>(reinterpret_cast<const char*>(first) + i * stride);
    const ecotone_event event = read_struct(theirs, "an event");
    if (event.has_tick == 0) refuse("an event needs has_tick to be turned into bytes");
    events.push_back({event.tick, event_of(event)});
  }
  return events;
}

const std::vector<Cell>* route_of(const Event& event) {
  if (const auto* add = std::get_if<AddSource>(&event)) return &add->route;
  if (const auto* pulse = std::get_if<Pulse>(&event)) return &pulse->route;
  const auto* change = std::get_if<ChangeSource>(&event);
  return change != nullptr && change->route ? &*change->route : nullptr;
}

EventList event_list(std::vector<TimedEvent> events, bool timed = true) {
  std::vector<std::vector<ecotone_cell>> routes(events.size());
  for (std::size_t i = 0; i < events.size(); ++i) {
    if (const std::vector<Cell>* route = route_of(events[i].event)) {
      for (const Cell cell : *route) routes[i].push_back(to_c(cell));
    }
  }
  return {std::move(events), timed, std::move(routes)};
}

struct EventWriter {
  ecotone_event out{};

  void operator()(const AddSource& add) { set_source(ECOTONE_EVENT_ADD, add.kind, add.options); }
  void operator()(const Pulse& pulse) {
    set_source(ECOTONE_EVENT_PULSE, pulse.kind, pulse.options);
  }
  void operator()(const ChangeSource& change) {
    out.type = ECOTONE_EVENT_CHANGE;
    out.id = change.id.c_str();
    set_given(change.owner, change.strength, change.radius);
  }
  void operator()(const RemoveSource& remove) {
    out.type = ECOTONE_EVENT_REMOVE;
    out.id = remove.id.c_str();
  }
  void operator()(const Edit& edit) {
    set_brush(ECOTONE_EVENT_EDIT, edit.name.c_str(), edit.at, edit.radius);
    out.mode = static_cast<std::int32_t>(edit.mode);
    out.falloff = static_cast<std::int32_t>(edit.falloff);
    out.amount = edit.amount;
  }
  void operator()(const Pin& pin) {
    set_brush(ECOTONE_EVENT_PIN, pin.biome.c_str(), pin.at, pin.radius);
  }
  void operator()(const Unpin& unpin) {
    set_brush(ECOTONE_EVENT_UNPIN, nullptr, unpin.at, unpin.radius);
  }

  void set_source(std::int32_t type, const std::string& kind, const SourceOptions& options) {
    out.type = type;
    out.name = kind.c_str();
    out.id = options.id.empty() ? nullptr : options.id.c_str();
    set_given(options.owner, options.strength, options.radius);
  }
  void set_given(std::optional<int> owner, std::optional<double> strength,
                 std::optional<double> radius) {
    out.has_owner = owner.has_value();
    out.has_strength = strength.has_value();
    out.has_radius = radius.has_value();
    out.owner = owner.value_or(0);
    out.strength = strength.value_or(0);
    out.radius = radius.value_or(0);
  }
  void set_brush(std::int32_t type, const char* name, Cell at, double radius) {
    out.type = type;
    out.name = name;
    out.has_at = out.has_radius = 1;
    out.at = to_c(at);
    out.radius = radius;
  }
  void set_route(const std::vector<ecotone_cell>& route) {
    if (route.empty()) return;
    out.has_at = 1;
    out.at = route.front();
    if (route.size() == 1) return;
    out.along = route.data();
    out.along_count = route.size();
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
  return create(events, "events", [&] { return event_list(decode_events(bytes_of(bytes, size))); });
}

ecotone_status ecotone_parse_scenario(const char* text, ecotone_events** events) {
  return create(events, "events",
                [&] { return event_list(Scenario::parse(text_of(text, "text")).events()); });
}

ecotone_status ecotone_get_queued_events(const ecotone_world* world, ecotone_events** events) {
  return create(events, "events", [&] { return event_list(view_of(world).queued_events()); });
}

ecotone_status ecotone_get_sources(const ecotone_world* world, ecotone_events** events) {
  return create(events, "events", [&] {
    std::vector<TimedEvent> adds;
    for (AddSource& source : view_of(world).sources()) adds.push_back({0, std::move(source)});
    return event_list(std::move(adds), false);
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
    EventWriter writer;
    std::visit(writer, all.events[index].event);
    writer.set_route(all.routes[index]);
    writer.out.has_tick = all.timed;
    writer.out.tick = all.events[index].tick;
    write_struct(writer.out, event, "event");
  });
}

void ecotone_events_free(const ecotone_events* events) { destroy(events); }
