#pragma once

#include <tiny_gltf.h>

#include <array>
#include <span>
#include <string>

#include "base/file.hpp"
#include "ecotone/mesh.hpp"
#include "export/picture/canvas.hpp"

/// A world as a glTF model.
namespace ecotone::detail::exporting::model {

using Float2 = std::array<float, 2>;
using Float4 = std::array<float, 4>;

/// A colour as glTF holds it: linear, with alpha.
[[nodiscard]] Float4 linear(picture::Rgb color, float alpha = 1);

/// Gathers the parts of a binary glTF. Each `add_` returns the new part's index.
class Gltf {
 public:
  Gltf();

  /// Items of two to four floats. Those that are not `for_vertices` are for instances.
  template <class Item>
  int add_floats(const std::vector<Item>& items, bool for_vertices = true) {
    return add_accessor(std::as_bytes(std::span(items)), items.size(),
                        TINYGLTF_COMPONENT_TYPE_FLOAT, sizeof(Item) / sizeof(float),
                        for_vertices ? TINYGLTF_TARGET_ARRAY_BUFFER : 0);
  }

  /// Triangles, to which the caller adds other attributes.
  tinygltf::Primitive add_triangles(const std::vector<Vec3>& positions,
                                    const std::vector<Vec3>& normals,
                                    const std::vector<std::uint32_t>& indices, int material);
  int add_texture(std::string name, std::span<const std::byte> png, bool repeats);
  /// A non-metallic material. With a `texture` of -1, its colour comes from the vertices.
  int add_material(std::string name, double roughness, int texture = -1, bool blends = false);
  int add_mesh(std::string name, std::vector<tinygltf::Primitive> primitives);
  /// A `parent` of -1 is the scene.
  int add_node(int parent, std::string name, int mesh = -1);

  [[nodiscard]] tinygltf::Node& node(int index) { return model_.nodes[index]; }
  /// Marks an extension as required to read the file.
  void require_extension(const std::string& name);

  void write(AtomicFile& file) const;

 private:
  int add_view(std::span<const std::byte> bytes, int target);
  int add_accessor(std::span<const std::byte> bytes, std::size_t count, int component,
                   std::size_t components, int target);

  tinygltf::Model model_;
};

}  // namespace ecotone::detail::exporting::model
