#include "outputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#ifndef _WIN32
#include <unistd.h>
#endif

#include "ecotone/error.hpp"
#include "ecotone/limits.hpp"
#include "ecotone/save.hpp"
#include "parse.hpp"

namespace ecotone::cli {

namespace fs = std::filesystem;

struct OutputFormat {
  enum Kind { save, region, animation };

  std::string_view extension;
  Kind kind;
  void (*write)(const WorldView&, const fs::path&, const ExportOptions&) = nullptr;
  /// Throws what `write` would throw for these options, without the work.
  void (*check)(const WorldView&, const ExportOptions&) = nullptr;
};

namespace {

constexpr std::array formats{
    OutputFormat{".png", OutputFormat::region, write_png, check_picture},
    OutputFormat{".gif", OutputFormat::animation},
    OutputFormat{".csv", OutputFormat::region, write_csv},
    OutputFormat{save_extension, OutputFormat::save},
};

std::string extensions() {
  std::string list;
  for (const OutputFormat& format : formats) list += fmt::format(" {}", format.extension);
  return list.substr(1);
}

void check_writable(const fs::path& file) {
  const auto refuse = [&](const std::string& cause) {
    throw Error(ErrorKind::file, fmt::format("cannot write '{}': {}", file.string(), cause));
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

}  // namespace

Options Outputs::options() {
  return {
      {"-o,--output", "FILE", fmt::format("Write a file: {}; repeatable", extensions()),
       [this](const std::string& text) { add(text); }, Times::any},
      {"--cell-pixels", "N", "A cell's width in pictures; by default it suits the region",
       [this](const std::string& text) {
         export_options_.pixels_per_cell =
             static_cast<int>(parse_number(text, 1, limits::pixels_per_cell));
       }},
      {"--resources", "", "Mark the recipe's resources in pictures",
       [this](const std::string&) { export_options_.resources = true; }},
      {"--fog", "PLAYER", "Draw a save under that player's fog of war",
       [this](const std::string& text) {
         export_options_.fog_player = static_cast<int>(parse_number(text, 0, limits::owners - 1));
       }},
  };
}

void Outputs::add(const fs::path& path) {
  const std::string extension = extension_of(path);
  const auto format = std::ranges::find(formats, extension, &OutputFormat::extension);
  if (format == formats.end()) {
    const std::string cause =
        extension.empty() ? "no extension" : fmt::format("unknown extension '{}'", extension);
    throw UsageError(fmt::format("{}; choose from {}", cause, extensions()));
  }
  if (std::ranges::count(files_, path, &File::path) == 0) files_.push_back({path, &*format});
}

World Outputs::open(const WorldArguments& arguments, Reads reads, Console& console) {
  for (const auto& [path, format] : files_) {
    check_writable(path);
    if (format->kind != OutputFormat::save) reads = Reads::region;
  }
  World world = open_world(arguments, reads, console);
  export_options_.region = arguments.region;
  export_options_.layer = arguments.layer;
  for (const auto& [path, format] : files_) {
    if (format->check != nullptr) format->check(world, export_options_);
    if (format->kind == OutputFormat::animation) {
      animations_.emplace_back(world, path, export_options_);
    }
  }
  // Animations go without: a run reports its own progress, not that of each frame.
  export_options_.progress = console.progress();
  return world;
}

void Outputs::add_frame(const WorldView& world) {
  for (GifWriter& animation : animations_) animation.add_frame(world);
}

void Outputs::write(const WorldView& world) {
  // Saves go first: all else can be made again from them.
  write_saves(world);
  for (const auto& [path, format] : files_) {
    if (format->write != nullptr) format->write(world, path, export_options_);
  }
  add_frame(world);
  for (GifWriter& animation : animations_) animation.finish();
}

void Outputs::write_only_saves(const WorldView& world) {
  animations_.clear();
  std::erase_if(files_, [](const File& file) { return file.format->kind != OutputFormat::save; });
  write_saves(world);
}

void Outputs::write_saves(const WorldView& world) const {
  for (const auto& [path, format] : files_) {
    if (format->kind == OutputFormat::save) save(world, path);
  }
}

std::string Outputs::report() const {
  std::string lines;
  for (const File& file : files_) lines += fmt::format("wrote {}\n", file.path.string());
  return lines;
}

}  // namespace ecotone::cli
