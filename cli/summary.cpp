#include "summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "ecotone/explain.hpp"
#include "json.hpp"

namespace ecotone::cli {
namespace {

struct BiomeCount {
  std::string_view name;
  /// The number of cells.
  std::uint64_t value = 0;
};

std::vector<BiomeCount> count_biomes(const WorldView& world, Region region, Console& console) {
  const Recipe recipe = world.recipe();
  std::vector<BiomeCount> counts;
  for (const BiomeInfo& biome : recipe.biomes()) counts.push_back({biome.name});

  constexpr std::int32_t strip_cells = 1 << 20;
  const std::int32_t rows = std::max(1, strip_cells / chunk_side / region.width) * chunk_side;
  for (std::int32_t row = 0; row < region.height; row += rows) {
    console.show_progress("counting biomes", static_cast<double>(row) / region.height);
    const Region strip{region.x, region.y + row, region.width, std::min(rows, region.height - row)};
    for (const std::uint8_t biome : world.read_biomes(strip)) ++counts[biome].value;
  }
  return counts;
}

std::vector<NamedValue> variables_of(const WorldView& world) {
  const Recipe recipe = world.recipe();
  std::vector<NamedValue> values;
  values.reserve(recipe.variables().size());
  for (const VariableInfo& variable : recipe.variables())
    values.push_back({variable.name, world.variable(variable.name)});
  return values;
}

std::string hex(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

std::string json_summary(const WorldView& world, Region region, Console& console) {
  const std::uint64_t hash = world.hash(region, console.progress());
  const Json biomes = Json::by_name(count_biomes(world, region, console));
  return Json::object({{"hash", hex(hash)},
                       {"state_hash", hex(world.state_hash())},
                       {"tick", world.tick()},
                       {"simd", to_string(world.simd())},
                       {"variables", Json::by_name(variables_of(world))},
                       {"biomes", biomes}})
      .text();
}

std::string text_summary(const WorldView& world, Region region, Console& console) {
  std::vector<BiomeCount> counts = count_biomes(world, region, console);
  std::erase_if(counts, [](const BiomeCount& count) { return count.value == 0; });
  std::ranges::stable_sort(counts, std::greater{}, &BiomeCount::value);
  std::string text = describe(world.grid(), world.seed(), world.tick()) + "\n";
  for (const NamedValue& variable : variables_of(world))
    text += fmt::format("{} = {}\n", variable.name, variable.value);
  for (const auto& [name, cells] : counts) {
    const double share = static_cast<double>(cells) / static_cast<double>(region.area());
    text += fmt::format("{:9} {:5.1f}%  {}\n", cells, 100 * share, name);
  }
  return text;
}

}  // namespace

std::string describe(const Grid& grid, std::uint64_t seed, std::uint64_t tick) {
  std::string text =
      grid.finite() ? fmt::format("{}x{}", grid.size().width, grid.size().height) : "infinite";
  text += fmt::format(" {}", to_string(grid.shape()));
  if (grid.wraps_x()) text += fmt::format(", wrap {}", to_string(grid.wrap()));
  return text + fmt::format(", seed {}, tick {}", seed, tick);
}

Reads summary_reads(const WorldArguments& arguments, const Outputs& outputs) {
  return arguments.json || outputs.empty() ? Reads::region : Reads::no_region;
}

std::string summary(const WorldView& world, const WorldArguments& arguments, const Outputs& outputs,
                    Console& console) {
  if (summary_reads(arguments, outputs) == Reads::no_region) return outputs.report();
  const Region region = arguments.region ? *arguments.region : world.grid().bounds();
  return arguments.json ? json_summary(world, region, console)
                        : text_summary(world, region, console);
}

}  // namespace ecotone::cli
