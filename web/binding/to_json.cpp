#include "to_json.hpp"

#include "ecotone/formula_functions.hpp"

namespace ecotone::web {
namespace {

Json list(const auto& items, auto convert) {
  Json all = Json::array();
  for (const auto& item : items) all.push_back(convert(item));
  return all;
}

Json names(const auto& items) {
  return list(items, [](const auto& item) { return item.name; });
}

Json numbers(const auto& items) {
  return list(items,
              [](const auto& item) { return Json{{"name", item.name}, {"value", item.value}}; });
}

Json channels(Color color) { return {color.r, color.g, color.b}; }

Json describe_preset(const PresetInfo& preset) {
  return {{"name", preset.name}, {"summary", preset.summary}, {"text", preset.text}};
}

Json describe_lost(const LostRule& rule) {
  return {{"name", rule.biome.name()},
          {"color", channels(rule.biome.info().color)},
          {"failed", list(rule.failed, [](const FailedTest& test) {
             return Json{{"formula", test.formula}, {"values", test.values}};
           })}};
}

/// A biome and a member of a class are chosen, and explained, in the same way.
Json describe_choice(const std::string& of, const Biome& chosen, const auto& explanation) {
  return {{"of", of},
          {"name", chosen.name()},
          {"color", channels(chosen.info().color)},
          {"winner", explanation.winner.name()},
          {"when", explanation.winner.info().when},
          {"lost", list(explanation.lost, describe_lost)}};
}

}  // namespace

Json catalog() {
  return {{"presets", list(presets(), describe_preset)},
          {"parts", list(preset_parts(), describe_preset)},
          {"schema", Json::parse(recipe_schema())},
          {"functions", list(formula_functions(), [](const FormulaFunction& function) {
             return Json{{"name", function.name}, {"parameters", function.parameters}};
           })}};
}

Json describe(const Recipe& recipe) {
  const Grid& grid = recipe.grid();
  const auto describe_source = [&](const SourceInfo& kind) {
    const bool owned = std::ranges::any_of(kind.emits, [&](const Emission& emission) {
      return recipe.layers()[emission.layer].owners > 0;
    });
    return Json{{"name", kind.name}, {"owned", owned}};
  };
  return {{"seed", std::to_string(recipe.seed())},
          {"grid",
           {{"shape", to_string(grid.shape())},
            {"size", grid.finite() ? Json(grid.size()) : Json()},
            {"wrapsX", grid.wraps_x()},
            {"wrapsY", grid.wraps_y()},
            {"spacing", grid.spacing()}}},
          {"params", numbers(recipe.params())},
          {"values", list(recipe.values(), std::identity())},
          {"sources", list(recipe.source_kinds(), describe_source)},
          {"classes", list(recipe.classes(),
                           [](const ClassInfo& info) {
                             return Json{{"name", info.name}, {"members", names(info.members)}};
                           })},
          {"sections",
           {{"variables", names(recipe.variables())},
            {"fields", recipe.fields()},
            {"influence", names(recipe.layers())},
            {"biome", names(recipe.biomes())},
            {"edge", names(recipe.edges())},
            {"material", names(recipe.materials())},
            {"scatter", names(recipe.scatters())},
            {"movement", names(recipe.movements())},
            {"resource", names(recipe.resources())}}}};
}

Json describe(const WorldView& world) {
  const Grid grid = world.grid();
  // As text, because a JavaScript number holds only 53 bits.
  return {{"hash", std::to_string(world.state_hash())},
          {"sources", list(world.sources(), [&](const AddSource& source) {
             const std::vector<Cell> line = grid.line(source.route.front(), source.route.back());
             return Json{{"id", source.options.id},
                         {"kind", source.kind},
                         {"at", grid.position(line[line.size() / 2])}};
           })}};
}

Json describe(const Explanation& explanation) {
  return {{"cell", explanation.cell},
          {"biome", describe_choice("biome", explanation.biome, explanation)},
          {"classes", list(explanation.classes,
                           [](const ClassExplanation& each) {
                             return describe_choice(each.name, each.member, each);
                           })},
          {"height", explanation.height},
          {"values", numbers(explanation.values)},
          {"variables", numbers(explanation.variables)},
          {"materials", numbers(explanation.materials)},
          {"edges", list(explanation.edges, [](const EdgeExplanation& edge) { return edge.kind; })},
          {"sources", list(explanation.sources, [](const SourceShare& share) {
             return Json{{"id", share.id},
                         {"kind", share.kind},
                         {"layer", share.layer},
                         {"amount", share.amount}};
           })}};
}

Json describe(const Legend& legend) {
  return {{"keys", list(legend.keys,
                        [](const Legend::Key& key) {
                          return Json{{"name", key.name}, {"color", channels(key.color)}};
                        })},
          {"ramp", list(legend.ramp, channels)},
          {"low", legend.range.min},
          {"high", legend.range.max}};
}

Json describe(const Error& error) {
  const Location& where = error.where();
  return {{"message", error.cause()},
          {"file", where.file},
          {"line", where.line},
          {"column", where.column}};
}

}  // namespace ecotone::web
