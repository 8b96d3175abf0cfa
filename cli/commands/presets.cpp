#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <span>

#include "command.hpp"
#include "ecotone/recipe.hpp"
#include "json.hpp"

namespace ecotone::cli {
namespace {

class PresetsCommand final : public Command {
 public:
  Syntax syntax() override {
    return {.name = "presets",
            .summary = "List the built-in recipes, or print one to start from",
            .examples = {"", "continents > mine.toml", "--parts"},
            .options = {{"NAME", "NAME", "The preset or part to print",
                         [this](const std::string& text) { name_ = text; }},
                        {"--parts", "", "List the parts that a recipe can combine in extends",
                         [this](const std::string&) { parts_ = true; }},
                        json_option(json_)}};
  }

  void run(Console& console) override {
    if (name_) return console.print(preset_text());
    console.print(json_ ? json_list() : text_list());
  }

 private:
  [[nodiscard]] std::string preset_text() const {
    // Refuses an unknown name, with the nearest match.
    static_cast<void>(Recipe::preset(*name_));
    const auto named = [this](const PresetInfo& preset) { return preset.name == *name_; };
    const auto list = std::ranges::any_of(presets(), named) ? presets() : preset_parts();
    const auto [name, summary, text] = *std::ranges::find_if(list, named);
    if (!json_) return std::string(text);
    return Json::object({{"name", name}, {"summary", summary}, {"text", text}}).text();
  }

  [[nodiscard]] std::span<const PresetInfo> listed() const {
    return parts_ ? preset_parts() : presets();
  }

  [[nodiscard]] std::string json_list() const {
    const auto entry = [](const PresetInfo& preset) {
      return Json::object({{"name", preset.name}, {"summary", preset.summary}});
    };
    return Json::object({{"presets", Json::array(listed(), entry)}}).text();
  }

  [[nodiscard]] std::string text_list() const {
    std::string lines;
    for (const PresetInfo& preset : listed()) {
      lines += fmt::format("{:{}} {}\n", preset.name, parts_ ? 17 : 12, preset.summary);
    }
    return lines;
  }

  std::optional<std::string> name_;
  bool parts_ = false;
  bool json_ = false;
};

const bool presets_registered = register_command(std::make_unique<PresetsCommand>());

}  // namespace
}  // namespace ecotone::cli
