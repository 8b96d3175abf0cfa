#include "describe.hpp"

#include "keys.hpp"

namespace ecotone::godot {
namespace {

struct DescribeData {
  Variant operator()(const Data::Table& table) const {
    Dictionary entries;
    for (const auto& [key, data] : table) entries.set(key, describe(data));
    return entries;
  }
  Variant operator()(const Data::Array& array) const {
    return collect(array, [](const Data& data) { return describe(data); });
  }
  Variant operator()(const Data& data) const { return describe(data); }
  Variant operator()(std::monostate /*unset*/) const { return {}; }
  Variant operator()(const auto& plain) const { return plain; }
};

KeyValue to_key_value(const Variant& value) {
  switch (value.type()) {
    case GDEXTENSION_VARIANT_TYPE_NIL: return {};
    case GDEXTENSION_VARIANT_TYPE_BOOL:
    case GDEXTENSION_VARIANT_TYPE_INT:
    case GDEXTENSION_VARIANT_TYPE_FLOAT: return value.as<double>();
    case GDEXTENSION_VARIANT_TYPE_STRING:
    case GDEXTENSION_VARIANT_TYPE_STRING_NAME:
    case GDEXTENSION_VARIANT_TYPE_NODE_PATH: return value.as<std::string>();
    // No key takes this, so the library refuses it and names the key.
    default: return Data{};
  }
}

Dictionary describe_test(const FailedTest& test) {
  return {{"formula", test.formula}, {"values", test.values}};
}

/// `key` is for the name of the biome or member whose rule it is.
std::vector<Dictionary> describe_rules(const std::vector<LostRule>& rules, std::string_view key) {
  return collect(rules, [&](const LostRule& rule) -> Dictionary {
    return {{key, rule.biome.name()}, {"failed", collect(rule.failed, describe_test)}};
  });
}

/// By the name of each class.
Dictionary describe_classes(const std::vector<ClassExplanation>& classes) {
  Dictionary described;
  for (const ClassExplanation& choice : classes) {
    described.set(choice.name, Dictionary{{"member", choice.member.name()},
                                          {"winner", choice.winner.name()},
                                          {"pinned", choice.pinned},
                                          {"wins", choice.wins},
                                          {"lost", describe_rules(choice.lost, "member")}});
  }
  return described;
}

Dictionary describe_edge(const EdgeExplanation& edge) {
  return {{"kind", edge.kind}, {"neighbour", edge.neighbour}, {"cause", edge.cause}};
}

Dictionary describe_owner(const OwnerExplanation& held) {
  return {{"layer", held.layer}, {"owner", held.owner}, {"claimed", held.claimed}};
}

Dictionary describe_removal(const RemovedScatter& removed) {
  return {{"scatter", removed.scatter}, {"slot", removed.slot}, {"regrows_at", removed.regrows_at}};
}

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

Variant describe(const Data& data) { return std::visit(DescribeData{}, data.value); }

std::vector<Dictionary> describe_section(const Recipe& recipe, std::string_view section) {
  std::vector<Dictionary> described;
  for (const KeyValues& values : recipe.entries(section)) {
    Dictionary& entry = described.emplace_back();
    for (const auto& [key, value] : values) entry.set(key, std::visit(DescribeData{}, value));
  }
  return described;
}

KeyValues to_key_values(const Dictionary& entries) {
  KeyValues values;
  for (const std::string& key : entries.keys())
    values.emplace_back(key, to_key_value(entries.get(key)));
  return values;
}

Dictionary describe(const SourceShare& share) {
  return {{"id", share.id},
          {"kind", share.kind},
          {"layer", share.layer},
          {"owner", share.owner},
          {"amount", share.amount}};
}

Dictionary describe(const Border& border) {
  return {{"owner", border.owner}, {"points", border.points}, {"closed", border.closed}};
}

Dictionary describe(const Explanation& explanation) {
  return {{"text", to_string(explanation)},
          {"cell", explanation.cell},
          {"biome", explanation.biome.name()},
          {"winner", explanation.winner.name()},
          {"pinned", explanation.pinned},
          {"wins", explanation.wins},
          {"lost", describe_rules(explanation.lost, "biome")},
          {"values", by_name(explanation.values)},
          {"variables", by_name(explanation.variables)},
          {"height", explanation.height},
          {"drawn", by_name(explanation.drawn)},
          {"materials", by_name(explanation.materials)},
          {"sources", describe_each(explanation.sources)},
          {"classes", describe_classes(explanation.classes)},
          {"edges", collect(explanation.edges, describe_edge)},
          {"owners", collect(explanation.owners, describe_owner)},
          {"removed_scatter", collect(explanation.removed_scatter, describe_removal)},
          {"scatter_cleared", explanation.scatter_cleared}};
}

Dictionary describe_item(const WorldView& world, const PlacedItem& placed) {
  const ScatterItem& item = placed.item;
  const Recipe recipe = world.recipe();
  return {{"id", scatter_id(world, item)},
          {"scatter", recipe.scatters()[item.scatter].name},
          {"cell", item.cell},
          {"point", placed.at},
          {"height", placed.height},
          {"rotation", item.rotation},
          {"scale", item.scale}};
}

Dictionary describe_item(const WorldView& world, const NearbyItem& item) {
  Dictionary described = describe_item(world, item.placed);
  described.set("distance", item.distance);
  return described;
}

Dictionary describe_mixes(std::span<const MaterialMix> mixes) {
  std::vector<std::uint8_t> materials;
  std::vector<float> weights;
  for (const MaterialMix& mix : mixes) {
    materials.insert(materials.end(), mix.materials.begin(), mix.materials.end());
    weights.insert(weights.end(), mix.weights.begin(), mix.weights.end());
  }
  return {{"materials", materials}, {"weights", weights}};
}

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
  visit_members(event, [&]<class Value>(const Member& member, const Value& value) {
    if (!member.excluded_by.empty() || (member.extension && value == Value{})) return;
    MemberWriter{entries}.set(with_key(member, verb), value);
  });
  return entries;
}

Dictionary describe(const TimedEvent& event) {
  Dictionary entries = describe(event.event);
  entries.set("tick", event.tick);
  return entries;
}

Inputs read_inputs(const Dictionary& planes) {
  Inputs inputs;
  for (const std::string& name : planes.keys()) {
    inputs[name] = planes.get(name).as<std::vector<float>>();
  }
  return inputs;
}

}  // namespace ecotone::godot
