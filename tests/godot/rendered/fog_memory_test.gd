extends EcotoneTest
## Nothing that happens out of sight reaches the screen, and shaders of one's own can read the fog.

const Fixtures := preload("../harness/fixtures.gd")
const BOARD := "res://tests/recipes/board.toml"
const MAP := Rect2i(0, 0, 40, 16)
const SIZE := Vector2i(200, 120)
const INCLUDE := '#include "res://addons/ecotone/fog/fog.gdshaderinc"\n'
# Red, green and blue for the three kinds of visibility.
const PROBE_3D := "shader_type spatial; render_mode unshaded;\n" + INCLUDE + """void fragment() {
	ALBEDO = vec3(equal(ivec3(ecotone_visibility_3d((INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz)), ivec3(0, 1, 2)));
}"""
const PROBE_2D := "shader_type canvas_item;\n" + INCLUDE + """varying vec2 at;
void vertex() { at = (MODEL_MATRIX * vec4(VERTEX, 0.0, 1.0)).xy; }
void fragment() { COLOR = vec4(vec3(equal(ivec3(ecotone_visibility_2d(at)), ivec3(0, 1, 2))), 1.0); }"""
const PROBE_COLORS: Array[Color] = [Color.RED, Color.GREEN, Color.BLUE]


func _enter_tree() -> void:
	RenderingServer.render_loop_enabled = false


func _exit_tree() -> void:
	RenderingServer.render_loop_enabled = true


func test_worlds_that_differ_only_out_of_sight_look_the_same_in_3d() -> void:
	var terrains: Array[EcotoneTerrain3D] = []
	for _copy in 2:
		var terrain := _add_terrain(_add_viewport())
		terrain.territory_layer = "civilization"
		terrain.heat_map = "lift"
		terrain.heat_colors = Gradient.new()
		terrain.heat_colors.colors = [Color.TRANSPARENT, Color.RED]
		terrain.get_viewport().get_camera_3d().look_at_from_position(Vector3(0.0, 14.0, 12.0), Vector3.ZERO)
		terrain.add_child(DirectionalLight3D.new())
		terrains.append(terrain)
		_play_in_sight(terrain.get_world())
	await _settle(terrains)
	_play_out_of_sight(terrains[1].get_world())
	terrains[0].get_world().step(3)
	await _settle(terrains)
	check(_look_the_same(terrains, "fog_memory_3d"), "remembered")
	for terrain in terrains:
		terrain.show_live_land = true
	await _settle(terrains)
	check(not _look_the_same(terrains, "fog_live_3d"), "live")


func test_worlds_that_differ_only_out_of_sight_look_the_same_in_2d() -> void:
	var fogs: Array[EcotoneFog2D] = []
	var maps: Array[EcotoneTileMap] = []
	for copy in 2:
		var viewport := _add_viewport()
		var world := EcotoneWorld.find(viewport)
		for tiles: Array in [["meadow", "farmland"], ["-", "-", "oak", "pine"], ["-", "-", "-", "-", "boulder"]]:
			var layer := Fixtures.add_layer(viewport, "name", tiles)
			layer.scale = Vector2(0.3, 0.5)
			maps.append(EcotoneTileMap.new())
			maps[-1].cell_class = "feature" if "oak" in tiles else ""
			maps[-1].content = EcotoneTileMap.Content.SCATTER if "boulder" in tiles else EcotoneTileMap.Content.TILES
			maps[-1].frame_budget = 1000.0
			layer.add_child(maps[-1])
		fogs.append(EcotoneFog2D.new())
		fogs[-1].unseen_color.a = 0.8
		maps[-1].add_sibling(fogs[-1])
		_play_in_sight(world)
		await frames(2)
		if copy == 1:
			_play_out_of_sight(world)
	await frames(3)
	check(_look_the_same(fogs, "fog_memory_2d"), "remembered")
	for fog in fogs:
		fog.show_live_land = true
	await frames(3)
	check(not _look_the_same(fogs, "fog_live_2d"), "live")


