#include "summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "ecotone/explain.hpp"
#include "json.hpp"

namespace ecotone::cli {
namespace {

struct Count {
  std::string_view name;
  /// The number of cells or edges.
  std::uint64_t value = 0;
};
using Counts = std::vector<Count>;

struct ClassCounts {
  std::string_view name;
  Counts members;
};

Counts zero_counts(std::span<const BiomeInfo> choices) {
  Counts counts;
  counts.reserve(choices.size());
  for (const BiomeInfo& choice : choices) counts.push_back({choice.name});
  return counts;
}

/// What a region holds. With `--fog`, what the player has not explored is left out.
struct Census {
  Census(const WorldView& world, Region region, const Outputs& outputs, Console& console)
      : biomes(zero_counts(world.recipe().biomes())) {
    const Recipe recipe = world.recipe();
    for (const ClassInfo& info : recipe.classes())
      classes.push_back({info.name, zero_counts(info.members)});

    constexpr std::int32_t strip_cells = 1 << 20;
    const std::int32_t rows = std::max(1, strip_cells / chunk_side / region.width) * chunk_side;
    for (std::int32_t row = 0; row < region.height; row += rows) {
      console.show_progress("counting biomes", static_cast<double>(row) / region.height);
      count_cells(world, outputs.fog_player(),
                  {region.x, region.y + row, region.width, std::min(rows, region.height - row)});
    }
    const auto known = [&](Edge edge) {
      return outputs.shows(world, edge.a) || outputs.shows(world, edge.b);
    };
    for (const EdgeInfo& kind : recipe.edges()) {
      const auto count = std::ranges::count_if(world.edges(kind.name, region), known);
      edges.push_back({kind.name, static_cast<std::uint64_t>(count)});
    }
  }

  void count_cells(const WorldView& world, std::optional<int> player, Region strip) {
    const auto fog = player ? world.read_fog(*player, strip) : std::vector<Visibility>();
    const auto count = [&](const std::vector<std::uint8_t>& cells, Counts& counts) {
      for (std::size_t i = 0; i < cells.size(); ++i) {
        if (fog.empty() || fog[i] != Visibility::unseen) ++counts[cells[i]].value;
      }
    };
    count(world.read_biomes(strip), biomes);
    for (ClassCounts& each : classes) count(world.read_class(each.name, strip), each.members);
  }

  Counts biomes;
  std::vector<ClassCounts> classes;
  Counts edges;
};

std::vector<NamedValue> variables_of(const WorldView& world) {
  const Recipe recipe = world.recipe();
  std::vector<NamedValue> values;
  values.reserve(recipe.variables().size());
  for (const VariableInfo& variable : recipe.variables())
    values.push_back({variable.name, world.variable(variable.name)});
  return values;
}

std::string hex(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

std::string json_summary(const WorldView& world, Region region, const Outputs& outputs,
                         Console& console) {
  const Snapshot view = outputs.shown(world);
  const std::uint64_t hash = view.hash(region, console.progress());
  const Census census(view, region, outputs, console);
  const auto members = [](const ClassCounts& each) { return Json::by_name(each.members); };
  return Json::object({{"hash", hex(hash)},
                       {"state_hash", hex(world.state_hash())},
                       {"tick", world.tick()},
                       {"simd", to_string(world.simd())},
                       {"variables", Json::by_name(variables_of(view))},
                       {"biomes", Json::by_name(census.biomes)},
                       {"classes", Json::by_name(census.classes, members)},
                       {"edges", Json::by_name(census.edges)}})
      .text();
}

std::string share_lines(Counts counts, Region region) {
  std::erase_if(counts, [](const Count& count) { return count.value == 0; });
  std::ranges::stable_sort(counts, std::greater{}, &Count::value);
  std::string text;
  for (const auto& [name, cells] : counts) {
    const double share = static_cast<double>(cells) / static_cast<double>(region.area());
    text += fmt::format("{:9} {:5.1f}%  {}\n", cells, 100 * share, name);
  }
  return text;
}

std::string text_summary(const WorldView& world, Region region, const Outputs& outputs,
                         Console& console) {
  const Census census(outputs.shown(world), region, outputs, console);
  std::string text = describe(world.grid(), world.seed(), world.tick()) + "\n";
  for (const NamedValue& variable : variables_of(world))
    text += fmt::format("{} = {}\n", variable.name, variable.value);
  text += share_lines(census.biomes, region);
  for (const auto& [name, members] : census.classes)
    text += fmt::format("{}\n{}", name, share_lines(members, region));
  if (!census.edges.empty()) text += "edges\n";
  for (const auto& [name, count] : census.edges)
    text += fmt::format("{:9}         {}\n", count, name);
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
  return arguments.json ? json_summary(world, region, outputs, console)
                        : text_summary(world, region, outputs, console);
}

}  // namespace ecotone::cli
