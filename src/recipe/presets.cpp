#include <algorithm>
#include <vector>

#include "ecotone/recipe.hpp"

namespace ecotone {
namespace {

struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

std::string_view first_comment(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of("# ", text.find('#')), text.size()));
  return text.substr(0, text.find_first_of("\r\n"));
}

std::vector<PresetInfo> list_presets() {
  const std::vector<EmbeddedFile> files{
#include "presets.inc"
  };
  std::vector<PresetInfo> list;
  list.reserve(files.size());
  for (const auto& [name, text] : files) list.push_back({name, first_comment(text), text});
  return list;
}

}  // namespace

std::span<const PresetInfo> presets() {
  static const std::vector<PresetInfo> list = list_presets();
  return list;
}

}  // namespace ecotone
