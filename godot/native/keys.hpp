#pragma once

#include <algorithm>
#include <optional>
#include <span>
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
  Keys(const Dictionary& entries, const char* what) : what_(what) { start(entries); }

  /// Goes on to another dictionary. Many that are read alike then share the keys' engine strings.
  void start(const Dictionary& entries) {
    entries_ = &entries;
    unread_ = entries.size();
    asked_ = 0;
  }

  [[nodiscard]] bool has_unread(std::string_view key) const {
    return unread_ > 0 && !was_asked(key) && entries_->find(key).has_value();
  }

  /// Returns false, and leaves the value as it is, if the key is absent.
  template <class T>
  bool take(std::string_view key, T& value) {
    const std::optional<Variant> found = read(key);
    if (!found) return false;
    try {
      value = found->as<T>();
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
    if (unread_ == 0) return;
    for (const std::string& key : entries_->keys()) {
      if (was_asked(key)) continue;
      std::string cause = "this " + what_ + " has no key " + quote(key) + "; it takes ";
      for (const Key& known : std::span(keys_).first(asked_)) cause.append(known.text).append(", ");
      refuse(cause.substr(0, cause.size() - 2));
    }
    refuse("the keys of this " + what_ + " must be strings");
  }

 private:
  struct Key {
    std::string_view text{};
    /// The engine's string, once it has been needed.
    Variant name{};
  };

  [[nodiscard]] bool was_asked(std::string_view key) const {
    return std::ranges::any_of(std::span(keys_).first(asked_),
                               [&](const Key& known) { return known.text == key; });
  }

  std::optional<Variant> read(std::string_view text) {
    const bool may_have = unread_ > 0 && !was_asked(text);
    if (asked_ == keys_.size()) keys_.emplace_back();
    Key& key = keys_[asked_++];
    if (key.text != text) key = {text};
    if (!may_have) return std::nullopt;
    if (key.name.is_null()) key.name = Variant(text);
    std::optional<Variant> found = entries_->find(key.name);
    if (found) --unread_;
    return found;
  }

  static std::string quote(std::string_view key) { return '"' + std::string(key) + '"'; }
  static std::string keys_of(const Member& member) {
    return (member.single_key.empty() ? "" : quote(member.single_key) + " or ") + quote(member.key);
  }

  const Dictionary* entries_ = nullptr;
  std::string what_;
  std::size_t unread_ = 0;
  /// The first `asked_` have been asked of this dictionary.
  std::vector<Key> keys_;
  std::size_t asked_ = 0;
};

/// Scripts give an option struct as a dictionary of the members that it lists.
template <class T>
  requires requires(T& options, Keys& keys) { T::members(options, keys); }
struct Convert<T> {
  static constexpr Type type = Convert<Dictionary>::type;
  static T from(const Variant& value) { return std::move(from_each({&value, 1}).front()); }
  static std::vector<T> from_each(std::span<const Variant> values) {
    std::vector<T> items(values.size());
    std::optional<Keys> keys;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Dictionary entries = Dictionary::of(values[i]);
      if (keys) {
        keys->start(entries);
      } else {
        keys.emplace(entries, "dictionary");
      }
      T::members(items[i], *keys);
      keys->refuse_unread();
    }
    return items;
  }
};

}  // namespace ecotone::godot
