#include "recipe/keys.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>
#include <variant>

#include "base/fail.hpp"
#include "base/hash.hpp"

namespace ecotone::detail::recipe {
namespace {

Data as_interval(const KeySpec& key, const TomlNode& node) {
  const bool pair = node.is_array() && node.children.size() == 2;
  if (!pair && !node.is_number()) refuse_type(node, key.name, "[lowest, highest]");
  const auto end = [&](std::size_t i) {
    return static_cast<float>(as_number(pair ? node.children[i] : node, key.name, key.bounds));
  };
  const double low = end(0);
  const double high = end(1);
  if (low > high) refuse_type(node, key.name, "[lowest, highest]");
  if (low == high && key.has(KeySpec::distinct_ends)) {
    refuse_type(node, key.name, "two different numbers, as [lowest, highest]");
  }
  return {Data::Array{{low}, {high}}};
}

KeyValue as_key_value(const KeySpec& key, const TomlNode& node, const Spec& spec) {
  switch (key.type) {
    case KeyType::boolean:
      if (const bool* truth = std::get_if<bool>(&node.value)) return *truth;
      refuse_type(node, node.key, "true or false");
    case KeyType::whole: return as_whole(node, node.key, key.bounds);
    case KeyType::number: return as_number(node, node.key, key.bounds);
    case KeyType::interval: return as_interval(key, node);
    case KeyType::formula: return as_formula(node);
    case KeyType::color: {
      constexpr std::string_view wanted = R"(a colour like "#7d7870")";
      if (const std::optional<Color> color = parse_color(as_text(node, wanted))) return *color;
      refuse_type(node, node.key, wanted);
    }
    case KeyType::choice: {
      const std::vector<std::string> words(key.choices.begin(), key.choices.end());
      return words[as_choice(node, node.key, words)];
    }
    case KeyType::reference: {
      const SectionKind& other = *find_section(key.refers_to);
      return static_cast<std::int64_t>(as_choice(node, other.noun, other.names_in(spec)));
    }
    case KeyType::custom: break;
  }
  return {};
}

std::optional<double> number_in(const KeyValue& value) {
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? 1.0 : 0.0;
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&value)) return *real;
  return std::nullopt;
}

/// State hashes include these, so they never change. Nothing for a key that is not set.
std::optional<std::uint64_t> hash_key_value(KeyType type, const KeyValue& value) {
  if (const std::optional<double> number = number_in(value)) {
    return type == KeyType::reference ? static_cast<std::uint64_t>(*number) : hash_number(*number);
  }
  if (const auto* text = std::get_if<std::string>(&value)) {
    return type == KeyType::formula ? hash_formula(*text) : hash_text(*text);
  }
  if (const auto* color = std::get_if<Color>(&value)) return hash_of(color->r, color->g, color->b);
  if (type != KeyType::interval) return std::nullopt;
  return hash_of(hash_number(interval_end(value, 0)), hash_number(interval_end(value, 1)));
}

KeyValue from_script(const KeySpec& key, const KeyValue& value, const Spec& spec) {
  if (key.optional && std::holds_alternative<std::monostate>(value)) return value;
  const std::optional<double> number = number_in(value);
  const auto* text = std::get_if<std::string>(&value);
  const auto need = [&](bool met, std::string_view wanted) {
    if (!met) fail(ErrorKind::argument, "'{}' must be {}", key.name, wanted);
  };
  switch (key.type) {
    case KeyType::boolean: need(number.has_value(), "true or false"); return *number != 0;
    case KeyType::number: need(number.has_value(), "a number"); return *number;
    case KeyType::whole:
      need(number && std::abs(*number) < 0x1p31, "a whole number within ±2147483647");
      return static_cast<std::int64_t>(*number);
    case KeyType::formula:
    case KeyType::choice: need(text != nullptr, "text"); return value;
    case KeyType::reference: {
      need(text != nullptr, "a name");
      const SectionKind& other = *find_section(key.refers_to);
      return static_cast<std::int64_t>(index_of(other.entries(spec), other.noun, *text));
    }
    default: fail(ErrorKind::argument, "'{}' can only be set in a recipe", key.name);
  }
}

/// Medium saturation and brightness, with a hue in a range of `hues` degrees around grass green.
Color muted_color(std::uint64_t bits, int hues) {
  constexpr int grass_hue = 80;
  const int hue = (360 + grass_hue - hues / 2 + static_cast<int>(bits & 0xffff) % hues) % 360;
  const int brightest = 120 + static_cast<int>((bits >> 16 & 0xffff) % 90);
  const int chroma = brightest * (30 + static_cast<int>((bits >> 32 & 0xffff) % 30)) / 100;
  const auto channel = [&](int peak) {
    const int away = 180 - std::abs(std::abs(hue - peak) - 180);
    return static_cast<std::uint8_t>(brightest - chroma * std::clamp(away - 60, 0, 60) / 60);
  };
  return {channel(0), channel(120), channel(240)};
}

int difference(Color a, Color b) {
  return std::abs(a.r - b.r) + std::abs(a.g - b.g) + std::abs(a.b - b.b);
}

/// An earthy colour derived from a name, as distinct from those in `taken` as their number allows.
Color default_color(std::string_view name, std::span<const Color> taken) {
  // Each attempt accepts a smaller difference from the taken colours, down to none. Early attempts
  // use only greens and browns, and later ones all hues.
  for (int gap = 100, hues = 70;; --gap, hues = std::min(hues + 10, 360)) {
    const Color color = muted_color(hash_of(hash_text(name), gap), hues);
    const auto too_close = [&](Color other) { return difference(color, other) < gap; };
    if (std::ranges::none_of(taken, too_close)) return color;
  }
}

}  // namespace

