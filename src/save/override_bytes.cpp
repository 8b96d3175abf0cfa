#include "save/override_bytes.hpp"

#include <algorithm>

namespace ecotone::detail::save {

void write_override(ByteWriter& out, const recipe::Override& set) {
  out.text(set.text());
  out.flag(set.adds);
}

recipe::Override read_override(ByteReader& in) {
  const std::string text = in.text();
  std::vector<recipe::Override> keys;
  try {
    recipe::record_override(recipe::parse_override(text), {}, keys);
  } catch (const Error& error) {
    in.refuse(error.what());
  }
  if (keys.size() != 1) in.refuse("an override has several keys");
  keys.front().adds = in.flag();
  return keys.front();
}

std::vector<recipe::Override> overrides_of_format_1(const recipe::Spec& spec,
                                                    std::span<const std::string> usual) {
  const recipe::TomlNode root = recipe::parse_toml({.text = spec.text});
  std::vector<recipe::Override> overrides;
  for (const recipe::TomlNode& section : root.children) {
    for (const recipe::TomlNode& entry : section.children) {
      const bool of_grid = entry.key == "size" || entry.key == "grid" || entry.key == "wrap";
      if (section.key == "params" || (section.key == "world" && of_grid))
        overrides.push_back({{section.key, entry.key}, recipe::toml_value(entry)});
    }
  }
  std::vector<recipe::Override> candidates;
  for (const std::string& text : usual) {
    try {
      // Parsed against an empty recipe, so that each may add its entry, as it could in 0.1.
      recipe::record_override(recipe::parse_override(text), {}, candidates);
    } catch (const Error&) {
      // One that does not parse cannot have made this world.
      continue;
    }
  }
  for (const recipe::Override& set : candidates) {
    const recipe::TomlNode* node = root.find_path(set.path);
    const bool agrees =
        node != nullptr ? recipe::toml_value(*node) == set.value : set.value == "false";
    if (agrees && std::ranges::count(overrides, set.path, &recipe::Override::path) == 0)
      overrides.push_back(set);
  }
  return overrides;
}

}  // namespace ecotone::detail::save
