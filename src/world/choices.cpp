// Reads of biomes and classes: their members, tiles and data.
#include <algorithm>
#include <limits>
#include <variant>

#include "base/fail.hpp"
#include "base/float_mode.hpp"
#include "evaluate/reading.hpp"
#include "grid/cell_random.hpp"
#include "state/access.hpp"

namespace ecotone {

using namespace detail;
using namespace detail::evaluate;
using detail::recipe::biome_set;

namespace {

std::size_t set_of_class(const State& state, std::string_view name) {
  return index_of(state.spec().classes, "class", name) + 1;
}

/// Each class draws apart from the others, so that their tiles do not vary in step.
std::uint64_t tile_stream(const State& state, std::size_t set) {
  const std::uint64_t stream = hash_of(state.generator->seed, Draw::tile);
  return set == biome_set ? stream : hash_text(state.spec().classes[set - 1].name, stream);
}

std::uint32_t draw_tile(std::uint64_t stream, const BiomeInfo& member, Cell cell) {
  if (member.tiles.size() < 2) return 0;
  double total = 0;
  for (const TileInfo& tile : member.tiles) total += tile.weight;
  const double drawn = total * unit_float(cell_bits(stream, cell));
  double passed = 0;
  for (std::uint32_t i = 0; i < member.tiles.size(); ++i) {
    passed += member.tiles[i].weight;
    if (drawn < passed) return i;
  }
  return 0;
}

std::uint8_t member_at(const State& state, std::size_t set, Cell cell) {
  cell = checked_cell(state.spec().grid, cell);
  const StandardFloats floats;
  return Evaluator(state).choices(set, chunk_of(cell))->data()[index_in_chunk(cell)];
}

const std::string& tile_at(const State& state, std::size_t set, Cell cell) {
  cell = checked_cell(state.spec().grid, cell);
  const BiomeInfo& member = members_of(state.spec(), set)[member_at(state, set, cell)];
  const StandardFloats floats;
  if (member.tiles.empty()) return member.name;
  return member.tiles[draw_tile(tile_stream(state, set), member, state.spec().symmetry.first(cell))]
      .name;
}

void read_members(const State& state, std::size_t set, Region region, std::span<std::uint8_t> out) {
  read_planes(state, *state.plan, region, out,
              [&](Evaluator& evaluator, Chunk chunk, Keep /*keep*/) {
                return evaluator.choices(set, chunk);
              });
}

void read_member_tiles(const State& state, std::size_t set, Region region,
                       std::span<std::uint32_t> out) {
  const std::uint64_t stream = tile_stream(state, set);
  const std::vector<BiomeInfo>& members = members_of(state.spec(), set);
  read_planes(state, *state.plan, region, out,
              [&](Evaluator& evaluator, Chunk chunk, Keep /*keep*/) {
                const SharedPlane<std::uint8_t> chosen = evaluator.choices(set, chunk);
                auto tiles = new_plane<std::uint32_t>();
                for (std::size_t i = 0; i < chunk_cells; ++i)
                  tiles->data()[i] = draw_tile(stream, members[chosen->data()[i]],
                                               state.spec().symmetry.first(chunk.cell(i)));
                return tiles;
              });
}

/// Its call operators add the second value to the first.
struct DataSum {
  Data& sum;

  void operator()(Data::Table& table, const Data::Table& more) const {
    for (const auto& [key, value] : more) {
      const auto known = std::ranges::find(table, key, &Data::Table::value_type::first);
      if (known == table.end()) {
        table.emplace_back(key, value);
      } else {
        std::visit(DataSum{known->second}, known->second.value, value.value);
      }
    }
  }
  void operator()(Data::Array& list, const Data::Array& more) const {
    list.insert(list.end(), more.begin(), more.end());
  }
  void operator()(std::int64_t& a, const std::int64_t& b) const {
    using Whole = std::numeric_limits<std::int64_t>;
    if (b > 0 ? a <= Whole::max() - b : a >= Whole::min() - b) {
      a += b;
    } else {
      sum.value = static_cast<double>(a) + static_cast<double>(b);
    }
  }
  void operator()(std::int64_t& a, const double& b) const {
    sum.value = static_cast<double>(a) + b;
  }
  void operator()(double& a, const std::int64_t& b) const { a += static_cast<double>(b); }
  void operator()(double& a, const double& b) const { a += b; }
  void operator()(auto& /*earlier*/, const auto& later) const { sum.value = later; }
};

}  // namespace

Biome WorldView::biome(Cell cell) const {
  const auto now = state();
  return Access::biome(now->generator->recipe, member_at(*now, biome_set, cell));
}

Biome WorldView::class_of(std::string_view cell_class, Cell cell) const {
  const auto now = state();
  const std::size_t set = set_of_class(*now, cell_class);
  return Access::biome(now->generator->recipe, member_at(*now, set, cell), set);
}

const std::string& WorldView::tile(Cell cell) const { return tile_at(*state(), biome_set, cell); }

const std::string& WorldView::class_tile(std::string_view cell_class, Cell cell) const {
  const auto now = state();
  return tile_at(*now, set_of_class(*now, cell_class), cell);
}

void WorldView::read_biomes(Region region, std::span<std::uint8_t> out) const {
  read_members(*state(), biome_set, region, out);
}

std::vector<std::uint8_t> WorldView::read_class(std::string_view cell_class, Region region) const {
  const auto now = state();
  const std::size_t set = set_of_class(*now, cell_class);
  std::vector<std::uint8_t> out(checked_area(now->spec().grid, region));
  read_members(*now, set, region, out);
  return out;
}

void WorldView::read_tiles(Region region, std::span<std::uint32_t> out) const {
  read_member_tiles(*state(), biome_set, region, out);
}

std::vector<std::uint32_t> WorldView::read_class_tiles(std::string_view cell_class,
                                                       Region region) const {
  const auto now = state();
  const std::size_t set = set_of_class(*now, cell_class);
  std::vector<std::uint32_t> out(checked_area(now->spec().grid, region));
  read_member_tiles(*now, set, region, out);
  return out;
}

Data WorldView::data(Cell cell) const {
  const auto now = state();
  const StandardFloats floats;
  Data sum;
  for (std::size_t set = 0; set < choice_sets(now->spec()); ++set) {
    const Data& more = members_of(now->spec(), set)[member_at(*now, set, cell)].data;
    std::visit(DataSum{sum}, sum.value, more.value);
  }
  return sum;
}

}  // namespace ecotone
