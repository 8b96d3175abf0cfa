@tool
@icon("../icons/minimap.svg")
class_name EcotoneMinimap
extends Control
## Shows a whole [EcotoneWorld] in small, with owners, fog and the camera's view. A click or a drag moves
## the camera.
##
## It takes the fog, the borders and the camera from the node that draws the world, so it usually needs
## no settings. The map keeps its shape, in the middle of the control.

## The player has clicked on this cell, or dragged to it.
signal cell_picked(cell: Vector2i)

const _CameraLink := preload("camera_link.gd")
const _Picture := preload("picture.gd")
const _ProblemReport := preload("../terrain/problem_report.gd")
const _TerrainLink := preload("terrain_link.gd")
const _TileLayout := preload("../tile_map/tile_layout.gd")
const _WorldWatch := preload("../world/world_watch.gd")

## Left empty, that of [member terrain], or else the nearest [EcotoneWorld] in the tree.
@export var world: EcotoneWorld:
	set(value):
		world = value
		_watch.choose(value)
## An [EcotoneTerrain3D], [EcotoneTerrain2D] or [EcotoneTileMap]. Left empty, the one that shows the world.
@export var terrain: Node
## The cells to show. If empty, the whole map or, in an infinite world, those around the camera.
@export var region := Rect2i()
## How many columns of an infinite world are shown, if there is no [member region].
@export_range(16, 1024, 1, "suffix:cells") var infinite_width := 192
## The least time between two updates of the picture.
@export_range(0.0, 5.0, 0.05, "suffix:s") var update_seconds := 0.2

@export_group("Camera")
## Whether a click moves the camera. [signal cell_picked] is emitted either way.
@export var moves_camera := true
## The [Node2D] or [Node3D] to move, such as a rig that carries the camera. Left empty, the camera itself.
@export var camera_rig: Node
## The colour of the outline of the camera's view.
@export var view_color := Color(1.0, 1.0, 1.0, 0.9)

@export_group("Overlays")
## A layer with owners, whose land is tinted and outlined. Left empty, the terrain's.
@export var territory_layer := ""
## By owner. Left empty, the terrain's.
@export var owner_colors: PackedColorArray = []
## The player whose fog of war is shown. At -1, the terrain's, if it has fog.
@export_range(-1, 255) var fog_player := -1

var _watch := _WorldWatch.new(self)
var _grid := EcotoneGrid.new()
# The one that is shown, and one of another size or region that takes over once it is complete.
var _picture: _Picture
var _next: _Picture
var _settings := []
var _is_world_new := false
# Kept while there is no terrain, so that taking one out of the tree does not lift the fog.
var _terrain_overlays := {}
var _report := _ProblemReport.new()
var _around_camera := Rect2i()
var _outline := PackedVector2Array()
var _next_update_msec := 0
var _is_dragging := false


## Any region of a snapshot or a known view. See [method EcotoneWorldView.make_image].
static func make_image(view: EcotoneSnapshot, cells := Rect2i(), options := {}) -> Image:
	return _Picture.paint_now(view, cells, options)


## The world that is shown, or null.
func get_world() -> EcotoneWorld:
	var named := _TerrainLink.as_terrain(terrain)
	if named != null and not is_instance_valid(world):
		var shown: EcotoneWorld = named.call(&"get_world")
		if shown != null and shown != _watch.peek():
			_watch.choose(shown)
	return _watch.find()


## The cell at a point of this control, in wrapped coordinates. A point beside the map gives the nearest
## cell on it.
func cell_at(point: Vector2) -> Vector2i:
	var cells := get_shown_region()
	if not cells.has_area() or not get_map_rect().has_area() or not point.is_finite():
		return Vector2i.ZERO
	var cell := _anchor() + _grid.cell_at(_to_cells(point))
	if _grid.get_wrap() != "none" and cells.size.x == _grid.get_size().x:
		cell.x = cells.position.x + posmod(cell.x - cells.position.x, cells.size.x)
	return _grid.wrap_cell(cell.clamp(cells.position, cells.end - Vector2i.ONE))


## The centre of a cell in this control, for markers of your own. Draw them in [signal CanvasItem.draw].
func position_of(cell: Vector2i) -> Vector2:
	var cells := get_shown_region()
	for axis in 2:
		if "xy"[axis] in _grid.get_wrap():
			cell[axis] = cells.position[axis] + posmod(cell[axis] - cells.position[axis], _grid.get_size()[axis])
	return _from_cells() * _grid.position_of(cell - _anchor())


## The cells that are shown now.
func get_shown_region() -> Rect2i:
	if _picture != null:
		return _picture.region
	return _choose_region() if _get_view() != null else Rect2i()


