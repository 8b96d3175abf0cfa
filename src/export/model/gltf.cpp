#include "export/model/gltf.hpp"

#include <bit>
#include <ostream>

#include "base/fail.hpp"
#include "ecotone/export.hpp"

namespace ecotone::detail::exporting::model {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's numbers are copied as they lie");

template <class Item>
int append(std::vector<Item>& items, Item item) {
  items.push_back(std::move(item));
  return static_cast<int>(items.size()) - 1;
}

class FileBuffer final : public std::streambuf {
 public:
  explicit FileBuffer(AtomicFile& file) : file_(file) {}

 private:
  std::streamsize xsputn(const char* bytes, std::streamsize count) override {
    file_.write(std::string_view(bytes, static_cast<std::size_t>(count)));
    return count;
  }

  AtomicFile& file_;
};

/// `base` to the power of 2.4, from 0.09 to 1. The last bits of `std::pow` differ between
/// platforms.
float srgb_power(double base) {
  const double square = base * base;
  double fifth_root = 1;
  for (int step = 0; step < 12; ++step) {
    const double fourth_power = fifth_root * fifth_root * fifth_root * fifth_root;
    fifth_root = (4 * fifth_root + square / fourth_power) / 5;
  }
  return static_cast<float>(square * fifth_root);
}

}  // namespace

Float4 linear(picture::Rgb color, float alpha) {
  const auto channel = [](float byte) {
    const float share = picture::saturate(byte / 255);
    return picture::saturate(share <= 0.04045F ? share / 12.92F
                                               : srgb_power((share + 0.055F) / 1.055F));
  };
  return {channel(color.r), channel(color.g), channel(color.b), alpha};
}

Gltf::Gltf() {
  model_.asset.generator = "Ecotone";
  model_.buffers.emplace_back();
  model_.defaultScene = append(model_.scenes, {});
}

int Gltf::add_view(std::span<const std::byte> bytes, int target) {
  std::vector<unsigned char>& data = model_.buffers[0].data;
  tinygltf::BufferView view;
  view.buffer = 0;
  view.byteOffset = (data.size() + 3) / 4 * 4;
  view.byteLength = bytes.size();
  view.target = target;
  if (view.byteOffset + bytes.size() > limits::model_bytes) {
    fail(ErrorKind::limit,
         "the model's meshes and textures are past the limit of {} GiB; export a smaller region",
         limits::model_bytes >> 30);
  }
  data.resize(view.byteOffset + bytes.size());
  std::memcpy(&data[view.byteOffset], bytes.data(), bytes.size());
  return append(model_.bufferViews, std::move(view));
}

int Gltf::add_accessor(std::span<const std::byte> bytes, std::size_t count, int component,
                       std::size_t components, int target) {
  static constexpr std::array types{TINYGLTF_TYPE_SCALAR, TINYGLTF_TYPE_VEC2, TINYGLTF_TYPE_VEC3,
                                    TINYGLTF_TYPE_VEC4};
  tinygltf::Accessor accessor;
  accessor.bufferView = add_view(bytes, target);
  accessor.componentType = component;
  accessor.count = count;
  accessor.type = types[components - 1];
  return append(model_.accessors, std::move(accessor));
}

tinygltf::Primitive Gltf::add_triangles(const std::vector<Vec3>& positions,
                                        const std::vector<Vec3>& normals,
                                        const std::vector<std::uint32_t>& indices, int material) {
  tinygltf::Primitive primitive;
  primitive.mode = TINYGLTF_MODE_TRIANGLES;
  primitive.material = material;
  primitive.attributes["POSITION"] = add_floats(positions);
  for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    const auto [least, most] = std::ranges::minmax(positions, {}, axis);
    model_.accessors.back().minValues.push_back(least.*axis);
    model_.accessors.back().maxValues.push_back(most.*axis);
  }
  primitive.attributes["NORMAL"] = add_floats(normals);
  const auto add_indices = [&](const auto& numbers, int component) {
    return add_accessor(std::as_bytes(std::span(numbers)), numbers.size(), component, 1,
                        TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER);
  };
  primitive.indices = positions.size() > std::numeric_limits<std::uint16_t>::max()
                          ? add_indices(indices, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT)
                          : add_indices(std::vector<std::uint16_t>(indices.begin(), indices.end()),
                                        TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT);
  return primitive;
}

int Gltf::add_texture(std::string name, std::span<const std::byte> png, bool repeats) {
  tinygltf::Image image;
  image.name = std::move(name);
  image.mimeType = "image/png";
  image.bufferView = add_view(png, 0);
  tinygltf::Sampler sampler;
  sampler.magFilter = TINYGLTF_TEXTURE_FILTER_LINEAR;
  sampler.minFilter = TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_LINEAR;
  sampler.wrapS = sampler.wrapT =
      repeats ? TINYGLTF_TEXTURE_WRAP_REPEAT : TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE;
  tinygltf::Texture texture;
  texture.source = append(model_.images, std::move(image));
  texture.sampler = append(model_.samplers, std::move(sampler));
  return append(model_.textures, std::move(texture));
}

int Gltf::add_material(std::string name, double roughness, int texture, bool blends) {
  tinygltf::Material material;
  material.name = std::move(name);
  material.emissiveFactor = {0, 0, 0};
  material.pbrMetallicRoughness.metallicFactor = 0;
  material.pbrMetallicRoughness.roughnessFactor = roughness;
  material.pbrMetallicRoughness.baseColorTexture.index = texture;
  if (blends) material.alphaMode = "BLEND";
  return append(model_.materials, std::move(material));
}

int Gltf::add_mesh(std::string name, std::vector<tinygltf::Primitive> primitives) {
  tinygltf::Mesh mesh;
  mesh.name = std::move(name);
  mesh.primitives = std::move(primitives);
  return append(model_.meshes, std::move(mesh));
}

int Gltf::add_node(int parent, std::string name, int mesh) {
  tinygltf::Node added;
  added.name = std::move(name);
  added.mesh = mesh;
  const int index = append(model_.nodes, std::move(added));
  (parent < 0 ? model_.scenes[0].nodes : node(parent).children).push_back(index);
  return index;
}

void Gltf::require_extension(const std::string& name) {
  if (std::ranges::count(model_.extensionsUsed, name) > 0) return;
  model_.extensionsUsed.push_back(name);
  model_.extensionsRequired.push_back(name);
}

void Gltf::write(AtomicFile& file) const {
  FileBuffer buffer(file);
  std::ostream stream(&buffer);
  // Lets the file's own exception propagate through the stream.
  stream.exceptions(std::ios::badbit);
  tinygltf::TinyGLTF writer;
  writer.SetImageWriter(nullptr, nullptr);
  writer.WriteGltfSceneToStream(&model_, stream, false, true);
}

}  // namespace ecotone::detail::exporting::model
