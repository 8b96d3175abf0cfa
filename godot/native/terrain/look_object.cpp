#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "binding/class.hpp"
#include "ecotone/edges.hpp"
#include "ecotone/look.hpp"
#include "terrain/colors.hpp"

namespace ecotone::godot {
namespace {

struct LookObject : Object {
  static constexpr const char* godot_name = "EcotoneLook";
};

Color from_rgba(Rgba color) {
  const auto channel = [](float value) {
    return static_cast<std::uint8_t>(value > 0 ? std::lround(std::min(value, 1.0F) * 255) : 0);
  };
  return {channel(color.r), channel(color.g), channel(color.b)};
}

Dictionary make_scatter_mesh(ScatterShape shape, Rgba color) {
  const ScatterMesh mesh = scatter_mesh(shape, from_rgba(color), true);
  return {{"positions", mesh.positions},
          {"normals", mesh.normals},
          {"colors", to_rgba(mesh.colors)},
          {"indices", mesh.indices},
          {"far_indices", mesh.far_indices}};
}

Dictionary make_pattern_textures(Pattern pattern, Rgba color) {
  const int side = pattern == Pattern::plain ? 1 : 512;
  const PatternTextures textures = pattern_textures(pattern, from_rgba(color), side);
  return {{"width", side}, {"albedo", textures.albedo}, {"normal", textures.normal}};
}

std::vector<std::uint8_t> pack_normal_map(std::vector<std::uint8_t> rgba) {
  constexpr std::uint8_t roughness = 230;
  for (std::size_t k = 3; k < rgba.size(); k += 4) {
    rgba[k - 1] = roughness;
    rgba[k] = 255;
  }
  return rgba;
}

using Bytes = std::vector<std::uint8_t>;

void check_same_size(const Bytes& texture, const Bytes& map) {
  if (texture.size() != map.size() || texture.size() % 4 != 0)
    refuse("the two images must have four bytes for each pixel, and the same size");
}

Bytes pack_roughness(Bytes normal, const Bytes& map) {
  check_same_size(normal, map);
  for (std::size_t k = 0; k < normal.size(); k += 4) normal[k + 2] = map[k + 1];
  return normal;
}

Bytes pack_occlusion(Bytes albedo, const Bytes& map) {
  check_same_size(albedo, map);
  for (std::size_t k = 0; k < albedo.size(); k += 4) {
    // The map scales light, and the albedo is sRGB, which is about light's square root.
    const float shade = std::sqrt(map[k] / 255.0F);
    for (std::size_t i = k; i < k + 3; ++i)
      albedo[i] = static_cast<std::uint8_t>(std::lround(albedo[i] * shade));
  }
  return albedo;
}

const Declaration look_declaration([] {
  Class<LookObject> look("The built-in faction colours, scatter meshes and ground textures.");
  look.static_method("get_faction_colors()", "The default colour of each owner.",
                     [] { return to_rgba(faction_colors); });
  look.static_method("get_edge_width(look)", "How wide an edge with that look is drawn, in cells.",
                     [](EdgeLook edge_look) { return edge_style(edge_look).width; });
  look.static_method("make_scatter_mesh(shape, color)",
                     "The [code]positions[/code], [code]normals[/code], [code]colors[/code] and "
                     "[code]indices[/code] of a shape, and its simpler [code]far_indices[/code].",
                     &make_scatter_mesh);
  look.static_method("make_pattern_textures(pattern, color)",
                     "The RGBA bytes of a pattern's [code]albedo[/code] and [code]normal[/code] "
                     "textures, which are [code]width[/code] pixels square.",
                     &make_pattern_textures);
  look.static_method("pack_normal_map(rgba)",
                     "Gives an ordinary normal map the blue and alpha that the ground's shader "
                     "expects of the [code]normal[/code] texture.",
                     &pack_normal_map);
  look.static_method("pack_roughness(normal, map)",
                     "Copies the green of an RGBA roughness map into the blue of a "
                     "[code]normal[/code] texture of the same size.",
                     &pack_roughness);
  look.static_method("pack_occlusion(albedo, map)",
                     "Darkens an [code]albedo[/code] texture by the red of an RGBA occlusion map "
                     "of the same size.",
                     &pack_occlusion);
  look.static_method(
      "make_noise_texture()",
      "The RGBA [code]bytes[/code] and the [code]width[/code] of the shaders' noise.",
      [] { return Dictionary{{"width", noise_texture_side}, {"bytes", noise_texture()}}; });
});

}  // namespace
}  // namespace ecotone::godot
