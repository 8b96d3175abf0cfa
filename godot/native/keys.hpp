#pragma once

#include <optional>
#include <string>
#include <vector>

#include "binding/convert.hpp"
#include "ecotone/error.hpp"

namespace ecotone::godot {

/// Hands out a dictionary's entries, and notices those that nobody asked for.
class Keys {
 public:
  /// `what` names the dictionary in errors, such as "event".
  Keys(const Dictionary& entries, const char* what)
      : entries_(entries), what_(what), unread_(entries.keys()) {}

  template <class T>
  std::optional<T> find(const std::string& key) {
    if (std::erase(unread_, key) == 0) return std::nullopt;
    try {
      return entries_.get(key).as<T>();
    } catch (const Error& error) {
      refuse("the " + what_ + "'s \"" + key + "\": " + error.cause());
    }
  }

  template <class T>
  T need(const std::string& key) {
    std::optional<T> value = find<T>(key);
    if (!value) refuse("this " + what_ + " needs \"" + key + "\"");
    return std::move(*value);
  }

  /// Leaves the value as it is if the key is absent.
  template <class T>
  void take(const std::string& key, T& value) {
    if (std::optional<T> found = find<T>(key)) value = std::move(*found);
  }

  void refuse_unread() const {
    if (!unread_.empty()) refuse("this " + what_ + " has no key \"" + unread_.front() + "\"");
  }

 private:
  const Dictionary& entries_;
  std::string what_;
  std::vector<std::string> unread_;
};

}  // namespace ecotone::godot
