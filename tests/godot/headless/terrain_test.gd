extends EcotoneTest
## EcotoneTerrain3D, apart from its pixels.

const HILLS := "res://tests/recipes/hills.toml"
const GRIDS: Array[String] = ["hex", "hex-flat", "square"]
const INFINITE := "world.size=infinite"

var _random := RandomNumberGenerator.new()


func _init() -> void:
	_random.seed = 4


func test_one_node_shows_a_world_until_the_scene_has_its_own() -> void:
	var terrain := EcotoneTerrain3D.new()
	var source := EcotoneSource3D.new()
	source.kind = "fortress"
	terrain.collision_distance = 0.0
	terrain.add_child(source)
	add_child(terrain)
	terrain.get_world().ticks_per_second = 0.0
	await terrain.settled
	check(_count(terrain, "meshes") > 0 and _count(terrain, "scatters") > 0, "it has built")
	terrain.get_world().step()
	check_equal(terrain.get_world().get_sources().size(), 1)
	var world := _add_world(self)
	await frames(2)
	check_equal(terrain.get_world(), world)
	await _settle(terrain)
	check_equal(_count(terrain, "pieces"), 6)
	world.step()
	check_equal(world.get_sources().size(), 1)


func test_models_that_cannot_be_drawn_are_reported_once() -> void:
	var terrain := _add_terrain([])
	var biome: String = terrain.get_world().get_biomes()[0]["name"]
	var empty := PackedScene.new()
	var root := Node3D.new()
	empty.pack(root)
	root.free()
	var wrong: Array[Array] = [
		["nowhere/land", BoxMesh.new(), "no such biome or member"],
		[biome, Gradient.new(), "a Mesh or a PackedScene, not a Gradient"],
		[biome, empty, "no visible MeshInstance3D"],
		[biome, EcotoneModelVariants.of([BoxMesh.new()], [-1]), "the weights must be"],
	]
	for entry in wrong:
		var key: String = entry[0]
		var reason: String = entry[2]
		terrain.cell_models = {key: entry[1]}
		await _settle(terrain)
		terrain.show_grid = not terrain.show_grid
		await _settle(terrain)
		check_error(reason)


func test_cells_and_positions_agree_however_the_node_is_placed() -> void:
	for grid in GRIDS:
		var terrain := _add_terrain(["world.grid=" + grid])
		terrain.transform = Transform3D(Basis(Vector3.UP, 0.7), Vector3(5.0, -2.0, 9.0))
		terrain.cell_size = 2.5
		terrain.origin_cell = Vector2i(-7, 3)
		for _try in 30:
			var cell := Vector2i(_random.randi_range(0, 69), _random.randi_range(0, 39))
			var point := terrain.position_of(cell)
			var height := maxf(terrain.get_world().get_height(cell), 0.0)
			check_equal(terrain.cell_at(point), cell, grid)
			check_near(point.y, height * 2.5 - 2.0, 1e-3, grid)
			check_equal(terrain.pick(point + Vector3.UP * 9.0, Vector3.DOWN).get("cell"), cell, grid)
			check_equal(terrain.pick(point + Vector3.UP * 5e5, Vector3.DOWN).get("cell"), cell, grid)
			var far := Vector3(0.1, 1.0, 0.2) * 5000.0
			check_equal(terrain.pick(point + far, -far).get("cell"), cell, grid)
			check_equal(terrain.pick(point + far, -far, true, 1000.0), {}, "a short ray")
		check_equal(terrain.pick(Vector3(900.0, 9.0, 0.0), Vector3.DOWN), {})
		terrain.get_parent().free()


func test_a_physics_ray_agrees_with_pick_before_and_after_terraforming() -> void:
	for grid in GRIDS:
		var terrain := _add_terrain(["world.grid=" + grid])
		var middle := Vector2i(32, 20)
		terrain.cell_size = 2.0
		terrain.position = Vector3(3.0, 1.0, -4.0)
		terrain.collision_distance = 12.0
		var before := await _compare_rays(terrain, middle)
		terrain.get_world().edit("lift", middle, 2.5, {"radius": 3})
		terrain.get_world().step(0)
		check_near(await _compare_rays(terrain, middle), before + 5.0, 1e-3, grid)
		terrain.get_parent().free()


func test_colliders_go_and_come_back_with_their_distance() -> void:
	var terrain := _add_terrain()
	for distance: float in [12.0, 0.0, 12.0]:
		terrain.collision_distance = distance
		await _settle(terrain)
		var hit := await _cast(terrain, Vector3(0.1, 9.0, 0.03), Vector3.DOWN)
		check_equal(hit.is_empty(), distance == 0.0)


func test_a_shader_parameter_that_is_reset_leaves_picking_alone() -> void:
	var terrain := _add_terrain()
	var hit := terrain.pick(Vector3.UP * 50.0, Vector3.DOWN)
	terrain.set_shader_parameter("rock_slope", null)
	check(hit.has("material"))
	check_equal(terrain.pick(Vector3.UP * 50.0, Vector3.DOWN), hit)


