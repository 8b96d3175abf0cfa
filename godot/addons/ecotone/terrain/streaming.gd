@tool
extends RefCounted
## Builds and uploads what a 3D terrain draws, and keeps it in step with the world and the camera.

const Art := preload("art.gd")
const ChangeWatch := preload("change_watch.gd")
const Chunks := preload("chunks.gd")
const DefaultScene := preload("default_scene.gd")
const FogWindow := preload("fog_window.gd")
const Looks := preload("looks.gd")
const ProblemReport := preload("problem_report.gd")
const Suns := preload("suns.gd")
const Viewpoint := preload("viewpoint.gd")

## This and [member chunks] are null until there is a world to show.
var native: EcotoneNativeTerrain
var chunks: Chunks
var art: Art
var report := ProblemReport.new()

var _terrain: EcotoneTerrain3D
var _looks := Looks.new()
var _overlays_stale := true
var _overlay_watch := ChangeWatch.new()
var _default_scene: DefaultScene
var _suns: Suns
# Null until someone asks for its texture.
var _fog_window: FogWindow
var _shown: EcotoneSnapshot
var _clock := 0.0
var _put_off_uploads := false


func _init(terrain: EcotoneTerrain3D) -> void:
	_terrain = terrain
	art = Art.new(terrain)


func exit_tree() -> void:
	_suns = null


## Uploads stop at the deadline, which is in the microseconds of [method Time.get_ticks_usec].
func process_frame(deadline: int) -> void:
	_notice_changes()
	var view := follow_world()
	if view == null:
		return
	if art.textures_stale:
		_overlays_stale = true
		art.update_textures(view, _looks)
	if _overlays_stale:
		_overlays_stale = false
		report.update(_terrain, _send_overlays(view).merged(art.models.problems), art.find_unknown_names.bind(view))

	var viewpoint := _terrain._look()
	_update_fog_window(view, viewpoint)
	_looks.set_scatter_distance(_terrain.scatter_distance * _terrain.cell_size if viewpoint.perspective else 0.0)
	_looks.set_dimming(_suns.get_dimming(_terrain.get_world_3d()) if _terrain.soften_sun else 1.0)
	# Streaming and fades use real time, whatever the game's time scale.
	_clock += _terrain.get_process_delta_time() / Engine.time_scale if Engine.time_scale > 0.0 else 1.0 / 60.0
	var reach := 0.0 if Engine.is_editor_hint() else _terrain.collision_distance
	var distances: PackedFloat32Array = [
		_terrain.view_distance, _terrain.detail_distance, _terrain.scatter_distance, reach
	]
	var fade := _terrain.fade_seconds
	native.advance(_clock, _terrain._origin, viewpoint.eye, viewpoint.focus, distances, fade, _terrain.water_seconds)
	if reach > 0.0:
		_terrain._collision.require_at_focus(viewpoint.focus, reach)
	# The frame that ends a tick is the game's longest, so uploads wait for the next, but never twice.
	_put_off_uploads = not _put_off_uploads and _terrain._link.peek()._tick_frame == Engine.get_process_frames()
	if not _put_off_uploads:
		chunks.receive(native, _clock, fade, deadline)
	chunks.set_clocks(native, _clock, fade)
	# After the uploads, whose deadline it would use up.
	native.work()

	if chunks.has_uploaded and not chunks.is_busy() and native.is_idle():
		chunks.has_uploaded = false
		_terrain.settled.emit()


## Starts the native terrain if it has to, and gives it the world as it is now. Null if there is none.
func follow_world() -> EcotoneSnapshot:
	var view := _terrain._get_view()
	if view == null:
		restart()
		return null
	if native == null or art.models_stale:
		_overlays_stale = true
		# Other weights or other members need other instances.
		if not art.update_models(view, _looks):
			restart()
		if native == null:
			_start(view)
		chunks.set_models(art.models)
	if view != _shown:
		_shown = view
		native.set_world(view)
	return view


