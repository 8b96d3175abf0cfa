#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ecotone/event.hpp"
#include "ecotone/grid.hpp"
#include "ecotone/recipe.hpp"
#include "ecotone/runtime.hpp"

namespace ecotone {

namespace detail::state {
struct State;
class EventQueue;
class Fog;
}  // namespace detail::state

/// A cell's three strongest materials, strongest first. Weights sum to 1. If the recipe has fewer,
/// the spare places repeat the first with no weight; if it has none, all is zero.
struct MaterialMix {
  std::array<std::uint8_t, 3> materials{};
  std::array<float, 3> weights{};

  friend bool operator==(const MaterialMix&, const MaterialMix&) = default;
};

struct ScatterItem {
  /// In the coordinates of the region that was read, so it may lie past a wrapped border.
  Cell cell{};
  /// An index into `Recipe::scatters()`.
  std::uint8_t scatter = 0;
  /// Numbers this scatter's items in this cell. The item in a slot never moves, turns or resizes.
  std::uint8_t slot = 0;
  /// From the cell's centre, always inside the cell.
  float offset_x = 0;
  float offset_y = 0;
  /// Radians, in [0, 2π).
  float rotation = 0;
  float scale = 1;

  friend bool operator==(const ScatterItem&, const ScatterItem&) = default;
};

/// What a source adds to one layer's target at one cell.
struct SourceShare {
  std::string id{};
  std::string kind{};
  std::string layer{};
  int owner = nobody;
  double amount = 0;
};

/// A stretch of border along cell edges. It runs clockwise on the map around its owner's land.
struct Border {
  int owner = nobody;
  std::vector<Point> points{};
  /// The last point joins the first. Borders are open where the region cuts them.
  bool closed = false;
};

/// A step formula's values over a region.
struct StepValues {
  /// `Grid::directions()`, or 1 if the formula reads only the cell entered.
  int directions = 1;
  /// One array over the region for each direction. Steps from off the map have no meaning.
  std::vector<float> values{};

  /// For the step into the region's cell `index`, from its neighbour in that direction.
  [[nodiscard]] float into(std::size_t index, int direction) const {
    const std::size_t cells = values.size() / static_cast<std::size_t>(directions);
    return values[(directions > 1 ? static_cast<std::size_t>(direction) * cells : 0) + index];
  }
};

/// What a player knows of a cell.
enum class Visibility : std::uint8_t { unseen, explored, visible };

class Snapshot;

/// Everything that can be read from a world. Any number of threads may read at once, also during
/// a step: each call sees one whole tick. To see the same tick in several calls, read a `Snapshot`.
///
/// Cells and regions may lie past a wrapped border; past an open one they are an error. A `formula`
/// is a value's name, or any formula over the recipe's names, such as `civilization - 2 * decay`.
class WorldView {
 public:
  virtual ~WorldView() = default;

  /// An unchanging view of this moment. It costs the same whatever the world's size.
  [[nodiscard]] virtual Snapshot snapshot() const = 0;

  [[nodiscard]] Recipe recipe() const;
  [[nodiscard]] Grid grid() const;
  [[nodiscard]] std::uint64_t seed() const;
  /// How many maps were made from the seed until one met the recipe's requirements; at least 1.
  [[nodiscard]] int tries() const;
  [[nodiscard]] std::uint64_t tick() const;
  /// The instruction set in use.
  [[nodiscard]] Simd simd() const;
  [[nodiscard]] std::shared_ptr<Executor> executor() const;

  /// The value of one of the recipe's `[variables]` at this tick.
  [[nodiscard]] float variable(std::string_view name) const;

  [[nodiscard]] float value(std::string_view formula, Cell cell) const;
  [[nodiscard]] Biome biome(Cell cell) const;
  [[nodiscard]] float height(Cell cell) const;
  [[nodiscard]] MaterialMix materials(Cell cell) const;
  /// One of the biome's tiles, drawn by weight and stable for the cell; else the biome's name.
  [[nodiscard]] const std::string& tile(Cell cell) const;

  /// The cell's member of a class, such as "forest" of the class "feature".
  [[nodiscard]] Biome class_of(std::string_view cell_class, Cell cell) const;
  /// As `tile`, for that member.
  [[nodiscard]] const std::string& class_tile(std::string_view cell_class, Cell cell) const;
  /// Indices into the class's `members`.
  [[nodiscard]] std::vector<std::uint8_t> read_class(std::string_view cell_class,
                                                     Region region) const;
  [[nodiscard]] std::vector<std::uint32_t> read_class_tiles(std::string_view cell_class,
                                                            Region region) const;
  /// The `data` of the cell's biome, then of its classes in written order, as one table. Numbers
  /// are added, lists joined and tables merged. Any other value replaces the one before.
  [[nodiscard]] Data data(Cell cell) const;