## The part of this control that the map fills.
func get_map_rect() -> Rect2:
	var extent := Vector2(get_shown_region().size) * _grid.get_spacing()
	extent *= _scale_for(get_shown_region())
	return Rect2((size - extent) / 2.0, extent)


## The picture, without the camera's view. Null until it has been painted; it may be replaced later.
func get_texture() -> Texture2D:
	return _picture.texture if _picture != null else null


## Whether the picture shows the world as it is now.
func is_settled() -> bool:
	var view := _get_view()
	return view != null and _next == null and _picture != null and _picture.shows(view) and _settings == _choose_settings()


func _get_minimum_size() -> Vector2:
	return Vector2(32.0, 32.0)


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			set_process_internal(true)
			if not _watch.replaced.is_connected(_on_world_replaced):
				_watch.replaced.connect(_on_world_replaced)
		NOTIFICATION_EXIT_TREE:
			_drop_pictures()
			_watch.forget()
		NOTIFICATION_INTERNAL_PROCESS:
			_process_frame()
		NOTIFICATION_DRAW:
			_draw_map()


func _gui_input(event: InputEvent) -> void:
	var button := event as InputEventMouseButton
	var motion := event as InputEventMouseMotion
	if button != null and button.button_index == MOUSE_BUTTON_LEFT:
		_is_dragging = button.pressed
	elif motion == null:
		return
	elif not motion.button_mask & MOUSE_BUTTON_MASK_LEFT:
		_is_dragging = false
	if _is_dragging and get_texture() != null:
		accept_event()
		_pick((event as InputEventMouse).position)


func _get_configuration_warnings() -> PackedStringArray:
	if get_world() == null:
		return ["There is no EcotoneWorld in the scene."]
	return _report.warnings


func _get_view() -> EcotoneSnapshot:
	return _watch.get_view() if get_world() != null else null


func _process_frame() -> void:
	var view := _get_view()
	if view == null:
		_drop_pictures()
		return
	var settings := _choose_settings()
	# One player's picture must not stay up while another's is painted.
	if _settings and settings[2] != _settings[2]:
		_drop_pictures()
	_receive()
	# A picture that is under way is finished first, or none would appear during an animation.
	if (_is_world_new or settings != _settings) and not (_next != null and _next.is_busy()):
		_start(view, settings)
	if not is_visible_in_tree():
		return
	var current := _next if _next != null else _picture
	if Time.get_ticks_msec() >= _next_update_msec and current.start(view):
		_next_update_msec = Time.get_ticks_msec() + roundi(update_seconds * 1000.0)
	var link := _link_camera()
	if link.outline != _outline:
		_outline = link.outline
		queue_redraw()


func _receive() -> void:
	var current := _next if _next != null else _picture
	if current != null and current.receive():
		_picture = current
		_next = null
		queue_redraw()


func _start(view: EcotoneSnapshot, settings: Array) -> void:
	if _picture != null:
		_picture.cancel()
	_settings = settings.duplicate(true)
	_is_world_new = false
	var cells: Rect2i = settings[0]
	var overlays: Dictionary = settings[2]
	var layer: String = overlays.get("territory_layer", "")
	var problems := EcotoneNativeTerrain.check_overlays(view, "", layer)
	_next = _Picture.new(view, cells, overlays.merged({"pixels_per_cell": settings[1], "territory_layer": "" if problems else layer}, true))
	_next_update_msec = 0
	# The terrain reports a wrong layer of its own.
	if not territory_layer:
		problems.clear()
	if _next.error:
		problems[String(name)] = _next.error
	_report.update(self, problems, func() -> PackedStringArray: return [])


func _drop_pictures() -> void:
	for picture: _Picture in [_picture, _next]:
		if picture != null:
			picture.cancel()
			queue_redraw()
	_picture = null
	_next = null
	_settings = []


# With the same cells, the old picture stays up until the new one replaces it.
func _on_world_replaced() -> void:
	var grid := _watch.peek()._grid
	if [grid.get_shape(), grid.get_size(), grid.get_wrap()] != [_grid.get_shape(), _grid.get_size(), _grid.get_wrap()]:
		_drop_pictures()
	_grid = grid
	_is_world_new = true


# The region, the pixels for each cell, and the overlays.
func _choose_settings() -> Array:
	var cells := _choose_region()
	var zoom := (get_viewport().get_final_transform() * get_global_transform_with_canvas()).get_scale().abs().x
	var longest := maxf(maxi(cells.size.x, cells.size.y), 1.0)
	return [cells, clampf(_scale_for(cells) * zoom, 1.0 / longest, 2048.0 / longest), _choose_overlays()]