void read_key(const KeyInput& input, void* entry) {
  const KeySpec& key = input.key;
  if (key.read != nullptr) key.read(input, entry);
  if (key.type == KeyType::custom) return;
  // The stored value is what is hashed, since a float member rounds it.
  const auto stored_hash = [&] { return hash_key_value(key.type, key.get(entry, input.spec)); };
  const std::optional<std::uint64_t> by_default =
      key.has(KeySpec::required) ? std::nullopt : stored_hash();
  key.set(entry, as_key_value(key, input.node, input.spec));
  const std::optional<std::uint64_t> hash = stored_hash();
  if (key.has(KeySpec::unhashed) || key.has(KeySpec::derived)) return;
  if (hash != by_default) input.section.note(key.name, *hash);
}

double interval_end(const KeyValue& interval, std::size_t end) {
  return std::get<double>(std::get<Data::Array>(std::get<Data>(interval).value).at(end).value);
}

std::size_t SectionLayout::entry_depth() const {
  if (shape == SectionShape::single) return 1;
  return shape == SectionShape::groups ? 3 : 2;
}

const KeySpec* SectionKind::find_key(std::string_view key) const {
  const auto found = std::ranges::find(keys, key, &KeySpec::name);
  return found != keys.end() ? &*found : nullptr;
}

bool SectionKind::holds_formulas() const {
  return shape == SectionShape::values && keys[0].type == KeyType::formula;
}

std::vector<std::string> SectionKind::names_in(const Spec& spec) const {
  if (shape != SectionShape::groups) return names_of(entries(spec));
  std::vector<std::string> groups;
  for (const Entry& entry : entries(spec)) {
    if (groups.empty() || groups.back() != entry.group) groups.emplace_back(entry.group);
  }
  return groups;
}

void SectionKind::read_entry(Section& section, Spec& spec) const {
  const TomlNode& table = section.table();
  void* entry = add(spec, table.key);
  if (shape == SectionShape::values || (shape == SectionShape::either && !table.is_table())) {
    read_key({keys.front(), table, section, spec}, entry);
    return;
  }
  for (const KeySpec& key : keys) {
    if (key.has(KeySpec::named_color)) {
      std::vector<Color> taken;
      const std::vector<Entry> all = entries(spec);
      for (const Entry& other : all) {
        if (other.data != entry && other.group == all.back().group)
          taken.push_back(std::get<Color>(key.get(other.data, spec)));
      }
      key.set(entry, default_color(table.key, taken));
    }
    if (const TomlNode* node = section.take(key.name)) read_key({key, *node, section, spec}, entry);
  }
  section.refuse_unknown_keys();
  if (finish != nullptr) finish(section, spec);
}

std::vector<KeyValues> SectionKind::values_in(const Spec& spec, std::string_view group) const {
  std::vector<KeyValues> all;
  for (const Entry& entry : entries(spec)) {
    if (!group.empty() && entry.group != group) continue;
    KeyValues& values = all.emplace_back();
    if (shape != SectionShape::single) values.emplace_back("name", std::string(entry.name));
    if (shape == SectionShape::groups) values.emplace_back(name, std::string(entry.group));
    for (const KeySpec& key : keys) {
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
    const KeySpec& key = keys[index_of(keys, std::string(noun) + " key", written)];
    key.set(entry, from_script(key, value, spec));
  }
}

const SectionKind* find_section(std::string_view name) {
  const std::span<const SectionKind> kinds = section_kinds();
  const auto found = std::ranges::find(kinds, name, &SectionKind::name);
  return found != kinds.end() ? &*found : nullptr;
}

std::span<const std::string> entry_on_path(std::span<const std::string> path) {
  const SectionKind* kind = path.empty() ? nullptr : find_section(path[0]);
  const bool grouped = kind != nullptr && kind->shape == SectionShape::groups;
  return path.first(std::min<std::size_t>(path.size(), grouped ? 3 : 2));
}

KeyOnPath key_on_path(std::span<const std::string> path) {
  const SectionKind* kind = path.empty() ? nullptr : find_section(path[0]);
  if (kind == nullptr || kind->shape == SectionShape::values) return {};
  const std::size_t depth = kind->entry_depth();
  return {depth < path.size() ? kind->find_key(path[depth]) : nullptr, depth};
}

std::vector<WrittenFormula> formulas_in(const Spec& spec) {
  std::vector<WrittenFormula> formulas;
  for (const SectionKind& kind : section_kinds()) {
    for (const SectionLayout::Entry& entry : kind.entries(spec)) {
      for (const KeySpec& key : kind.keys) {
        if (key.type != KeyType::formula || key.has(KeySpec::compiled)) continue;
        WrittenFormula found{std::get<std::string>(key.get(entry.data, spec)),
                             {std::string(kind.name)}};
        if (kind.shape == SectionShape::groups) found.key.emplace_back(entry.group);
        if (kind.shape != SectionShape::single) found.key.emplace_back(entry.name);
        if (kind.shape != SectionShape::values) found.key.emplace_back(key.name);
        if (!found.text.empty()) formulas.push_back(std::move(found));
      }
    }
  }
  return formulas;
}

}  // namespace ecotone::detail::recipe
