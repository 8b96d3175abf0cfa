#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "ecotone/error.hpp"

namespace ecotone::detail::formula {

enum class Syntax : std::uint8_t {
  number,
  name,
  /// Text in quotes: a name with characters such as spaces.
  quoted,
  call,
  /// `word = operand`, among a call's arguments.
  setting,
  negate,
  arithmetic,
  comparison,
  logical_not,
  logical_and,
  logical_or,
};

struct AstNode {
  Syntax syntax = Syntax::number;
  /// The name, function or operator.
  std::string word{};
  float number = 0;
  /// Indices of earlier nodes.
  std::vector<std::size_t> operands{};
  /// Its byte range in the formula's text.
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// A parsed formula. Nodes come after their operands, so a loop can visit them without
/// recursion, however long the formula is. The last node is the root.
class Formula {
 public:
  /// Maps a byte offset in the text to its file, line and column.
  using Locator = std::function<Location(std::size_t offset)>;

  Formula(std::string text, Locator locator);

  [[nodiscard]] const std::vector<AstNode>& ast() const { return ast_; }
  [[nodiscard]] std::string_view text(const AstNode& ast_node) const {
    return std::string_view(text_).substr(ast_node.begin, ast_node.end - ast_node.begin);
  }
  [[noreturn]] void fail(std::size_t offset, const std::string& cause,
                         ErrorKind kind = ErrorKind::text) const {
    throw Error(kind, cause, locator_(offset));
  }

 private:
  std::string text_;
  Locator locator_;
  std::vector<AstNode> ast_;
};

/// Parses a formula that is not from a file. Errors give the line and column within the text.
[[nodiscard]] Formula standalone_formula(std::string_view text);

}  // namespace ecotone::detail::formula
