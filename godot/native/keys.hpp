#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "binding/convert.hpp"
#include "ecotone/error.hpp"
#include "ecotone/members.hpp"

namespace ecotone::godot {

/// Reads a dictionary's entries into variables, and refuses the keys that nothing read.
class Keys {
 public:
  /// `what` names the dictionary in errors, such as "event".
  Keys(const Dictionary& entries, const char* what)
      : entries_(entries), what_(what), unread_(entries.keys()) {}

  [[nodiscard]] bool has_unread(std::string_view key) const {
    return std::ranges::find(unread_, key) != unread_.end();
  }

  /// Returns false, and leaves the value as it is, if the key is absent.
  template <class T>
  bool take(std::string_view key, T& value) {
    known_.push_back(key);
    if (std::erase(unread_, key) == 0) return false;
    try {
      value = entries_.get(key).as<T>();
    } catch (const Error& error) {
      refuse("the " + what_ + "'s " + quote(key) + ": " + error.cause());
    }
    return true;
  }

  /// Takes a member from a struct's `members` list.
  template <class T>
  void operator()(const Member& member, T& value) {
    if (!member.excluded_by.empty() && has_unread(member.key)) {
      refuse("this " + what_ + " takes " + quote(member.key) + " or " + quote(member.excluded_by) +
             ", not both");
    }
    bool given = take(member.key, value);
    if constexpr (std::is_assignable_v<T&, std::vector<Cell>>) {
      if (Cell cell; !member.single_key.empty() && take(member.single_key, cell)) {
        if (given) refuse("this " + what_ + " takes " + keys_of(member) + ", not both");
        value = std::vector{cell};
        given = true;
      }
    }
    if (!member.required || given) return;
    const std::string others(member.alternatives);
    refuse("this " + what_ + " needs " + keys_of(member) + (others.empty() ? "" : ", " + others));
  }

  void refuse_unread() const {
    if (unread_.empty()) return;
    std::string cause = "this " + what_ + " has no key " + quote(unread_.front()) + "; it takes ";
    for (const std::string_view key : known_) cause.append(key).append(", ");
    refuse(cause.substr(0, cause.size() - 2));
  }

 private:
  static std::string quote(std::string_view key) { return '"' + std::string(key) + '"'; }
  static std::string keys_of(const Member& member) {
    return (member.single_key.empty() ? "" : quote(member.single_key) + " or ") + quote(member.key);
  }

  const Dictionary& entries_;
  std::string what_;
  std::vector<std::string> unread_;
  std::vector<std::string_view> known_;
};

/// Scripts give an option struct as a dictionary of the members that it lists.
template <class T>
  requires requires(T& options, Keys& keys) { T::members(options, keys); }
struct Convert<T> {
  static constexpr Type type = Convert<Dictionary>::type;
  static T from(const Variant& value) {
    const Dictionary entries = Dictionary::of(value);
    Keys keys(entries, "dictionary");
    T options;
    T::members(options, keys);
    keys.refuse_unread();
    return options;
  }
};

}  // namespace ecotone::godot
