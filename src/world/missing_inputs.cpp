#include "ecotone/patch.hpp"
#include "state/access.hpp"
#include "state/state.hpp"
#include "world/patch_settings.hpp"

namespace ecotone {

using namespace detail;

std::vector<std::string> missing_inputs(const WorldView& world, const Recipe& recipe,
                                        const PatchOptions& options) {
  if (recipe.inputs().empty()) return {};
  const Snapshot before = world.snapshot();
  const state::Engine& engine = *Access::state(before)->engine;
  const recipe::Renaming renamed(engine.spec, Access::compiled(recipe).spec, options.renames);
  state::Losses losses;
  const auto settings = world::carry_settings(engine, recipe, {}, options, renamed, losses);
  std::vector<std::string> missing;
  for (const std::string& name : settings.recipe.inputs()) {
    if (!settings.inputs.contains(name) && !settings.recipe.has_image(name))
      missing.push_back(name);
  }
  return missing;
}

}  // namespace ecotone
