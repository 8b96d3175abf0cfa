extends Node3D
## Crowns each dam with a wall and a sluice house. They are only for show, and ride on the bank that
## the dam's source raises.

const Buildings := preload("buildings.gd")

@export var world: EcotoneWorld
@export var terrain: EcotoneTerrain3D
@export var buildings: Buildings

var _dams: Array[Dictionary] = []


func _ready() -> void:
	terrain.origin_shifted.connect(rebuild.unbind(1))
	world.changed.connect(_on_world_changed)


func _on_world_changed(changes: EcotoneChanges) -> void:
	if _find_dams() != _dams or changes.is_everything() or not changes.get_stale_heights().is_empty():
		rebuild()


## Makes the walls those of the world's dams, on the ground as it is now.
func rebuild() -> void:
	for part in get_children():
		part.free()
	_dams = _find_dams()
	for dam in _dams:
		var route: Array = dam["along"]
		_add_dam(route)


func _find_dams() -> Array[Dictionary]:
	return world.get_sources().filter(func(source: Dictionary) -> bool: return source["add"] == "dam")


func _add_dam(route: Array) -> void:
	var posts: Array[Vector3] = []
	for cell: Vector2i in route:
		posts.append(terrain.position_of(cell))
	for index in posts.size():
		_add_part("sluice" if index == 1 else "dam_post", Transform3D(Basis.IDENTITY, posts[index]))
		if index > 0:
			_add_wall(posts[index - 1], posts[index])


func _add_wall(from: Vector3, to: Vector3) -> void:
	var lengths := roundi(((to - from) * Vector3(1.0, 0.0, 1.0)).length())
	var start := from
	for index in lengths:
		var end := from.lerp(to, (index + 1.0) / lengths)
		end.y = maxf(end.y, world.get_height(terrain.cell_at(end)))
		# Sheared and not tilted, so that the wall stays upright on a slope.
		var along := end - start
		_add_part("dam_wall", Transform3D(Basis(along, Vector3.UP, along.cross(Vector3.UP).normalized()), start))
		start = end


func _add_part(kind: String, place: Transform3D) -> void:
	var part := MeshInstance3D.new()
	part.mesh = buildings.get_model(kind, 0)
	part.transform = place
	add_child(part)
