#include "base/fail.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "ecotone/names.hpp"

namespace ecotone {
namespace {

std::string located(const std::string& cause, const Location& where) {
  if (where.file.empty()) return cause;
  if (where.line == 0) return fmt::format("{}: {}", where.file, cause);
  return fmt::format("{}:{}:{}: {}", where.file, where.line, where.column, cause);
}

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

/// Damerau-Levenshtein distance (optimal string alignment), ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t differs = lower(a[i - 1]) == lower(b[j - 1]) ? 0 : 1;
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + differs});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

Error::Error(ErrorKind kind, const std::string& cause, Location where)
    : std::runtime_error(located(cause, where)),
      kind_(kind),
      cause_(cause),
      where_(std::move(where)) {}

std::size_t name_index(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  detail::fail(ErrorKind::argument, "\"{}\" is not one of {}", name, fmt::join(names, ", "));
}

const std::string* detail::nearest_name(std::string_view name,
                                        std::span<const std::string> choices) {
  constexpr std::size_t compared_bytes = 64;
  const std::string_view word = name.substr(0, compared_bytes);
  const std::string* nearest = nullptr;
  std::size_t fewest = std::max<std::size_t>(1, (word.size() + 2) / 3) + 1;
  for (const std::string& choice : choices) {
    const std::size_t count =
        edit_distance(word, std::string_view(choice).substr(0, compared_bytes));
    if (count < fewest) {
      fewest = count;
      nearest = &choice;
    }
  }
  return nearest;
}

std::string detail::unknown(std::string_view what, std::string_view name,
                            std::span<const std::string> choices) {
  constexpr std::size_t most_listed = 12;
  const std::string* nearest = nearest_name(name, choices);
  const std::string start = fmt::format("unknown {} '{}'", what, name);
  if (nearest != nullptr) return fmt::format("{}; did you mean '{}'?", start, *nearest);
  if (choices.empty()) return start + "; there are none";
  return fmt::format("{}; choose from {}{}", start,
                     fmt::join(choices.first(std::min(choices.size(), most_listed)), ", "),
                     choices.size() > most_listed ? ", ..." : "");
}

}  // namespace ecotone
