extends EcotoneTest
## Smooth paths, flow directions, navigation with the real server, and staying on the ground.

const Fixtures := preload("../harness/fixtures.gd")
const RECIPE := """
[world]
grid = "%s"
size = [48, 20]
[fields]
ground = "1 + 0.02 * x + 0.015 * y * y"
[surface]
height = "ground"
cliff_height = 1.5
water_level = -5
[edge.wall]
[movement.walker]
blocked = "has_edge(wall)"
blocked_by_cliffs = true
[movement.jumper]
blocked = "x >= 10 and from(x) < 10"
[biome.plain]
"""
const WEST := Vector2i(26, 5)
const EAST := Vector2i(38, 5)

var _world := EcotoneWorld.new()
var _terrain := EcotoneTerrain3D.new()


func _ready() -> void:
	_world.recipe = EcotoneRecipe.from_text(RECIPE % "hex")
	_world.ticks_per_second = 0.0
	add_child(_world)
	_terrain.view_distance = 0.0
	_terrain.collision_distance = 0.0
	_terrain.fill_empty_scene = false
	_terrain.cell_size = 2.0
	_terrain.position = Vector3(5, 3, -7)
	_terrain.rotation.y = 0.4
	add_child(_terrain)


func test_heights_equal_the_surface_under_each_point() -> void:
	var points := PackedVector3Array()
	for i in 40:
		points.append(_terrain.position_of(Vector2i(i, i * 7 % 20)) + Vector3(0.3, 9.0, -0.2))
	var heights := _terrain.heights_at(points)
	for i in points.size():
		var ground: Vector3 = _terrain.surface_at(points[i])["position"]
		check_near(heights[i], ground.y, 0.001)
	check_near(_terrain.heights_at([Vector3(900, 4, 0)])[0], 4.0, 0.001, "off the map")


func test_a_smooth_path_and_a_flow_field_lead_round_a_wall() -> void:
	_build_wall(14)
	var from := _terrain.position_of(WEST) + Vector3(0.3, 0.0, 0.1)
	var to := _terrain.position_of(EAST)
	var path := _terrain.find_smooth_path("walker", from, to)
	check(path.size() >= 3 and path.size() <= 5, str(path))
	check(path[-1].distance_to(to) < 0.001, "it ends on the surface")
	check(_southmost(path) >= 14, "round the wall's end")
	check_equal(_world.find_smooth_path("walker", Vector2(2, 2), Vector2(9, 6)), PackedVector2Array([Vector2(2, 2), Vector2(9, 6)]))

	var field := _world.make_flow_field("walker", [EAST])
	var trail := PackedVector3Array([from])
	for _step in 200:
		trail.append(trail[-1] + _terrain.directions_at(field, [trail[-1]])[0] * 0.4)
	check(Vector2(trail[-1].x - to.x, trail[-1].z - to.z).length() < 0.01, "it arrives")
	check(_southmost(trail) >= 14, "round the wall's end")
	check_equal(field.get_directions([Vector2(3, 3)])[0], field.get_direction(Vector2(3, 3)))


func test_agents_go_round_a_wall_and_then_through_its_gate() -> void:
	for shape: String in ["hex", "hex-flat", "square"]:
		_world.recipe = EcotoneRecipe.from_text(RECIPE % shape)
		_terrain.cell_size = 1.0
		var navigation := EcotoneNavigation3D.new()
		add_child(navigation)
		var baked: Array[Rect2i] = []
		navigation.baked.connect(func(chunks: Array[Rect2i]) -> void: baked.assign(chunks))
		await until(navigation.is_baked)
		check_equal(navigation.get_regions().size(), 2)
		await _until_path(WEST, EAST, func(path: PackedVector3Array) -> bool: return _southmost(path) < 8)
		_build_wall(14)
		await _until_path(WEST, EAST, func(path: PackedVector3Array) -> bool: return _southmost(path) >= 14)
		_world.queue_event({"clear": "wall", "between": [[Vector2i(31, 8), Vector2i(32, 8)]]})
		_world.step(0)
		await _until_path(WEST, EAST, func(path: PackedVector3Array) -> bool: return _southmost(path) == 8)

		_world.queue_event({"edit": "ground", "at": Vector2i(8, 5), "radius": 2, "amount": 9})
		_world.step(0)
		navigation.bake()
		check_equal(baked, [Rect2i(0, 0, 32, 20)] as Array[Rect2i], "only what changed")
		await until(func() -> bool: return not _arrives(WEST, Vector2i(8, 5)) and _arrives(WEST, Vector2i(2, 5)), "a cliff", 10.0)
		navigation.free()


func test_a_bake_in_a_physics_frame_puts_regions_on_the_terrain() -> void:
	var navigation := EcotoneNavigation3D.new()
	await get_tree().physics_frame
	add_child(navigation)
	navigation.bake()
	await until(_arrives.bind(WEST, EAST), "a path", 10.0)


