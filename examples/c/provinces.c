/* Divides a map into provinces, and lists each one's neighbours.
 *
 *   cc provinces.c $(pkg-config --cflags --libs ecotone_c)
 */
#include <ecotone_setup.h>
#include <stdio.h>
#include <stdlib.h>

static void check(ecotone_status status) {
  if (status == ECOTONE_OK) return;
  fprintf(stderr, "%s\n", ecotone_error_message());
  exit(1);
}

static void print_province(const ecotone_provinces* provinces, ecotone_province province) {
  int32_t neighbours[5];
  size_t count = 0;
  check(ecotone_provinces_get_neighbours(provinces, province.id, neighbours, 5, &count));
  printf("province %d has %d cells around %d,%d, and borders", province.id,
         (int)province.cell_count, province.centre.x, province.centre.y);
  for (size_t i = 0; i < count; ++i) printf(" %d", neighbours[i]);
  printf("\n");
}

int main(void) {
  ecotone_recipe* recipe = NULL;
  ecotone_world* world = NULL;
  check(ecotone_recipe_parse("world.size = [30, 20]\nbiome.plain = {}", NULL, NULL, &recipe));
  check(ecotone_world_create(recipe, NULL, &world));

  ecotone_provinces* provinces = NULL;
  check(ecotone_find_provinces(world, "regions(6, 1)", &provinces));
  ecotone_province all[6];
  size_t count = 0;
  check(ecotone_provinces_get(provinces, all, 6, &count));
  for (size_t i = 0; i < count; ++i) print_province(provinces, all[i]);

  ecotone_provinces_free(provinces);
  ecotone_world_free(world);
  ecotone_recipe_free(recipe);
  return 0;
}
