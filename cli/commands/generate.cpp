#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <system_error>
#include <thread>
#include <utility>

#include "command.hpp"
#include "ecotone/error.hpp"
#include "outputs.hpp"
#include "parse.hpp"
#include "summary.hpp"
#include "world_arguments.hpp"

namespace ecotone::cli {
namespace {

/// Notices when files are saved. It looks at them by name, so it also follows an editor that saves
/// by renaming, a link, and a file that does not exist yet.
class Watch {
 public:
  /// Call it before reading the file, so that no save falls between the two.
  void add(const std::filesystem::path& file) { stamps_.try_emplace(file, stamp_of(file)); }
  /// For the program's own output, which would otherwise trigger it endlessly.
  void ignore(const std::filesystem::path& file) { stamps_.erase(file); }
  [[nodiscard]] bool empty() const { return stamps_.empty(); }

  /// Returns once a file has changed, and no file has changed again for a moment.
  void wait() {
    while (!poll()) continue;
    while (poll()) continue;
  }

 private:
  /// Nothing for a missing file.
  using Stamp = std::optional<std::pair<std::filesystem::file_time_type, std::uintmax_t>>;

  [[nodiscard]] static Stamp stamp_of(const std::filesystem::path& file) {
    std::error_code missing;
    const auto written = std::filesystem::last_write_time(file, missing);
    if (missing) return std::nullopt;
    return std::pair{written, std::filesystem::file_size(file, missing)};
  }

  /// After a pause, whether any file has changed since the last poll.
  bool poll() {
    std::this_thread::sleep_for(std::chrono::milliseconds(60));
    bool changed = false;
    for (auto& [file, stamp] : stamps_) {
      const Stamp before = std::exchange(stamp, stamp_of(file));
      changed = changed || stamp != before;
    }
    return changed;
  }

  std::map<std::filesystem::path, Stamp> stamps_;
};

class GenerateCommand final : public Command {
 public:
  Syntax syntax() override {
    const Options own{
        {"--watch", "", "Do it again whenever the recipe or one of its files is saved",
         [this](const std::string&) { watch_ = true; }},
        {"--seeds", "FIRST..LAST", "Draw these seeds side by side, to choose from",
         [this](const std::string& text) {
           seeds_ = parse_seeds(text, limits::contact_sheet_worlds);
         }}};
    return {.name = "generate",
            .summary = "Make a world, and write it out or count its biomes",
            .examples = {"continents --seed 7 -o map.png",
                         "classic --set params.sea_level=0.2 --layer moisture -o wet.png",
                         "endless --region=-64,-40,128x80 -o part.png -o part.csv",
                         "continents --seeds 1..16 -o sheet.png", "mine.toml --watch -o map.png",
                         "living -o map.glb -o map.tmx -o heights.exr --splat splat.png",
                         "mine.toml --size 512x320 --json"},
            .options = joined({outputs_.options(), own, world_.options()})};
  }

  void run(Console& console) override {
    if (seeds_ && (world_.seed || world_.json || world_.names_save())) {
      throw UsageError("--seeds goes with neither --seed, --json nor a save");
    }
    if (watch_) return watch(console);
    generate(console);
  }

 private:
  void generate(Console& console) {
    if (seeds_) {
      std::vector<SheetSeed> pictures(seeds_->count);
      for (std::uint64_t seed = seeds_->first; SheetSeed & picture : pictures)
        picture.seed = seed++;
      outputs_.write_contact_sheet(world_, pictures, console);
      return console.print(outputs_.report());
    }
    const World world = outputs_.open(world_, summary_reads(world_, outputs_), console);
    outputs_.write(world, summary(world, world_, outputs_, console), console);
  }

  /// Runs until interrupted. It reports an error in a file, and tries again when that is saved.
  void watch(Console& console) {
    for (bool first = true;; first = false) {
      Watch files;
      world_.on_file = [&](const std::string& path) { files.add(parse_path(path)); };
      try {
        generate(console);
      } catch (const OverwriteError& error) {
        // At the start it is the command line that is wrong; later, an edit to the recipe.
        if (first) throw;
        console.report(error);
      } catch (const Error& error) {
        if (files.empty()) throw;
        console.report(error);
      }
      if (files.empty()) throw UsageError("--watch needs a file, and WORLD is a preset");
      if (outputs_.replaces_input_save()) files.ignore(parse_path(world_.name));
      console.log("waiting for a change; Ctrl+C stops\n");
      files.wait();
    }
  }

  WorldArguments world_;
  Outputs outputs_;
  bool watch_ = false;
  std::optional<SeedRange> seeds_;
};

const bool generate_registered = register_command(std::make_unique<GenerateCommand>());

}  // namespace
}  // namespace ecotone::cli
