// Builds a fortress, lets a hundred ticks pass, and shows what became of the land.

#include <ecotone/ecotone.hpp>
#include <ecotone/export.hpp>
#include <iostream>

int main() {
  try {
    ecotone::World world(ecotone::Recipe::preset("living"), {.seed = 7});
    world.add_source("fortress", {10, 12});
    for (const auto& change : world.step(100).biomes) {
      std::cout << change.cell.x << ',' << change.cell.y << " became " << change.to.name() << '\n';
    }
    std::cout << "state " << std::hex << world.state_hash() << '\n';
    ecotone::write_png(world, "fortress.png", {.region = ecotone::Region{0, 0, 24, 24}});
  } catch (const ecotone::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
