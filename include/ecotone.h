/* Ecotone's C API, for C99 and for every language that can call it. docs/c-api.md is its manual.
 *
 * Errors   A function returns ECOTONE_OK, or else ecotone_error_message() says why not. A null
 *          pointer is an error, except for options, for an empty array, and where it says so.
 * Handles  You must free every handle that you receive, in any order. It is null after an
 *          error, and freeing null does nothing.
 * Lists    `out, capacity, count`: sets `*count`, and fills `out` if there is room for all. Pass
 *          NULL and 0 to ask for the count alone.
 * Structs  A struct with a `struct_size` may grow. Zero it, and set that field to its `sizeof`.
 *          Zero means the default. Where zero is also a valid value, set the field's `has_` flag.
 * Text     UTF-8, ended by a zero byte. The library keeps no pointer to your text or arrays.
 * Threads  Any thread may use any handle at any time before it is freed, except that a pathfinder
 *          serves one thread at a time.
 */
#ifndef ECOTONE_H
#define ECOTONE_H

#include <stddef.h>
#include <stdint.h>

#if !defined(ECOTONE_BUILDING_C)
#define ECOTONE_API
#elif defined(_WIN32)
#define ECOTONE_API __declspec(dllexport)
#else
#define ECOTONE_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Status ---- */

/** 0 is false. Four bytes, like every enumeration here. */
typedef int32_t ecotone_bool;

/** Later releases may add errors. */
typedef int32_t ecotone_status;
enum {
  ECOTONE_OK = 0,
  ECOTONE_ERROR_ARGUMENT = 1,  /**< A null pointer, an unknown name, a cell off the map. */
  ECOTONE_ERROR_TEXT = 2,      /**< A recipe, formula or scenario is wrong. */
  ECOTONE_ERROR_FILE = 3,      /**< A file could not be read or written. */
  ECOTONE_ERROR_DATA = 4,      /**< Bytes are damaged, or come from a newer release. */
  ECOTONE_ERROR_LIMIT = 5,     /**< One of the stated limits was passed. */
  ECOTONE_ERROR_MEMORY = 6,    /**< Memory ran out. */
  ECOTONE_ERROR_BUFFER = 7,    /**< Your buffer is too small. Nothing was written to it. */
  ECOTONE_ERROR_NOT_FOUND = 8, /**< The map has no fair set of starts. */
  ECOTONE_ERROR_OTHER = 9
};

/** Of the library that is loaded, such as "0.1.0". */
ECOTONE_API const char* ecotone_version(void);
/** Why the calling thread's last failed call failed. Never null; its next failure rewrites it. */
ECOTONE_API const char* ecotone_error_message(void);

/* ---- Cells ---- */

/** A column and a row. y grows southward. */
typedef struct ecotone_cell {
  int32_t x, y;
} ecotone_cell;

/** The edge between two neighbouring cells. It has no direction. */
typedef struct ecotone_edge {
  ecotone_cell a, b;
} ecotone_edge;

/** Arrays over a region run row by row. */
typedef struct ecotone_region {
  int32_t x, y, width, height;
} ecotone_region;

/** Cell (0, 0) is centred on the origin, and neighbours are one unit apart. */
typedef struct ecotone_point {
  double x, y;
} ecotone_point;

enum { ECOTONE_GRID_HEX = 0, ECOTONE_GRID_HEX_FLAT = 1, ECOTONE_GRID_SQUARE = 2 };
enum { ECOTONE_WRAP_NONE = 0, ECOTONE_WRAP_X = 1, ECOTONE_WRAP_XY = 2 };

/** The geometry of a map. An infinite one is 0 by 0. */
typedef struct ecotone_grid {
  int32_t shape, wrap, width, height;
} ecotone_grid;

/** The cell in wrapped coordinates, or none past a border that does not wrap. */
ECOTONE_API ecotone_status ecotone_grid_wrap_cell(ecotone_grid grid, ecotone_cell cell,
                                                  ecotone_cell* wrapped, ecotone_bool* found);
/** Steps by the shortest way, over a wrap too. On squares a diagonal step counts as sqrt(2). */
ECOTONE_API ecotone_status ecotone_grid_distance(ecotone_grid grid, ecotone_cell from,
                                                 ecotone_cell to, double* distance);
/** Up to six or four. These lists hold each cell once, in wrapped coordinates. */
ECOTONE_API ecotone_status ecotone_grid_neighbours(ecotone_grid grid, ecotone_cell cell,
                                                   ecotone_cell* out, size_t capacity,
                                                   size_t* count);
ECOTONE_API ecotone_status ecotone_grid_range(ecotone_grid grid, ecotone_cell centre, double radius,
                                              ecotone_cell* out, size_t capacity, size_t* count);
ECOTONE_API ecotone_status ecotone_grid_ring(ecotone_grid grid, ecotone_cell centre, int32_t radius,
                                             ecotone_cell* out, size_t capacity, size_t* count);
ECOTONE_API ecotone_status ecotone_grid_line(ecotone_grid grid, ecotone_cell from, ecotone_cell to,
                                             ecotone_cell* out, size_t capacity, size_t* count);
/** The centre of a cell, its outline, and the cell whose centre is nearest. None of them wraps. */
ECOTONE_API ecotone_status ecotone_grid_position(ecotone_grid grid, ecotone_cell cell,
                                                 ecotone_point* position);
ECOTONE_API ecotone_status ecotone_grid_corners(ecotone_grid grid, ecotone_cell cell,
                                                ecotone_point* out, size_t capacity, size_t* count);
ECOTONE_API ecotone_status ecotone_grid_cell_at(ecotone_grid grid, ecotone_point position,
                                                ecotone_cell* cell);

/* ---- Recipes ---- */

/** A checked recipe. Text that it gives you is valid until you free it. */
typedef struct ecotone_recipe ecotone_recipe;

