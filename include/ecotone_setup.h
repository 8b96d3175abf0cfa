/* Setting up a match, in C: how a map was made, its symmetry, starts in teams, and provinces. The
 * rules at the top of ecotone.h apply. docs/c-api.md is the manual. */
#ifndef ECOTONE_SETUP_H
#define ECOTONE_SETUP_H

#include "ecotone.h"

#ifdef __cplusplus
extern "C" {
#endif

/** How many maps were made from the seed until one met the recipe's requirements; at least 1. */
ECOTONE_API ecotone_status ecotone_get_tries(const ecotone_world* world, int32_t* tries);

/** The cell, then the cell that matches it in each other part of a symmetric map. The parts come in
 * the same order for every cell, so a cell on an axis is listed more than once. A cell that is out
 * of play gives an empty list. */
ECOTONE_API ecotone_status ecotone_recipe_get_symmetric_cells(const ecotone_recipe* recipe,
                                                              ecotone_cell cell, ecotone_cell* out,
                                                              size_t capacity, size_t* count);

typedef struct ecotone_team_start {
  ecotone_cell cell;
  float score;
  /** From 0, or ECOTONE_NOBODY if the recipe's [starts] has no teams. */
  int32_t team;
} ecotone_team_start;

/** The starts of ecotone_get_fair_starts, each with its team. They are sorted by team. */
ECOTONE_API ecotone_status ecotone_get_team_starts(const ecotone_world* world, int32_t players,
                                                   ecotone_team_start* out, size_t capacity);

/* ---- Provinces ---- */

/** The provinces of one moment. They do not follow later changes of the world. */
typedef struct ecotone_provinces ecotone_provinces;

/** All the cells where a formula has one number. */
typedef struct ecotone_province {
  int32_t id;
  /** The cell that is furthest from its border: a place for its capital or its label. */
  ecotone_cell centre;
  size_t cell_count;
} ecotone_province;

/** The provinces that a formula such as `regions(40, land)` numbers on a finite map. Values are
 * rounded down, and cells below 0 belong to none. */
ECOTONE_API ecotone_status ecotone_find_provinces(const ecotone_world* world, const char* formula,
                                                  ecotone_provinces** provinces);
ECOTONE_API void ecotone_provinces_free(const ecotone_provinces* provinces);

/** In the order of their ids, which may have gaps. */
ECOTONE_API ecotone_status ecotone_provinces_get(const ecotone_provinces* provinces,
                                                 ecotone_province* out, size_t capacity,
                                                 size_t* count);
/** The ids of the provinces that share a side of a cell with this one, in rising order. */
ECOTONE_API ecotone_status ecotone_provinces_get_neighbours(const ecotone_provinces* provinces,
                                                            int32_t id, int32_t* out,
                                                            size_t capacity, size_t* count);
/** Each point has `id` as its owner. Where the map wraps, an outline is cut into open lines. */
ECOTONE_API ecotone_status ecotone_provinces_get_outlines(const ecotone_provinces* provinces,
                                                          int32_t id, ecotone_border_point* out,
                                                          size_t capacity, size_t* count);

#ifdef __cplusplus
}
#endif

#endif
