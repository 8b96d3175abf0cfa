#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "base/parallel.hpp"
#include "ecotone/export.hpp"
#include "export/region.hpp"

namespace ecotone {
namespace {

using detail::AtomicFile;

constexpr std::size_t numbers_in_memory = std::size_t{1} << 21;
constexpr std::size_t lines_per_task = 1024;
/// The most columns that a table has besides the named values.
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

/// The columns of one piece of the region.
class Columns {
 public:
  Columns(const WorldView& world, const Recipe& recipe, Region region)
      : region_(region),
        biome_names_(name_cells(recipe.biomes())),
        material_names_(name_cells(recipe.materials())),
        biomes_(world.read_biomes(region)) {
    for (const std::string& name : recipe.values())
      numbers_.push_back(world.read_values(name, region));
    numbers_.push_back(world.read_heights(region));
    if (!material_names_.empty()) materials_ = world.read_materials(region);
  }

  [[nodiscard]] std::string lines(std::size_t first, std::size_t end) const {
    fmt::memory_buffer text;
    const fmt::appender out(text);
    for (std::size_t i = first; i < end; ++i) {
      const Cell cell = region_.cell(i);
      fmt::format_to(out, FMT_COMPILE("{},{},{}"), cell.x, cell.y, biome_names_[biomes_[i]]);
      for (const auto& column : numbers_) fmt::format_to(out, FMT_COMPILE(",{}"), column[i]);
      for (std::size_t local = 0; !materials_.empty() && local < 3; ++local) {
        fmt::format_to(out, FMT_COMPILE(",{},{}"), material_names_[materials_[i].materials[local]],
                       materials_[i].weights[local]);
      }
      text.push_back('\n');
    }
    return fmt::to_string(text);
  }

 private:
  Region region_;
  std::vector<std::string> biome_names_;
  std::vector<std::string> material_names_;
  std::vector<std::uint8_t> biomes_;
  std::vector<std::vector<float>> numbers_;
  std::vector<MaterialMix> materials_;
};

void write_piece(const WorldView& world, Region region, AtomicFile& file) {
  const Columns piece(world, world.recipe(), region);
  std::vector<std::string> texts((region.area() + lines_per_task - 1) / lines_per_task);
  detail::parallel_for(*world.executor(), texts.size(), [&](std::size_t task) {
    const std::size_t first = task * lines_per_task;
    texts[task] = piece.lines(first, std::min(first + lines_per_task, region.area()));
  });
  for (const std::string& text : texts) file.write(text);
}

}  // namespace

void write_csv(const WorldView& world, const std::filesystem::path& file,
               const ExportOptions& options) {
  const Snapshot moment = world.snapshot();
  const Recipe recipe = moment.recipe();
  const Region region = detail::exporting::region_to_write(recipe.grid(), options.region);
  const std::size_t columns = recipe.values().size() + fixed_columns;

  AtomicFile out(file);
  out.write(header(recipe));
  std::size_t written = 0;
  detail::exporting::for_each_piece(
      region, static_cast<std::int32_t>(numbers_in_memory / columns), [&](Region piece) {
        write_piece(moment, piece, out);
        written += piece.area();
        if (!options.progress) return;
        options.progress("writing the table",
                         static_cast<double>(written) / static_cast<double>(region.area()));
      });
  out.commit();
}

}  // namespace ecotone
