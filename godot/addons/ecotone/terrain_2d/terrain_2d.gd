@tool
@icon("../icons/terrain_2d.svg")
class_name EcotoneTerrain2D
extends Node2D
## Shows an [EcotoneWorld] from above, with no tiles, and updates as it changes.
##
## Whatever the viewport shows is built on background threads, so it follows any camera, over wraps and
## through infinite worlds. Positions are global.
## [codeblock]
## terrain.highlighted_cells = [terrain.cell_at(get_global_mouse_position())]
## [/codeblock]

## Emitted after uploads, once everything in view is built and up to date.
signal settled

const _ChangeWatch := preload("../terrain/change_watch.gd")
const _Chunks := preload("chunks.gd")
const _FogTexture := preload("../fog/fog_texture.gd")
const _Looks := preload("looks.gd")
const _TileLayout := preload("../tile_map/tile_layout.gd")
const _WorldWatch := preload("../world/world_watch.gd")
const _GROUP := &"_ecotone_terrains_2d"
const _GROUND_SHADER := preload("ground.gdshader")
const _SHADE_SHADER := preload("shade.gdshader")
## Scatter fades in while a cell grows from the first of these sizes to the second, in pixels.
const _SCATTER_PIXELS := Vector2(3.0, 5.0)

## Left empty, the nearest [EcotoneWorld] in the tree.
@export var world: EcotoneWorld:
	set(value):
		world = value
		_release_sources()
		_watch.choose(value)
## The distance between neighbouring cells.
@export_range(1.0, 512.0, 1.0, "or_less", "or_greater", "suffix:px") var cell_size := 64.0:
	set(value):
		cell_size = value if value > 0.001 else 0.001
		_place()
## Puts the middle of a finite map at this node, and not its first cell.
@export var centered := false:
	set(value):
		centered = value
		_place()
## Shifts the map by this many columns and rows, so that another cell lies at this node. Odd numbers
## are rounded down.
@export var origin_cell := Vector2i.ZERO:
	set(value):
		origin_cell = value
		_place()

@export_group("Streaming")
## However far the camera zooms out, nothing is drawn further than this from the middle of the view.
@export_range(0.0, 1024.0, 1.0, "suffix:cells") var view_distance := 384.0
## The time after which no further upload starts in a frame. At least one is made.
@export_range(0.1, 16.0, 0.1, "or_greater", "suffix:ms") var frame_budget := 0.8

@export_group("Looks")
## Textures in place of the built-in ones, by the name of a material. They must tile.
@export var albedo_maps: Dictionary[String, Texture2D] = {}
## Normal maps as in OpenGL, by the name of a material.
@export var normal_maps: Dictionary[String, Texture2D] = {}
## Darkens a material where this is dark, by the name of the material.
@export var occlusion_maps: Dictionary[String, Texture2D] = {}
## Pictures in place of the built-in ones, by the name of a scatter. Each is drawn one cell wide, and
## stands on the middle of its bottom side. A transparent one hides its scatter.
@export var scatter_textures: Dictionary[String, Texture2D] = {}
## How many cells one repeat of a material's textures covers.
@export_range(0.25, 32.0, 0.25, "suffix:cells") var texture_cells := 4.0:
	set(value):
		texture_cells = maxf(value, 0.01)
		_stop()
## How long changed ground takes to cross-fade, and scattered items to grow or shrink away.
@export_range(0.0, 5.0, 0.05, "suffix:s") var fade_seconds := 0.6
## How long lakes and seas take to rise or fall to a new level on screen.
@export_range(0.0, 10.0, 0.05, "or_greater", "suffix:s") var water_seconds := 1.5
## A shader of your own for ground and water, made from a copy of [code]terrain_2d/ground.gdshader[/code].
@export var ground_shader: Shader:
	set(value):
		ground_shader = value
		_stop()
## Uniforms for that shader, such as [code]hill_shading[/code] or your own.
@export var shader_parameters: Dictionary[String, Variant] = {}

