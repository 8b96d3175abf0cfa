#include "world/reading.hpp"

#include <limits>

#include "base/fail.hpp"
#include "base/float_mode.hpp"

namespace ecotone::detail {

Cell checked_cell(const Grid& grid, Cell cell) {
  if (const std::optional<Cell> on_map = grid.wrapped(cell)) return *on_map;
  fail(ErrorKind::argument, "the cell {},{} is off the {} x {} map", cell.x, cell.y,
       grid.size().width, grid.size().height);
}

std::size_t checked_area(const Grid& grid, Region region) {
  const auto refuse = [&](ErrorKind kind, const std::string& cause) {
    fail(kind, "the region {},{},{}x{} {}", region.x, region.y, region.width, region.height, cause);
  };
  if (region.width < 0 || region.height < 0) refuse(ErrorKind::argument, "has a negative size");
  if (std::int64_t{region.width} * region.height > limits::map_cells) {
    refuse(ErrorKind::limit, fmt::format("is past the limit of {} cells", limits::map_cells));
  }
  if (region.area() == 0) return 0;
  constexpr std::int32_t last = std::numeric_limits<std::int32_t>::max();
  if (region.x > last - (region.width - 1) || region.y > last - (region.height - 1)) {
    refuse(ErrorKind::argument, fmt::format("reaches past the last column or row, {}", last));
  }
  if (!grid.wrapped({region.x, region.y}) ||
      !grid.wrapped({region.x + (region.width - 1), region.y + (region.height - 1)})) {
    refuse(ErrorKind::argument,
           fmt::format("reaches off the {} x {} map", grid.size().width, grid.size().height));
  }
  return region.area();
}

void check_region(const Grid& grid, Region region, std::size_t size) {
  if (checked_area(grid, region) != size) {
    fail(ErrorKind::argument, "the array holds {} cells, but the region has {}", size,
         region.area());
  }
}

void read_term(const State& state, const Plan& plan, const Term& term, Region region,
               std::span<float> out) {
  read_planes(state, plan, region, out, [&](Evaluator& evaluator, Chunk chunk, Keep keep) {
    return evaluator.values(evaluator.node_for(term, chunk), chunk, keep);
  });
}

float read_term(const State& state, const Plan& plan, const Term& term, Cell cell) {
  const StandardFloats floats;
  const Chunk chunk = chunk_of(cell);
  Evaluator evaluator(state, plan);
  return evaluator.values(evaluator.node_for(term, chunk), chunk)->data()[index_in_chunk(cell)];
}

}  // namespace ecotone::detail
