#include "json.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace ecotone::cli {

using Value = nlohmann::ordered_json;

Json::Json() : value_(std::make_unique<Value>()) {}
Json::Json(bool truth) : Json() { *value_ = truth; }
Json::Json(int number) : Json() { *value_ = number; }
Json::Json(std::uint64_t number) : Json() { *value_ = number; }
Json::Json(double number) : Json() { *value_ = number; }
Json::Json(float number) : Json(std::stod(fmt::format("{}", number))) {}
Json::Json(Cell cell) : Json(array({cell.x, cell.y})) {}
Json::Json(const Json& other) : Json() { *value_ = *other.value_; }
Json::~Json() = default;

Json& Json::operator=(const Json& other) {
  if (this != &other) *value_ = *other.value_;
  return *this;
}

Json Json::object(std::initializer_list<std::pair<std::string_view, Json>> entries) {
  Json json;
  *json.value_ = Value::object();
  for (const auto& [key, value] : entries) json.set(key, value);
  return json;
}

Json Json::array(std::initializer_list<Json> items) {
  Json json;
  *json.value_ = Value::array();
  for (const Json& item : items) json.push(item);
  return json;
}

void Json::set(std::string_view key, const Json& value) {
  (*value_)[std::string(key)] = *value.value_;
}

void Json::push(const Json& value) { value_->push_back(*value.value_); }

void Json::set_text(std::string_view text) { *value_ = text; }

std::string Json::text() const {
  return value_->dump(-1, ' ', false, Value::error_handler_t::replace) + "\n";
}

}  // namespace ecotone::cli
