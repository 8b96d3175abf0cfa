#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/layered.hpp"
#include "formula/program.hpp"

namespace ecotone::detail::formula {

using NodeId = std::uint32_t;

struct Node {
  Op op = Op::constant;
  std::uint8_t arity = 0;
  std::array<NodeId, 4> arguments{};
  float constant = 0;
  /// The length of the longest path to an input.
  std::uint32_t depth = 0;
  /// A hash of the whole subexpression: the same expression has the same key in any graph.
  std::uint64_t key = 0;

  [[nodiscard]] std::span<const NodeId> operands() const { return {arguments.data(), arity}; }
};

/// A function that needs only its arguments at the same cell.
struct CellFunction {
  std::string_view name;
  /// As the docs write them.
  std::string_view parameters;
  std::size_t fewest_arguments = 0;
  std::size_t most_arguments = 0;
};

[[nodiscard]] std::span<const CellFunction> cell_functions();

/// A program, and the node that each of its inputs stands for.
struct Routine {
  Program program;
  std::vector<NodeId> inputs;
};

/// An expression graph with common subexpressions merged and constants folded. A node's id is
/// higher than those of its arguments.
class Expressions {
 public:
  NodeId constant(double value);
  /// An array that the caller supplies. Equal keys mean equal arrays.
  NodeId input(std::uint64_t key);
  NodeId apply(Op op, std::initializer_list<NodeId> arguments);
  /// An operator or a `CellFunction`, by its spelling.
  NodeId call(std::string_view word, std::span<const NodeId> arguments);

  [[nodiscard]] const Node& operator[](NodeId id) const { return nodes_[id]; }
  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] std::optional<float> constant_value(NodeId id) const;

  /// Makes later copies share the nodes so far.
  void share() {
    nodes_.share();
    by_key_.share();
  }

  /// Compiles the outputs. Nodes for which `supplied` is true become inputs instead.
  [[nodiscard]] Routine compile(std::span<const NodeId> outputs,
                                const std::function<bool(NodeId)>& supplied) const;

 private:
  NodeId intern(const Node& node);
  [[nodiscard]] float fold(const Node& node) const;
  NodeId smoothstep(NodeId from, NodeId to, NodeId value);

  LayeredVector<Node> nodes_;
  LayeredMap<std::unordered_map<std::uint64_t, NodeId>> by_key_;
};

}  // namespace ecotone::detail::formula
