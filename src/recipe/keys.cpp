#include "recipe/keys.hpp"

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/fail.hpp"
#include "base/hash.hpp"
#include "recipe/sections.hpp"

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

}  // namespace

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
      return static_cast<std::int64_t>(index_of(other.layout.entries(spec), other.noun, *text));
    }
    default: fail(ErrorKind::argument, "'{}' can only be set in a recipe", key.name);
  }
}

double interval_end(const KeyValue& interval, std::size_t end) {
  return std::get<double>(std::get<Data::Array>(std::get<Data>(interval).value).at(end).value);
}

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
  if (hash != by_default && !key.has(KeySpec::unhashed)) input.section.note(key.name, *hash);
}

}  // namespace ecotone::detail::recipe
