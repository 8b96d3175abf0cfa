#include "recipe/merge.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "base/fail.hpp"
#include "base/file.hpp"
#include "ecotone/limits.hpp"
#include "recipe/keys.hpp"
#include "recipe/named_files.hpp"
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

void merge(TomlNode& base, TomlNode over, std::vector<std::string> path = {}) {
  const SectionKind* kind = path.size() == 1 ? find_section(path[0]) : nullptr;
  std::map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < base.children.size(); ++i) places[base.children[i].key] = i;
  std::vector<std::string> removed;
  path.emplace_back();
  for (TomlNode& node : over.children) {
    path.back() = node.key;
    const auto place = places.find(node.key);
    if (place == places.end()) {
      // `false` is a valid formula, so a misspelt removal would otherwise add an entry.
      if (node.is_false() && kind != nullptr && kind->holds_formulas())
        refuse_removal(node, kind->noun, base);
      base.children.push_back(std::move(node));
    } else if (node.is_false() && false_removes(path)) {
      removed.push_back(node.key);
    } else if (TomlNode& old = base.children[place->second]; old.is_table() && node.is_table()) {
      merge(old, std::move(node), path);
    } else {
      old = std::move(node);
    }
  }
  std::ranges::sort(removed);
  std::erase_if(base.children, [&](const TomlNode& node) {
    return std::ranges::binary_search(removed, node.key);
  });
}

/// Follows `extends` from one recipe to the next.
class ExtendsChain {
 public:
  explicit ExtendsChain(const RecipeOptions& options) : options_(options) {}

  TomlNode read(Origin origin) {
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
    const std::optional<TomlNode> extends = extract(root, "extends");
    if (!extends) return root;

    Origin parent = open(*extends);
    check_chain(parent, *extends);
    TomlNode base = read(std::move(parent));
    base.origin = root.origin;
    merge(base, std::move(root));
    return base;
  }

 private:
  [[nodiscard]] Origin open(const TomlNode& extends) const {
    const std::string& name = as_text(extends, "the name of a preset or a file");
    for (const PresetInfo& preset : presets()) {
      if (preset.name == name) return {name, std::string(preset.text)};
    }
    const std::string path = as_path(extends, "the name of a file");
    try {
      return {path, read_named_file(path, limits::recipe_bytes, options_)};
    } catch (const Error& error) {
      if (name.find_first_of("./\\") != std::string::npos) {
        throw Error(error.kind(), error.cause(), extends.where());
      }
      refuse_value(extends, unknown("preset", name, names_of(presets())) + " (as a file, " +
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
  std::vector<Origin> chain_;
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
  TomlNode root = ExtendsChain(options).read({file, std::string(text)});
  const TomlNode* params = root.find("params");
  const std::vector<std::string> written_params =
      params ? params->keys() : std::vector<std::string>();
  for (const std::string& set : options.set) {
    TomlNode over = parse_override(set);
    take_format(over);
    if (const TomlNode* extends = over.find("extends")) {
      refuse_key(*extends, "'extends' can only be written in a recipe");
    }
    record_override(over, root, overrides);
    merge(root, std::move(over));
  }
  refuse_misspelt_overrides(root, written_params);
  return root;
}

}  // namespace ecotone::detail::recipe
