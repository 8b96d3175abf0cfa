#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "ecotone/names.hpp"

/// What a recipe declares, as plain data. `docs/recipes.md` describes each key. Formulas are kept
/// as text, which `WorldView::read_values` accepts.
namespace ecotone {

/// sRGB.
struct Color {
  std::uint8_t r = 0;
  std::uint8_t g = 0;
  std::uint8_t b = 0;

  friend bool operator==(Color, Color) = default;
};

/// The game's own values for a biome, as written in its `data`. Dates and times become text.
struct Data {
  using Array = std::vector<Data>;
  using Table = std::vector<std::pair<std::string, Data>>;

  std::variant<Table, Array, bool, std::int64_t, double, std::string> value{};

  /// The entry of a table, or null.
  [[nodiscard]] const Data* find(const std::string& key) const;
};

/// The value of one recipe key; `std::monostate` if it is not set. Formulas and the words of enums
/// are text, and tables are `Data`.
using KeyValue = std::variant<std::monostate, bool, std::int64_t, double, std::string, Color, Data>;
using KeyValues = std::vector<std::pair<std::string, KeyValue>>;

struct ParamInfo {
  std::string name{};
  double value = 0;
};

/// One number for the whole world, from `[variables]`.
struct VariableInfo {
  std::string name{};
  /// If it reads `tick` or another variable, it drives the variable. If not, it is the value at the
  /// start, which `SetVariable` changes.
  std::string value = "0";
  /// `tick` is rounded down to a multiple of this.
  int every = 1;
};

struct TileInfo {
  std::string name{};
  double weight = 1;
};

struct BiomeInfo {
  std::string name{};
  double priority = 0;
  /// Empty for the fallback.
  std::string when{};
  /// Derived from the name if the recipe gives none.
  Color color{};
  std::vector<TileInfo> tiles{};
  Data data{};
  /// Any height difference along its border is drawn as a cliff.
  bool cliff = false;
};

/// A further named choice for each cell, from `[class.NAME.MEMBER]`. Its members follow the rules
/// of biomes, but have no `cliff`.
struct ClassInfo {
  std::string name{};
  /// In written order.
  std::vector<BiomeInfo> members{};
};

enum class EdgeShape {
  border,  ///< Along the side that two cells share.
  link,    ///< From centre to centre; on squares also diagonally.
};
template <>
inline constexpr auto enum_names<EdgeShape> = name_list("border", "link");

/// How a kind of edge is drawn.
enum class EdgeLook { line, road, wall, fence, river, none };
template <>
inline constexpr auto enum_names<EdgeLook> =
    name_list("line", "road", "wall", "fence", "river", "none");

/// Rivers that run along the sides of cells, from corner to corner.
struct DrainageInfo {
  std::string height{};
  /// The cells at which rivers end.
  std::string sea = "0";
  std::string rain = "1";
  /// The rain that must have gathered upstream. One cell gives as much as its `rain`.
  double flow = 6;
};

/// A kind of edge between neighbouring cells, from `[edge.NAME]`.
struct EdgeInfo {
  std::string name{};
  EdgeShape shape = EdgeShape::border;
  EdgeLook look = EdgeLook::line;
  Color color{};
  /// A step formula: the edge exists where it is true in either direction. May be empty.
  std::string when{};
  std::optional<DrainageInfo> drainage{};
  /// As a barrier to sight, above the higher of its cells. Without it, nobody sees over the edge.
  std::optional<float> height{};

