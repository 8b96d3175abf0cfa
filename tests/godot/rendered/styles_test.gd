extends "terrain_case.gd"
## Whether a board can be read, and whether the picture agrees with the queries.

const GROUND := "res://addons/ecotone/terrain/shaders/"
const EMPIRE_SEEDS: Array[int] = [811, 812]


func test_each_cell_of_a_board_or_a_prism_shows_its_own_material() -> void:
	_resize(512, 16.0)
	for style: String in ["board", "prism"]:
		for grid in GRIDS:
			_world.overrides = [
				"world.grid=" + grid, "surface.style=" + style, "surface.height=if(random(5) < 0.25, -0.4, random(6))",
				"surface.hills=0.25 * (random(7) < 0.2)", "surface.mountains=0.8 * (random(8) < 0.1)",
				"material.red.weight=2 * (random(1) < 0.33) + 0.5", "material.green.weight=2 * (random(1) > 0.66)",
				"material.white.weight=1.2", "surface.cliff_height=0.6", "surface.cliff_material=red",
			]
			await _render()
			var colors := {"red": RED, "green": GREEN, "white": WHITE}
			_check_cells(Rect2i(2, 2, 12, 12), func(point: Vector3) -> String:
				var color := _color_at(point)
				return "water" if color.b > color.r + 0.15 and color.b > color.g else _nearest(color, colors), style + " " + grid)


# Its materials are too alike to tell from one pixel, so three at a time are made red, green and blue.
func test_the_cells_of_empire_show_their_own_material() -> void:
	_resize(768, 40.0)
	_terrain.scatter_distance = 0.0
	for style: String in ["board", "prism"]:
		_start_empire(EMPIRE_SEEDS[0], style)
		var names: Array = _world.get_materials().map(func(material: Dictionary) -> String: return material["name"])
		names.append("water")
		var pictures: Array[Image] = []
		for first in range(0, names.size(), 3):
			var overrides := PackedStringArray(["surface.style=" + style])
			for index in names.size():
				var color := "#" + Color(float(index == first), float(index == first + 1), float(index == first + 2)).to_html(false)
				for key: String in ["surface.shallow_color", "surface.deep_color"] if names[index] == "water" else ["material.%s.color" % names[index]]:
					overrides.append(key + "=" + color)
			_world.overrides = overrides
			await _render()
			pictures.append(_image)
		_check_cells(Rect2i(23, 5, 38, 42), func(point: Vector3) -> String:
			var pixel := Vector2i(_camera.unproject_position(point))
			var shares: Array[float] = []
			for picture in pictures:
				var color := picture.get_pixelv(pixel)
				shares.append_array([color.r, color.g, color.b])
			return names[shares.find(shares.max())], style)


func test_the_passable_cells_of_empire_are_in_view_at_50_degrees() -> void:
	_resize(1024, 56.0)
	_camera.far = 200.0
	_camera.transform = Transform3D(Basis(Vector3.RIGHT, deg_to_rad(-50.0))).translated_local(Vector3.BACK * 40.0)
	_terrain.detail_distance = 200.0
	var markers := MultiMeshInstance3D.new()
	var paint := StandardMaterial3D.new()
	var dot := SphereMesh.new()
	paint.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	paint.albedo_color = Color.MAGENTA
	dot.radius = 0.06
	dot.height = 0.12
	dot.rings = 2
	dot.radial_segments = 6
	dot.material = paint
	markers.multimesh = MultiMesh.new()
	markers.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	markers.multimesh.mesh = dot
	_viewport.add_child(markers)
	for map_seed in EMPIRE_SEEDS:
		_start_empire(map_seed, "board")
		var region := Rect2i(16, 1, 52, 52)
		var passable := _world.read_values("dry_land and not mountain", region)
		var centres := PackedVector3Array()
		for index in passable.size():
			if passable[index] > 0.0:
				centres.append(_terrain.position_of(_cell_in(region, index)))
		markers.multimesh.instance_count = centres.size()
		for index in centres.size():
			markers.multimesh.set_instance_transform(index, Transform3D(Basis(), centres[index]))
		await _render()
		var seen := 0
		for centre in centres:
			seen += int(_apart(_color_at(centre + Vector3.UP * 0.02), Color.MAGENTA) < 0.2)
		print("note in view on seed %d: %d of %d" % [map_seed, seen, centres.size()])
		check(centres.size() > 500 and seen >= 0.97 * centres.size(), "%d of %d are in view" % [seen, centres.size()])