## With the same cells and scatters, the old terrain stays visible until the new one replaces it.
func replace_world(view: EcotoneSnapshot) -> void:
	if native != null and view.has_world() and _looks.still_fit(view):
		_shown = view
		native.set_world(view)
		# Overlays that no longer fit are reported in the next frame, so a script can still correct them.
		_send_overlays(view)
		art.textures_stale = true
		art.models_stale = true
	else:
		restart()


## Frees everything that was built. Building starts again in the next frame.
func restart() -> void:
	native = null
	_shown = null
	if chunks != null:
		chunks.clear()
		chunks = null


func is_settled() -> bool:
	_notice_changes()
	var current := _terrain._get_view() == _shown and not (_overlays_stale or art.textures_stale or art.models_stale)
	return current and native != null and not chunks.has_uploaded and native.is_idle()


func get_statistics() -> Dictionary:
	return chunks.get_statistics() if chunks != null else Chunks.no_statistics()


func get_fog_texture() -> Texture2D:
	if _fog_window == null:
		_fog_window = FogWindow.new()
		if _terrain.is_inside_tree():
			_update_fog_window(_terrain._get_view(), _terrain._look())
	return _fog_window.get_texture()


func _start(view: EcotoneSnapshot) -> void:
	native = EcotoneNativeTerrain.new()
	art.models.describe_to(native)
	native.start(view)
	_shown = view
	if _suns == null:
		_suns = Suns.new(_terrain.get_tree())
	_looks.start(view, _terrain.ground_shader, _terrain.water_shader, _terrain.texture_cells)
	chunks = Chunks.new(_terrain, _looks, _terrain._grid)
	art.textures_stale = true
	_terrain._place()
	if _terrain.fill_empty_scene and _default_scene == null and DefaultScene.is_wanted():
		_add_default_scene()


func _add_default_scene() -> void:
	_default_scene = DefaultScene.new()
	_terrain.add_child(_default_scene, false, Node.INTERNAL_MODE_BACK)
	var grid := _terrain._grid
	var size := Vector2(grid.get_size()) * grid.get_spacing()
	var cell := grid.get_size() / 2 if grid.is_finite() else _terrain._origin
	var middle := _terrain.position_of(cell, _terrain.get_drawn_view())
	_default_scene.fill(middle, clampf(size.length() if size else 120.0, 8.0, 160.0) * _terrain.cell_size)


func _notice_changes() -> void:
	art.notice_changes()
	var overlays := [
		_terrain.show_grid, _terrain.grid_color, _terrain.highlighted_cells, _terrain.highlight_color,
		_terrain.territory_layer, _terrain.owner_colors, _terrain.heat_map, _terrain.heat_range, _terrain.heat_colors,
		_terrain.fog_player, _terrain.show_live_land, _terrain.fog_color, _terrain.shader_parameters,
	]
	if _overlay_watch.has_changed(overlays):
		_overlays_stale = true


# Skips overlays that the recipe does not support, and returns the reasons by property name.
func _send_overlays(view: EcotoneSnapshot) -> Dictionary:
	var problems := EcotoneNativeTerrain.check_overlays(view, _terrain.heat_map, _terrain.territory_layer)
	var heat := "" if problems.has("heat_map") else _terrain.heat_map
	var territory := "" if problems.has("territory_layer") else _terrain.territory_layer
	native.set_overlays(
		heat, _terrain.heat_range, territory, _terrain.fog_player, _terrain.highlighted_cells, _terrain.show_live_land
	)
	_looks.set_overlays(_terrain, not heat.is_empty(), not territory.is_empty())
	return problems


func _update_fog_window(view: EcotoneSnapshot, viewpoint: Viewpoint) -> void:
	if _fog_window != null:
		_fog_window.update(
			view, _terrain.fog_player, _terrain._origin, _terrain._to_cells(), viewpoint.focus, _terrain.view_distance
		)