func test_a_model_reads_the_fog_of_the_cell_under_each_pixel() -> void:
	var terrain := _add_terrain(_add_viewport())
	terrain.hide()
	terrain.view_distance = 0.0
	terrain.cell_size = 2.0
	terrain.centered = false
	terrain.transform = Transform3D(Basis(Vector3.UP, 0.4), Vector3(1.0, 0.0, -2.0))
	var sheet := _add_sheet(terrain)
	sheet.material_override = _probe(PROBE_3D, terrain.get_fog_texture())
	var world := terrain.get_world()
	var camera := terrain.get_viewport().get_camera_3d()
	var cell_at := func(pixel: Vector2) -> Vector2i: return terrain.cell_at(camera.project_position(pixel, 5.0))
	for setup: Array in [
		["hex", "[40, 16]", "xy"], ["hex-flat", "[40, 16]", "x"], ["square", "[40, 16]", "none"],
		["hex", "[600, 16]", "x"], ["hex-flat", "infinite", "none"],
	]:
		world.overrides = ["world.grid=%s" % setup[0], "world.size=%s" % setup[1], "world.wrap=%s" % setup[2], "edge.river=false"]
		terrain.origin_cell = Vector2i(-70001, 90001) if setup[1] == "infinite" else Vector2i.ZERO
		for step: Vector2i in [Vector2i(0, 1), Vector2i(3, 2)]:
			world.set_visible_cells(0, world.get_grid().get_range(terrain.origin_cell + step, 2.0))
			await frames(2)
		_check_probe(world, cell_at, str(setup))
	terrain.fog_player = -1
	await frames(2)
	check_equal(_picture(terrain).get_pixel(5, 5), Color.BLUE, "without fog all is visible")


func test_the_overlay_dims_a_model_with_any_material() -> void:
	var terrain := _add_terrain(_add_viewport())
	terrain.view_distance = 0.0
	var sheet := _add_sheet(terrain)
	var paint := StandardMaterial3D.new()
	paint.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	sheet.material_override = paint
	var overlay := ShaderMaterial.new()
	overlay.shader = load("res://addons/ecotone/fog/dim_overlay.gdshader")
	overlay.set_shader_parameter("ecotone_fog", terrain.get_fog_texture())
	sheet.material_overlay = overlay
	var world := terrain.get_world()
	var levels := {Vector2i(26, 8): 0.0, Vector2i(14, 8): 0.55, Vector2i(20, 8): 1.0}
	for cell: Vector2i in levels.keys().slice(1):
		world.set_visible_cells(0, world.get_grid().get_range(cell, 2.0))
	await frames(2)
	var image := _picture(terrain)
	keep_picture(image, "fog_overlay")
	for cell: Vector2i in levels:
		var pixel := terrain.get_viewport().get_camera_3d().unproject_position(terrain.position_of(cell))
		var level: float = levels[cell]
		check_near(image.get_pixelv(pixel).g, level, 0.03, str(cell))


func test_a_sprite_reads_the_fog_of_the_tile_under_each_pixel() -> void:
	var viewport := _add_viewport()
	var world := EcotoneWorld.find(viewport)
	var layer := Fixtures.add_layer(viewport, "name", ["none"])
	var map := EcotoneTileMap.new()
	var fog := EcotoneFog2D.new()
	layer.add_child(map)
	layer.add_child(fog)
	var sheet := ColorRect.new()
	sheet.size = SIZE
	sheet.material = _probe(PROBE_2D, fog.get_fog_texture())
	viewport.add_child(sheet)
	var cell_at := func(pixel: Vector2) -> Vector2i: return map.cell_at(pixel)
	var layouts := Fixtures.tile_layouts()
	for index in range(0, layouts.size(), 5):
		world.overrides = ["world.grid=%s" % layouts[index]["grid"], "world.wrap=xy", "edge.river=false"]
		Fixtures.set_layout(layer.tile_set, layouts[index])
		layer.transform = Transform2D(0.1 * index, Vector2(1.2, 1.2), 0.0, Vector2(100.0, 60.0))
		for cell: Vector2i in [Vector2i(-1, 0), Vector2i(1, 1)]:
			world.set_visible_cells(0, world.get_grid().get_range(cell, 2.0))
		await frames(2)
		_check_probe(world, cell_at, str(layouts[index]))


func _play_in_sight(world: EcotoneWorld) -> void:
	world.set_visible_cells(0, Fixtures.cells_of(Rect2i(4, 0, 28, 16)))
	world.add_source("fortress", Vector2i(22, 11), {"owner": 0, "id": "keep"})
	world.edit("lift", Vector2i(24, 4), 0.6, {"radius": 1})
	world.step(3)
	world.set_visible_cells(0, Fixtures.cells_of(Rect2i(0, 0, 17, 16)))


