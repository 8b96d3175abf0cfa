#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ecotone/grid.hpp"
#include "ecotone/runtime.hpp"
#include "ecotone/world.hpp"

/// Pictures, tables and files for other programs; link `ecotone::export`. A failed write leaves the
/// old files intact. `docs/pictures.md` and `docs/exports.md` describe the formats.
namespace ecotone {

namespace limits {
/// Of a picture, legend included.
inline constexpr std::int32_t picture_side = 1 << 17;
inline constexpr std::int64_t picture_pixels = std::int64_t{1} << 28;
/// Of one frame of an animation.
inline constexpr std::int32_t frame_side = 65'535;
inline constexpr std::int64_t frame_pixels = std::int64_t{1} << 24;
inline constexpr int pixels_per_cell = 256;
inline constexpr std::size_t contact_sheet_worlds = 256;
/// Of a height map or a splat map, whose sides are limited as a picture's are.
inline constexpr std::int64_t raster_pixels = std::int64_t{1} << 26;
inline constexpr std::int64_t tiled_cells = std::int64_t{1} << 22;
inline constexpr std::int64_t model_cells = std::int64_t{1} << 20;
/// Of its meshes and textures. A GLB file, with the text that lists its nodes, cannot reach 4 GiB.
inline constexpr std::size_t model_bytes = std::size_t{3} << 30;
inline constexpr std::int32_t model_texture_side = 16'384;
/// Scattered items in a model: as nodes, and with `gpu_instancing`.
inline constexpr std::size_t model_nodes = 500'000;
inline constexpr std::size_t model_instances = 8'000'000;
}  // namespace limits

struct ValueRange {
  double min = 0;
  double max = 1;
};

/// Every format uses `region` and `progress`, and ignores options that do not apply to it.
struct ExportOptions {
  /// The whole map unless set. An infinite world needs one.
  std::optional<Region> region{};
  /// Empty draws the terrain. "biome", "height", the name of a class or a value, or a formula draws
  /// each cell in one flat colour, with a legend. A height map holds this value in place of the
  /// height.
  std::string layer{};
  /// The distance between neighbouring centres. 0 chooses one for the format and the region.
  int pixels_per_cell = 0;
  /// Adjacent cells, drawn as a line over the map.
  std::vector<Cell> path{};
  /// Cells marked with the numbers from 1.
  std::vector<Cell> starts{};
  /// Marks the recipe's resources with tokens in their colours.
  bool resources = false;
  /// Draws this player's `known_view`. It darkens what they do not see, and hides what they have
  /// not explored. CSV and Tiled files leave those cells out; other files hold them as generated.
  std::optional<int> fog_player{};
  /// How long an animation shows each frame. The last one stays for two seconds more.
  std::chrono::milliseconds frame_time{120};
  /// Not called for an animation, whose caller adds the frames.
  Progress progress{};
  /// The exact size of a height map or a splat map, such as 1025x1025. It replaces
  /// `pixels_per_cell`, and may space columns and rows differently.
  std::optional<Size> pixels{};
  /// What 0 and 65,535 stand for in a 16-bit height map. Unless set, the world's `shared_range`, or
  /// where there is none the map's own lowest and highest values.
  std::optional<ValueRange> range{};
  /// Of a model's ground, as in `MeshOptions`. Unless set, it follows from the size of the region.
  std::optional<int> mesh_level{};
  /// A model holds its scatter as EXT_mesh_gpu_instancing, which Godot 4.6 cannot read, and not as
  /// a node for each item.
  bool gpu_instancing = false;
  /// With this, `fog_player` shows explored cells as they are now, and not as they were last seen.
  bool show_live_land = false;
};

/// One row for each cell, under a header.
void write_csv(const WorldView& world, const std::filesystem::path& file,
               const ExportOptions& options = {});

/// One row for each edge that has a cell in the region: `kind,x1,y1,x2,y2`. `plan_export` takes it
/// as `ExportFormat::csv`.
void write_edges_csv(const WorldView& world, const std::filesystem::path& file,
                     const ExportOptions& options = {});

void write_png(const WorldView& world, const std::filesystem::path& file,
               const ExportOptions& options = {});

/// One PNG of `count` small pictures, each under its seed. It holds one world at a time.
/// `starts_of`, if given, replaces the `starts` of the options in each picture.
void write_contact_sheet(std::size_t count, const std::function<World(std::size_t)>& make_world,
                         const std::filesystem::path& file, const ExportOptions& options = {},
                         const std::function<std::vector<Cell>(std::size_t)>& starts_of = {});

/// A binary glTF model: textured ground with its material weights, cliffs, water and scatter.
void write_glb(const WorldView& world, const std::filesystem::path& file,
               const ExportOptions& options = {});

/// A map for the Tiled editor, as JSON or XML. Its tileset goes beside it, to FILE.png.
void write_tmj(const WorldView& world, const std::filesystem::path& file,
               const ExportOptions& options = {});
void write_tmx(const WorldView& world, const std::filesystem::path& file,
               const ExportOptions& options = {});

/// A height map: 32-bit floats, raw 16-bit numbers, or 16-bit grey. Its size and range go beside
/// it, to FILE.json.
void write_exr(const WorldView& world, const std::filesystem::path& file,
               const ExportOptions& options = {});
void write_r16(const WorldView& world, const std::filesystem::path& file,
               const ExportOptions& options = {});
void write_png16(const WorldView& world, const std::filesystem::path& file,
                 const ExportOptions& options = {});

/// The range that 16-bit height maps of this world have whatever their region, so that tiles fit
/// together. `layer` is as in `ExportOptions`. On a finite map it runs from the lowest value to the
/// highest, for which the whole map is read. In an infinite world it holds every value that the
/// formulas can give; there is none if that is too wide for 16 bits, as for a height of `0.1 * x`.
[[nodiscard]] std::optional<ValueRange> shared_range(const WorldView& world,
                                                     const std::string& layer = {},
                                                     const Progress& progress = {});

/// The weights of the materials, four to an RGBA PNG: splat.png, splat_2.png and so on. FILE.json
/// says which is where. Beside each PNG goes a `.import` file, without which Godot would change the
/// weights; one that exists keeps its other settings.
void write_splat(const WorldView& world, const std::filesystem::path& file,
                 const ExportOptions& options = {});

/// One for each `write_` function, and for `GifWriter`.
enum class ExportFormat { csv, png, glb, tmj, tmx, exr, r16, png16, splat, gif };

/// The files that a write would make, `file` first. It refuses what the write would, and is
/// much quicker: call it before a long run.
std::vector<std::filesystem::path> plan_export(const WorldView& world, ExportFormat format,
                                               const std::filesystem::path& file,
                                               const ExportOptions& options = {});
/// The same, before a world is generated. It cannot check what depends on the world: the layer, the
/// marks on a picture, and a model's level and scatter.
std::vector<std::filesystem::path> plan_export(const Recipe& recipe, ExportFormat format,
                                               const std::filesystem::path& file,
                                               const ExportOptions& options = {});

/// A looping animation, written frame by frame. The file appears on `finish`, and not without it.
class GifWriter {
 public:
  /// `world` fixes the picture's size, and is not yet a frame. The first frame fixes the legend.
  GifWriter(const WorldView& world, const std::filesystem::path& file, ExportOptions options = {});
  GifWriter(GifWriter&&) noexcept;
  GifWriter& operator=(GifWriter&&) noexcept;
  ~GifWriter();

  /// Draws the world as it is now. Its grid must be that of the first.
  void add_frame(const WorldView& world);
  /// Needs at least one frame.
  void finish();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace ecotone
