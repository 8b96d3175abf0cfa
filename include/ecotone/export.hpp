#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ecotone/grid.hpp"
#include "ecotone/runtime.hpp"
#include "ecotone/world_view.hpp"

/// Tables and pictures of a world; link `ecotone::export`. A failed write leaves the old file
/// whole.
namespace ecotone {

namespace limits {
/// Of a picture, legend included.
inline constexpr std::int32_t picture_side = 1 << 17;
inline constexpr std::int64_t picture_pixels = std::int64_t{1} << 28;
/// Of one frame of an animation.
inline constexpr std::int32_t frame_side = 65'535;
inline constexpr std::int64_t frame_pixels = std::int64_t{1} << 24;
inline constexpr int pixels_per_cell = 256;
}  // namespace limits

/// A CSV heeds only `region` and `progress`.
struct ExportOptions {
  /// The whole map unless set. An infinite world needs one.
  std::optional<Region> region{};
  /// Empty draws the terrain. "biome", "height", a value's name or a formula draws each cell in
  /// one flat colour, with a legend.
  std::string layer{};
  /// The distance between neighbouring centres. 0 chooses one from the size of the region.
  int pixels_per_cell = 0;
  /// A run of touching cells, drawn as a line over the map.
  std::vector<Cell> path{};
  /// Cells marked with the numbers from 1.
  std::vector<Cell> starts{};
  /// Marks the recipe's resources with tokens in their colours.
  bool resources = false;
  /// Darkens what this player does not see, and hides what they have not explored.
  std::optional<int> fog_player{};
  /// How long an animation shows each frame. The last one stays for two seconds more.
  std::chrono::milliseconds frame_time{120};
  /// An animation reports none: its caller counts the frames.
  Progress progress{};
};

/// One row for each cell, under a header.
void write_csv(const WorldView& world, const std::filesystem::path& file,
               const ExportOptions& options = {});

void write_png(const WorldView& world, const std::filesystem::path& file,
               const ExportOptions& options = {});

/// Throws what `write_png` would throw for these options, without drawing: call it before a long
/// run.
void check_picture(const WorldView& world, const ExportOptions& options = {});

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
