/* Lays a road, claims a tile, and plans a march in turns.
 *
 *   cc board.c $(pkg-config --cflags --libs ecotone_c)
 */
#include <ecotone_board.h>
#include <stdio.h>
#include <stdlib.h>

static const char* const recipe_text =
    "world = { size = [16, 12], grid = 'hex' }\n"
    "biome.plain.data = { food = 2 }\n"
    "class.feature.forest = { when = 'x > 5', data = { food = -1 } }\n"
    "class.feature.none = {}\n"
    "edge.road = { shape = 'link', look = 'road' }\n"
    "influence.realm.owners = 2\n"
    "movement.infantry.cost = 'if(has_edge(road), 0.5, 1 + is(feature, forest))'\n";

static void check(ecotone_status status) {
  if (status == ECOTONE_OK) return;
  fprintf(stderr, "%s\n", ecotone_error_message());
  exit(1);
}

static void build(ecotone_world* world) {
  const ecotone_cell route[] = {{2, 4}, {8, 4}};
  const ecotone_event road = {.struct_size = sizeof road,
                              .type = ECOTONE_EVENT_LAY,
                              .name = "road",
                              .along = route,
                              .along_count = 2};
  const ecotone_event claim = {.struct_size = sizeof claim,
                               .type = ECOTONE_EVENT_CLAIM,
                               .name = "realm",
                               .at = {8, 4},
                               .owner = 1};
  check(ecotone_queue_event(world, &road, NULL, 0));
  check(ecotone_queue_event(world, &claim, NULL, 0));
  check(ecotone_step(world, 0, NULL));
}

static void print_tile(const ecotone_world* world, ecotone_cell cell) {
  ecotone_cell_data* table = NULL;
  ecotone_data food = {.struct_size = sizeof food};
  check(ecotone_get_cell_data(world, cell, &table));
  check(ecotone_cell_data_get(table, "food", &food));
  ecotone_cell_data_free(table);

  int32_t owner = ECOTONE_NOBODY;
  check(ecotone_get_cell_owner(world, "realm", cell, &owner));
  printf("%d,%d gives %g food to faction %d\n", cell.x, cell.y, food.number, owner);
}

static void march(const ecotone_world* world, ecotone_cell from, ecotone_cell to) {
  ecotone_pathfinder* infantry = NULL;
  check(ecotone_pathfinder_create("infantry", &infantry));
  const ecotone_turn_rules rules = {.struct_size = sizeof rules, .moves = 2};
  ecotone_turn_step steps[64];
  size_t count = 0;
  check(ecotone_find_turn_path(infantry, world, from, to, &rules, NULL, NULL, steps, 64, &count));
  for (size_t i = 1; i < count; ++i) {
    printf("turn %d: %d,%d\n", steps[i].turn, steps[i].cell.x, steps[i].cell.y);
  }
  ecotone_pathfinder_free(infantry);
}

int main(void) {
  ecotone_recipe* recipe = NULL;
  ecotone_world* world = NULL;
  check(ecotone_recipe_parse(recipe_text, NULL, NULL, &recipe));
  check(ecotone_world_create(recipe, NULL, &world));
  build(world);
  print_tile(world, (ecotone_cell){8, 4});
  march(world, (ecotone_cell){2, 4}, (ecotone_cell){10, 4});
  ecotone_world_free(world);
  ecotone_recipe_free(recipe);
  return 0;
}
