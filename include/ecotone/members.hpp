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

/// What a member of an event stands for. This decides how it is checked, and whether a patch's
/// renames apply to it.
enum class Refers {
  nothing,
  source_id,
  source_kind,
  editable,
  layer,
  biome,
  owner,
  variable,
  route,  ///< Waypoints that straight lines join, rather than separate cells.
  cell_class,
  class_member,
  edge,
  scatter,
};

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
  /// The key of an earlier member that is set, and that rules this one out. Readers then refuse
  /// this key, and writers leave it out.
  std::string_view excluded_by{};
  /// For the error when a required key is missing: the keys that would do in its place.
  std::string_view alternatives{};
  /// It extends a released list, and its default is `{}`. While all such members of an event have
  /// their defaults, the event has the bytes and hash that it had without them.
  bool extension = false;
};

}  // namespace ecotone
