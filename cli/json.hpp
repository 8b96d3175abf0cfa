#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <utility>

#include "ecotone/grid.hpp"

namespace ecotone::cli {

/// A JSON value. It keeps nlohmann/json, which is slow to compile, to one file.
class Json {
 public:
  /// Null.
  Json();
  Json(bool truth);
  Json(int number);
  Json(std::uint64_t number);
  Json(double number);
  /// With no more digits than read back as this float.
  Json(float number);
  Json(std::convertible_to<std::string_view> auto const& text) : Json() { set_text(text); }
  /// `[x, y]`.
  Json(Cell cell);
  Json(const Json& other);
  Json& operator=(const Json& other);
  ~Json();

  /// Keys keep their order.
  [[nodiscard]] static Json object(
      std::initializer_list<std::pair<std::string_view, Json>> entries = {});
  [[nodiscard]] static Json array(std::initializer_list<Json> items = {});

  void set(std::string_view key, const Json& value);
  void push(const Json& value);

  /// One line, with its line end.
  [[nodiscard]] std::string text() const;

 private:
  void set_text(std::string_view text);

  std::unique_ptr<nlohmann::ordered_json> value_;
};

}  // namespace ecotone::cli
