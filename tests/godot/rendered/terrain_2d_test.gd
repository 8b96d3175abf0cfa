extends EcotoneTest
## Compares what the 2D terrain and the minimap draw with the world's own reads.

const Fixtures := preload("../harness/fixtures.gd")
const RED := Color("d02020")
const GREEN := Color("20d020")
const WATER := Color("2080e0")
const HOME := Vector2i(8, 8)
const PATCHES: Array[String] = [
	"fields.mark=random(1) < 0.5", "fields.pond=random(2) < 0.2", "material.red.weight=1 - mark",
	"material.green.weight=mark", "surface.height=1 - 0.2 * pond", "surface.water_level=0.93",
]

var _viewport := SubViewport.new()
var _world := EcotoneWorld.new()
var _terrain := EcotoneTerrain2D.new()
var _camera := Camera2D.new()
var _image: Image


func _ready() -> void:
	RenderingServer.render_loop_enabled = false
	_viewport.size = Vector2i(240, 180)
	_viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	_viewport.disable_3d = true
	_viewport.transparent_bg = true
	add_child(_viewport)
	_world.recipe = load("res://tests/recipes/flat.toml")
	_world.ticks_per_second = 0.0
	_terrain.cell_size = 20.0
	_terrain.fade_seconds = 0.0
	_terrain.water_seconds = 0.0
	_terrain.frame_budget = 16.0
	_terrain.shader_parameters = {"border_roughness": 0.0, "variation": 0.0, "foam_depth": 0.0, "wave_strength": 0.0}
	for node: Node in [_world, _terrain, _camera]:
		_viewport.add_child(node)
	_camera.position = _terrain.position_of(HOME)


func _exit_tree() -> void:
	RenderingServer.render_loop_enabled = true


func test_each_cell_shows_its_material_or_water_on_every_grid_and_style() -> void:
	for grid: String in ["hex", "hex-flat", "square"]:
		for style: String in ["natural", "board", "prism"]:
			_world.overrides = PATCHES + ["world.grid=" + grid, "surface.style=" + style, "world.wrap=xy"]
			# Over the corner where four copies of the map meet.
			_camera.position = _terrain.position_of(Vector2i(-32, 16))
			await _draw()
			_check_cells("%s %s" % [grid, style])
	keep_picture(_image, "terrain_2d")


func test_it_follows_a_turned_camera_far_out_in_an_infinite_world() -> void:
	_world.overrides = PATCHES + ["world.size=infinite", "surface.style=board"]
	_terrain.origin_cell = Vector2i(1_000_000_001, -2_000_000_000)
	_terrain.rotation = 0.4
	_camera.ignore_rotation = false
	_camera.rotation = -1.0
	for zoom: float in [0.5, 3.0]:
		_camera.zoom = Vector2(zoom, zoom)
		_camera.position += Vector2(2900.0, -1700.0)
		await _draw()
		_check_cells("at zoom %s" % zoom)
	var pieces: int = _terrain.get_statistics()["pieces"]
	check(pieces <= 9, "chunks out of view are freed")


func test_slopes_towards_the_light_are_brighter() -> void:
	_world.overrides = ["surface.height=5 - 0.5 * abs(x - 8)"]
	await _draw()
	check(_at(HOME + Vector2i(-3, 0)).r > RED.r + 0.05 and _at(HOME + Vector2i(3, 0)).r < RED.r - 0.1)
	_terrain.set_shader_parameter("hill_shading", 0.0)
	_terrain.modulate = Color(0.5, 1.0, 1.0)
	await _draw()
	check_near(_at(HOME + Vector2i(3, 0)).r, RED.r / 2.0, 0.03, "flat, and modulated")


func test_colours_hold_in_an_hdr_viewport_and_under_a_light() -> void:
	_viewport.use_hdr_2d = true
	await _draw()
	var is_linear := RenderingServer.get_current_rendering_method() != "gl_compatibility"
	check(_is_near(_at(HOME).linear_to_srgb() if is_linear else _at(HOME), RED, 0.05), str(_at(HOME)))
	_viewport.use_hdr_2d = false
	var light := DirectionalLight2D.new()
	light.blend_mode = Light2D.BLEND_MODE_SUB
	light.energy = 0.5
	_viewport.add_child(light)
	await _draw()
	check_near(_at(HOME).r, RED.r / 2.0, 0.05)


