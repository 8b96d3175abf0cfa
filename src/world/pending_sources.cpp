#include "world/pending_sources.hpp"

#include <utility>

#include "base/fail.hpp"
#include "state/clearings.hpp"
#include "state/events.hpp"

namespace ecotone::detail::world {

void PendingSources::check(TimedEvent& timed) const {
  if (auto* add = std::get_if<AddSource>(&timed.event)) {
    if (std::cmp_greater_equal(
            static_cast<std::int64_t>(state_.sources.size()) + queue_.net_added_sources(),
            limits::sources)) {
      fail(ErrorKind::limit, "the world is at its limit of {} sources", limits::sources);
    }
    if (add->options.id.empty()) {
      add->options.id = fresh_id(timed);
    } else if (kind_at(add->options.id, timed.tick)) {
      fail(ErrorKind::argument, "there is already a source with the id '{}'", add->options.id);
    }
  } else if (const std::string* id = state::id_of(timed.event)) {
    const std::optional<std::size_t> kind = kind_at(*id, timed.tick);
    if (!kind) {
      fail(ErrorKind::argument,
           "there is no source with the id '{}' at tick {}: it was removed, or never added", *id,
           timed.tick);
    }
    const auto* change = std::get_if<ChangeSource>(&timed.event);
    const recipe::Spec& spec = state_.spec();
    if (change != nullptr && change->owner)
      state::check_owner(*change->owner, spec.sources[*kind], spec);
    if (change != nullptr && change->route)
      state::check_clearing(*change->route, spec.sources[*kind], spec.grid);
  }
}

std::optional<std::size_t> PendingSources::kind_at(const std::string& id,
                                                   std::uint64_t tick) const {
  if (const state::EventQueue::SourceChange* change = queue_.source_change(id, tick)) {
    if (!change->kind) return std::nullopt;
    return index_of(state_.spec().sources, "source", *change->kind);
  }
  const state::Source* source = state_.source(id);
  return source != nullptr ? std::optional(source->kind) : std::nullopt;
}

/// The id comes from the event itself, not from a counter, so that peers agree on it in whatever
/// order they queue. Equal events are numbered, and an exponential search finds a free number.
std::string PendingSources::fresh_id(const TimedEvent& timed) const {
  const std::uint64_t origin = hash_of(timed.tick, state::hash_event(timed.event));
  const auto id = [&](std::uint64_t number) {
    return fmt::format("#{:014x}", hash_of(origin, number) >> 8);
  };
  const auto taken = [&](std::uint64_t number) {
    return kind_at(id(number), timed.tick).has_value();
  };
  std::uint64_t vacant = 1;
  while (taken(vacant)) vacant *= 2;
  for (std::uint64_t used = vacant / 2; vacant - used > 1;) {
    const std::uint64_t middle = (used + vacant) / 2;
    (taken(middle) ? used : vacant) = middle;
  }
  return id(vacant);
}

}  // namespace ecotone::detail::world
