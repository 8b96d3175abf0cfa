extends RefCounted
## Lays out dams and canals. Each is a source along a route, which only moves the ground: lakes and
## rivers follow by themselves. The world keeps and saves them, so they need no nodes.

const KINDS: PackedStringArray = ["dam", "canal"]
const RIVER := "river > 0"
const LONGEST_CANAL := 24.0
# From the river to either end of a dam, in cells.
const _LONGEST_WING := 5
# Rivers wind, so a valley's direction is taken over this many cells.
const _REACH := 3


## The waypoints of a dam across the river at [param cell]. Each wing ends at the side of the valley.
static func dam_route(world: EcotoneWorld, cell: Vector2i) -> Array[Vector2i]:
	var grid := world.get_grid()
	var below := cell
	for _step in _REACH:
		below = downstream(world, below)
	var across := (grid.position_of(below) - grid.position_of(cell)).normalized().orthogonal()
	return [_wing_end(world, cell, across), cell, _wing_end(world, cell, -across)]


## The cell that water runs to from [param cell].
static func downstream(world: EcotoneWorld, cell: Vector2i) -> Vector2i:
	return Vector2i(int(world.get_value("downstream_x", cell)), int(world.get_value("downstream_y", cell)))


## The cells on the lines between the waypoints.
static func cells_of(grid: EcotoneGrid, route: Array) -> Array[Vector2i]:
	var first: Vector2i = route[0]
	var cells: Array[Vector2i] = [first]
	for waypoint: Vector2i in route.slice(1):
		cells.append_array(grid.get_line(cells[-1], waypoint).slice(1))
	return cells


## The source of a dam or a canal on the cell or beside it; empty if there is none.
static func near(world: EcotoneWorld, cell: Vector2i) -> Dictionary:
	for source in world.get_sources_near(cell, 1.0):
		if source["add"] in KINDS:
			return source
	return {}


static func _wing_end(world: EcotoneWorld, cell: Vector2i, direction: Vector2) -> Vector2i:
	var grid := world.get_grid()
	var dam_height: float = world.get_params()["dam_height"]
	var crest := world.get_height(cell) + dam_height
	var end := cell
	for length in range(1, _LONGEST_WING + 1):
		var next := grid.cell_at(grid.position_of(cell) + direction * length)
		if not grid.has_cell(next) or not world.get_value("land", next) or world.get_height(end) > crest:
			break
		end = next
	return end
