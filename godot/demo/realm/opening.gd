extends RefCounted
## The opening scene of the living map: two established realms, and land that is still changing.

const Tools := preload("../tools.gd")
const Buildings := preload("buildings.gd")
const Scout := preload("scout.gd")

const VIEW := Vector2i(25, 36)
const SCOUT := Vector2i(13, 41)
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


static func stage(world: EcotoneWorld, buildings: Buildings, scout: Scout) -> void:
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
