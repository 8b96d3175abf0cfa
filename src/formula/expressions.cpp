#include "formula/expressions.hpp"

#include <algorithm>
#include <bit>

#include "base/float_mode.hpp"
#include "base/hash.hpp"

namespace ecotone::detail::formula {

std::span<const CellFunction> cell_functions() {
  constexpr std::size_t any = std::numeric_limits<std::size_t>::max();
  static constexpr std::array<CellFunction, 18> functions{{
      {"min", "a, b, ...", 2, any},
      {"max", "a, b, ...", 2, any},
      {"clamp", "value, low, high", 3, 3},
      {"abs", "value", 1, 1},
      {"sign", "value", 1, 1},
      {"floor", "value", 1, 1},
      {"ceil", "value", 1, 1},
      {"round", "value", 1, 1},
      {"mod", "value, divisor", 2, 2},
      {"sqrt", "value", 1, 1},
      {"pow", "base, exponent", 2, 2},
      {"exp", "value", 1, 1},
      {"log", "value", 1, 1},
      {"sin", "angle", 1, 1},
      {"cos", "angle", 1, 1},
      {"mix", "from, to, weight", 3, 3},
      {"smoothstep", "from, to, value", 3, 3},
      {"if", "condition, then, otherwise", 3, 3},
  }};
  return functions;
}

NodeId Expressions::constant(double value) {
  const float number = canonical(value);
  return intern({.op = Op::constant,
                 .constant = number,
                 .key = hash_of(Op::constant, std::bit_cast<std::uint32_t>(number))});
}

NodeId Expressions::input(std::uint64_t key) {
  return intern({.op = Op::input, .key = hash_of(Op::input, key)});
}

NodeId Expressions::apply(Op op, std::initializer_list<NodeId> arguments) {
  Node node{.op = op, .key = hash_of(op)};
  bool all_constant = true;
  for (const NodeId argument : arguments) {
    node.arguments.at(node.arity++) = argument;
    node.depth = std::max(node.depth, nodes_[argument].depth + 1);
    node.key = hash_of(node.key, nodes_[argument].key);
    all_constant = all_constant && nodes_[argument].op == Op::constant;
  }
  if (all_constant) return constant(fold(node));
  const auto& [first, second, third, fourth] = node.arguments;
  if (op == Op::select && constant_value(first))
    return nodes_[first].constant != 0 ? second : third;
  if (op == Op::pow && constant_value(second) == 2.0F) return apply(Op::multiply, {first, first});
  return intern(node);
}

NodeId Expressions::call(std::string_view word, std::span<const NodeId> arguments) {
  static constexpr std::array<std::pair<std::string_view, Op>, 24> plain{{
      {"+", Op::add},       {"-", Op::subtract},    {"*", Op::multiply},  {"/", Op::divide},
      {"<", Op::less},      {"<=", Op::less_equal}, {"==", Op::equal},    {"!=", Op::not_equal},
      {"and", Op::both},    {"or", Op::either},     {"min", Op::min},     {"max", Op::max},
      {"pow", Op::pow},     {"mod", Op::mod},       {"abs", Op::abs},     {"sign", Op::sign},
      {"floor", Op::floor}, {"ceil", Op::ceil},     {"round", Op::round}, {"sqrt", Op::sqrt},
      {"exp", Op::exp},     {"log", Op::log},       {"sin", Op::sin},     {"cos", Op::cos},
  }};
  const NodeId a = arguments[0];
  if (arguments.size() == 1) {
    if (word == "-") return apply(Op::subtract, {constant(0), a});
    if (word == "not") return apply(Op::equal, {a, constant(0)});
  }
  for (const auto& [spelling, op] : plain) {
    if (word != spelling) continue;
    if (arguments.size() == 1) return apply(op, {a});
    NodeId result = a;
    for (const NodeId next : arguments.subspan(1)) result = apply(op, {result, next});
    return result;
  }
  const NodeId b = arguments[1];
  if (word == ">") return apply(Op::less, {b, a});
  if (word == ">=") return apply(Op::less_equal, {b, a});
  const NodeId c = arguments[2];
  if (word == "mix")
    return apply(Op::add, {a, apply(Op::multiply, {apply(Op::subtract, {b, a}), c})});
  if (word == "smoothstep") return smoothstep(a, b, c);
  return apply(word == "if" ? Op::select : Op::clamp, {a, b, c});
}

NodeId Expressions::smoothstep(NodeId from, NodeId to, NodeId value) {
  const NodeId along =
      apply(Op::divide, {apply(Op::subtract, {value, from}), apply(Op::subtract, {to, from})});
  const NodeId t = apply(Op::clamp, {along, constant(0), constant(1)});
  return apply(Op::multiply, {apply(Op::multiply, {t, t}),
                              apply(Op::subtract, {constant(3), apply(Op::add, {t, t})})});
}

std::optional<float> Expressions::constant_value(NodeId id) const {
  if (nodes_[id].op != Op::constant) return std::nullopt;
  return nodes_[id].constant;
}

NodeId Expressions::intern(const Node& node) {
  if (const auto known = by_key_.find(node.key); known != by_key_.end()) return known->second;
  const auto id = static_cast<NodeId>(nodes_.size());
  nodes_.push_back(node);
  by_key_.add(node.key, id);
  return id;
}

/// Folding runs the real evaluator, so it gives the same bits as evaluating per cell.
float Expressions::fold(const Node& node) const {
  Program program{.outputs = 1, .instructions = {{.op = node.op}}};
  for (std::uint32_t i = 0; i < node.arity; ++i) {
    program.constants.emplace_back().values.fill(nodes_[node.arguments.at(i)].constant);
    program.instructions.front().operands.at(i) = 1 + i;
  }
  Row result{};
  const std::array outputs{result.values.data()};
  const StandardFloats floats;
  run(program, Simd::scalar, {}, outputs, 1);
  return result.values.front();
}

}  // namespace ecotone::detail::formula
