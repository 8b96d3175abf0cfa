#include "describe.hpp"

namespace ecotone::godot {
namespace {

struct DescribeData {
  Variant operator()(const Data::Table& table) const {
    Dictionary entries;
    for (const auto& [key, data] : table) entries.set(key, describe(data));
    return entries;
  }
  Variant operator()(const Data::Array& array) const {
    std::vector<Variant> items;
    items.reserve(array.size());
    for (const Data& data : array) items.push_back(describe(data));
    return items;
  }
  Variant operator()(const auto& plain) const { return plain; }
};

Dictionary describe_loss(const LostRule& rule) {
  std::vector<Dictionary> failed;
  failed.reserve(rule.failed.size());
  for (const FailedTest& test : rule.failed) {
    failed.push_back({{"formula", test.formula}, {"values", test.values}});
  }
  return {{"biome", rule.biome.name()}, {"failed", failed}};
}

}  // namespace

Variant describe(const Data& data) { return std::visit(DescribeData{}, data.value); }

Dictionary describe(const BiomeInfo& biome) {
  Dictionary tiles;
  for (const TileInfo& tile : biome.tiles) tiles.set(tile.name, tile.weight);
  return {{"name", biome.name},  {"priority", biome.priority},
          {"when", biome.when},  {"color", biome.color},
          {"tiles", tiles},      {"data", describe(biome.data)},
          {"cliff", biome.cliff}};
}

Dictionary describe(const MaterialInfo& material) {
  return {{"name", material.name},
          {"weight", material.weight},
          {"color", material.color},
          {"pattern", material.pattern}};
}

Dictionary describe(const ScatterInfo& scatter) {
  return {{"name", scatter.name},           {"density", scatter.density},
          {"shape", scatter.shape},         {"color", scatter.color},
          {"min_scale", scatter.min_scale}, {"max_scale", scatter.max_scale}};
}

Dictionary describe(const SurfaceInfo& surface) {
  return {{"height", surface.height},
          {"water_level", surface.water_level},
          {"shallow_color", surface.shallow_color},
          {"deep_color", surface.deep_color},
          {"cliff_height", surface.cliff_height},
          {"cliff_material", surface.cliff_material},
          {"terrace", surface.terrace},
          {"river", surface.river},
          {"downstream_x", surface.downstream_x},
          {"downstream_y", surface.downstream_y}};
}

Dictionary describe(const LayerInfo& layer) {
  return {{"name", layer.name},       {"base", layer.base},
          {"min", layer.min},         {"max", layer.max},
          {"rise", layer.rise},       {"fade", layer.fade},
          {"spread", layer.spread},   {"resistance", layer.resistance},
          {"blocked", layer.blocked}, {"feed", layer.feed},
          {"owners", layer.owners},   {"claim", layer.claim},
          {"every", layer.every}};
}

Dictionary describe(const MovementInfo& movement) {
  return {{"name", movement.name},       {"cost", movement.cost},
          {"blocked", movement.blocked}, {"blocked_by_cliffs", movement.blocked_by_cliffs},
          {"road", movement.road},       {"road_cost", movement.road_cost},
          {"river", movement.river},     {"river_cost", movement.river_cost}};
}

Dictionary describe(const SourceInfo& kind, const Recipe& recipe) {
  Dictionary emits;
  for (const Emission& emission : kind.emits) {
    emits.set(recipe.layers()[emission.layer].name, emission.amount);
  }
  return {
      {"name", kind.name}, {"radius", kind.radius}, {"falloff", kind.falloff}, {"emits", emits}};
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
  std::vector<Dictionary> lost;
  lost.reserve(explanation.lost.size());
  for (const LostRule& rule : explanation.lost) lost.push_back(describe_loss(rule));
  return {{"text", to_string(explanation)},
          {"cell", explanation.cell},
          {"biome", explanation.biome.name()},
          {"winner", explanation.winner.name()},
          {"pinned", explanation.pinned},
          {"wins", explanation.wins},
          {"lost", lost},
          {"values", by_name(explanation.values)},
          {"height", explanation.height},
          {"materials", by_name(explanation.materials)},
          {"sources", describe_each(explanation.sources)}};
}

}  // namespace ecotone::godot
