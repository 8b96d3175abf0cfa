#pragma once

#include "recipe/key_rows.hpp"

/// Bounds and rows that several sections of the table of keys have.
namespace ecotone::detail::recipe::key_rows {

inline constexpr Bounds fraction{0, 1};
inline constexpr Bounds length{0, 1e6};

constexpr Bounds up_to_limit(double low, double limit) { return {low, limit, ErrorKind::limit}; }

template <class Info>
inline constexpr Key<Info> entry_color{
    "color", color<&Info::color>, "Its colour. The default is derived from its name.", named_color};

template <class Info>
void read_data(const KeyInput& input, Info& info) {
  const TomlNode& table = input.node;
  if (!table.is_table()) refuse_type(table, table.key, "a table like { food = 3 }");
  info.data = as_data(table);
  if (!table.children.empty()) input.section.note(input.key.name, hash_data(table));
}

template <class Info>
Data get_data(const Info& info, const Spec& /*spec*/) {
  return info.data;
}

template <class Info>
inline constexpr Key<Info> entry_data{
    "data", custom<read_data<Info>, get_data<Info>>(R"("type": ["object", "boolean"])"),
    "The game's own values, which Ecotone returns as written.", keeps_false_inside};

}  // namespace ecotone::detail::recipe::key_rows
