#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <functional>
#include <random>
#include <string>

namespace ecotone::test {

/// The values of `a`, `b` and `c` in one cell.
using Variables = std::array<float, 3>;

/// A random formula, as text and as plain scalar code that follows docs/formulas.md.
struct PlainFormula {
  std::string text;
  std::function<float(const Variables&)> value;
  /// How tightly its outermost operator binds.
  int precedence = 7;
};

inline float tidy(float v) {
  if (std::isnan(v) || std::abs(v) < FLT_MIN) return 0;
  return std::clamp(v, -FLT_MAX, FLT_MAX);
}

inline float quotient(float a, float b) { return b == 0 ? 0 : tidy(a / b); }
inline float clamped(float v, float low, float high) { return std::min(std::max(v, low), high); }

inline float plain_pow(float a, float b) {
  if (a == 0 && b < 0) return 0;
  const double exact = std::pow(double{a}, double{b});
  return std::isnan(exact) ? 0
                           : tidy(static_cast<float>(std::clamp<double>(exact, -FLT_MAX, FLT_MAX)));
}

inline float plain_sign(float a) { return a > 0 ? 1.0F : (a < 0 ? -1.0F : 0.0F); }

inline float plain_mod(float a, float b) {
  const float rest = b == 0 ? 0 : std::fmod(a, b);
  if (rest == 0 || (rest < 0) == (b < 0)) return tidy(rest);
  return tidy(rest + b == b ? std::nextafter(b, 0.0F) : rest + b);
}

inline PlainFormula random_formula(std::mt19937& random, int depth) {
  struct Operator {
    const char* spelling;
    /// 7 for a function.
    int precedence;
    int operands;
    float (*apply)(float, float, float);
  };
  using F = float;
  static constexpr Operator operators[] = {
      {"or", 0, 2, [](F a, F b, F) -> F { return a != 0 || b != 0; }},
      {"and", 1, 2, [](F a, F b, F) -> F { return a != 0 && b != 0; }},
      {"not", 2, 1, [](F a, F, F) -> F { return a == 0; }},
      {"<", 3, 2, [](F a, F b, F) -> F { return a < b; }},
      {"<=", 3, 2, [](F a, F b, F) -> F { return a <= b; }},
      {">", 3, 2, [](F a, F b, F) -> F { return a > b; }},
      {">=", 3, 2, [](F a, F b, F) -> F { return a >= b; }},
      {"==", 3, 2, [](F a, F b, F) -> F { return a == b; }},
      {"!=", 3, 2, [](F a, F b, F) -> F { return a != b; }},
      {"+", 4, 2, [](F a, F b, F) { return a + b; }},
      {"-", 4, 2, [](F a, F b, F) { return a - b; }},
      {"*", 5, 2, [](F a, F b, F) { return a * b; }},
      {"/", 5, 2, [](F a, F b, F) { return quotient(a, b); }},
      {"-", 6, 1, [](F a, F, F) { return -a; }},
      {"abs", 7, 1, [](F a, F, F) { return std::abs(a); }},
      {"floor", 7, 1, [](F a, F, F) { return std::floor(a); }},
      {"ceil", 7, 1, [](F a, F, F) { return std::ceil(a); }},
      {"round", 7, 1, [](F a, F, F) { return std::round(a); }},
      {"sign", 7, 1, [](F a, F, F) { return plain_sign(a); }},
      {"mod", 7, 2, [](F a, F b, F) { return plain_mod(a, b); }},
      {"sqrt", 7, 1, [](F a, F, F) { return std::sqrt(a); }},
      {"pow", 7, 2, [](F a, F b, F) { return plain_pow(a, b); }},
      {"min", 7, 2, [](F a, F b, F) { return std::min(a, b); }},
      {"max", 7, 3, [](F a, F b, F c) { return std::max({a, b, c}); }},
      {"clamp", 7, 3, clamped},
      {"if", 7, 3, [](F a, F b, F c) { return a != 0 ? b : c; }},
      {"mix", 7, 3, [](F a, F b, F t) { return a + tidy(tidy(b - a) * t); }},
      {"smoothstep", 7, 3,
       [](F from, F to, F v) {
         const float t = clamped(quotient(tidy(v - from), tidy(to - from)), 0, 1);
         return tidy(t * t) * (3 - 2 * t);
       }},
  };

  if (depth == 0 || random() % 8 == 0) {
    if (const std::size_t which = random() % 5; which < 3) {
      return {std::string(1, "abc"[which]), [=](const Variables& v) { return v[which]; }};
    }
    static constexpr std::array numbers{0.0F, 1.0F, 2.0F, 3.0F, 0.5F, 0.1F, 7.25F, 1e-30F, 3e38F};
    const float number = numbers[random() % numbers.size()];
    return {fmt::format("{}", number), [=](const Variables&) { return number; }};
  }

  const Operator& op = operators[random() % std::size(operators)];
  std::array<PlainFormula, 3> parts;
  for (int i = 0; i < 3; ++i)
    parts[i] = i < op.operands ? random_formula(random, depth - 1) : parts[0];
  // Only the parentheses that precedence calls for, so that precedence is tested too.
  const auto operand = [&](int i, int needed) {
    return parts[i].precedence < needed ? "(" + parts[i].text + ")" : parts[i].text;
  };
  std::string text;
  if (op.precedence == 7) {
    for (int i = 0; i < op.operands; ++i) text += (i > 0 ? ", " : "") + parts[i].text;
    text = fmt::format("{}({})", op.spelling, text);
  } else if (op.operands == 1) {
    text = fmt::format("{} {}", op.spelling, operand(0, op.precedence));
  } else {
    const int left = op.precedence == 3 ? 4 : op.precedence;
    text = fmt::format("{} {} {}", operand(0, left), op.spelling, operand(1, op.precedence + 1));
  }
  const auto value = [op, parts](const Variables& v) {
    const auto part = [&](int i) { return i < op.operands ? parts[i].value(v) : 0.0F; };
    return tidy(op.apply(part(0), part(1), part(2)));
  };
  return {text, value, op.precedence};
}

}  // namespace ecotone::test
