#include "formula/syntax.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/fail.hpp"
#include "ecotone/limits.hpp"
#include "formula/names.hpp"
#include "formula/spelling.hpp"

namespace ecotone::detail::formula {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

class Parser {
 public:
  Parser(std::string_view text, const Formula& formula) : text_(text), formula_(formula) {
    advance();
  }

  std::vector<AstNode> parse() && {
    if (token_.empty()) formula_.fail(0, "the formula is empty");
    disjunction();
    if (!token_.empty()) unexpected("an operator");
    return std::move(ast_);
  }

 private:
  using Rule = std::size_t (Parser::*)();

  void advance() {
    previous_end_ = begin_ + token_.size();
    begin_ = previous_end_;
    while (const std::size_t blank = blank_length(text_.substr(begin_))) begin_ += blank;
    if (begin_ == text_.size()) {
      begin_ = previous_end_;
      token_ = {};
      return;
    }
    token_ = text_.substr(begin_, token_length(text_.substr(begin_)));
  }

  [[nodiscard]] std::size_t token_length(std::string_view rest) const {
    const char first = rest.front();
    std::size_t length = 1;
    if (is_digit(first) || first == '.') {
      const auto continues = [&](char c, char before) {
        return continues_name(c) || c == '.' ||
               ((c == '+' || c == '-') && (before == 'e' || before == 'E'));
      };
      while (length < rest.size() && continues(rest[length], rest[length - 1])) ++length;
    } else if (starts_name(first)) {
      while (length < rest.size() && continues_name(rest[length])) ++length;
    } else if (first == '"' || first == '\'') {
      length = rest.find(first, 1);
      if (length == std::string_view::npos) formula_.fail(begin_, "this quote is never closed");
      ++length;
    } else {
      for (const std::string_view pair : {"<=", ">=", "==", "!="}) {
        if (rest.starts_with(pair)) length = 2;
      }
      length = std::max(length, foreign_operator_length(rest));
    }
    return first == '"' || first == '\''
               ? length
               : std::min(length, rest.substr(0, length).find(no_break_space));
  }

  [[nodiscard]] bool at(std::initializer_list<std::string_view> tokens) const {
    return std::find(tokens.begin(), tokens.end(), token_) != tokens.end();
  }

  bool accept(std::string_view token) {
    if (token_ != token) return false;
    advance();
    return true;
  }

  [[noreturn]] void unexpected(std::string_view wanted) const {
    if (token_.empty()) {
      formula_.fail(begin_, fmt::format("expected {}, but the formula ends", wanted));
    }
    // In `if a then b else c`, the `if` has been read as a name.
    const bool after_if = !ast_.empty() && ast_.back().syntax == Syntax::name &&
                          ast_.back().word == "if" && ast_.back().end == previous_end_;
    const std::optional<std::string> hint = operator_hint(after_if ? "if" : token_);
    formula_.fail(
        begin_, fmt::format("expected {}, found '{}'{}", wanted, token_, hint ? "; " + *hint : ""));
  }

  /// Refuses a name with a prefix, such as `Math.sin` or `std::sin`, that starts at this token.
  void refuse_prefix() const {
    std::size_t end = begin_ + token_.size();
    for (const std::string_view joint : {".", "::"}) {
      const std::size_t next = end + joint.size();
      if (next >= text_.size() || !text_.substr(end).starts_with(joint) ||
          !starts_name(text_[next]))
        continue;
      end = next + token_length(text_.substr(next));
      const std::string_view name = text_.substr(begin_, end - begin_);
      formula_.fail(begin_, fmt::format("unknown name '{}'; {}", name,
                                        prefix_hint(text_.substr(next, end - next))));
    }
  }

  std::size_t add(Syntax syntax, std::string_view word, std::size_t begin,
                  std::vector<std::size_t> operands = {}) {
    ast_.push_back({.syntax = syntax,
                    .word = std::string(word),
                    .operands = std::move(operands),
                    .begin = begin,
                    .end = previous_end_});
    return ast_.size() - 1;
  }

  std::size_t nested(Rule rule) {
    if (++depth_ > limits::formula_nesting) {
      formula_.fail(
          begin_,
          fmt::format("the formula nests past the limit of {} levels", limits::formula_nesting),
          ErrorKind::limit);
    }
    const std::size_t ast_node = (this->*rule)();
    --depth_;
    return ast_node;
  }

  std::size_t chain(Syntax syntax, std::initializer_list<std::string_view> operators,
                    Rule operand) {
    const std::size_t begin = begin_;
    std::size_t left = (this->*operand)();
    while (at(operators)) {
      const std::string_view word = token_;
      advance();
      const std::size_t right = (this->*operand)();
      left = add(syntax, word, begin, {left, right});
    }
    return left;
  }

  std::size_t disjunction() { return chain(Syntax::logical_or, {"or"}, &Parser::conjunction); }
  std::size_t conjunction() { return chain(Syntax::logical_and, {"and"}, &Parser::inversion); }
  std::size_t sum() { return chain(Syntax::arithmetic, {"+", "-"}, &Parser::product); }
  std::size_t product() { return chain(Syntax::arithmetic, {"*", "/"}, &Parser::signed_term); }

