#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "export/picture/font.hpp"
#include "export/picture/layout.hpp"

namespace ecotone::detail::exporting::picture {

[[nodiscard]] Rgb owner_color(int owner);

/// Throws if a cell of the path or a start is off the map.
void check_plans(const Grid& grid, const ExportOptions& options);

/// Markers drawn over the map: resources, sources and their routes, and the path and starts.
class Marks {
 public:
  /// Checks the path and the starts. Layers show no sources.
  Marks(const WorldView& world, const Layout& layout, const ExportOptions& options);

  /// Resources and sources, which the fog of war hides.
  void paint_world(Canvas& canvas) const;
  /// The path and the starts.
  void paint_plans(Canvas& canvas) const;

 private:
  /// This and the structs below are in pixels.
  struct Segment {
    Vec from;
    Vec to;
  };

  struct Pin {
    Vec at;
    Rgb color;
    bool owned = false;
  };

  struct Label {
    Vec at;
    std::string text;
  };

  void add_resources(const WorldView& world);
  void add_sources(const WorldView& world);
  void add_run(std::span<const Cell> cells, std::vector<Segment>& segments) const;
  /// Where a cell shows in the region.
  [[nodiscard]] std::vector<Vec> pixels_of(Cell cell) const;

  void paint_resources(Canvas& canvas) const;
  void paint_routes(Canvas& canvas) const;
  void paint_pin(Canvas& canvas, const Pin& pin) const;
  void paint_label(Canvas& canvas, const Label& label) const;
  void paint_path(Canvas& canvas) const;
  void paint_start(Canvas& canvas, const Label& start) const;

  const Layout& layout_;
  /// The size of marks: a cell's, but never too small to see.
  float size_;
  std::vector<Pin> resources_;
  std::vector<Segment> routes_;
  std::vector<Pin> pins_;
  std::vector<Label> labels_;
  std::vector<Segment> path_;
  std::vector<Vec> path_ends_;
  std::vector<Label> starts_;
};

}  // namespace ecotone::detail::exporting::picture
