#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "ecotone/recipe.hpp"
#include "recipe/keys.hpp"

/// Writes the JSON Schema. A TOML string is also a JSON string.
namespace ecotone {
namespace detail::recipe {
namespace {

using JsonLines = std::vector<std::string>;

/// `false` removes nearly anything, so most types include "boolean" and exclude `true` with this.
constexpr std::string_view not_true = R"("not": {"enum": [true]})";
constexpr std::string_view color_pattern = "^(#[0-9a-fA-F]{3}|#?[0-9a-fA-F]{6}([fF]{2})?)$";

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string json_object(std::string_view name, const JsonLines& lines) {
  const std::string body = fmt::format("\n{}", fmt::join(lines, ",\n"));
  return fmt::format("{}{{{}\n}}", name.empty() ? "" : toml_string(name) + ": ",
                     replace_all(body, "\n", "\n  "));
}

std::string description(std::string_view help) { return R"("description": )" + toml_string(help); }

std::string type_keywords(const KeySpec& key) {
  switch (key.type) {
    case KeyType::boolean: return R"("type": "boolean")";
    case KeyType::whole: return R"("type": ["number", "boolean"], "multipleOf": 1$bounds)";
    case KeyType::number: return R"("type": ["number", "boolean"]$bounds)";
    case KeyType::interval:
      return fmt::format(R"("type": ["array", {}"boolean"]$bounds, "minItems": 2, "maxItems": 2, )"
                         R"("items": {{"type": "number"$bounds}})",
                         key.has(KeySpec::distinct_ends) ? "" : R"("number", )");
    case KeyType::formula: return R"("allOf": [{"$ref": "#/definitions/formula"}])";
    case KeyType::color: return R"("allOf": [{"$ref": "#/definitions/color"}])";
    case KeyType::reference: return R"("allOf": [{"$ref": "#/definitions/name"}])";
    case KeyType::choice:
      return fmt::format(R"("enum": ["{}", false])", fmt::join(key.choices, R"(", ")"));
    case KeyType::custom: break;
  }
  return std::string(key.schema);
}

/// Empty if the key has no fixed default. Seven digits undo a float's rounding.
std::string default_of(const KeySpec& key, const void* entry, const Spec& spec) {
  if (key.type == KeyType::custom || key.has(KeySpec::required) || key.has(KeySpec::named_color) ||
      key.has(KeySpec::derived)) {
    return {};
  }
  const KeyValue value = key.get(entry, spec);
  if (key.type == KeyType::interval) {
    return fmt::format("[{:.7g}, {:.7g}]", interval_end(value, 0), interval_end(value, 1));
  }
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? "true" : "false";
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return std::to_string(*whole);
  if (const auto* real = std::get_if<double>(&value)) return fmt::format("{:.7g}", *real);
  if (const auto* color = std::get_if<Color>(&value)) {
    return fmt::format(R"("#{:02x}{:02x}{:02x}")", color->r, color->g, color->b);
  }
  const auto* text = std::get_if<std::string>(&value);
  if (text == nullptr) return {};
  return text->find_first_not_of("0123456789.") == std::string::npos ? *text : toml_string(*text);
}

JsonLines table_with(std::string_view help, const std::string& contents) {
  return {description(help), fmt::format(R"("type": ["object", "boolean"], {})", not_true),
          contents};
}

JsonLines key_schema(const KeySpec& key, const void* entry, const Spec& spec);

std::string only_these_keys(const std::vector<KeySpec>& keys, const void* defaults,
                            const Spec& spec) {
  JsonLines properties;
  for (const KeySpec& key : keys) {
    properties.push_back(json_object(key.name, key_schema(key, defaults, spec)));
  }
  return "\"additionalProperties\": false,\n" + json_object("properties", properties);
}

JsonLines key_schema(const KeySpec& key, const void* entry, const Spec& spec) {
  if (key.inner_keys != nullptr)
    return table_with(key.help, only_these_keys(key.inner_keys(), key.inner_defaults(), spec));
  std::string bounds;
  if (key.bounds.low != Bounds().low)
    bounds += fmt::format(R"(, "minimum": {:.16g})", key.bounds.low);
  if (key.bounds.high != Bounds().high)
    bounds += fmt::format(R"(, "maximum": {:.16g})", key.bounds.high);
  std::string keywords = replace_all(type_keywords(key), "$bounds", bounds);
  if (keywords.find(R"("boolean"])") != std::string::npos)
    keywords += fmt::format(", {}", not_true);
  if (const std::string value = default_of(key, entry, spec); !value.empty()) {
    keywords = fmt::format(R"("default": {}, {})", value, keywords);
  }
  return {
      description(fmt::format("{}{}", key.type == KeyType::formula ? "Formula. " : "", key.help)),
      keywords};
}

JsonLines section_schema(const SectionKind& kind) {
  Spec spec;
  if (kind.add_group != nullptr) kind.add_group(spec, "");
  const void* defaults = kind.add(spec, "");
  const auto table_of = [&](const JsonLines& entry) {
    return table_with(kind.help, json_object("additionalProperties", entry));
  };
  if (kind.shape == SectionShape::values) {
    return table_of(key_schema(kind.keys[0], defaults, spec));
  }
  const std::string only_keys = only_these_keys(kind.keys, defaults, spec);
  if (kind.shape == SectionShape::either) {
    // The first key is a formula. Each keyword applies only to values of its own type.
    return table_of({description(kind.help),
                     R"("type": ["object", "string", "number", "boolean"], "pattern": "\\S")",
                     only_keys});
  }
  const JsonLines table = table_with(kind.help, only_keys);
  if (kind.shape == SectionShape::groups) return table_of(table_of(table));
  return kind.shape == SectionShape::tables ? table_of(table) : table;
}

std::string whole_schema() {
  JsonLines top{json_object("format", {description("The version of the recipe format."),
                                       R"("default": 1, "enum": [1])"}),
                json_object("extends",
                            {description("A preset's name, a file relative to this one, or a list "
                                         "of them, merged in order. Tables merge key by key."),
                             R"("type": ["string", "array"], "minLength": 1, "uniqueItems": true, )"
                             R"("items": {"type": "string", "minLength": 1})"})};
  for (const SectionKind& kind : section_kinds()) {
    top.push_back(json_object(kind.name, section_schema(kind)));
  }
  const JsonLines definitions{
      R"("formula": {"type": ["string", "number", "boolean"], "pattern": "\\S"})",
      fmt::format(R"("color": {{"type": ["string", "boolean"], "pattern": "$color", {}}})",
                  not_true),
      fmt::format(R"("name": {{"type": ["string", "boolean"], "minLength": 1, {}}})", not_true)};
  const JsonLines root{R"("$schema": "http://json-schema.org/draft-04/schema#")",
                       R"("title": "Ecotone recipe")",
                       description("A world for Ecotone. Nearly any key may be false, which "
                                   "removes it from the recipe that this one extends."),
                       R"("type": "object", "additionalProperties": false)",
                       json_object("definitions", definitions),
                       json_object("properties", top)};
  return replace_all(json_object("", root), "$color", color_pattern) + "\n";
}

}  // namespace
}  // namespace detail::recipe

std::string recipe_schema() { return detail::recipe::whole_schema(); }

}  // namespace ecotone
