/* The board, in C: edges, classes, claims, what a player knows, movement in turns and in real time,
 * and scatter as game objects. The rules at the top of ecotone.h apply, and the events are there.
 * docs/c-api.md is the manual. */
#ifndef ECOTONE_BOARD_H
#define ECOTONE_BOARD_H

#include "ecotone.h"
#include "ecotone_look.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Edges: roads, walls and rivers between cells ---- */

/** Hexes have the 6 directions of ecotone_grid_neighbours. Squares have 8, clockwise from east, and
 * the odd ones are diagonal. None is found past an open border, or if it is the same cell. */
ECOTONE_API ecotone_status ecotone_grid_neighbour(ecotone_grid grid, ecotone_cell cell,
                                                  int32_t direction, ecotone_cell* neighbour,
                                                  ecotone_bool* found);

enum {
  ECOTONE_EDGE_BORDER = 0, /**< Along the side that two cells share. */
  ECOTONE_EDGE_LINK = 1    /**< From centre to centre; on squares also diagonally. */
};
enum {
  ECOTONE_EDGE_LOOK_LINE = 0,
  ECOTONE_EDGE_LOOK_ROAD = 1,
  ECOTONE_EDGE_LOOK_WALL = 2,
  ECOTONE_EDGE_LOOK_FENCE = 3,
  ECOTONE_EDGE_LOOK_RIVER = 4,
  ECOTONE_EDGE_LOOK_NONE = 5
};

/** One of ECOTONE_LIST_EDGE_KINDS. Set `struct_size` before the call. */
typedef struct ecotone_edge_kind {
  size_t struct_size;
  int32_t shape;
  int32_t look;
  /** The recipe makes such edges, as well as events. */
  ecotone_bool has_rule;
  /** It is a `drainage` river, whose lines run downstream. */
  ecotone_bool flows;
  /** The built-in look draws it in curves, through the middle of each edge. */
  ecotone_bool rounded;
  /** How far the built-in look stands above the ground, in cells. */
  float drawn_height;
} ecotone_edge_kind;

ECOTONE_API ecotone_status ecotone_recipe_get_edge_kind(const ecotone_recipe* recipe, int32_t kind,
                                                        ecotone_edge_kind* info);

/** An error unless the cells are neighbours. A diagonal step on squares meets a border that lies on
 * either way round. */
ECOTONE_API ecotone_status ecotone_has_edge(const ecotone_world* world, const char* kind,
                                            ecotone_cell from, ecotone_cell to,
                                            ecotone_bool* found);
/** The edges that have a cell in the region, each once, with wrapped cells. */
ECOTONE_API ecotone_status ecotone_get_edges(const ecotone_world* world, const char* kind,
                                             ecotone_region region, ecotone_edge* out,
                                             size_t capacity, size_t* count);
/** Writes a byte for each cell of the region, with bit d set if it has an edge in direction d. */
ECOTONE_API ecotone_status ecotone_read_edge_masks(const ecotone_world* world, const char* kind,
                                                   ecotone_region region, uint8_t* out,
                                                   size_t capacity);

/** Consecutive points with the same `line` run through cell centres for links, and through corners
 * for borders. A closed line ends with its first point again. Nothing is wrapped. */
typedef struct ecotone_edge_point {
  ecotone_point position;
  /** From this point to the next; a line's last point repeats the one before. A link runs from `a`
   * to `b`. A border has `a` on its left. */
  ecotone_edge edge;
  int32_t line;
  /** In cells. It varies only along a `drainage` river. */
  float width;
} ecotone_edge_point;

/** Lines end at junctions, at dead ends and at the side of the region. */
ECOTONE_API ecotone_status ecotone_trace_edges(const ecotone_world* world, const char* kind,
                                               ecotone_region region, ecotone_edge_point* out,
                                               size_t capacity, size_t* count);

/** Where a road crosses a river. */
typedef struct ecotone_bridge {
  ecotone_point position;
  /** Of length 1, from `road.a` to `road.b`. */
  ecotone_point direction;
  ecotone_edge road;
  /** The road's, in ECOTONE_LIST_EDGE_KINDS. */
  int32_t kind;
  /** From bank to bank, in cells. */
  float length;
} ecotone_bridge;

ECOTONE_API ecotone_status ecotone_find_bridges(const ecotone_world* world, ecotone_region region,
                                                ecotone_bridge* out, size_t capacity,
                                                size_t* count);

/** A formula that may use from() and has_edge(), for the step between two neighbours. */
ECOTONE_API ecotone_status ecotone_get_step_value(const ecotone_world* world, const char* formula,
                                                  ecotone_cell from, ecotone_cell to, float* value);
/** Writes 6 values for each cell of the region, or 8 on squares: those of the steps into it from
 * its neighbour in each direction. Steps from off the map have no meaning. */
ECOTONE_API ecotone_status ecotone_read_steps(const ecotone_world* world, const char* formula,
                                              ecotone_region region, float* out, size_t capacity);

