// Prints the state hash of the world in a save or a recipe, or why there is none.
#include <cinttypes>
#include <cstdio>
#include <ecotone/error.hpp>
#include <ecotone/save.hpp>
#include <ecotone/world.hpp>
#include <exception>
#include <filesystem>

int main(int count, char** arguments) try {
  const std::filesystem::path file = arguments[count - 1];
  const ecotone::World world = file.extension() == ".toml"
                                   ? ecotone::World(ecotone::Recipe::load(file))
                                   : ecotone::load(file);
  std::printf("%016" PRIx64 "\n", world.state_hash());
} catch (const std::exception& error) {
  std::puts(error.what());
}
