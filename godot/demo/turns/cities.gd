extends RefCounted
## Founds and finds cities. The world holds them: each is a source, with the city's name as its id.

const Rules := preload("rules.gd")
const _NAME_STARTS: PackedStringArray = ["Ash", "Bel", "Cor", "Dun", "Elm", "Fair", "Glen", "Har", "Kings"]
const _NAME_ENDS: PackedStringArray = ["ford", "wick", "stead", "haven", "gate", "bury", "mere"]


## The source gives its owner the tiles around it. The pinned class gives the tile its look and yields.
static func found(world: EcotoneWorld, faction: int, cell: Vector2i) -> void:
	world.add_source("city", cell, {"owner": faction, "id": _make_name(world.get_sources().size())})
	world.pin_class("improvement", "city", cell)
	world.pin_class("feature", "none", cell)
	# Pins need only step(0), but influence needs a tick.
	world.step(1)


static func of(world: EcotoneWorld, faction: int) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for source in world.get_sources():
		if source["owner"] == faction:
			cells.append(source["at"])
	return cells


# The lists' lengths share no factor, so every pair comes up before a name needs a number.
static func _make_name(index: int) -> String:
	var text := _NAME_STARTS[index % _NAME_STARTS.size()] + _NAME_ENDS[index % _NAME_ENDS.size()]
	return text if index < _NAME_STARTS.size() * _NAME_ENDS.size() else text + str(index)