  /// Whether the recipe makes such edges, as well as events.
  [[nodiscard]] bool has_rule() const { return !when.empty() || drainage.has_value(); }
};

/// The built-in look of a material, in pictures and default textures.
enum class Pattern { plain, grass, sand, dirt, mud, rock, snow, ice, forest, field };
template <>
inline constexpr auto enum_names<Pattern> =
    name_list("plain", "grass", "sand", "dirt", "mud", "rock", "snow", "ice", "forest", "field");

struct MaterialInfo {
  std::string name{};
  std::string weight = "0";
  Color color{};
  Pattern pattern = Pattern::plain;
};

/// The built-in look of scattered items, in pictures and default meshes. A `mountain` is drawn as
/// part of the ground.
enum class ScatterShape { tree, conifer, palm, dead_tree, bush, cactus, rock, mountain, house };
template <>
inline constexpr auto enum_names<ScatterShape> = name_list(
    "tree", "conifer", "palm", "dead_tree", "bush", "cactus", "rock", "mountain", "house");

struct ScatterInfo {
  std::string name{};
  std::string density = "0";
  ScatterShape shape = ScatterShape::tree;
  Color color{};
  float min_scale = 0.8F;
  float max_scale = 1.2F;
  /// A cell's first item stands at its centre, and is not turned.
  bool centered = false;
};

/// How cells are drawn. `docs/styles.md` shows each.
enum class SurfaceStyle {
  natural,  ///< A cell blends into its neighbours.
  board,    ///< A cell is level, shows its own materials, and blends only at its rim.
  prism,    ///< A cell is a flat top with straight walls, in one material.
};
template <>
inline constexpr auto enum_names<SurfaceStyle> = name_list("natural", "board", "prism");

/// Heights are in cells: a rise of 1 between neighbours is a slope of 45°.
struct SurfaceInfo {
  std::string height = "0";
  /// Water covers the ground wherever this is above `height`.
  std::string water_level = "0";
  Color shallow_color{0x4f, 0xa8, 0xb8};
  Color deep_color{0x1b, 0x3f, 0x6b};
  /// Neighbours whose heights differ by more than this meet in a cliff.
  std::optional<float> cliff_height{};
  /// The index of the material that cliffs show.
  std::optional<std::size_t> cliff_material{};
  /// The height of one terrace; 0 for smooth slopes.
  float terrace = 0;
  /// The width, in cells up to 1, of a river from this cell to the cell downstream; 0 for none.
  std::string river = "0";
  std::string downstream_x = "x";
  std::string downstream_y = "y";
  /// Cells where this is true have no scatter of any kind.
  std::string clear_scatter = "0";
  SurfaceStyle style = SurfaceStyle::natural;
  /// Where dry ground is drawn, if not at `height`. Paths, sight and level tools keep to `height`.
  std::string drawn_height{};
  /// How high the hill, or the mountain, on a cell stands above that. Both are only drawn:
  /// paths and sight do not read them. A scatter with the shape `mountain` also raises mountains.
  /// If `hills` is empty, a biome that is named "hills" has them.
  std::string hills{};
  std::string mountains = "0";
  /// Where a river is drawn shallow and stony.
  std::string ford = "0";
};

struct LayerInfo {
  std::string name{};
  std::string base = "0";
  float min = 0;
  float max = 1;
  double rise = 0.1;
  double fade = 0.1;
  double spread = 0;
  std::string resistance = "1";
  std::string blocked = "0";
  std::string feed = "0";
  int owners = 0;
  double claim = 0.1;
  int every = 1;
  /// The edges that influence cannot cross, as indices into `Recipe::edges()`.
  std::vector<std::size_t> barriers{};
};

enum class Falloff { constant, linear, quadratic, smooth };
template <>
inline constexpr auto enum_names<Falloff> = name_list("constant", "linear", "quadratic", "smooth");

struct Emission {
  /// An index into `Recipe::layers()`.
  std::size_t layer = 0;
  double amount = 0;
};

/// A kind of source, from `[source.NAME]`.
struct SourceInfo {
  std::string name{};
  double radius = 0;
  Falloff falloff = Falloff::linear;
  std::vector<Emission> emits{};
  /// While the source stands, no scatter does within this grid distance of its cells.
  std::optional<double> clears{};
};

/// How one kind of unit moves. Its formulas may use `from()` and `has_edge()`. `docs/movement.md`
/// describes it, `docs/strategy.md` sight, and `docs/starts.md` resources and starts.
struct MovementInfo {
  std::string name{};
  /// What a step into the cell costs.
  std::string cost = "1";
  std::string blocked = "0";
  bool blocked_by_cliffs = false;
  /// A step between two cells where `road` is true costs `road_cost` instead.
  std::string road = "0";
  std::string road_cost = "0.5";
  /// A step from dry ground into a cell where `river` is true costs `river_cost` more, unless it
  /// follows a road.
  std::string river = "0";
  std::string river_cost = "1";
  /// A step for which this is true uses up the unit's turn.
  std::string ends_turn = "0";
  /// The unit's radius in cells. Its centre keeps this far from all that blocks it.
  double clearance = 0;
  /// What a step into an unseen cell costs, in a search of a player's known view.
  double unseen_cost = 1;
};

/// Heights are measured from the ground, or from the water that covers it.
struct SightInfo {
  /// The height of what stands on a cell and hides what is behind it.
  std::string obstacle = "0";
  float eye_height = 0.5F;
  /// The edges that block sight, as indices into `Recipe::edges()`.
  std::vector<std::size_t> barriers{};
};

struct ResourceInfo {
  std::string name{};
  /// How likely a cell is to get one; never where this is 0 or less.
  std::string weight = "1";
  int count = 1;
  /// The minimum grid distance between two of this kind.
  double spacing = 1;
  /// The kind of source that stands on each, as an index into `Recipe::source_kinds()`.
  std::optional<std::size_t> source{};
  Color color{};
  /// In place of `count`: the fraction of the cells with a weight that get one.
  std::optional<double> share{};
  /// Every start has one within this grid distance.
  std::optional<double> near_starts{};
  /// If set, all of this kind lie where this formula has one value, of 0 or more.
  std::string one_region{};
  Data data{};
};

enum class Teammates { together, apart };
template <>
inline constexpr auto enum_names<Teammates> = name_list("together", "apart");

struct StartsInfo {
  /// Empty means on dry ground that some movement can enter.
  std::string where{};
  /// What a cell is worth. A start scores the mean within `radius`. Empty means 1 where a start
  /// may stand, and 0 elsewhere.
  std::string score{};
  int radius = 3;
  /// The worst start scores at least this fraction of the best.
  double fairness = 0.85;
  /// The minimum grid distance between two starts. By default it depends on the area per player.
  std::optional<double> spacing{};
  /// The minimum number of cells between a start and a border that does not wrap. By default, a
  /// tenth of the shorter side.
  std::optional<int> margin{};
  /// A movement by which all starts can reach each other, as an index into `Recipe::movements()`.
  std::optional<std::size_t> connected_by{};
  /// A new map must have fair starts for this many players, or it is made again.
  std::optional<int> players{};
  /// If set, the connected areas where this is true get starts in proportion to their total score.
  std::string landmasses{};
  /// At least this many starts, or all of them, stand where `coast` is true.
  int on_coast = 0;
  /// Empty means beside a cell that is under water.
  std::string coast{};
  /// The players are divided into this many teams of equal size. 0 means no teams.
  int teams = 0;
  Teammates teammates = Teammates::together;
};

}  // namespace ecotone
