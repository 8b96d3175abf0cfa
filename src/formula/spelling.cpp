#include "formula/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "formula/expressions.hpp"

namespace ecotone::detail::formula {
namespace {

struct Spelling {
  /// In lower case.
  std::array<std::string_view, 6> operators{};
  /// Of functions and constants, in lower case and without a suffix for their type.
  std::array<std::string_view, 6> names{};
  std::string_view advice{};
};

constexpr auto spellings = std::to_array<Spelling>({
    {{"&&", "&", "and"}, {"and"}, "write 'and'"},
    {{"||", "|", "or"}, {"or"}, "write 'or'"},
    {{"!", "~"}, {"not"}, "write 'not'"},
    {{"xor", "^^"}, {"xor"}, "write '!=' between two conditions"},
    {{"=", "==="}, {}, "write '==' to compare"},
    {{"<>", "~=", "!=="}, {}, "write '!='"},
    {{"=>"}, {}, "write '>='"},
    {{"=<"}, {}, "write '<='"},
    {{"%", "mod"}, {"fposmod", "posmod", "modulo", "repeat"}, "write mod(a, b)"},
    {{}, {"fmod", "rem"}, "write mod(a, b), whose result has the sign of b"},
    {{}, {"avg", "average"}, "write mean(value) for the whole map, or blur(value, radius)"},
    {{"**", "^"}, {"power"}, "write pow(a, b)"},
    {{"//", "div"}, {}, "write floor(a / b) to divide, or '#' to start a comment"},
    {{"/*"}, {}, "write '#' to start a comment"},
    {{"<<"}, {}, "write a * pow(2, b)"},
    {{">>"}, {}, "write floor(a / pow(2, b))"},
    {{"?", ":", "if", "then", "else"},
     {"select", "where", "iif", "ifelse"},
     "write if(condition, a, b)"},
    {{","}, {}, "decimals take a point, as in 0.5"},
    {{";"}, {}, "a formula is one expression, with no ';'"},
    {{}, {"lerp"}, "did you mean 'mix'?"},
    {{}, {"ln"}, "did you mean 'log'?"},
    {{}, {"fabs"}, "did you mean 'abs'?"},
    {{}, {"fmin", "minimum"}, "did you mean 'min'?"},
    {{}, {"fmax", "maximum"}, "did you mean 'max'?"},
    {{}, {"clip", "constrain"}, "did you mean 'clamp'?"},
    {{}, {"ceiling"}, "did you mean 'ceil'?"},
    {{}, {"sgn", "signum"}, "did you mean 'sign'?"},
    {{}, {"saturate", "clamp01"}, "write clamp(value, 0, 1)"},
    {{}, {"step"}, "write value >= threshold, which gives 0 or 1"},
    {{}, {"fract", "frac"}, "write mod(value, 1)"},
    {{},
     {"trunc", "int"},
     "write floor(value), or sign(value) * floor(abs(value)) to round towards 0"},
    {{}, {"float", "double"}, "leave it out, since every value is a float"},
    {{}, {"snapped"}, "write round(value / step) * step"},
    {{}, {"wrap"}, "write low + mod(value - low, high - low)"},
    {{}, {"inverse_lerp", "inverselerp", "unlerp"}, "write (value - from) / (to - from)"},
    {{}, {"remap"}, "write mix(new_from, new_to, (value - from) / (to - from))"},
    {{}, {"hypot", "length"}, "write sqrt(a * a + b * b)"},
    {{}, {"tan"}, "write sin(angle) / cos(angle)"},
    {{}, {"exp2"}, "write pow(2, value)"},
    {{}, {"log2"}, "write log(value) / log(2)"},
    {{}, {"log10"}, "write log(value) / log(10)"},
    {{}, {"deg_to_rad", "deg2rad", "radians"}, "write degrees * 0.017453292"},
    {{}, {"rad_to_deg", "rad2deg", "degrees"}, "write radians * 57.29578"},
    {{},
     {"rand", "randf_range", "randi_range"},
     "write random(salt), which is from 0 to 1; the salt is any constant"},
    {{}, {"pi", "m_pi"}, "write 3.1415927, or add it to [params]"},
    {{}, {"tau"}, "write 6.2831853, or add it to [params]"},
    {{}, {"inf", "infinity"}, "write a large number such as 1e30, since no value is infinite"},
    {{}, {"true"}, "did you mean 'true'?"},
    {{}, {"false"}, "did you mean 'false'?"},
});

std::string lower_case(std::string_view word) {
  std::string lower(word);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::optional<std::string> advice_for(std::string_view word, decltype(&Spelling::names) list) {
  if (word.empty()) return std::nullopt;
  for (const Spelling& spelling : spellings) {
    if (std::ranges::count(spelling.*list, word) > 0) return std::string(spelling.advice);
  }
  return std::nullopt;
}

std::optional<std::string> advice_for_name(std::string_view name) {
  for (const CellFunction& function : cell_functions()) {
    if (function.name == name) return fmt::format("write {}({})", name, function.parameters);
  }
  return advice_for(name, &Spelling::names);
}

}  // namespace

std::optional<std::string> spelling_hint(std::string_view name) {
  std::string word = lower_case(name);
  if (auto advice = advice_for_name(word)) return advice;
  // C and GDScript name a function's type, as in `sinf` and `clampi`.
  if (!word.ends_with('f') && !word.ends_with('i')) return std::nullopt;
  word.pop_back();
  return advice_for_name(word);
}

std::string prefix_hint(std::string_view name) {
  return spelling_hint(name).value_or(fmt::format("write '{}', with no prefix", name));
}

std::optional<std::string> operator_hint(std::string_view token) {
  // `and` and `or` are in the table for `AND` and `OR`.
  if (token == "and" || token == "or") return std::nullopt;
  return advice_for(lower_case(token), &Spelling::operators);
}

std::size_t foreign_operator_length(std::string_view text) {
  std::size_t length = 0;
  for (const Spelling& spelling : spellings) {
    for (const std::string_view foreign : spelling.operators) {
      if (text.starts_with(foreign)) length = std::max(length, foreign.size());
    }
  }
  return length;
}

}  // namespace ecotone::detail::formula
