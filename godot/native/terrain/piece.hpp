#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "binding/convert.hpp"
#include "ecotone/mesh.hpp"
#include "terrain/plants.hpp"
#include "terrain/river_field.hpp"

namespace ecotone::godot {

[[nodiscard]] Dictionary mesh_arrays(const GroundMesh& mesh);

/// What can be built again on its own. Each is a bit.
namespace part {
inline constexpr unsigned marks = 1;
inline constexpr unsigned paint = 2;
inline constexpr unsigned rivers = 4;
inline constexpr unsigned shape = 8;
inline constexpr unsigned scatter = 16;
inline constexpr unsigned colliders = 32;
inline constexpr unsigned all = 63;
}  // namespace part

/// `Parcel` in `piece.gd` has the same numbers.
enum class ParcelKind { texture, ground, water, scatter, collider, drop, error };

/// Something for the main thread to hand to the engine's servers.
struct Parcel {
  ParcelKind kind = ParcelKind::drop;
  /// The piece's first cell.
  Cell piece{};
  Dictionary contents{};
  /// Of a collider: its middle. Without one, the piece loses all of its colliders.
  std::optional<Point> middle{};
  /// Of ground or water.
  std::size_t vertices = 0;
  /// Of a texture: its materials' weights are new.
  bool repainted = false;
};

/// Writes the kind and the piece into the contents too, so that the main thread need not.
[[nodiscard]] Parcel make_parcel(ParcelKind kind, Cell piece, Dictionary contents);

/// What is drawn over the land. Empty names turn things off.
struct Overlays {
  std::string heat{};
  float heat_min = 0;
  float heat_max = 1;
  std::string territory{};
  /// Whose fog of war is shown.
  int viewer = nobody;
  /// As the map names them.
  std::vector<Cell> highlighted{};
};

struct BuildOrder {
  Snapshot world;
  std::shared_ptr<const Overlays> overlays;
  unsigned parts = 0;
  /// Of the mesh; negative for none.
  int level = -1;
  bool with_scatter = false;
  bool with_colliders = false;
  double now = 0;
  double fade_seconds = 0;
};

/// Builds the parts of one square of terrain. It remembers what it has sent, and sends nothing
/// twice.
class Piece {
 public:
  explicit Piece(Region region) : region_(region) {}

  [[nodiscard]] std::vector<Parcel> build(const BuildOrder& order);
  /// Some items are shrinking away: the scatter needs another build when they have gone.
  [[nodiscard]] bool has_dying_plants() const { return plants_.any_dying(); }

 private:
  void send(ParcelKind kind, Dictionary contents);
  void build_texture(const BuildOrder& order);
  // These three return whether their part of the texture has changed.
  bool build_marks(const BuildOrder& order);
  bool build_paint(const BuildOrder& order);
  bool build_rivers(const BuildOrder& order);
  void build_shape(const BuildOrder& order);
  void build_scatter(const BuildOrder& order);
  void build_colliders(const BuildOrder& order);

  Region region_;
  std::vector<Parcel> parcels_;
  std::vector<std::uint8_t> marks_;
  std::vector<std::uint8_t> paint_;
  /// What the paint fades from.
  std::vector<std::uint8_t> old_paint_;
  RiverField rivers_;
  Plants plants_;
  // Hashes, or 0 where nothing has been sent.
  std::size_t ground_ = 0;
  std::size_t water_ = 0;
  std::vector<std::size_t> scatters_;
  std::vector<std::size_t> colliders_;
};

}  // namespace ecotone::godot
