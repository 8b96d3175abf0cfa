#include <fmt/format.h>

#include <vector>

#include "command.hpp"
#include "ecotone/error.hpp"
#include "ecotone/limits.hpp"
#include "ecotone/placement.hpp"
#include "json.hpp"
#include "outputs.hpp"
#include "parse.hpp"
#include "world_arguments.hpp"

namespace ecotone::cli {
namespace {

Json json_of(const WorldView& world, const Starts& starts, const Outputs& outputs) {
  const Recipe recipe = world.recipe();
  const Json cells = Json::array(starts.cells, [](const ScoredCell& start) {
    return Json::object({{"cell", start.cell}, {"score", start.score}});
  });
  std::vector<Resource> known = resources(world);
  std::erase_if(known, [&](const Resource& placed) { return !outputs.shows(world, placed.cell); });
  const Json found = Json::array(known, [&](const Resource& placed) {
    return Json::object({{"cell", placed.cell}, {"kind", recipe.resources()[placed.kind].name}});
  });
  if (starts.teams.empty()) return Json::object({{"starts", cells}, {"resources", found}});
  return Json::object(
      {{"starts", cells}, {"teams", Json::array(starts.teams)}, {"resources", found}});
}

std::string text_of(const WorldView& world, const Starts& starts) {
  const bool teams = !starts.teams.empty();
  std::string text =
      fmt::format("{:<8}{}{:<14}{:<10}biome\n", "start", teams ? "team  " : "", "cell", "score");
  for (std::size_t i = 0; i < starts.cells.size(); ++i) {
    const auto [cell, score] = starts.cells[i];
    text += fmt::format("{:<8}{}{:<14}{:<10.4g}{}\n", i + 1,
                        teams ? fmt::format("{:<6}", starts.teams[i] + 1) : "",
                        fmt::format("{},{}", cell.x, cell.y), score, world.biome(cell).name());
  }
  return text;
}

class StartsCommand final : public Command {
 public:
  Syntax syntax() override {
    const Option players{"--players", "N", "How many starts to choose",
                         [this](const std::string& text) {
                           players_ = static_cast<int>(parse_number(text, 1, limits::starts));
                         },
                         Times::once};
    return {.name = "starts",
            .summary = "Choose fair start positions",
            .examples = {"continents --seed 7 --players 8 -o starts.png",
                         "pangaea --players 4 --set starts.connected_by=infantry --json"},
            .options = joined({{players}, outputs_.options(), world_.options()})};
  }

  void run(Console& console) override {
    const World world = outputs_.open(world_, Reads::no_region, console);
    const Snapshot view = outputs_.shown(world);
    const Starts starts = fair_starts(view, players_);
    if (starts.cells.empty()) throw Error(ErrorKind::argument, starts.failure);
    for (const ScoredCell& start : starts.cells) {
      outputs_.export_options().starts.push_back(start.cell);
    }
    const std::string result = world_.json ? json_of(view, starts, outputs_).text()
                                           : text_of(view, starts) + outputs_.report();
    outputs_.write(world, result, console);
  }

 private:
  WorldArguments world_;
  Outputs outputs_;
  int players_ = 0;
};

const bool starts_registered = register_command(std::make_unique<StartsCommand>());

}  // namespace
}  // namespace ecotone::cli
