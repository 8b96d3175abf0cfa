#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ecotone/patch.hpp"
#include "recipe/keys.hpp"
#include "recipe/spec.hpp"

namespace ecotone::detail::recipe {

/// Nothing for a section without named entries, such as `world`.
[[nodiscard]] std::optional<Names> names_in_section(std::string_view section);

/// What each name of one recipe is called in another.
class Renaming {
 public:
  /// Throws if a rename fits no namespace, or if it is unclear which.
  Renaming(const Spec& before, const Spec& after, std::span<const Rename> renames);

  /// The same name unless it was renamed. The other recipe may lack it.
  [[nodiscard]] std::string operator()(Names names, const std::string& name) const;
  /// The path of an override, such as `source.fort.emits.power`, with the new names.
  [[nodiscard]] std::vector<std::string> key_path(std::vector<std::string> path) const;
  [[nodiscard]] bool empty() const { return new_names_.empty(); }

 private:
  std::map<std::pair<Names, std::string>, std::string> new_names_;
};

}  // namespace ecotone::detail::recipe
