#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "command.hpp"
#include "ecotone/export.hpp"
#include "parse.hpp"
#include "world_arguments.hpp"

namespace ecotone::cli {

struct OutputFormat;

/// The files of `-o`. Call `open`, `add_frame` as often as wanted, and `write`.
class Outputs {
 public:
  [[nodiscard]] Options options();

  [[nodiscard]] bool empty() const { return files_.empty(); }
  /// Known after `open`.
  [[nodiscard]] const std::vector<std::filesystem::path>& planned() const { return planned_; }
  [[nodiscard]] bool animated() const { return !animations_.empty(); }

  /// Opens WORLD, and refuses whatever would keep a file from being written. `reads` says whether
  /// the command itself reads the region.
  [[nodiscard]] World open(const WorldArguments& arguments, Reads reads, Console& console);

  /// For a command to add what it draws over the map, before `write`.
  [[nodiscard]] ExportOptions& export_options() { return export_options_; }

  /// Adds a frame to each animation. `write` adds the last one.
  void add_frame(const WorldView& world);
  void write(const WorldView& world);
  /// Writes the saves and forgets the other files: for a run that could not finish.
  void write_only_saves(const WorldView& world);
  /// In place of `open` and `write`.
  void write_contact_sheet(WorldArguments arguments, SeedRange seeds, Console& console);

  /// "wrote FILE", a line for each.
  [[nodiscard]] std::string report() const;

 private:
  struct File {
    std::filesystem::path path;
    const OutputFormat* format;

    friend bool operator==(const File&, const File&) = default;
  };

  void add(const std::filesystem::path& path, const OutputFormat& format);
  void plan(const WorldView& world);
  void write_saves(const WorldView& world) const;

  std::vector<File> files_;
  /// With the tilesets and descriptions that go beside them.
  std::vector<std::filesystem::path> planned_;
  std::vector<GifWriter> animations_;
  ExportOptions export_options_;
};

}  // namespace ecotone::cli
