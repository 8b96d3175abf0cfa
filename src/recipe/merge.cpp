#include "recipe/merge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <utility>

#include "base/fail.hpp"
#include "base/file.hpp"
#include "ecotone/limits.hpp"
#include "recipe/keys.hpp"
#include "recipe/named_files.hpp"
#include "recipe/presets.hpp"
#include "recipe/section.hpp"

namespace ecotone::detail::recipe {
namespace {

std::optional<TomlNode> extract(TomlNode& table, std::string_view key) {
  const auto found = std::ranges::find(table.children, key, &TomlNode::key);
  if (found == table.children.end()) return std::nullopt;
  TomlNode node = std::move(*found);
  table.children.erase(found);
  return node;
}

/// Whether `false` removes the key at this path, or is an ordinary value there.
bool false_removes(std::span<const std::string> path) {
  const auto [key, depth] = key_on_path(path);
  const bool inside = path.size() > depth + 1;
  return key == nullptr || !key->has(inside ? KeySpec::keeps_false_inside : KeySpec::keeps_false);
}

/// The keys that `false` has removed so far. Two recipes in a list may remove the same key from the
/// base that they share, and the second then finds nothing there.
struct Removals {
  /// For each path, how many recipes were merged before the last one that removed it.
  std::map<std::vector<std::string>, std::size_t> order{};
  std::size_t merged = 0;
  /// How many were merged before the current recipe was opened: those listed ahead of it.
  std::size_t listed_ahead = 0;

  [[nodiscard]] bool is_repeated(const std::vector<std::string>& path) const {
    const auto found = order.find(path);
    return found != order.end() && found->second < listed_ahead;
  }
};

/// Turns `name = 1` into `name = { key = 1 }`, so that setting another key keeps the value.
void expand_to_table(TomlNode& entry, std::string_view key) {
  TomlNode table{.key = entry.key,
                 .origin = entry.origin,
                 .key_position = entry.key_position,
                 .position = entry.position};
  entry.key = key;
  table.children.push_back(std::move(entry));
  entry = std::move(table);
}

void merge(TomlNode& base, TomlNode over, Removals& removals, std::vector<std::string> path = {}) {
  const SectionKind* kind = path.size() == 1 ? find_section(path[0]) : nullptr;
  std::map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < base.children.size(); ++i) places[base.children[i].key] = i;
  std::vector<std::string> removed;
  path.emplace_back();
  for (TomlNode& node : over.children) {
    path.back() = node.key;
    const auto place = places.find(node.key);
    if (place == places.end()) {
      if (node.is_false() && removals.is_repeated(path)) continue;
      // `false` is a valid formula, so a misspelt removal would otherwise add an entry.
      if (node.is_false() && kind != nullptr && kind->holds_formulas())
        refuse_removal(node, kind->noun, base);
      base.children.push_back(std::move(node));
    } else if (node.is_false() && false_removes(path)) {
      removed.push_back(node.key);
      removals.order[path] = removals.merged;
    } else {
      TomlNode& old = base.children[place->second];
      if (kind != nullptr && kind->shape == SectionShape::either && node.is_table() &&
          !old.is_table()) {
        expand_to_table(old, kind->keys.front().name);
      }
      if (old.is_table() && node.is_table()) {
        merge(old, std::move(node), removals, path);
      } else {
        old = std::move(node);
      }
    }
  }
  std::ranges::sort(removed);
  std::erase_if(base.children, [&](const TomlNode& node) {
    return std::ranges::binary_search(removed, node.key);
  });
}

/// The names in `extends`, which holds one or a list.
std::vector<TomlNode> take_extends(TomlNode& root) {
  std::optional<TomlNode> extends = extract(root, "extends");
  if (!extends) return {};
  if (!extends->is_array()) {
    (void)as_text(*extends, "the name of a preset or a file, or a list of them");
    return {std::move(*extends)};
  }
  std::set<std::string> listed;
  for (TomlNode& entry : extends->children) {
    entry.key = extends->key;
    const std::string& name = as_text(entry, "a list whose entries name a preset or a file");
    if (!listed.insert(name).second) {
      refuse_value(entry, fmt::format("'extends' lists '{}' twice", name));
    }
  }
  return std::move(extends->children);
}

/// Merges each recipe once, after all that it extends. A base that two recipes share is therefore
/// merged before the first, and cannot undo its changes.
class ExtendsWalk {
 public:
  explicit ExtendsWalk(const RecipeOptions& options) : options_(options) {}

