#include "recipe/data.hpp"

#include <cmath>

#include "base/hash.hpp"

namespace ecotone {

const Data* Data::find(const std::string& key) const {
  if (const auto* table = std::get_if<Table>(&value)) {
    for (const auto& [name, entry] : *table) {
      if (name == key) return &entry;
    }
  }
  return nullptr;
}

Data detail::recipe::as_data(const TomlNode& node) {
  if (const std::string* text = node.text()) return {*text};
  if (const auto* truth = std::get_if<bool>(&node.value)) return {*truth};
  if (const auto* whole = std::get_if<std::int64_t>(&node.value)) return {*whole};
  if (const auto* real = std::get_if<double>(&node.value)) return {*real};
  if (node.is_array()) {
    Data::Array array;
    for (const TomlNode& child : node.children) array.push_back(as_data(child));
    return {std::move(array)};
  }
  Data::Table table;
  for (const TomlNode& child : node.children) table.emplace_back(child.key, as_data(child));
  return {std::move(table)};
}

std::uint64_t detail::recipe::hash_data(const TomlNode& node) {
  if (node.is_table() || node.is_array()) {
    std::uint64_t hash = hash_of(node.is_table());
    for (const TomlNode& child : node.children) {
      hash = hash_of(hash, hash_text(child.key), hash_data(child));
    }
    return hash;
  }
  if (const std::string* text = node.text()) return hash_text(*text);
  if (const auto* whole = std::get_if<std::int64_t>(&node.value)) return hash_of('i', *whole);
  const auto* real = std::get_if<double>(&node.value);
  if (real == nullptr) return hash_of('b', node.is_false());
  const bool is_whole = *real == std::floor(*real) && std::abs(*real) < 0x1p63;
  return is_whole ? hash_of('i', static_cast<std::int64_t>(*real))
                  : hash_of('f', std::bit_cast<std::uint64_t>(*real));
}

}  // namespace ecotone
