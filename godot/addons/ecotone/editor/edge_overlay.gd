@tool
extends RefCounted
# Draws the roads and walls around the cursor over a viewport, where the map may not show them.

const _Cursor := preload("cursor.gd")
const _REACH := 64

var _grid: EcotoneGrid
# Its neighbours do not wrap, so no line runs across the map.
var _endless: EcotoneGrid
var _cursor: _Cursor
var _points: Dictionary[Vector2i, Vector2] = {}


func _init(grid: EcotoneGrid, cursor: _Cursor) -> void:
	_grid = grid
	_endless = EcotoneGrid.create(grid.get_shape())
	_cursor = cursor


func draw(overlay: Control, view: EcotoneSnapshot, kinds: PackedStringArray) -> void:
	for kind in view.get_edge_kinds():
		var kind_name: String = kind["name"]
		if kind_name not in kinds or not (_cursor.needs_edges or kind["look"] == "none"):
			continue
		var ends := get_lines(view, kind)
		if not ends.is_empty():
			var color: Color = kind["color"]
			var scale := EditorInterface.get_editor_scale()
			overlay.draw_multiline(ends, Color(0.0, 0.0, 0.0, 0.7), 5.0 * scale)
			overlay.draw_multiline(ends, color.lightened(0.3), 3.0 * scale)


# Two points of the viewport for each edge. `kind` is one of the world's get_edge_kinds().
func get_lines(view: EcotoneSnapshot, kind: Dictionary) -> PackedVector2Array:
	var ends := PackedVector2Array()
	var region := _region()
	if not region.has_area():
		return ends
	var kind_name: String = kind["name"]
	for edge: Array in view.get_edges(kind_name, region):
		var cell: Vector2i = edge[0]
		for direction in _grid.get_direction_count():
			if _grid.get_neighbour(cell, direction) != edge[1]:
				continue
			var line: Array[Vector2] = [_point(cell), _beside(cell, direction)]
			if kind["shape"] == "border":
				line = [_corner(cell, direction, -1), _corner(cell, direction, 1)]
			if line[0].is_finite() and line[1].is_finite():
				ends.append_array(line)
	return ends


func _region() -> Rect2i:
	var reach := Vector2i(_REACH, _REACH)
	if _grid.get_wrap() != "none":
		# Further cells would be drawn in the next copy of the map.
		reach = reach.min(Vector2i(_grid.get_size() * 0.4))
	var region := Rect2i(_grid.wrap_cell(_cursor.cell) - reach, 2 * reach)
	return region.intersection(_grid.get_bounds()) if _grid.is_finite() else region


# One end of the side that faces that direction.
func _corner(cell: Vector2i, direction: int, turn: int) -> Vector2:
	if _grid.get_shape() == "square":
		return (_point(cell) + _beside(cell, direction + turn)) / 2.0
	return (_point(cell) + _beside(cell, direction) + _beside(cell, direction + turn)) / 3.0


func _beside(cell: Vector2i, direction: int) -> Vector2:
	var other: Vector2i = _endless.get_neighbour(cell, posmod(direction, _grid.get_direction_count()))
	return _point(other)


func _point(cell: Vector2i) -> Vector2:
	if cell not in _points:
		_points[cell] = _cursor.project.call(cell)
	return _points[cell]
