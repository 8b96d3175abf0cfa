@tool
extends RefCounted
## Builds a terrain's colliders at once, wherever the game cannot wait for those from the background.

# A ray through the middle of the view meets the ground this near to the focus.
const _FOCUS_RADIUS := 3.0
# A body that leaves a chunk and turns back within this time finds its colliders still there.
const _BODY_SECONDS := 1.0
const _CHUNK_SIZE := Vector2i(32, 32)

var _terrain: EcotoneTerrain3D


func _init(terrain: EcotoneTerrain3D) -> void:
	_terrain = terrain
	terrain.tree_entered.connect(_enter)
	terrain.tree_exiting.connect(_exit)


## The positions are global.
func require(points: PackedVector3Array, radius: float, seconds: float) -> void:
	if _terrain.is_inside_tree() and _terrain._streaming.follow_world() != null:
		# Godot would tell the terrain that it has moved only at the end of the frame.
		_terrain.force_update_transform()
		_require_in_cells(_terrain._to_cells() * points, radius, seconds)


## The focus is in cells.
func require_at_focus(focus: Vector3, reach: float) -> void:
	if focus.is_finite():
		_require_in_cells([focus], minf(_FOCUS_RADIUS, reach), 0.0)


func _require_in_cells(points: PackedVector3Array, radius: float, seconds: float) -> void:
	var updates := _terrain._streaming.native.require_colliders(_terrain._origin, points, radius, seconds)
	if not updates.is_empty():
		_terrain._streaming.chunks.apply_colliders(updates)


# The tree's signal comes before the _physics_process of any node, wherever that is in the tree.
func _enter() -> void:
	if not Engine.is_editor_hint():
		_terrain.get_tree().physics_frame.connect(_require_under_bodies)


func _exit() -> void:
	if _terrain.get_tree().physics_frame.is_connected(_require_under_bodies):
		_terrain.get_tree().physics_frame.disconnect(_require_under_bodies)


func _require_under_bodies() -> void:
	var bodies := _terrain.get_tree().get_nodes_in_group(EcotoneTerrain3D.BODIES_GROUP)
	var points := PackedVector3Array()
	for node in bodies:
		var body := node as Node3D
		# One body that has blown up must not take the ground from under the others.
		if body != null and body.global_position.is_finite():
			points.append(body.global_position)
	if not points.is_empty():
		require(points, _terrain.body_collision_distance, _BODY_SECONDS)
	var chunks := _terrain._streaming.chunks
	if chunks != null and not chunks.reshaped.is_empty():
		_wake(bodies, chunks.reshaped)
		chunks.reshaped.clear()


# Jolt lets a body sleep on while the ground under it moves.
func _wake(bodies: Array[Node], chunks: Dictionary[Vector2i, bool]) -> void:
	var to_cells := _terrain._to_cells()
	var reach := ceili(_terrain.body_collision_distance) + 1
	for node in bodies:
		var body := node as RigidBody3D
		if body == null or not body.sleeping:
			continue
		var at := to_cells * body.global_position
		var cell := _terrain._origin + _terrain._grid.cell_at(Vector2(at.x, at.z))
		for chunk in chunks:
			if Rect2i(chunk, _CHUNK_SIZE).grow(reach).has_point(cell):
				body.sleeping = false