func test_picks_heights_colliders_and_the_drawn_depth_agree() -> void:
	_resize(128, 8.0)
	_terrain.collision_distance = 32.0
	# Two channels of eight bits give heights from 0 to 4.
	_terrain.ground_shader = _ground_shader("""
		float height = ecotone_position.y * 16.0;
		ALBEDO = ecotone_output(vec3(0.25 + floor(height) / 85.0, 0.25 + 0.7 * fract(height), 0.0));""")
	var random := RandomNumberGenerator.new()
	random.seed = 5
	for style: String in ["natural", "board"]:
		for grid in GRIDS:
			_world.overrides = [
				"world.grid=" + grid, "surface.style=" + style, "surface.mountains=y < 8",
				"surface.river=0.6 * (y == 10)", "surface.downstream_x=x + 1",
			]
			await _render()
			await get_tree().physics_frame
			var lowest := INF
			var highest := -INF
			for _sample in 120:
				var pixel := Vector2i(random.randi_range(0, 127), random.randi_range(0, 127))
				var from := _camera.project_ray_origin(Vector2(pixel) + Vector2.ONE * 0.5)
				var height: float = _terrain.pick(from, Vector3.DOWN)["position"].y
				var ray := PhysicsRayQueryParameters3D.create(from, from + Vector3.DOWN * 30.0)
				var color := _image.get_pixelv(pixel)
				var what := "%s %s at %s" % [style, grid, pixel]
				check_near(_terrain.heights_at([from])[0], height, 1e-4, "heights_at, " + what)
				var collided: Vector3 = _terrain.get_world_3d().direct_space_state.intersect_ray(ray)["position"]
				check_near(collided.y, height, 1e-3, "collider, " + what)
				check_near((roundf((color.r - 0.25) * 85.0) + (color.g - 0.25) / 0.7) / 16.0, height, 0.004, "drawn, " + what)
				lowest = minf(lowest, height)
				highest = maxf(highest, height)
			check(lowest < 0.94 and highest > 1.4, "the samples have a bed and a mountain")


func test_the_share_of_pixels_follows_the_weights_and_a_hit_names_what_is_drawn() -> void:
	_resize(1024, 14.0)
	var colors := {"green": GREEN, "white": WHITE}
	for weight: float in [0.2, 1.0, 3.0, 8.0]:
		_world.overrides = [
			"material.red.weight=0", "material.green.weight=1", "material.green.pattern=grass",
			"material.white.weight=%f" % weight, "material.white.pattern=snow",
		]
		await _render()
		var white := 0
		var named := 0
		var whiteness := 0.0
		for index in 1600:
			var pixel := _cell_in(Rect2i(0, 0, 40, 40), index) * 25 + Vector2i(10, 10)
			var color := _image.get_pixelv(pixel)
			white += int(_nearest(color, colors) == "white")
			whiteness += inverse_lerp(GREEN.b, WHITE.b, color.b)
			named += int(str(_terrain.pick_screen(Vector2(pixel) + Vector2.ONE * 0.5)["material"]) == _nearest(color, colors))
		print("note snow at %s to 1: %d of 1600 pixels, %d hits agree" % [weight, white, named])
		check_near(white / 1600.0, weight / (weight + 1.0), 0.07, "the pixels at %s to 1" % weight)
		check_near(whiteness / 1600.0, weight / (weight + 1.0), 0.05, "the mean colour at %s to 1" % weight)
		check(named > 0.92 * 1600, "%d hits name what is drawn" % named)


func test_a_strip_at_five_to_one_is_unbroken() -> void:
	_resize(256, 12.0)
	for grid in GRIDS:
		_world.overrides = [
			"world.grid=" + grid, "material.red.weight=5 * (x == 8)", "material.red.pattern=dirt",
			"material.green.weight=1", "material.green.pattern=grass",
		]
		await _render()
		var is_strip := func(color: Color) -> bool: return color.r > color.g
		var start := _pixel_of(MIDDLE)
		while not is_strip.call(_image.get_pixelv(start)):
			start.y += 1
		var rows := {}
		var strip := _flood(start, is_strip)
		for pixel: Vector2i in strip:
			rows[pixel.y] = true
		check_equal(rows.size(), 256, grid + ": the rows that one piece reaches")
		check(strip.size() / 256.0 > 0.6 * 256.0 / 12.0, "%s: it has %d pixels" % [grid, strip.size()])


func test_without_roughness_a_material_fills_its_hex() -> void:
	_resize(128, 2.0)
	_terrain.shader_parameters.merge({"border_roughness": 0.0, "blend_sharpness": 4.0})
	_world.overrides = ["material.red.weight=x != 8 or y != 8", "material.green.weight=x == 8 and y == 8"]
	await _render()
	for corner in _world.get_grid().get_corners(Vector2i.ZERO):
		_check_at(corner * 0.8, GREEN, "inside a corner", 0.15)
		_check_at(corner * 1.2, RED, "outside a corner", 0.15)


