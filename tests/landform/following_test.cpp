// Each algorithm that follows its inputs must give the bits of a new run, after any change.
#include <gtest/gtest.h>

#include <functional>

#include "grid/small_grids.hpp"
#include "landform/terrain.hpp"

namespace ecotone::test {
namespace {

using detail::landform::Map;
using detail::landform::WholeMapResult;

/// One function, kept up to date through its follower.
class Followed {
 public:
  Followed(std::string_view name, const Grid& grid, const std::vector<MapValues>& inputs)
      : name_(name), grid_(grid), result_(afresh(maps_of(inputs))) {}

  /// Passes new planes only for the chunks that have changed, as a world does.
  void follow(const std::vector<MapValues>& values) {
    std::vector<Map> inputs = result_.follower->call.inputs;
    const std::vector<Map> fresh = maps_of(values);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      for (const std::size_t chunk : fresh[i].chunks_unlike(inputs[i])) {
        if (!detail::same_cells(fresh[i].plane(chunk), inputs[i].plane(chunk)))
          inputs[i].replace(chunk, fresh[i].plane(chunk));
      }
    }
    const WholeMapResult before = result_;
    const MapValues old_values = output(0);
    result_ = before.follower->follow(inputs, before.outputs);
    ASSERT_EQ(before.outputs[0].flattened(), old_values) << "an earlier result has changed";
    const WholeMapResult expected = afresh(fresh);
    for (std::size_t i = 0; i < expected.outputs.size(); ++i)
      ASSERT_EQ(output(i), expected.outputs[i].flattened()) << name_ << ", output " << i;
  }

  [[nodiscard]] MapValues output(std::size_t index) const {
    return result_.outputs[index].flattened();
  }

 private:
  [[nodiscard]] std::vector<Map> maps_of(const std::vector<MapValues>& inputs) const {
    std::vector<Map> maps;
    maps.reserve(inputs.size());
    for (const MapValues& input : inputs) maps.push_back(chunked(grid_, input));
    return maps;
  }
  [[nodiscard]] WholeMapResult afresh(std::vector<Map> inputs) const {
    return function_named(name_).algorithm({grid_, 5, &one_thread(), std::move(inputs), {}, true});
  }

