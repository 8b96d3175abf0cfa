/* Builds the terrain around a camera, as a loading screen would, and lists what there is to upload.
 *
 *   cc scene.c $(pkg-config --cflags --libs ecotone_c)
 */
#include <ecotone_scene.h>
#include <stdio.h>
#include <stdlib.h>

static void check(ecotone_status status) {
  if (status == ECOTONE_OK) return;
  fprintf(stderr, "%s\n", ecotone_error_message());
  exit(1);
}

static void upload(const ecotone_scene_buffers* buffers) {
  if (buffers->kind != ECOTONE_SCENE_GROUND) return;
  printf("chunk %d,%d: %lu triangles\n", buffers->chunk.x, buffers->chunk.y,
         (unsigned long)(buffers->index_count / 3));
}

static void take_updates(ecotone_scene* scene) {
  ecotone_scene_update* update = NULL;
  check(ecotone_scene_take(scene, 0, &update));
  while (update != NULL) {
    ecotone_scene_buffers buffers = {.struct_size = sizeof buffers};
    check(ecotone_scene_update_get(update, &buffers));
    upload(&buffers);
    ecotone_scene_update_free(update);
    check(ecotone_scene_take(scene, 0, &update));
  }
}

int main(void) {
  ecotone_recipe* recipe = NULL;
  check(ecotone_recipe_preset("living", NULL, &recipe));
  ecotone_world* world = NULL;
  check(ecotone_world_create(recipe, NULL, &world));

  const ecotone_scene_options no_threads = {.struct_size = sizeof no_threads, .has_threads = 1};
  ecotone_scene* scene = NULL;
  check(ecotone_scene_create(world, &no_threads, &scene));
  const ecotone_scene_view view = {.struct_size = sizeof view,
                                   .eye = {48, 40},
                                   .eye_height = 30,
                                   .focus = {48, 40},
                                   .view_distance = 10,
                                   .detail_distance = 56,
                                   .scatter_distance = 150};
  check(ecotone_scene_set_view(scene, &view, 0));
  for (ecotone_bool worked = 1; worked;) {
    check(ecotone_scene_work(scene, &worked));
    take_updates(scene);
  }

  ecotone_scene_free(scene);
  ecotone_world_free(world);
  ecotone_recipe_free(recipe);
  return 0;
}
