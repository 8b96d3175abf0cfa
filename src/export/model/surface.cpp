#include "export/model/surface.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "base/fail.hpp"
#include "export/covers.hpp"
#include "export/picture/picture.hpp"
#include "export/picture/relief.hpp"
#include "export/png_encoder.hpp"
#include "grid/clip.hpp"

namespace ecotone::detail::exporting::model {
namespace {

using picture::Vec;

constexpr picture::PictureFormat ground_texture{"ground texture", 4096, limits::model_texture_side,
                                                limits::picture_pixels, picture::Look::bare};
/// Larger regions get the next level, which keeps only shores and cliffs in full detail.
constexpr std::size_t most_finest_cells = std::size_t{128} * 128;
/// The cliffs' texture repeats after this many cells.
constexpr int rock_cells = 4;
constexpr int rock_pixels_per_cell = 64;

/// The materials of a triangle, in ascending order. All three corners list the same ones, so that
/// their weights can be interpolated.
using Palette = std::array<std::uint8_t, 4>;

Palette palette_of(const GroundMesh& mesh, std::span<const std::uint32_t> corners) {
  CoverTally<9> tally;
  for (const std::uint32_t corner : corners) tally.add(mesh.materials[corner], 1);
  const auto entries = tally.entries();
  std::ranges::sort(entries, {},
                    [](const auto& entry) { return std::pair(-entry.weight, entry.cover); });
  // Each corner's strongest material is kept. The strongest of the others fill the list.
  std::vector<std::uint8_t> kept;
  const auto keep = [&](std::uint8_t cover) {
    if (kept.size() < 4 && std::ranges::count(kept, cover) == 0) kept.push_back(cover);
  };
  for (const std::uint32_t corner : corners) keep(mesh.materials[corner].materials[0]);
  for (const auto& entry : entries) keep(entry.cover);
  std::ranges::sort(kept);
  Palette palette;
  for (std::size_t i = 0; i < palette.size(); ++i) palette[i] = kept[std::min(i, kept.size() - 1)];
  return palette;
}

Float4 weights_in(const Palette& palette, const MaterialMix& mix) {
  Float4 weights{};
  float sum = 0;
  for (std::size_t i = 0; i < mix.weights.size(); ++i) {
    const auto slot = std::ranges::find(palette, mix.materials[i]);
    if (slot == palette.end()) continue;
    weights[slot - palette.begin()] += mix.weights[i];
    sum += mix.weights[i];
  }
  for (float& weight : weights) weight /= sum;
  return weights;
}

/// The cliff triangles of a mesh, or all the others. A vertex is duplicated where its triangles
/// differ in their materials, or in the axis along which the cliff texture is projected.
struct Faces {
  struct Vertex {
    std::uint32_t source;
    Palette palette;
    bool faces_sideways;
  };

  Faces(const GroundMesh& mesh, bool cliffs, std::size_t materials) {
    std::unordered_map<std::uint64_t, std::uint32_t> known;
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
      const auto corners = std::span(mesh.indices).subspan(first, 3);
      if ((mesh.cliffs[corners[0]] != 0) != cliffs) continue;
      Palette palette{};
      for (std::size_t i = 0; i < palette.size() && materials > 0; ++i) {
        palette[i] = static_cast<std::uint8_t>(std::min(i, materials - 1));
      }
      if (materials > palette.size()) palette = palette_of(mesh, corners);
      float lean = 0;
      for (const std::uint32_t corner : corners) {
        lean += std::abs(mesh.normals[corner].x) - std::abs(mesh.normals[corner].z);
      }
      const bool sideways = cliffs && lean > 0;
      for (const std::uint32_t corner : corners) {
        const std::uint64_t key = std::uint64_t{std::bit_cast<std::uint32_t>(palette)} << 32 |
                                  corner << 1 | static_cast<unsigned>(sideways);
        const auto [entry, fresh] =
            known.try_emplace(key, static_cast<std::uint32_t>(vertices.size()));
        if (fresh) vertices.push_back({corner, palette, sideways});
        indices.push_back(entry->second);
      }
    }
  }

  template <class Make>
  [[nodiscard]] auto each(const Make& make) const {
    std::vector<decltype(make(Vertex{}))> all;
    all.reserve(vertices.size());
    for (const Vertex& vertex : vertices) all.push_back(make(vertex));
    return all;
  }

