@tool
@abstract
class_name EcotoneWorldView
extends Node
## Everything that can be read from an [EcotoneWorld].
##
## Reads show the moment that the world's last signal announced, even while the next tick runs in
## the background. A [code]formula[/code] is a value's name, or any formula over the recipe's names,
## such as [code]civilization - 2 * decay[/code]. Arrays over a region run row by row. Cells may lie
## past a wrapped border; past an open one they are an error.
## [br][br]A call that fails logs an error and returns zero or an empty value.

## The owner of a source or a cell that belongs to no faction.
const NOBODY := -1

const _Picture := preload("../minimap/picture.gd")


## The moment that reads show. It costs nothing to get, and can be read from any thread.
@abstract func get_view() -> EcotoneSnapshot


## The world as a player knows it: cells in sight as they are, explored cells as they were last seen, and
## unseen cells as they were generated. It has every read that the world has. Use it for tooltips and
## minimaps, and for an AI that must not cheat.
## [codeblock]
## label.text = world.get_known_view(0).get_biome(cell)
## [/codeblock]
func get_known_view(player: int) -> EcotoneSnapshot:
	return get_view().get_known_view(player)


## False until a recipe without errors has been given.
func has_world() -> bool:
	return get_view().has_world()


## The map's geometry: its size, neighbours, distances, ranges and lines.
@abstract func get_grid() -> EcotoneGrid


## The seed in use.
func get_seed() -> int:
	return get_view().get_seed()


## How many maps were made from the seed until one met the recipe's requirements; at least 1.
func get_tries() -> int:
	return get_view().get_tries()


## How many ticks have run.
func get_tick() -> int:
	return get_view().get_tick()


## The instruction set in use. All give the same results.
func get_simd() -> String:
	return get_view().get_simd()


## The recipe as one TOML text that needs no other file.
func get_recipe_text() -> String:
	return get_view().get_recipe_text()


## The overrides that this world was given, with its size and params among them. It keeps them
## through a save and a patch.
func get_overrides() -> PackedStringArray:
	return get_view().get_overrides()


## The recipe's params, by name, as this world uses them.
func get_params() -> Dictionary:
	return get_view().get_params()


## The current value of one of the recipe's variables.
func get_variable(variable: String) -> float:
	return get_view().get_variable(variable)


## The current values of all the recipe's variables, by name.
func get_variables() -> Dictionary:
	return get_view().get_variables()


## The names of all noises, inputs, fields and influence layers.
func get_value_names() -> PackedStringArray:
	return get_view().get_value_names()


## The names of the fields.
func get_field_names() -> PackedStringArray:
	return get_view().get_field_names()


## The names of the inputs.
func get_input_names() -> PackedStringArray:
	return get_view().get_input_names()


## Each biome's [code]name[/code], [code]priority[/code], [code]when[/code], [code]color[/code],
## [code]tiles[/code] (weights by name), [code]data[/code] and [code]cliff[/code], in the order that
## [method read_biomes] counts.
func get_biomes() -> Array[Dictionary]:
	return get_view().get_biomes()


## The names of the recipe's classes, such as "relief" and "feature".
func get_class_names() -> PackedStringArray:
	return get_view().get_class_names()


## The members of one class, with the keys of [method get_biomes] but for [code]cliff[/code], in the
## order that [method read_class] counts.
func get_class_members(cell_class: String) -> Array[Dictionary]:
	return get_view().get_class_members(cell_class)


## Each kind of edge's [code]name[/code], [code]shape[/code], [code]look[/code], [code]color[/code], and
## its other keys as in the recipe.
func get_edge_kinds() -> Array[Dictionary]:
	return get_view().get_edge_kinds()


## Each material's [code]name[/code], [code]weight[/code], [code]color[/code] and
## [code]pattern[/code].
func get_materials() -> Array[Dictionary]:
	return get_view().get_materials()


## Each scatter's [code]name[/code], [code]density[/code], [code]shape[/code], [code]color[/code],
## [code]min_scale[/code] and [code]max_scale[/code].
func get_scatters() -> Array[Dictionary]:
	return get_view().get_scatters()


## Each influence layer's [code]name[/code], [code]min[/code], [code]max[/code], and its other keys
## as in the recipe.
func get_layers() -> Array[Dictionary]:
	return get_view().get_layers()


## Each kind of source's [code]name[/code], [code]radius[/code], [code]falloff[/code] and
## [code]emits[/code] (amounts by layer).
func get_source_kinds() -> Array[Dictionary]:
	return get_view().get_source_kinds()