typedef struct ecotone_edge_change {
  ecotone_edge edge;
  int32_t kind;
  /** 0 if the edge is gone. */
  ecotone_bool added;
} ecotone_edge_change;

ECOTONE_API ecotone_status ecotone_changes_get_edges(const ecotone_changes* changes,
                                                     ecotone_edge_change* out, size_t capacity,
                                                     size_t* count);

/* ---- Classes: further named choices for each cell ----
 * A recipe's functions take a class by its index in ECOTONE_LIST_CLASSES, and a world's by its
 * name. */

/** Results give a member by its index in this list. */
ECOTONE_API ecotone_status ecotone_recipe_get_member_names(const ecotone_recipe* recipe,
                                                           int32_t cell_class, const char** out,
                                                           size_t capacity, size_t* count);
ECOTONE_API ecotone_status ecotone_recipe_get_member_colors(const ecotone_recipe* recipe,
                                                            int32_t cell_class, ecotone_color* out,
                                                            size_t capacity, size_t* count);
ECOTONE_API ecotone_status ecotone_recipe_get_member_tile_names(const ecotone_recipe* recipe,
                                                                int32_t cell_class, int32_t member,
                                                                const char** out, size_t capacity,
                                                                size_t* count);
/** As ecotone_recipe_get_biome_data. */
ECOTONE_API ecotone_status ecotone_recipe_get_member_data(const ecotone_recipe* recipe,
                                                          int32_t cell_class, int32_t member,
                                                          const char* key, ecotone_data* data);

ECOTONE_API ecotone_status ecotone_get_class(const ecotone_world* world, const char* cell_class,
                                             ecotone_cell cell, int32_t* member);
/** These write one entry for each cell of the region: its member, or an index into that member's
 * tiles. */
ECOTONE_API ecotone_status ecotone_read_class(const ecotone_world* world, const char* cell_class,
                                              ecotone_region region, uint8_t* out, size_t capacity);
ECOTONE_API ecotone_status ecotone_read_class_tiles(const ecotone_world* world,
                                                    const char* cell_class, ecotone_region region,
                                                    uint32_t* out, size_t capacity);

/** The `data` of a cell's biome and classes as one table: numbers are added, arrays joined and
 * tables merged. Text that it gives you is valid until you free it. */
typedef struct ecotone_cell_data ecotone_cell_data;

ECOTONE_API ecotone_status ecotone_get_cell_data(const ecotone_world* world, ecotone_cell cell,
                                                 ecotone_cell_data** table);
/** `key` and `data` are as in ecotone_recipe_get_biome_data. */
ECOTONE_API ecotone_status ecotone_cell_data_get(const ecotone_cell_data* table, const char* key,
                                                 ecotone_data* data);
ECOTONE_API void ecotone_cell_data_free(const ecotone_cell_data* table);

typedef struct ecotone_class_change {
  ecotone_cell cell;
  int32_t cell_class;
  int32_t from, to;
} ecotone_class_change;

ECOTONE_API ecotone_status ecotone_changes_get_classes(const ecotone_changes* changes,
                                                       ecotone_class_change* out, size_t capacity,
                                                       size_t* count);

/* ---- Claims ---- */

/** The owner that a claim gave the cell. It is ECOTONE_NOBODY if the cell is not `claimed`, or is
 * claimed as neutral. ecotone_get_cell_owner counts claims and pushes alike. */
ECOTONE_API ecotone_status ecotone_get_claim(const ecotone_world* world, const char* layer,
                                             ecotone_cell cell, int32_t* owner,
                                             ecotone_bool* claimed);

/* ---- What a player knows ---- */

/** A snapshot with visible cells as they are, explored cells as they were last seen, and unseen
 * cells as they were generated. Read, mesh, search and free it like any other. */
ECOTONE_API ecotone_status ecotone_get_known_view(const ecotone_world* world, int32_t player,
                                                  const ecotone_world** view);
/** The player whose known view this is; ECOTONE_NOBODY for the true world. */
ECOTONE_API ecotone_status ecotone_get_known_by(const ecotone_world* world, int32_t* player);

/* ---- Movement ----
 * `exact` is as in ecotone_search_path. If it is null, reaching the limit without a path is
 * ECOTONE_ERROR_LIMIT. */

/** A step uses as many moves as it costs. */
typedef struct ecotone_turn_rules {
  size_t struct_size;
  /** What the unit gets each turn. It must be above 0. */
  double moves;
  /** In the current turn; `moves` unless given. */
  double moves_left;
  ecotone_bool has_moves_left;
  /** Any moves left allow one more step. Without this, a step that costs more than is left waits
   * for the next turn. A unit with all its moves can always take one step. */
  ecotone_bool overspend;
  /** A step into one of these cells uses up the moves left. */
  const ecotone_cell* zones_of_control;
  size_t zone_count;
} ecotone_turn_rules;

/** A unit's arrival at a cell. */
typedef struct ecotone_turn_step {
  ecotone_cell cell;
  /** The current turn is 1. */
  int32_t turn;
  double moves_left;
  /** Of all steps from the start. */
  double cost;
} ecotone_turn_step;

