#include "event_fields.hpp"

#include <tuple>

#include "convert.hpp"

namespace ecotone::c {
namespace {

// An event's type is its position in `Event`, from 1. The reader and the writer below find a
// member's field by its C++ type and its key, so check them when an event is added.
static_assert(std::variant_size_v<Event> == ECOTONE_EVENT_RESTORE_SCATTER);
std::int32_t type_of(const Event& event) { return static_cast<std::int32_t>(event.index()) + 1; }

/// Whether `along` counts, in a struct of this size. Release 0.1 ignored it in edits and pins, so
/// its programs may have left a source's route there.
bool takes_along(std::int32_t type, std::size_t struct_size) {
  return struct_size > offsetof(ecotone_event, cells) || type < ECOTONE_EVENT_EDIT ||
         type > ECOTONE_EVENT_UNPIN;
}

/// The pointer and the count that hold a list of cells.
auto cell_fields(auto& event, const Member& member) {
  if (member.key == "cells") return std::tie(event.cells, event.cell_count);
  if (member.key == "around") return std::tie(event.around, event.around_count);
  return std::tie(event.along, event.along_count);
}

/// A source's route may be given as `at`.
bool is_source_route(const Member& member) { return !member.single_key.empty(); }

/// Fills an event's members from the C struct.
struct EventReader {
  const ecotone_event& in;

  void operator()(const Member& member, std::string& text) const {
    if (member.refers == Refers::cell_class) {
      if (in.cell_class != nullptr) text = in.cell_class;
    } else if (member.refers != Refers::source_id) {
      text = text_of(in.name, "the event's name");
    } else if (member.key.empty() || in.id != nullptr) {
      text = text_of(in.id, "the event's id");
    }
  }
  void operator()(const Member&, Cell& at) const { at = from_c(in.at); }
  void operator()(const Member& member, std::vector<Cell>& cells) const {
    const auto [first, count] = cell_fields(in, member);
    cells = count == 0 && is_source_route(member)
                ? std::vector{from_c(in.at)}
                : from_c(first, count, std::string(member.key).c_str());
  }
  void operator()(const Member& member, std::optional<std::vector<Cell>>& cells) const {
    const auto [first, count] = cell_fields(in, member);
    const bool is_given =
        count > 0 || (is_source_route(member) ? given(in.has_at, from_c(in.at), "at").has_value()
                                              : first != nullptr);
    if (is_given && (member.key != "along" || takes_along(in.type, in.struct_size)))
      (*this)(member, cells.emplace());
  }
  void operator()(const Member&, std::vector<Edge>& edges) const {
    edges = from_c(in.between, in.between_count, "between");
  }
  /// A claim's owner needs no flag.
  void operator()(const Member& member, int& value) const {
    if (member.key == "slot") {
      value = in.slot;
    } else {
      value = member.required ? in.owner : owner().value_or(value);
    }
  }
  void operator()(const Member& member, std::optional<int>& value) const {
    value = member.key == "regrow" ? regrow() : owner();
  }
  /// A brush's radius needs no flag.
  void operator()(const Member& member, double& value) const {
    value = member.key == "radius" ? in.radius : strength().value_or(value);
  }
  void operator()(const Member& member, std::optional<double>& value) const {
    value = member.key == "radius" ? given(in.has_radius, in.radius, "radius") : strength();
  }
  void operator()(const Member&, float& amount) const { amount = in.amount; }
  void operator()(const Member&, std::optional<float>& amount) const {
    amount = given(in.has_end_amount, in.end_amount, "end_amount");
  }
  void operator()(const Member&, EditMode& mode) const {
    mode = choice<EditMode>(in.mode, "edit mode");
  }
  void operator()(const Member&, ClearMode& mode) const {
    mode = choice<ClearMode>(in.mode, "clear mode");
  }
  void operator()(const Member&, Falloff& falloff) const {
    falloff = choice<Falloff>(in.falloff, "falloff");
  }
  void operator()(const Member&, Brush& brush) const { brush = choice<Brush>(in.brush, "brush"); }

  std::optional<int> owner() const { return given(in.has_owner, in.owner, "owner"); }
  std::optional<int> regrow() const { return given(in.has_regrow, in.regrow, "regrow"); }
  std::optional<double> strength() const { return given(in.has_strength, in.strength, "strength"); }
};

/// Fills the C struct from an event's members.
struct EventWriter {
  static_assert(sizeof(Cell) == sizeof(ecotone_cell) &&
                offsetof(Cell, y) == offsetof(ecotone_cell, y));
  static_assert(sizeof(Edge) == sizeof(ecotone_edge) &&
                offsetof(Edge, b) == offsetof(ecotone_edge, b));