func test_a_resting_world_uploads_nothing_and_new_materials_need_no_mesh() -> void:
	var terrain := _add_terrain()
	var world := terrain.get_world()
	terrain.collision_distance = 8.0
	terrain.heat_map = "civilization"
	await _settle(terrain)
	var before := terrain.get_statistics()
	world.add_source("fortress", Vector2i(32, 20))
	world.step(2)
	await _settle(terrain)
	for kind: String in ["meshes", "colliders"]:
		check_equal(_count(terrain, kind), before[kind], kind)
	for kind: String in ["textures", "scatters"]:
		var known: int = before[kind]
		check(_count(terrain, kind) > known, kind)

	before = terrain.get_statistics()
	for _tick in 20:
		world.step()
		await frames()
	await _settle(terrain)
	for kind: String in ["meshes", "colliders", "textures", "scatters"]:
		check_equal(_count(terrain, kind), before[kind], kind + " at rest")


func test_an_edit_rebuilds_only_the_chunks_that_it_reaches_also_across_a_wrap() -> void:
	var terrain := _add_terrain(["world.size=[128, 64]", "world.wrap=x", "surface.water_level=-9"])
	terrain.centered = false
	terrain.view_distance = 40.0
	await _settle(terrain)
	var expected: Dictionary[Vector2i, int] = {
		Vector2i(16, 16): 1, Vector2i(112, 16): 1, Vector2i(0, 16): 2, Vector2i(127, 32): 4
	}
	for cell in expected:
		var before := _count(terrain, "meshes")
		terrain.get_world().edit("lift", cell, 0.5)
		terrain.get_world().step(0)
		await _settle(terrain)
		check_equal(_count(terrain, "meshes") - before, expected[cell], str(cell))
	var west := terrain.position_of(Vector2i(-2, 5))
	check_equal(terrain.cell_at(west), Vector2i(126, 5))
	check(terrain.nearest_copy(terrain.position_of(Vector2i(126, 5)), Vector3.ZERO).is_equal_approx(west))


func test_the_origin_follows_the_camera_a_billion_cells_out() -> void:
	var terrain := _add_terrain([INFINITE])
	var camera := Camera3D.new()
	var rider := Node3D.new()
	var start := Vector2i(1_000_000_000, -1_000_000_000)
	terrain.get_parent().add_child(camera)
	terrain.get_parent().add_child(rider)
	rider.add_to_group(EcotoneTerrain3D.SHIFTED_GROUP)
	terrain.origin_cell = start
	terrain.origin_shift_distance = 50.0
	terrain.view_distance = 30.0
	terrain.collision_distance = 4.0
	camera.rotation_degrees.x = -90.0
	for leg in range(1, 5):
		var cell := start + Vector2i(333, -171) * leg
		camera.position = terrain.position_of(cell) + Vector3.UP * 10.0
		await frames(2)
		check(camera.position.length() < 20.0, "the camera is back at the origin")
		check_equal(terrain.cell_at(camera.position), cell)
		check_equal(terrain.cell_at(rider.position), start)
		await _settle(terrain)
		check(_count(terrain, "pieces") <= 16, "pieces left behind are dropped")
		var point := terrain.position_of(cell) + Vector3(0.1, 0.0, 0.05)
		var ground: Vector3 = terrain.surface_at(point, false)["position"]
		var hit: Vector3 = (await _cast(terrain, point + Vector3.UP * 9.0, Vector3.DOWN)).get("position")
		check_near(hit.distance_to(ground), 0.0, 1e-3)


func test_freeing_during_background_work_is_safe() -> void:
	for turn in 12:
		var terrain := _add_terrain([INFINITE])
		var scene := terrain.get_parent()
		var world := terrain.get_world()
		terrain.collision_distance = 64.0
		await frames(1 + turn % 3)
		check(not terrain.is_settled(), "there is work to interrupt")
		world.step_async(3)
		match turn % 4:
			0:
				terrain.free()
			1:
				world.free()
			2:
				scene.remove_child(terrain)
				scene.add_child(terrain)
			3:
				world.overrides = ["world.grid=square"]
		await frames(2)
		scene.free()


func test_a_new_seed_or_recipe_is_followed() -> void:
	var terrain := _add_terrain()
	var world := terrain.get_world()
	terrain.collision_distance = 12.0
	await _settle(terrain)
	world.seed = 11
	await _compare_rays(terrain, Vector2i(34, 20))
	world.overrides = ["world.size=[20, 20]", "world.grid=square", "scatter.house=false"]
	await _compare_rays(terrain, Vector2i(10, 10))
	check_equal(_count(terrain, "pieces"), 1)