# Right up to the last column in sight, which is 16.
func _play_out_of_sight(world: EcotoneWorld) -> void:
	world.remove_source("keep")
	world.add_source("fortress", Vector2i(19, 4), {"owner": 1})
	world.claim("civilization", 1, Vector2i(17, 13))
	world.edit("lift", Vector2i(18, 8), 2.0, {"radius": 1})
	world.edit("lift", Vector2i(31, 8), -2.0, {"radius": 3})
	world.edit("lift", {"along": [Vector2i(17, 14), Vector2i(27, 14)]}, -0.3)
	world.pin_class("feature", "forest", Vector2i(25, 8), 2.0)
	world.remove_scatter(world.get_scatter_id(Vector2i(26, 3), 1, 0))
	world.step(3)


func _add_viewport() -> SubViewport:
	var viewport := SubViewport.new()
	viewport.size = SIZE
	viewport.own_world_3d = true
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	add_child(viewport)
	Fixtures.add_world(viewport).recipe = load(BOARD)
	return viewport


func _add_terrain(viewport: SubViewport) -> EcotoneTerrain3D:
	var camera := Camera3D.new()
	camera.environment = Environment.new()
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color.WHITE
	viewport.add_child(camera)
	var terrain := EcotoneTerrain3D.new()
	terrain.fill_empty_scene = false
	terrain.collision_distance = 0.0
	terrain.fade_seconds = 0.0
	terrain.water_seconds = 0.0
	terrain.frame_budget = 100.0
	terrain.fog_player = 0
	viewport.add_child(terrain)
	return terrain


# A level model that fills the picture, seen from straight above.
func _add_sheet(terrain: EcotoneTerrain3D) -> MeshInstance3D:
	var camera := terrain.get_viewport().get_camera_3d()
	camera.set_orthogonal(16.0, 1.0, 40.0)
	camera.transform = Transform3D(Basis(Vector3.RIGHT, -PI / 2.0), Vector3.UP * 20.0)
	var sheet := MeshInstance3D.new()
	sheet.mesh = PlaneMesh.new()
	sheet.scale = Vector3(20.0, 1.0, 20.0)
	terrain.add_sibling(sheet)
	return sheet


func _probe(code: String, fog: Texture2D) -> ShaderMaterial:
	var probe := ShaderMaterial.new()
	probe.shader = Shader.new()
	probe.shader.code = code
	probe.set_shader_parameter("ecotone_fog", fog)
	return probe


func _check_probe(world: EcotoneWorld, cell_at: Callable, what: String) -> void:
	var image := _picture(world)
	var wrong := 0
	var counts: Array[int] = [0, 0, 0]
	for y in range(0, SIZE.y, 4):
		for x in range(0, SIZE.x, 4):
			var pixel := Vector2(x + 0.5, y + 0.5)
			var cell: Vector2i = cell_at.call(pixel)
			var on_an_edge := false
			for aside: Vector2 in [Vector2.UP, Vector2.DOWN, Vector2.LEFT, Vector2.RIGHT]:
				on_an_edge = on_an_edge or cell_at.call(pixel + 0.5 * aside) != cell
			if not on_an_edge:
				var fog := world.get_visibility(0, cell) if world.get_grid().has_cell(cell) else 0
				counts[fog] += 1
				wrong += int(not image.get_pixel(x, y).is_equal_approx(PROBE_COLORS[fog]))
	check(wrong == 0 and mini(counts[0], mini(counts[1], counts[2])) > 10, "%s: %d wrong of %s" % [what, wrong, counts])


func _settle(terrains: Array[EcotoneTerrain3D]) -> void:
	await frames(2)
	for terrain in terrains:
		await until(terrain.is_settled, "the terrain to settle")


func _picture(node: Node) -> Image:
	RenderingServer.force_draw(false)
	return node.get_viewport().get_texture().get_image()


# Both are drawn in one frame, so that their waves and wind agree.
func _look_the_same(nodes: Array, picture_name: String) -> bool:
	var first: Node = nodes[0]
	var second: Node = nodes[1]
	var image := _picture(second)
	keep_picture(image, picture_name)
	return image.get_data() == first.get_viewport().get_texture().get_image().get_data()
