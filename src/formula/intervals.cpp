#include "formula/intervals.hpp"

#include <algorithm>
#include <vector>

namespace ecotone::detail::formula {
namespace {

/// For an operation whose extremes lie at the ends of its operands. Rounding is monotonic.
template <class Operation>
Interval between_ends(Interval a, Interval b, Operation operation) {
  const auto at = [&](double x, double y) { return canonical(operation(x, y)); };
  const auto [low, high] =
      std::minmax({at(a.low, b.low), at(a.low, b.high), at(a.high, b.low), at(a.high, b.high)});
  return {low, high};
}

Interval lesser(Interval a, Interval b) {
  return {std::min(a.low, b.low), std::min(a.high, b.high)};
}

Interval greater(Interval a, Interval b) {
  return {std::max(a.low, b.low), std::max(a.high, b.high)};
}

Interval magnitude(Interval a) {
  return {std::max({a.low, -a.high, 0.0F}), std::max(-a.low, a.high)};
}

/// Uses the evaluator, so that the bits are the same as per cell.
double folded_power(double base, double exponent) {
  Expressions nodes;
  return nodes[nodes.apply(Op::pow, {nodes.constant(base), nodes.constant(exponent)})].constant;
}

/// For a function that never falls.
Interval at_ends(Op op, Interval a) {
  Expressions nodes;
  const auto at = [&](float end) { return nodes[nodes.apply(op, {nodes.constant(end)})].constant; };
  return {at(a.low), at(a.high)};
}

/// The logarithm of 0 or less is 0.
Interval logarithm_between(Interval a) {
  if (a.high <= 0) return {0, 0};
  if (a.low > 0) return at_ends(Op::log, a);
  return at_ends(Op::log, {std::numeric_limits<float>::min(), std::max(a.high, 1.0F)});
}

Interval power_between(Interval base, Interval exponent) {
  const Interval size = magnitude(base);
  if (size.low == 0 && exponent.low < 0) return {};
  const Interval of_size = between_ends(size, exponent, folded_power);
  if (base.low >= 0) return of_size;
  // A negative base gives 0 unless the exponent is whole, and a negative result only if it is odd.
  const bool never_odd = exponent.low == exponent.high && std::abs(std::fmod(exponent.low, 2)) != 1;
  return {never_odd ? 0 : -of_size.high, of_size.high};
}

Interval interval_after(const Node& node, const std::vector<Interval>& known) {
  const Interval a = known[node.arguments[0]];
  const Interval b = known[node.arguments[1]];
  const Interval c = known[node.arguments[2]];
  switch (node.op) {
    case Op::constant: return {node.constant, node.constant};
    case Op::abs: return magnitude(a);
    case Op::floor: return {std::floor(a.low), std::floor(a.high)};
    case Op::sqrt: return {std::sqrt(std::max(a.low, 0.0F)), std::sqrt(std::max(a.high, 0.0F))};
    case Op::sign:
    case Op::ceil:
    case Op::round:
    case Op::exp: return at_ends(node.op, a);
    case Op::log: return logarithm_between(a);
    case Op::sin:
    case Op::cos: return {-1, 1};
    case Op::mod: return {std::min(b.low, 0.0F), std::max(b.high, 0.0F)};
    case Op::add: return between_ends(a, b, std::plus());
    case Op::subtract: return between_ends(a, b, std::minus());
    case Op::multiply:
      return node.arguments[0] == node.arguments[1]
                 ? between_ends(magnitude(a), magnitude(a), std::multiplies())
                 : between_ends(a, b, std::multiplies());
    case Op::pow: return power_between(a, b);
    case Op::divide:
      return b.low > 0 || b.high < 0 ? between_ends(a, b, std::divides()) : Interval{};
    case Op::min: return lesser(a, b);
    case Op::max: return greater(a, b);
    case Op::less:
    case Op::less_equal:
    case Op::equal:
    case Op::not_equal:
    case Op::both:
    case Op::either: return {0, 1};
    case Op::select: return {std::min(b.low, c.low), std::max(b.high, c.high)};
    case Op::clamp: return lesser(greater(a, b), c);
    case Op::clamp_fixed_sum: return {c.low, known[node.arguments[3]].high};
    default: return {};
  }
}

}  // namespace

Interval interval_of(const Expressions& nodes, NodeId node,
                     const std::function<Interval(NodeId)>& of_input) {
  std::vector<Interval> known(node + 1);
  for (NodeId id = 0; id <= node; ++id)
    known[id] = nodes[id].op == Op::input ? of_input(id) : interval_after(nodes[id], known);
  return known.back();
}

}  // namespace ecotone::detail::formula
