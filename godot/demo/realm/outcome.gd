extends RefCounted
## What a move will do, sorted out of an [EcotoneForecast] for the map and the card to show. It leaves
## out what would happen anyway, such as the coming of winter.

const Waterworks := preload("waterworks.gd")
const _WATERS: PackedStringArray = ["ocean", "lake", "ice"]

var forecast: EcotoneForecast
var flooded: Array[Vector2i] = []
var new_river: Array[Vector2i] = []
## River beds that fall dry. Those that a lake covers are in [member flooded].
var lost_river: Array[Vector2i] = []
## The new biome of each other cell that changes.
var biomes: Dictionary[Vector2i, String] = {}
## The change in the food of each cell that changes biome, from the biomes' data, and their sum.
var food_by_cell: Dictionary[Vector2i, int] = {}
var food := 0


func _init(from: EcotoneForecast) -> void:
	forecast = from
	_sort_biomes()
	if "river" in forecast.get_future().get_field_names():
		new_river = forecast.get_gained_cells(Waterworks.RIVER)
		lost_river = forecast.get_lost_cells("(%s) or water_depth > 0" % Waterworks.RIVER).filter(_was_river)


## How many cells turn into each biome, the commonest first.
func count_biomes() -> Dictionary[String, int]:
	var turned := biomes.values()
	var counts: Dictionary[String, int] = {}
	for biome: String in turned:
		counts[biome] = counts.get(biome, 0) + 1
	var names := counts.keys()
	names.sort_custom(func(a: String, b: String) -> bool: return counts[a] > counts[b])
	var sorted: Dictionary[String, int] = {}
	for biome: String in names:
		sorted[biome] = counts[biome]
	return sorted


func _sort_biomes() -> void:
	var yields: Dictionary[String, int] = {}
	for biome in forecast.get_future().get_biomes():
		var data: Dictionary = biome["data"]
		yields[biome["name"]] = data.get("food", 0)
	var effects := forecast.get_effects()
	var cells := effects.get_biome_cells()
	var before := effects.get_old_biomes()
	var after := effects.get_new_biomes()
	for index in cells.size():
		food_by_cell[cells[index]] = yields[after[index]] - yields[before[index]]
		food += food_by_cell[cells[index]]
		if after[index] in _WATERS and before[index] not in _WATERS:
			flooded.append(cells[index])
		elif after[index] != "courtyard":
			biomes[cells[index]] = after[index]


func _was_river(cell: Vector2i) -> bool:
	return forecast.get_baseline().get_value(Waterworks.RIVER, cell) != 0.0