func test_a_players_smooth_path_keeps_to_the_known_ground() -> void:
	var to := _terrain.position_of(EAST)
	_world.edit("ground", EAST, 1.0, {"mode": "add"})
	_world.step(0)
	var from := _terrain.position_of(WEST)
	check_near(_terrain.find_smooth_path("walker", from, to, {"player": 0})[-1].y, to.y, 0.001)
	check(_terrain.find_smooth_path("walker", from, to)[-1].y > to.y + 0.5)


func test_a_one_way_step_is_a_link() -> void:
	var navigation := EcotoneNavigation3D.new()
	navigation.movement = "jumper"
	add_child(navigation)
	# For a few frames the server may still answer from the meshes of the test before.
	var only_down := func() -> bool:
		return _arrives(Vector2i(20, 5), Vector2i(3, 5)) and not _arrives(Vector2i(3, 5), Vector2i(20, 5))
	await until(only_down, "down the ledge, and not back", 10.0)
	navigation.movement = "ship"
	await frames(3)
	check_error("unknown movement 'ship'")
	check(navigation.get_regions().is_empty())


func test_a_navigation_region_bakes_the_terrain_below_it() -> void:
	_terrain.cell_size = 1.0
	var region := NavigationRegion3D.new()
	region.navigation_mesh = NavigationMesh.new()
	region.position = Vector3(3, 1, 2)
	add_child(region)
	_terrain.reparent(region)
	region.bake_navigation_mesh(false)
	check(region.navigation_mesh.get_polygon_count() > 0)
	var vertices := region.global_transform * region.navigation_mesh.vertices
	var heights := _terrain.heights_at(vertices)
	for i in vertices.size():
		check_near(vertices[i].y, heights[i], 0.75)


func test_a_follower_keeps_its_parent_on_the_ground() -> void:
	var unit := Node3D.new()
	var follower := EcotoneGroundFollower3D.new()
	follower.height = 0.5
	unit.add_child(follower)
	unit.rotation.y = 1.0
	unit.scale = Vector3.ONE * 3.0
	add_child(unit)
	var spot := _terrain.position_of(Vector2i(9, 15))
	unit.position = Vector3(spot.x, -20.0, spot.z)
	await frames(2)
	check(unit.position.is_equal_approx(spot + Vector3.UP * 0.5), "as it moves")

	follower.tilt = 1.0
	await frames(2)
	var normal: Vector3 = _terrain.surface_at(spot)["normal"]
	check(unit.basis.y.is_equal_approx(normal * 3.0), "tilted, at its scale")
	check_near(atan2(unit.basis.z.x, unit.basis.z.z), 1.0, 0.001, "its heading")

	_world.queue_event({"edit": "ground", "at": Vector2i(9, 15), "radius": 4, "amount": -8})
	_world.step(0)
	await frames(2)
	check_near(unit.position.y, 3.0 - 5.0 * 2.0 + 0.5, 0.001, "on the new lake")
	follower.on_water = false
	follower.snap()
	check_near(unit.position.y, 3.0 - 8.0 * 2.0 + 0.5, 0.001, "on its bed")


func test_a_tile_map_places_map_points_in_every_layout() -> void:
	var layer := Fixtures.add_layer(self, "name", ["plain"])
	layer.rotation = 0.3
	var map := EcotoneTileMap.new()
	layer.add_child(map)
	for layout in Fixtures.tile_layouts():
		_world.recipe = EcotoneRecipe.from_text(RECIPE % layout["grid"])
		Fixtures.set_layout(layer.tile_set, layout)
		for cell: Vector2i in [Vector2i(3, 5), Vector2i(8, 1), Vector2i(7, 4)]:
			var placed := map.get_map_transform() * _world.get_grid().position_of(cell)
			check(placed.distance_to(map.position_of(cell)) < 0.01, str(layout))


# From the north border, along the seam between the two chunks.
func _build_wall(rows: int) -> void:
	var pairs := []
	for y in rows:
		for other in _world.get_grid().get_neighbours(Vector2i(31, y)):
			if other.x == 32:
				pairs.append([Vector2i(31, y), other])
	_world.queue_event({"lay": "wall", "between": pairs})
	_world.step(0)


func _southmost(points: PackedVector3Array) -> int:
	var row := 0
	for point in points:
		row = maxi(row, _terrain.cell_at(point).y)
	return row


func _server_path(from: Vector2i, to: Vector2i) -> PackedVector3Array:
	var map := _terrain.get_world_3d().navigation_map
	if NavigationServer3D.map_get_iteration_id(map) == 0:
		return []
	return NavigationServer3D.map_get_path(map, _terrain.position_of(from), _terrain.position_of(to), true)


func _arrives(from: Vector2i, to: Vector2i) -> bool:
	var path := _server_path(from, to)
	return not path.is_empty() and _terrain.cell_at(path[-1]) == to


# The server takes up new meshes in the background.
func _until_path(from: Vector2i, to: Vector2i, fits: Callable) -> void:
	var found := func() -> bool: return _arrives(from, to) and fits.call(_server_path(from, to))
	await until(found, _world.get_grid().get_shape(), 10.0)
