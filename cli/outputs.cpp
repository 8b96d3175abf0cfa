#include "outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

#ifndef _WIN32
#include <unistd.h>
#endif

#include "ecotone/error.hpp"
#include "ecotone/limits.hpp"
#include "ecotone/mesh.hpp"
#include "ecotone/save.hpp"
#include "parse.hpp"
#include "same_file.hpp"

namespace ecotone::cli {

namespace fs = std::filesystem;

struct OutputFormat {
  enum Kind { save, region, animation };

  std::string_view extension;
  Kind kind;
  ExportFormat format = ExportFormat::png;
  void (*write)(const WorldView&, const fs::path&, const ExportOptions&) = nullptr;
};

namespace {

constexpr std::array formats{
    OutputFormat{".png", OutputFormat::region, ExportFormat::png, write_png},
    OutputFormat{".gif", OutputFormat::animation, ExportFormat::gif},
    OutputFormat{".csv", OutputFormat::region, ExportFormat::csv, write_csv},
    OutputFormat{save_extension, OutputFormat::save},
    OutputFormat{".glb", OutputFormat::region, ExportFormat::glb, write_glb},
    OutputFormat{".tmj", OutputFormat::region, ExportFormat::tmj, write_tmj},
    OutputFormat{".tmx", OutputFormat::region, ExportFormat::tmx, write_tmx},
    OutputFormat{".exr", OutputFormat::region, ExportFormat::exr, write_exr},
    OutputFormat{".r16", OutputFormat::region, ExportFormat::r16, write_r16},
};
// These share their extensions with formats above, so each has an option of its own.
constexpr OutputFormat edge_table{".csv", OutputFormat::region, ExportFormat::csv, write_edges_csv};
constexpr OutputFormat png16{".png", OutputFormat::region, ExportFormat::png16, write_png16};
constexpr OutputFormat splat{".png", OutputFormat::region, ExportFormat::splat, write_splat};

std::string extensions() {
  std::string list;
  for (const OutputFormat& format : formats) list += fmt::format(" {}", format.extension);
  return list.substr(1);
}

void check_writable(const fs::path& file) {
  const auto refuse = [&](const std::string& cause) {
    throw Error(ErrorKind::file, fmt::format("cannot write '{}': {}", path_text(file), cause));
  };
  const fs::path folder = file.has_parent_path() ? file.parent_path() : ".";
  std::error_code error;
  if (!fs::is_directory(folder, error)) refuse("its folder does not exist");
  const fs::file_status status = fs::status(file, error);
  if (!fs::status_known(status)) refuse(error.message());
  if (fs::is_directory(status)) refuse("it is a folder");
  if ((status.permissions() & fs::perms::owner_write) == fs::perms::none) refuse("it is read-only");
#ifndef _WIN32
  if (access(folder.c_str(), W_OK | X_OK) != 0) refuse(std::generic_category().message(errno));
#endif
}

const OutputFormat& format_of(const fs::path& path) {
  const std::string extension = extension_of(path);
  const auto format = std::ranges::find(formats, extension, &OutputFormat::extension);
  if (format != formats.end()) return *format;
  const std::string cause =
      extension.empty() ? "no extension" : fmt::format("unknown extension '{}'", extension);
  throw UsageError(fmt::format("{}; choose from {}", cause, extensions()));
}

void check_distinct(const std::vector<fs::path>& paths) {
  for (auto path = paths.begin(); path != paths.end(); ++path) {
    if (std::any_of(paths.begin(), path,
                    [&](const auto& other) { return same_file(other, *path); })) {
      throw UsageError(fmt::format("two outputs would both write '{}'", path_text(*path)));
    }
  }
}

}  // namespace

Options Outputs::options() {
  return {
      {"-o,--output", "FILE", fmt::format("Write a file: {}; repeatable", extensions()),
       [this](const std::string& text) { add(text, format_of(parse_path(text))); }, Times::any},
      {"--edges", "FILE", "Write roads, walls and other edges as CSV: kind,x1,y1,x2,y2",
       [this](const std::string& text) { add(text, edge_table); }},
      {"--png16", "FILE", "Write heights, or --layer, as a 16-bit grey PNG",
       [this](const std::string& text) { add(text, png16); }},
      {"--splat", "FILE", "Write the materials' weights, four to an RGBA PNG",
       [this](const std::string& text) { add(text, splat); }},
      {"--cell-pixels", "N", "A cell's width in pixels; by default it suits the region",
       [this](const std::string& text) {
         export_options_.pixels_per_cell =
             static_cast<int>(parse_number(text, 1, limits::pixels_per_cell));
       }},
      {"--pixels", "WxH", "The exact size of height maps and splat maps",
       [this](const std::string& text) { export_options_.pixels = parse_size(text); }},
      {"--range", "MIN,MAX", "What 0 and 65535 stand for; by default a world's tiles share one",
       [this](const std::string& text) { export_options_.range = parse_range(text); }},
      {"--mesh-level", "N", "A model's level of detail, from 0, the finest",
       [this](const std::string& text) {
         export_options_.mesh_level = static_cast<int>(parse_number(text, 0, coarsest_mesh_level));
       }},
      {"--gpu-instancing", "", "Store a model's scatter as EXT_mesh_gpu_instancing",
       [this](const std::string&) { export_options_.gpu_instancing = true; }},
      {"--resources", "", "Mark the recipe's resources in pictures",
       [this](const std::string&) { export_options_.resources = true; }},
      {"--fog", "PLAYER", "Show only what that player of a save has seen",
       [this](const std::string& text) {
         export_options_.fog_player = static_cast<int>(parse_number(text, 0, limits::owners - 1));
       }},
      {"--fog-live", "", "With --fog, show explored cells as they are now, not as last seen",
       [this](const std::string&) { export_options_.show_live_land = true; }},
  };
}

Options Outputs::sheet_options() {
  const Option sheet{"-o,--output", "FILE", "Draw the maps side by side, as a PNG",
                     [this](const std::string& text) { add(text, formats.front()); }};
  return joined({{sheet}, picked(options(), {"--cell-pixels", "--resources"})});
}

void Outputs::check_writable_files() const {
  for (const File& file : files_) check_writable(file.path);
}

void Outputs::add(std::string_view name, const OutputFormat& format) {
  const fs::path path = parse_path(name);
  if (extension_of(path) != format.extension) {
    throw UsageError(fmt::format("the name must end in {}", format.extension));
  }
  const File file{path, &format};
  if (std::ranges::count(files_, file) == 0) files_.push_back(file);
}

World Outputs::open(WorldArguments arguments, Reads reads, Console& console) {
  if (export_options_.show_live_land && !fog_player())
    throw UsageError("--fog-live goes with --fog PLAYER");
  check_writable_files();
  for (const File& file : files_) {
    if (file.format->kind != OutputFormat::save) reads = Reads::region;
  }
  export_options_.region = arguments.region;
  export_options_.layer = arguments.layer;
  // Animations get no progress callback: a run reports its own progress, not that of each frame.
  export_options_.progress = {};
  animations_.clear();
  recipe_inputs_.clear();
  if (arguments.names_save()) input_save_ = parse_path(arguments.name);
  arguments.on_file = [this, listener = arguments.on_file](const std::string& name) {
    if (listener) listener(name);
    const fs::path path = parse_path(name);
    if (path != input_save_) recipe_inputs_.push_back(path);
  };
  arguments.on_recipe = [this](const Recipe& recipe) { plan(recipe); };

  World world = open_world(arguments, reads, console);
  plan(shown(world));
  for (const auto& [path, format] : files_) {
    if (format->kind == OutputFormat::animation) {
      animations_.emplace_back(shown(world), path, export_options_);
    }
  }
  export_options_.progress = console.progress();
  warn_of_own_range(world, console);
  note_what_fog_cannot_hide(console);
  return world;
}

void Outputs::note_what_fog_cannot_hide(Console& console) const {
  if (!fog_player()) return;
  for (const auto& [path, format] : files_) {
    constexpr std::array without_holes{ExportFormat::glb, ExportFormat::exr, ExportFormat::r16,
                                       ExportFormat::png16, ExportFormat::splat};
    if (format->kind == OutputFormat::save) {
      console.report(
          "note", fmt::format("'{}' holds the whole world, whatever --fog says", path_text(path)));
    } else if (std::ranges::count(without_holes, format->format) != 0) {
      console.report("note",
                     fmt::format("'{}' cannot leave cells out, so it also holds unexplored land{}",
                                 path_text(path),
                                 export_options_.show_live_land ? "" : ", as it was generated"));
    }
  }
}

bool Outputs::shows(const WorldView& world, Cell cell) const {
  const std::optional<int> player = fog_player();
  return !player || world.visibility(*player, cell) != Visibility::unseen;
}

Snapshot Outputs::shown(const WorldView& world) const {
  const std::optional<int> player = fog_player();
  return player && !export_options_.show_live_land ? world.known_view(*player) : world.snapshot();
}

void Outputs::warn_of_own_range(const WorldView& world, Console& console) const {
  const auto has_16_bits = [](const File& file) {
    return file.format->format == ExportFormat::r16 || file.format->format == ExportFormat::png16;
  };
  if (world.grid().finite() || export_options_.range || std::ranges::none_of(files_, has_16_bits) ||
      shared_range(world, export_options_.layer)) {
    return;
  }
  console.report("warning",
                 "this value has no bounds that 16 bits can cover, so each tile gets its "
                 "own range; give all tiles the same --range, or write .exr");
}

template <class Source>
void Outputs::plan(const Source& source) {
  planned_.clear();
  for (const File& file : files_) {
    const std::vector<fs::path> paths =
        file.format->kind == OutputFormat::save
            ? std::vector{file.path}
            : plan_export(source, file.format->format, file.path, export_options_);
    for (const fs::path& path : paths) {
      check_not_an_input(file, path);
      check_writable(path);
      planned_.push_back(path);
    }
  }
  check_distinct(planned_);
}

/// `path` is the output's own, or that of a file that goes beside it.
void Outputs::check_not_an_input(const File& output, const fs::path& path) const {
  const auto check = [&](const fs::path& input) {
    if (!same_file(path, input)) return;
    const std::string companion =
        path == output.path ? "" : fmt::format(" beside '{}'", path_text(output.path));
    const std::string alias = path == input ? "" : fmt::format(" as '{}'", path_text(input));
    throw OverwriteError(
        fmt::format("cannot write '{}'{}: this command reads that file{}; choose another name",
                    path_text(path), companion, alias));
  };
  std::ranges::for_each(recipe_inputs_, check);
  std::ranges::for_each(other_inputs_, check);
  if (input_save_ && output.format->kind != OutputFormat::save) check(*input_save_);
}

bool Outputs::replaces_input_save(const File& output) const {
  return input_save_ && same_file(output.path, *input_save_);
}

bool Outputs::replaces_input_save() const {
  return std::ranges::any_of(files_, [&](const File& file) { return replaces_input_save(file); });
}

void Outputs::write_contact_sheet(WorldArguments arguments, const std::vector<SheetSeed>& seeds,
                                  Console& console) {
  if (files_.size() != 1 || files_[0].format != formats.data()) {
    throw UsageError("--seeds draws one picture: name it with -o FILE.png, and no other file");
  }
  arguments.seed = seeds.front().seed;
  World first = open(arguments, Reads::region, console);
  const Recipe recipe = first.recipe();
  const Runtime runtime{.executor = first.executor()};
  const auto make_world = [&](std::size_t index) {
    if (index == 0) return std::move(first);
    return World(recipe, {.seed = seeds[index].seed, .runtime = runtime});
  };
  ecotone::write_contact_sheet(seeds.size(), make_world, files_[0].path, export_options_,
                               [&](std::size_t index) { return seeds[index].starts; });
}

void Outputs::add_frame(const WorldView& world) {
  for (GifWriter& animation : animations_) animation.add_frame(shown(world));
}

void Outputs::write(const WorldView& world, std::string_view result, Console& console) {
  const Snapshot view = shown(world);
  for (const auto& [path, format] : files_) {
    if (format->write != nullptr) format->write(view, path, export_options_);
  }
  add_frame(world);
  for (GifWriter& animation : animations_) animation.finish();

  // The input save is replaced last, in case another rename fails.
  std::vector<StagedSave> saves;
  for (const File& file : files_) {
    if (file.format->kind != OutputFormat::save) continue;
    saves.emplace(replaces_input_save(file) ? saves.begin() : saves.end(), world, file.path);
  }
#ifdef SIGPIPE
  // A closed pipe then fails the print, and the temporary files are removed.
  if (!saves.empty()) std::signal(SIGPIPE, SIG_IGN);
#endif
  console.print(result);
  for (; !saves.empty(); saves.pop_back()) saves.back().commit();
}

void Outputs::keep_only_new_saves() {
  animations_.clear();
  std::erase_if(files_, [&](const File& file) {
    return file.format->kind != OutputFormat::save || replaces_input_save(file);
  });
  planned_.clear();
  for (const File& file : files_) planned_.push_back(file.path);
}

std::string Outputs::report() const {
  std::string lines;
  for (const fs::path& path : planned_) lines += fmt::format("wrote {}\n", path_text(path));
  return lines;
}

}  // namespace ecotone::cli
