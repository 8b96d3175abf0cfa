#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "recipe/key_rows.hpp"

/// The rows of the table of keys that describe edges.
namespace ecotone::detail::recipe::key_rows {

[[nodiscard]] SectionLayout edge_layout();
void finish_edge(Section& section, Spec& spec);

[[nodiscard]] std::vector<std::size_t> as_barriers(const KeyInput& input);
[[nodiscard]] Data edge_names(const std::vector<std::size_t>& kinds, const Spec& spec);

template <class Info>
void read_barriers(const KeyInput& input, Info& info) {
  info.barriers = as_barriers(input);
}

template <class Info>
Data get_barriers(const Info& info, const Spec& spec) {
  return edge_names(info.barriers, spec);
}

/// The key `barriers`, for a struct that has that member.
template <class Info>
constexpr Key<Info> barrier_list() {
  return custom<read_barriers<Info>, get_barriers<Info>>(
      R"("type": ["array", "boolean"], "uniqueItems": true, )"
      R"("items": {"type": "string", "minLength": 1})",
      {}, "edge");
}

}  // namespace ecotone::detail::recipe::key_rows
