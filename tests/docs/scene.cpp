#include "scene.hpp"

#include <cstdlib>
#include <fstream>

namespace fs = std::filesystem;

void Scene::SetUp() {
  std::string pattern = fs::temp_directory_path() / "ecotone-XXXXXX";
  ASSERT_NE(mkdtemp(pattern.data()), nullptr);
  folder_ = pattern;
  fs::current_path(folder_);
  fs::create_directory_symlink(ECOTONE_SOURCE_DIR "/examples", "examples");
  world.add_source("farm", from, {.id = "mill"});
}

void Scene::TearDown() {
  fs::current_path(folder_.parent_path());
  fs::remove_all(folder_);
}

void Scene::write(const std::string& name, const std::string& text) { std::ofstream(name) << text; }

void Scene::walk(const std::vector<ecotone::Cell>& cells, double cost) const {
  EXPECT_EQ(cells.front(), from);
  EXPECT_EQ(cells.back(), to);
  EXPECT_GT(cost, 0);
}

void Scene::highlight(ecotone::Cell cell) const { EXPECT_TRUE(world.grid().wrapped(cell)); }
