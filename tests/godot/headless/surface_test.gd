extends EcotoneTest

const Fixtures := preload("../harness/fixtures.gd")
const REGION := Rect2i(8, 6, 20, 12)

var _world: EcotoneWorld


func _ready() -> void:
	_world = Fixtures.add_world(self)
	_world.recipe = load("res://tests/recipes/hills.toml")


func test_rivers_lie_on_the_cells_that_the_recipe_gives_them() -> void:
	check_equal(_world.trace_rivers(REGION).size(), 0)
	_world.recipe = EcotoneRecipe.from_preset("continents")
	_world.size = Vector2i(64, 40)
	var grid := _world.get_grid()
	var reaches := _world.trace_rivers(grid.get_bounds())
	check(reaches.size() > 10, "%d reaches" % reaches.size())
	for reach in reaches:
		var cell: Vector2i = reach["cell"]
		var upstream: Vector2i = reach["upstream"]
		var points: PackedVector2Array = reach["points"]
		var widths: PackedFloat32Array = reach["widths"]
		check(_world.get_value("river", cell) + _world.get_value("river", upstream) > 0.0)
		check_equal(widths.size(), points.size())
		for point in points:
			check(point.distance_to(grid.position_of(cell)) < 1.5, "near its cell")


func test_the_ground_faces_up_and_meets_each_cell_at_its_height() -> void:
	var ground := _world.make_ground_mesh(REGION)
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = ground["positions"]
	arrays[Mesh.ARRAY_NORMAL] = ground["normals"]
	arrays[Mesh.ARRAY_INDEX] = ground["indices"]
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	_check_faces_up(ground)
	var triangles := mesh.generate_triangle_mesh()
	var origin: Vector2 = ground["origin"]
	for cell in Fixtures.cells_of(REGION.grow(-1)):
		var at := _world.get_grid().position_of(cell) - origin + Vector2(0.001, 0.0007)
		var hit: Vector3 = triangles.intersect_ray(Vector3(at.x, 9, at.y), Vector3.DOWN)["position"]
		check_near(hit.y, _world.get_height(cell), 0.01)
	var weights: PackedFloat32Array = ground["weights"]
	check_equal(weights.size(), 3 * mesh.surface_get_array_len(0))
	var rock: PackedFloat32Array = ground["rock"]
	check_equal(rock.size(), mesh.surface_get_array_len(0))
	var coarse: PackedInt32Array = _world.make_ground_mesh(REGION, 2)["indices"]
	check(coarse.size() < mesh.surface_get_array_index_len(0))


func test_water_lies_level_over_the_ground() -> void:
	_world.overrides = ["surface.water_level=1"]
	var water := _world.make_water_mesh(REGION)
	_check_faces_up(water)
	var positions: PackedVector3Array = water["positions"]
	var depths: PackedFloat32Array = water["depths"]
	check_equal(depths.size(), positions.size())
	for point in positions:
		check_near(point.y, 1.0, 0.001)


func test_scatter_is_listed_as_it_is_drawn_unless_hidden_items_are_asked_for() -> void:
	var text := "world.size = [8, 8]\nbiome.g = {}\nscatter.tree.density = 2\nsurface.height = %d"
	var map := Rect2i(0, 0, 8, 8)
	var count := func(items: Dictionary) -> int: return len(items["slots"])
	_world.recipe = EcotoneRecipe.from_text(text % -2)
	check_equal(count.call(_world.read_scatter(map)), 0)
	check_equal(count.call(_world.read_scatter(map, true)), 128)

	_world.recipe = EcotoneRecipe.from_text(text % 2)
	var items := _world.read_scatter(Rect2i(1, 3, 4, 4))
	var cells: Array[Vector2i] = items["cells"]
	var offsets: PackedVector2Array = items["offsets"]
	var positions: PackedVector3Array = items["positions"]
	var origin: Vector2 = items["origin"]
	check_equal(positions.size(), 32)
	for index in positions.size():
		var at := _world.get_grid().position_of(cells[index]) + offsets[index] - origin
		check_near(positions[index].distance_to(Vector3(at.x, 2.0, at.y)), 0.0, 1e-5)


func test_the_terrain_uploads_an_instance_for_each_listed_item_and_no_other() -> void:
	_world.overrides = [
		"world.size=[24, 20]", "scatter.house.density=1", "surface.water_level=0.3",
		"surface.river=0.6 * (y == 9)", "surface.downstream_x=x + 1",
	]
	var terrain := EcotoneNativeTerrain.new()
	terrain.start(_world.snapshot())
	var drawn := PackedVector3Array()
	var started := false
	while not started or not terrain.is_idle():
		started = true
		terrain.advance(0.0, Vector2i.ZERO, Vector3.UP, Vector3.ZERO, [64.0, 0.0, 64.0, 0.0], 0.0)
		var update := terrain.take(false, 1e9)
		if update.has("instances"):
			var floats: PackedFloat32Array = update["instances"]
			for first in range(0, floats.size(), 20):
				drawn.append(Vector3(floats[first + 3], floats[first + 7], floats[first + 11]))
		await frames()
	var items := _world.read_scatter(_world.get_grid().get_bounds())
	var positions: PackedVector3Array = items["positions"]
	check_equal(drawn, positions)
	check(drawn.size() > 50 and drawn.size() < 24 * 20 - 50, "%d are drawn" % drawn.size())


func test_the_default_owner_colours_are_those_of_released_scenes() -> void:
	var terrain := EcotoneTerrain3D.new()
	var colors := Array(terrain.owner_colors).map(func(color: Color) -> String: return color.to_html(false))
	check_equal(colors, ["2f7de1", "e0413a", "f2c230", "9b59d0", "f08a24", "25c2b5", "ef7fb9", "f4f4f4"])
	check_equal(terrain.property_get_revert(&"owner_colors"), terrain.owner_colors)
	terrain.free()


func test_a_scene_saves_owner_colours_only_if_they_were_changed() -> void:
	var terrain := EcotoneTerrain3D.new()
	check(not _is_saved(terrain, &"owner_colors"), "the default is left out")
	terrain.owner_colors.append(Color.BLACK)
	check(_is_saved(terrain, &"owner_colors"), "an edit in place is saved")
	terrain.owner_colors = [Color.RED]
	var base := PackedScene.new()
	base.pack(terrain)
	terrain.free()

	var inherited: EcotoneTerrain3D = base.instantiate()
	check_equal(inherited.owner_colors, PackedColorArray([Color.RED]))
	inherited.owner_colors = EcotoneLook.get_faction_colors()
	check(_is_saved(inherited, &"owner_colors"), "the default overrides a base scene's colours")
	inherited.free()


func _is_saved(node: Node, property: StringName) -> bool:
	var scene := PackedScene.new()
	scene.pack(node)
	var state := scene.get_state()
	for index in state.get_node_property_count(0):
		if state.get_node_property_name(0, index) == property:
			return true
	return false


func _check_faces_up(mesh: Dictionary) -> void:
	var positions: PackedVector3Array = mesh["positions"]
	var indices: PackedInt32Array = mesh["indices"]
	check(not indices.is_empty())
	for first in range(0, indices.size(), 3):
		var corners := indices.slice(first, first + 3)
		check(Plane(positions[corners[0]], positions[corners[1]], positions[corners[2]]).y > 0.0)
