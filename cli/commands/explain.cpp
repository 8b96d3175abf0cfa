#include "ecotone/explain.hpp"

#include "command.hpp"
#include "json.hpp"
#include "parse.hpp"
#include "world_arguments.hpp"

namespace ecotone::cli {
namespace {

Json json_of(const std::vector<NamedValue>& values) {
  Json object = Json::object();
  for (const auto& [name, value] : values) object.set(name, value);
  return object;
}

Json json_of(const LostRule& rule) {
  Json failed = Json::array();
  for (const FailedTest& test : rule.failed) {
    failed.push(Json::object({{"formula", test.formula}, {"values", test.values}}));
  }
  return Json::object({{"biome", rule.biome.name()}, {"failed", failed}});
}

Json json_of(const SourceShare& share) {
  return Json::object({{"id", share.id},
                       {"kind", share.kind},
                       {"layer", share.layer},
                       {"owner", share.owner},
                       {"amount", share.amount}});
}

Json json_of(const Explanation& explanation) {
  Json lost = Json::array();
  for (const LostRule& rule : explanation.lost) lost.push(json_of(rule));
  Json sources = Json::array();
  for (const SourceShare& share : explanation.sources) sources.push(json_of(share));
  return Json::object({{"cell", explanation.cell},
                       {"biome", explanation.biome.name()},
                       {"winner", explanation.winner.name()},
                       {"pinned", explanation.pinned},
                       {"wins", explanation.wins},
                       {"lost", lost},
                       {"values", json_of(explanation.values)},
                       {"height", explanation.height},
                       {"materials", json_of(explanation.materials)},
                       {"sources", sources}});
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

[[maybe_unused]] const bool explain_registered = register_command<ExplainCommand>();

}  // namespace
}  // namespace ecotone::cli
