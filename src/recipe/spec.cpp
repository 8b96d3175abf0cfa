#include "recipe/spec.hpp"

#include <fmt/format.h>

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
#include "recipe/fallbacks.hpp"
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
      const std::string_view names = kind->shape == SectionShape::tables   ? ".NAME"
                                     : kind->shape == SectionShape::groups ? ".CLASS.MEMBER"
                                                                           : "";
      refuse_type(node, node.key, fmt::format("written as [{}{}]", node.key, names));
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
  const std::string plural = fmt::format("{}{}", kind.noun, kind.noun.ends_with('s') ? "es" : "s");
  check_limit(index + 1, kind.most_entries, plural, entry.where_key());
  if (entry.key.empty()) refuse_key(entry, "a name cannot be empty");
  if (entry.is_false() && !kind.holds_formulas()) refuse_removal(entry, kind.noun, table);
  if (kind.shape == SectionShape::tables && !entry.is_table()) {
    refuse_key(entry, fmt::format("each {} is a table with a name: write [{}.NAME], and its keys "
                                  "below that",
                                  kind.noun, kind.name));
  }
  if (kind.shape == SectionShape::groups && !entry.is_table()) {
    refuse_key(entry, fmt::format("each {} is a set of named members: write [{}.CLASS.MEMBER], and "
                                  "a member's keys below that",
                                  kind.noun, kind.name));
  }
}

/// `path` is the group's, such as `class.feature`.
void check_member(const SectionKind& kind, const std::string& path, const TomlNode& group,
                  std::size_t index) {
  const TomlNode& member = group.children[index];
  check_limit(index + 1, limits::biomes, "members of a class", member.where_key());
  if (member.key.empty()) refuse_key(member, "a name cannot be empty");
  if (kind.find_key(member.key) != nullptr) {
    refuse_key(
        member,
        fmt::format("'{0}' is a key of a member, not of a class: write it below [{1}.MEMBER]",
                    member.key, path));
  }
  if (member.is_false()) refuse_removal(member, group.key, group);
  if (member.is_table()) return;
  refuse_key(
      member,
      fmt::format(
          "each member of a class is a table with a name: write [{}.{}], and its keys below that",
          path, toml_key(member.key)));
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
  // A value named `height` gets the column `value.height`.
  if (among(column_names) || (kind.names == Names::cell_class && entry.key == "height"))
    refuse("exported tables have a column of that name");
  if (kind.name == "variables" && entry.key == "tick")
    refuse("variables read the time by that name");
  const auto [owner, is_new] = taken.emplace(entry.key, kind.noun);
  if (!is_new && kind.name == "variables" && owner->second == "param") {
    refuse(fmt::format("it is the name of the param already; remove that with params.{} = false",
                       entry.key));
  }
  if (!is_new && kind.names == Names::cell_class) {
    refuse(fmt::format(
        "it is the name of the {} already, and tables and pictures list classes beside values",
        owner->second));
  }
  if (!is_new) refuse(fmt::format("it is the name of the {} already", owner->second));
  if (kind.name == "influence" || kind.name == "variables" || kind.name == "class") return;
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
    if (kind.names == Names::value || kind.names == Names::cell_class)
      claim_name(kind, entry, taken);
    const std::uint64_t identity = hash_text(entry.key, i);
    const std::string path = fmt::format("{}.{}", kind.name, toml_key(entry.key));
    spec.fingerprint += hash_text(kind.name, identity);
    if (kind.shape != SectionShape::groups) {
      read(Section(entry, fmt::format("[{}]", path)), identity);
      continue;
    }
    kind.add_group(spec, entry.key);
    for (std::size_t m = 0; m < entry.children.size(); ++m) {
      const TomlNode& member = entry.children[m];
      check_member(kind, path, entry, m);
      const std::uint64_t member_identity = hash_of(identity, hash_text(member.key, m));
      read(Section(member, fmt::format("[{}.{}]", path, toml_key(member.key))), member_identity);
      spec.fingerprint += hash_text(kind.name, member_identity);
    }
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
  remove_rules_for_fallbacks(*root);

  Spec spec;
  spec.overrides = std::move(earlier);
  ValueNames taken;
  const TomlNode absent{.origin = root->origin, .key_position = {1, 1}};
  for (const SectionKind& kind : section_kinds()) {
    const TomlNode* written = root->find(kind.name);
    read_section(kind, written != nullptr ? *written : absent, taken, spec);
  }
  check_fallbacks(*root);

  spec.text = "format = 1\n" + toml_sections(*root, [](std::string_view section) {
                return find_section(section)->entry_depth();
              });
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
