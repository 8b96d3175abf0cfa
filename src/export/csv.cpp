#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "base/file.hpp"
#include "base/parallel.hpp"
#include "ecotone/export.hpp"
#include "export/known_land.hpp"
#include "export/region.hpp"

namespace ecotone {
namespace detail::exporting {
namespace {

constexpr std::size_t numbers_in_memory = std::size_t{1} << 21;
constexpr std::size_t lines_per_task = 1024;
constexpr std::size_t bytes_per_write = std::size_t{1} << 16;
/// The most columns that a table has besides the named values and the classes.
constexpr std::size_t fixed_columns = 10;

std::string text_cell(std::string_view text) {
  // A spreadsheet runs such a cell as a formula, even in quotes; an apostrophe makes it text.
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  const bool runs =
      first != std::string_view::npos && std::string_view("=+-@").find(text[first]) != text.npos;
  std::string cell = runs ? "'" : "";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return text.find_first_of(",;\"\t\r\n") == text.npos ? cell : '"' + cell + '"';
}

template <class Items>
std::vector<std::string> name_cells(const Items& items) {
  std::vector<std::string> cells;
  cells.reserve(items.size());
  for (const auto& item : items) cells.push_back(text_cell(item.name));
  return cells;
}

std::string header(const Recipe& recipe) {
  std::string line = "x,y,biome";
  for (const ClassInfo& info : recipe.classes()) line += ',' + text_cell(info.name);
  // Of the fixed columns, this is the only one whose name a recipe may use.
  for (const std::string& name : recipe.values()) {
    line += ',' + (name == "height" ? "value.height" : text_cell(name));
  }
  line += ",height";
  if (!recipe.materials().empty()) {
    line += ",material_1,weight_1,material_2,weight_2,material_3,weight_3";
  }
  return line + '\n';
}

/// The biomes, or one class.
struct ChoiceColumn {
  std::vector<std::string> names;
  std::vector<std::uint8_t> cells;
};

void write_piece(const KnownLand& land, Region region, AtomicFile& file) {
  const Snapshot& world = land.view();
  const Recipe recipe = world.recipe();
  const std::vector<Visibility> fog = land.read(region);
  const std::vector<std::string> material_names = name_cells(recipe.materials());
  std::vector<ChoiceColumn> choices;
  choices.push_back({name_cells(recipe.biomes()), world.read_biomes(region)});
  for (const ClassInfo& info : recipe.classes())
    choices.push_back({name_cells(info.members), world.read_class(info.name, region)});
  std::vector<std::vector<float>> numbers;
  numbers.reserve(recipe.values().size() + 1);
  for (const std::string& name : recipe.values())
    numbers.push_back(world.read_values(name, region));
  numbers.push_back(world.read_heights(region));
  std::vector<MaterialMix> mixes;
  if (!material_names.empty()) mixes = world.read_materials(region);

  std::vector<std::string> texts((region.area() + lines_per_task - 1) / lines_per_task);
  parallel_for(*world.executor(), texts.size(), [&](std::size_t task) {
    fmt::memory_buffer text;
    const fmt::appender out(text);
    const std::size_t end = std::min((task + 1) * lines_per_task, region.area());
    for (std::size_t i = task * lines_per_task; i < end; ++i) {
      if (fog[i] == Visibility::unseen) continue;
      const Cell cell = region.cell(i);
      fmt::format_to(out, FMT_COMPILE("{},{}"), cell.x, cell.y);
      for (const ChoiceColumn& column : choices)
        fmt::format_to(out, FMT_COMPILE(",{}"), column.names[column.cells[i]]);
      for (const auto& column : numbers) fmt::format_to(out, FMT_COMPILE(",{}"), column[i]);
      for (std::size_t k = 0; !mixes.empty() && k < 3; ++k) {
        fmt::format_to(out, FMT_COMPILE(",{},{}"), material_names[mixes[i].materials[k]],
                       mixes[i].weights[k]);
      }
      text.push_back('\n');
    }
    texts[task] = fmt::to_string(text);
  });
  for (const std::string& text : texts) file.write(text);
}

}  // namespace
}  // namespace detail::exporting

void write_csv(const WorldView& world, const std::filesystem::path& file,
               const ExportOptions& options) {
  using namespace detail::exporting;
  const KnownLand land(world, options);
  const Recipe recipe = land.view().recipe();
  const Region region = region_to_write(recipe.grid(), options.region);
  const std::size_t columns = recipe.values().size() + recipe.classes().size() + fixed_columns;

  detail::AtomicFile out(file);
  out.write(header(recipe));
  std::size_t written = 0;
  for_each_piece(region, static_cast<std::int32_t>(numbers_in_memory / columns), [&](Region piece) {
    write_piece(land, piece, out);
    written += piece.area();
    if (!options.progress) return;
    options.progress("writing the table",
                     static_cast<double>(written) / static_cast<double>(region.area()));
  });
  out.commit();
}

void write_edges_csv(const WorldView& world, const std::filesystem::path& file,
                     const ExportOptions& options) {
  using namespace detail::exporting;
  const KnownLand land(world, options);
  const Recipe recipe = land.view().recipe();
  const Region region = region_to_write(recipe.grid(), options.region);

  detail::AtomicFile out(file);
  std::string text = "kind,x1,y1,x2,y2\n";
  for (std::size_t written = 0; const EdgeInfo& kind : recipe.edges()) {
    const std::string name = text_cell(kind.name);
    for (const Edge edge : land.view().edges(kind.name, region)) {
      if (!land.knows(edge)) continue;
      fmt::format_to(std::back_inserter(text), FMT_COMPILE("{},{},{},{},{}\n"), name, edge.a.x,
                     edge.a.y, edge.b.x, edge.b.y);
      if (text.size() >= bytes_per_write) out.write(std::exchange(text, {}));
    }
    if (!options.progress) continue;
    options.progress("writing the edges",
                     static_cast<double>(++written) / static_cast<double>(recipe.edges().size()));
  }
  out.write(text);
  out.commit();
}

}  // namespace ecotone