  std::size_t inversion() {
    const std::size_t begin = begin_;
    if (!accept("not")) return comparison();
    const std::size_t operand = nested(&Parser::inversion);
    return add(Syntax::logical_not, "not", begin, {operand});
  }

  /// As in Python, `a < b < c` means `a < b and b < c`.
  std::size_t comparison() {
    const std::size_t begin = begin_;
    std::size_t left = sum();
    std::size_t whole = left;
    while (at({"<", "<=", ">", ">=", "==", "!="})) {
      const std::string_view word = token_;
      advance();
      const std::size_t right = sum();
      const std::size_t test = add(Syntax::comparison, word, ast_[left].begin, {left, right});
      whole = whole == left ? test : add(Syntax::logical_and, "and", begin, {whole, test});
      left = right;
    }
    return whole;
  }

  std::size_t signed_term() {
    const std::size_t begin = begin_;
    if (accept("+")) return nested(&Parser::signed_term);
    if (!accept("-")) return term();
    const std::size_t operand = nested(&Parser::signed_term);
    return add(Syntax::negate, "-", begin, {operand});
  }

  std::size_t term() {
    const std::size_t begin = begin_;
    const std::string_view token = token_;
    if (accept("(")) {
      const std::size_t inner = nested(&Parser::disjunction);
      if (!accept(")")) unexpected("')'");
      ast_[inner].begin = begin;
      ast_[inner].end = previous_end_;
      return inner;
    }
    if (token.starts_with('"') || token.starts_with('\'')) {
      advance();
      return add(Syntax::quoted, token.substr(1, token.size() - 2), begin);
    }
    if (is_name(token)) {
      refuse_prefix();
      advance();
      return accept("(") ? call(token, begin) : add(Syntax::name, token, begin);
    }
    const float value = number();
    advance();
    const std::size_t ast_node = add(Syntax::number, "", begin);
    ast_[ast_node].number = value;
    return ast_node;
  }

  [[nodiscard]] float number() const {
    if (at({"true", "false"})) return token_ == "true" ? 1 : 0;
    if (token_.empty() || (!is_digit(token_.front()) && token_.front() != '.')) {
      unexpected("a value");
    }
    // Read as a double, like a TOML number, so that `0.1` here equals a param of 0.1.
    double value = 0;
    const char* end = token_.data() + token_.size();
    // Not std::from_chars, which libc++ lacks for doubles before LLVM 20.
    const auto [stop, error] = fast_float::from_chars(&token_.front(), end, value);
    // Older releases of fast_float give these as infinity and 0, with no error.
    const bool out_of_range =
        std::isinf(value) ||
        (value == 0 && token_.find_first_of("123456789") < token_.find_first_of("eE"));
    if (error != std::errc() || stop != end || out_of_range) {
      const bool has_suffix = stop + 1 == end && (*stop == 'f' || *stop == 'F');
      formula_.fail(begin_, fmt::format("'{}' is not a number that formulas can read{}", token_,
                                        has_suffix ? "; leave out the 'f'" : ""));
    }
    return static_cast<float>(std::min<double>(value, std::numeric_limits<float>::max()));
  }

  std::size_t call(std::string_view function, std::size_t begin) {
    std::vector<std::size_t> arguments;
    while (!accept(")")) {
      std::size_t argument = nested(&Parser::disjunction);
      if (ast_[argument].syntax == Syntax::name && accept("=")) {
        const AstNode label = std::move(ast_.back());
        ast_.pop_back();
        const std::size_t value = nested(&Parser::disjunction);
        argument = add(Syntax::setting, label.word, label.begin, {value});
      }
      arguments.push_back(argument);
      if (!accept(",") && token_ != ")") unexpected("',' or ')'");
    }
    return add(Syntax::call, function, begin, std::move(arguments));
  }

  std::string_view text_;
  const Formula& formula_;
  std::string_view token_;
  std::size_t begin_ = 0;
  std::size_t previous_end_ = 0;
  int depth_ = 0;
  std::vector<AstNode> ast_;
};

}  // namespace

Formula::Formula(std::string text, Locator locator)
    : text_(std::move(text)), locator_(std::move(locator)) {
  ast_ = Parser(text_, *this).parse();
}

Formula standalone_formula(std::string_view text) {
  if (text.size() > limits::recipe_bytes) {
    fail(ErrorKind::limit, "the formula is past the limit of {} bytes", limits::recipe_bytes);
  }
  return {std::string(text), [copy = std::string(text)](std::size_t offset) {
            Location where{.file = "formula", .line = 1, .column = 1};
            for (const char c : std::string_view(copy).substr(0, offset)) {
              const bool starts_character = (c & 0xc0) != 0x80;
              where.line += c == '\n' ? 1 : 0;
              where.column = c == '\n' ? 1 : where.column + (starts_character ? 1 : 0);
            }
            return where;
          }};
}

}  // namespace ecotone::detail::formula
