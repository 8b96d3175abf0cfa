@tool
extends RefCounted
# The level tools, the brush and `explain`, in the 2D and 3D viewports, while a world or a node that
# shows one is selected. The plugin forwards Godot's callbacks to this.

const BrushBar := preload("brush_bar.gd")
const _Cursor := preload("cursor.gd")
const _EdgeOverlay := preload("edge_overlay.gd")
const _LevelHistory := preload("level_history.gd")
const _Stroke := preload("stroke.gd")

var bar := BrushBar.new()

var _plugin: EditorPlugin
var _bar_place := EditorPlugin.CONTAINER_SPATIAL_EDITOR_BOTTOM
var _world: EcotoneWorld
var _cursor: _Cursor
var _stroke: _Stroke


func _init(plugin: EditorPlugin) -> void:
	_plugin = plugin
	bar.hide()
	bar.tool_changed.connect(_plugin.update_overlays)
	bar.clear.pressed.connect(_clear_level)
	_plugin.add_control_to_container(_bar_place, bar)
	_plugin.main_screen_changed.connect(_move_bar)


func close() -> void:
	edit(null)
	_plugin.main_screen_changed.disconnect(_move_bar)
	_plugin.remove_control_from_container(_bar_place, bar)
	bar.free()


# What the overlay says about the cell under the mouse; empty if nothing.
func get_explanation() -> String:
	if not bar.explain.button_pressed or _cursor == null or not _has_world():
		return ""
	if not _world.get_grid().has_cell(_cursor.cell):
		return ""
	return str(_world.explain(_cursor.cell)["text"]).strip_edges()


func handles(object: Object) -> bool:
	return object is EcotoneWorld or _shows_world(object)


func edit(object: Object) -> void:
	_end_stroke()
	if is_instance_valid(_world):
		_world.regenerated.disconnect(_show_world)
		_world.changed.disconnect(_redraw)
	_world = _world_of(object as Node)
	_cursor = null
	if _world != null:
		_world.regenerated.connect(_show_world)
		_world.changed.connect(_redraw)
		_show_world()
		bar.allow_strokes(_is_kept_with_scene(_world))
	_plugin.update_overlays()


func make_visible(visible: bool) -> void:
	bar.visible = visible


func input_2d(event: InputEvent) -> bool:
	var mouse := event as InputEventMouse
	if mouse == null or not _is_in_use():
		return false
	_cursor = _cursor_2d(mouse.position)
	return _use_tool(mouse)


func draw_2d(overlay: Control) -> void:
	_draw_tools(overlay)


func input_3d(camera: Camera3D, event: InputEvent) -> bool:
	var mouse := event as InputEventMouse
	if mouse == null or not _is_in_use():
		return false
	_cursor = _cursor_3d(camera, mouse.position)
	return _use_tool(mouse)


func draw_3d(overlay: Control) -> void:
	if overlay.get_global_rect().has_point(overlay.get_global_mouse_position()):
		_draw_tools(overlay)


func _cursor_3d(camera: Camera3D, mouse: Vector2) -> _Cursor:
	var terrain := _world.cell_from_3d.get_object() as EcotoneTerrain3D
	if terrain == null:
		return null
	# On the live ground, a stroke would wander as it digs the cell under the mouse away.
	var ground: EcotoneSnapshot = null if _stroke == null else _stroke.before
	var hit := terrain.pick(camera.project_ray_origin(mouse), camera.project_ray_normal(mouse), true, INF, ground)
	if hit.is_empty():
		return null
	var near: Vector3 = hit["position"]
	var under_mouse: Vector2i = hit["cell"]
	var project := func(cell: Vector2i) -> Vector2:
		var point := terrain.nearest_copy(terrain.position_of(cell), near)
		return Vector2.INF if camera.is_position_behind(point) else camera.unproject_position(point)
	return _Cursor.new(under_mouse, mouse, project)