typedef struct ecotone_recipe_options {
  size_t struct_size;
  /** Overrides such as "params.sea_level=0.2", applied in order. */
  const char* const* set;
  size_t set_count;
  /** Gives the bytes of a file, or returns 0. They must stay valid until the next call or
   * until the recipe is made. The default reads the disk. */
  ecotone_bool (*read_file)(void* context, const char* path, const void** bytes, size_t* size);
  void* context;
} ecotone_recipe_options;

/** The names stay valid as long as the library is loaded. */
ECOTONE_API ecotone_status ecotone_get_preset_names(const char** out, size_t capacity,
                                                    size_t* count);
ECOTONE_API ecotone_status ecotone_recipe_preset(const char* name,
                                                 const ecotone_recipe_options* options,
                                                 ecotone_recipe** recipe);
ECOTONE_API ecotone_status ecotone_recipe_load(const char* file,
                                               const ecotone_recipe_options* options,
                                               ecotone_recipe** recipe);
/** `file` names the text in errors, and is where `extends` starts looking. It may be null. */
ECOTONE_API ecotone_status ecotone_recipe_parse(const char* text, const char* file,
                                                const ecotone_recipe_options* options,
                                                ecotone_recipe** recipe);
/** A recipe with more overrides. */
ECOTONE_API ecotone_status ecotone_recipe_with(const ecotone_recipe* base, const char* const* set,
                                               size_t set_count, ecotone_recipe** recipe);
ECOTONE_API void ecotone_recipe_free(const ecotone_recipe* recipe);

/** As one TOML text, with all that it extends. */
ECOTONE_API ecotone_status ecotone_recipe_get_text(const ecotone_recipe* recipe, const char** text);
ECOTONE_API ecotone_status ecotone_recipe_get_grid(const ecotone_recipe* recipe,
                                                   ecotone_grid* grid);

/** What a recipe lists. Results name biomes, layers and the rest by their index in these. */
enum {
  ECOTONE_LIST_BIOMES = 0,
  ECOTONE_LIST_MATERIALS = 1,
  ECOTONE_LIST_SCATTERS = 2,
  ECOTONE_LIST_RESOURCE_KINDS = 3,
  ECOTONE_LIST_SOURCE_KINDS = 4,
  ECOTONE_LIST_LAYERS = 5,
  ECOTONE_LIST_MOVEMENTS = 6,
  ECOTONE_LIST_PARAMS = 7,
  ECOTONE_LIST_INPUTS = 8,
  ECOTONE_LIST_VALUES = 9, /**< Noises, inputs, fields and layers. */
  ECOTONE_LIST_VARIABLES = 10,
  ECOTONE_LIST_CLASSES = 11,
  ECOTONE_LIST_EDGE_KINDS = 12
};

/** sRGB. */
typedef struct ecotone_color {
  uint8_t r, g, b;
} ecotone_color;

ECOTONE_API ecotone_status ecotone_recipe_get_names(const ecotone_recipe* recipe, int32_t list,
                                                    const char** out, size_t capacity,
                                                    size_t* count);
/** Of biomes, materials, scatters, kinds of resource or kinds of edge. */
ECOTONE_API ecotone_status ecotone_recipe_get_colors(const ecotone_recipe* recipe, int32_t list,
                                                     ecotone_color* out, size_t capacity,
                                                     size_t* count);
ECOTONE_API ecotone_status ecotone_recipe_get_tile_names(const ecotone_recipe* recipe,
                                                         int32_t biome, const char** out,
                                                         size_t capacity, size_t* count);

enum {
  ECOTONE_DATA_NONE = 0, /**< There is no such key. */
  ECOTONE_DATA_BOOL = 1,
  ECOTONE_DATA_INTEGER = 2,
  ECOTONE_DATA_FLOAT = 3,
  ECOTONE_DATA_TEXT = 4,
  ECOTONE_DATA_ARRAY = 5,
  ECOTONE_DATA_TABLE = 6
};

/** One entry of a `data` table. Set `struct_size` before the call. */
typedef struct ecotone_data {
  size_t struct_size;
  int32_t type;
  /** The entries of an array or a table. */
  int32_t count;
  /** Of a bool or an integer. */
  int64_t integer;
  /** Of a bool, an integer or a float. */
  double number;
  const char* text;
} ecotone_data;

/** `key` may reach into tables and arrays: "food", "yields.gold", "tags.0". */
ECOTONE_API ecotone_status ecotone_recipe_get_biome_data(const ecotone_recipe* recipe,
                                                         int32_t biome, const char* key,
                                                         ecotone_data* data);

/* ---- Worlds ---- */

/** A living world. A const one is a snapshot, or a world that is only read. */
typedef struct ecotone_world ecotone_world;

typedef void (*ecotone_task)(void* batch, size_t index);

/** How a world runs. Nothing here changes a result. The functions and `context` must stay valid
 * while the world, its snapshots and the worlds made from those are used. */
typedef struct ecotone_runtime {
  size_t struct_size;
  /** Up to 1024; 0 means one a core. Unused if `run_tasks` is set. */
  size_t threads;
  /** The most memory kept for chunks that could be computed again; 0 means 256 MiB. */
  size_t cache_bytes;
  /** The game's job system. Calls `task(batch, 0)` to `task(batch, count - 1)`, each once, in any
   * order and on any threads, and returns when all have. Several threads may call it at once. */
  void (*run_tasks)(void* context, ecotone_task task, void* batch, size_t count);
  /** Reports the progress of whole-map work, from 0 to 1. Never called from two threads at once. */
  void (*progress)(void* context, const char* work, double done);
  void* context;
} ecotone_runtime;

/** For the recipe's [input.NAME]: a finite number for every cell of the map, row by row. */
typedef struct ecotone_input {
  const char* name;
  const float* values;
  size_t value_count;
} ecotone_input;

