#include "save/override_bytes.hpp"

#include <algorithm>

namespace ecotone::detail {

void write_override(ByteWriter& out, const Override& set) {
  out.text(set.text());
  out.flag(set.adds);
}

Override read_override(ByteReader& in) {
  const std::string text = in.text();
  std::vector<Override> keys;
  try {
    record_override(parse_override(text), {}, keys);
  } catch (const Error& error) {
    in.refuse(error.what());
  }
  if (keys.size() != 1) in.refuse("an override has several keys");
  keys.front().adds = in.flag();
  return keys.front();
}

std::vector<Override> overrides_of_format_1(const Spec& spec, std::span<const std::string> usual) {
  const TomlNode root = parse_toml({.text = spec.text});
  std::vector<Override> overrides;
  for (const TomlNode& section : root.children) {
    for (const TomlNode& entry : section.children) {
      const bool of_grid = entry.key == "size" || entry.key == "grid" || entry.key == "wrap";
      if (section.key == "params" || (section.key == "world" && of_grid))
        overrides.push_back({{section.key, entry.key}, toml_value(entry)});
    }
  }
  std::vector<Override> candidates;
  for (const std::string& text : usual) {
    try {
      // Against no recipe, so that each may add its entry, as it could in 0.1.
      record_override(parse_override(text), {}, candidates);
    } catch (const Error&) {
      // One that does not parse cannot have made this world.
      continue;
    }
  }
  for (const Override& set : candidates) {
    const TomlNode* node = root.find_path(set.path);
    const bool agrees = node != nullptr ? toml_value(*node) == set.value : set.value == "false";
    if (agrees && std::ranges::count(overrides, set.path, &Override::path) == 0)
      overrides.push_back(set);
  }
  return overrides;
}

}  // namespace ecotone::detail
