#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "base/fail.hpp"
#include "base/text.hpp"
#include "ecotone/limits.hpp"
#include "import/image.hpp"

namespace ecotone::detail::importing {
namespace {

nlohmann::json parse_sidecar(std::string_view text) {
  try {
    return nlohmann::json::parse(to_utf8(std::string(text)));
  } catch (const nlohmann::json::parse_error& error) {
    fail(ErrorKind::data, "its sidecar is not JSON in UTF-8, from byte {}", error.byte);
  } catch (const nlohmann::json::out_of_range&) {
    fail(ErrorKind::data, "its sidecar has a number that is too large");
  }
}

double sidecar_number(const nlohmann::json& value, std::string_view key) {
  if (!value.is_number() || std::abs(value.get<double>()) > std::numeric_limits<float>::max()) {
    fail(ErrorKind::data, "its sidecar needs a number for '{}'", key);
  }
  return value.get<double>();
}

std::int32_t sidecar_side(const nlohmann::json& value, std::string_view key) {
  const double side = sidecar_number(value, key);
  if (side < 1 || side > limits::map_side || side != std::floor(side)) {
    fail(ErrorKind::data, "its sidecar's '{}' must be a whole number from 1 to {}", key,
         limits::map_side);
  }
  return static_cast<std::int32_t>(side);
}

}  // namespace

ImageSidecar read_sidecar(std::string_view json) {
  nlohmann::json root = parse_sidecar(json);
  if (!root.is_object()) fail(ErrorKind::data, "its sidecar must be a JSON object");
  ImageSidecar sidecar;
  if (root.contains("width") || root.contains("height")) {
    sidecar.size = {sidecar_side(root["width"], "width"), sidecar_side(root["height"], "height")};
  }
  if (root.contains("min") || root.contains("max")) {
    sidecar.range = {sidecar_number(root["min"], "min"), sidecar_number(root["max"], "max")};
  }
  if (root["origin"].is_array() && root["spacing"].is_array()) {
    const auto point = [&](const char* key) {
      return Point{sidecar_number(root[key][0], key), sidecar_number(root[key][1], key)};
    };
    sidecar.placement = ImagePlacement{point("origin"), point("spacing")};
  }
  sidecar.from_export = root["value"].is_string() && root["region"].is_array();
  sidecar.holds_biomes = sidecar.from_export && root["biomes"].is_array();
  return sidecar;
}

}  // namespace ecotone::detail::importing
