extends RefCounted
## Chooses the battlefield: a ford on the way between the two bases, with a camp on each side.

const Army := preload("army.gd")
const _CAMP_STEPS := 30

var ford: Vector2i
## Deep water a little way off, for a dam.
var dam_site: Vector2i
## By side.
var camps: Array[Vector2i] = []
## From one camp to the other.
var road: Array[Vector2i] = []


func _init(world: EcotoneWorld) -> void:
	var bases: Array[Vector2i] = world.get_fair_starts(2)["cells"]
	var way := world.find_path(Army.MOVEMENT, bases[0], bases[1])
	var middle := way.size() >> 1
	var at := middle
	# The way is symmetric, so its first half has every ford.
	for index in range(middle, _CAMP_STEPS, -1):
		if world.get_biome(way[index]) == "ford":
			at = index
			break
	ford = way[at]
	road = way.slice(maxi(at - _CAMP_STEPS, 0), at + _CAMP_STEPS + 1)
	camps = [road[0], road[-1]]
	for distance in range(9, 60):
		for cell in world.get_grid().get_ring(ford, distance):
			if world.get_value("elevation < -0.4", cell):
				dam_site = cell
				return