typedef struct ecotone_world_options {
  size_t struct_size;
  ecotone_bool has_seed;
  /** The recipe's unless given. */
  uint64_t seed;
  const ecotone_input* inputs;
  size_t input_count;
  const ecotone_runtime* runtime;
} ecotone_world_options;

ECOTONE_API ecotone_status ecotone_world_create(const ecotone_recipe* recipe,
                                                const ecotone_world_options* options,
                                                ecotone_world** world);
/** A second world that continues from this moment, for lookahead. Shares memory and threads. */
ECOTONE_API ecotone_status ecotone_world_from_snapshot(const ecotone_world* snapshot,
                                                       ecotone_world** world);
/** An unchanging copy of the current state, in constant time. Read and free it like a world. */
ECOTONE_API ecotone_status ecotone_snapshot(const ecotone_world* world,
                                            const ecotone_world** snapshot);
ECOTONE_API void ecotone_world_free(const ecotone_world* world);

/** Replaces the file atomically: a failed or killed write leaves the old one intact. */
ECOTONE_API ecotone_status ecotone_save_file(const ecotone_world* world, const char* file);
/** Asking for the count costs as much as saving. */
ECOTONE_API ecotone_status ecotone_save_to_bytes(const ecotone_world* world, uint8_t* out,
                                                 size_t capacity, size_t* count);
/** `runtime` may be null. */
ECOTONE_API ecotone_status ecotone_load_file(const char* file, const ecotone_runtime* runtime,
                                             ecotone_world** world);
ECOTONE_API ecotone_status ecotone_load_from_bytes(const uint8_t* bytes, size_t size,
                                                   const ecotone_runtime* runtime,
                                                   ecotone_world** world);

/* ---- Reading ----
 * Each call sees one whole tick, also during a step. Cells may lie past a wrapped border; past an
 * open one they are an error. A `formula` is a value's name, or any formula over the recipe's. */

/** The owner of what no faction owns. Owners and players count from 0. */
enum { ECOTONE_NOBODY = -1 };

ECOTONE_API ecotone_status ecotone_get_recipe(const ecotone_world* world, ecotone_recipe** recipe);
ECOTONE_API ecotone_status ecotone_get_grid(const ecotone_world* world, ecotone_grid* grid);
ECOTONE_API ecotone_status ecotone_get_seed(const ecotone_world* world, uint64_t* seed);
ECOTONE_API ecotone_status ecotone_get_tick(const ecotone_world* world, uint64_t* tick);
/** Covers the region's biomes, named values, heights and materials. */
ECOTONE_API ecotone_status ecotone_get_hash(const ecotone_world* world, ecotone_region region,
                                            uint64_t* hash);
/** Covers all the state that affects later ticks. */
ECOTONE_API ecotone_status ecotone_get_state_hash(const ecotone_world* world, uint64_t* hash);

/** The current value of one of the recipe's [variables]. */
ECOTONE_API ecotone_status ecotone_get_variable(const ecotone_world* world, const char* name,
                                                float* value);
ECOTONE_API ecotone_status ecotone_get_value(const ecotone_world* world, const char* formula,
                                             ecotone_cell cell, float* value);
ECOTONE_API ecotone_status ecotone_get_biome(const ecotone_world* world, ecotone_cell cell,
                                             int32_t* biome);
ECOTONE_API ecotone_status ecotone_get_height(const ecotone_world* world, ecotone_cell cell,
                                              float* height);
ECOTONE_API ecotone_status ecotone_get_cell_owner(const ecotone_world* world, const char* layer,
                                                  ecotone_cell cell, int32_t* owner);
/** The rules and values that decide a cell's biome, as text. The count includes the final zero. */
ECOTONE_API ecotone_status ecotone_explain(const ecotone_world* world, ecotone_cell cell, char* out,
                                           size_t capacity, size_t* count);

/** A cell's three strongest materials, strongest first. Weights sum to 1. */
typedef struct ecotone_material_mix {
  uint8_t materials[3];
  float weights[3];
} ecotone_material_mix;

/** These write one entry for each cell of the region. */
ECOTONE_API ecotone_status ecotone_read_values(const ecotone_world* world, const char* formula,
                                               ecotone_region region, float* out, size_t capacity);
ECOTONE_API ecotone_status ecotone_read_biomes(const ecotone_world* world, ecotone_region region,
                                               uint8_t* out, size_t capacity);
ECOTONE_API ecotone_status ecotone_read_heights(const ecotone_world* world, ecotone_region region,
                                                float* out, size_t capacity);
ECOTONE_API ecotone_status ecotone_read_materials(const ecotone_world* world, ecotone_region region,
                                                  ecotone_material_mix* out, size_t capacity);
/** Indices into the tiles of each cell's biome; 0 where it has none. */
ECOTONE_API ecotone_status ecotone_read_tiles(const ecotone_world* world, ecotone_region region,
                                              uint32_t* out, size_t capacity);
ECOTONE_API ecotone_status ecotone_read_owners(const ecotone_world* world, const char* layer,
                                               ecotone_region region, int32_t* out,
                                               size_t capacity);

typedef struct ecotone_scatter_item {
  ecotone_cell cell;
  int32_t scatter;
  /** Counts this scatter's items in this cell. */
  int32_t slot;
  /** From the cell's centre. */
  float offset_x, offset_y;
  /** In radians. */
  float rotation;
  float scale;
} ecotone_scatter_item;

/** All items that the densities give, by scatter, then row by row. ecotone_place_scatter lists
 * those that are drawn. */
ECOTONE_API ecotone_status ecotone_read_scatter(const ecotone_world* world, ecotone_region region,
                                                ecotone_scatter_item* out, size_t capacity,
                                                size_t* count);

/** Consecutive points with the same `reach` are a river's course through `cell`, from upstream
 * down. */
typedef struct ecotone_river_point {
  ecotone_point position;
  ecotone_cell cell;
  int32_t reach;
  float width;
} ecotone_river_point;

