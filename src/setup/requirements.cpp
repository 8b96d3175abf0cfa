#include "setup/requirements.hpp"

#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "evaluate/evaluator.hpp"

namespace ecotone::detail::setup {

bool RequirementLog::check(const state::State& map) {
  const StandardFloats floats;
  evaluate::Evaluator evaluator(map);
  const auto number = [&](const recipe::Term& term) {
    return evaluator.values(term.generated, {}, evaluate::Keep::no)->data()[0];
  };
  bool all_met = true;
  for (std::size_t i = 0; i < spec_.requirements.size(); ++i) {
    const recipe::Requirement& requirement = map.graph().requirements[i];
    if (number(requirement.met) != 0) continue;
    all_met = false;
    double gap = 0;
    std::string numbers;
    // If all of its comparisons hold, a `not` has made it fail.
    const bool negated = std::ranges::all_of(
        requirement.comparisons, [&](const auto& each) { return number(each.holds) != 0; });
    for (const auto& [left_text, sign, left_term, right_term, holds] : requirement.comparisons) {
      if (!negated && number(holds) != 0) continue;
      const float left = number(left_term);
      const float right = number(right_term);
      gap += std::abs(double{left} - right) / (right != 0 ? std::abs(right) : 1);
      numbers +=
          fmt::format("{}{} was {}, and must {}be {} {}", numbers.empty() ? "at best " : "; ",
                      left_text, left, negated ? "not " : "", sign, right);
    }
    Failures& failures = failures_[i];
    ++failures.count;
    if (gap >= failures.least_gap) continue;
    failures.least_gap = gap;
    failures.nearest = std::move(numbers);
  }
  return all_met;
}

void RequirementLog::note_no_starts(std::string cause) {
  ++failures_.back().count;
  failures_.back().nearest = std::move(cause);
}

void RequirementLog::give_up(std::uint64_t seed) const {
  const auto worst = std::ranges::max_element(failures_, {}, &Failures::count);
  const auto index = static_cast<std::size_t>(worst - failures_.begin());
  const bool starts = index == spec_.requirements.size();
  const std::vector<std::string> key{starts ? "starts" : "require",
                                     starts ? "players" : spec_.requirements[index].name};
  throw Error(ErrorKind::text,
              fmt::format("no map of seed {} met the requirements in {} {} (world.tries). '{}' "
                          "failed most often, on {} of them{}{}",
                          seed, spec_.tries, spec_.tries == 1 ? "try" : "tries",
                          starts ? "starts.players" : key[1], worst->count,
                          worst->nearest.empty() ? "" : ": ", worst->nearest),
              spec_.locate(key, 0));
}

}  // namespace ecotone::detail::setup
