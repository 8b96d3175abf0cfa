#pragma once

#include "export/model/gltf.hpp"

namespace ecotone::detail::exporting::model {

/// The items that stand on a model.
class Scatter {
 public:
  /// Positions are measured from `origin`.
  Scatter(const WorldView& world, Point origin, bool gpu_instancing);

  /// Adds the items that stand on this region's mesh. Throws once there are too many.
  void gather(Region region);
  void add_to(Gltf& gltf, int parent) const;

 private:
  struct Instances {
    std::vector<Vec3> translations;
    std::vector<Float4> rotations;
    std::vector<Vec3> scales;
  };

  void add_kind(Gltf& gltf, int parent, std::size_t kind, int material) const;

  const WorldView& world_;
  Recipe recipe_;
  Point origin_;
  bool gpu_instancing_;
  std::vector<Instances> kinds_;
  std::size_t count_ = 0;
};

/// Throws if a model of these regions would have too many items.
void check_scatter_count(const WorldView& world, std::span<const Region> regions,
                         bool gpu_instancing);

}  // namespace ecotone::detail::exporting::model
