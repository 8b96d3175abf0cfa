#include "ecotone/sight.hpp"

#include <fmt/format.h>

#include "harness.hpp"
#include "worlds.hpp"

namespace ecotone::bench {
namespace {

/// An army that marches along its rows, and turns round before it leaves the map.
class MarchingArmy {
 public:
  explicit MarchingArmy(const World& world) {
    std::mt19937 random(1);
    for (Viewer& viewer : viewers_) {
      viewer = {random_cell(world.grid(), random), 8};
      viewer.at.x %= world.grid().size().width - march;
    }
  }

  /// Every `stride`th unit takes a step.
  const std::vector<Viewer>& advance(std::size_t stride) {
    const std::int32_t way = turn_ / stride / march % 2 == 0 ? 1 : -1;
    for (std::size_t i = turn_++ % stride; i < viewers_.size(); i += stride)
      viewers_[i].at.x += way;
    return viewers_;
  }

 private:
  static constexpr std::int32_t march = 32;

  std::vector<Viewer> viewers_ = std::vector<Viewer>(500);
  std::size_t turn_ = 0;
};

void run_kept_views() {
  const Recipe recipe = resized(Recipe::preset("living"), {256, 256});
  World some(recipe, one_thread());
  World all(recipe, one_thread());
  MarchingArmy resting_army(some);
  MarchingArmy moving_army(all);
  print_faster("`reveal` for 500 viewers of radius 8 when a tenth move, against when all do",
               compare(timed([&] { reveal(some, 0, resting_army.advance(10)); }),
                       timed([&] { reveal(all, 0, moving_army.advance(1)); })));
}

void run_wide_views() {
  const World world(resized(Recipe::preset("living"), {600, 600}), one_thread());
  for (const float eye : {1.0F, 100.0F}) {
    const auto view = [&](double radius) {
      return timed([&world, radius, eye] {
        static_cast<void>(field_of_view(world, {{300, 300}, radius, {.eye_height = eye}}));
      });
    };
    print_cost(fmt::format("A field of view of radius 256 from a height of {}, against one of "
                           "radius 25, with a hundredth of the cells",
                           eye),
               compare(view(256), mean_of(150, view(25))));
  }
}

void run_sight(const Options& /*options*/) {
  run_kept_views();
  run_wide_views();
}

const Benchmark sight_benchmark("sight", run_sight);

}  // namespace
}  // namespace ecotone::bench
