extends RefCounted
## The opening scenes of the two maps that can be built on.

const Tools := preload("../tools.gd")
const Buildings := preload("buildings.gd")
const Scout := preload("scout.gd")
const Valley := preload("valley.gd")

const LIVING_VIEW := Vector2i(25, 36)
const LIVING_SCOUT := Vector2i(13, 41)
const _SCOUT_GOAL := Vector2i(46, 24)
const _HISTORY_TICKS := 160
# A kind, a cell and a faction each.
const _OLD: Array[Array] = [
	["fortress", Vector2i(9, 43), 0],
	["fortress", Vector2i(23, 32), 1],
	["fortress", Vector2i(72, 14), 1],
	["oasis", Vector2i(38, 10), 0],
	["frost_well", Vector2i(8, 11), 0],
]
const _NEW: Array[Array] = [
	["necromancer_tower", Vector2i(35, 38), 0],
	["fortress", Vector2i(18, 46), 0],
]


## On `frontier`: a realm whose fields line the river below the valley's dam site. Its rival lives
## nearby, on open land that the water will not reach.
static func stage_valley(world: EcotoneWorld, buildings: Buildings, scout: Scout, valley: Valley) -> void:
	buildings.build("fortress", valley.home, 0)
	var shore := {"count": 64, "where": "buildable and banks == 0", "spacing": 3.0, "taken": valley.new_water}
	var grid := world.get_grid()
	var middle := valley.get_middle(grid)
	for cell in world.get_best_cells("-blur(is(forest) + 2 * (not buildable), 4)", middle, 18.0, shore):
		if grid.get_distance(cell, valley.home) >= 15.0 and grid.get_distance(cell, valley.site) >= 10.0:
			buildings.build("fortress", cell, 1)
			break
	world.step(_HISTORY_TICKS)
	scout.place(valley.home + Vector2i(3, 2))


## On `living`: two established realms, and land that is still changing.
static func stage_living(world: EcotoneWorld, buildings: Buildings, scout: Scout) -> void:
	_found(world, buildings, _OLD)
	world.step(_HISTORY_TICKS)
	_found(world, buildings, _NEW)
	world.step(12)
	scout.walk_to(Tools.nearest(world, Tools.BUILDABLE, _SCOUT_GOAL, 12))


# On another seed a site may be at sea, and moves to the nearest shore.
static func _found(world: EcotoneWorld, buildings: Buildings, sites: Array[Array]) -> void:
	for site in sites:
		var kind: String = site[0]
		var wanted: Vector2i = site[1]
		var faction: int = site[2]
		var cell := Tools.nearest(world, Tools.BUILDABLE, wanted, 12)
		if buildings.obstacle(cell).is_empty():
			buildings.build(kind, cell, faction)