func test_an_overlay_that_the_recipe_lacks_is_one_clear_error() -> void:
	var terrain := _add_terrain()
	terrain.heat_map = "civilisation"
	await _settle(terrain)
	check_error("did you mean 'civilization'")
	terrain.territory_layer = "lift"
	await _settle(terrain)
	check_error("territory_layer")
	check_equal([terrain.heat_map, terrain.territory_layer], ["civilisation", "lift"], "a patch may yet bring them")
	terrain.pick(Vector3.UP, Vector3.ZERO)
	check_error("direction")
	terrain.highlighted_cells = [Vector2i.MAX, Vector2i.MIN]
	terrain.origin_cell = Vector2i(2_000_000_000, 0)
	await _settle(terrain)
	check_equal(_count(terrain, "pieces"), 0)


func test_the_native_half_refuses_what_it_cannot_use() -> void:
	var view := _add_world(self).get_view()
	var native := EcotoneNativeTerrain.new()
	native.take(false, INF)
	check_error("no world")
	native.start(view)
	native.set_world(_add_world(self, ["scatter.house=false"]).get_view())
	check_error("scatters")
	native.advance(0.0, Vector2i.ZERO, Vector3.ZERO, Vector3.ZERO, [], 0.0)
	check_error("four distances")
	for far: Vector3 in [Vector3.INF, Vector3.ONE * NAN, Vector3.ONE * 1e37, Vector3.ONE * -3e9]:
		native.advance(0.0, Vector2i.MAX, far, far, [INF, NAN, -1.0, 1e30], 0.0)
		check_equal(EcotoneNativeTerrain.surface_at(view, Vector2i.MIN, far, true), {})
	check_equal(native.take(false, INF), {}, "nothing of the map is in range")


func test_a_mesh_that_is_too_large_waits_its_turn() -> void:
	var native := EcotoneNativeTerrain.new()
	native.start(_add_world(self).get_view())
	var takes_a_mesh := func(max_vertices: float) -> bool:
		native.advance(0.0, Vector2i.ZERO, Vector3.UP, Vector3.ZERO, [1.0, 9.0, 0.0, 0.0], 0.0)
		return native.take(false, max_vertices).has("positions")
	for _frame in 30:
		check_equal(takes_a_mesh.call(1.0), false, "no mesh is that small")
		await frames()
	check(not native.is_idle(), "the mesh still waits")
	await until(takes_a_mesh.bind(INF), "a mesh")


func _add_world(parent: Node, overrides: PackedStringArray = []) -> EcotoneWorld:
	var world := EcotoneWorld.new()
	world.recipe = load(HILLS)
	world.overrides = overrides
	world.ticks_per_second = 0.0
	parent.add_child(world)
	return world


# In a scene of its own, which is its parent.
func _add_terrain(overrides: PackedStringArray = []) -> EcotoneTerrain3D:
	var scene := Node3D.new()
	var terrain := EcotoneTerrain3D.new()
	terrain.collision_distance = 0.0
	terrain.fade_seconds = 0.05
	terrain.water_seconds = 0.05
	terrain.frame_budget = 20.0
	scene.add_child(terrain)
	_add_world(scene, overrides)
	add_child(scene)
	return terrain


func _settle(terrain: EcotoneTerrain3D) -> void:
	await frames(2)
	await until(terrain.is_settled, "the terrain to settle")


func _count(terrain: EcotoneTerrain3D, kind: String) -> int:
	return terrain.get_statistics()[kind]


func _cast(terrain: EcotoneTerrain3D, from: Vector3, direction: Vector3) -> Dictionary:
	await get_tree().physics_frame
	var query := PhysicsRayQueryParameters3D.create(from, from + direction * 40.0)
	return terrain.get_world_3d().direct_space_state.intersect_ray(query)


# Returns the height at which a ray straight down hits the cell.
func _compare_rays(terrain: EcotoneTerrain3D, cell: Vector2i) -> float:
	await _settle(terrain)
	await get_tree().physics_frame
	var space := terrain.get_world_3d().direct_space_state
	var above := terrain.position_of(cell) + Vector3(0.001, 8.0 * terrain.cell_size, 0.0003)
	for _ray in 60:
		var direction := Vector3(_random.randf_range(-0.5, 0.5), -1.0, _random.randf_range(-0.5, 0.5))
		var hit := space.intersect_ray(PhysicsRayQueryParameters3D.create(above, above + direction * 60.0))
		var picked: Vector3 = terrain.pick(above, direction, false)["position"]
		var point: Vector3 = hit.get("position", Vector3.INF)
		check_near(point.distance_to(picked), 0.0, 2e-3, "from %s along %s" % [above, direction])
		check(is_same(hit.get("collider"), terrain), "the terrain is what was hit")
	var ground: Vector3 = (await _cast(terrain, above, Vector3.DOWN))["position"]
	var ball := PhysicsShapeQueryParameters3D.new()
	ball.shape = SphereShape3D.new()
	ball.transform.origin = ground
	check(not space.intersect_shape(ball).is_empty(), "a ball on the ground touches it")
	return ground.y