func test_steep_ground_is_rock_and_has_no_fields() -> void:
	_world.overrides = [
		"world.grid=square", "surface.cliff_material=black", "material.green.weight=5", "material.green.pattern=field",
		"surface.height=1 + 0.7 * clamp(x - 6, 0, 3) + 2 * clamp(x - 9, 0, 9)",
	]
	await _render()
	var expected: Dictionary[int, String] = {5: "green", 7: "red", 11: "black"}
	for column in expected:
		var point := _terrain.position_of(Vector2i(column, 8))
		check_equal(_terrain.surface_at(point)["material"], expected[column])
		check_equal(_nearest(_color_at(point), {"green": GREEN, "red": RED, "black": BLACK}), expected[column])


func test_roads_are_continuous_and_join() -> void:
	_resize(256, 8.0)
	for grid in GRIDS:
		_world.overrides = ["world.grid=" + grid, "edge.road.shape=link", "edge.road.look=road", "edge.road.color=#20d020"]
		await _render()
		var ends: Array[Vector2i] = [Vector2i(5, 8), Vector2i(11, 11), Vector2i(10, 5)]
		for end in ends:
			_world.queue_event({"lay": "road", "along": [MIDDLE, end]})
		_world.step(0)
		await _render()
		var reached := _flood(_pixel_of(MIDDLE), func(color: Color) -> bool: return color.g > color.r + 0.3)
		for end in ends:
			check(reached.has(_pixel_of(end)), "%s: the road reaches %s" % [grid, end])
		check(reached.size() < 2600, "%s: the road has %d pixels" % [grid, reached.size()])


func test_a_river_along_edges_is_continuous_and_freezes_in_snow() -> void:
	_resize(256, 8.0)
	var is_water := func(color: Color) -> bool: return color.b > color.r + 0.2
	for grid in GRIDS:
		var overrides := ["world.grid=" + grid, "edge.brook.look=river", "edge.brook.when=y == 8 and from(y) == 7"]
		_world.overrides = overrides
		await _render()
		var middle := _terrain.position_of(MIDDLE).lerp(_terrain.position_of(MIDDLE + Vector2i.UP), 0.5)
		var columns := {}
		for pixel: Vector2i in _flood(Vector2i(_camera.unproject_position(middle)), is_water):
			columns[pixel.x] = true
		check_equal(columns.size(), 256, grid)
		var flowing := _color_at(middle)
		_world.overrides = overrides + ["material.white.weight=9", "material.white.pattern=snow"]
		await _render()
		check(_color_at(middle).r > flowing.r + 0.3, grid + ": ice is pale")


func test_a_cliff_beside_a_river_stays_dry_and_has_no_border() -> void:
	_resize(192, 6.0)
	_camera.transform = Transform3D(Basis(), Vector3(0.0, 2.0, 20.0))
	_terrain.owner_colors = [GREEN]
	_terrain.territory_layer = "civilization"
	_world.overrides = [
		"world.grid=square", "surface.height=1 + 2 * (y < 8)", "surface.cliff_height=1", "surface.cliff_material=black",
		"surface.river=0.9 * (y == 8)", "surface.downstream_x=x + 1",
	]
	await _render()
	_world.add_source("fortress", Vector2i(8, 6), {"owner": 0})
	_world.step()
	await _render()
	var painted := 0
	for index in 192 * 40:
		var color := _image.get_pixelv(_cell_in(Rect2i(0, 74, 192, 40), index))
		painted += int(maxf(color.g, color.b) > color.r + 0.15)
	check_equal(painted, 0, "pixels of water or border on the face")


func test_the_ground_makes_few_texture_reads_whatever_the_recipe() -> void:
	_resize(128, 4.0)
	_terrain.ground_shader = _counting_shader()
	var common := [
		"edge.road.shape=link", "edge.road.look=road", "edge.road.when=y == 1 and from(y) == 1",
		"surface.river=0.5 * (y == 14)", "surface.downstream_x=x + 1",
	]
	for unused in 40:
		common.append("material.unused%d.weight=0" % unused)
	var three := ["material.red.weight=random(1)", "material.green.weight=random(2)", "material.blue.weight=random(3)"]
	for grid in GRIDS:
		for allowed: int in [8, 16]:
			_world.overrides = common + ["world.grid=" + grid] + (three if allowed == 16 else [])
			await _render()
			var most := 0
			for index in 128 * 128:
				most = maxi(most, roundi((_image.get_pixelv(_cell_in(Rect2i(0, 0, 128, 128), index)).r - 0.25) * 64.0))
			print("note %s: %d texture reads, of %d allowed" % [grid, most, allowed])
			check(most >= 5 and most <= allowed, "%s: %d reads" % [grid, most])