  std::vector<Vertex> vertices;
  std::vector<std::uint32_t> indices;
};

template <class Draw>
std::vector<std::byte> png_in_memory(int width, int height, const Draw& draw) {
  std::vector<std::byte> bytes;
  PngEncoder png([&](auto more) { bytes.insert(bytes.end(), more.begin(), more.end()); }, width,
                 height, PngEncoder::Pixels::rgb);
  draw([&](std::span<const Color> rows) { png.add_rows(rows); });
  return bytes;
}

std::vector<std::byte> cliff_texture(const MaterialInfo& material) {
  constexpr int side = rock_cells * rock_pixels_per_cell;
  std::vector<Color> pixels;
  for (const picture::PatternSample& sample : picture::sample_pattern(material.pattern, side)) {
    pixels.push_back(to_color(sample.on(picture::to_rgb(material.color))));
  }
  return png_in_memory(side, side, [&](const auto& sink) { sink(pixels); });
}

ExportOptions texture_options(const Grid& grid, Region region, const ExportOptions& options) {
  // The mesh reaches the centres of the next cells.
  return {.region = with_margin(grid, region, 1),
          .pixels_per_cell = options.pixels_per_cell,
          .progress = options.progress};
}

int mesh_level(Region region, const ExportOptions& options) {
  return options.mesh_level.value_or(region.area() <= most_finest_cells ? 0 : 1);
}

class SurfaceBuilder {
 public:
  /// Paints the ground's texture.
  SurfaceBuilder(Gltf& gltf, int parent, const WorldView& world, Region region,
                 const ExportOptions& options)
      : gltf_(gltf),
        world_(world),
        recipe_(world.recipe()),
        origin_(world.grid().position({region.x, region.y})),
        level_(mesh_level(region, options)),
        picture_(world, texture_options(world.grid(), region, options), ground_texture),
        root_(parent),
        ground_(gltf.add_node(parent, "Ground")) {
    const auto png = png_in_memory(picture_.width(), picture_.height(),
                                   [&](const auto& sink) { picture_.draw(world, sink); });
    ground_material_ = gltf.add_material("Ground", 1, gltf.add_texture("ground", png, false));
  }

  void add_ground(Region chunk) {
    const GroundMesh mesh =
        ground_mesh(world_, chunk, {.level = level_, .materials = !recipe_.materials().empty()});
    std::vector<tinygltf::Primitive> primitives;
    for (const bool cliffs : {false, true}) {
      const auto of_kind = [&](std::uint32_t index) { return (mesh.cliffs[index] != 0) == cliffs; };
      if (std::ranges::any_of(mesh.indices, of_kind))
        primitives.push_back(add_faces(mesh, cliffs, chunk));
    }
    add_piece(ground_, fmt::format("Ground {},{}", chunk.x, chunk.y), mesh.origin,
              std::move(primitives));
  }

  void add_water(Region chunk) {
    const WaterMesh mesh = water_mesh(world_, chunk);
    if (mesh.indices.empty()) return;
    if (water_ < 0) {
      water_ = gltf_.add_node(root_, "Water");
      water_material_ = gltf_.add_material("Water", 0.3, -1, true);
    }
    const picture::Rgb shallow = picture::to_rgb(recipe_.surface().shallow_color);
    const picture::Rgb deep = picture::to_rgb(recipe_.surface().deep_color);
    std::vector<Float4> colors;
    colors.reserve(mesh.depths.size());
    for (const float depth : mesh.depths) {
      const float share = picture::saturate(1.3F - 1.04F / (std::max(depth, 0.0F) + 0.8F));
      colors.push_back(
          linear(picture::mix(shallow, deep, share), 0.6F + 0.35F * picture::saturate(2 * share)));
    }
    tinygltf::Primitive primitive = gltf_.add_triangles(
        mesh.positions, std::vector(colors.size(), Vec3{0, 1, 0}), mesh.indices, water_material_);
    primitive.attributes["COLOR_0"] = gltf_.add_floats(colors);
    add_piece(water_, fmt::format("Water {},{}", chunk.x, chunk.y), mesh.origin, {primitive});
  }

 private:
  int cliff_material() {
    if (cliff_material_ >= 0) return cliff_material_;
    const int texture = gltf_.add_texture("cliff", cliff_texture(bare_rock_of(recipe_)), true);
    return cliff_material_ = gltf_.add_material("Cliff", 1, texture);
  }

  int wall_material() {
    if (wall_material_ < 0) wall_material_ = gltf_.add_material("Prism wall", 1);
    return wall_material_;
  }

  /// For each vertex, the colour of the cell on top of its wall. No two walls share a vertex.
  [[nodiscard]] std::vector<Float4> wall_colors(const GroundMesh& mesh, const Faces& faces,
                                                Region chunk) const {
    const Region cells = with_margin(world_.grid(), chunk, 1);
    const std::vector<MaterialInfo> covers = covers_of(recipe_);
    const std::vector<MaterialMix> mixes = read_cover_mixes(world_, cells);
    const picture::Layout& layout = picture_.layout();
    const picture::LocalCell first = layout.to_local({cells.x, cells.y});
    const Vec shift = picture::offset(layout.origin(), mesh.origin);
    const std::vector<picture::CellLevel> levels = picture::read_cell_levels(world_, cells);
    const auto index_at = [&](picture::LocalCell cell) {
      return std::clamp(cell.row - first.row, 0, cells.height - 1) * cells.width +
             std::clamp(cell.column - first.column, 0, cells.width - 1);
    };
    const auto position = [&](std::uint32_t k) { return mesh.positions[faces.vertices[k].source]; };
    std::vector<Float4> colors(faces.vertices.size());
    for (std::size_t k = 0; k < faces.indices.size(); k += 3) {
      const auto corners = std::span(faces.indices).subspan(k, 3);
      const Vec3 top =
          position(std::ranges::max(corners, {}, [&](std::uint32_t i) { return position(i).y; }));
      // At the map's rim, the nearest cell may not be the one that has the wall.
      const picture::LocalCell nearest = layout.nearest(shift + Vec{top.x, top.z});
      int index = index_at(nearest);
      for (const picture::Step& step : layout.steps(nearest)) {
        const int other = index_at(nearest + step);
        if (levels[index].height != top.y && levels[other].height == top.y) index = other;
      }
      const Color color = covers[mixes[index].materials[0]].color;
      for (const std::uint32_t corner : corners) colors[corner] = linear(picture::to_rgb(color));
    }
    return colors;
  }