@export_group("Overlays")
## Draws the edges of the cells.
@export var show_grid := false
## The colour of the grid's lines.
@export var grid_color := Color(0.05, 0.06, 0.08, 0.4)
## These cells are tinted, and outlined as a whole.
@export var highlighted_cells: Array[Vector2i] = []
## The outline's colour; its alpha is that of the tint.
@export var highlight_color := Color(1.0, 0.96, 0.75, 0.25)
## A layer with owners, whose borders are drawn. Empty for none.
@export var territory_layer := ""
## By owner, starting again past the last. Left empty, [method EcotoneLook.get_faction_colors].
@export var owner_colors: PackedColorArray = []
## A layer's name, or any formula, to draw as a heat map. Empty for none.
@export var heat_map := ""
## The values at the two ends of [member heat_colors].
@export var heat_range := Vector2(0.0, 1.0)
## Left empty, from violet through red to yellow.
@export var heat_colors: Gradient
## The player whose fog of war is drawn. At -1, an [EcotoneFog2D] over the terrain chooses the player
## and draws the fog; without one there is none.
@export_range(-1, 255) var fog_player := -1:
	set(value):
		fog_player = clampi(value, -1, 255)
## Draws the land under the fog as it is now, and not as the player last saw it.
@export var show_live_land := false
## The colour of what that player has never seen.
@export var fog_color := Color("161b24")

var _watch := _WorldWatch.new(self)
var _grid := EcotoneGrid.new()
# The cell at this node. Its coordinates are even, so that the offset rows of hexes stay aligned.
var _origin := Vector2i.ZERO
var _native: EcotoneNativeTerrain2D
var _chunks: _Chunks
var _looks := _Looks.new()
var _shown: EcotoneSnapshot
var _are_looks_stale := true
var _texture_watch := _ChangeWatch.new()
var _overlay_watch := _ChangeWatch.new()
# What the last frame built: the centre in cells from the origin, and the radius.
var _built := Vector3.INF
# Null until someone asks for its texture.
var _fog: _FogTexture
var _problems := PackedStringArray()
var _clock := 0.0
var _frame_usec := 0


## The world that is shown, or null.
func get_world() -> EcotoneWorld:
	return _watch.find()


## What is drawn: under fog the player's [method EcotoneWorldView.get_known_view], or else the world as it
## is. Null if there is no world.
func get_drawn_view() -> EcotoneSnapshot:
	var view := _get_view()
	var fog := _get_fog_settings()
	var player: int = fog["fog_player"]
	return view if view == null or player < 0 or fog["show_live_land"] else view.get_known_view(player)


## The cell under a position, in wrapped coordinates. Past an open border it is off the map.
## A position that is NaN, infinite or too far out is an error, and gives [constant Vector2i.MIN].
func cell_at(point: Vector2) -> Vector2i:
	_get_view()
	var cell := _locate(point)
	if cell == Vector2i.MIN:
		push_error("no cell lies at the position %s" % point)
	return cell


## The centre of a cell. On a map that wraps, a cell past the border gives its position in that copy
## of the map.
func position_of(cell: Vector2i) -> Vector2:
	_get_view()
	return _from_cells() * _grid.position_of(cell - _origin)


## On a map that wraps, the same place in the copy of the map that is nearest to [param near].
func nearest_copy(point: Vector2, near: Vector2) -> Vector2:
	_get_view()
	var laps := _from_cells().affine_inverse().basis_xform(near - point)
	for axis in 2:
		var lap := _grid.get_size()[axis] * _grid.get_spacing()[axis]
		laps[axis] = snappedf(laps[axis], lap) if "xy"[axis] in _grid.get_wrap() else 0.0
	return point + _from_cells().basis_xform(laps)


## Takes map points, such as those of [method EcotoneStrategy.find_smooth_path], to global
## positions. Its [method Transform2D.affine_inverse] takes them back.
func get_map_transform() -> Transform2D:
	_get_view()
	return _from_cells().translated_local(-_grid.position_of(_origin))