  std::string_view name_;
  Grid grid_;
  WholeMapResult result_;
};

void paint(const Grid& grid, std::uint64_t key, MapValues& values,
           const std::function<float(float)>& change) {
  const Region map = grid.bounds();
  const Cell centre = map.cell(detail::hash_of(key, 1) % map.area());
  for (const Cell cell : grid.range(centre, static_cast<double>(detail::hash_of(key, 2) % 3)))
    values[map.index(cell)] = change(values[map.index(cell)]);
}

enum class Coast { none, fixed, moving };

/// Heights in whole `terraces`, if not 0, make many flats and ties.
void follow_random_strokes(const Grid& grid, Coast coast, float terraces, int strokes) {
  const auto seed = detail::hash_of(grid.shape(), grid.size().width, coast, terraces != 0);
  const auto stepped = [&](float value) {
    return terraces == 0 ? value : std::floor(value * terraces) / terraces + 0.0F;
  };
  MapValues ground = hills(grid, seed, 3);
  std::ranges::transform(ground, ground.begin(), stepped);
  MapValues sea = below(ground, coast == Coast::none ? -9 : -0.25F);
  // Rain of such different sizes makes a sum depend on its order.
  MapValues rain = map_of(grid, [](Cell cell) {
    return std::ldexp(random_of(cell.x, cell.y),
                      static_cast<int>(60 * random_of(cell.y, cell.x, 1)));
  });
  const auto height = [&] {
    MapValues result = ground;
    // A sea of one depth keeps its level, so the update is not replaced by a new run.
    for (float& value : result) value = coast == Coast::moving ? std::max(value, -0.3F) : value;
    return result;
  };
  if (coast == Coast::moving) sea = below(ground, -0.29F);

  Followed drainage("water_surface", grid, {height(), sea});
  Followed flow("water_flow", grid, {drainage.output(2), drainage.output(3), sea, rain});
  for (int stroke = 0; stroke < strokes; ++stroke) {
    const std::uint64_t key = detail::hash_of(seed, stroke);
    for (std::uint64_t part = 0; part <= key % 3; ++part) {
      const float amount = 0.6F * random_of(key, part) - 0.3F;
      paint(grid, key + part, ground,
            [&](float value) { return stepped(key % 5 == 0 ? amount : value + amount); });
    }
    if (stroke % 4 == 0) paint(grid, ~key, rain, [](float value) { return 0.3F - value; });
    if (coast == Coast::moving) sea = below(ground, -0.29F);
    if (coast == Coast::fixed && stroke % 7 == 0)
      paint(grid, key / 2, sea, [](float value) { return 1 - value; });
    SCOPED_TRACE(testing::Message()
                 << "stroke " << stroke << " on " << testing::PrintToString(grid));
    ASSERT_NO_FATAL_FAILURE(drainage.follow({height(), sea}));
    ASSERT_NO_FATAL_FAILURE(flow.follow({drainage.output(2), drainage.output(3), sea, rain}));
  }
}

TEST(Following, WaterEqualsANewRunAfterEveryStroke) {
  for (const Grid& grid : grids_of({{2, 70}, {4, 4}, {22, 18}})) {
    for (const Coast coast : {Coast::none, Coast::fixed, Coast::moving}) {
      for (const float terraces : {0.0F, 6.0F})
        ASSERT_NO_FATAL_FAILURE(follow_random_strokes(grid, coast, terraces, 25));
    }
  }
}

TEST(Following, WaterCrossesChunks) {
  for (const Grid& grid : grids_of({{70, 66}}))
    ASSERT_NO_FATAL_FAILURE(follow_random_strokes(grid, Coast::moving, 12, 25));
}

TEST(Following, AreasEqualANewRunAfterEveryStroke) {
  for (const Grid& grid : grids_of({{1, 70}, {8, 6}, {130, 66}})) {
    MapValues areas = below(hills(grid, 3, 9), 0);
    MapValues values = hills(grid, 4);
    Followed ids("area_id", grid, {areas});
    Followed sizes("area_size", grid, {areas});
    Followed sums("area_sum", grid, {values, areas});
    for (std::uint64_t stroke = 0; stroke < 20; ++stroke) {
      for (std::uint64_t part = 0; part <= stroke % 4 * 6; ++part) {
        paint(grid, 100 * stroke + part, stroke % 3 == 0 ? values : areas,
              [&](float /*value*/) { return static_cast<float>(stroke % 2); });
      }
      ASSERT_NO_FATAL_FAILURE(ids.follow({areas}));
      ASSERT_NO_FATAL_FAILURE(sizes.follow({areas}));
      ASSERT_NO_FATAL_FAILURE(sums.follow({values, areas}));
    }
  }
}

TEST(Following, ADamKeepsThePlanesOfOtherWatersheds) {
  // Rivers run down each column of chunks, between ridges on the chunks' borders.
  const Grid grid(GridShape::square, {192, 128}, Wrap::none);
  MapValues ground =
      map_of(grid, [](Cell cell) { return 0.1 * cell.y + std::abs(cell.x % 64 - 31.5); });
  const Map sea = chunked(grid, MapValues(ground.size()));
  const Map before = chunked(grid, ground);
  const WholeMapResult open =
      function_named("lake_depth").algorithm({grid, 1, &one_thread(), {before, sea}, {}, true});
  for (std::int32_t x = 90; x < 102; ++x) ground[grid.bounds().index({x, 20})] += 9;
  Map dammed = before;
  dammed.replace(1, chunked(grid, ground).plane(1));
  const WholeMapResult closed = open.follower->follow({dammed, sea}, open.outputs);
  // The lake reaches the next chunk upstream.
  EXPECT_EQ(closed.outputs[1].chunks_unlike(open.outputs[1]), (std::vector<std::size_t>{1, 4}));
  EXPECT_EQ(closed.outputs[2].chunks_unlike(open.outputs[2]), (std::vector<std::size_t>{1, 4}));
}

}  // namespace
}  // namespace ecotone::test