func _cursor_2d(mouse: Vector2) -> _Cursor:
	var map := _world.cell_from_2d.get_object()
	if not _shows_world(map):
		return null
	var viewport := EditorInterface.get_editor_viewport_2d()
	var near := viewport.global_canvas_transform.affine_inverse() * mouse
	var project := func(cell: Vector2i) -> Vector2:
		var point: Vector2 = map.call(&"position_of", cell)
		if map is EcotoneTerrain2D:
			point = (map as EcotoneTerrain2D).nearest_copy(point, near)
		return viewport.global_canvas_transform * point
	var under_mouse: Vector2i = map.call(&"cell_at", near)
	var cursor := _Cursor.new(under_mouse, mouse, project)
	cursor.needs_edges = map is EcotoneTileMap
	return cursor


# True if a tool consumed the event.
func _use_tool(mouse: InputEventMouse) -> bool:
	_plugin.update_overlays()
	var button := mouse as InputEventMouseButton
	if button != null and button.button_index != MOUSE_BUTTON_LEFT:
		return false
	var was_painting := _stroke != null
	if button != null and not button.pressed:
		_end_stroke()
	elif button != null and bar.get_tool() and _cursor != null and not button.alt_pressed:
		_end_stroke()
		_stroke = _Stroke.new(_world, bar.get_action(button.shift_pressed), bar.is_mirroring())
	if _stroke != null and _cursor != null:
		_stroke.extend_to(_cursor.cell)
	return was_painting or _stroke != null


func _end_stroke() -> void:
	if _stroke != null:
		_stroke.commit(_plugin.get_undo_redo())
		# Not earlier: a message makes the bar taller, which moves the map under the mouse.
		bar.show_refusal(_stroke.refusal)
	_stroke = null


func _clear_level() -> void:
	if _has_world():
		_LevelHistory.clear(_plugin.get_undo_redo(), _world)


func _redraw(_changes: EcotoneChanges) -> void:
	_plugin.update_overlays()


func _draw_tools(overlay: Control) -> void:
	if _cursor == null or not _is_in_use():
		return
	_EdgeOverlay.new(_world.get_grid(), _cursor).draw(overlay, _world.get_view(), bar.get_edge_kinds())
	var centres: Array[Vector2i] = [_cursor.cell]
	if bar.is_mirroring() and _world.get_grid().has_cell(_cursor.cell):
		centres.append_array(_world.get_symmetric_cells(_cursor.cell).slice(1))
	for centre in centres:
		_cursor.draw_brush(overlay, _world.get_grid(), centre, bar.get_radius(), bar.is_round())
	var explanation := get_explanation()
	if explanation:
		_cursor.draw_text(overlay, explanation)


func _has_world() -> bool:
	return is_instance_valid(_world) and _world.has_world()


func _is_in_use() -> bool:
	return (not bar.get_tool().is_empty() or bar.explain.button_pressed) and _has_world()


func _show_world() -> void:
	bar.show_world(_world.get_view())


func _move_bar(screen: String) -> void:
	_plugin.remove_control_from_container(_bar_place, bar)
	_bar_place = EditorPlugin.CONTAINER_SPATIAL_EDITOR_BOTTOM
	if screen == "2D":
		_bar_place = EditorPlugin.CONTAINER_CANVAS_EDITOR_BOTTOM
	_plugin.add_control_to_container(_bar_place, bar)
	_cursor = null


static func _shows_world(object: Object) -> bool:
	return object is EcotoneTerrain3D or object is EcotoneTerrain2D or object is EcotoneTileMap


func _world_of(node: Node) -> EcotoneWorld:
	if _shows_world(node):
		return node.call(&"get_world")
	return node as EcotoneWorld


# False for a world that a terrain created for itself, or one inside a non-editable scene instance.
func _is_kept_with_scene(node: Node) -> bool:
	var root := EditorInterface.get_edited_scene_root()
	if node == root or node.owner == root:
		return true
	return node.owner != null and root.is_editable_instance(node.owner)
