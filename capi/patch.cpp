#include "convert.hpp"
#include "handles.hpp"

using namespace ecotone;
using namespace ecotone::c;

namespace {

struct PatchArguments {
  explicit PatchArguments(const ecotone_patch_options* theirs) {
    const ecotone_patch_options given = read_struct(theirs, "options");
    inputs = inputs_of(given.inputs, given.input_count);
    for (const ecotone_rename& rename : array_of(given.renames, given.rename_count, "renames")) {
      options.renames.push_back({std::string(text_of(rename.from, "an old name")),
                                 std::string(text_of(rename.to, "a new name"))});
    }
    options.reset = texts_of(given.reset, given.reset_count, "reset", "a key to reset");
    options.allow_loss = given.allow_loss != 0;
  }

  Inputs inputs;
  PatchOptions options;
};

}  // namespace

ecotone_status ecotone_apply_recipe(ecotone_world* world, const ecotone_recipe* recipe,
                                    const ecotone_input* inputs, size_t input_count,
                                    ecotone_changes** changes) {
  const ecotone_patch_options options{
      sizeof options, inputs, input_count, nullptr, 0, nullptr, 0, 0};
  return ecotone_apply_patch(world, recipe, &options, changes);
}

ecotone_status ecotone_apply_patch(ecotone_world* world, const ecotone_recipe* recipe,
                                   const ecotone_patch_options* options,
                                   ecotone_changes** changes) {
  return changing(world, changes, [&](World& live) {
    PatchArguments patch(options);
    return live.apply_recipe(held(recipe, "recipe"), std::move(patch.inputs), patch.options);
  });
}

ecotone_status ecotone_preview_patch(const ecotone_world* world, const ecotone_recipe* recipe,
                                     const ecotone_patch_options* options,
                                     const ecotone_region* region,
                                     ecotone_patch_preview** preview) {
  return create(preview, "preview", [&] {
    PatchArguments patch(options);
    return preview_patch(view_of(world), held(recipe, "recipe"), std::move(patch.inputs),
                         patch.options,
                         region != nullptr ? std::optional(from_c(*region)) : std::nullopt);
  });
}

void ecotone_patch_preview_free(const ecotone_patch_preview* preview) { destroy(preview); }

ecotone_status ecotone_patch_preview_get_losses(const ecotone_patch_preview* preview,
                                                ecotone_loss* out, size_t capacity, size_t* count) {
  return list(out, capacity, count,
              [&]() -> const auto& { return held(preview, "preview").losses; });
}

ecotone_status ecotone_patch_preview_get_kept_overrides(const ecotone_patch_preview* preview,
                                                        const char** out, size_t capacity,
                                                        size_t* count) {
  return list(out, capacity, count,
              [&]() -> const auto& { return held(preview, "preview").kept_overrides; });
}

ecotone_status ecotone_patch_preview_get_summary(const ecotone_patch_preview* preview,
                                                 ecotone_patch_summary* summary) {
  return answer(summary, "summary", [&] {
    const PatchPreview& own = held(preview, "preview");
    return ecotone_patch_summary{own.compared_cells, own.changed_cells, own.changed_biomes,
                                 own.refused};
  });
}