## The cells that the viewport shows, and one more on each side. They are not wrapped, and none lies past
## an open border. Empty outside the tree.
func get_visible_region() -> Rect2i:
	if _get_view() == null:
		return Rect2i()
	var seen := _get_view_in_cells()
	if not seen.position.length() + seen.size.length() < 1e9:
		return Rect2i()
	var first := Vector2i((seen.position / _grid.get_spacing()).floor())
	var last := Vector2i((seen.end / _grid.get_spacing()).ceil())
	return _TileLayout.clip_to_map(Rect2i(_origin + first, last - first + Vector2i.ONE).grow(1), _grid)


## The fog that is drawn, for shaders of your own that include [code]fog/fog.gdshaderinc[/code]. Set
## their [code]ecotone_fog[/code] to it once. Cells far out of view may count as unseen.
func get_fog_texture() -> Texture2D:
	if _fog == null:
		_fog = _FogTexture.new()
		_update_fog_texture(_get_view())
	return _fog.texture


## Sets one entry of [member shader_parameters].
func set_shader_parameter(parameter: String, value: Variant) -> void:
	shader_parameters[parameter] = value


## Whether everything in view is built and up to date, and nothing is fading.
func is_settled() -> bool:
	var view := _get_view()
	if _native == null or view != _shown or _built != _choose_range():
		return false
	_apply_settings(view)
	return not _chunks.has_uploaded and _native.is_idle()


## The number of 32 by 32 chunks, in [code]pieces[/code]; the [code]uploads[/code] so far; and the main
## thread's time in the last frame, in [code]frame_usec[/code].
func get_statistics() -> Dictionary:
	var has_chunks := _chunks != null
	return {
		"pieces": _chunks.count() if has_chunks else 0,
		"uploads": _chunks.uploads if has_chunks else 0,
		"frame_usec": _frame_usec,
	}


# Not _process or _ready, which a script that extends this one would replace.
func _notification(what: int) -> void:
	match what:
		NOTIFICATION_POST_ENTER_TREE:
			add_to_group(_GROUP)
			set_process_internal(true)
			if not _watch.replaced.is_connected(_on_world_replaced):
				_watch.replaced.connect(_on_world_replaced)
			_watch.find()
		NOTIFICATION_EXIT_TREE:
			_release_sources()
			_watch.forget()
			_stop()
		NOTIFICATION_INTERNAL_PROCESS:
			var start := Time.get_ticks_usec()
			_process_frame(start + roundi(frame_budget * 1000.0))
			_frame_usec = Time.get_ticks_usec() - start


func _get_configuration_warnings() -> PackedStringArray:
	return _problems if get_world() != null else PackedStringArray(["There is no EcotoneWorld in the scene."])


func _process_frame(deadline: int) -> void:
	var view := _get_view()
	if _fog != null:
		_update_fog_texture(view)
	if view == null:
		_stop()
		var missing := get_world() == null and not Engine.is_editor_hint()
		_report(["There is no EcotoneWorld in the scene."] if missing else [])
		return
	_claim_sources()
	if _native == null:
		_start(view)
	if view != _shown:
		_shown = view
		_native.set_world(view)
	_apply_settings(view)

	var pixels := _get_pixels_per_cell()
	var opacity := smoothstep(_SCATTER_PIXELS.x, _SCATTER_PIXELS.y, pixels)
	_looks.set_view(pixels, opacity, get_viewport().use_hdr_2d)
	# Streaming and fades use real time, whatever the game's time scale.
	_clock += get_process_delta_time() / Engine.time_scale if Engine.time_scale > 0.0 else 1.0 / 60.0
	_built = _choose_range()
	var centre := Vector2(_built.x, _built.y)
	_native.advance(_clock, _origin, centre, _built.z, pixels, opacity > 0.0, fade_seconds, water_seconds)
	_chunks.receive(_native, _clock, fade_seconds, deadline)
	# After the uploads, whose deadline it would use up.
	_native.work()
	if _chunks.has_uploaded and not _chunks.is_fading() and _native.is_idle():
		_chunks.has_uploaded = false
		settled.emit()


