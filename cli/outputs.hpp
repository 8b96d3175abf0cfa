#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "command.hpp"
#include "ecotone/error.hpp"
#include "ecotone/export.hpp"
#include "parse.hpp"
#include "world_arguments.hpp"

namespace ecotone::cli {

struct OutputFormat;

/// An output names a file that the command reads.
class OverwriteError : public Error {
 public:
  explicit OverwriteError(const std::string& cause) : Error(ErrorKind::file, cause) {}
};

/// One picture of a contact sheet.
struct SheetSeed {
  std::uint64_t seed = 0;
  std::vector<Cell> starts{};
};

/// The files of `-o`. Call `open`, `add_frame` as often as wanted, and `write`.
class Outputs {
 public:
  [[nodiscard]] Options options();
  /// In place of `options`, for a command that writes only a contact sheet.
  [[nodiscard]] Options sheet_options();
  /// `open` does this too.
  void check_writable_files() const;

  [[nodiscard]] bool empty() const { return files_.empty(); }
  [[nodiscard]] bool animated() const { return !animations_.empty(); }

  /// Whether an output replaces the save that WORLD names. Known after `open`.
  [[nodiscard]] bool replaces_input_save() const;

  /// Stops outputs from overwriting a file that the command reads itself, such as a scenario.
  void protect(const std::filesystem::path& input) { other_inputs_.push_back(input); }

  /// Opens WORLD, and refuses whatever would keep a file from being written or would overwrite an
  /// input. `reads` says whether the command itself reads the region.
  [[nodiscard]] World open(WorldArguments arguments, Reads reads, Console& console);

  /// For a command to add what it draws over the map, before `write`.
  [[nodiscard]] ExportOptions& export_options() { return export_options_; }

  /// What the command may show of the world: with `--fog`, that player's known view.
  [[nodiscard]] Snapshot shown(const WorldView& world) const;
  /// Whether a cell may be mentioned at all: with `--fog`, only if that player has explored it.
  [[nodiscard]] bool shows(const WorldView& world, Cell cell) const;
  [[nodiscard]] std::optional<int> fog_player() const { return export_options_.fog_player; }

  /// Adds a frame to each animation. `write` adds the last one.
  void add_frame(const WorldView& world);
  /// Writes the files and prints the command's result. Call it last: saves are replaced only when
  /// nothing else can fail, so that a failed command can be run again.
  void write(const WorldView& world, std::string_view result, Console& console);
  /// For a run that could not finish: forgets every file but the saves, and also the one that would
  /// replace WORLD.
  void keep_only_new_saves();
  /// In place of `open` and `write`.
  void write_contact_sheet(WorldArguments arguments, const std::vector<SheetSeed>& seeds,
                           Console& console);

  /// "wrote FILE", a line for each.
  [[nodiscard]] std::string report() const;

 private:
  struct File {
    std::filesystem::path path;
    const OutputFormat* format;

    friend bool operator==(const File&, const File&) = default;
  };

  void add(std::string_view name, const OutputFormat& format);
  /// Takes a `Recipe`, or its world for the full check.
  template <class Source>
  void plan(const Source& source);
  void warn_of_own_range(const WorldView& world, Console& console) const;
  void note_what_fog_cannot_hide(Console& console) const;
  void check_not_an_input(const File& output, const std::filesystem::path& path) const;
  [[nodiscard]] bool replaces_input_save(const File& output) const;

  std::vector<File> files_;
  /// With the tilesets and descriptions that go beside them.
  std::vector<std::filesystem::path> planned_;
  /// The recipes, images and sidecars of WORLD and `--recipe`.
  std::vector<std::filesystem::path> recipe_inputs_;
  std::vector<std::filesystem::path> other_inputs_;
  std::optional<std::filesystem::path> input_save_;
  std::vector<GifWriter> animations_;
  ExportOptions export_options_;
};

}  // namespace ecotone::cli
