#include "save/event_bytes.hpp"

#include <algorithm>
#include <concepts>
#include <utility>

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "ecotone/limits.hpp"
#include "state/events.hpp"

namespace ecotone {
namespace detail::save {
namespace {

constexpr std::uint8_t events_mark = 0xec;
constexpr std::uint64_t events_format = 2;

/// The oldest format that holds these events, so that an older release reads all that it can, and
/// says why it cannot read the rest.
std::uint64_t format_for(std::span<const TimedEvent> events) {
  constexpr std::uint64_t kinds_in_format_1 = 7;
  const auto is_newer = [](const TimedEvent& timed) {
    return state::stored_kind(timed.event) >= kinds_in_format_1;
  };
  return std::ranges::any_of(events, is_newer) ? 2 : 1;
}

void check_event_count(std::size_t count) {
  if (count > limits::queued_events) {
    fail(ErrorKind::limit, "{} events are past the limit of {} in a list", count,
         limits::queued_events);
  }
}

struct MemberWriter {
  ByteWriter& out;

  void operator()(const Member& /*member*/, const auto& value) const { put(value); }

  void put(int value) const { out.integer(value); }
  void put(std::floating_point auto value) const { out.fixed(value); }
  void put(NamedEnum auto value) const { out.natural(static_cast<std::uint64_t>(value)); }
  void put(const std::string& text) const { out.text(text); }
  void put(Cell cell) const {
    out.integer(cell.x);
    out.integer(cell.y);
  }
  void put(Edge edge) const {
    put(edge.a);
    put(edge.b);
  }
  template <class Item>
  void put(const std::vector<Item>& items) const {
    out.natural(items.size());
    for (const Item& item : items) put(item);
  }
  template <class Value>
  void put(const std::optional<Value>& value) const {
    out.flag(value.has_value());
    if (value) put(*value);
  }
};

struct MemberReader {
  ByteReader& in;

  void operator()(const Member& /*member*/, auto& value) const { get(value); }

  void get(int& value) const { value = in.integer32(); }
  template <std::floating_point Real>
  void get(Real& value) const {
    value = in.fixed<Real>();
  }
  template <NamedEnum Enum>
  void get(Enum& value) const {
    value = static_cast<Enum>(in.natural(enum_names<Enum>.size() - 1));
  }
  void get(std::string& text) const { text = in.text(); }
  void get(Cell& cell) const { cell = {in.integer32(), in.integer32()}; }
  void get(Edge& edge) const {
    get(edge.a);
    get(edge.b);
  }
  /// Each coordinate of a cell or an edge takes at least one byte.
  template <class Item>
  void get(std::vector<Item>& items) const {
    items.resize(in.count(sizeof(Item) / sizeof(std::int32_t)));
    for (Item& item : items) get(item);
  }
  template <class Value>
  void get(std::optional<Value>& value) const {
    if (in.flag()) get(value.emplace());
  }
};

/// Gives `event` the type with this index. Returns false if there is none.
template <std::size_t... index>
bool emplace_kind(Event& event, std::uint64_t kind, std::index_sequence<index...> /*kinds*/) {
  ((kind == index ? void(event.emplace<index>()) : void()), ...);
  return kind < sizeof...(index);
}

std::uint32_t checksum(std::span<const std::byte> bytes) {
  return static_cast<std::uint32_t>(hash_bytes(bytes));
}

}  // namespace

void write_source(ByteWriter& out, const AddSource& source) {
  AddSource::members(source, MemberWriter{out});
}

AddSource read_source(ByteReader& in) {
  AddSource source;
  AddSource::members(source, MemberReader{in});
  return source;
}

void write_event(ByteWriter& out, const TimedEvent& timed) {
  out.natural(timed.tick);
  const std::uint64_t kind = state::stored_kind(timed.event);
  out.natural(kind);
  state::visit_stored_members(timed.event, kind, MemberWriter{out});
}

TimedEvent read_event(ByteReader& in) {
  TimedEvent timed{in.natural()};
  const std::uint64_t kind = in.natural(2 * state::extended_kind - 1);
  if (!emplace_kind(timed.event, kind % state::extended_kind,
                    std::make_index_sequence<std::variant_size_v<Event>>())) {
    in.refuse("it has an unknown kind of event");
  }
  state::visit_stored_members(timed.event, kind, MemberReader{in});
  if (state::stored_kind(timed.event) != kind)
    in.refuse("an event's number does not fit its members");
  return timed;
}

}  // namespace detail::save

std::vector<std::byte> encode_events(std::span<const TimedEvent> events) {
  using namespace detail::save;
  check_event_count(events.size());
  ByteWriter out;
  out.fixed(events_mark);
  out.natural(format_for(events));
  out.natural(events.size());
  for (const TimedEvent& event : events) write_event(out, event);
  out.fixed(checksum(out.bytes()));
  return std::move(out.bytes());
}

std::vector<TimedEvent> decode_events(std::span<const std::byte> bytes) {
  using namespace detail::save;
  ByteReader in(bytes, "the list of events");
  if (in.fixed<std::uint8_t>() != events_mark) {
    detail::fail(ErrorKind::data, "these bytes are not encoded events");
  }
  if (const std::uint64_t format = in.natural(); format > events_format) {
    detail::fail(ErrorKind::data,
                 "the events are in format {}, from a newer release of Ecotone; this one reads "
                 "formats up to {}",
                 format, events_format);
  }
  std::vector<TimedEvent> events;
  const std::size_t count = in.count();
  check_event_count(count);
  for (std::size_t left = count; left > 0; --left) events.push_back(read_event(in));
  const std::uint32_t expected = checksum(bytes.first(bytes.size() - in.left()));
  if (in.fixed<std::uint32_t>() != expected) in.refuse("its checksum does not match");
  in.expect_end();
  return events;
}

}  // namespace ecotone
