extends RefCounted
## Finds where a dam would do the most, as an AI could: it forecasts a dam on each of many rivers, and
## compares the outcomes.

const Outcome := preload("outcome.gd")
const Waterworks := preload("waterworks.gd")

const _TRIES := 48
# Large rivers in mild country that is dry enough to need them, away from the edge of the map.
const _PROMISE := """min(flow, 2 * river_flow) * smoothstep(0.1, 0.5, heat) * smoothstep(0.9, 0.5, moisture)
	* smoothstep(0.1, 0.45, edge)"""
const _INLAND := "river > 0 and distance_to(sea or lake, 6) >= 6 and elevation < mountain_level"
const _IRRIGATED := "banks > 0.4 and moisture < 0.6"
# What happens further from the dam than this is out of the picture.
const _IN_VIEW := 16.0
const _FIELDS_RADIUS := 4.0

## The river cell to dam.
var site: Vector2i
## The middle of the most land that the dam would leave dry.
var home: Vector2i
## The cells in view that would be under water or get a river.
var new_water: Array[Vector2i] = []

var _score := -1.0


## False if the map has no river to dam.
func find(world: EcotoneWorld) -> bool:
	var options := {"count": _TRIES, "spacing": 4.0, "where": _INLAND}
	for cell in world.get_best_cells_in(_PROMISE, world.get_grid().get_bounds(), options):
		_try(world, cell)
	return _score >= 0.0


## The middle of all that the dam changes.
func get_middle(grid: EcotoneGrid) -> Vector2i:
	var area := Rect2(grid.position_of(home), Vector2.ZERO).grow(_FIELDS_RADIUS)
	for cell in new_water:
		area = area.expand(grid.position_of(cell))
	return grid.cell_at(area.expand(grid.position_of(site)).get_center())


func _try(world: EcotoneWorld, cell: Vector2i) -> void:
	# As a pulse, a dam has its full height at once, and the water follows without a tick.
	var route := Waterworks.dam_route(world, cell)
	var forecast := world.forecast([{"pulse": "dam", "along": route}], 0)
	var outcome := Outcome.new(forecast)
	var grid := world.get_grid()
	var in_view := func(other: Vector2i) -> bool: return grid.get_distance(cell, other) <= _IN_VIEW
	var lake: Array[Vector2i] = outcome.flooded.filter(in_view)
	var river: Array[Vector2i] = outcome.new_river.filter(in_view)
	var dry: Array[Vector2i] = forecast.get_lost_cells(_IRRIGATED).filter(in_view)
	var water_score := (1.0 + mini(lake.size(), 60)) * (3.0 + mini(river.size(), 12))
	water_score *= (1.0 + lake.size()) / (1.0 + outcome.flooded.size())
	var dam := Waterworks.cells_of(grid, route)
	for place in dry:
		if dam.any(func(part: Vector2i) -> bool: return grid.get_distance(part, place) < 6.0):
			continue
		var fields := grid.get_range(place, _FIELDS_RADIUS).filter(dry.has).size()
		# A product, because the story needs a lake, a new river and dry fields.
		var score := water_score * fields * fields
		if score > _score and world.get_value("buildable and distance_to(fresh_water, 2) > 1", place):
			_score = score
			site = cell
			home = place
			new_water = lake + river