func test_a_plateau_casts_a_shadow_to_the_east() -> void:
	for style: String in ["natural", "prism"]:
		_world.overrides = ["world.grid=square", "surface.height=1 + (6 < x < 10)", "surface.cliff_height=0.5", "surface.style=" + style]
		await _draw()
		check(_at(Vector2i(10, 8)).r < _at(Vector2i(6, 8)).r - 0.12, style)


func test_changes_and_overlays_appear_where_they_lie() -> void:
	_world.overrides = [
		"edge.road.shape=link", "edge.road.look=road", "edge.road.color=#ffffff", "edge.wall.look=wall",
		"edge.wall.color=#20d020", "edge.brook.look=river", "scatter.boulder.density=mark", "scatter.boulder.centered=true",
		"scatter.boulder.scale=[2, 2]",
	]
	_camera.zoom = Vector2(2.0, 2.0)
	_viewport.size = Vector2i(320, 240)
	await _draw()
	var before := _image
	_world.lay_edges("road", [Vector2i(5, 6), Vector2i(7, 6)])
	_world.lay_edges("wall", [[Vector2i(9, 6), Vector2i(10, 6)]])
	_world.lay_edges("brook", [[Vector2i(5, 8), Vector2i(6, 8)]])
	_world.edit("mark", HOME, 1.0)
	_world.claim("civilization", 1, Vector2i(10, 10))
	_world.step()
	_terrain.territory_layer = "civilization"
	_terrain.owner_colors = [Color.BLACK, Color.BLUE]
	_terrain.highlighted_cells = [Vector2i(6, 10)]
	_terrain.highlight_color = Color.YELLOW
	await _draw()
	keep_picture(_image, "terrain_2d_overlays")
	check(_at(Vector2i(6, 6)).b > 0.7, "road")
	check(_at(Vector2i(9, 6), Vector2(0.5, -0.1)).g > 0.4, "wall")
	check(_at(Vector2i(5, 8), Vector2(0.5, 0.0)).b > 0.5, "river")
	check(_at(HOME).g > 0.4, "boulder")
	check(_at(Vector2i(10, 10), Vector2(0.4, 0.0)).b > 0.7, "border")
	check(_is_near(_at(Vector2i(6, 10)), Color.YELLOW), "highlight")
	check_equal(_at(Vector2i(8, 10)), before.get_pixelv(_pixel_of(Vector2i(8, 10))), "the rest stays")

	var picture := Image.create_empty(8, 16, false, Image.FORMAT_RGBA8)
	picture.fill(Color.WHITE)
	_terrain.scatter_textures["boulder"] = ImageTexture.create_from_image(picture)
	_terrain.heat_map = "y > 9"
	_terrain.heat_colors = Gradient.new()
	await _draw()
	check(_at(HOME, Vector2(0.0, -1.5)).b > 0.7, "the picture stands on its foot")
	check(_at(HOME, Vector2(0.0, 0.2)).v < 0.2 and _at(Vector2i(8, 10)).b > 0.9, "heat")


func test_of_two_kinds_of_scatter_the_one_further_south_is_in_front() -> void:
	var overrides: Array[String] = []
	var colors: Dictionary[String, Color] = {"boulder": GREEN, "post": WATER}
	for scatter in colors:
		var picture := Image.create_empty(4, 8, false, Image.FORMAT_RGBA8)
		picture.fill(colors[scatter])
		_terrain.scatter_textures[scatter] = ImageTexture.create_from_image(picture)
		var rows := "y == 7 or y == 11" if scatter == "boulder" else "y == 9"
		for key: String in ["density=x == 8 and (%s)" % rows, "centered=true", "scale=[2, 2]", "shape=rock"]:
			overrides.append("scatter.%s.%s" % [scatter, key])
	_world.overrides = overrides
	await _draw()
	check(_is_near(_at(Vector2i(8, 7), Vector2(0.0, -1.4)), WATER, 0.25), "the post hides the first boulder")
	check(_is_near(_at(Vector2i(8, 9), Vector2(0.0, -0.7)), GREEN, 0.25), "the second boulder hides the post")


