#pragma once

#include <functional>
#include <limits>

#include "formula/expressions.hpp"

namespace ecotone::detail::formula {

/// A closed interval. The default holds every finite float.
struct Interval {
  float low = std::numeric_limits<float>::lowest();
  float high = std::numeric_limits<float>::max();
};

/// An interval that holds the node's value in every cell, given one for each input. It may be wider
/// than the values that occur.
[[nodiscard]] Interval interval_of(const Expressions& nodes, NodeId node,
                                   const std::function<Interval(NodeId)>& of_input);

}  // namespace ecotone::detail::formula
