// What is derived from the table of keys, apart from the reader and the schema.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "recipe/keys.hpp"
#include "recipe/samples.hpp"

namespace ecotone::detail::samples {
namespace {

constexpr std::string_view strategy_keys = R"toml(blocked_by_cliffs = true
road = "beta > 0"
road_cost = 0.25
river = "beta < 0"
river_cost = 3
[sight]
obstacle = "beta"
eye_height = 0.7
[resource.iron]
weight = "land"
count = 4
spacing = 2.5
source = "fort"
color = "#123"
[starts]
where = "land"
score = "zeta"
radius = 2
fairness = 0.5
spacing = 0
margin = 0
connected_by = "foot"
)toml";

std::string with_strategy_keys() { return fmt::format("{}{}", everything, strategy_keys); }

Recipe full_recipe() {
  return Recipe::parse(
      with_strategy_keys() +
      "[variables]\nflood.value = 0\n[edge.wall]\n[class.cover]\nwood.when = 1\nbare = {}");
}

template <class T>
T member_of(const KeyValues& values, std::string_view name) {
  const auto found = std::ranges::find(values, name, &KeyValues::value_type::first);
  return std::get<T>(values.at(static_cast<std::size_t>(found - values.begin())).second);
}

TEST(Keys, KeepTheFingerprintsOfRelease01) {
  EXPECT_EQ(read(least).fingerprint, 0xeed2ed1613a1b746U);
  EXPECT_EQ(read(with_strategy_keys()).fingerprint, 0x74b973cdd71bb10cU);
}

TEST(Keys, EveryFormulaIsCheckedWhereItIsWritten) {
  const Recipe valid = full_recipe();
  int checked = 0;
  for (const recipe::SectionKind& kind : recipe::section_kinds()) {
    std::string table(kind.name);
    if (kind.shape == recipe::SectionShape::groups) table += ".cover";
    if (kind.names) table += "." + member_of<std::string>(valid.entries(kind.name).at(0), "name");
    if (kind.name == "require") table += ".any";
    for (const recipe::KeySpec& key : kind.keys) {
      if (key.type != recipe::KeyType::formula) continue;
      const std::string set = kind.holds_formulas() ? fmt::format("{}=zetta", table)
                                                    : fmt::format("{}.{}=zetta", table, key.name);
      const Error error = refusal_of([&] { (void)valid.with({set}); });
      EXPECT_EQ(error.where().file, "--set " + set);
      // A variable cannot read the noise 'zeta', so it gets no such hint.
      EXPECT_TRUE(
          says(error, kind.name == "variables" ? "unknown name 'zetta'" : "did you mean 'zeta'?"));
      ++checked;
    }
  }
  EXPECT_GE(checked, 23);
}

TEST(Keys, EntriesHaveTheMembersOfTheirStructs) {
  const Recipe full = full_recipe();
  const KeyValues layer = full.entries("influence").at(1);
  EXPECT_EQ(layer.size(), 14U);
  EXPECT_EQ(member_of<std::string>(layer, "name"), "power");
  EXPECT_EQ(member_of<double>(layer, "min"), -1);
  EXPECT_EQ(member_of<double>(layer, "max"), 2);
  EXPECT_EQ(member_of<std::int64_t>(layer, "owners"), 8);

  const KeyValues source = full.entries("source").at(0);
  EXPECT_EQ(member_of<std::string>(source, "falloff"), "smooth");
  EXPECT_EQ(std::get<double>(member_of<Data>(source, "emits").find("water")->value), -0.5);

  const KeyValues biome = full.entries("biome").at(0);
  EXPECT_EQ(member_of<Color>(biome, "color"), (Color{0x24, 0x50, 0x7a}));
  EXPECT_TRUE(member_of<bool>(biome, "cliff"));
  EXPECT_EQ(std::get<double>(member_of<Data>(biome, "tiles").find("wave")->value), 3);
  EXPECT_EQ(std::get<std::int64_t>(member_of<Data>(biome, "data").find("food")->value), 3);

  EXPECT_EQ(member_of<std::int64_t>(full.entries("surface").at(0), "cliff_material"), 1);
  const KeyValues plain = Recipe::parse(least).entries("surface").at(0);
  EXPECT_NO_THROW(member_of<std::monostate>(plain, "cliff_height"));
  EXPECT_EQ(full.entries("input").at(0).size(), 1U);
  EXPECT_TRUE(says(refusal_of([&] { (void)full.entries("biomes"); }), "did you mean 'biome'?"));
}

TEST(Keys, ScriptsSetThoseOfMovementsAndStarts) {
  using namespace std::string_literals;
  const Recipe full = full_recipe();
  const MovementInfo foot = movement_with(full.entries("movement").at(0));
  EXPECT_EQ(std::tie(foot.name, foot.cost, foot.blocked_by_cliffs, foot.river_cost),
            std::tuple("foot", "2", true, "3"));

  const StartsInfo starts = full.starts_with({{"radius", 5.0},
                                              {"spacing", std::int64_t{9}},
                                              {"margin", std::monostate()},
                                              {"where", ""s},
                                              {"connected_by", "foot"s}});
  EXPECT_EQ(std::tie(starts.radius, starts.spacing, starts.margin, starts.where, starts.score,
                     starts.connected_by),
            std::tuple(5, 9.0, std::nullopt, "", "zeta", 0U));

  for (const auto& [keys, cause] : std::vector<std::pair<KeyValues, const char*>>{
           {{{"raduis", 1.0}}, "did you mean 'radius'?"},
           {{{"radius", 1e10}}, "whole number"},
           {{{"radius", std::nan("")}}, "whole number"},
           {{{"radius", std::monostate()}}, "whole number"},
           {{{"fairness", "high"s}}, "'fairness' must be a number"},
           {{{"score", Data{}}}, "'score' must be text"},
           {{{"connected_by", "boat"s}}, "unknown movement 'boat'"},
       }) {
    const KeyValues& given = keys;
    EXPECT_TRUE(says(refusal_of([&] { (void)full.starts_with(given); }), cause));
  }
  EXPECT_TRUE(says(refusal_of([] { (void)movement_with({{"name", true}}); }), "'name'"));
}

}  // namespace
}  // namespace ecotone::detail::samples
