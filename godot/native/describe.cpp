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