## Each movement's [code]name[/code], [code]cost[/code], [code]blocked[/code], and its other keys as
## in the recipe.
func get_movements() -> Array[Dictionary]:
	return get_view().get_movements()


## The keys of the recipe's surface table.
func get_surface() -> Dictionary:
	return get_view().get_surface()


## The name of the cell's biome.
func get_biome(cell: Vector2i) -> String:
	return get_view().get_biome(cell)


## The [code]data[/code] table of the cell's biome.
func get_biome_data(cell: Vector2i) -> Dictionary:
	return get_view().get_biome_data(cell)


## One of the biome's tiles, always the same for the cell; the biome's name if it has none.
func get_tile(cell: Vector2i) -> String:
	return get_view().get_tile(cell)


## The cell's member of a class: [code]get_cell_class("feature", cell)[/code] may be "forest".
func get_cell_class(cell_class: String, cell: Vector2i) -> String:
	return get_view().get_cell_class(cell_class, cell)


## The [code]data[/code] table of the cell's member of a class.
func get_class_data(cell_class: String, cell: Vector2i) -> Dictionary:
	return get_view().get_class_data(cell_class, cell)


## As [method get_tile], for the cell's member of a class.
func get_class_tile(cell_class: String, cell: Vector2i) -> String:
	return get_view().get_class_tile(cell_class, cell)


## The [code]data[/code] of the cell's biome and of all its classes, summed: a tile's yields. Numbers are
## added, lists joined and tables merged. Any other value replaces the one before.
func get_cell_data(cell: Vector2i) -> Dictionary:
	return get_view().get_cell_data(cell)


## The value of a name or a formula at the cell.
func get_value(formula: String, cell: Vector2i) -> float:
	return get_view().get_value(formula, cell)


## The height of the ground, in cells.
func get_height(cell: Vector2i) -> float:
	return get_view().get_height(cell)


## The weights of up to three materials, by name, strongest first. They sum to 1.
func get_material_mix(cell: Vector2i) -> Dictionary:
	return get_view().get_material_mix(cell)


## Which rules and values decide the cell's biome. [code]text[/code] is for people; the same facts are in
## [code]biome[/code], [code]winner[/code], [code]pinned[/code], [code]wins[/code],
## [code]lost[/code], [code]values[/code], [code]variables[/code], [code]height[/code],
## [code]materials[/code] and [code]sources[/code]. The rest of the cell is in [code]classes[/code] (by
## name), [code]edges[/code], [code]owners[/code], [code]removed_scatter[/code],
## [code]scatter_cleared[/code] and [code]drawn[/code] (its hill, mountain, ford and drawn height).
func explain(cell: Vector2i) -> Dictionary:
	return get_view().explain(cell)


## The value of a name or a formula at each cell.
func read_values(formula: String, region: Rect2i) -> PackedFloat32Array:
	return get_view().read_values(formula, region)


## Each cell's index into [method get_biomes].
func read_biomes(region: Rect2i) -> PackedByteArray:
	return get_view().read_biomes(region)


## Each cell's index into [method get_class_members].
func read_class(cell_class: String, region: Rect2i) -> PackedByteArray:
	return get_view().read_class(cell_class, region)


## As [method read_tiles], for the members of a class.
func read_class_tiles(cell_class: String, region: Rect2i) -> PackedInt32Array:
	return get_view().read_class_tiles(cell_class, region)


## Each cell's height.
func read_heights(region: Rect2i) -> PackedFloat32Array:
	return get_view().read_heights(region)


## Each cell's index into the tiles of its biome; 0 where that has none.
func read_tiles(region: Rect2i) -> PackedInt32Array:
	return get_view().read_tiles(region)


## Three entries a cell, strongest first, in two packed arrays: [code]materials[/code] (indices into
## [method get_materials]) and [code]weights[/code].
func read_materials(region: Rect2i) -> Dictionary:
	return get_view().read_materials(region)


## The scattered items that [EcotoneTerrain3D] draws: none in water, in rivers or on cliffs. Each has
## an entry in the arrays [code]cells[/code], [code]scatters[/code] (indices into
## [method get_scatters]), [code]slots[/code] (which number a cell's items), [code]offsets[/code]
## (from the cell's centre), [code]rotations[/code], [code]scales[/code] and [code]positions[/code].
## Positions are on the ground, in cells from [code]origin[/code], as in [method make_ground_mesh].
## [br]With [param include_hidden] it lists every item that the densities give, as [EcotoneTileMap]
## shows them, and no positions.
func read_scatter(region: Rect2i, include_hidden: bool = false) -> Dictionary:
	return get_view().read_scatter(region, include_hidden)


