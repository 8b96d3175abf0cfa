#include <fmt/format.h>

#include <limits>
#include <optional>
#include <span>
#include <sstream>
#include <utility>

#include "command.hpp"
#include "ecotone/error.hpp"
#include "ecotone/paths.hpp"
#include "json.hpp"
#include "outputs.hpp"
#include "parse.hpp"
#include "world_arguments.hpp"

namespace ecotone::cli {
namespace {

/// A path of either kind.
struct FoundPath {
  PathResult path{};
  /// Empty without `--moves`.
  std::vector<TurnStep> steps{};

  /// Less is better.
  [[nodiscard]] std::pair<int, double> rank() const {
    return {steps.empty() ? 0 : steps.back().turn,
            path ? path->cost : std::numeric_limits<double>::infinity()};
  }
};

double parse_decimal(const std::string& text) {
  std::istringstream in(text);
  double number = 0;
  if (!(in >> number) || !(in >> std::ws).eof()) throw UsageError("expected a number, such as 1.5");
  return number;
}

Json json_of(const FoundPath& found) {
  const PathResult& path = found.path;
  if (!path) return Json::object({{"cost", Json()}, {"cells", Json()}, {"exact", path.exact}});
  if (found.steps.empty()) {
    return Json::object(
        {{"cost", path->cost}, {"cells", Json::array(path->cells)}, {"exact", path.exact}});
  }
  return Json::object({{"cost", path->cost},
                       {"cells", Json::array(path->cells)},
                       {"turns", Json::array(found.steps, &TurnStep::turn)},
                       {"moves_left", Json::array(found.steps, &TurnStep::moves_left)},
                       {"exact", path.exact}});
}

std::string text_of(const Path& path, std::span<const TurnStep> turns) {
  const std::size_t steps = path.cells.size() - 1;
  std::string text =
      fmt::format("cost {:.7g} in {} step{}\n", path.cost, steps, steps == 1 ? "" : "s");
  for (std::size_t i = 0; i <= steps; ++i) {
    if (!turns.empty() && (i == 0 || turns[i].turn != turns[i - 1].turn)) {
      text.back() = '\n';
      text += fmt::format("turn {}: ", turns[i].turn);
    }
    text += fmt::format("{},{} ", path.cells[i].x, path.cells[i].y);
  }
  text.back() = '\n';
  return text;
}

class PathCommand final : public Command {
 public:
  Syntax syntax() override {
    const Options own{
        {"--movement", "NAME", "One of the recipe's [movement.NAME]",
         [this](const std::string& text) { movement_ = text; }, Times::once},
        {"--from", "X,Y", "The cell to start from",
         [this](const std::string& text) { from_ = parse_cell(text); }, Times::once},
        {"--to", "X,Y", "The cell to reach",
         [this](const std::string& text) { to_ = parse_cell(text); }, Times::once},
        {"--nearest", "", "If that cell cannot be reached, go to the nearest that can",
         [this](const std::string&) { search_.nearest = true; }},
        {"--occupied", "X,Y", "A cell that counts as blocked",
         [this](const std::string& text) { search_.occupied.push_back(parse_cell(text)); },
         Times::any},
        {"--clearance", "R", "The unit's radius in cells, instead of the movement's",
         [this](const std::string& text) { search_.clearance = parse_decimal(text); }},
        {"--moves", "N", "The unit's moves each turn: find the path of the fewest turns",
         [this](const std::string& text) { moves_ = parse_decimal(text); }},
        {"--moves-left", "N", "Its moves left in the first turn",
         [this](const std::string& text) { turns_.moves_left = parse_decimal(text); }},
        {"--overspend", "", "Any moves left allow one more step",
         [this](const std::string&) { turns_.overspend = true; }},
        {"--zone", "X,Y", "A zone of control: a step into this cell ends the turn",
         [this](const std::string& text) { turns_.zones_of_control.push_back(parse_cell(text)); },
         Times::any},
    };
    return {
        .name = "path",
        .summary = "Find the cheapest path between two cells",
        .examples = {"continents --seed 7 --movement infantry --from 59,72 --to 61,136 -o path.png",
                     "game.ecotone --movement infantry --from 10,12 --to 30,15 --moves 2 --json"},
        .options = joined({own, outputs_.options(), world_.options()})};
  }