func test_a_lake_rises_over_time() -> void:
	_world.overrides = ["variables.flood=0", "surface.height=0.2 * x", "surface.water_level=0.9 + flood"]
	await _draw()
	check(_is_near(_at(Vector2i(3, 8)), WATER) and _at(Vector2i(7, 8)).r > 0.7)
	_terrain.water_seconds = 2.0
	_world.set_variable("flood", 2.0)
	_world.step()
	await until(func() -> bool: return _terrain._native.get_water_clock() > 0.8)
	_grab()
	# A slow frame may have carried the clock further.
	var shore := 4.5 + 10.0 * minf(_terrain._native.get_water_clock() / 2.0, 1.0)
	for x in range(3, 14):
		check(absf(x - shore) < 1.2 or _is_near(_at(Vector2i(x, 8)), WATER, 0.2) == (x < shore), "%d of %f" % [x, shore])


func test_fog_hides_and_remembers() -> void:
	_world.overrides = ["material.green.weight=9 * mark", "surface.style=prism", "surface.height=1 + (x > 11) * random(1)"]
	_world.explore(1, _world.get_grid().get_range(Vector2i(5, 8), 2))
	_world.set_visible_cells(1, _world.get_grid().get_range(Vector2i(8, 6), 1))
	_world.edit("mark", [Vector2i(5, 8), Vector2i(8, 6)], 1.0)
	_world.step()
	var fog := EcotoneFog2D.new()
	fog.player = 1
	_terrain.set_shader_parameter("fog_clouds", 0.0)
	_terrain.fog_player = 1
	for way: String in ["fog_player", "node"]:
		await _draw()
		check(_is_near(_at(Vector2i(8, 6)), GREEN), way + ": in sight")
		var explored := _at(Vector2i(5, 8))
		check(explored.r > 0.25 and explored.r < 0.6 and explored.g < explored.r, way + ": remembered")
		var shown := 0
		for y in 180:
			for x in range(_pixel_of(Vector2i(11, 8)).x, 240):
				shown += int(not _is_near(_image.get_pixel(x, y), _terrain.fog_color, 0.01))
		check_equal(shown, 0, way + ": not even a cliff's shadow shows")
		if way == "fog_player":
			_terrain.fog_player = -1
			_terrain.add_child(fog)
	fog.show_live_land = true
	await _draw()
	check(_at(Vector2i(5, 8)).g > _at(Vector2i(5, 8)).r, "live land")
	fog.hide()
	await _draw()
	check(_is_near(_at(Vector2i(9, 11)), RED), "no fog")


func test_under_a_fog_node_scatter_is_dimmed_once_and_follows_modulate() -> void:
	var picture := Image.create_empty(4, 4, false, Image.FORMAT_RGBA8)
	picture.fill(GREEN)
	_terrain.scatter_textures["boulder"] = ImageTexture.create_from_image(picture)
	_world.overrides = ["scatter.boulder.density=x == 8 and y == 8", "scatter.boulder.centered=true", "scatter.boulder.scale=2"]
	_world.explore(0, _world.get_grid().get_range(HOME, 4))
	await _draw()
	var plain := _at(HOME, Vector2(0.0, -0.7)).g
	var fog := EcotoneFog2D.new()
	fog.explored_color = Color.TRANSPARENT
	_terrain.add_child(fog)
	_terrain.modulate = Color(0.5, 0.5, 0.5)
	await _draw()
	check(plain > 0.6)
	check_near(_at(HOME, Vector2(0.0, -0.7)).g, plain / 2.0, 0.03)


func test_sorted_children_stay_over_the_ground() -> void:
	_terrain.origin_cell = HOME
	_terrain.y_sort_enabled = true
	_camera.position = _terrain.position_of(HOME)
	var unit := Polygon2D.new()
	unit.polygon = [Vector2(-9.0, -9.0), Vector2(9.0, -9.0), Vector2(9.0, 9.0), Vector2(-9.0, 9.0)]
	unit.color = GREEN
	unit.position = _terrain.position_of(Vector2i(8, 6))
	_terrain.add_child(unit)
	await _draw()
	check(_is_near(_at(Vector2i(8, 6)), GREEN) and _is_near(_at(HOME), RED))


