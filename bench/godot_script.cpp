#include "godot_script.hpp"

#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <string_view>

namespace ecotone::bench {

std::optional<ScriptTimes> run_godot_script() {
  const char* const godot = std::getenv("GODOT");
  if (godot == nullptr || *godot == '\0' || godot == std::string_view("none")) return std::nullopt;

  // Paths reach the shell as variables, so that none needs quoting.
  setenv("ECOTONE_BASELINES", ECOTONE_BENCH_DIR "/baselines", 1);
  std::FILE* const pipe = popen(
      R"("$GODOT" --headless --no-header --script "$ECOTONE_BASELINES/script_terrain.gd")", "r");
  if (pipe == nullptr) throw std::runtime_error("could not start Godot");
  const auto times = nlohmann::json::parse(pipe, nullptr, false);
  if (pclose(pipe) != 0 || !times.is_object()) {
    throw std::runtime_error("script_terrain.gd did not run in " + std::string(godot));
  }
  const auto seconds = [&](const char* key) { return times.at(key).get<double>() / 1000; };
  return ScriptTimes{seconds("generate_ms"), seconds("tick_ms"), seconds("path_ms")};
}

}  // namespace ecotone::bench
