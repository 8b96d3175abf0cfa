#include "recipe/spec.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <memory>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "base/hash.hpp"
#include "ecotone/limits.hpp"
#include "formula/names.hpp"
#include "recipe/keys.hpp"
#include "recipe/merge.hpp"

namespace ecotone::detail::recipe {
namespace {

constexpr std::array built_in_names{"x", "y", "latitude", "edge"};
constexpr std::array column_names{"biome",    "material_1", "material_2", "material_3",
                                  "weight_1", "weight_2",   "weight_3"};

void check_sections(const TomlNode& root) {
  for (const TomlNode& node : root.children) {
    if (const SectionKind* kind = find_section(node.key)) {
      if (node.is_false()) refuse_removal(node, "section", root);
      if (node.is_table()) continue;
      const bool named = kind->shape == SectionShape::tables;
      refuse_type(node, node.key, fmt::format("written as [{}{}]", node.key, named ? ".NAME" : ""));
    }
    std::vector<std::string> keys = names_of(section_kinds());
    if (node.is_table()) refuse_key(node, unknown("section", node.key, keys));
    if (find_section("world")->find_key(node.key) != nullptr) {
      refuse_key(node, fmt::format("'{0}' belongs in [world], as world.{0}", node.key));
    }
    keys.insert(keys.begin(), {"format", "extends"});
    refuse_key(node, unknown("key", node.key, keys));
  }
}

void check_entry(const SectionKind& kind, const TomlNode& table, std::size_t index) {
  const TomlNode& entry = table.children[index];
  check_limit(index + 1, kind.most_entries, fmt::format("{}s", kind.noun), entry.where_key());
  if (entry.key.empty()) refuse_key(entry, "a name cannot be empty");
  if (entry.is_false() && !kind.holds_formulas()) refuse_removal(entry, kind.noun, table);
  if (kind.shape == SectionShape::tables && !entry.is_table()) {
    refuse_key(entry, fmt::format("each {} is a table with a name: write [{}.NAME], and its keys "
                                  "below that",
                                  kind.noun, kind.name));
  }
}

/// What each name that formulas can use belongs to, such as "noise".
using ValueNames = std::map<std::string_view, std::string_view>;

void claim_name(const SectionKind& kind, const TomlNode& entry, ValueNames& taken) {
  const auto refuse = [&](std::string_view reason) {
    refuse_key(entry, fmt::format("'{}' cannot name this {}: {}", entry.key, kind.noun, reason));
  };
  const auto among = [&](const auto& names) {
    return std::ranges::find(names, entry.key) != names.end();
  };
  if (formula::is_keyword(entry.key) || among(built_in_names)) refuse("formulas have it built in");
  if (!formula::is_name(entry.key)) refuse("use letters, digits and _, and start with a letter");
  if (among(column_names)) refuse("exported tables have a column of that name");
  if (kind.name == "variables" && entry.key == "tick")
    refuse("variables read the time by that name");
  const auto [owner, is_new] = taken.emplace(entry.key, kind.noun);
  if (!is_new && kind.name == "variables" && owner->second == "param") {
    refuse(fmt::format("it is the name of the param already; remove that with params.{} = false",
                       entry.key));
  }
  if (!is_new) refuse(fmt::format("it is the name of the {} already", owner->second));
  if (kind.name == "influence" || kind.name == "variables") return;
  check_limit(taken.size(), limits::values, "params, noises, inputs and fields", entry.where_key());
}

void read_section(const SectionKind& kind, const TomlNode& table, ValueNames& taken, Spec& spec) {
  const auto read = [&](Section section, std::uint64_t identity) {
    kind.read_entry(section, spec);
    if (section.fingerprint() == 0) return;
    spec.fingerprint += hash_text(kind.name, hash_of(identity, section.fingerprint()));
  };
  if (kind.shape == SectionShape::single) {
    read(Section(table, fmt::format("[{}]", kind.name)), 0);
    return;
  }
  for (std::size_t i = 0; i < table.children.size(); ++i) {
    const TomlNode& entry = table.children[i];
    check_entry(kind, table, i);
    if (kind.names == Names::value) claim_name(kind, entry, taken);
    const std::uint64_t identity = hash_text(entry.key, i);
    read(Section(entry, fmt::format("[{}.{}]", kind.name, toml_key(entry.key))), identity);
    spec.fingerprint += hash_text(kind.name, identity);
  }
}

/// `when = false` switches a rule off. If there is no fallback, that biome becomes the fallback.
void remove_rule_for_fallback(TomlNode& root) {
  const auto biomes = std::ranges::find(root.children, "biome", &TomlNode::key);
  if (biomes == root.children.end()) return;
  std::vector<TomlNode*> switched_off;
  for (TomlNode& biome : biomes->children) {
    const TomlNode* when = biome.find("when");
    if (when == nullptr) return;
    if (when->is_false()) switched_off.push_back(&biome);
  }
  if (switched_off.size() != 1) return;
  std::erase_if(switched_off[0]->children, [](const TomlNode& key) { return key.key == "when"; });
}

void check_fallback(const TomlNode& root) {
  const TomlNode* biomes = root.find("biome");
  if (biomes == nullptr || biomes->children.empty()) {
    refuse_key(root, "a recipe needs at least one biome, such as [biome.grass]");
  }
  const TomlNode* fallback = nullptr;
  for (const TomlNode& biome : biomes->children) {
    if (biome.find("when") != nullptr) continue;
    if (fallback != nullptr) {
      std::vector<std::string> others = biomes->keys();
      std::erase(others, biome.key);
      const std::string guess = unknown("biome", biome.key, others);
      refuse_key(biome, fmt::format("biomes '{}' and '{}' both have no 'when', but only one can be "
                                    "the fallback{}",
                                    fallback->key, biome.key,
                                    guess.ends_with('?') ? guess.substr(guess.rfind(';')) : ""));
    }
    fallback = &biome;
  }
  if (fallback == nullptr) {
    refuse_key(biomes->children.back(),
               "every biome has a 'when'; one must have none, as the fallback where no rule holds");
  }
}

Location locate(const TomlNode& root, const std::vector<std::string>& path, std::size_t offset) {
  const TomlNode* node = &root;
  for (const std::string& key : path) {
    const TomlNode* child = node->find(key);
    if (child == nullptr) break;
    node = child;
  }
  return node->is_table() ? node->where_key() : node->where_in_text(offset);
}

}  // namespace

int most_push_shift(const LayerInfo& layer) {
  // Past this, a sum of pushes would not fit in a float.
  constexpr int highest = 100;
  const double size = std::max(std::abs(layer.min), std::abs(layer.max));
  if (size <= 16) return 0;
  int exponent = 0;
  const bool power_of_two = std::frexp(size, &exponent) == 0.5;
  return std::min(power_of_two ? exponent - 1 : exponent, highest);
}

double largest_emission(const LayerInfo& layer) {
  return std::ldexp(limits::strength, most_push_shift(layer));
}

Spec read_spec(std::string_view text, const std::string& file, const RecipeOptions& options,
               std::vector<Override> earlier) {
  const StandardFloats floats;
  const auto root = std::make_shared<TomlNode>(merged_recipe(text, file, options, earlier));
  check_sections(*root);
  refuse_misspelt_variables(*root, earlier);
  remove_rule_for_fallback(*root);

  Spec spec;
  spec.overrides = std::move(earlier);
  ValueNames taken;
  const TomlNode absent{.origin = root->origin, .key_position = {1, 1}};
  for (const SectionKind& kind : section_kinds()) {
    const TomlNode* written = root->find(kind.name);
    read_section(kind, written != nullptr ? *written : absent, taken, spec);
  }
  check_fallback(*root);

  spec.text = "format = 1\n" + toml_sections(*root);
  if (spec.text.size() > limits::recipe_bytes) {
    throw Error(ErrorKind::limit,
                fmt::format("written out in full, the recipe is larger than the limit of {} bytes",
                            limits::recipe_bytes),
                {file});
  }
  spec.locate = [root](const std::vector<std::string>& key, std::size_t offset) {
    return locate(*root, key, offset);
  };
  return spec;
}

}  // namespace ecotone::detail::recipe
