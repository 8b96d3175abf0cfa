#include "ecotone/explain.hpp"

#include "command.hpp"
#include "json.hpp"
#include "parse.hpp"
#include "world_arguments.hpp"

namespace ecotone::cli {
namespace {

Json test_json(const FailedTest& test) {
  return Json::object({{"formula", test.formula}, {"values", test.values}});
}

/// `key` is "biome" or "member".
Json rules_json(const std::vector<LostRule>& rules, std::string_view key) {
  return Json::array(rules, [&](const LostRule& rule) {
    return Json::object(
        {{key, rule.biome.name()}, {"failed", Json::array(rule.failed, test_json)}});
  });
}

Json class_json(const ClassExplanation& choice) {
  return Json::object({{"member", choice.member.name()},
                       {"winner", choice.winner.name()},
                       {"pinned", choice.pinned},
                       {"wins", choice.wins},
                       {"lost", rules_json(choice.lost, "member")}});
}

Json edge_json(const EdgeExplanation& edge) {
  return Json::object(
      {{"kind", edge.kind}, {"neighbour", edge.neighbour}, {"cause", to_string(edge.cause)}});
}

Json owner_json(const OwnerExplanation& held) {
  return Json::object({{"layer", held.layer}, {"owner", held.owner}, {"claimed", held.claimed}});
}

Json removal_json(const RemovedScatter& item) {
  return Json::object({{"scatter", item.scatter},
                       {"slot", item.slot},
                       {"regrows_at", item.regrows_at ? Json(*item.regrows_at) : Json()}});
}

Json share_json(const SourceShare& share) {
  return Json::object({{"id", share.id},
                       {"kind", share.kind},
                       {"layer", share.layer},
                       {"owner", share.owner},
                       {"amount", share.amount}});
}

Json json_of(const Explanation& explanation) {
  return Json::object({{"cell", explanation.cell},
                       {"biome", explanation.biome.name()},
                       {"winner", explanation.winner.name()},
                       {"pinned", explanation.pinned},
                       {"wins", explanation.wins},
                       {"lost", rules_json(explanation.lost, "biome")},
                       {"classes", Json::by_name(explanation.classes, class_json)},
                       {"edges", Json::array(explanation.edges, edge_json)},
                       {"owners", Json::array(explanation.owners, owner_json)},
                       {"removed_scatter", Json::array(explanation.removed_scatter, removal_json)},
                       {"scatter_cleared", explanation.scatter_cleared},
                       {"variables", Json::by_name(explanation.variables)},
                       {"values", Json::by_name(explanation.values)},
                       {"height", explanation.height},
                       {"drawn", Json::by_name(explanation.drawn)},
                       {"materials", Json::by_name(explanation.materials)},
                       {"sources", Json::array(explanation.sources, share_json)}});
}

class ExplainCommand final : public Command {
 public:
  Syntax syntax() override {
    const Option cell{"--cell", "X,Y", "The cell's column and row",
                      [this](const std::string& text) { cell_ = parse_cell(text); }, Times::once};
    return {.name = "explain",
            .summary = "Show a cell's values, the rule that won it and why the others lost",
            .examples = {"continents --seed 7 --cell 40,25", "endless --cell -300,4",
                         "game.ecotone --cell 10,12 --json"},
            .options = joined({{cell}, world_.options()})};
  }

  void run(Console& console) override {
    const World world = open_world(world_, Reads::no_region, console);
    const Explanation explanation = explain(world, cell_);
    console.print(world_.json ? json_of(explanation).text() : to_string(explanation));
  }

 private:
  WorldArguments world_;
  Cell cell_;
};

const bool explain_registered = register_command(std::make_unique<ExplainCommand>());

}  // namespace
}  // namespace ecotone::cli