func _resize(side: int, cells: float) -> void:
	_viewport.size = Vector2i(side, side)
	_camera.size = cells


func _start_empire(map_seed: int, style: String) -> void:
	_world.recipe = null
	_world.preset = "empire"
	_world.seed = map_seed
	_world.overrides = ["surface.style=" + style]
	_world.generate()
	_terrain.view_distance = 48.0


func _cell_in(region: Rect2i, index: int) -> Vector2i:
	@warning_ignore("integer_division")
	return region.position + Vector2i(index % region.size.x, index / region.size.x)


func _pixel_of(cell: Vector2i) -> Vector2i:
	return Vector2i(_camera.unproject_position(_terrain.position_of(cell)))


func _color_at(point: Vector3) -> Color:
	return _image.get_pixelv(Vector2i(_camera.unproject_position(point)))


func _nearest(color: Color, colors: Dictionary) -> String:
	var best := ""
	var least := INF
	for material: String in colors:
		var apart: Color = color - colors[material]
		var distance := Vector3(apart.r, apart.g, apart.b).length()
		if distance < least:
			least = distance
			best = material
	return best


# At each cell's centre, and two thirds of the way to each side.
func _check_cells(region: Rect2i, classify: Callable, what: String) -> void:
	var right := 0
	var swapped := 0
	var wrong := {}
	var materials := _world.get_materials()
	var strongest: PackedByteArray = _world.read_materials(region)["materials"]
	var heights := _world.read_heights(region)
	for index in region.get_area():
		var cell := _cell_in(region, index)
		var expected: String = "water" if heights[index] < 0.0 else materials[strongest[index * 3]]["name"]
		var centre := _terrain.position_of(cell)
		var all_right := true
		for next: Vector2i in _world.get_grid().get_neighbours(cell) + [cell]:
			var way := _world.get_grid().position_of(next) - _world.get_grid().position_of(cell)
			var found: String = classify.call(centre + Vector3(way.x, 0.0, way.y) / 3.0)
			swapped += int((found == "water") != (expected == "water"))
			if found != expected and all_right:
				all_right = false
				wrong[expected + " as " + found] = wrong.get(expected + " as " + found, 0) + 1
		right += int(all_right)
	print("note %s: %d of %d cells are right %s" % [what, right, region.get_area(), wrong])
	check(right >= 0.98 * region.get_area(), "%s: %d of %d cells are right: %s" % [what, right, region.get_area(), wrong])
	check_equal(swapped, 0, what + ": land and water are swapped")


# The pixels that pass a test and are connected to one.
func _flood(start: Vector2i, passes: Callable) -> Dictionary:
	var reached := {}
	var open: Array[Vector2i] = [start]
	while open:
		var pixel: Vector2i = open.pop_back()
		if pixel in reached or not Rect2i(Vector2i.ZERO, _image.get_size()).has_point(pixel):
			continue
		if passes.call(_image.get_pixelv(pixel)):
			reached[pixel] = true
			open.append_array([pixel + Vector2i.UP, pixel + Vector2i.DOWN, pixel + Vector2i.LEFT, pixel + Vector2i.RIGHT])
	return reached


func _ground_shader(fragment: String, includes := '#include "%sground.gdshaderinc"' % GROUND) -> Shader:
	var shader := Shader.new()
	shader.code = "shader_type spatial;\nrender_mode unshaded;\n%s\nvoid vertex() { float reads; ECOTONE_GROUND_VERTEX; }\nvoid fragment() { %s }" % [includes, fragment]
	return shader


# The ground's own shader, in which every function passes on a counter that each texture read raises.
func _counting_shader() -> Shader:
	var code := _inlined("ground.gdshaderinc", {})
	code = RegEx.create_from_string(r"(?m)^(\w+ ecotone_\w+)\(").sub(code, "$1 (inout float reads, ", true)
	code = RegEx.create_from_string(r"(ecotone_\w+)\(").sub(code, "$1(reads, ", true)
	code = RegEx.create_from_string(r"\b(texture|textureLod|textureGrad|texelFetch)\(").sub(code, "counted(reads) * $1(", true)
	return _ground_shader("""
		float reads = 0.0;
		vec3 normal;
		ecotone_ground(reads, normal, TIME);
		ALBEDO = ecotone_output(reads, vec3(0.25 + reads / 64.0));""", "float counted(inout float reads) { reads += 1.0; return 1.0; }\n" + code)


func _inlined(file: String, done: Dictionary) -> String:
	if file in done:
		return ""
	done[file] = true
	var code := FileAccess.get_file_as_string(GROUND + file)
	for found in RegEx.create_from_string(r'(?m)^#include "(.+)"').search_all(code):
		code = code.replace(found.get_string(), _inlined(found.get_string(1), done))
	return code