func _choose_overlays() -> Dictionary:
	var shown := _find_terrain()
	if shown != null:
		_terrain_overlays = _TerrainLink.overlays_of(shown)
	var overlays := _terrain_overlays.duplicate()
	if territory_layer:
		overlays["territory_layer"] = territory_layer
	if owner_colors:
		overlays["owner_colors"] = owner_colors
	if fog_player >= 0:
		overlays["fog_player"] = fog_player
	return overlays


func _choose_region() -> Rect2i:
	if region.has_area():
		return _TileLayout.clip_to_map(region, _grid)
	if _grid.is_finite():
		return _grid.get_bounds()
	var shape := Vector2(1.0, size.y / maxf(size.x, 1.0)) / _grid.get_spacing() * _grid.get_spacing().x
	var cells := Vector2i(shape.minf(4.0) * infinite_width).maxi(1)
	var shown := _find_terrain()
	var even: Vector2i = shown.get(&"_origin") if shown is EcotoneTerrain2D or shown is EcotoneTerrain3D else Vector2i.ZERO
	var centre := _CameraLink.new(shown, _grid, even).centre
	var cell := even + _grid.cell_at(centre) if centre.length() < 1e9 else even
	# The map stays put under a drag, and while the camera is near its middle.
	var is_near := Rect2i(_around_camera.position + cells / 4, cells / 2).has_point(cell)
	if _around_camera.size != cells or not (is_near or _is_dragging):
		_around_camera = Rect2i(cell - cells / 2, cells)
	return _around_camera


func _find_terrain() -> Node:
	var named := _TerrainLink.as_terrain(terrain)
	if named != null:
		return named if named.is_inside_tree() else null
	return _TerrainLink.find(get_tree(), get_world()) if is_inside_tree() else null


func _link_camera() -> _CameraLink:
	return _CameraLink.new(_find_terrain(), _grid, _anchor())


func _pick(point: Vector2) -> void:
	if moves_camera:
		var link := _link_camera()
		var target := _to_cells(point)
		var map := _find_terrain() as EcotoneTileMap
		# Without a region, a tile map fills one copy of a map that wraps.
		if map == null or map.region.has_area():
			target += _whole_laps(link.centre - target)
		link.centre_on(target, camera_rig)
	cell_picked.emit(cell_at(point))


func _draw_map() -> void:
	if get_texture() == null:
		return
	var rect := get_map_rect()
	draw_texture_rect(get_texture(), rect, false)
	if _outline.is_empty():
		return
	var box := PackedVector2Array([rect.position, Vector2(rect.end.x, rect.position.y), rect.end, Vector2(rect.position.x, rect.end.y)])
	var lap := _lap()
	var home := _whole_laps(_to_cells(rect.get_center()) - (_outline[0] + _outline[2]) / 2.0)
	# Where the view crosses a wrap, it shows on both sides.
	for x: float in [-lap.x, 0.0, lap.x] if lap.x > 0.0 else [0.0]:
		for y: float in [-lap.y, 0.0, lap.y] if lap.y > 0.0 else [0.0]:
			var corners := _from_cells().translated_local(home + Vector2(x, y)) * _outline
			for line in Geometry2D.intersect_polyline_with_polygon(corners + corners.slice(0, 1), box):
				draw_polyline(line, view_color, 1.0, true)


# The size of the map along each axis that wraps; else 0.
func _lap() -> Vector2:
	var wraps := Vector2(float("x" in _grid.get_wrap()), float("y" in _grid.get_wrap()))
	return Vector2(_grid.get_size()) * _grid.get_spacing() * wraps


func _whole_laps(way: Vector2) -> Vector2:
	return way.snapped(_lap()) * _lap().sign()


# The pixels of this control for each cell.
func _scale_for(cells: Rect2i) -> float:
	var fit := size / (Vector2(cells.size.maxi(1)) * _grid.get_spacing())
	return minf(fit.x, fit.y)


# Points in cells are measured from here, so that they are precise far out in an infinite world.
func _anchor() -> Vector2i:
	var cell := get_shown_region().position
	return Vector2i(cell.x & ~1, cell.y & ~1)


func _from_cells() -> Transform2D:
	var cells := get_shown_region()
	var shape := _grid.get_shape()
	# As the image is framed.
	var margin := Vector2(0.25 if shape == "hex" else 0.5, 0.25 if shape == "hex-flat" else 0.5)
	var corner := (Vector2(cells.position - _anchor()) - margin) * _grid.get_spacing()
	return Transform2D(0.0, Vector2.ONE * _scale_for(cells), 0.0, get_map_rect().position).translated_local(-corner)


func _to_cells(point: Vector2) -> Vector2:
	var rect := get_map_rect()
	return _from_cells().affine_inverse() * point.clamp(rect.position, rect.end)
