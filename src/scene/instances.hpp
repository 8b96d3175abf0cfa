#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ecotone/scene.hpp"
#include "surface/river_segments.hpp"

namespace ecotone::detail::scene {

/// In seconds.
struct FadeClock {
  double now = 0;
  double duration = 0;

  [[nodiscard]] bool still_fading(double start) const { return now < start + duration; }
};

/// Follows a chunk's scattered items from build to build, so that they grow in and shrink away.
class Instances {
 public:
  /// Returns the instances of each of the recipe's scatters. `variants` is as in `SceneModels`.
  [[nodiscard]] std::vector<SceneScatter> update(const WorldView& world, Region chunk,
                                                 std::span<const surface::RiverSegment> rivers,
                                                 std::span<const std::vector<double>> variants,
                                                 const SceneOverlays& overlays, FadeClock clock);
  [[nodiscard]] bool any_shrinking() const { return any_shrinking_; }

 private:
  struct Tracked {
    ScatterItem item{};
    /// As in `SceneInstance`.
    int growth = 0;
    double fade_start = 0;
  };

  void track(const std::vector<ScatterItem>& items, FadeClock clock);

  /// Nothing before the first update, whose items do not grow in.
  std::optional<std::vector<Tracked>> tracked_;
  bool any_shrinking_ = false;
};

/// The instances of each of the `models` in a chunk.
[[nodiscard]] std::vector<SceneScatter> cell_instances(const WorldView& world, Region chunk,
                                                       std::span<const SceneCellModel> models,
                                                       const SceneOverlays& overlays);

/// Throws for a name that the recipe lacks, and for weights that cannot choose a variant.
void check_models(const Recipe& recipe, const SceneModels& models);

}  // namespace ecotone::detail::scene