## The items that are drawn within [param radius] cells of a point, nearest first. The point is in the
## units of [method EcotoneGrid.position_of]; in 3D use [method EcotoneTerrain3D.get_scatter_near].
## [param scatters] names the kinds to list; empty lists all. Each item has its [code]distance[/code], and
## the keys of [method get_scatter_item].
func get_scatter_near(point: Vector2, radius: float, scatters: PackedStringArray = []) -> Array[Dictionary]:
	return get_view().get_scatter_near(point, radius, scatters)


## An item's [code]id[/code], [code]scatter[/code] (its name), [code]cell[/code], [code]point[/code],
## [code]height[/code], [code]rotation[/code] and [code]scale[/code]. Empty if it is not there now.
func get_scatter_item(id: String) -> Dictionary:
	return get_view().get_scatter_item(id)


## The id of an item of [method read_scatter], from its entries in [code]cells[/code],
## [code]scatters[/code] and [code]slots[/code]. It is the same on every peer, and after a load.
func get_scatter_id(cell: Vector2i, scatter: int, slot: int) -> String:
	return get_view().get_scatter_id(cell, scatter, slot)


## Whether an edge of this kind lies between two neighbours. A diagonal step on squares meets a border
## that lies on either way round.
func has_edge(kind: String, from: Vector2i, to: Vector2i) -> bool:
	return get_view().has_edge(kind, from, to)


## The edges of one kind that have a cell in the region, each once, as a pair of cells.
func get_edges(kind: String, region: Rect2i) -> Array[Array]:
	return get_view().get_edges(kind, region)


## For each cell, a bit for each direction of [method EcotoneGrid.get_neighbour] in which it has an edge
## of this kind. Use it to choose a road's tile.
func read_edge_masks(kind: String, region: Rect2i) -> PackedByteArray:
	return get_view().read_edge_masks(kind, region)


## The edges of one kind as lines to draw, from junction to junction. Each has [code]points[/code] in the
## units of [method EcotoneGrid.position_of], their [code]widths[/code], the [code]edges[/code] between
## them, whether it is [code]closed[/code], and whether it [code]flows[/code], from its first point on.
func trace_edges(kind: String, region: Rect2i) -> Array[Dictionary]:
	return get_view().trace_edges(kind, region)


## Where roads cross rivers. Each has a [code]position[/code] in the units of
## [method EcotoneGrid.position_of], a [code]direction[/code], a [code]length[/code], the
## [code]road[/code] as a pair of cells, and that road's [code]kind[/code].
func get_bridges(region: Rect2i) -> Array[Dictionary]:
	return get_view().get_bridges(region)


## The value of a formula that may use [code]from()[/code] and [code]has_edge()[/code], such as a
## movement's cost, for the step between two neighbours.
func get_step_value(formula: String, from: Vector2i, to: Vector2i) -> float:
	return get_view().get_step_value(formula, from, to)


## As [method get_step_value], with a [PackedFloat32Array] over the region for each direction of
## [method EcotoneGrid.get_neighbour]. It holds the step into each cell from its neighbour in that direction.
func read_step_values(formula: String, region: Rect2i) -> Array:
	return get_view().read_step_values(formula, region)


## The rivers as winding lines, with one entry for each way through a cell: its [code]cell[/code],
## the cells [code]upstream[/code] and [code]downstream[/code], [code]points[/code] in the units of
## [method EcotoneGrid.position_of], and their [code]widths[/code]. To draw a region, ask for one
## cell more on each side.
func trace_rivers(region: Rect2i) -> Array[Dictionary]:
	return get_view().trace_rivers(region)


## The ground's triangles, for a navigation mesh or a renderer of your own: [code]positions[/code],
## [code]normals[/code] and [code]indices[/code], as an [ArrayMesh] takes them. Each vertex has a
## flag in [code]cliffs[/code], its share of bare [code]rock[/code], and three entries in
## [code]materials[/code] and [code]weights[/code]. If there are mountains, [code]peaks[/code] runs
## from 0 at their foot to about 1 at a summit. Positions are in cells from [code]origin[/code], the
## centre of the region's first cell. [param level] runs from 0, the finest, to 2.
func make_ground_mesh(region: Rect2i, level: int = 0) -> Dictionary:
	return get_view().make_ground_mesh(region, level)