ECOTONE_API ecotone_status ecotone_trace_rivers(const ecotone_world* world, ecotone_region region,
                                                ecotone_river_point* out, size_t capacity,
                                                size_t* count);

/** Consecutive points with the same `border` run clockwise around the owner's land. A closed border
 * ends with its first point again. */
typedef struct ecotone_border_point {
  ecotone_point position;
  int32_t border;
  int32_t owner;
} ecotone_border_point;

ECOTONE_API ecotone_status ecotone_get_borders(const ecotone_world* world, const char* layer,
                                               ecotone_region region, ecotone_border_point* out,
                                               size_t capacity, size_t* count);
ECOTONE_API ecotone_status ecotone_get_territory(const ecotone_world* world, const char* layer,
                                                 int32_t owner, ecotone_cell* out, size_t capacity,
                                                 size_t* count);

/* ---- Events ----
 * They are checked at once, and apply in call order when the next step starts. */

/** Each lists the fields that it uses, besides `tick`. "Stroke" stands for one of at, along and
 * cells, with radius and brush. "Edges" stands for one of along, between and around. */
enum {
  ECOTONE_EVENT_ADD = 1,    /**< name, id, at or along, owner, strength, radius */
  ECOTONE_EVENT_CHANGE = 2, /**< id, and what is given of at or along, owner, strength, radius */
  ECOTONE_EVENT_REMOVE = 3, /**< id */
  ECOTONE_EVENT_PULSE = 4,  /**< name, at or along, owner, strength, radius */
  ECOTONE_EVENT_EDIT = 5,   /**< name, stroke, mode, amount, falloff, end_amount */
  ECOTONE_EVENT_PIN = 6,    /**< name, stroke, cell_class */
  ECOTONE_EVENT_UNPIN = 7,  /**< stroke, cell_class */
  ECOTONE_EVENT_SET_VARIABLE = 8,    /**< name, amount */
  ECOTONE_EVENT_CLAIM = 9,           /**< name, stroke, owner */
  ECOTONE_EVENT_UNCLAIM = 10,        /**< name, stroke */
  ECOTONE_EVENT_LAY = 11,            /**< name, edges */
  ECOTONE_EVENT_CLEAR = 12,          /**< name, edges, mode */
  ECOTONE_EVENT_REMOVE_SCATTER = 13, /**< id, or name, at and slot; regrow */
  ECOTONE_EVENT_RESTORE_SCATTER = 14 /**< id, or name, at and slot */
};
enum { ECOTONE_EDIT_SET = 0, ECOTONE_EDIT_ADD = 1, ECOTONE_EDIT_ERASE = 2 };
enum {
  ECOTONE_CLEAR_REMOVE = 0, /**< No edge is left, even where the kind's rule gives one. */
  ECOTONE_CLEAR_RESET = 1   /**< Undoes laying and clearing, so that the kind's rule decides. */
};
enum {
  ECOTONE_BRUSH_GRID = 0, /**< Measures in steps: a hexagon on hexes, an octagon on squares. */
  ECOTONE_BRUSH_ROUND = 1
};
enum {
  ECOTONE_FALLOFF_CONSTANT = 0,
  ECOTONE_FALLOFF_LINEAR = 1,
  ECOTONE_FALLOFF_QUADRATIC = 2,
  ECOTONE_FALLOFF_SMOOTH = 3
};

typedef struct ecotone_event {
  size_t struct_size;
  int32_t type;
  ecotone_bool has_tick;
  /** It applies as the step from this tick starts; the next step unless given. */
  uint64_t tick;
  /** The kind of source, the value to edit, the biome or member to pin, the variable to set, the
   * layer to claim in, the kind of edge, or the scatter. */
  const char* name;
  /** Of a source. Left null when adding, the world makes one. Or of a scattered item. */
  const char* id;
  ecotone_cell at;
  /** The waypoints of a route, in place of `at`. */
  const ecotone_cell* along;
  size_t along_count;
  /** Only a change needs this. */
  ecotone_bool has_at;
  /** A claim does not need this. */
  ecotone_bool has_owner;
  ecotone_bool has_strength;
  /** Only sources and pulses need this. */
  ecotone_bool has_radius;
  /** Unless given, nobody owns a source, its strength is 1, and its radius is its kind's. */
  int32_t owner;
  int32_t mode;
  int32_t falloff;
  float amount;
  double strength;
  double radius;
  /** Separate cells, in place of `at`. If this is null, `at` is used; else an empty list is an
   * error. In a stroke, so it is with `along`. */
  const ecotone_cell* cells;
  size_t cell_count;
  const ecotone_edge* between;
  size_t between_count;
  /** Cells whose outline gets the edges. Only for a kind whose shape is a border. */
  const ecotone_cell* around;
  size_t around_count;
  /** The class of the member to pin, such as "feature". Null for biomes. */
  const char* cell_class;
  int32_t brush;
  ecotone_bool has_end_amount;
  /** With `along`, an edit slopes from `amount` to this. */
  float end_amount;
  /** As in ecotone_scatter_item. */
  int32_t slot;
  ecotone_bool has_regrow;
  /** The ticks after which a removed item returns. Unless given, it is gone for good. */
  int32_t regrow;
} ecotone_event;

/** Room for an id, with its ending zero. */
enum { ECOTONE_ID_SIZE = 257 };

/** Writes the id of the event's source, if `id` is not null; `capacity` is then at least
 * ECOTONE_ID_SIZE. */
ECOTONE_API ecotone_status ecotone_queue_event(ecotone_world* world, const ecotone_event* event,
                                               char* id, size_t capacity);
/** Whether the source will exist once the next step's events have applied. Not for a snapshot. */
ECOTONE_API ecotone_status ecotone_has_source(const ecotone_world* world, const char* id,
                                              ecotone_bool* stands);
/** Portable, versioned bytes, for lockstep games and replays. Each event needs a tick. */
ECOTONE_API ecotone_status ecotone_encode_events(const ecotone_event* events, size_t event_count,
                                                 uint8_t* out, size_t capacity, size_t* count);

