#include <fmt/format.h>

#include "command.hpp"
#include "ecotone/patch.hpp"
#include "json.hpp"
#include "world_arguments.hpp"

namespace ecotone::cli {
namespace {

Json loss_json(const Loss& loss) {
  return Json::object({{"kind", to_string(loss.kind)}, {"name", loss.name}, {"count", loss.count}});
}

Json preview_json(const PatchPreview& preview) {
  return Json::object({{"losses", Json::array(preview.losses, loss_json)},
                       {"refused", preview.refused},
                       {"kept_overrides", Json::array(preview.kept_overrides)},
                       {"compared_cells", preview.compared_cells},
                       {"changed_cells", preview.changed_cells},
                       {"changed_biomes", preview.changed_biomes}});
}

std::string preview_text(const PatchPreview& preview) {
  std::string text = preview.losses.empty() ? "nothing would be lost\n" : "";
  for (const Loss& loss : preview.losses) text += fmt::format("would discard {}\n", loss.text);
  if (preview.refused) text += "so it would be refused, without --rename or --allow-loss\n";
  for (const std::string& set : preview.kept_overrides)
    text += fmt::format("would keep the save's {}\n", set);
  if (preview.compared_cells == 0)
    return text + "no cells were compared; in an infinite world, name some with --region\n";
  return text + fmt::format("{} of {} cells would change, {} of them to another biome\n",
                            preview.changed_cells, preview.compared_cells, preview.changed_biomes);
}

class PreviewCommand final : public Command {
 public:
  Syntax syntax() override {
    return {
        .name = "preview",
        .summary = "Say what a patch would discard from a save, and how many cells would change",
        .examples = {"game.ecotone --recipe patched.toml",
                     "game.ecotone --recipe patched.toml --rename earth=uplift --json",
                     "game.ecotone --set params.sea_level=0.1"},
        .options = world_.options()};
  }

  void run(Console& console) override {
    if (!world_.names_save() || (!world_.patch && world_.set.empty()))
      throw UsageError("preview needs a save, and a patch in --recipe or --set");
    const auto [world, patch] = open_save(world_, Reads::no_region, console);
    const PatchPreview preview =
        preview_patch(world, patch.value(), {}, world_.patch_options, world_.region);
    console.print(world_.json ? preview_json(preview).text() : preview_text(preview));
  }

 private:
  WorldArguments world_;
};

const bool preview_registered = register_command(std::make_unique<PreviewCommand>());

}  // namespace
}  // namespace ecotone::cli
