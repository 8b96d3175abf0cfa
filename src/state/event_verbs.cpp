#include <array>
#include <type_traits>

#include "ecotone/event.hpp"

namespace ecotone {
namespace {

template <class Kind>
Event default_event() {
  return Kind{};
}

template <class... Kinds>
constexpr auto list_verbs(std::type_identity<std::variant<Kinds...>> /*event*/) {
  std::array<EventVerb, (Kinds::verbs.size() + ...)> all{};
  std::size_t count = 0;
  const auto add = [&](std::span<const std::string_view> names, Event (*make)()) {
    for (const std::string_view name : names) all[count++] = {name, make};
  };
  (add(Kinds::verbs, default_event<Kinds>), ...);
  return all;
}

}  // namespace

std::span<const EventVerb> event_verbs() {
  static constexpr auto all = list_verbs(std::type_identity<Event>());
  return all;
}

std::string_view verb_of(const Event& event) {
  const auto* change = std::get_if<ChangeSource>(&event);
  if (change != nullptr && (change->owner || change->strength || change->radius)) return "change";
  return std::visit([]<class Kind>(const Kind&) { return Kind::verbs.front(); }, event);
}

}  // namespace ecotone
