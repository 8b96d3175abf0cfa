#include "godot_script.hpp"

#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <string_view>

namespace ecotone::bench {
namespace {

std::optional<nlohmann::json> run_baseline(const std::string& script, const std::string& argument) {
  const char* const godot = std::getenv("GODOT");
  if (godot == nullptr || *godot == '\0' || godot == std::string_view("none")) return std::nullopt;

  // Paths reach the shell as variables, so that none needs quoting.
  setenv("ECOTONE_BASELINE", (ECOTONE_BENCH_DIR "/baselines/" + script).c_str(), 1);
  setenv("ECOTONE_ARGUMENT", argument.c_str(), 1);
  std::FILE* const pipe = popen(
      R"("$GODOT" --headless --no-header --script "$ECOTONE_BASELINE" -- "$ECOTONE_ARGUMENT")",
      "r");
  if (pipe == nullptr) throw std::runtime_error("could not start Godot");
  nlohmann::json result = nlohmann::json::parse(pipe, nullptr, false);
  if (pclose(pipe) != 0 || !result.is_object()) {
    throw std::runtime_error(script + " did not run in " + godot);
  }
  return result;
}

}  // namespace

std::optional<ScriptTimes> run_godot_script() {
  const std::optional<nlohmann::json> times = run_baseline("script_terrain.gd", "256");
  if (!times) return std::nullopt;
  const auto seconds = [&](const char* key) { return times->at(key).get<double>() / 1000; };
  return ScriptTimes{seconds("generate_ms"), seconds("tick_ms")};
}

std::optional<AStarRun> run_godot_astar(const std::filesystem::path& task) {
  const std::optional<nlohmann::json> run = run_baseline("astar.gd", task.string());
  if (!run) return std::nullopt;
  return AStarRun{run->at("seconds").get<double>(), run->at("cost").get<double>()};
}

}  // namespace ecotone::bench
