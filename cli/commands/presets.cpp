#include <fmt/format.h>

#include <algorithm>
#include <optional>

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
            .examples = {"", "continents > mine.toml"},
            .options = {{"NAME", "NAME", "The preset to print",
                         [this](const std::string& text) { name_ = text; }},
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
    const auto [name, summary, text] = *std::ranges::find(presets(), *name_, &PresetInfo::name);
    if (!json_) return std::string(text);
    return Json::object({{"name", name}, {"summary", summary}, {"text", text}}).text();
  }

  static std::string json_list() {
    const auto entry = [](const PresetInfo& preset) {
      return Json::object({{"name", preset.name}, {"summary", preset.summary}});
    };
    return Json::object({{"presets", Json::array(presets(), entry)}}).text();
  }

  static std::string text_list() {
    std::string lines;
    for (const PresetInfo& preset : presets()) {
      lines += fmt::format("{:12} {}\n", preset.name, preset.summary);
    }
    return lines;
  }

  std::optional<std::string> name_;
  bool json_ = false;
};

const bool presets_registered = register_command(std::make_unique<PresetsCommand>());

}  // namespace
}  // namespace ecotone::cli
