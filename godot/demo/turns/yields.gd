extends RefCounted
## What tiles yield: the `data` of a tile's biome and classes, plus that of its resource.

const COLORS: Dictionary[String, Color] = {
	"food": Color("9be06b"), "production": Color("f0a05a"), "gold": Color("ffd94f"),
	"science": Color("7cc8ff"), "culture": Color("dc9cff"),
}

## The entries of [method EcotoneStrategy.get_resources], by cell. They never move.
var resources: Dictionary[Vector2i, Dictionary] = {}


func _init(world: EcotoneWorld) -> void:
	for resource in world.get_resources():
		resources[resource["cell"]] = resource


## The sum over some tiles, with an entry for each kind of yield.
func of(view: EcotoneSnapshot, cells: Array[Vector2i]) -> Dictionary[String, int]:
	var tables: Array[Dictionary] = []
	for cell in cells:
		tables.append(view.get_cell_data(cell))
		if cell in resources:
			tables.append(resources[cell]["data"])
	var total: Dictionary[String, int] = {}
	for kind in COLORS:
		total[kind] = 0
		for table in tables:
			total[kind] += table.get(kind, 0)
	return total