/** A list of events. The text and cells that they point to are valid until you free it. */
typedef struct ecotone_events ecotone_events;

ECOTONE_API ecotone_status ecotone_decode_events(const uint8_t* bytes, size_t size,
                                                 ecotone_events** events);
ECOTONE_API ecotone_status ecotone_parse_scenario(const char* text, ecotone_events** events);
/** Those that have not applied yet, in the order that they will. */
ECOTONE_API ecotone_status ecotone_get_queued_events(const ecotone_world* world,
                                                     ecotone_events** events);
/** The current sources, by id, as the events that would add them. */
ECOTONE_API ecotone_status ecotone_get_sources(const ecotone_world* world, ecotone_events** events);
ECOTONE_API ecotone_status ecotone_events_get_count(const ecotone_events* events, size_t* count);
/** Set the event's `struct_size` before the call. It is an error if the event needs the fields
 * from `cells` on, and your struct ends before them. */
ECOTONE_API ecotone_status ecotone_events_get(const ecotone_events* events, size_t index,
                                              ecotone_event* event);
ECOTONE_API void ecotone_events_free(const ecotone_events* events);

/* ---- Ticks and changes ---- */

/** The difference between two moments of a world. */
typedef struct ecotone_changes ecotone_changes;

/** Runs that many ticks; 0 only applies the events. If a tick fails, the world stays at the one
 * before. In these four functions `changes` may be null. */
ECOTONE_API ecotone_status ecotone_step(ecotone_world* world, uint64_t ticks,
                                        ecotone_changes** changes);
/** Works on one tick for about that long. `*changes` is null until `*whole` is set. */
ECOTONE_API ecotone_status ecotone_step_for(ecotone_world* world, uint32_t microseconds,
                                            ecotone_bool* whole, ecotone_changes** changes);
/** Goes back, or forward, to a snapshot, with the events that were queued then. */
ECOTONE_API ecotone_status ecotone_restore(ecotone_world* world, const ecotone_world* snapshot,
                                           ecotone_changes** changes);
/** How many chunks the next tick must update; 0 at rest. Not for a snapshot. */
ECOTONE_API ecotone_status ecotone_get_awake_chunks(const ecotone_world* world, size_t* chunks);
ECOTONE_API ecotone_status ecotone_changes_between(const ecotone_world* before,
                                                   const ecotone_world* after,
                                                   ecotone_changes** changes);
ECOTONE_API void ecotone_changes_free(const ecotone_changes* changes);

typedef struct ecotone_biome_change {
  ecotone_cell cell;
  int32_t from, to;
} ecotone_biome_change;

typedef struct ecotone_capture {
  ecotone_cell cell;
  int32_t layer;
  int32_t from, to;
} ecotone_capture;

/** The recipe, seed or inputs differ: all is stale, and the lists of cells and chunks are empty. */
ECOTONE_API ecotone_status ecotone_changes_is_everything(const ecotone_changes* changes,
                                                         ecotone_bool* everything);
ECOTONE_API ecotone_status ecotone_changes_get_biomes(const ecotone_changes* changes,
                                                      ecotone_biome_change* out, size_t capacity,
                                                      size_t* count);
ECOTONE_API ecotone_status ecotone_changes_get_captures(const ecotone_changes* changes,
                                                        ecotone_capture* out, size_t capacity,
                                                        size_t* count);
/** The chunks to read again. */
ECOTONE_API ecotone_status ecotone_changes_get_stale_materials(const ecotone_changes* changes,
                                                               ecotone_region* out, size_t capacity,
                                                               size_t* count);
ECOTONE_API ecotone_status ecotone_changes_get_stale_heights(const ecotone_changes* changes,
                                                             ecotone_region* out, size_t capacity,
                                                             size_t* count);
/** The water level, or the width or course of a river. */
ECOTONE_API ecotone_status ecotone_changes_get_stale_water(const ecotone_changes* changes,
                                                           ecotone_region* out, size_t capacity,
                                                           size_t* count);
ECOTONE_API ecotone_status ecotone_changes_get_stale_scatter(const ecotone_changes* changes,
                                                             ecotone_region* out, size_t capacity,
                                                             size_t* count);

enum {
  ECOTONE_EVERYWHERE_BIOMES = 1,
  ECOTONE_EVERYWHERE_MATERIALS = 2,
  ECOTONE_EVERYWHERE_HEIGHTS = 4,
  ECOTONE_EVERYWHERE_WATER = 8,
  ECOTONE_EVERYWHERE_SCATTER = 16,
  ECOTONE_EVERYWHERE_CLASSES = 32,
  ECOTONE_EVERYWHERE_EDGES = 64
};

/** What a variable may have changed all over an infinite world, as a sum of the flags above. Read
 * that again wherever you use it: the lists cover only the chunks that the game has changed. */
ECOTONE_API ecotone_status ecotone_changes_get_everywhere(const ecotone_changes* changes,
                                                          int32_t* flags);
/** Why queued events were dropped. The text is valid until you free the changes. */
ECOTONE_API ecotone_status ecotone_changes_get_dropped_events(const ecotone_changes* changes,
                                                              const char** out, size_t capacity,
                                                              size_t* count);

/** What the land will be `ticks` after these events, without touching the world. The events have no
 * tick. `future` is a snapshot; `changes` leads from now to it, and may be null. To find what the
 * events alone cause, forecast once with none, and compare with ecotone_changes_between. */
ECOTONE_API ecotone_status ecotone_forecast(const ecotone_world* world, const ecotone_event* events,
                                            size_t event_count, uint64_t ticks,
                                            const ecotone_world** future,
                                            ecotone_changes** changes);
/** The cells where a formula is false before and true after, row by row. `within` may be null,
 * unless a variable has changed the formula all over an infinite world. */
