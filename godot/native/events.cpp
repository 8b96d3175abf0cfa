#include "events.hpp"

#include "keys.hpp"

namespace ecotone::godot {
namespace {

const EventVerb& find_verb(const Keys& keys) {
  for (const EventVerb& verb : event_verbs()) {
    if (keys.has_unread(verb.name)) return verb;
  }
  std::string verbs;
  for (const EventVerb& verb : event_verbs())
    verbs.append(verbs.empty() ? "" : ", ").append(verb.name);
  refuse("an event needs one of " + verbs);
}

/// Leaves out what is unset or empty, unless it is required.
struct MemberWriter {
  Dictionary& entries;

  void set(const Member& member, const auto& value) const { entries.set(member.key, value); }
  void set(const Member& member, const std::string& text) const {
    if (member.required || !text.empty()) entries.set(member.key, text);
  }
  template <class Item>
  void set(const Member& member, const std::vector<Item>& items) const {
    if (items.size() == 1 && !member.single_key.empty()) {
      entries.set(member.single_key, items.front());
    } else if (member.required || !items.empty()) {
      entries.set(member.key, items);
    }
  }
  template <class Value>
  void set(Member member, const std::optional<Value>& value) const {
    member.required = true;
    if (value) set(member, *value);
  }
};

/// The member that holds the verb's value goes under the verb.
Member with_key(const Member& member, std::string_view verb) {
  return member.key.empty() ? Member{.key = verb, .required = true} : member;
}

}  // namespace

ScriptEvent read_event(const Dictionary& entries) {
  Keys keys(entries, "event");
  const EventVerb& verb = find_verb(keys);
  ScriptEvent read{verb.make(), std::nullopt};
  visit_members(read.event, [&](const Member& member, auto& value) {
    keys(with_key(member, verb.name), value);
  });
  if (bool truth = false; keys.has_unread(verb.name) && keys.take(verb.name, truth) && !truth)
    refuse("write \"" + std::string(verb.name) + "\": true");
  keys.take("tick", read.tick);
  keys.refuse_unread();
  return read;
}

Dictionary describe(const Event& event) {
  const std::string_view verb = verb_of(event);
  // The verb's value replaces this, if it has one.
  Dictionary entries{{verb, true}};
  visit_members(event, [&](const Member& member, const auto& value) {
    MemberWriter{entries}.set(with_key(member, verb), value);
  });
  return entries;
}

Dictionary describe(const TimedEvent& event) {
  Dictionary entries = describe(event.event);
  entries.set("tick", event.tick);
  return entries;
}

}  // namespace ecotone::godot
