#include "world/pending_sources.hpp"

#include <algorithm>
#include <bit>

#include "base/fail.hpp"
#include "state/clearings.hpp"
#include "state/events.hpp"

namespace ecotone::detail::world {
namespace {

/// How an event changes the number of sources.
int growth(const Event& event) {
  if (std::holds_alternative<AddSource>(event)) return 1;
  return std::holds_alternative<RemoveSource>(event) ? -1 : 0;
}

}  // namespace

void PendingSources::check(TimedEvent& timed, const state::State& state) const {
  if (auto* add = std::get_if<AddSource>(&timed.event)) {
    if (std::cmp_greater_equal(static_cast<std::int64_t>(state.sources.size()) + net_added_,
                               limits::sources)) {
      fail(ErrorKind::limit, "the world is at its limit of {} sources", limits::sources);
    }
    if (add->options.id.empty()) {
      add->options.id = fresh_id(timed, state);
    } else if (kind_at(add->options.id, timed.tick, state)) {
      fail(ErrorKind::argument, "there is already a source with the id '{}'", add->options.id);
    }
  } else if (const std::string* id = state::id_of(timed.event)) {
    const std::optional<std::size_t> kind = kind_at(*id, timed.tick, state);
    if (!kind) {
      fail(ErrorKind::argument,
           "there is no source with the id '{}' at tick {}: it was removed, or never added", *id,
           timed.tick);
    }
    const auto* change = std::get_if<ChangeSource>(&timed.event);
    const recipe::Spec& spec = state.spec();
    if (change != nullptr && change->owner)
      state::check_owner(*change->owner, spec.sources[*kind], spec);
    if (change != nullptr && change->route)
      state::check_clearing(*change->route, spec.sources[*kind], spec.grid);
  }
}

void PendingSources::make_room(const Event& event) {
  if (growth(event) == 0) return;
  std::vector<Entry>& entries = entries_[state::source_key(*state::id_of(event))];
  entries.reserve(std::bit_ceil(entries.size() + 1));
}

void PendingSources::record(std::uint64_t tick, const Event& event, const recipe::Spec& spec) {
  if (growth(event) == 0) return;
  Entry entry{tick, std::nullopt};
  if (const auto* add = std::get_if<AddSource>(&event))
    entry.kind = index_of(spec.sources, "source", add->kind);
  std::vector<Entry>& entries = entries_[state::source_key(*state::id_of(event))];
  entries.insert(std::ranges::upper_bound(entries, tick, {}, &Entry::tick), entry);
  net_added_ += growth(event);
}

void PendingSources::forget(const Event& event) {
  if (growth(event) == 0) return;
  const auto found = entries_.find(state::source_key(*state::id_of(event)));
  found->second.erase(found->second.begin());
  if (found->second.empty()) entries_.erase(found);
  net_added_ -= growth(event);
}

std::optional<std::size_t> PendingSources::kind_at(const std::string& id, std::uint64_t tick,
                                                   const state::State& state) const {
  if (const auto found = entries_.find(state::source_key(id)); found != entries_.end()) {
    const auto later = std::ranges::upper_bound(found->second, tick, {}, &Entry::tick);
    if (later != found->second.begin()) return std::prev(later)->kind;
  }
  const state::Source* source = state.source(id);
  return source != nullptr ? std::optional(source->kind) : std::nullopt;
}

/// The id comes from the event itself, not from a counter, so that peers agree on it in whatever
/// order they queue. Equal events are numbered, and an exponential search finds a free number.
std::string PendingSources::fresh_id(const TimedEvent& timed, const state::State& state) const {
  const std::uint64_t origin = hash_of(timed.tick, state::hash_event(timed.event));
  const auto id = [&](std::uint64_t number) {
    return fmt::format("#{:014x}", hash_of(origin, number) >> 8);
  };
  const auto taken = [&](std::uint64_t number) {
    return kind_at(id(number), timed.tick, state).has_value();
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