  void run(Console& console) override {
    if (!moves_ && (turns_.moves_left || turns_.overspend || !turns_.zones_of_control.empty())) {
      throw UsageError("--moves-left, --overspend and --zone need --moves");
    }
    const World world = outputs_.open(world_, Reads::no_region, console);
    const Snapshot searched = outputs_.shown(world);
    const FoundPath found = find_path(searched);
    const PathResult& path = found.path;
    if (!path.exact) {
      const std::string cause = path.limit_message();
      if (!path) throw Error(ErrorKind::limit, cause + "; a wider --region searches more");
      console.report("note", cause);
    }
    if (path) outputs_.export_options().path = path->cells;
    const std::string result =
        world_.json ? json_of(found).text()
                    : (path ? text_of(*path, found.steps) : no_path(searched)) + outputs_.report();
    outputs_.write(world, result, console);
  }

 private:
  [[nodiscard]] FoundPath search(Pathfinder& finder, const Snapshot& world,
                                 std::optional<Region> within) const {
    SearchOptions options = search_;
    options.within = within;
    if (!moves_) return {finder.path(world, from_, to_, options)};
    TurnRules rules = turns_;
    rules.moves = *moves_;
    TurnPath turns = finder.turn_path(world, from_, to_, rules, options);
    FoundPath found{.steps = std::move(turns.steps)};
    if (!found.steps.empty()) {
      Path& path = found.path.emplace(Path{.cost = found.steps.back().cost});
      for (const TurnStep& step : found.steps) path.cells.push_back(step.cell);
    }
    found.path.exact = turns.exact;
    return found;
  }

  /// A region that holds both ends may reach further than the search widens by itself.
  [[nodiscard]] FoundPath find_path(const Snapshot& world) const {
    Pathfinder finder(movement_);
    FoundPath found = search(finder, world, std::nullopt);
    const std::optional<Region>& region = world_.region;
    if (found.path.exact || !region || !region->contains(from_) || !region->contains(to_)) {
      return found;
    }
    FoundPath other = search(finder, world, region);
    other.path.exact = false;
    const auto arrives = [&](const PathResult& path) { return path && path->cells.back() == to_; };
    if (arrives(other.path) && (!arrives(found.path) || other.rank() < found.rank())) return other;
    return found;
  }

  [[nodiscard]] bool goal_is_blocked(const Snapshot& world, const MovementInfo& movement) const {
    const std::optional<int> player = world.known_by();
    if (player && world.visibility(*player, to_) == Visibility::unseen) return false;
    const StepValues blocked = world.read_steps(movement.blocked, {to_.x, to_.y, 1, 1});
    for (int direction = 0; direction < world.grid().directions(); ++direction) {
      if (world.grid().neighbour(to_, direction) && blocked.into(0, direction) == 0) return false;
    }
    return true;
  }

  [[nodiscard]] std::string no_path(const Snapshot& world) const {
    std::string reason;
    for (const MovementInfo& movement : world.recipe().movements()) {
      if (movement.name == movement_ && goal_is_blocked(world, movement)) {
        reason = fmt::format(": that cell is blocked ({})", world.biome(to_).name());
      }
    }
    return fmt::format("no way from {},{} to {},{}{}\n", from_.x, from_.y, to_.x, to_.y, reason);
  }

  WorldArguments world_;
  Outputs outputs_;
  std::string movement_;
  Cell from_;
  Cell to_;
  SearchOptions search_;
  std::optional<double> moves_;
  TurnRules turns_;
};

const bool path_registered = register_command(std::make_unique<PathCommand>());

}  // namespace
}  // namespace ecotone::cli