func _apply_settings(view: EcotoneSnapshot) -> void:
	if _texture_watch.has_changed([albedo_maps, normal_maps, occlusion_maps, scatter_textures, light_mask, y_sort_enabled]) or _are_looks_stale:
		_are_looks_stale = true
		_looks.set_textures(view, albedo_maps, normal_maps, _texture_watch, {}, occlusion_maps)
		_looks.set_sprites(view, scatter_textures, _texture_watch)
		_chunks.set_y_sorted(y_sort_enabled)
		_chunks.place(_origin, cell_size, light_mask)
	var overlays := {
		"heat_map": heat_map, "heat_range": heat_range, "territory_layer": territory_layer,
		"highlighted_cells": highlighted_cells,
	}.merged(_get_fog_settings())
	# False under an EcotoneFog2D, which chooses the player and draws the fog over ground and scatter.
	overlays["dim_explored"] = overlays["fog_player"] == fog_player
	var looks := [show_grid, grid_color, highlight_color, owner_colors, heat_colors, fog_color, fog_player]
	if not _overlay_watch.has_changed([overlays, shader_parameters] + looks) and not _are_looks_stale:
		return
	_are_looks_stale = false
	var problems := PackedStringArray()
	if Engine.is_editor_hint():
		problems = _Looks.unknown_names(view, albedo_maps.merged(normal_maps).merged(occlusion_maps).keys(), scatter_textures.keys())
	var refusals := EcotoneNativeTerrain.check_overlays(view, heat_map, territory_layer)
	for property: String in refusals:
		overlays[property] = ""
		problems.append("%s: %s" % [property, refusals[property]])
	_report(problems)
	_native.set_overlays(overlays)
	_looks.set_canvas_overlays(self, overlays)


func _get_fog_settings() -> Dictionary:
	var over := EcotoneFog2D._find_over(self, get_world()) if fog_player < 0 else null
	if over == null:
		return {"fog_player": fog_player, "show_live_land": show_live_land}
	return {"fog_player": over.player, "show_live_land": show_live_land or over.show_live_land}


# The editor shows problems on the node. A game logs each once.
func _report(problems: PackedStringArray) -> void:
	if Engine.is_editor_hint() and problems != _problems:
		update_configuration_warnings.call_deferred()
	for problem in problems:
		if not Engine.is_editor_hint() and problem not in _problems:
			push_error("%s: %s" % [name, problem])
	_problems = problems


func _get_view() -> EcotoneSnapshot:
	return _watch.get_view()


func _start(view: EcotoneSnapshot) -> void:
	_native = EcotoneNativeTerrain2D.new()
	_native.start(view)
	_shown = view
	var shader := ground_shader if ground_shader != null else _GROUND_SHADER
	_looks.start(view, shader, _SHADE_SHADER, texture_cells)
	_chunks = _Chunks.new(get_canvas_item(), _looks, _grid)
	_are_looks_stale = true


# Frees everything that was built. Building starts again in the next frame.
func _stop() -> void:
	_native = null
	if _chunks != null:
		_chunks.release()
	_chunks = null


# With the same cells and scatters, the old terrain stays visible until the new one replaces it.
func _on_world_replaced() -> void:
	var view := _watch.peek()._view
	_grid = _watch.peek()._grid
	if not view.has_world() or not _looks.still_fit(view):
		_stop()
	_are_looks_stale = true
	_place()
	_claim_sources()


func _claim_sources() -> void:
	if not _watch.peek().cell_from_2d.is_valid():
		_watch.peek().cell_from_2d = _locate


func _release_sources() -> void:
	if _watch.peek() != null and _watch.peek().cell_from_2d == _locate:
		_watch.peek().cell_from_2d = Callable()


