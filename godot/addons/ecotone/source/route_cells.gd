@tool
extends RefCounted
# Turns the points of a path, in 2D or 3D, into the waypoints of a route.
#
# The world joins waypoints the short way round a wrapped map, and allows none off the map. So each
# segment of the path is halved for as long as it could go the wrong way round, or crosses a border.

# Stands for a position that is not finite, or is further than FURTHEST from the origin.
const NO_CELL := Vector2i.MIN
const FURTHEST := 1e9
# Enough to get from FURTHEST down to a fraction of a cell.
const _MOST_HALVINGS := 48
# A length that is well under a lap on any map.
const _SHORTEST := 0.02
# One more than the cells that a route may have, so that the world reports the limit.
const _MOST_WAYPOINTS := 65537


# Returns [NO_CELL] if any point has no cell.
static func along(points: Array, cell_at: Callable, grid: EcotoneGrid) -> Array[Vector2i]:
	var corners := points.map(cell_at)
	if NO_CELL in corners:
		return [NO_CELL]
	var cells: Array[Vector2i] = []
	cells.assign(corners.slice(0, 1))
	for index in range(1, points.size()):
		_add_segment(cells, points[index - 1], points[index], cell_at, grid)
	return cells


static func _add_segment(
	cells: Array[Vector2i], from: Variant, to: Variant, cell_at: Callable, grid: EcotoneGrid
) -> void:
	var least_halvings := _halvings_to_under_a_lap(from, to, cell_at, grid)
	# The ends still to be reached, nearest last, each with how often its segment has been halved.
	var ends: Array[Array] = [[to, 0]]
	while not ends.is_empty() and cells.size() < _MOST_WAYPOINTS:
		var halvings: int = ends[-1][1]
		var middle: Variant = lerp(from, ends[-1][0], 0.5)
		var first: Vector2i = cell_at.call(from)
		var half_way: Vector2i = cell_at.call(middle)
		var last: Vector2i = cell_at.call(ends[-1][0])
		var done := halvings >= least_halvings and _needs_no_halving(first, half_way, last, grid)
		if done or halvings == _MOST_HALVINGS or _are_past_one_border(first, last, grid):
			from = ends.pop_back()[0]
			cells.append(last)
		else:
			ends[-1][1] = halvings + 1
			ends.append([middle, halvings + 1])


# A segment that goes round a wrapped map several times can end close to its start. So this measures
# from the start over parts that double in length, until one is more than a quarter of a lap.
static func _halvings_to_under_a_lap(from: Variant, to: Variant, cell_at: Callable, grid: EcotoneGrid) -> int:
	if grid.get_wrap() == "none":
		return 0
	var size := grid.get_size()
	var first: Vector2i = cell_at.call(from)
	var length: float = Callable.create(from, &"distance_to").call(to)
	for halvings in range(ceili(log(maxf(length / _SHORTEST, 1.0)) / log(2.0)), 0, -1):
		var cell: Vector2i = cell_at.call(lerp(from, to, 0.5 ** halvings))
		for axis: int in [0] if grid.get_wrap() == "x" else [0, 1]:
			var apart := posmod(cell[axis] - first[axis], size[axis])
			if mini(apart, size[axis] - apart) > size[axis] / 4.0:
				return halvings
	return 0


static func _needs_no_halving(first: Vector2i, half_way: Vector2i, last: Vector2i, grid: EcotoneGrid) -> bool:
	if half_way == first or half_way == last:
		return true
	if not (grid.has_cell(first) and grid.has_cell(last)):
		return false
	if grid.get_wrap() == "none" or not grid.has_cell(half_way):
		return true
	var size := grid.get_size()
	var lap := size.x if grid.get_wrap() == "x" else mini(size.x, size.y)
	return grid.get_distance(first, half_way) + grid.get_distance(half_way, last) <= lap / 3.0


# With a cell to spare, as hexes make a border uneven.
static func _are_past_one_border(first: Vector2i, last: Vector2i, grid: EcotoneGrid) -> bool:
	if grid.has_cell(first) or grid.has_cell(last):
		return false
	for axis: int in [1] if grid.get_wrap() == "x" else [0, 1]:
		if maxi(first[axis], last[axis]) < -1 or mini(first[axis], last[axis]) > grid.get_size()[axis]:
			return true
	return false
