/* The part of Ecotone's C API that serves a renderer. It is in the same library as ecotone.h, and
 * follows the rules at the top of that header. docs/scene.md is its manual.
 */
#ifndef ECOTONE_SCENE_H
#define ECOTONE_SCENE_H

#include "ecotone.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Streaming ---- */

/** Decides which chunks of terrain are in range and which are stale, and builds them. */
typedef struct ecotone_scene ecotone_scene;

enum { ECOTONE_SCENE_CHUNK_SIDE = 32 };

typedef struct ecotone_scene_options {
  size_t struct_size;
  /** Front faces wind clockwise, as in Godot, and not as in glTF. */
  ecotone_bool clockwise;
  ecotone_bool has_threads;
  /** Up to 64; unless given, half the cores, from 1 to 4. With 0, call ecotone_scene_work. */
  size_t threads;
} ecotone_scene_options;

/** Distances are in cells, and are clamped to between 0, which turns the feature off, and 1,024. */
typedef struct ecotone_scene_view {
  size_t struct_size;
  ecotone_point eye;
  double eye_height;
  /** The ground that the camera looks at. */
  ecotone_point focus;
  /** From the focus. 256 suits most games. */
  double view_distance;
  /** From the eye. Meshes are finest within this, and coarsest past twice this. Try 56. */
  double detail_distance;
  /** From the eye. Try 150. */
  double scatter_distance;
  /** From the focus. */
  double collision_distance;
  /** How long the renderer takes to cross-fade materials and rivers, and to grow or shrink an
   * instance. */
  double fade_seconds;
  /** How long lakes and seas take to reach a new level, if the renderer applies `water_moves`. */
  double water_seconds;
} ecotone_scene_view;

/** Game state to write into the chunks' textures. A null name turns an overlay off. */
typedef struct ecotone_scene_overlays {
  size_t struct_size;
  /** A formula, and its values at the two ends of the heat map; 0 and 0 mean 0 and 1. */
  const char* heat;
  float heat_min, heat_max;
  /** A layer with owners. */
  const char* territory;
  ecotone_bool has_fog_player;
  int32_t fog_player;
  const ecotone_cell* highlighted;
  size_t highlighted_count;
  /** Draws explored land as it is now, and not as `fog_player` last saw it. */
  ecotone_bool show_live_land;
  /** Must be 0. */
  int32_t reserved;
} ecotone_scene_overlays;

ECOTONE_API ecotone_status ecotone_scene_create(const ecotone_world* world,
                                                const ecotone_scene_options* options,
                                                ecotone_scene** scene);
/** Waits for the chunks that its threads are building. */
ECOTONE_API void ecotone_scene_free(const ecotone_scene* scene);
/** Shows another moment, or another world with the same grid and number of scatters. */
ECOTONE_API ecotone_status ecotone_scene_set_world(ecotone_scene* scene,
                                                   const ecotone_world* world);
ECOTONE_API ecotone_status ecotone_scene_set_overlays(ecotone_scene* scene,
                                                      const ecotone_scene_overlays* overlays);
/** Call it every frame, with the real time since the start. */
ECOTONE_API ecotone_status ecotone_scene_set_view(ecotone_scene* scene,
                                                  const ecotone_scene_view* view, double seconds);
/** The time at which to draw `water_moves`, after ecotone_scene_set_view. It runs only while water
 * moves, and waits for meshes that you have not taken yet. */
ECOTONE_API ecotone_status ecotone_scene_get_water_clock(const ecotone_scene* scene,
                                                         double* seconds);
/** Does one background job on this thread, if one can be done now. */
ECOTONE_API ecotone_status ecotone_scene_work(ecotone_scene* scene, ecotone_bool* worked);
/** Whether everything in range is built, up to date and taken, and the water is at rest. */
ECOTONE_API ecotone_status ecotone_scene_is_idle(const ecotone_scene* scene, ecotone_bool* idle);

/* ---- Updates ---- */

/** Replaces the earlier update with the same chunk, kind and index. Empty buffers remove it. */
typedef struct ecotone_scene_update ecotone_scene_update;

enum {
  ECOTONE_SCENE_TEXTURE = 0,          /**< A chunk's first texture comes before its meshes. */
  ECOTONE_SCENE_GROUND = 1,           /**< positions, normals, uvs, indices */
  ECOTONE_SCENE_WATER = 2,            /**< positions, uvs, indices */
  ECOTONE_SCENE_SCATTER = 3,          /**< `index` is into ECOTONE_LIST_SCATTERS. */
  ECOTONE_SCENE_COLLIDER = 4,         /**< positions, indices. `index` numbers the chunk's. */
  ECOTONE_SCENE_REMOVE_COLLIDERS = 5, /**< Free all of the chunk's colliders. */
  ECOTONE_SCENE_REMOVE_CHUNK = 6,     /**< Free all that the chunk has, which may be nothing. */
  ECOTONE_SCENE_STRUCTURES = 7        /**< Walls and bridges: positions, normals, colors, indices */
};