func _place() -> void:
	var cell := origin_cell + (_grid.get_size() / 2 if centered else Vector2i.ZERO)
	_origin = Vector2i(cell.x & ~1, cell.y & ~1)
	if _chunks != null:
		_chunks.place(_origin, cell_size, light_mask)
	var shown := _watch.peek()
	if shown != null and shown.cell_from_2d == _locate:
		shown._sources.touch_all()


# The world calls this for every source at every tick.
func _locate(point: Vector2) -> Vector2i:
	var flat := _from_cells().affine_inverse() * point
	return _grid.wrap_cell(_origin + _grid.cell_at(flat)) if flat.length() < 1e9 else Vector2i.MIN


func _from_cells() -> Transform2D:
	return (global_transform if is_inside_tree() else transform).scaled_local(Vector2.ONE * cell_size)


func _cells_to_viewport() -> Transform2D:
	return (get_viewport().global_canvas_transform * get_global_transform_with_canvas()).scaled_local(Vector2.ONE * cell_size)


func _get_pixels_per_cell() -> float:
	return sqrt(absf((get_viewport().get_stretch_transform() * _cells_to_viewport()).determinant()))


# From the origin. Infinite while the node is scaled to nothing.
func _get_view_in_cells() -> Rect2:
	var to_viewport := _cells_to_viewport()
	if to_viewport.determinant() == 0.0:
		return Rect2(Vector2.INF, Vector2.ZERO)
	return to_viewport.affine_inverse() * get_viewport_rect()


# It reaches past the view, so that land is ready when the camera pans or zooms out.
func _choose_range() -> Vector3:
	var seen := _get_view_in_cells()
	var radius := minf(snappedf(seen.size.length() * 0.6 + 16.0, 8.0), view_distance)
	var centre := seen.get_center() if seen.is_finite() else Vector2.INF
	return Vector3(centre.x, centre.y, radius)


# The cells whose fog is needed. It moves in steps, so that a moving camera seldom costs an upload.
func _get_fog_area() -> Rect2i:
	const STEP := 32
	var seen := get_visible_region()
	var excess := (seen.size - Vector2i.ONE * 2 * (ceili(view_distance) + 2 * STEP)).maxi(0) / 2
	var first := (seen.position + excess).snappedi(STEP) - Vector2i(STEP, STEP)
	var end := (seen.end - excess).snappedi(STEP) + Vector2i(STEP, STEP)
	return _TileLayout.clip_to_map(Rect2i(first, end - first), _grid)


# In this node's pixels. At an open border, the ground of hexes goes on to a straight rim.
func _get_ground_rect(cells: Rect2i) -> Rect2:
	var rims := {"square": [0.5, 0.5, 0.5, 0.5], "hex": [0.5, 1.0, 1.0, 1.0], "hex-flat": [1.0, 0.5, 1.0, 1.0]}
	var rim: PackedFloat32Array = rims[_grid.get_shape()]
	var centres := Rect2(cells.position - _origin, cells.size - Vector2i.ONE)
	var scaled := Transform2D.IDENTITY.scaled(_grid.get_spacing() * cell_size)
	return scaled * centres.grow_individual(rim[0], rim[1], rim[2], rim[3])


# From axial coordinates, counted from a cell with even ones, to this node's pixels.
func _get_axial_axes(even: Vector2i) -> Transform2D:
	var axes := Transform2D(_grid.position_of(Vector2i.RIGHT), _grid.position_of(Vector2i.DOWN), _grid.position_of(even - _origin))
	return axes.scaled(Vector2.ONE * cell_size)


func _update_fog_texture(view: EcotoneSnapshot) -> void:
	var player: int = _get_fog_settings()["fog_player"]
	if view == null or player < 0:
		_fog.turn_off()
		return
	var area := _FogTexture.from_even_cell(_get_fog_area())
	var to_axial := (global_transform * _get_axial_axes(area.position)).affine_inverse()
	_fog.update(view, player, area, _FogTexture.in_3d(to_axial))
