#include "recipe/override.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "base/fail.hpp"
#include "formula/names.hpp"
#include "recipe/keys.hpp"
#include "recipe/section.hpp"

namespace ecotone::detail::recipe {
namespace {

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// The length of the key at the start of a path, whose quotes may hide dots.
std::size_t key_length(std::string_view path) {
  std::size_t end = 0;
  if (path.find_first_of("\"'") == 0) {
    for (end = 1; end < path.size() && path[end] != path[0]; ++end) {
      if (path[end] == '\\' && path[0] == '"') ++end;
    }
  }
  return path.find_first_of(".=", end);
}

bool is_toml_value(const std::string& text) {
  try {
    return parse_toml({.text = "value = " + text}).children.size() == 1;
  } catch (const Error&) {
    return false;
  }
}

std::string as_toml_value(std::string_view typed) {
  std::string text(typed);
  if (is_toml_value(text)) return text;
  // People type .5 and 5., which TOML does not allow.
  if (text.size() > 1 && text.find_first_not_of("+-.0123456789") == std::string_view::npos) {
    if (text.ends_with('.')) text += '0';
    const std::size_t first = text.find_first_not_of("+-");
    if (first != std::string_view::npos && text[first] == '.') text.insert(first, 1, '0');
    if (is_toml_value(text)) return text;
  }
  return toml_string(typed);
}

bool has_word(std::string_view text, std::string_view word) {
  for (std::size_t at = text.find(word); at != std::string_view::npos;
       at = text.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    const bool starts = at == 0 || !formula::continues_name(text[at - 1]);
    if (starts && (end == text.size() || !formula::continues_name(text[end]))) return true;
  }
  return false;
}

/// Whether the keys of this table are the names of entries, as in `emits`.
bool lists_entries(const TomlNode& table) {
  return std::ranges::any_of(section_kinds(), [&](const SectionKind& kind) {
    const KeySpec* key = kind.find_key(table.key);
    return key != nullptr && key->lists_entries();
  });
}

bool mentions(const TomlNode& node, std::string_view name) {
  if (node.text() != nullptr) return has_word(*node.text(), name);
  if (node.find(name) != nullptr && lists_entries(node)) return true;
  return std::ranges::any_of(node.children,
                             [&](const TomlNode& child) { return mentions(child, name); });
}

std::vector<std::string> written_keys(const TomlNode& table) {
  std::vector<std::string> keys;
  for (const TomlNode& child : table.children) {
    if (!child.origin->is_override) keys.push_back(child.key);
  }
  return keys;
}

/// An entry that an override adds to the `written` ones is a misspelling, unless a formula uses it.
void refuse_if_unused(const TomlNode& entry, std::string_view noun,
                      const std::vector<std::string>& written, const TomlNode& root) {
  if (!entry.origin->is_override || std::ranges::find(written, entry.key) != written.end()) return;
  if (mentions(root, entry.key)) return;
  const std::string cause = unknown(noun, entry.key, written);
  refuse_key(entry, fmt::format("{}{} To add a new one, use it in a formula", cause,
                                cause.ends_with('?') ? "" : "."));
}

void refuse_misspelt_params(const TomlNode& root, const std::vector<std::string>& written) {
  const TomlNode* params = root.find("params");
  if (params == nullptr) return;
  const TomlNode* variables = root.find("variables");
  for (const TomlNode& param : params->children) {
    if (!param.is_number()) continue;
    if (param.origin->is_override && variables != nullptr &&
        variables->find(param.key) != nullptr) {
      refuse_key(param, fmt::format("'{0}' is a variable, not a param; override variables.{0} to "
                                    "change its start, or set it with an event",
                                    param.key));
    }
    refuse_if_unused(param, "param", written, root);
  }
}

/// Names such as `b` and `hills2` resemble others on purpose, so they are not misspellings.
bool in_series(std::string_view name) {
  return name.size() <= 2 || (name.back() >= '0' && name.back() <= '9');
}

bool is_only_fallback(const TomlNode& section, const TomlNode& entry) {
  const auto has_rule = [&](const TomlNode& other) {
    return &other == &entry || other.find("when") != nullptr;
  };
  return std::ranges::all_of(section.children, has_rule);
}

/// Why an entry that an override adds to the table looks like a misspelling. Empty if it does not.
std::string misspelling(const TomlNode& entry, std::string_view noun, const TomlNode& table,
                        const TomlNode& root) {
  if (!entry.origin->is_override || !entry.is_table() || in_series(entry.key)) return {};
  std::string cause = unknown(noun, entry.key, written_keys(table));
  return cause.ends_with('?') && !mentions(root, entry.key) ? cause : std::string();
}

void refuse_misspelt_entries(const TomlNode& table, std::string_view noun, const KeySpec& defining,
                             const TomlNode& root) {
  for (const TomlNode& entry : table.children) {
    if (entry.find(defining.name) != nullptr) continue;
    const std::string cause = misspelling(entry, noun, table, root);
    if (cause.empty() || (defining.name == "when" && is_only_fallback(table, entry))) continue;
    refuse_key(entry, fmt::format("{} To add a new one, set its '{}' too", cause, defining.name));
  }
}

void refuse_misspelt_groups(const TomlNode& section, std::string_view noun, const KeySpec& defining,
                            const TomlNode& root) {
  for (const TomlNode& group : section.children) {
    const std::string cause = misspelling(group, noun, section, root);
    if (!cause.empty() && group.children.size() < 2)
      refuse_key(group, cause + " To add a new one, give it two members or more");
    refuse_misspelt_entries(group, group.key, defining, root);
  }
}

void record_key(Override added, const TomlNode& root, std::vector<Override>& list) {
  if (added.path.size() >= 2) {
    const auto entry = entry_on_path(added.path);
    added.adds =
        root.find_path(entry) == nullptr || std::ranges::any_of(list, [&](const Override& earlier) {
          return earlier.adds && earlier.lies_under(entry);
        });
  }
  // A key that is set again keeps its place, since written order breaks ties between entries.
  const auto same = std::ranges::find(list, added.path, &Override::path);
  if (same != list.end() && same->value != "false" && added.value != "false") {
    *same = std::move(added);
    return;
  }
  if (added.value != "{}")
    std::erase_if(list, [&](const Override& earlier) { return earlier.lies_under(added.path); });
  list.push_back(std::move(added));
}

void record_keys(const TomlNode& table, const std::vector<std::string>& path, const TomlNode& root,
                 std::vector<Override>& list) {
  for (const TomlNode& node : table.children) {
    std::vector<std::string> longer = path;
    longer.push_back(node.key);
    if (node.is_table() && !node.children.empty()) {
      record_keys(node, longer, root, list);
    } else {
      record_key({std::move(longer), toml_value(node)}, root, list);
    }
  }
}

}  // namespace

std::string Override::key() const {
  std::string joined;
  for (const std::string& part : path) {
    if (!joined.empty()) joined += '.';
    joined += toml_key(part);
  }
  return joined;
}

bool Override::lies_under(std::span<const std::string> start) const {
  return start.size() <= path.size() && std::equal(start.begin(), start.end(), path.begin());
}

void record_override(const TomlNode& over, const TomlNode& root, std::vector<Override>& list) {
  record_keys(over, {}, root, list);
}

std::vector<std::string> parse_key(const std::string& key) {
  std::vector<Override> parsed;
  try {
    record_override(parse_override(key + "=0"), {}, parsed);
  } catch (const Error&) {
    parsed.clear();
  }
  if (parsed.size() != 1 || parsed.front().value != "0")
    fail(ErrorKind::argument, "'{}' is not a key of a recipe, such as params.sea_level", key);
  return parsed.front().path;
}

TomlNode parse_override(const std::string& set) {
  Origin origin{.name = "--set " + set, .is_override = true};
  std::string_view rest = set;
  for (char separator = '.'; separator == '.';) {
    rest = trimmed(rest);
    const std::size_t length = key_length(rest);
    if (length == std::string_view::npos || length == 0) {
      throw Error(ErrorKind::text, "write an override as path=value, like params.sea_level=0.2",
                  {origin.name});
    }
    const std::string_view key = trimmed(rest.substr(0, length));
    separator = rest[length];
    origin.text += key.find_first_of("\"'") == 0 ? std::string(key) : toml_key(key);
    origin.text += separator;
    rest.remove_prefix(length + 1);
  }
  origin.text += as_toml_value(trimmed(rest));
  return parse_toml(std::move(origin));
}

void refuse_misspelt_variables(const TomlNode& root, std::span<const Override> overrides) {
  const TomlNode* variables = root.find("variables");
  if (variables == nullptr || !variables->is_table()) return;
  std::vector<std::string> written = variables->keys();
  for (const Override& set : overrides) {
    if (set.adds && set.path.size() > 1 && set.path[0] == "variables")
      std::erase(written, set.path[1]);
  }
  for (const TomlNode& variable : variables->children) {
    if (!variable.is_false()) refuse_if_unused(variable, "variable", written, root);
  }
}

void refuse_misspelt_overrides(const TomlNode& root,
                               const std::vector<std::string>& written_params) {
  refuse_misspelt_params(root, written_params);
  for (const SectionKind& kind : section_kinds()) {
    const TomlNode* section = root.find(kind.name);
    const auto key = std::ranges::find_if(
        kind.keys, [](const KeySpec& each) { return each.has(KeySpec::defining); });
    if (section == nullptr || key == kind.keys.end()) continue;
    if (kind.shape == SectionShape::groups) {
      refuse_misspelt_groups(*section, kind.noun, *key, root);
    } else {
      refuse_misspelt_entries(*section, kind.noun, *key, root);
    }
  }
}

}  // namespace ecotone::detail::recipe