ECOTONE_API ecotone_status ecotone_get_gained_cells(const ecotone_world* before,
                                                    const ecotone_world* after, const char* formula,
                                                    const ecotone_region* within, ecotone_cell* out,
                                                    size_t capacity, size_t* count);

/* ---- Patches: a changed recipe for a running world. docs/patches.md gives the rules. ---- */

typedef struct ecotone_rename {
  const char* from;
  const char* to;
} ecotone_rename;

typedef struct ecotone_patch_options {
  size_t struct_size;
  /** These add to the world's inputs, or replace them. */
  const ecotone_input* inputs;
  size_t input_count;
  /** Carries what the world holds under an old name over to a new one. */
  const ecotone_rename* renames;
  size_t rename_count;
  /** The world's overrides and inputs under these keys, such as "params.sea_level", are replaced by
   * the patch's values. */
  const char* const* reset;
  size_t reset_count;
  /** Discards state that the new recipe cannot hold. Without this, such a patch is refused. */
  ecotone_bool allow_loss;
} ecotone_patch_options;

/** Takes a changed recipe on the same grid. The world keeps all that has happened to it, and the
 * overrides and inputs that it was given. */
ECOTONE_API ecotone_status ecotone_apply_patch(ecotone_world* world, const ecotone_recipe* recipe,
                                               const ecotone_patch_options* options,
                                               ecotone_changes** changes);
/** The same, with no option but the inputs. */
ECOTONE_API ecotone_status ecotone_apply_recipe(ecotone_world* world, const ecotone_recipe* recipe,
                                                const ecotone_input* inputs, size_t input_count,
                                                ecotone_changes** changes);

/** What a patch would do. Text that it gives you is valid until you free it. */
typedef struct ecotone_patch_preview ecotone_patch_preview;

/** State in the world that a patch would discard. */
typedef struct ecotone_loss {
  /** "pushes", "owners", "edits", "pins", "sources", "events", "resources", "input", "override",
   * "variables", "edges", "claims" or "scatter". */
  const char* kind;
  const char* name;
  /** For a person to read. */
  const char* text;
  /** Of cells, sources, events or resources. */
  uint64_t count;
} ecotone_loss;

typedef struct ecotone_patch_summary {
  /** A cell has changed if its biome, height or water level has. */
  uint64_t compared_cells, changed_cells, changed_biomes;
  /** Whether ecotone_apply_patch would refuse the patch for its losses. */
  ecotone_bool refused;
} ecotone_patch_summary;

/** Compares the cells of `region`. Null is the whole map or, in an infinite world, the chunks that
 * have changed since generation. */
ECOTONE_API ecotone_status ecotone_preview_patch(const ecotone_world* world,
                                                 const ecotone_recipe* recipe,
                                                 const ecotone_patch_options* options,
                                                 const ecotone_region* region,
                                                 ecotone_patch_preview** preview);
ECOTONE_API void ecotone_patch_preview_free(const ecotone_patch_preview* preview);
ECOTONE_API ecotone_status ecotone_patch_preview_get_losses(const ecotone_patch_preview* preview,
                                                            ecotone_loss* out, size_t capacity,
                                                            size_t* count);
/** The world's overrides that stay, where the patch has another value. */
ECOTONE_API ecotone_status ecotone_patch_preview_get_kept_overrides(
    const ecotone_patch_preview* preview, const char** out, size_t capacity, size_t* count);
ECOTONE_API ecotone_status ecotone_patch_preview_get_summary(const ecotone_patch_preview* preview,
                                                             ecotone_patch_summary* summary);

/* ---- Meshes ----
 * x is the map's x, y is up, and z is the map's y. */

typedef struct ecotone_vec3 {
  float x, y, z;
} ecotone_vec3;

typedef struct ecotone_mesh ecotone_mesh;

typedef struct ecotone_mesh_options {
  size_t struct_size;
  /** From 0, the finest, to 2. Meshes of any two levels meet without a crack. */
  int32_t level;
  /** Gives the ground's vertices their materials. */
  ecotone_bool materials;
  /** Front faces wind clockwise, as in Godot, and not as in glTF. */
  ecotone_bool clockwise;
  /** Must be 0. */
  int32_t reserved;
} ecotone_mesh_options;

/** Regions that tile the map give meshes that tile it. */
ECOTONE_API ecotone_status ecotone_make_ground_mesh(const ecotone_world* world,
                                                    ecotone_region region,
                                                    const ecotone_mesh_options* options,
                                                    ecotone_mesh** mesh);
ECOTONE_API ecotone_status ecotone_make_water_mesh(const ecotone_world* world,
                                                   ecotone_region region,
                                                   const ecotone_mesh_options* options,
                                                   ecotone_mesh** mesh);
ECOTONE_API void ecotone_mesh_free(const ecotone_mesh* mesh);

/** Positions are measured from here: the centre of the region's first cell. */
ECOTONE_API ecotone_status ecotone_mesh_get_origin(const ecotone_mesh* mesh, ecotone_point* origin);
ECOTONE_API ecotone_status ecotone_mesh_get_positions(const ecotone_mesh* mesh, ecotone_vec3* out,
                                                      size_t capacity, size_t* count);
/** Three for each triangle. */
ECOTONE_API ecotone_status ecotone_mesh_get_indices(const ecotone_mesh* mesh, uint32_t* out,
                                                    size_t capacity, size_t* count);
/** Only the ground has these five. `cliffs` is 1 on a cliff's face. */
ECOTONE_API ecotone_status ecotone_mesh_get_normals(const ecotone_mesh* mesh, ecotone_vec3* out,
                                                    size_t capacity, size_t* count);
ECOTONE_API ecotone_status ecotone_mesh_get_cliffs(const ecotone_mesh* mesh, uint8_t* out,
                                                   size_t capacity, size_t* count);
ECOTONE_API ecotone_status ecotone_mesh_get_materials(const ecotone_mesh* mesh,
                                                      ecotone_material_mix* out, size_t capacity,
                                                      size_t* count);
