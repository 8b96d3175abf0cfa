#include <fmt/format.h>

#include "command.hpp"
#include "ecotone/error.hpp"
#include "ecotone/paths.hpp"
#include "json.hpp"
#include "outputs.hpp"
#include "parse.hpp"
#include "world_arguments.hpp"

namespace ecotone::cli {
namespace {

Json json_of(const PathResult& path) {
  if (!path) return Json::object({{"cost", Json()}, {"cells", Json()}, {"exact", path.exact}});
  return Json::object(
      {{"cost", path->cost}, {"cells", Json::array(path->cells)}, {"exact", path.exact}});
}

std::string text_of(const Path& path) {
  const std::size_t steps = path.cells.size() - 1;
  std::string text =
      fmt::format("cost {:.7g} in {} step{}\n", path.cost, steps, steps == 1 ? "" : "s");
  for (const Cell cell : path.cells) text += fmt::format("{},{} ", cell.x, cell.y);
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
    };
    return {
        .name = "path",
        .summary = "Find the cheapest path between two cells",
        .examples = {"continents --seed 7 --movement infantry --from 59,72 --to 61,136 -o path.png",
                     "game.ecotone --movement infantry --from 10,12 --to 30,15 --json"},
        .options = joined({own, outputs_.options(), world_.options()})};
  }

  void run(Console& console) override {
    const World world = outputs_.open(world_, Reads::no_region, console);
    const PathResult path = find_path(world);
    if (!path.exact) {
      const std::string cause = path.limit_message();
      if (!path) throw Error(ErrorKind::limit, cause + "; a wider --region searches more");
      console.report("note", cause);
    }
    if (path) outputs_.export_options().path = path->cells;
    const std::string result = world_.json
                                   ? json_of(path).text()
                                   : (path ? text_of(*path) : no_path(world)) + outputs_.report();
    outputs_.write(world, result, console);
  }

 private:
  /// A region that holds both ends may reach further than the search widens by itself.
  [[nodiscard]] PathResult find_path(const World& world) const {
    Pathfinder finder(movement_);
    PathResult path = finder.path(world, from_, to_);
    const std::optional<Region>& region = world_.region;
    if (!path.exact && region && region->contains(from_) && region->contains(to_)) {
      const PathResult other = finder.path(world, from_, to_, {.within = region});
      if (other && (!path || other->cost < path->cost)) path.emplace(*other);
    }
    return path;
  }

  [[nodiscard]] std::string no_path(const World& world) const {
    std::string reason;
    for (const MovementInfo& movement : world.recipe().movements()) {
      if (movement.name == movement_ && world.value(movement.blocked, to_) != 0) {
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
};

const bool path_registered = register_command(std::make_unique<PathCommand>());

}  // namespace
}  // namespace ecotone::cli
