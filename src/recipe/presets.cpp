#include "recipe/presets.hpp"

#include <algorithm>
#include <string_view>
#include <vector>

namespace ecotone {
namespace detail::recipe {
namespace {

struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

constexpr EmbeddedFile preset_files[] = {
#include "presets.inc"
};
constexpr EmbeddedFile part_files[] = {
#include "preset_parts.inc"
};

std::string_view first_comment(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of("# ", text.find('#')), text.size()));
  return text.substr(0, text.find_first_of("\r\n"));
}

std::vector<PresetInfo> list_built_in_recipes() {
  std::vector<PresetInfo> list;
  list.reserve(std::size(preset_files) + std::size(part_files));
  for (const auto& [name, text] : preset_files) list.push_back({name, first_comment(text), text});
  for (const auto& [name, text] : part_files) list.push_back({name, first_comment(text), text});
  return list;
}

}  // namespace

std::span<const PresetInfo> built_in_recipes() {
  static const std::vector<PresetInfo> list = list_built_in_recipes();
  return list;
}

}  // namespace detail::recipe

std::span<const PresetInfo> presets() {
  return detail::recipe::built_in_recipes().first(std::size(detail::recipe::preset_files));
}

std::span<const PresetInfo> preset_parts() {
  return detail::recipe::built_in_recipes().subspan(presets().size());
}

}  // namespace ecotone