/** How much bare rock shows at each vertex, from 0 to 1. */
ECOTONE_API ecotone_status ecotone_mesh_get_rock(const ecotone_mesh* mesh, float* out,
                                                 size_t capacity, size_t* count);
/** From 0 at a mountain's foot to about 1 at its summit. Empty if the mesh has no mountain. */
ECOTONE_API ecotone_status ecotone_mesh_get_peaks(const ecotone_mesh* mesh, float* out,
                                                  size_t capacity, size_t* count);
/** Only water has these: how far the ground lies below each vertex. */
ECOTONE_API ecotone_status ecotone_mesh_get_depths(const ecotone_mesh* mesh, float* out,
                                                   size_t capacity, size_t* count);

/** The chunks whose meshes may have changed in shape or vertex materials, on a map that is cut into
 * squares of `side` cells from cell (0, 0). An error if everything has changed, or the meshes of a
 * whole infinite world have: see ecotone_get_stale_meshes_among in ecotone_scene.h. */
ECOTONE_API ecotone_status ecotone_get_stale_meshes(const ecotone_world* world,
                                                    const ecotone_changes* changes, int32_t side,
                                                    ecotone_region* out, size_t capacity,
                                                    size_t* count);
/** The same for meshes that are made with these options. Without `materials`, fewer go stale. */
ECOTONE_API ecotone_status ecotone_get_stale_meshes_for(
    const ecotone_world* world, const ecotone_changes* changes, int32_t side,
    const ecotone_mesh_options* options, ecotone_region* out, size_t capacity, size_t* count);

/** A point on the meshes of level 0. All is zero if none was `found`. */
typedef struct ecotone_surface_point {
  ecotone_point at;
  ecotone_cell cell;
  /** Of the ground, also where water covers it. */
  float height;
  ecotone_vec3 normal;
  ecotone_bool found;
  ecotone_bool cliff;
  ecotone_bool has_water;
  /** The height of the water's surface. */
  float water;
} ecotone_surface_point;

typedef struct ecotone_ray {
  size_t struct_size;
  ecotone_point from;
  double height;
  /** Of any length but zero. */
  ecotone_vec3 direction;
  /** The ray goes on to the ground under water. */
  ecotone_bool through_water;
  /** How far to look; 0 means no limit. */
  double length;
} ecotone_ray;

/** Writes one entry for each point. Much faster than a call for each. */
ECOTONE_API ecotone_status ecotone_get_surface_at(const ecotone_world* world,
                                                  const ecotone_point* points, size_t point_count,
                                                  ecotone_surface_point* out, size_t capacity);
/** Where a ray first meets the surface from above. */
ECOTONE_API ecotone_status ecotone_pick(const ecotone_world* world, const ecotone_ray* ray,
                                        ecotone_surface_point* point);

/* ---- Paths ---- */

/** Keep it between searches: it reads again only what has changed, and grows faster with use. */
typedef struct ecotone_pathfinder ecotone_pathfinder;
/** The path from every cell to the nearest goal. */
typedef struct ecotone_flow_field ecotone_flow_field;

typedef struct ecotone_search_options {
  size_t struct_size;
  /** Cells that count as blocked. A unit may always leave its own. */
  const ecotone_cell* occupied;
  size_t occupied_count;
  ecotone_bool has_max_cost;
  ecotone_bool has_within;
  /** Paths that cost more are not found. */
  double max_cost;
  /** Paths stay inside this region. */
  ecotone_region within;
  /** If the goal is blocked or cannot be reached, a path ends at the nearest cell that can be. */
  ecotone_bool nearest;
  ecotone_bool has_clearance;
  ecotone_bool has_player;
  /** Searches the world as this player knows it. */
  int32_t player;
  /** The unit's radius in cells; the movement's `clearance` unless given. */
  double clearance;
} ecotone_search_options;

typedef struct ecotone_reached_cell {
  ecotone_cell cell;
  double cost;
} ecotone_reached_cell;

/** For the [movement.NAME] of whichever world it is given. */
ECOTONE_API ecotone_status ecotone_pathfinder_create(const char* movement,
                                                     ecotone_pathfinder** pathfinder);
/** On a finite map, precomputes the data that speeds up long searches. Optional. */
ECOTONE_API ecotone_status ecotone_pathfinder_prepare(ecotone_pathfinder* pathfinder,
                                                      const ecotone_world* world);
ECOTONE_API void ecotone_pathfinder_free(const ecotone_pathfinder* pathfinder);

/** The cheapest path, with both ends. Where there is none, the count is 0 and the cost infinite.
 * `cost` may be null. If the search of an infinite world reaches its limit before it finds a path,
 * that is ECOTONE_ERROR_LIMIT. */
ECOTONE_API ecotone_status ecotone_find_path(ecotone_pathfinder* pathfinder,
                                             const ecotone_world* world, ecotone_cell from,
                                             ecotone_cell to, const ecotone_search_options* options,
                                             double* cost, ecotone_cell* out, size_t capacity,
                                             size_t* count);
/** As ecotone_find_path, but reaching the limit is not an error. It sets `*exact` to 0: a path,
 * or a cheaper one, may lie further out. */
ECOTONE_API ecotone_status ecotone_search_path(ecotone_pathfinder* pathfinder,
                                               const ecotone_world* world, ecotone_cell from,
                                               ecotone_cell to,
                                               const ecotone_search_options* options, double* cost,
                                               ecotone_bool* exact, ecotone_cell* out,
                                               size_t capacity, size_t* count);
/** What ecotone_find_path gives for each of `pair_count` starts and goals, with the work shared.
 * The paths follow each other in `out`. `lengths` gets how many cells each has, and `costs`, which
 * may be null, what each costs. */
