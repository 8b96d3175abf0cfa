#pragma once

#include <limits>
#include <string_view>

/// Events and option structs list their members once, in a function of this form:
///
///     static void members(auto& self, auto&& visit) {
///       visit({.key = "at", .required = true}, self.at);
///       visit({.key = "radius", .low = 0, .high = 256}, self.radius);
///     }
///
/// It calls `visit(const Member&, value)` for each, and `self` may be const. Scenario files, event
/// bytes, hashes, checks and script bindings are all derived from these lists.
namespace ecotone {

/// What a text or a number in an event stands for. This decides how it is checked, and whether a
/// patch's renames apply to it.
enum class Refers { nothing, source_id, source_kind, editable, layer, biome, owner, variable };

struct Member {
  /// Its name in scenarios and scripts. Empty for the value of an event's verb, such as the biome
  /// in `pin = "marsh"`.
  std::string_view key{};
  /// Set for a route: the key that gives a single cell in place of the list.
  std::string_view single_key{};
  /// Members are read in the listed order, so this may depend on an earlier one.
  bool required = false;
  Refers refers = Refers::nothing;
  /// The range of a number in an event, with both ends.
  double low = std::numeric_limits<float>::lowest();
  double high = std::numeric_limits<float>::max();
};

}  // namespace ecotone
