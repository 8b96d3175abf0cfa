#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "base/fail.hpp"
#include "recipe/merge.hpp"
#include "state/access.hpp"
#include "world/migration.hpp"

namespace ecotone::detail::world {
namespace {

using KeyPath = std::vector<std::string>;

bool overrides_input(const recipe::Spec& spec, const std::string& name) {
  return std::ranges::any_of(spec.overrides, [&](const recipe::Override& set) {
    return set.path.size() > 2 && set.lies_under(KeyPath{"input", name});
  });
}

class SettingsMigration {
 public:
  SettingsMigration(const state::Generator& generator, const Recipe& patch,
                    const PatchOptions& options, const recipe::Renaming& renamed,
                    state::Losses& losses)
      : generator_(generator),
        patch_(Access::compiled(patch).spec),
        renamed_(renamed),
        losses_(losses) {
    for (const std::string& key : options.reset) resets_.push_back(checked_reset(key));
  }

  /// The world's overrides that the patch neither names nor resets, under their new names.
  std::vector<recipe::Override> overrides() {
    std::vector<recipe::Override> kept;
    std::set<KeyPath> carried;
    for (const recipe::Override& old : generator_.spec.overrides) {
      recipe::Override set = {renamed_.key_path(old.path), renamed_.key_value(old.path, old.value),
                              old.adds};
      if (is_reset(old) || is_reset(set) || patch_names(set)) continue;
      if (recipe::is_removal(set) && written().find_path(set.path) == nullptr) continue;
      const bool twice = set.value != "{}" && !carried.insert(set.path).second;
      if (twice || !has_its_entry(set, old.path)) {
        losses_.add({LossKind::override, "the override of", ""}, old.key());
      } else {
        const bool names_image =
            set.path.size() == 3 && set.path[0] == "input" && set.path[2] == "file";
        if (const recipe::ImageInput* image =
                names_image ? recipe::image_of(generator_.spec, old.path[1]) : nullptr)
          chosen_images_[set.path[1]] = image;
        kept.push_back(std::move(set));
      }
    }
    return kept;
  }

  /// The patch with those overrides. An image that one names comes from the world, since its file
  /// may have changed or gone.
  [[nodiscard]] Recipe patch_with(const std::vector<std::string>& set) const {
    recipe::Spec spec = recipe::read_spec(patch_.text, "recipe", {.set = set}, patch_.overrides);
    // A patch with another grid is refused later, by that cause.
    constexpr bool same_grid = true;
    for (recipe::ImageInput& image : spec.images) {
      if (const auto chosen = chosen_images_.find(image.name); chosen != chosen_images_.end())
        recipe::reuse_image(image, *chosen->second, spec.grid, same_grid);
    }
    recipe::import_images(spec, {}, &patch_);
    return Access::recipe(std::move(spec));
  }

  [[nodiscard]] bool differs_from_patch(const recipe::Override& set) const {
    const recipe::TomlNode* node = written().find_path(set.path);
    return node == nullptr || (set.value != "{}" && recipe::toml_value(*node) != set.value);
  }

  void add_inputs(const recipe::Spec& after, Inputs& inputs) {
    std::set<std::string> carried;
    for (const auto& [old, values] : generator_.inputs) {
      const std::string name = renamed_(recipe::Names::value, old);
      if (is_reset({{"input", old}}) || is_reset({{"input", name}})) continue;
      const bool chosen = generator_.given_inputs.contains(old);
      const bool has_place = std::ranges::find(after.inputs, name) != after.inputs.end();
      if (!has_place || !carried.insert(name).second) {
        if (chosen) losses_.add({LossKind::input, "the values of the input"}, old, values.size());
        continue;
      }
      const recipe::ImageInput* image = recipe::image_of(after, name);
      const recipe::ImageInput* old_image = recipe::image_of(generator_.spec, old);
      const bool named = image != nullptr && overrides_input(patch_, name) &&
                         (old_image == nullptr || *old_image->cells != *image->cells);
      if (image == nullptr || (chosen && !named)) inputs.try_emplace(name, values);
    }
  }