ECOTONE_API ecotone_status ecotone_find_paths(ecotone_pathfinder* pathfinder,
                                              const ecotone_world* world, const ecotone_cell* from,
                                              const ecotone_cell* to, size_t pair_count,
                                              const ecotone_search_options* options,
                                              size_t* lengths, double* costs, ecotone_cell* out,
                                              size_t capacity, size_t* count);
/** The cells that can be reached for at most `budget`, row by row. */
ECOTONE_API ecotone_status ecotone_find_reach(ecotone_pathfinder* pathfinder,
                                              const ecotone_world* world, ecotone_cell from,
                                              double budget, const ecotone_search_options* options,
                                              ecotone_reached_cell* out, size_t capacity,
                                              size_t* count);
ECOTONE_API ecotone_status ecotone_make_flow_field(ecotone_pathfinder* pathfinder,
                                                   const ecotone_world* world,
                                                   const ecotone_cell* goals, size_t goal_count,
                                                   const ecotone_search_options* options,
                                                   ecotone_flow_field** field);
/** A new field for the goals and options of `kept`, which stays as it is. That is quicker than
 * making one if this pathfinder made `kept`, and little has changed since. */
ECOTONE_API ecotone_status ecotone_repair_flow_field(ecotone_pathfinder* pathfinder,
                                                     const ecotone_world* world,
                                                     const ecotone_flow_field* kept,
                                                     ecotone_flow_field** field);
/** The cell to step to: `from` itself on a goal, where there is no path, and outside the field. */
ECOTONE_API ecotone_status ecotone_flow_field_get_next(const ecotone_flow_field* field,
                                                       ecotone_cell from, ecotone_cell* next);
/** Infinite where there is no path, and outside the field. */
ECOTONE_API ecotone_status ecotone_flow_field_get_cost(const ecotone_flow_field* field,
                                                       ecotone_cell from, double* cost);
/** 0 where a path that leaves the field, in an infinite world, may be cheaper or the only one. */
ECOTONE_API ecotone_status ecotone_flow_field_is_exact(const ecotone_flow_field* field,
                                                       ecotone_cell from, ecotone_bool* exact);
ECOTONE_API void ecotone_flow_field_free(const ecotone_flow_field* field);

/* ---- Sight and fog of war ---- */

/** Heights above the ground or the water; the recipe's `eye_height` unless given. */
typedef struct ecotone_sight_options {
  size_t struct_size;
  ecotone_bool has_eye_height;
  ecotone_bool has_target_height;
  float eye_height;
  float target_height;
} ecotone_sight_options;

typedef struct ecotone_viewer {
  ecotone_cell at;
  double radius;
  const ecotone_sight_options* options;
} ecotone_viewer;

enum { ECOTONE_UNSEEN = 0, ECOTONE_EXPLORED = 1, ECOTONE_VISIBLE = 2 };

ECOTONE_API ecotone_status ecotone_is_in_sight(const ecotone_world* world, ecotone_cell from,
                                               ecotone_cell to,
                                               const ecotone_sight_options* options,
                                               ecotone_bool* seen);
ECOTONE_API ecotone_status ecotone_get_field_of_view(const ecotone_world* world,
                                                     const ecotone_viewer* viewer,
                                                     ecotone_cell* out, size_t capacity,
                                                     size_t* count);
/** The player now sees what these viewers see, or these cells. What was seen stays explored. */
ECOTONE_API ecotone_status ecotone_reveal(ecotone_world* world, int32_t player,
                                          const ecotone_viewer* viewers, size_t viewer_count);
ECOTONE_API ecotone_status ecotone_set_visible_cells(ecotone_world* world, int32_t player,
                                                     const ecotone_cell* cells, size_t cell_count);
/** Marks cells as explored without seeing them, as a traded map does. */
ECOTONE_API ecotone_status ecotone_explore(ecotone_world* world, int32_t player,
                                           const ecotone_cell* cells, size_t cell_count);
ECOTONE_API ecotone_status ecotone_reset_fog(ecotone_world* world, int32_t player);
/** Writes ECOTONE_UNSEEN, ECOTONE_EXPLORED or ECOTONE_VISIBLE for each cell of the region. */
ECOTONE_API ecotone_status ecotone_read_fog(const ecotone_world* world, int32_t player,
                                            ecotone_region region, uint8_t* out, size_t capacity);

/* ---- Good places ---- */

typedef struct ecotone_scored_cell {
  ecotone_cell cell;
  float score;
} ecotone_scored_cell;

typedef struct ecotone_best_cells_options {
  size_t struct_size;
  /** The most cells to find; 0 means 1. */
  size_t count;
  /** The least grid distance between two of them, and from each of `taken`; 0 means 1. */
  double spacing;
  /** A formula that must hold at each. */
  const char* where;
  const ecotone_cell* taken;
  size_t taken_count;
} ecotone_best_cells_options;

typedef struct ecotone_resource {
  ecotone_cell cell;
  int32_t kind;
} ecotone_resource;

/** The cells within a grid distance, or a region, where a formula is highest, best first. */
ECOTONE_API ecotone_status ecotone_get_best_cells(const ecotone_world* world, const char* formula,
                                                  ecotone_cell centre, double radius,
                                                  const ecotone_best_cells_options* options,
                                                  ecotone_scored_cell* out, size_t capacity,
                                                  size_t* count);
ECOTONE_API ecotone_status ecotone_get_best_cells_in(const ecotone_world* world,
                                                     const char* formula, ecotone_region region,
                                                     const ecotone_best_cells_options* options,
                                                     ecotone_scored_cell* out, size_t capacity,
                                                     size_t* count);
ECOTONE_API ecotone_status ecotone_get_resources(const ecotone_world* world, ecotone_resource* out,
                                                 size_t capacity, size_t* count);
/** Writes a start for each player on a finite map, by the recipe's [starts]. */
ECOTONE_API ecotone_status ecotone_get_fair_starts(const ecotone_world* world, int32_t players,
                                                   ecotone_scored_cell* out, size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
