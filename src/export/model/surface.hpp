#pragma once

#include "export/model/gltf.hpp"
#include "export/picture/picture.hpp"

namespace ecotone::detail::exporting::model {

/// Throws if the ground's texture would exceed its limits.
void check_ground_texture(const Grid& grid, Region region, const ExportOptions& options);

/// The ground, cliffs and water of a model.
class Surface {
 public:
  /// Checks the options, and does no long work. Positions are measured from `origin`.
  Surface(const WorldView& world, Region region, Point origin, const ExportOptions& options);

  /// Paints the ground's texture. Call it once, before `add_chunk`.
  void begin(Gltf& gltf, int parent);
  void add_chunk(Gltf& gltf, Region chunk);

 private:
  void add_ground(Gltf& gltf, Region chunk);
  void add_water(Gltf& gltf, Region chunk);
  [[nodiscard]] tinygltf::Primitive add_faces(Gltf& gltf, const GroundMesh& mesh, bool cliffs);
  [[nodiscard]] int cliff_material(Gltf& gltf);
  void add_piece(Gltf& gltf, int parent, const std::string& name, Point origin,
                 std::vector<tinygltf::Primitive> primitives) const;

  const WorldView& world_;
  Recipe recipe_;
  Point origin_;
  int level_;
  picture::Picture picture_;
  /// Indices into the glTF; -1 until needed.
  int root_ = -1;
  int ground_ = -1;
  int water_ = -1;
  int ground_material_ = -1;
  int cliff_material_ = -1;
  int water_material_ = -1;
};

}  // namespace ecotone::detail::exporting::model