  TomlNode read(Origin origin) && {
    add(std::move(origin));
    return std::move(result_);
  }

 private:
  void add(Origin origin) {
    bytes_ += origin.text.size();
    if (bytes_ > limits::recipe_bytes) {
      throw Error(
          ErrorKind::limit,
          fmt::format("the recipe{} is larger than the limit of {} bytes",
                      chain_.empty() ? "" : ", with what extends it,", limits::recipe_bytes),
          {origin.name});
    }
    chain_.push_back(origin);
    TomlNode root = parse_toml(std::move(origin));
    take_format(root);
    const std::size_t listed_ahead = removals_.merged;
    for (const TomlNode& entry : take_extends(root)) add_named(entry);
    chain_.pop_back();

    if (removals_.merged == 0) {
      result_ = std::move(root);
    } else {
      result_.origin = root.origin;
      removals_.listed_ahead = listed_ahead;
      merge(result_, std::move(root), removals_);
    }
    ++removals_.merged;
  }

  void add_named(const TomlNode& entry) {
    const auto all = built_in_recipes();
    const auto preset = std::ranges::find(all, entry.characters, &PresetInfo::name);
    const bool is_preset = preset != all.end();
    const std::string name = is_preset ? entry.characters : as_path(entry, "the name of a file");
    std::pair identity(is_preset, path_from_utf8(name).lexically_normal());
    if (added_.contains(identity)) return;

    Origin parent{name, is_preset ? std::string(preset->text) : read_text(name, entry)};
    check_chain(parent, entry);
    check_limit(++opened_, limits::extended_recipes, "recipes in 'extends'", entry.where());
    add(std::move(parent));
    added_.insert(std::move(identity));
  }

  [[nodiscard]] std::string read_text(const std::string& path, const TomlNode& entry) const {
    try {
      return read_named_file(path, limits::recipe_bytes, options_);
    } catch (const Error& error) {
      const std::string& name = entry.characters;
      if (name.find_first_of("./\\") != std::string::npos) {
        throw Error(error.kind(), error.cause(), entry.where());
      }
      refuse_value(entry, unknown("preset", name, names_of(built_in_recipes())) + " (as a file, " +
                              error.cause() + ")");
    }
  }

  void check_chain(const Origin& parent, const TomlNode& extends) const {
    const auto normal = [](const Origin& origin) {
      return path_from_utf8(origin.name).lexically_normal();
    };
    std::string cycle;
    for (const Origin& origin : chain_) {
      const bool same = origin.text == parent.text && normal(origin) == normal(parent);
      if (same || !cycle.empty()) cycle += origin.name + " -> ";
    }
    if (!cycle.empty()) refuse_value(extends, "'extends' makes a cycle: " + cycle + parent.name);
    if (std::cmp_greater(chain_.size(), limits::extends_depth)) {
      throw Error(ErrorKind::limit,
                  fmt::format("'extends' goes deeper than the limit of {}", limits::extends_depth),
                  extends.where());
    }
  }

  const RecipeOptions& options_;
  TomlNode result_;
  Removals removals_;
  /// The recipes that are open, from the first to the one being read.
  std::vector<Origin> chain_;
  /// Whether each is a preset, and its name or path.
  std::set<std::pair<bool, std::filesystem::path>> added_;
  std::size_t opened_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace

void take_format(TomlNode& root) {
  const std::optional<TomlNode> format = extract(root, "format");
  if (!format) return;
  if (const std::int64_t number = as_whole(*format, "format", {1, 1e9}); number != 1) {
    refuse_value(*format, fmt::format("format {} needs a newer release of Ecotone; this one reads "
                                      "format 1",
                                      number));
  }
}

bool is_removal(const Override& set) { return set.value == "false" && false_removes(set.path); }

TomlNode merged_recipe(std::string_view text, const std::string& file, const RecipeOptions& options,
                       std::vector<Override>& overrides) {
  TomlNode root = ExtendsWalk(options).read({file, std::string(text)});
  const TomlNode* params = root.find("params");
  const std::vector<std::string> written_params =
      params ? params->keys() : std::vector<std::string>();
  Removals removals;
  for (const std::string& set : options.set) {
    TomlNode over = parse_override(set);
    take_format(over);
    if (const TomlNode* extends = over.find("extends")) {
      refuse_key(*extends, "'extends' can only be written in a recipe");
    }
    record_override(over, root, overrides);
    merge(root, std::move(over), removals);
  }
  refuse_misspelt_overrides(root, written_params);
  return root;
}

}  // namespace ecotone::detail::recipe