 private:
  /// Parsed only when needed: most patches meet no override, and the parser cannot recover from a
  /// failed allocation.
  [[nodiscard]] const recipe::TomlNode& written() const {
    if (!written_) written_ = recipe::parse_toml({.text = patch_.text});
    return *written_;
  }

  [[nodiscard]] KeyPath checked_reset(const std::string& key) const {
    KeyPath path = recipe::parse_key(key);
    const auto under = [&](const recipe::Override& set) { return set.lies_under(path); };
    const bool is_section = path.size() == 1 && recipe::names_in_section(path[0]);
    if (is_section || written().find_path(path) != nullptr ||
        std::ranges::any_of(generator_.spec.overrides, under) ||
        recipe::parse_toml({.text = generator_.spec.text}).find_path(path) != nullptr) {
      return path;
    }
    std::vector<std::string> keys;
    keys.reserve(generator_.spec.overrides.size());
    for (const recipe::Override& set : generator_.spec.overrides) keys.push_back(set.key());
    fail(ErrorKind::argument, "cannot reset an {}", unknown("key", key, keys));
  }

  [[nodiscard]] bool is_reset(const recipe::Override& set) const {
    return std::ranges::any_of(resets_, [&](const KeyPath& path) { return set.lies_under(path); });
  }

  [[nodiscard]] bool patch_names(const recipe::Override& set) const {
    return std::ranges::any_of(patch_.overrides, [&](const recipe::Override& named) {
      return set.lies_under(named.path) || named.lies_under(set.path);
    });
  }

  /// Without this, an override of an entry that the patch removed would bring the entry back.
  [[nodiscard]] bool has_its_entry(const recipe::Override& set, const KeyPath& old_path) const {
    if (set.path.size() < 2 || !recipe::names_in_section(set.path[0])) return true;
    const std::span<const std::string> entry = recipe::entry_on_path(set.path);
    if (!set.adds) return written().find_path(entry) != nullptr;
    // An added member needs its class, unless overrides made all of that.
    return entry.size() < 3 || written().find_path(entry.first(2)) != nullptr ||
           adds_class(old_path[1]);
  }

  [[nodiscard]] bool adds_class(const std::string& name) const {
    const recipe::Spec& spec = generator_.spec;
    const auto added = [&](const BiomeInfo& member) {
      return std::ranges::any_of(spec.overrides, [&](const recipe::Override& set) {
        return set.adds && set.lies_under(KeyPath{"class", name, member.name});
      });
    };
    const auto found = std::ranges::find(spec.classes, name, &ClassInfo::name);
    return found != spec.classes.end() && std::ranges::all_of(found->members, added);
  }

  const state::Generator& generator_;
  const recipe::Spec& patch_;
  mutable std::optional<recipe::TomlNode> written_;
  const recipe::Renaming& renamed_;
  state::Losses& losses_;
  std::vector<KeyPath> resets_;
  /// By the input's name in the patch.
  std::map<std::string, const recipe::ImageInput*> chosen_images_;
};

}  // namespace

PatchSettings carry_settings(const state::Generator& generator, const Recipe& patch, Inputs inputs,
                             const PatchOptions& options, const recipe::Renaming& renamed,
                             state::Losses& losses) {
  SettingsMigration migration(generator, patch, options, renamed, losses);
  PatchSettings settings{patch, std::move(inputs)};
  std::vector<std::string> texts;
  for (const recipe::Override& set : migration.overrides()) {
    texts.push_back(set.text());
    if (migration.differs_from_patch(set)) settings.kept_overrides.push_back(set.text());
  }
  try {
    if (!texts.empty()) settings.recipe = migration.patch_with(texts);
  } catch (const Error& error) {
    fail(error.kind(),
         "the world's overrides do not fit the patch; set them anew or reset them: {}",
         error.what());
  }
  migration.add_inputs(Access::compiled(settings.recipe).spec, settings.inputs);
  return settings;
}

}  // namespace ecotone::detail::world
