extends Node3D
## The buildings on the map. Each is a model with an [EcotoneSource3D] under it, which is all that
## it takes to change the land.

const Tools := preload("../tools.gd")
const Models := preload("models.gd")
const _SPACING := 3.0
# How far around itself each kind clears the ground.
const _COURTYARDS: Dictionary[String, float] = {
	"fortress": 1.0, "necromancer_tower": 0.0, "frost_well": 0.0
}

@export var world: EcotoneWorld
@export var terrain: EcotoneTerrain3D

var _meshes: Dictionary[Array, Mesh] = {}


func _ready() -> void:
	world.changed.connect(_on_world_changed)
	terrain.origin_shifted.connect(seat.unbind(1))


func get_all() -> Array[Building]:
	var all: Array[Building] = []
	all.assign(get_children())
	return all


## The building on a cell or beside it; null if there is none.
func near(cell: Vector2i, reach := 1.0) -> Building:
	for building in get_all():
		if world.get_grid().get_distance(building.cell, cell) <= reach:
			return building
	return null


## The cells that buildings keep units out of.
func get_walls() -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for building in get_all():
		cells.append_array(world.get_grid().get_range(building.cell, float(building.source.kind == "fortress")))
	return cells


## Why nothing can be built on a cell; empty if something can.
func obstacle(cell: Vector2i) -> String:
	if not world.get_value("buildable" if "buildable" in world.get_field_names() else Tools.BUILDABLE, cell):
		return "Nothing can be built on water, mountains or dams."
	return "Too close to another building." if near(cell, _SPACING - 1.0) != null else ""


## All that [method build] would do to the world, for a forecast.
func get_build_events(kind: String, cell: Vector2i, faction: int) -> Array[Dictionary]:
	var events := _site_events(kind, cell)
	events.append({"add": kind, "at": cell, "owner": _owner_of(kind, faction)})
	return events


## All that [method demolish] would do to the world.
func get_demolish_events(building: Building) -> Array[Dictionary]:
	var events := _clearing_events(building)
	events.append({"remove": building.source.id})
	return events


## Prepares the ground, and builds on it.
func build(kind: String, cell: Vector2i, faction: int) -> void:
	for event in _site_events(kind, cell):
		world.queue_event(event)
	var building := _add(kind, cell, _owner_of(kind, faction))
	building.scale = Vector3(0.6, 0.05, 0.6)
	var rise := building.create_tween().set_trans(Tween.TRANS_BACK).set_ease(Tween.EASE_OUT)
	rise.tween_property(building, "scale", Vector3.ONE, 0.5)


func demolish(building: Building) -> void:
	for event in _clearing_events(building):
		world.queue_event(event)
	building.free()


## Makes the buildings those of a world that is new or has just been loaded. A new node takes over
## the saved source that has its id.
func match_world() -> void:
	var missing: Dictionary[String, Dictionary] = {}
	for source in world.get_sources():
		if source["add"] in _COURTYARDS or source["add"] == "oasis":
			missing[source["id"]] = source
	for building in get_all():
		if not missing.erase(building.source.id):
			building.free()
	for source: Dictionary in missing.values():
		var kind: String = source["add"]
		var cell: Vector2i = source["at"]
		var faction: int = source["owner"]
		_add(kind, cell, faction)
	seat()


## Puts each building on the ground as it is now, even at the bottom of a new lake.
func seat() -> void:
	for building in get_all():
		var place := terrain.position_of(building.cell)
		building.position = terrain.surface_at(place, false).get("position", place)


func get_model(kind: String, faction: int) -> Mesh:
	if [kind, faction] not in _meshes:
		_meshes[[kind, faction]] = Models.make(kind, EcotoneLook.get_faction_colors()[maxi(faction, 0)])
	return _meshes[[kind, faction]]


func _site_events(kind: String, cell: Vector2i) -> Array[Dictionary]:
	var events: Array[Dictionary] = []
	if _levels_ground():
		events.append({"edit": "bedrock", "at": cell, "amount": world.get_value("bedrock", cell), "radius": 1.0})
	if kind in _COURTYARDS:
		events.append({"pin": "courtyard", "at": cell, "radius": _COURTYARDS[kind]})
	return events


func _clearing_events(building: Building) -> Array[Dictionary]:
	var events: Array[Dictionary] = []
	if _levels_ground():
		events.append({"edit": "bedrock", "at": building.cell, "radius": 1.0, "mode": "erase"})
	if building.source.kind in _COURTYARDS:
		events.append({"unpin": true, "at": building.cell, "radius": _COURTYARDS[building.source.kind]})
	return events


# Where water follows the ground, a terrace would be a small dam.
func _levels_ground() -> bool:
	return "river" not in world.get_field_names()


static func _owner_of(kind: String, faction: int) -> int:
	return faction if kind == "fortress" else EcotoneWorld.NOBODY


func _add(kind: String, cell: Vector2i, faction: int) -> Building:
	var building := Building.new()
	building.cell = cell
	building.mesh = get_model(kind, faction)
	building.position = terrain.position_of(cell)
	building.source.kind = kind
	building.source.faction = faction
	building.source.id = "%s of %d at %d,%d" % [kind, faction, cell.x, cell.y]
	building.add_child(building.source)
	add_child(building)
	return building


func _on_world_changed(changes: EcotoneChanges) -> void:
	if changes.is_everything() or changes.get_stale_heights() or changes.get_stale_water():
		seat()


class Building:
	extends MeshInstance3D

	var cell: Vector2i
	var source := EcotoneSource3D.new()
