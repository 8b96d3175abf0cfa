#include "ecotone/paths.hpp"

#include <cmath>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "strategy/router.hpp"
#include "world/reading.hpp"

namespace ecotone {

using namespace detail;

namespace {

void require_cost(double cost, std::string_view what) {
  if (!(cost >= 0)) fail(ErrorKind::argument, "{} must be a number from 0 up, not {}", what, cost);
}

/// The chunks that hold the cells within a chunk's side of the box round some cells.
Tract chunks_around(const Grid& grid, std::span<const Cell> cells) {
  if (cells.empty()) return {grid, Region{}};
  const auto [west, east] = std::ranges::minmax(cells, {}, &Cell::x);
  const auto [north, south] = std::ranges::minmax(cells, {}, &Cell::y);
  constexpr std::int64_t margin = chunk_side;
  constexpr std::int64_t last = chunk_side - 1;
  return {grid, WideCell{(west.x - margin) & ~last, (north.y - margin) & ~last},
          WideCell{(east.x + margin) | last, (south.y + margin) | last}};
}

}  // namespace

class Pathfinder::Impl {
 public:
  explicit Impl(MovementInfo movement, bool in_recipe)
      : movement_(std::move(movement)), in_recipe_(in_recipe) {}

  /// A router that is up to date, for a search that starts from or ends on these cells.
  Router& router(const WorldView& view, std::span<const Cell> cells, const SearchOptions& options) {
    const Snapshot world = view.snapshot();
    const Grid grid = world.grid();
    for (const Cell cell : cells) static_cast<void>(checked_cell(grid, cell));
    require_cost(options.max_cost, "the highest cost");
    const Tract tract = options.within  ? Tract(grid, *options.within)
                        : grid.finite() ? Tract(grid, grid.bounds())
                                        : chunks_around(grid, cells);
    std::unique_ptr<Router>& kept =
        grid.finite() && tract.region() == grid.bounds() ? whole_map_ : last_part_;
    // Taken out meanwhile, so that a read that throws leaves no half-read router behind.
    std::unique_ptr<Router> router = std::move(kept);
    if (!router || router->tract() != tract || !router->follow(world)) {
      router = nullptr;
      router = std::make_unique<Router>(world, movement_in(world), tract);
    }
    kept = std::move(router);
    return *kept;
  }

 private:
  [[nodiscard]] MovementInfo movement_in(const Snapshot& world) const {
    if (!in_recipe_) return movement_;
    const Recipe recipe = world.recipe();
    if (recipe.movements().empty()) {
      fail(ErrorKind::argument, "unknown movement '{}'; the recipe has no [movement.NAME]",
           movement_.name);
    }
    return recipe.movements()[index_of(recipe.movements(), "movement", movement_.name)];
  }

  MovementInfo movement_;
  bool in_recipe_;
  std::unique_ptr<Router> whole_map_;
  std::unique_ptr<Router> last_part_;
};

struct FlowField::Impl : Flows {};

Pathfinder::Pathfinder(std::string movement)
    : impl_(std::make_unique<Impl>(MovementInfo{.name = std::move(movement)}, true)) {}
Pathfinder::Pathfinder(MovementInfo movement)
    : impl_(std::make_unique<Impl>(std::move(movement), false)) {}
Pathfinder::Pathfinder(Pathfinder&&) noexcept = default;
Pathfinder& Pathfinder::operator=(Pathfinder&&) noexcept = default;
Pathfinder::~Pathfinder() = default;

std::optional<Path> Pathfinder::path(const WorldView& world, Cell from, Cell to,
                                     const SearchOptions& options) {
  const StandardFloats floats;
  return impl_->router(world, std::array{from, to}, options).path(from, to, options);
}

std::vector<ReachedCell> Pathfinder::reach(const WorldView& world, Cell from, double budget,
                                           const SearchOptions& options) {
  const StandardFloats floats;
  require_cost(budget, "a budget");
  return impl_->router(world, {&from, 1}, options).reach(from, budget, options);
}

FlowField Pathfinder::flow_field(const WorldView& world, std::span<const Cell> goals,
                                 const SearchOptions& options) {
  const StandardFloats floats;
  return FlowField(std::make_shared<const FlowField::Impl>(
      FlowField::Impl{impl_->router(world, goals, options).flows(goals, options)}));
}

void Pathfinder::prepare(const WorldView& world) {
  const StandardFloats floats;
  impl_->router(world, {}, {}).prepare();
}

std::optional<Cell> FlowField::next(Cell from) const {
  const std::optional<std::size_t> index = impl_->tract.index(from);
  if (!index || impl_->next[*index] < 0) return std::nullopt;
  return impl_->tract.cell(impl_->next[*index]);
}

std::optional<double> FlowField::cost(Cell from) const {
  const std::optional<std::size_t> index = impl_->tract.index(from);
  if (!index || std::isinf(impl_->costs[*index])) return std::nullopt;
  return impl_->costs[*index];
}

Region FlowField::region() const { return impl_->tract.region(); }
std::span<const double> FlowField::costs() const { return impl_->costs; }

}  // namespace ecotone
