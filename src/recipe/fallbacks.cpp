#include "recipe/fallbacks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "base/fail.hpp"
#include "recipe/section.hpp"

namespace ecotone::detail::recipe {
namespace {

void remove_rule_for_fallback(TomlNode& choices) {
  std::vector<TomlNode*> switched_off;
  for (TomlNode& choice : choices.children) {
    const TomlNode* when = choice.find("when");
    if (when == nullptr) return;
    if (when->is_false()) switched_off.push_back(&choice);
  }
  if (switched_off.size() != 1) return;
  std::erase_if(switched_off[0]->children, [](const TomlNode& key) { return key.key == "when"; });
}

/// Errors say "every `noun``place`", as in "every member of the class 'relief'".
void check_one_fallback(const TomlNode& choices, std::string_view noun, std::string_view place) {
  const TomlNode* fallback = nullptr;
  for (const TomlNode& choice : choices.children) {
    if (choice.find("when") != nullptr) continue;
    if (fallback != nullptr) {
      std::vector<std::string> others = choices.keys();
      std::erase(others, choice.key);
      const std::string guess = unknown(noun, choice.key, others);
      refuse_key(choice, fmt::format("{}s '{}' and '{}'{} both have no 'when', but only one can be "
                                     "the fallback{}",
                                     noun, fallback->key, choice.key, place,
                                     guess.ends_with('?') ? guess.substr(guess.rfind(';')) : ""));
    }
    fallback = &choice;
  }
  if (fallback != nullptr) return;
  refuse_key(choices.children.back(),
             fmt::format(
                 "every {}{} has a 'when'; one must have none, as the fallback where no rule holds",
                 noun, place));
}

}  // namespace

void remove_rules_for_fallbacks(TomlNode& root) {
  for (TomlNode& section : root.children) {
    if (section.key == "biome") remove_rule_for_fallback(section);
    if (section.key == "class") std::ranges::for_each(section.children, remove_rule_for_fallback);
  }
}

void check_fallbacks(const TomlNode& root) {
  const TomlNode* biomes = root.find("biome");
  if (biomes == nullptr || biomes->children.empty()) {
    refuse_key(root, "a recipe needs at least one biome, such as [biome.grass]");
  }
  check_one_fallback(*biomes, "biome", "");
  const TomlNode* classes = root.find("class");
  if (classes == nullptr) return;
  for (const TomlNode& members : classes->children) {
    if (members.children.empty()) {
      refuse_key(members, fmt::format("the class '{0}' has no members; it needs at least a "
                                      "fallback, such as [class.{0}.none]",
                                      members.key));
    }
    check_one_fallback(members, "member", fmt::format(" of the class '{}'", members.key));
  }
}

}  // namespace ecotone::detail::recipe
