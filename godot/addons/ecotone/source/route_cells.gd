@tool
extends RefCounted
# Turns the points of a path, in 2D or 3D, into the waypoints of a route.
#
# A route joins its waypoints the short way round a wrap, and has none off the map. So a stretch of
# the path is halved while it is long enough to go the wrong way, or has a part past a border.

const _MOST_HALVINGS := 12


static func along(points: Array, cell_at: Callable, grid: EcotoneGrid) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for index in points.size():
		if index > 0:
			cells.append_array(_between(points[index - 1], points[index], cell_at, grid, 0))
		cells.append(cell_at.call(points[index]))
	return cells


static func _between(
	from: Variant, to: Variant, cell_at: Callable, grid: EcotoneGrid, halvings: int
) -> Array[Vector2i]:
	var middle: Variant = lerp(from, to, 0.5)
	var first: Vector2i = cell_at.call(from)
	var half_way: Vector2i = cell_at.call(middle)
	var last: Vector2i = cell_at.call(to)
	if halvings == _MOST_HALVINGS or _is_plain(first, half_way, last, grid):
		return []
	var cells := _between(from, middle, cell_at, grid, halvings + 1)
	cells.append(half_way)
	cells.append_array(_between(middle, to, cell_at, grid, halvings + 1))
	return cells


static func _is_plain(first: Vector2i, half_way: Vector2i, last: Vector2i, grid: EcotoneGrid) -> bool:
	if half_way == first or half_way == last:
		return true
	if not (grid.has_cell(first) and grid.has_cell(last)):
		return false
	if grid.get_wrap() == "none" or not grid.has_cell(half_way):
		return true
	var size := grid.get_size()
	var lap := size.x if grid.get_wrap() == "x" else mini(size.x, size.y)
	return grid.get_distance(first, half_way) + grid.get_distance(half_way, last) <= lap / 3.0