## As [method make_ground_mesh], for lakes and seas: [code]origin[/code], [code]positions[/code],
## [code]indices[/code], and each vertex's height over the ground in [code]depths[/code].
func make_water_mesh(region: Rect2i) -> Dictionary:
	return get_view().make_water_mesh(region)


## A picture of a region as it is now, or of the whole map if the region is empty. It needs no renderer.
## [param options] may hold [code]pixels_per_cell[/code] (4), and [code]territory_layer[/code],
## [code]owner_colors[/code], [code]fog_player[/code], [code]show_live_land[/code] and [code]fog_color[/code]
## as on a terrain. Null after an error.
func make_image(region := Rect2i(), options := {}) -> Image:
	return _Picture.paint_now(get_view(), region, options)


## Covers every value of the region. The command line prints the same for the same world.
func get_hash(region: Rect2i) -> String:
	return get_view().get_hash(region)


## The existing sources, sorted by id, as the events that would add them. Queued ones are not listed.
func get_sources() -> Array[Dictionary]:
	return get_view().get_sources()


## One of [method get_sources], or an empty dictionary.
func get_source(id: String) -> Dictionary:
	return get_view().get_source(id)


## Those of [method get_sources] that lie within a distance.
func get_sources_near(centre: Vector2i, radius: float) -> Array[Dictionary]:
	return get_view().get_sources_near(centre, radius)


## What each source adds at the cell: its [code]id[/code], [code]kind[/code], [code]layer[/code],
## [code]owner[/code] and [code]amount[/code].
func get_sources_reaching(cell: Vector2i) -> Array[Dictionary]:
	return get_view().get_sources_reaching(cell)


## The faction that holds the cell in an influence layer, or [constant NOBODY].
func get_cell_owner(layer: String, cell: Vector2i) -> int:
	return get_view().get_cell_owner(layer, cell)


## Whether [method EcotoneEvents.claim] decides the cell's owner, and not influence.
func is_claimed(layer: String, cell: Vector2i) -> bool:
	return get_view().is_claimed(layer, cell)


## The faction that holds each cell.
func read_owners(layer: String, region: Rect2i) -> PackedInt32Array:
	return get_view().read_owners(layer, region)


## All the cells of one faction, row by row.
func get_territory(layer: String, faction: int) -> Array[Vector2i]:
	return get_view().get_territory(layer, faction)


## Borders along cell edges. Each has an [code]owner[/code], [code]points[/code] in the units of
## [method EcotoneGrid.position_of], and whether it is [code]closed[/code].
func get_borders(layer: String, region: Rect2i) -> Array[Dictionary]:
	return get_view().get_borders(layer, region)


## The recipe's symmetry, such as [code]"half-turn"[/code], or [code]"none"[/code].
func get_symmetry() -> String:
	return get_view().get_symmetry()


## The cell, then the cell that matches it in each other part of a symmetric map. A cell on an axis
## is listed more than once, and one that is out of play gives an empty list.
func get_symmetric_cells(cell: Vector2i) -> Array[Vector2i]:
	return get_view().get_symmetric_cells(cell)


## What the recipe offers to a level editor: its [code]ground[/code], the values to
## [code]paint[/code], the kinds of edge for [code]roads[/code] and [code]walls[/code], and why each
## tool that is [code]unavailable[/code] is so.
func get_level_tools() -> Dictionary:
	return get_view().get_level_tools()


## The [code]events[/code] that make one stroke of a level tool, or the [code]refusal[/code] that
## says why it cannot be made. It changes nothing, and logs no refusal. [param stroke] has:
## [br]- [code]tool[/code]: [code]"raise"[/code], [code]"lower"[/code], [code]"flatten"[/code],
## [code]"smooth"[/code], [code]"ramp"[/code], [code]"lake"[/code], [code]"road"[/code] or
## [code]"wall"[/code].
## [br]- [code]at[/code], a cell, or [code]along[/code], a route.
## [br]- If needed: [code]radius[/code], [code]amount[/code], the [code]height[/code] to flatten to,
## the [code]kind[/code] of edge, [code]erase[/code] and [code]mirror[/code].
func plan_stroke(stroke: Dictionary) -> Dictionary:
	return get_view().plan_stroke(stroke)


## As [method plan_stroke], for an edit, pin, claim or edge event that is to be repeated in every
## part of a symmetric map.
func plan_mirrored(event: Dictionary) -> Dictionary:
	return get_view().plan_mirrored(event)
