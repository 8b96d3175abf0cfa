/* Builds a fortress, lets a hundred ticks pass, and shows what became of the land.
 *
 *   cc fortress.c $(pkg-config --cflags --libs ecotone_c)
 */
#include <ecotone.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void check(ecotone_status status) {
  if (status == ECOTONE_OK) return;
  fprintf(stderr, "%s\n", ecotone_error_message());
  exit(1);
}

static void print_changes(const ecotone_recipe* recipe, const ecotone_changes* changes) {
  const char* names[255];
  size_t count = 0;
  check(ecotone_recipe_get_names(recipe, ECOTONE_LIST_BIOMES, names, 255, &count));

  check(ecotone_changes_get_biomes(changes, NULL, 0, &count));
  ecotone_biome_change* turned = calloc(count, sizeof *turned);
  check(ecotone_changes_get_biomes(changes, turned, count, &count));
  for (size_t i = 0; i < count; ++i) {
    printf("%d,%d became %s\n", turned[i].cell.x, turned[i].cell.y, names[turned[i].to]);
  }
  free(turned);
}

int main(void) {
  ecotone_recipe* recipe = NULL;
  check(ecotone_recipe_preset("living", NULL, &recipe));
  const ecotone_world_options options = {.struct_size = sizeof options, .has_seed = 1, .seed = 7};
  ecotone_world* world = NULL;
  check(ecotone_world_create(recipe, &options, &world));

  const ecotone_event build = {
      .struct_size = sizeof build, .type = ECOTONE_EVENT_ADD, .name = "fortress", .at = {10, 12}};
  check(ecotone_queue_event(world, &build, NULL, 0));
  ecotone_changes* changes = NULL;
  check(ecotone_step(world, 100, &changes));
  print_changes(recipe, changes);

  uint64_t hash = 0;
  check(ecotone_get_state_hash(world, &hash));
  printf("state %" PRIx64 "\n", hash);

  ecotone_changes_free(changes);
  ecotone_world_free(world);
  ecotone_recipe_free(recipe);
  return 0;
}
