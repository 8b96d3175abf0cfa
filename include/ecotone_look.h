/* The built-in look, in C: placed scatter, its shapes, the ground's textures and faction colours.
 * The rules at the top of ecotone.h apply. docs/look.md is the manual. */
#ifndef ECOTONE_LOOK_H
#define ECOTONE_LOOK_H

#include "ecotone.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Owners past the last colour start again at the first. */
ECOTONE_API ecotone_status ecotone_get_faction_colors(ecotone_color* out, size_t capacity,
                                                      size_t* count);

typedef struct ecotone_placed_item {
  ecotone_scatter_item item;
  ecotone_point at;
  /** On the ground of mesh level 0. */
  float height;
  /** The scale along y. `item.scale` is the scale along x and z. */
  float vertical_scale;
  /** Multiplies the mesh's red, green and blue. */
  float tint[3];
  /** How much of the item's cell is snow or ice, from 0 to 1. */
  float snow;
} ecotone_placed_item;

/** The items that are drawn: those of ecotone_read_scatter, in its order, without any that are
 *  under water, on or beside a river, road, wall or fence, or on a cliff or a steep slope.
 *  Mountains are ground, and are not listed. */
ECOTONE_API ecotone_status ecotone_place_scatter(const ecotone_world* world, ecotone_region region,
                                                 ecotone_placed_item* out, size_t capacity,
                                                 size_t* count);

/** The chunks for which ecotone_place_scatter may differ. */
ECOTONE_API ecotone_status ecotone_changes_get_stale_placed_scatter(const ecotone_changes* changes,
                                                                    ecotone_region* out,
                                                                    size_t capacity, size_t* count);

typedef struct ecotone_scatter_vertex {
  ecotone_vec3 position, normal;
  ecotone_color color;
} ecotone_scatter_vertex;

/** The built-in mesh of one of the recipe's scatters, in cells. It stands on the origin. */
ECOTONE_API ecotone_status ecotone_get_scatter_vertices(const ecotone_recipe* recipe,
                                                        int32_t scatter,
                                                        ecotone_scatter_vertex* out,
                                                        size_t capacity, size_t* count);
/** Its triangles. `distant` chooses the simpler version; `clockwise` is as in a mesh's options. */
ECOTONE_API ecotone_status ecotone_get_scatter_indices(const ecotone_recipe* recipe,
                                                       int32_t scatter, ecotone_bool distant,
                                                       ecotone_bool clockwise, uint32_t* out,
                                                       size_t capacity, size_t* count);

/** The walls, fences and bridges of a region, measured from the centre of its first cell. Regions
 *  that tile the map give each piece once. */
ECOTONE_API ecotone_status ecotone_get_structure_vertices(const ecotone_world* world,
                                                          ecotone_region region,
                                                          ecotone_scatter_vertex* out,
                                                          size_t capacity, size_t* count);
/** Their triangles. `clockwise` is as in a mesh's options. */
ECOTONE_API ecotone_status ecotone_get_structure_indices(const ecotone_world* world,
                                                         ecotone_region region,
                                                         ecotone_bool clockwise, uint32_t* out,
                                                         size_t capacity, size_t* count);

/** The material that the built-in look shows most at a point, for footsteps and dust. It is -1 past
 *  the rim, if the recipe has no materials, or on bare rock without a `cliff_material`. */
ECOTONE_API ecotone_status ecotone_get_material_at(const ecotone_world* world, ecotone_point point,
                                                   int32_t* material);

/** Draws the built-in RGBA textures of one of the recipe's materials, `side` texels square (1 to
 *  4,096). Each of the two buffers holds `capacity` bytes, and needs 4 * side * side. */
ECOTONE_API ecotone_status ecotone_get_material_textures(const ecotone_recipe* recipe,
                                                         int32_t material, int32_t side,
                                                         uint8_t* albedo, uint8_t* normal,
                                                         size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
