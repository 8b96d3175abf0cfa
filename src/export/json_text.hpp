#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>

#include "base/fail.hpp"
#include "base/file.hpp"

namespace ecotone::detail::exporting {

using Json = nlohmann::ordered_json;

/// A file's name without its folder, as another file refers to it.
[[nodiscard]] inline std::string relative_name(const std::filesystem::path& file) {
  std::string name = path_to_utf8(file.filename());
  try {
    static_cast<void>(Json(name).dump());
  } catch (const Json::type_error&) {
    fail(ErrorKind::file, "cannot write '{}': its name is not UTF-8", path_to_utf8(file));
  }
  return name;
}

/// Bytes that are not UTF-8, which a source's id may hold, become U+FFFD.
[[nodiscard]] inline std::string json_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace ecotone::detail::exporting
