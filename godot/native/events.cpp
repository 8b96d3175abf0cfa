#include "events.hpp"

#include "ecotone/error.hpp"
#include "keys.hpp"
#include "words.hpp"

namespace ecotone::godot {
namespace {

std::optional<std::vector<Cell>> find_route(Keys& keys) {
  const auto at = keys.find<Cell>("at");
  auto along = keys.find<std::vector<Cell>>("along");
  if (at && along) refuse("an event takes \"at\" or \"along\", not both");
  if (at) return std::vector{*at};
  return along;
}

template <class Placed>
Placed read_placed(Keys& keys, std::string kind) {
  auto route = find_route(keys);
  if (!route) refuse("this event needs \"at\" or \"along\"");
  return {std::move(kind),
          std::move(*route),
          {.id = keys.find<std::string>("id").value_or(""),
           .owner = keys.find<int>("owner").value_or(nobody),
           .strength = keys.find<double>("strength").value_or(1),
           .radius = keys.find<double>("radius")}};
}

ChangeSource read_change(Keys& keys, std::string id) {
  return {std::move(id), find_route(keys), keys.find<int>("owner"), keys.find<double>("strength"),
          keys.find<double>("radius")};
}

double read_radius(Keys& keys) { return keys.find<double>("radius").value_or(0); }

Edit read_edit(Keys& keys, std::string name) {
  const auto mode = from_word<EditMode>(keys.find<std::string>("mode").value_or("set"), edit_words);
  return {
      std::move(name),
      keys.need<Cell>("at"),
      read_radius(keys),
      mode,
      mode == EditMode::erase ? keys.find<float>("amount").value_or(0) : keys.need<float>("amount"),
      from_word<Falloff>(keys.find<std::string>("falloff").value_or("constant"), falloff_words)};
}

Event read_action(Keys& keys) {
  if (auto kind = keys.find<std::string>("add")) return read_placed<AddSource>(keys, *kind);
  if (auto kind = keys.find<std::string>("pulse")) return read_placed<Pulse>(keys, *kind);
  if (auto id = keys.find<std::string>("move")) return read_change(keys, *id);
  if (auto id = keys.find<std::string>("change")) return read_change(keys, *id);
  if (auto id = keys.find<std::string>("remove")) return RemoveSource{*id};
  if (auto name = keys.find<std::string>("edit")) return read_edit(keys, *name);
  if (auto biome = keys.find<std::string>("pin")) {
    return Pin{*biome, keys.need<Cell>("at"), read_radius(keys)};
  }
  if (keys.find<bool>("unpin").value_or(false)) {
    return Unpin{keys.need<Cell>("at"), read_radius(keys)};
  }
  refuse("an event needs one of add, move, change, remove, pulse, edit, pin and unpin");
}

void write_route(Dictionary& entries, const std::vector<Cell>& route) {
  if (route.size() == 1) {
    entries.set("at", route.front());
  } else {
    entries.set("along", route);
  }
}

template <class Placed>
Dictionary write_placed(const char* action, const Placed& placed) {
  const SourceOptions& options = placed.options;
  Dictionary entries{
      {action, placed.kind}, {"owner", options.owner}, {"strength", options.strength}};
  if (!options.id.empty()) entries.set("id", options.id);
  if (options.radius) entries.set("radius", options.radius);
  write_route(entries, placed.route);
  return entries;
}

Dictionary write(const AddSource& event) { return write_placed("add", event); }
Dictionary write(const Pulse& event) { return write_placed("pulse", event); }
Dictionary write(const RemoveSource& event) { return {{"remove", event.id}}; }

Dictionary write(const ChangeSource& event) {
  Dictionary entries{{event.owner || event.strength || event.radius ? "change" : "move", event.id}};
  if (event.route) write_route(entries, *event.route);
  if (event.owner) entries.set("owner", event.owner);
  if (event.strength) entries.set("strength", event.strength);
  if (event.radius) entries.set("radius", event.radius);
  return entries;
}

Dictionary write(const Edit& event) {
  return {{"edit", event.name},     {"at", event.at},
          {"radius", event.radius}, {"mode", word_for(event.mode, edit_words)},
          {"amount", event.amount}, {"falloff", word_for(event.falloff, falloff_words)}};
}

Dictionary write(const Pin& event) {
  return {{"pin", event.biome}, {"at", event.at}, {"radius", event.radius}};
}

Dictionary write(const Unpin& event) {
  return {{"unpin", true}, {"at", event.at}, {"radius", event.radius}};
}

}  // namespace

ScriptEvent read_event(const Dictionary& entries) {
  Keys keys(entries, "event");
  ScriptEvent result{read_action(keys), keys.find<std::uint64_t>("tick")};
  keys.refuse_unread();
  return result;
}

Dictionary describe(const Event& event) {
  return std::visit([](const auto& action) { return write(action); }, event);
}

Dictionary describe(const TimedEvent& event) {
  Dictionary entries = describe(event.event);
  entries.set("tick", event.tick);
  return entries;
}

}  // namespace ecotone::godot