/** The path that arrives in the earliest turn and, of those, costs least, with both ends. Where
 * there is none, the count is 0. */
ECOTONE_API ecotone_status ecotone_find_turn_path(ecotone_pathfinder* pathfinder,
                                                  const ecotone_world* world, ecotone_cell from,
                                                  ecotone_cell to, const ecotone_turn_rules* rules,
                                                  const ecotone_search_options* options,
                                                  ecotone_bool* exact, ecotone_turn_step* out,
                                                  size_t capacity, size_t* count);
/** The arrival at each cell that can be reached within `turns`, row by row. 1 is the current turn.
 */
ECOTONE_API ecotone_status ecotone_find_turn_reach(ecotone_pathfinder* pathfinder,
                                                   const ecotone_world* world, ecotone_cell from,
                                                   int32_t turns, const ecotone_turn_rules* rules,
                                                   const ecotone_search_options* options,
                                                   ecotone_turn_step* out, size_t capacity,
                                                   size_t* count);

/** The corners of the cheapest path, straightened wherever that crosses no barrier and costs no
 * more. They include both ends, and run on past a wrapped border. Where there is no path, the count
 * is 0 and the cost infinite. `cost` may be null. */
ECOTONE_API ecotone_status ecotone_find_smooth_path(
    ecotone_pathfinder* pathfinder, const ecotone_world* world, ecotone_point from,
    ecotone_point to, const ecotone_search_options* options, double* cost, ecotone_bool* exact,
    ecotone_point* out, size_t capacity, size_t* count);
/** Writes for each point the direction in which to move, of length 1. It shrinks to zero at a
 * goal's centre, and is zero where there is no path. Moves of up to 0.25 cells cross no barrier. */
ECOTONE_API ecotone_status ecotone_flow_field_get_directions(const ecotone_flow_field* field,
                                                             const ecotone_point* points,
                                                             size_t point_count, ecotone_point* out,
                                                             size_t capacity);

/* ---- Navigation meshes, for an engine's own agents ---- */

typedef struct ecotone_navigation_options {
  size_t struct_size;
  /** Positions are measured from here. Meshes with the same origin share vertices exactly. */
  ecotone_point origin;
  ecotone_bool has_height_error;
  /** Flat ground gets larger triangles while it stays about this near them; 0.25 unless given. */
  float height_error;
  /** The mesh lies on the ground under water, and not on the water. */
  ecotone_bool under_water;
  /** Front faces wind clockwise, as in Godot, and not as in glTF. */
  ecotone_bool clockwise;
} ecotone_navigation_options;

/** A step over a gap in the mesh. It leads one way. */
typedef struct ecotone_navigation_link {
  ecotone_vec3 from, to;
} ecotone_navigation_link;

/** Where a movement can go, with gaps at blocked cells, walls and cliffs. The mesh has positions,
 * indices and links, and no costs. Regions that tile the map give meshes that join. */
ECOTONE_API ecotone_status ecotone_make_navigation_mesh(const ecotone_world* world,
                                                        const char* movement, ecotone_region region,
                                                        const ecotone_navigation_options* options,
                                                        ecotone_mesh** mesh);
ECOTONE_API ecotone_status ecotone_mesh_get_links(const ecotone_mesh* mesh,
                                                  ecotone_navigation_link* out, size_t capacity,
                                                  size_t* count);
/** Those of the `baked` regions whose navigation meshes may differ between two moments. */
ECOTONE_API ecotone_status ecotone_get_stale_navigation(const ecotone_world* before,
                                                        const ecotone_world* after,
                                                        const char* movement,
                                                        const ecotone_region* baked,
                                                        size_t baked_count, ecotone_region* out,
                                                        size_t capacity, size_t* count);

/* ---- Scatter as game objects ---- */

/** Text such as "tree@31,12/2", from the item's cell, scatter and slot. It is the same on every
 * peer and over saves. The count includes the final zero. */
ECOTONE_API ecotone_status ecotone_get_scatter_id(const ecotone_world* world,
                                                  const ecotone_scatter_item* item, char* out,
                                                  size_t capacity, size_t* count);
/** The item as it is drawn. All is zero if it is not there now. */
ECOTONE_API ecotone_status ecotone_find_scatter(const ecotone_world* world, const char* id,
                                                ecotone_placed_item* item, ecotone_bool* found);

typedef struct ecotone_nearby_item {
  /** Across a wrap, `placed.at` is the copy of its position that is nearest to the point. */
  ecotone_placed_item placed;
  double distance;
} ecotone_nearby_item;

/** The items that are drawn within `radius` cells of a point, nearest first. `scatters` names the
 * kinds to list; an empty array lists all. */
ECOTONE_API ecotone_status ecotone_get_scatter_near(const ecotone_world* world, ecotone_point point,
                                                    double radius, const char* const* scatters,
                                                    size_t scatter_count, ecotone_nearby_item* out,
                                                    size_t capacity, size_t* count);

#ifdef __cplusplus
}
#endif

#endif