  ecotone_event& out;

  void operator()(const Member& member, const std::string& text) const {
    if (member.refers == Refers::cell_class) {
      if (!text.empty()) out.cell_class = text.c_str();
    } else if (member.refers != Refers::source_id) {
      out.name = text.c_str();
    } else if (member.key.empty() || !text.empty()) {
      out.id = text.c_str();
    }
  }
  void operator()(const Member& member, Cell at) const {
    out.has_at = member.excluded_by.empty();
    out.at = to_c(at);
  }
  void operator()(const Member& member, const std::vector<Cell>& cells) const {
    // A stroke's empty list is an error, and must not come back as a stroke at `at`.
    static constexpr ecotone_cell no_cells{};
    auto [first, count] = cell_fields(out, member);
    if (cells.empty()) {
      if (member.extension) first = &no_cells;
      return;
    }
    if (is_source_route(member)) (*this)(member, cells.front());
    if (is_source_route(member) && cells.size() == 1) return;
    first = reinterpret_cast<const ecotone_cell*>(cells.data());
    count = cells.size();
  }
  void operator()(const Member&, const std::vector<Edge>& edges) const {
    if (!edges.empty()) out.between = reinterpret_cast<const ecotone_edge*>(edges.data());
    out.between_count = edges.size();
  }
  void operator()(const Member& member, int value) const {
    if (member.key == "slot") {
      out.slot = value;
      return;
    }
    const bool is_regrow = member.key == "regrow";
    (is_regrow ? out.has_regrow : out.has_owner) = 1;
    (is_regrow ? out.regrow : out.owner) = value;
  }
  void operator()(const Member& member, double value) const {
    const bool is_radius = member.key == "radius";
    (is_radius ? out.has_radius : out.has_strength) = 1;
    (is_radius ? out.radius : out.strength) = value;
  }
  void operator()(const Member&, float amount) const { out.amount = amount; }
  void operator()(const Member&, std::optional<float> amount) const {
    out.has_end_amount = amount.has_value();
    out.end_amount = amount.value_or(0);
  }
  void operator()(const Member&, EditMode mode) const { out.mode = static_cast<int>(mode); }
  void operator()(const Member&, ClearMode mode) const { out.mode = static_cast<int>(mode); }
  void operator()(const Member&, Falloff falloff) const { out.falloff = static_cast<int>(falloff); }
  void operator()(const Member&, Brush brush) const { out.brush = static_cast<int>(brush); }
  template <class Value>
  void operator()(const Member& member, const std::optional<Value>& value) const {
    if (value) (*this)(member, *value);
  }
};

}  // namespace

Event event_of(const ecotone_event& theirs) {
  const EventReader reader{theirs};
  const bool removes = theirs.type == ECOTONE_EVENT_REMOVE_SCATTER;
  if (theirs.id != nullptr && (removes || theirs.type == ECOTONE_EVENT_RESTORE_SCATTER)) {
    if (theirs.name != nullptr) refuse("give an item's id or its scatter's name, not both");
    if (removes) return remove_scatter_event(theirs.id, reader.regrow());
    return restore_scatter_event(theirs.id);
  }
  for (const EventVerb& verb : event_verbs()) {
    Event event = verb.make();
    if (type_of(event) != theirs.type) continue;
    visit_members(event, reader);
    return event;
  }
  refuse("unknown event type " + std::to_string(theirs.type));
}

void write_event(const TimedEvent& timed, bool has_tick, ecotone_event* theirs) {
  ecotone_event ours{};
  ours.type = type_of(timed.event);
  ours.has_tick = has_tick;
  ours.tick = timed.tick;
  visit_members(timed.event, EventWriter{ours});

  // Cut short, a stroke would be another valid event, and a relaying peer would fall out of step.
  const std::size_t size = size_of_struct(theirs, "event");
  const auto cut = std::as_bytes(std::span(&ours, 1))
                       .subspan(std::clamp(size, offsetof(ecotone_event, cells), sizeof ours));
  if (std::ranges::any_of(cut, [](std::byte byte) { return byte != std::byte{}; }) ||
      (ours.along != nullptr && !takes_along(ours.type, size))) {
    refuse("the event needs fields that your ecotone_event lacks; use the struct of this release");
  }
  write_struct(ours, theirs, "event");
}

}  // namespace ecotone::c