func test_a_sprite_reads_the_fog_texture() -> void:
	_world.set_visible_cells(0, [HOME])
	_terrain.fog_player = 0
	_terrain.position = Vector2(13.0, -7.0)
	var sheet := ColorRect.new()
	sheet.size = Vector2(400.0, 400.0)
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = """shader_type canvas_item;
		#include "res://addons/ecotone/fog/fog.gdshaderinc"
		varying vec2 at;
		void vertex() { at = VERTEX; }
		void fragment() { COLOR = vec4(vec3(float(ecotone_visibility_2d(at) == ECOTONE_VISIBLE)), 1.0); }"""
	material.set_shader_parameter("ecotone_fog", _terrain.get_fog_texture())
	sheet.material = material
	_viewport.add_child(sheet)
	await _draw()
	for cell in _world.get_grid().get_range(HOME, 2):
		check_equal(_at(cell), Color.WHITE if cell == HOME else Color.BLACK)


func test_the_minimap_draws_the_cells_and_the_view() -> void:
	_world.overrides = PATCHES + ["world.wrap=x"]
	_terrain.cell_size = 40.0
	_terrain.hide()
	_camera.position = _terrain.position_of(Vector2i(32, 8))
	var layer := CanvasLayer.new()
	var minimap := EcotoneMinimap.new()
	minimap.size = _viewport.size
	layer.add_child(minimap)
	_viewport.add_child(layer)
	await until(minimap.is_settled)
	await _draw()
	keep_picture(_image, "minimap")
	for cell in Fixtures.cells_of(Rect2i(4, 0, 8, 16)):
		check(_is_near(_image.get_pixelv(minimap.position_of(cell)), _color_of(cell), 0.15), str(cell))
	# The view is six cells wide, and lies over the wrap.
	for side: Vector2i in [Vector2i(3, 8), Vector2i(13, 8)]:
		var pixel := Vector2i(minimap.position_of(side))
		var whiteness := 0.0
		for x in range(-1, 2):
			var color := _image.get_pixel(pixel.x + x, pixel.y)
			whiteness = maxf(whiteness, minf(color.r, minf(color.g, color.b)))
		check(whiteness > 0.4, "outline at %s" % side)


func _draw() -> void:
	await frames(2)
	await until(_terrain.is_settled)
	_grab()


func _grab() -> void:
	RenderingServer.force_draw(false)
	_image = _viewport.get_texture().get_image()


func _pixel_of(cell: Vector2i, offset := Vector2.ZERO) -> Vector2i:
	return Vector2i((_viewport.canvas_transform * (_terrain.position_of(cell) + offset * _terrain.cell_size)).floor())


func _at(cell: Vector2i, offset := Vector2.ZERO) -> Color:
	return _image.get_pixelv(_pixel_of(cell, offset))


func _is_near(color: Color, expected: Color, tolerance := 0.12) -> bool:
	return Vector4(color.r - expected.r, color.g - expected.g, color.b - expected.b, color.a - 1.0).length() < tolerance


func _color_of(cell: Vector2i) -> Color:
	if _world.get_value("pond", cell):
		return WATER
	return GREEN if _world.get_value("mark", cell) else RED


# By the strongest channel, since light and shallows change the rest.
func _check_cells(what: String) -> void:
	var strongest := func(color: Color) -> int: return Vector3(color.r, color.g, color.b).max_axis_index()
	var counts: Array[int] = [0, 0]
	for cell in Fixtures.cells_of(_terrain.get_visible_region()):
		if Rect2i(Vector2i.ZERO, _viewport.size).has_point(_pixel_of(cell)):
			counts[1 if strongest.call(_at(cell)) == strongest.call(_color_of(cell)) else 0] += 1
	check(counts[0] == 0 and counts[1] >= 10, "%s: wrong and right cells are %s" % [what, counts])
	check_equal(_image.detect_alpha(), Image.ALPHA_NONE, what + " has no gaps")
