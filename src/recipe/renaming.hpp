#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "ecotone/patch.hpp"
#include "recipe/keys.hpp"
#include "recipe/spec.hpp"

namespace ecotone::detail::recipe {

/// Nothing for a section without named entries, such as `world`.
[[nodiscard]] std::optional<Names> names_in_section(std::string_view section);

/// Each class has its own namespace of members.
struct Namespace {
  Names names = Names::value;
  /// The class's old name.
  std::string members_of{};

  friend bool operator==(const Namespace&, const Namespace&) = default;
  friend bool operator<(const Namespace& a, const Namespace& b) {
    return std::tie(a.names, a.members_of) < std::tie(b.names, b.members_of);
  }
};

/// What each name of one recipe is called in another.
class Renaming {
 public:
  /// Throws if a rename fits no namespace, or if it is unclear which.
  Renaming(const Spec& before, const Spec& after, std::span<const Rename> written);

  /// The same name unless it was renamed. The other recipe may lack it. A member of a class is
  /// named with it, as `feature.forest`.
  [[nodiscard]] std::string operator()(Names names, const std::string& name) const;
  /// The plain name of a member, from its old name and its class's.
  [[nodiscard]] std::string member(const std::string& cell_class, const std::string& name) const;
  /// The path of an override, such as `source.fort.emits.power`, with the new names.
  [[nodiscard]] std::vector<std::string> key_path(std::vector<std::string> path) const;
  /// The override's value, as TOML. If the key names entries, as `barriers` does, they are renamed.
  [[nodiscard]] std::string key_value(std::span<const std::string> path,
                                      const std::string& value) const;
  [[nodiscard]] bool empty() const { return new_names_.empty(); }

 private:
  /// By namespace and old name.
  std::map<std::pair<Namespace, std::string>, std::string> new_names_;
};

}  // namespace ecotone::detail::recipe
