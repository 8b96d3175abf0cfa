#include "ecotone/level_tools.hpp"

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "describe.hpp"
#include "keys.hpp"
#include "objects.hpp"
#include "view_method.hpp"

// The level tools, symmetry, and the bytes of an `EcotoneLevel`.
namespace ecotone::godot {
namespace {

using Bytes = std::span<const std::byte>;

Event untimed_event(const Dictionary& entries) {
  ScriptEvent read = read_event(entries);
  if (read.tick) refuse("a level applies before the first tick, so its events take no \"tick\"");
  return std::move(read.event);
}

Dictionary describe_tools(View self) {
  const Recipe recipe = self.get().recipe();
  const LevelToolsInfo info = level_tools(recipe);
  Dictionary unavailable;
  for (const std::string_view tool : enum_names<LevelTool>) {
    const std::string why = why_unavailable(recipe, from_string<LevelTool>(tool));
    if (!why.empty()) unavailable.set(tool, why);
  }
  return {{"ground", info.ground},
          {"paint", info.paint},
          {"roads", info.roads},
          {"walls", info.walls},
          {"unavailable", unavailable}};
}

/// A refusal is for the person who drew the stroke, so it is returned and not logged.
template <class Plan>
Dictionary describe_plan(Plan plan) {
  std::vector<Event> events;
  std::string refusal;
  try {
    events = plan();
  } catch (const Error& error) {
    refusal = error.cause();
  }
  return {{"events", describe_each(events)}, {"refusal", refusal}};
}

void declare_tools() {
  view_method("get_symmetry()", [](View self) { return self.get().recipe().symmetry(); });
  view_method("get_symmetric_cells(cell)",
              [](View self, Cell cell) { return self.get().recipe().symmetric_cells(cell); });
  view_method("get_level_tools()", describe_tools);
  view_method("plan_stroke(stroke)", [](View self, const Dictionary& stroke) {
    return describe_plan(
        [&] { return plan_stroke(self.get(), Convert<ToolStroke>::from(stroke.variant())); });
  });
  view_method("plan_mirrored(event)", [](View self, const Dictionary& event) {
    return describe_plan([&] {
      const std::optional<Event> mirrored = mirror_event(self.get().recipe(), untimed_event(event));
      return mirrored ? std::vector{*mirrored} : std::vector<Event>();
    });
  });
}

void declare_levels() {
  Class<WorldObject> world;
  world.static_method("extend_level(bytes, events)",
                      "Has the level's new [code]data[/code], or a [code]refusal[/code].",
                      [](Bytes bytes, const std::vector<Dictionary>& added) -> Dictionary {
                        try {
                          std::vector<Event> events = decode_level(bytes);
                          for (const Dictionary& event : added)
                            events.push_back(untimed_event(event));
                          return {{"data", encode_level(events)}};
                        } catch (const Error& error) {
                          return {{"refusal", error.cause()}};
                        }
                      });
  world.static_method("decode_level(bytes)", "Empty if they are damaged.",
                      [](Bytes bytes) { return describe_each(decode_level(bytes)); });
  world.method("offer_level(bytes)", "Queues what fits, and returns why the rest does not.",
               [](Live self, Bytes bytes) -> std::vector<std::string> {
                 try {
                   return queue_level(self.get(), decode_level(bytes));
                 } catch (const Error& error) {
                   return {error.cause()};
                 }
               });
}

const Declaration level_declaration([] {
  declare_tools();
  declare_levels();
});

}  // namespace
}  // namespace ecotone::godot
