#include "json.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace ecotone::cli {

Json::Json(double number) : text_(nlohmann::json(number).dump()) {}
Json::Json(float number) : Json(std::stod(fmt::format("{}", number))) {}
Json::Json(Cell cell) : text_(fmt::format("[{},{}]", cell.x, cell.y)) {}

Json Json::object(std::initializer_list<std::pair<std::string_view, Json>> entries) {
  Json json;
  json.text_ = "{}";
  for (const auto& [key, value] : entries) json.append(key, value);
  return json;
}

std::string Json::quote(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

void Json::append(const std::string& item) {
  const bool empty = text_.size() == 2;
  text_.insert(text_.size() - 1, empty ? item : "," + item);
}

}  // namespace ecotone::cli
