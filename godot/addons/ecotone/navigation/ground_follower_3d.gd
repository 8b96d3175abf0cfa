@tool
@icon("../icons/ground_follower_3d.svg")
class_name EcotoneGroundFollower3D
extends Node
## Keeps its parent on the ground, as the parent moves and as the land changes.
##
## Move the parent along x and z, and this node sets its height after your script has run. It needs
## no collider, and does nothing off the map or in the editor. For a large army,
## [method EcotoneTerrain3D.heights_at] is much faster.

const _UnitSupport := preload("unit_support.gd")

## Left empty, the nearest [EcotoneTerrain3D] in the tree.
@export var terrain: EcotoneTerrain3D:
	set(value):
		terrain = value
		_found = null
## Whether the parent floats on lakes and seas. Otherwise it follows their beds.
@export var on_water := true
## How far above the surface the parent's origin is kept.
@export_range(-10.0, 10.0, 0.01, "or_less", "or_greater", "suffix:m") var height := 0.0
## How far the parent leans with the slope. At 0 its rotation is left alone, and at 1 it lies flat
## on the ground. It keeps its heading, and stays upright on a cliff's face.
@export_range(0.0, 1.0, 0.01) var tilt := 0.0

var _found: EcotoneTerrain3D
# All that the last placing depended on.
var _placed := []


func _init() -> void:
	# After the scripts that move the parent.
	process_priority = 1000
	process_physics_priority = 1000


## Places the parent now, for a script that needs its new height in this frame.
func snap() -> void:
	var parent := get_parent() as Node3D
	if parent == null or not is_inside_tree():
		return
	if not is_instance_valid(_found) or not _found.is_inside_tree():
		_found = _UnitSupport.find_terrain(self, terrain)
	if _found == null or _placed == _inputs(parent):
		return
	var hit := _found._units.ground_at(parent.global_position, on_water)
	if not hit.is_empty():
		var up := _found.global_basis.y.normalized()
		var ground: Vector3 = hit["position"]
		parent.global_position += up * ((ground - parent.global_position).dot(up) + height)
		if tilt > 0.0:
			var normal: Vector3 = up if hit["cliff"] else hit["normal"]
			_lean(parent, up, up.lerp(normal, minf(tilt, 1.0)).normalized())
	_placed = _inputs(parent)


# Not _process, which a script that extends this one would replace.
func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			_found = null
			set_process_internal(not Engine.is_editor_hint())
			set_physics_process_internal(not Engine.is_editor_hint())
		NOTIFICATION_INTERNAL_PROCESS, NOTIFICATION_INTERNAL_PHYSICS_PROCESS:
			snap()


func _inputs(parent: Node3D) -> Array:
	var view := _found._get_view()
	# An id, because the view itself would keep an old world in memory.
	var moment := view.get_instance_id() if view != null else 0
	return [parent.global_transform, moment, _found._from_cells(), _found._origin, on_water, height, tilt]


func _lean(parent: Node3D, up: Vector3, normal: Vector3) -> void:
	var back := parent.global_basis.z
	# Moved straight up or down onto the slope, so that the heading never drifts.
	back -= up * back.dot(normal) / up.dot(normal)
	if not back.is_zero_approx():
		var leaning := Basis(normal.cross(back.normalized()), normal, back.normalized())
		parent.global_basis = leaning.scaled_local(parent.global_basis.get_scale())


func _get_configuration_warnings() -> PackedStringArray:
	if get_parent() is Node3D:
		return []
	return ["This node moves its parent, which must be a Node3D."]
