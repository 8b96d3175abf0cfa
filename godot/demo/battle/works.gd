extends RefCounted
## Walls and dams, which go up a little in each tick.

const _DAM_TICKS := 20
const _RIVERBED := -0.5
const _DAM_HEIGHT := 0.6
const _LONGEST_BANK := 7

var _world: EcotoneWorld
# For each wall, the edges that it still lacks.
var _walls: Array[Array] = []
# For each dam, its cells and the ticks that it still needs.
var _dams: Dictionary[Array, int] = {}


func _init(world: EcotoneWorld) -> void:
	_world = world


## Rings a cell with a wall, with a gate wherever it meets one of the cells that must stay open.
func wall_in(centre: Vector2i, radius: int, open: Array[Vector2i] = []) -> void:
	var grid := _world.get_grid()
	var edges := []
	for inside in grid.get_ring(centre, radius):
		if inside in open or not _world.get_value("land and not is(rock) and not is(forest)", inside):
			continue
		for outside in grid.get_neighbours(inside):
			if grid.get_distance(centre, outside) > radius:
				edges.append([inside, outside])
	_walls.append(edges)


## Dams the deep water nearest to a cell, the shortest way across. False if none is near.
func dam(near: Vector2i) -> bool:
	var grid := _world.get_grid()
	var deep := _world.get_best_cells("-elevation", near, 3, {"where": "not land"})
	if deep.is_empty():
		return false
	var best := []
	var shortest := INF
	for turn in 3:
		var way := grid.axial_rotated(Vector2i(1, 0), turn)
		var left := _find_bank(deep[0], way)
		var right := _find_bank(deep[0], -way)
		if grid.has_cell(left) and grid.has_cell(right) and grid.get_distance(left, right) < shortest:
			shortest = grid.get_distance(left, right)
			best = grid.get_line(left, right).slice(1, -1)
	if not best.is_empty():
		_dams[best] = _DAM_TICKS
	return not best.is_empty()


## Call it once in each tick.
func build() -> void:
	for edges in _walls:
		if not edges.is_empty():
			_world.lay_edges("wall", [edges.pop_back()])
	_walls = _walls.filter(func(edges: Array) -> bool: return not edges.is_empty())
	for cells: Array in _dams.keys():
		_dams[cells] -= 1
		_world.edit("elevation", cells, lerpf(_DAM_HEIGHT, _RIVERBED, float(_dams[cells]) / _DAM_TICKS))
		if _dams[cells] == 0:
			_dams.erase(cells)


# A cell off the map if there is none.
func _find_bank(from: Vector2i, way: Vector2i) -> Vector2i:
	var grid := _world.get_grid()
	for steps in _LONGEST_BANK:
		var cell := grid.from_axial(grid.to_axial(from) + way * steps)
		if not grid.has_cell(cell) or not _world.get_value("riverbed", cell):
			return cell
	return -Vector2i.ONE
