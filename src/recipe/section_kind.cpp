#include <algorithm>
#include <utility>
#include <variant>

#include "base/fail.hpp"
#include "recipe/sections.hpp"

namespace ecotone::detail::recipe {

const KeySpec* SectionKind::find_key(std::string_view key) const {
  const auto found = std::ranges::find(layout.keys, key, &KeySpec::name);
  return found != layout.keys.end() ? &*found : nullptr;
}

bool SectionKind::holds_formulas() const {
  return layout.shape == SectionLayout::Shape::values && layout.keys[0].type == KeyType::formula;
}

std::vector<std::string> SectionKind::names_in(const Spec& spec) const {
  return names_of(layout.entries(spec));
}

std::vector<KeyValues> SectionKind::values_in(const Spec& spec) const {
  std::vector<KeyValues> all;
  for (const SectionLayout::Entry& entry : layout.entries(spec)) {
    KeyValues& values = all.emplace_back();
    if (layout.shape != SectionLayout::Shape::single)
      values.emplace_back("name", std::string(entry.name));
    for (const KeySpec& key : layout.keys) {
      if (entry.data == nullptr || key.get == nullptr) continue;
      KeyValue value = key.get(entry.data, spec);
      if (key.type == KeyType::interval) {
        values.emplace_back(key.ends[0], interval_end(value, 0));
        values.emplace_back(key.ends[1], interval_end(value, 1));
      } else {
        values.emplace_back(key.name, std::move(value));
      }
    }
  }
  return all;
}

void SectionKind::set_keys(const KeyValues& values, const Spec& spec, void* entry) const {
  for (const auto& [written, value] : values) {
    const KeySpec& key = layout.keys[index_of(layout.keys, std::string(noun) + " key", written)];
    const KeyValue converted = from_script(key, value, spec);
    key.set(entry, converted);
  }
}

const SectionKind* find_section(std::string_view name) {
  const std::span<const SectionKind> kinds = section_kinds();
  const auto found = std::ranges::find(kinds, name, &SectionKind::name);
  return found != kinds.end() ? &*found : nullptr;
}

KeyOnPath key_on_path(std::span<const std::string> path) {
  const SectionKind* kind = path.empty() ? nullptr : find_section(path[0]);
  if (kind == nullptr || kind->layout.shape == SectionLayout::Shape::values) return {};
  const std::size_t depth = kind->layout.shape == SectionLayout::Shape::tables ? 2 : 1;
  return {depth < path.size() ? kind->find_key(path[depth]) : nullptr, depth};
}

std::vector<WrittenFormula> formulas_in(const Spec& spec) {
  std::vector<WrittenFormula> formulas;
  for (const SectionKind& kind : section_kinds()) {
    const SectionLayout::Shape shape = kind.layout.shape;
    for (const SectionLayout::Entry& entry : kind.layout.entries(spec)) {
      for (const KeySpec& key : kind.layout.keys) {
        if (key.type != KeyType::formula || key.has(KeySpec::compiled)) continue;
        WrittenFormula found{std::get<std::string>(key.get(entry.data, spec)),
                             {std::string(kind.name)}};
        if (shape != SectionLayout::Shape::single) found.key.emplace_back(entry.name);
        if (shape != SectionLayout::Shape::values) found.key.emplace_back(key.name);
        if (!found.text.empty()) formulas.push_back(std::move(found));
      }
    }
  }
  return formulas;
}

}  // namespace ecotone::detail::recipe
