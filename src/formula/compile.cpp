#include <algorithm>
#include <unordered_set>

#include "formula/expressions.hpp"

namespace ecotone::detail::formula {
namespace {

/// What one instruction computes.
struct Operation {
  Op op = Op::copy;
  std::vector<NodeId> operands;
};

/// A value compared with a constant.
struct Threshold {
  NodeId value = 0;
  NodeId limit = 0;
  bool above = false;
};

std::optional<Threshold> as_threshold(const Expressions& nodes, NodeId less, NodeId greater) {
  if (nodes.constant_value(greater)) return Threshold{less, greater, false};
  if (nodes.constant_value(less)) return Threshold{greater, less, true};
  return std::nullopt;
}

std::optional<Operation> as_rule(const Expressions& nodes, const Operation& condition, NodeId then,
                                 NodeId otherwise) {
  if (condition.op != Op::both_less || !nodes.constant_value(then)) return std::nullopt;
  auto a = as_threshold(nodes, condition.operands[0], condition.operands[1]);
  auto b = as_threshold(nodes, condition.operands[2], condition.operands[3]);
  if (!a || !b) return std::nullopt;
  if (b->above) std::swap(*a, *b);
  const Op op =
      b->above ? Op::rule_above_above : (a->above ? Op::rule_above_below : Op::rule_below_below);
  return Operation{op, {a->value, b->value, a->limit, b->limit, then, otherwise}};
}

/// The node's operation, fused with the comparisons that feed it where an instruction does both.
Operation fused(const Expressions& nodes, NodeId id, const std::function<bool(NodeId)>& is_input) {
  const Node& node = nodes[id];
  const auto is = [&](Op op, NodeId operand) {
    return nodes[operand].op == op && !is_input(operand);
  };
  const auto [first, second, third, fourth] = node.arguments;
  const auto& test = nodes[first].arguments;
  if (node.op == Op::select && is(Op::less, first)) {
    return {Op::select_less, {test[0], test[1], second, third}};
  }
  if (node.op == Op::select && is(Op::both, first)) {
    if (auto rule = as_rule(nodes, fused(nodes, first, is_input), second, third)) return *rule;
  }
  if (node.op == Op::both && is(Op::less, first) && is(Op::less, second)) {
    const auto& other = nodes[second].arguments;
    return {Op::both_less, {test[0], test[1], other[0], other[1]}};
  }
  return {node.op, {node.operands().begin(), node.operands().end()}};
}

/// The nodes that the outputs need, each after its operands. Going down the deepest operand first
/// keeps few temporaries alive.
std::vector<NodeId> evaluation_order(const Expressions& nodes, std::span<const NodeId> outputs,
                                     const std::function<bool(NodeId)>& is_input) {
  struct Visit {
    NodeId id;
    bool operands_done;
  };
  std::vector<NodeId> order;
  std::unordered_set<NodeId> seen;
  std::vector<Visit> stack;
  for (const NodeId output : outputs) {
    stack.push_back({output, false});
    while (!stack.empty()) {
      const Visit visit = stack.back();
      stack.pop_back();
      if (visit.operands_done) order.push_back(visit.id);
      if (visit.operands_done || !seen.insert(visit.id).second) continue;
      stack.push_back({visit.id, true});
      if (is_input(visit.id)) continue;
      const auto first = static_cast<std::ptrdiff_t>(stack.size());
      const Operation operation = fused(nodes, visit.id, is_input);
      for (const NodeId operand : operation.operands) stack.push_back({operand, false});
      std::sort(stack.begin() + first, stack.end(),
                [&](Visit a, Visit b) { return nodes[a.id].depth < nodes[b.id].depth; });
    }
  }
  return order;
}

}  // namespace

Routine Expressions::compile(std::span<const NodeId> outputs,
                             const std::function<bool(NodeId)>& supplied) const {
  const std::function<bool(NodeId)> is_input = [&](NodeId id) {
    return nodes_[id].op == Op::input || (nodes_[id].op != Op::constant && supplied(id));
  };
  Routine routine;
  Program& program = routine.program;
  std::vector<NodeId> constants;
  std::vector<std::pair<NodeId, Operation>> computed;
  std::unordered_map<NodeId, std::size_t> uses_left;
  for (const NodeId id : evaluation_order(*this, outputs, is_input)) {
    if (is_input(id)) {
      routine.inputs.push_back(id);
    } else if (nodes_[id].op == Op::constant) {
      constants.push_back(id);
    } else {
      const Operation& operation = computed.emplace_back(id, fused(*this, id, is_input)).second;
      for (const NodeId operand : operation.operands) ++uses_left[operand];
    }
  }
  program.inputs = routine.inputs.size();
  program.outputs = outputs.size();

  std::unordered_map<NodeId, std::uint32_t> slots;
  std::uint32_t next_slot = 0;
  for (const NodeId id : routine.inputs) slots[id] = next_slot++;
  const std::uint32_t first_output = next_slot;
  for (const NodeId id : outputs) slots.try_emplace(id, next_slot++);
  for (const NodeId id : constants) {
    slots[id] = next_slot++;
    program.constants.emplace_back().values.fill(nodes_[id].constant);
  }

  const std::uint32_t first_temporary = next_slot;
  std::vector<std::uint32_t> free_slots;
  for (const auto& [id, operation] : computed) {
    Program::Instruction instruction{.op = operation.op};
    std::size_t position = 0;
    for (const NodeId operand : operation.operands) {
      const std::uint32_t slot = slots.at(operand);
      instruction.operands.at(position++) = slot;
      if (--uses_left[operand] == 0 && slot >= first_temporary) free_slots.push_back(slot);
    }
    if (!slots.contains(id)) {
      if (free_slots.empty()) free_slots.push_back(next_slot++);
      slots[id] = free_slots.back();
      free_slots.pop_back();
    }
    instruction.result = slots[id];
    program.instructions.push_back(instruction);
  }
  program.temporaries = next_slot - first_temporary;

  // An output that is an input, a constant or another output has no instruction yet.
  for (std::uint32_t i = 0; i < outputs.size(); ++i) {
    const std::uint32_t slot = slots.at(outputs[i]);
    if (slot != first_output + i)
      program.instructions.push_back({Op::copy, first_output + i, {slot}});
  }
  return routine;
}

}  // namespace ecotone::detail::formula