  tinygltf::Primitive add_faces(const GroundMesh& mesh, bool cliffs, Region chunk) {
    const Faces faces(mesh, cliffs, recipe_.materials().size());
    const bool walls = cliffs && recipe_.surface().style == SurfaceStyle::prism;
    const bool rocky = cliffs && !walls;
    const int material = walls ? wall_material() : (rocky ? cliff_material() : ground_material_);
    tinygltf::Primitive primitive =
        gltf_.add_triangles(faces.each([&](auto vertex) { return mesh.positions[vertex.source]; }),
                            faces.each([&](auto vertex) { return mesh.normals[vertex.source]; }),
                            faces.indices, material);
    if (walls) primitive.attributes["COLOR_0"] = gltf_.add_floats(wall_colors(mesh, faces, chunk));
    const auto add_set = [&](int set, const auto& make) {
      return primitive.attributes[fmt::format("TEXCOORD_{}", set)] =
                 gltf_.add_floats(faces.each(make));
    };

    const picture::Layout& layout = picture_.layout();
    const Vec shift = picture::offset(layout.origin(), mesh.origin);
    primitive.attributes["TEXCOORD_0"] = add_set(1, [&](auto vertex) {
      const Vec3 at = mesh.positions[vertex.source];
      const Vec pixel = layout.to_pixel(shift + Vec{at.x, at.z});
      return Float2{pixel.x / static_cast<float>(picture_.width()),
                    pixel.y / static_cast<float>(picture_.height())};
    });
    if (rocky) {
      add_set(0, [&](auto vertex) {
        const Vec3 at = mesh.positions[vertex.source];
        const float along = vertex.faces_sideways ? shift.y + at.z : shift.x + at.x;
        return Float2{along / rock_cells, -at.y / rock_cells};
      });
    }
    if (mesh.materials.empty()) return primitive;
    // Godot joins sets 2 and 3 into CUSTOM0, and 4 and 5 into CUSTOM1.
    for (const int half : {0, 1}) {
      add_set(2 + half, [&](auto vertex) {
        const Float4 weights = weights_in(vertex.palette, mesh.materials[vertex.source]);
        return Float2{weights[2 * half], weights[2 * half + 1]};
      });
      add_set(4 + half, [&](auto vertex) {
        return Float2{static_cast<float>(vertex.palette[2 * half]),
                      static_cast<float>(vertex.palette[2 * half + 1])};
      });
    }
    return primitive;
  }

  void add_piece(int parent, const std::string& name, Point origin,
                 std::vector<tinygltf::Primitive> primitives) {
    const int node = gltf_.add_node(parent, name, gltf_.add_mesh(name, std::move(primitives)));
    gltf_.node(node).translation = {origin.x - origin_.x, 0, origin.y - origin_.y};
  }

  Gltf& gltf_;
  const WorldView& world_;
  Recipe recipe_;
  Point origin_;
  int level_;
  picture::Picture picture_;
  /// Indices into the glTF; -1 until needed.
  int root_;
  int ground_;
  int water_ = -1;
  int ground_material_ = -1;
  int cliff_material_ = -1;
  int wall_material_ = -1;
  int water_material_ = -1;
};

}  // namespace

void check_surface(const Request& request, Region region) {
  const auto& [recipe, file, options, world] = request;
  const Grid& grid = recipe.grid();
  picture::require_fit(grid, texture_options(grid, region, options), ground_texture);
  if (world == nullptr) return;
  const Region one_cell{region.x, region.y, 1, 1};
  static_cast<void>(ground_mesh(*world, one_cell, {.level = mesh_level(region, options)}));
}

void add_surface(Gltf& gltf, int parent, const WorldView& world, Region region,
                 std::span<const Region> chunks, const ExportOptions& options) {
  SurfaceBuilder builder(gltf, parent, world, region, options);
  for (double done = 0; const Region chunk : chunks) {
    builder.add_ground(chunk);
    builder.add_water(chunk);
    if (options.progress) options.progress("meshing", ++done / static_cast<double>(chunks.size()));
  }
}

}  // namespace ecotone::detail::exporting::model
