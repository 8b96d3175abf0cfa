#include <fmt/format.h>

#include <array>

#include "command.hpp"
#include "json.hpp"
#include "summary.hpp"
#include "world_arguments.hpp"

namespace ecotone::cli {
namespace {

template <class Items>
Json names_in(const Items& items) {
  return Json::array(items, &Items::value_type::name);
}

Json contents(const Recipe& recipe, std::uint64_t seed, std::uint64_t tick) {
  const Grid& grid = recipe.grid();
  const std::array size{grid.size().width, grid.size().height};
  return Json::object({
      {"grid", to_string(grid.shape())},
      {"size", grid.finite() ? Json::array(size) : "infinite"},
      {"wrap", to_string(grid.wrap())},
      // As text, because many readers of JSON round numbers past 2^53.
      {"seed", std::to_string(seed)},
      {"tick", tick},
      {"params", Json::by_name(recipe.params())},
      {"variables", names_in(recipe.variables())},
      {"values", Json::array(recipe.values())},
      {"layers", names_in(recipe.layers())},
      {"biomes", names_in(recipe.biomes())},
      {"classes", Json::by_name(recipe.classes(),
                                [](const ClassInfo& info) { return names_in(info.members); })},
      {"edges", names_in(recipe.edges())},
      {"materials", names_in(recipe.materials())},
      {"scatters", names_in(recipe.scatters())},
      {"sources", names_in(recipe.source_kinds())},
      {"movements", names_in(recipe.movements())},
  });
}

class CheckCommand final : public Command {
 public:
  Syntax syntax() override {
    return {.name = "check",
            .summary = "Check a recipe, or that a save opens",
            .examples = {"mine.toml", "living --json", "game.ecotone --recipe patched.toml"},
            .options = world_.options()};
  }

  void run(Console& console) override {
    // A recipe alone needs no world, which may be slow to create, or need a game's inputs.
    if (world_.names_save() || world_.region || !world_.layer.empty()) {
      const World world = open_world(world_, Reads::no_region, console);
      console.print(verdict(world.recipe(), world.seed(), world.tick()));
    } else {
      const Recipe recipe = open_recipe(world_);
      console.print(verdict(recipe, world_.seed.value_or(recipe.seed()), 0));
    }
  }

 private:
  [[nodiscard]] std::string verdict(const Recipe& recipe, std::uint64_t seed,
                                    std::uint64_t tick) const {
    if (world_.json) return contents(recipe, seed, tick).text();
    return fmt::format("{}: ok; {}\n", world_.name, describe(recipe.grid(), seed, tick));
  }

  WorldArguments world_;
};

const bool check_registered = register_command(std::make_unique<CheckCommand>());

}  // namespace
}  // namespace ecotone::cli
