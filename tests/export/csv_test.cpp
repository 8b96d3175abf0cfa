#include <fmt/format.h>

#include <bit>
#include <cstdlib>
#include <fstream>

#include "ecotone/export.hpp"
#include "export/readers.hpp"

namespace ecotone::test {
namespace {

using Row = std::vector<std::string>;

class Csv : public ExportTest {
 protected:
  std::vector<Row> table(const WorldView& world, const ExportOptions& options = {}) {
    write_csv(world, folder / "map.csv", options);
    return read_csv(folder / "map.csv");
  }
};

void expect_same_bits(const std::string& text, float value) {
  EXPECT_EQ(std::bit_cast<std::uint32_t>(std::strtof(text.c_str(), nullptr)),
            std::bit_cast<std::uint32_t>(value))
      << text;
}

TEST_F(Csv, HoldsEveryValueOfEveryCellExactly) {
  const World world(Recipe::parse(R"(
    world.size = "infinite"
    noise.n.wavelength = 5
    fields = { tiny = "n * 1e-30", huge = "n * 1e30" }
    influence.water.base = "n"
    biome = { wet.when = "n > 0", dry = {} }
    material = { mud.weight = "1 + n", sand.weight = "1 - n" }
    surface.height = "n / 3"
  )"));
  const Region region{-67, 999'999'999, 70, 19};
  const std::vector<Row> rows = table(world, {.region = region});
  ASSERT_EQ(rows.size(), region.area() + 1);
  EXPECT_EQ(rows[0], (Row{"x", "y", "biome", "n", "tiny", "huge", "water", "height", "material_1",
                          "weight_1", "material_2", "weight_2", "material_3", "weight_3"}));
  for (std::size_t i = 0; i < region.area(); ++i) {
    const Row& row = rows[i + 1];
    const Cell cell = region.cell(i);
    ASSERT_EQ(row.size(), rows[0].size());
    ASSERT_EQ((Cell{std::stoi(row[0]), std::stoi(row[1])}), cell);
    EXPECT_EQ(row[2], world.biome(cell).name());
    for (std::size_t c = 3; c < 7; ++c) expect_same_bits(row[c], world.value(rows[0][c], cell));
    expect_same_bits(row[7], world.height(cell));
    const MaterialMix mix = world.materials(cell);
    for (std::size_t place = 0; place < 3; ++place) {
      EXPECT_EQ(row[8 + 2 * place], mix.materials[place] == 0 ? "mud" : "sand");
      expect_same_bits(row[9 + 2 * place], mix.weights[place]);
    }
  }
}

TEST_F(Csv, NamesStayText) {
  const World world(Recipe::parse(R"toml(
    world.size = [6, 1]
    biome."salt, \"flat\"".when = "x == 0"
    biome."=1+1".when = "x == 1"
    biome."@SUM(1,2)".when = "x == 2"
    biome."-low".when = "x == 3"
    biome."forêt 森".when = "x == 4"
    biome."half-dry" = {}
  )toml"));
  Row names;
  for (const Row& row : table(world)) names.push_back(row.at(2));
  EXPECT_EQ(names, (Row{"biome", "salt, \"flat\"", "'=1+1", "'@SUM(1,2)", "'-low", "forêt 森",
                        "half-dry"}));
}

TEST_F(Csv, AFieldNamedHeightGetsAColumnOfItsOwn) {
  const World world(Recipe::parse(R"(
    world.size = [1, 1]
    fields = { height = 2 }
    biome.plain = {}
    surface.height = "10 * height"
  )"));
  EXPECT_EQ(table(world), (std::vector<Row>{{"x", "y", "biome", "value.height", "height"},
                                            {"0", "0", "plain", "2", "20"}}));
}

TEST_F(Csv, RowsLongerThanOnePieceKeepTheirOrder) {
  std::string recipe = "world.size = 'infinite'\nbiome.plain = {}\n";
  for (int i = 0; i < 500; ++i) recipe += fmt::format("fields.f{} = 'x + y'\n", i);
  const Region region{-7, 3, 4200, 2};
  std::vector<double> progress;
  write_csv(World(Recipe::parse(recipe)), folder / "wide.csv",
            {.region = region,
             .progress = [&](std::string_view, double done) { progress.push_back(done); }});
  EXPECT_EQ(progress.size(), 4);
  EXPECT_EQ(progress.back(), 1);

  std::ifstream file(folder / "wide.csv");
  std::string line;
  std::getline(file, line);
  for (std::size_t i = 0; i < region.area(); ++i) {
    const Cell cell = region.cell(i);
    std::getline(file, line);
    ASSERT_TRUE(line.starts_with(fmt::format("{},{},plain,{},", cell.x, cell.y, cell.x + cell.y)));
  }
  EXPECT_FALSE(std::getline(file, line));
}

TEST_F(Csv, ABadRegionOrAFailureMidwayLeavesTheOldFile) {
  const World finite(Recipe::parse("world.size = [8, 8]\nbiome.plain = {}"));
  const World infinite(Recipe::parse("world.size = 'infinite'\nbiome.plain = {}"));
  const auto file = folder / "map.csv";
  std::ofstream(file) << "old";
  const auto refused = [&](const World& world, Region region, ErrorKind kind, const char* words) {
    expect_refusal(kind, words, [&] { write_csv(world, file, {.region = region}); });
  };
  expect_refusal(ErrorKind::argument, "needs a region", [&] { write_csv(infinite, file); });
  refused(finite, {4, 4, 5, 1}, ErrorKind::argument, "reaches off the 8 x 8 map");
  refused(finite, {0, 0, 0, 4}, ErrorKind::argument, "is empty");
  refused(infinite, {INT32_MAX, 0, 2, 1}, ErrorKind::argument, "past the last column");
  refused(infinite, {0, 0, 100'000, 100'000}, ErrorKind::limit, "limit");
  expect_refusal(ErrorKind::file, "stopped", [&] {
    write_csv(finite, file, {.progress = [](std::string_view, double) {
                throw Error(ErrorKind::file, "stopped");
              }});
  });
  EXPECT_EQ(read_bytes(file), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}), 1);
}

}  // namespace
}  // namespace ecotone::test
