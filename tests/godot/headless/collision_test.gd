extends EcotoneTest
## Colliders that a game asks for, with the real physics engine.

var _world := EcotoneWorld.new()
var _terrain := EcotoneTerrain3D.new()
var _focus := Node3D.new()


class Runner:
	extends CharacterBody3D

	var frames_in_the_air := 0

	func _physics_process(_delta: float) -> void:
		position.x += 3.0
		var ray := PhysicsRayQueryParameters3D.create(position, position + Vector3.DOWN * 200.0, 1, [get_rid()])
		frames_in_the_air += int(get_world_3d().direct_space_state.intersect_ray(ray).is_empty())


func _ready() -> void:
	_world.preset = "endless"
	_world.ticks_per_second = 0.0
	_terrain.view_distance = 0.0
	_terrain.collision_distance = 0.0
	_terrain.fill_empty_scene = false
	_terrain.cell_size = 2.0
	_terrain.position = Vector3(5, 3, -7)
	_terrain.rotation.y = 0.4
	_terrain.focus = _focus
	for node: Node in [_focus, _world, _terrain]:
		add_child(node)


func test_a_ray_finds_them_in_the_same_call_also_after_an_edit() -> void:
	var point := Vector3(900.3, 0.0, -400.1)
	check_equal(_ground_at(point), -INF)
	for _edit in 3:
		_terrain.require_colliders(point, 3.0, 0.2)
		for offset: Vector3 in [Vector3.ZERO, Vector3(5.9, 0.0, 0.0), Vector3(-4.1, 0.0, 4.1)]:
			check_near(_ground_at(point + offset), _terrain.heights_at([point + offset], false)[0], 0.01)
		_world.edit("elevation", _terrain.cell_at(point), 0.5, {"mode": "add", "radius": 4})
		_world.step(0)
		_terrain.position.y += 1.0
	await until(func() -> bool: return _ground_at(point) == -INF, "the colliders to go")
	check_equal(_terrain.get_statistics()["pieces"], 0)
	_terrain.require_colliders(point, 65.0)
	check_error("limit of 64")


func test_a_body_in_the_group_has_ground_from_its_first_frame() -> void:
	var runners: Array[Runner] = [Runner.new(), Runner.new()]
	for runner in runners:
		var shape := CollisionShape3D.new()
		shape.shape = SphereShape3D.new()
		runner.add_child(shape)
		runner.position = Vector3(0.0, 60.0, 500.0 * runners.find(runner))
		add_child(runner)
		move_child(runner, 0)
	runners[0].add_to_group(EcotoneTerrain3D.BODIES_GROUP)
	for _frame in 30:
		await get_tree().physics_frame
	check_equal(runners[0].frames_in_the_air, 0)
	check(runners[1].frames_in_the_air > 25)


func test_a_sleeping_body_follows_ground_that_sinks() -> void:
	_world.edit("elevation", Vector2i.ZERO, 2.0, {"radius": 4})
	_world.step(0)
	var box := RigidBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	box.add_child(shape)
	box.position = _terrain.position_of(Vector2i.ZERO) + Vector3.UP * 0.6
	box.add_to_group(EcotoneTerrain3D.BODIES_GROUP)
	add_child(box)
	await until(func() -> bool: return box.sleeping, "the box to sleep")
	var height := box.position.y
	_world.edit("elevation", Vector2i.ZERO, -0.25, {"radius": 4, "mode": "add"})
	_world.step(0)
	await until(func() -> bool: return absf(box.position.y - height + 0.5) < 0.05, "the box to fall")


func test_a_fast_focus_always_has_ground_under_it() -> void:
	_terrain.collision_distance = 32.0
	await frames()
	for _frame in 30:
		_focus.position += Vector3(23.1, 0.0, -11.3)
		await frames()
		check(_ground_at(_focus.position) > -INF, str(_focus.position))


func _ground_at(point: Vector3) -> float:
	var ray := PhysicsRayQueryParameters3D.create(point + Vector3.UP * 99.0, point + Vector3.DOWN * 99.0)
	var hit: Vector3 = _terrain.get_world_3d().direct_space_state.intersect_ray(ray).get("position", -Vector3.INF)
	return hit.y