typedef struct ecotone_scene_instance {
  /** The three rows of a 3 x 4 matrix. The last column is the position. */
  float transform[12];
  /** Multiplies the mesh's sRGB colour and alpha. */
  float tint[4];
  /** The share of its cell that is under snow. */
  float snow;
  /** From `fade_start`, in the scene's seconds: 1 grows, -1 shrinks, 0 stays full size. */
  float growth;
  double fade_start;
} ecotone_scene_instance;

/** A vertex of water rises at a steady speed, in the time of the water's clock. Draw it below its
 * position by the part of `rise` that is still to come. */
typedef struct ecotone_scene_water_move {
  double start;
  /** Above 0, unless `rise` is 0. */
  float seconds;
  /** Negative if it falls. */
  float rise;
} ecotone_scene_water_move;

/** What an update holds. Its pointers are valid until you free the update, and null if unused. */
typedef struct ecotone_scene_buffers {
  size_t struct_size;
  int32_t kind;
  int32_t index;
  /** The chunk's first cell, and that cell's centre, from which positions are measured. */
  ecotone_cell chunk;
  ecotone_point origin;

  const ecotone_vec3* positions;
  const ecotone_vec3* normals;
  /** Two for each vertex. */
  const float* uvs;
  size_t vertex_count;
  const uint32_t* indices;
  size_t index_count;

  const uint8_t* rgba;
  int32_t width, height;
  int32_t material_bits;
  ecotone_bool has_edges;
  ecotone_bool has_rivers;

  const ecotone_scene_instance* instances;
  size_t instance_count;
  /** For culling: the box around the instances' positions, and their largest scale. */
  ecotone_vec3 bounds_min, bounds_max;
  float max_scale;

  /** A cross-fade of the texture should start now, or some instance is growing or shrinking. */
  ecotone_bool fades;

  /** The texture also holds the rivers as they were before the last change. */
  ecotone_bool has_old_rivers;
  /** Two for each vertex of water that is rising or falling; null for a mesh at rest. */
  const ecotone_scene_water_move* water_moves;
  /** For each vertex of ground that has mountains: 0 at their foot, and about 1 at a summit. */
  const float* peaks;
  /** For each vertex of structures. */
  const ecotone_color* colors;
} ecotone_scene_buffers;

/** The next update for the renderer, or null if none waits. A mesh with more than `max_vertices`
 * stays first in the queue; 0 means no limit. Both functions report a build that has failed. */
ECOTONE_API ecotone_status ecotone_scene_take(ecotone_scene* scene, size_t max_vertices,
                                              ecotone_scene_update** update);
/** The same for physics. ECOTONE_SCENE_REMOVE_CHUNK may come from either function. */
ECOTONE_API ecotone_status ecotone_scene_take_collider(ecotone_scene* scene,
                                                       ecotone_scene_update** update);
/** Calls `receive` with each update that physics still lacks for its colliders within `radius`
 * cells (at most 64) of these points to match the latest world. It builds on this thread what is
 * not ready, and keeps those colliders for `seconds`. Either kind of removal may come too. Free
 * each update as usual. */
ECOTONE_API ecotone_status ecotone_scene_require_colliders(
    ecotone_scene* scene, const ecotone_point* points, size_t point_count, double radius,
    double seconds, void (*receive)(void* context, ecotone_scene_update* update), void* context);
/** Set the `struct_size` of `buffers` before the call. Nothing is copied. */
ECOTONE_API ecotone_status ecotone_scene_update_get(const ecotone_scene_update* update,
                                                    ecotone_scene_buffers* buffers);
ECOTONE_API void ecotone_scene_update_free(const ecotone_scene_update* update);

/* ---- Meshes that you stream yourself ---- */

/** Those of the `loaded` chunks whose meshes, made with these options, may have changed. Unlike
 * ecotone_get_stale_meshes it takes any changes, also those that reach a whole infinite world. */
ECOTONE_API ecotone_status ecotone_get_stale_meshes_among(
    const ecotone_world* world, const ecotone_changes* changes, const ecotone_region* loaded,
    size_t loaded_count, const ecotone_mesh_options* options, ecotone_region* out, size_t capacity,
    size_t* count);

#ifdef __cplusplus
}
#endif

#endif
