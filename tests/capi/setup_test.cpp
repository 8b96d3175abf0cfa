#include "ecotone_setup.h"

#include "twins.hpp"

namespace ecotone::test {
namespace {

const std::string level_ground = "world.size = [24, 16]\nbiome.plain = {}\nsurface.height = 1\n";

TEST(SetUp, ProvincesAreFoundByTheirIds) {
  const Twins twins(level_ground);
  // Stripes with the ids -2, 0, 2 and 4, so that no id is an index.
  const char* stripes = "2 * floor(x / 6) - 2";
  const auto found = made(ecotone_provinces_free, ecotone_find_provinces, twins.c, stripes);
  const std::vector<Province> expected = provinces(twins.cpp, stripes);
  EXPECT_ALIKE(listed<ecotone_province>(ecotone_provinces_get, found.get()), expected,
               ours.id == theirs.id && ours.cell_count == 96 && same(ours.centre, theirs.centre));
  EXPECT_THAT(listed<std::int32_t>(ecotone_provinces_get_neighbours, found.get(), 2),
              testing::ElementsAre(0, 4));

  std::vector<Point> outline = expected.at(1).outlines.at(0).points;
  outline.push_back(outline.front());
  EXPECT_ALIKE(listed<ecotone_border_point>(ecotone_provinces_get_outlines, found.get(), 2),
               outline, same(ours.position, theirs) && ours.owner == 2 && ours.border == 0);

  std::size_t count = 0;
  for (const int missing : {-2, 1, 5}) {
    EXPECT_EQ(ecotone_provinces_get_neighbours(found.get(), missing, nullptr, 0, &count),
              ECOTONE_ERROR_ARGUMENT);
    EXPECT_EQ(ecotone_error_message(), "there is no province " + std::to_string(missing));
  }
  ecotone_provinces* none = nullptr;
  EXPECT_EQ(ecotone_find_provinces(twins.c, "unknown", &none), ECOTONE_ERROR_TEXT);
}

TEST(SetUp, TriesCountTheMapsThatWereMade) {
  EXPECT_EQ(got<std::int32_t>(ecotone_get_tries, Twins(level_ground).c), 1);
  const Twins lucky(level_ground + "world.tries = 500\nrequire.luck = 'mean(random(1)) > 0.525'");
  EXPECT_GT(lucky.cpp.tries(), 1);
  EXPECT_EQ(got<std::int32_t>(ecotone_get_tries, lucky.c), lucky.cpp.tries());
}

TEST(SetUp, ARequirementThatNoMapMeetsIsNamed) {
  const std::string text = level_ground + "require.too_wide = 'highest(x) > 99'";
  const auto recipe =
      made(ecotone_recipe_free, ecotone_recipe_parse, text.c_str(), nullptr, nullptr);
  ecotone_world* world = nullptr;
  EXPECT_EQ(ecotone_world_create(recipe.get(), nullptr, &world), ECOTONE_ERROR_TEXT);
  EXPECT_THAT(ecotone_error_message(), testing::HasSubstr("'too_wide'"));
}

TEST(SetUp, SymmetricCellsBeginWithTheCell) {
  const Twins twins(level_ground + "world.grid = 'square'\nworld.symmetry = 'half-turn'");
  EXPECT_SAME(listed<ecotone_cell>(ecotone_recipe_get_symmetric_cells, twins.recipe.get(),
                                   ecotone_cell{2, 3}),
              (std::vector<Cell>{{2, 3}, {21, 12}}));
}

TEST(SetUp, StartsHaveTheirTeams) {
  const auto starts_of = [](const Twins& twins) {
    return filled<ecotone_team_start>(4, ecotone_get_team_starts, twins.c, 4);
  };
  const Twins teams(level_ground + "starts.teams = 2");
  EXPECT_ALIKE(starts_of(teams), fair_starts(teams.cpp, 4).cells,
               same(ours.cell, theirs.cell) && ours.score == theirs.score);
  EXPECT_ALIKE(starts_of(teams), (std::vector{0, 0, 1, 1}), ours.team == theirs);
  EXPECT_ALIKE(starts_of(Twins(level_ground)), std::vector<int>(4, ECOTONE_NOBODY),
               ours.team == theirs);
}

}  // namespace
}  // namespace ecotone::test