  /// Throws unless the cells are neighbours. A diagonal step on squares meets a border that lies on
  /// either way round.
  [[nodiscard]] bool has_edge(std::string_view kind, Cell from, Cell to) const;
  /// The edges that have a cell in the region, each once, with wrapped cells.
  [[nodiscard]] std::vector<Edge> edges(std::string_view kind, Region region) const;
  /// For each cell, bit `d` is set if it has an edge to `Grid::neighbour(cell, d)`.
  [[nodiscard]] std::vector<std::uint8_t> read_edge_masks(std::string_view kind,
                                                          Region region) const;
  /// A formula that may use `from()` and `has_edge()`, for the step between two neighbours.
  [[nodiscard]] float step_value(std::string_view formula, Cell from, Cell to) const;
  [[nodiscard]] StepValues read_steps(std::string_view formula, Region region) const;

  /// `out` must hold exactly the region's cells.
  void read_values(std::string_view formula, Region region, std::span<float> out) const;
  void read_biomes(Region region, std::span<std::uint8_t> out) const;
  void read_heights(Region region, std::span<float> out) const;
  void read_materials(Region region, std::span<MaterialMix> out) const;
  /// Indices into the `tiles` of each cell's biome; 0 where it has none.
  void read_tiles(Region region, std::span<std::uint32_t> out) const;

  [[nodiscard]] std::vector<float> read_values(std::string_view formula, Region region) const;
  [[nodiscard]] std::vector<std::uint8_t> read_biomes(Region region) const;
  [[nodiscard]] std::vector<float> read_heights(Region region) const;
  [[nodiscard]] std::vector<MaterialMix> read_materials(Region region) const;
  /// Every item that the densities give, by scatter, then row by row. `place_scatter` in `look.hpp`
  /// lists those that are drawn, and where they stand.
  [[nodiscard]] std::vector<ScatterItem> read_scatter(Region region) const;

  /// A hash of the region's biomes, classes, edges, named values, heights and materials.
  [[nodiscard]] std::uint64_t hash(Region region, const Progress& progress = {}) const;
  /// A hash of all that decides the world's future. Its cost is proportional to what has changed
  /// since the last call.
  [[nodiscard]] std::uint64_t state_hash() const;

  /// Sources are listed by id, as the events that would add them. Queued events are not in them.
  [[nodiscard]] std::vector<AddSource> sources() const;
  [[nodiscard]] std::optional<AddSource> source(std::string_view id) const;
  /// The sources that have any cell within this grid distance.
  [[nodiscard]] std::vector<AddSource> sources_near(Cell centre, double radius) const;
  [[nodiscard]] std::vector<SourceShare> sources_reaching(Cell cell) const;
  /// Events that have not applied yet, in the order that they will.
  [[nodiscard]] std::vector<TimedEvent> queued_events() const;

  [[nodiscard]] int owner(std::string_view layer, Cell cell) const;
  /// The owner that a `Claim` gave the cell, which may be `nobody`; nothing if it is not claimed.
  [[nodiscard]] std::optional<int> claim(std::string_view layer, Cell cell) const;
  [[nodiscard]] std::vector<int> read_owners(std::string_view layer, Region region) const;
  /// All cells of one owner, row by row.
  [[nodiscard]] std::vector<Cell> territory(std::string_view layer, int owner) const;
  [[nodiscard]] std::vector<Border> borders(std::string_view layer, Region region) const;

  /// The fog of war of a player, numbered from 0.
  [[nodiscard]] Visibility visibility(int player, Cell cell) const;
  [[nodiscard]] std::vector<Visibility> read_fog(int player, Region region) const;
  /// The world as a player knows it: visible cells as they are, explored cells as they were last
  /// seen, and unseen cells as they were generated. `docs/fog.md` says what it can be used for.
  [[nodiscard]] Snapshot known_view(int player) const;
  /// The player whose `known_view` this is; nothing for the true world.
  [[nodiscard]] std::optional<int> known_by() const;

 protected:
  WorldView() = default;
  WorldView(const WorldView&) = default;
  WorldView(WorldView&&) = default;
  WorldView& operator=(const WorldView&) = default;
  WorldView& operator=(WorldView&&) = default;

 private:
  friend struct detail::Access;
  [[nodiscard]] virtual std::shared_ptr<const detail::state::State> state() const = 0;
};

/// A world at one moment. It shares memory with the world, may outlive it, and is cheap to copy.
class Snapshot final : public WorldView {
 public:
  [[nodiscard]] Snapshot snapshot() const override { return *this; }

 private:
  friend struct detail::Access;
  Snapshot(std::shared_ptr<const detail::state::State> state,
           std::shared_ptr<const detail::state::EventQueue> queue,
           std::shared_ptr<const detail::state::Fog> fog);
  [[nodiscard]] std::shared_ptr<const detail::state::State> state() const override {
    return state_;
  }

  std::shared_ptr<const detail::state::State> state_;
  std::shared_ptr<const detail::state::EventQueue> queue_;
  std::shared_ptr<const detail::state::Fog> fog_;
};

}  // namespace ecotone
