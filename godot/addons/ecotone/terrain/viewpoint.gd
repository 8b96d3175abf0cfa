@tool
extends RefCounted
## Where a terrain is seen from in this frame, in cells from its origin.

var eye := Vector3.ZERO
## The ground that is looked at.
var focus := Vector3.ZERO
var perspective := true
## The camera and the focus node, where there are any.
var followed: Array[Node] = []


## A terrain keeps one, because a new object in each frame takes longer than this.
func update(terrain: EcotoneTerrain3D, to_cells: Transform3D) -> void:
	eye = Vector3.ZERO
	focus = Vector3.ZERO
	perspective = true
	followed.clear()
	var camera := _camera_of(terrain)
	if camera != null:
		followed.append(camera)
		_look_through(camera, to_cells)
	if is_instance_valid(terrain.focus) and terrain.focus.is_inside_tree():
		followed.append(terrain.focus)
		focus = to_cells * terrain.focus.global_position
		if camera == null:
			eye = focus


## Moves each [Node3D] that does not already move with one of the others.
static func move_once(nodes: Array[Node], offset: Vector3) -> void:
	var targets: Dictionary[Node3D, Vector3] = {}
	for node in nodes:
		var mover := node as Node3D
		if mover != null and mover.is_inside_tree():
			targets[mover] = mover.global_position + offset
	for mover in targets:
		var carrier := mover.get_parent_node_3d()
		while carrier != null and not targets.has(carrier):
			carrier = carrier.get_parent_node_3d()
		if carrier == null:
			mover.global_position = targets[mover]
			mover.reset_physics_interpolation()


static func _camera_of(terrain: Node3D) -> Camera3D:
	if not Engine.is_editor_hint():
		return terrain.get_viewport().get_camera_3d()
	# An exported game has no EditorInterface to name.
	var viewport: SubViewport = Engine.get_singleton("EditorInterface").call("get_editor_viewport_3d")
	return viewport.get_camera_3d()


func _look_through(camera: Camera3D, to_cells: Transform3D) -> void:
	eye = to_cells * camera.global_position
	var forward := (to_cells.basis * -camera.global_basis.z).normalized()
	perspective = camera.projection != Camera3D.PROJECTION_ORTHOGONAL
	# A near-horizontal camera looks at distant ground, so limit how far ahead the focus is.
	focus = eye + forward * absf(eye.y) / maxf(-forward.y, 0.45 if perspective else 0.1)
	if not perspective and Engine.is_editor_hint() and -forward.y < 0.1:
		# The editor's Front and Side views are half their depth range away from the point they orbit.
		focus = to_cells * (camera.global_transform * (Vector3.FORWARD * (camera.far - camera.near) / 2.0))
	if not perspective:
		eye = focus + Vector3.UP * camera.size * to_cells.basis.y.length() * 0.7
