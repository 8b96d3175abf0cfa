#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "ecotone/grid.hpp"

namespace ecotone::cli {

/// A JSON value, held as its text. It keeps nlohmann/json, which is slow to compile, to one file.
class Json {
 public:
  /// Null.
  Json() = default;
  Json(bool truth) : text_(truth ? "true" : "false") {}
  Json(std::integral auto number) : text_(std::to_string(number)) {}
  Json(double number);
  /// With no more digits than read back as this float.
  Json(float number);
  Json(std::convertible_to<std::string_view> auto const& text) : text_(quote(text)) {}
  /// `[x, y]`.
  Json(Cell cell);

  /// Keys keep their order.
  [[nodiscard]] static Json object(
      std::initializer_list<std::pair<std::string_view, Json>> entries = {});

  /// An array of `convert(item)` for each item.
  template <class Items, class Convert = std::identity>
  [[nodiscard]] static Json array(const Items& items, Convert convert = {}) {
    Json json;
    json.text_ = "[]";
    for (const auto& item : items) json.append(Json(std::invoke(convert, item)).text_);
    return json;
  }

  /// An object from each item's `name` to its `value`. The names must differ.
  template <class Items>
  [[nodiscard]] static Json by_name(const Items& items) {
    return by_name(items, &Items::value_type::value);
  }
  /// The same, with `convert(item)` as each value.
  template <class Items, class Convert>
  [[nodiscard]] static Json by_name(const Items& items, Convert convert) {
    Json json = object();
    for (const auto& item : items) json.append(item.name, std::invoke(convert, item));
    return json;
  }

  /// One line, with its line end.
  [[nodiscard]] std::string text() const { return text_ + "\n"; }

 private:
  [[nodiscard]] static std::string quote(std::string_view text);
  /// Adds an item to an array, or an entry to an object.
  void append(const std::string& item);
  void append(std::string_view key, const Json& value) { append(quote(key) + ":" + value.text_); }

  std::string text_ = "null";
};

}  // namespace ecotone::cli
