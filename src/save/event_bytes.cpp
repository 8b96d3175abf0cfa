#include "save/event_bytes.hpp"

#include <tuple>

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "ecotone/limits.hpp"

namespace ecotone {
namespace detail::save {
namespace {

constexpr std::uint8_t events_mark = 0xec;
constexpr std::uint64_t events_format = 1;

void check_event_count(std::size_t count) {
  if (count > limits::queued_events) {
    fail(ErrorKind::limit, "{} events are past the limit of {} in a list", count,
         limits::queued_events);
  }
}

/// These numbers are part of the format.
enum class EventTag { add, change, remove, pulse, edit, pin, unpin };

void put(ByteWriter& out, EventTag tag) { out.natural(static_cast<std::uint64_t>(tag)); }
void put(ByteWriter& out, int value) { out.integer(value); }
void put(ByteWriter& out, float value) { out.fixed(value); }
void put(ByteWriter& out, double value) { out.fixed(value); }
void put(ByteWriter& out, const std::string& text) { out.text(text); }
void put(ByteWriter& out, EditMode mode) { out.natural(static_cast<std::uint64_t>(mode)); }
void put(ByteWriter& out, Falloff falloff) { out.natural(static_cast<std::uint64_t>(falloff)); }
void put(ByteWriter& out, Cell cell) {
  out.integer(cell.x);
  out.integer(cell.y);
}
void put(ByteWriter& out, const std::vector<Cell>& route) {
  out.natural(route.size());
  for (const Cell cell : route) put(out, cell);
}
template <class Value>
void put(ByteWriter& out, const std::optional<Value>& value) {
  out.flag(value.has_value());
  if (value) put(out, *value);
}

void get(ByteReader& in, int& value) { value = in.integer32(); }
void get(ByteReader& in, float& value) { value = in.fixed<float>(); }
void get(ByteReader& in, double& value) { value = in.fixed<double>(); }
void get(ByteReader& in, std::string& text) { text = in.text(); }
void get(ByteReader& in, EditMode& mode) { mode = in.choice(EditMode::erase); }
void get(ByteReader& in, Falloff& falloff) { falloff = in.choice(Falloff::smooth); }
void get(ByteReader& in, Cell& cell) { cell = {in.integer32(), in.integer32()}; }
void get(ByteReader& in, std::vector<Cell>& route) {
  route.resize(in.count(2));
  for (Cell& cell : route) get(in, cell);
}
template <class Value>
void get(ByteReader& in, std::optional<Value>& value) {
  if (in.flag()) get(in, value.emplace());
}

/// Each kind of event's tag, and its members in the order that they are stored.
template <class Kind>
struct Layout;

struct PlacedLayout {
  static auto members(auto& e) {
    return std::tie(e.kind, e.route, e.options.id, e.options.owner, e.options.strength,
                    e.options.radius);
  }
};
template <>
struct Layout<AddSource> : PlacedLayout {
  static constexpr EventTag tag = EventTag::add;
};
template <>
struct Layout<ChangeSource> {
  static constexpr EventTag tag = EventTag::change;
  static auto members(auto& e) { return std::tie(e.id, e.route, e.owner, e.strength, e.radius); }
};
template <>
struct Layout<RemoveSource> {
  static constexpr EventTag tag = EventTag::remove;
  static auto members(auto& e) { return std::tie(e.id); }
};
template <>
struct Layout<Pulse> : PlacedLayout {
  static constexpr EventTag tag = EventTag::pulse;
};
template <>
struct Layout<Edit> {
  static constexpr EventTag tag = EventTag::edit;
  static auto members(auto& e) {
    return std::tie(e.name, e.at, e.radius, e.mode, e.amount, e.falloff);
  }
};
template <>
struct Layout<Pin> {
  static constexpr EventTag tag = EventTag::pin;
  static auto members(auto& e) { return std::tie(e.biome, e.at, e.radius); }
};
template <>
struct Layout<Unpin> {
  static constexpr EventTag tag = EventTag::unpin;
  static auto members(auto& e) { return std::tie(e.at, e.radius); }
};

template <class Kind>
void write_members(ByteWriter& out, const Kind& event) {
  std::apply([&](const auto&... member) { (put(out, member), ...); }, Layout<Kind>::members(event));
}

template <class Kind>
Kind read_members(ByteReader& in) {
  Kind event;
  std::apply([&](auto&... member) { (get(in, member), ...); }, Layout<Kind>::members(event));
  return event;
}

Event read_tagged(ByteReader& in) {
  switch (in.choice(EventTag::unpin)) {
    case EventTag::add: return read_members<AddSource>(in);
    case EventTag::change: return read_members<ChangeSource>(in);
    case EventTag::remove: return read_members<RemoveSource>(in);
    case EventTag::pulse: return read_members<Pulse>(in);
    case EventTag::edit: return read_members<Edit>(in);
    case EventTag::pin: return read_members<Pin>(in);
    case EventTag::unpin: break;
  }
  return read_members<Unpin>(in);
}

std::uint32_t checksum(std::span<const std::byte> bytes) {
  return static_cast<std::uint32_t>(hash_bytes(bytes));
}

}  // namespace

void write_source(ByteWriter& out, const AddSource& source) { write_members(out, source); }

AddSource read_source(ByteReader& in) { return read_members<AddSource>(in); }

void write_event(ByteWriter& out, const TimedEvent& timed) {
  out.natural(timed.tick);
  std::visit(
      [&]<class Kind>(const Kind& event) {
        put(out, Layout<Kind>::tag);
        write_members(out, event);
      },
      timed.event);
}

TimedEvent read_event(ByteReader& in) {
  const std::uint64_t tick = in.natural();
  return {tick, read_tagged(in)};
}

}  // namespace detail::save

std::vector<std::byte> encode_events(std::span<const TimedEvent> events) {
  detail::save::check_event_count(events.size());
  detail::save::ByteWriter out;
  out.fixed(detail::save::events_mark);
  out.natural(detail::save::events_format);
  out.natural(events.size());
  for (const TimedEvent& event : events) detail::save::write_event(out, event);
  out.fixed(detail::save::checksum(out.bytes()));
  return std::move(out.bytes());
}

std::vector<TimedEvent> decode_events(std::span<const std::byte> bytes) {
  detail::save::ByteReader in(bytes, "the list of events");
  if (in.fixed<std::uint8_t>() != detail::save::events_mark) {
    detail::fail(ErrorKind::data, "these bytes are not encoded events");
  }
  if (const std::uint64_t format = in.natural(); format > detail::save::events_format) {
    detail::fail(ErrorKind::data,
                 "the events are in format {}, from a newer release of Ecotone; this one reads "
                 "format {}",
                 format, detail::save::events_format);
  }
  std::vector<TimedEvent> events;
  const std::size_t count = in.count();
  detail::save::check_event_count(count);
  for (std::size_t left = count; left > 0; --left) events.push_back(detail::save::read_event(in));
  const std::uint32_t expected = detail::save::checksum(bytes.first(bytes.size() - in.left()));
  if (in.fixed<std::uint32_t>() != expected) in.refuse("its checksum does not match");
  in.expect_end();
  return events;
}

}  // namespace ecotone
