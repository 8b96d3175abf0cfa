extends "terrain_case.gd"
## The terrain's materials, overlays, water and fades.


func test_three_materials_give_their_weighted_mean() -> void:
	for grid in GRIDS:
		_world.overrides = [
			"world.grid=" + grid,
			"material.red.weight=5", "material.blue.weight=3", "material.white.weight=2",
		]
		await _render()
		for cell: Vector2i in [MIDDLE, Vector2i(6, 9), Vector2i(11, 5)]:
			_check_cell(cell, RED * 0.5 + BLUE * 0.3 + WHITE * 0.2, grid)


func test_there_is_no_hard_edge_where_four_materials_meet() -> void:
	_camera.size = 2.0
	_camera.position += Vector3(-0.5, 0.0, -0.5)
	for grid in GRIDS:
		_world.overrides = [
			"world.grid=" + grid,
			"material.red.weight=x < 8 and y < 8", "material.green.weight=x >= 8 and y < 8",
			"material.blue.weight=x < 8 and y >= 8", "material.white.weight=x >= 8 and y >= 8",
		]
		await _render()
		var steepest := 0.0
		for y in SIDE - 1:
			for x in SIDE - 1:
				var here := _image.get_pixel(x, y)
				steepest = maxf(steepest, _apart(here, _image.get_pixel(x + 1, y)))
				steepest = maxf(steepest, _apart(here, _image.get_pixel(x, y + 1)))
		check(steepest < 0.08, "%s: neighbouring pixels differ by %f" % [grid, steepest])
		check(_apart(_image.get_pixel(0, 0), RED) < 0.2, grid + " has red")
		check(_apart(_image.get_pixel(SIDE - 1, 0), GREEN) < 0.2, grid + " has green")
		check(_apart(_image.get_pixel(0, SIDE - 1), BLUE) < 0.2, grid + " has blue")
		check(_apart(_image.get_pixel(SIDE - 1, SIDE - 1), WHITE) < 0.2, grid + " has white")


func test_each_cell_shows_its_own_material_also_where_chunks_meet() -> void:
	_terrain.set_shader_parameter("border_roughness", 0.0)
	_terrain.centered = false
	_camera.size = 4.0
	for grid in GRIDS:
		_world.overrides = [
			"world.grid=" + grid, "world.size=[40, 40]", "world.wrap=xy",
			"material.red.weight=random(1) < 0.5", "material.black.weight=random(1) >= 0.5",
		]
		await _render()
		for cell in _world.get_grid().get_range(Vector2i.ZERO, 1.0):
			var red := _world.get_value("random(1) < 0.5", cell) > 0.0
			_check_cell(cell, RED if red else BLACK, grid, 0.08)


func test_the_highlight_covers_exactly_its_cells() -> void:
	var lit: Array[Vector2i] = [MIDDLE, Vector2i(7, 7), Vector2i(10, 9)]
	_terrain.highlight_color = GREEN
	_terrain.highlighted_cells = lit
	for grid in GRIDS:
		_world.overrides = ["world.grid=" + grid]
		await _render()
		var wrong := 0
		for y in SIDE:
			for x in SIDE:
				var cell := _terrain.cell_at(_camera.project_position(Vector2(x + 0.5, y + 0.5), 5.0))
				var color := _image.get_pixel(x, y)
				wrong += int((color.g > color.r) != (cell in lit))
		check(wrong < 8, "%s: %d pixels are wrong" % [grid, wrong])


func test_borders_the_grid_and_the_heat_map() -> void:
	_world.overrides = ["world.grid=square"]
	_terrain.owner_colors = [GREEN, BLUE]
	_terrain.territory_layer = "civilization"
	await _render()
	_world.add_source("fortress", MIDDLE, {"owner": 1})
	_world.step()
	await _render()
	_check_at(Vector2(2.45, 0.0), BLUE, "on the border", 0.15)
	_check_at(Vector2(2.7, 0.0), RED, "outside")
	_check_at(Vector2(0.45, 0.0), RED, "inside")

	_terrain.territory_layer = ""
	_terrain.heat_map = "civilization"
	_terrain.heat_colors = Gradient.new()
	_terrain.heat_colors.colors = [BLUE, GREEN]
	_terrain.show_grid = true
	_terrain.grid_color = WHITE
	_terrain.set_shader_parameter("grid_width", 0.3)
	await _render()
	_check_cell(MIDDLE, GREEN, "hot", 0.06)
	_check_cell(Vector2i(11, 11), BLUE, "cold", 0.06)
	_check_at(Vector2(0.5, 0.0), WHITE, "a grid line", 0.06)


func test_the_last_owner_has_its_own_colour() -> void:
	_world.overrides = ["world.grid=square", "influence.civilization.owners=256"]
	_terrain.owner_colors = [GREEN, BLUE]
	_terrain.territory_layer = "civilization"
	_world.add_source("fortress", MIDDLE, {"owner": 255})
	_world.step()
	await _render()
	_check_at(Vector2(2.45, 0.0), BLUE, "on the border", 0.15)


func test_materials_cross_fade_and_items_shrink_away() -> void:
	_world.overrides = [
		"material.red.weight=1 - mark", "material.blue.weight=mark",
		"scatter.boulder.density=mark * (x == 8 and y == 8)",
	]
	await _render()
	_world.edit("mark", MIDDLE, 1.0, {"radius": 8})
	_world.step(0)
	await _render()
	var grown := _green_pixels()
	_check_cell(Vector2i(11, 11), BLUE, "after the fade")
	check(grown > 100, "the boulder has %d pixels" % grown)

	# So slow a fade that only the jumps of the clock below move it on.
	_terrain.fade_seconds = 1000.0
	await frames(2)
	var uploads: int = _terrain.get_statistics()["scatters"]
	_world.edit("mark", MIDDLE, 0.0, {"radius": 8})
	_world.step(0)
	await until(func() -> bool: return _terrain.get_statistics()["scatters"] > uploads, "the change")
	_terrain._streaming._clock += 500.0
	await frames(2)
	_capture()
	_check_cell(Vector2i(11, 11), RED.lerp(BLUE, 0.5), "half way")
	check_near(float(_green_pixels()) / grown, 0.25, 0.1, "half as wide")
	_terrain._streaming._clock += 600.0
	await _render()
	_check_cell(Vector2i(11, 11), RED, "turned back")
	check_equal(_green_pixels(), 0)


func test_a_users_texture_mesh_and_shader_replace_the_built_in_ones() -> void:
	var image := Image.create_empty(20, 12, false, Image.FORMAT_RGB8)
	var box := BoxMesh.new()
	var paint := StandardMaterial3D.new()
	image.fill(BLUE)
	paint.albedo_color = GREEN
	box.size = Vector3.ONE * 0.4
	box.material = paint
	_world.overrides = ["scatter.boulder.density=x == 8 and y == 8"]
	_terrain.albedo_maps = {"red": ImageTexture.create_from_image(image)}
	_terrain.normal_maps = {"red": ImageTexture.create_from_image(image)}
	_terrain.scatter_meshes = {"boulder": box}
	await _render()
	_check_cell(Vector2i(11, 11), BLUE, "the texture")
	_check_cell(MIDDLE, GREEN, "the mesh", 0.06)

	var shader := Shader.new()
	shader.code = (load("res://addons/ecotone/terrain/shaders/ground.gdshader") as Shader).code
	shader.code = shader.code.replace('#include "', '#include "res://addons/ecotone/terrain/shaders/')
	shader.code = shader.code.replace("ALBEDO =", "look.albedo = look.albedo.bgr; ALBEDO =")
	_terrain.ground_shader = shader
	await _render()
	_check_cell(Vector2i(11, 11), RED, "the shader")


func test_edits_to_textures_reach_the_ground() -> void:
	var gradient := Gradient.new()
	var noise := NoiseTexture2D.new()
	noise.noise = FastNoiseLite.new()
	noise.color_ramp = gradient
	var ramp := GradientTexture2D.new()
	ramp.gradient = gradient
	var plain := ImageTexture.create_from_image(_filled(8, BLUE))
	var atlas := AtlasTexture.new()
	atlas.atlas = plain
	atlas.region = Rect2(0, 0, 4, 4)
	var canvas := CanvasTexture.new()
	canvas.diffuse_texture = atlas
	for texture: Texture2D in [noise, ramp, plain, atlas, canvas]:
		_terrain.albedo_maps["red"] = texture
		for color: Color in [BLUE, GREEN]:
			gradient.colors = [color, color]
			plain.update(_filled(8, color))
			await until(func() -> bool:
				var image := texture.get_image()
				return image != null and _apart(image.get_pixel(0, 0), color) < 0.01, "the texture itself")
			await _render()
			_check_cell(MIDDLE, color, texture.get_class())

	_terrain.albedo_maps = {"red": plain}
	await _render()
	plain.set_image(_filled(256, WHITE))
	await _render()
	_check_cell(MIDDLE, WHITE, "a larger image")
	_terrain.albedo_maps.erase("red")
	await _render()
	_check_cell(MIDDLE, RED, "the built-in texture again")


func test_a_viewports_texture_reaches_the_ground_once_drawn() -> void:
	var drawing := SubViewport.new()
	var paint := ColorRect.new()
	drawing.size = Vector2i(16, 16)
	drawing.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	paint.size = drawing.size
	paint.color = BLUE
	drawing.add_child(paint)
	add_child(drawing)
	_terrain.albedo_maps = {"red": drawing.get_texture()}
	await _render()
	await _render()
	_check_cell(MIDDLE, BLUE, "the first picture")
	paint.color = GREEN
	await _render()
	_terrain.albedo_maps = _terrain.albedo_maps
	await _render()
	_check_cell(MIDDLE, GREEN, "assigned again")


func test_an_edited_normal_map_changes_the_lighting() -> void:
	var sun := DirectionalLight3D.new()
	sun.rotation_degrees = Vector3(-20.0, 90.0, 0.0)
	_viewport.add_child(sun)
	_camera.environment.ambient_light_energy = 0.0
	var normals := ImageTexture.create_from_image(_filled(8, Color(0.8, 0.5, 1.0)))
	_terrain.normal_maps = {"red": normals}
	await _render()
	var facing := _image.get_pixel(40, 40).r
	normals.update(_filled(8, Color(0.2, 0.5, 1.0)))
	await _render()
	check(facing > _image.get_pixel(40, 40).r + 0.3, "it turns away from the sun")


func test_edits_to_meshes_gradients_and_arrays_reach_the_picture() -> void:
	_world.overrides = ["scatter.boulder.density=x == 8 and y == 8"]
	var mesh := ArrayMesh.new()
	var paint := StandardMaterial3D.new()
	paint.albedo_color = GREEN
	await _render()
	_terrain.scatter_meshes["boulder"] = mesh
	await _render()
	check_equal(_green_pixels(), 0, "a mesh with no surface")
	var box := BoxMesh.new()
	box.size = Vector3.ONE * 0.05
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, box.get_mesh_arrays())
	mesh.surface_set_material(0, paint)
	await _render()
	check(_green_pixels() in range(4, 40), "a new surface has %d pixels" % _green_pixels())
	# The item's foot is out of sight, so it is culled unless its bounds grow with it.
	box.material = paint
	_terrain.scatter_meshes["boulder"] = box
	_camera.position.x = 7.0
	await _render()
	box.size = Vector3(3.0, 0.1, 3.0)
	await _render()
	check(_green_pixels() > 1000, "a larger mesh has %d pixels" % _green_pixels())
	_terrain.scatter_meshes["boulder"] = ArrayMesh.new()
	_camera.position.x = 0.0

	_terrain.heat_map = "0"
	_terrain.heat_colors = Gradient.new()
	_terrain.highlight_color = WHITE
	await _render()
	_terrain.heat_colors.set_color(0, BLUE)
	await _render()
	_check_cell(MIDDLE, BLUE, "the gradient", 0.06)
	_terrain.highlighted_cells.append(MIDDLE)
	await _render()
	_check_cell(MIDDLE, WHITE, "the highlight", 0.06)


func test_extreme_settings_draw_the_plain_ground() -> void:
	var relief := _filled(8, Color(BLUE, 1.0))
	relief.fill_rect(Rect2i(0, 0, 4, 8), Color(BLUE, 0.0))
	_terrain.albedo_maps = {"red": ImageTexture.create_from_image(relief)}
	_terrain.show_grid = true
	_terrain.shader_parameters = {"blend_sharpness": 50.0, "grid_width": -1.0, "variation": 0.0}
	_terrain.grid_color = BLUE
	await _render()
	for x in range(5, 12):
		_check_cell(Vector2i(x, 8), BLUE, "at any sharpness")


# The engine's own samplers take the last texture units, and a probe's are the first to clash.
func test_everything_is_drawn_inside_reflection_probes() -> void:
	# Only Compatibility is short of texture units. Forward+ leaks its atlas with any probe, in an
	# empty project too, and that would hide leaks of ours.
	if RenderingServer.get_current_rendering_method() != "gl_compatibility":
		return
	if "texture_units" in OS.get_environment("LD_PRELOAD"):
		check_equal(OS.get_environment("ECOTONE_REPORTED_TEXTURE_UNITS"), "16", "the limit")
	for _index in 2:
		var probe := ReflectionProbe.new()
		probe.size = Vector3.ONE * 60.0
		probe.intensity = 0.0
		probe.ambient_mode = ReflectionProbe.AMBIENT_DISABLED
		probe.update_mode = ReflectionProbe.UPDATE_ALWAYS
		_viewport.add_child(probe)
	_world.overrides = [
		"world.grid=square", "surface.height=if(x > 9, -1, 0.1)",
		"surface.river=0.8 * (y == 8 and x <= 9)", "surface.downstream_x=x + 1",
		"scatter.boulder.density=x == 6 and y == 11", "scatter.boulder.scale=[3, 3]",
	]
	_terrain.highlight_color = WHITE
	_terrain.highlighted_cells = [Vector2i(8, 5), Vector2i(11, 5)]
	await _render()
	# Probes take effect once they have been drawn.
	_capture()
	_capture()
	_check_cell(Vector2i(6, 6), RED, "the land", 0.06)
	_check_cell(Vector2i(6, 8), Color("2080e0"), "the river", 0.15)
	_check_cell(Vector2i(11, 7), Color("2080e0"), "the sea", 0.15)
	_check_cell(Vector2i(8, 5), WHITE, "a highlight on land", 0.15)
	_check_cell(Vector2i(11, 5), WHITE, "a highlight on water", 0.15)
	check(_green_pixels() > 30, "the boulder has %d pixels" % _green_pixels())


func test_water_and_rivers_lie_where_the_recipe_has_them() -> void:
	_world.overrides = [
		"world.grid=square", "surface.height=if(x > 9, -1, 0.1)",
		"surface.river=0.8 * (y == 8 and x <= 9)", "surface.downstream_x=x + 1",
	]
	await _render()
	_check_cell(Vector2i(11, 6), Color("2080e0"), "the sea", 0.15)
	_check_cell(Vector2i(6, 8), Color("2080e0"), "the river", 0.15)
	_check_cell(Vector2i(6, 6), RED, "the land", 0.06)


func test_a_lake_passes_through_the_levels_in_between() -> void:
	# A cone on the corner of four chunks, whose shore is as far out as the water is deep.
	_world.overrides = [
		"world.grid=square", "world.size=[64, 64]", "surface.water_level=mark",
		"surface.height=sqrt((x - 32) * (x - 32) + (y - 32) * (y - 32))",
	]
	_terrain.shader_parameters.merge({"rock_slope": 200.0, "foam_depth": 0.0})
	check(_terrain.water_seconds > 0.0, "water moves by default")
	await _render()
	check_equal(_lake_radius(), 0.0)

	# So slow that only the jumps of the clock below move it on.
	_terrain.water_seconds = 1000.0
	await _set_water_level(3.6)
	check_near(_lake_radius(), 0.0, 0.2, "it starts at the bottom")
	for level: float in [1.2, 2.4]:
		await _skip_seconds(333.0)
		check_near(_lake_radius(), level, 0.2, "rising")
	check(not _terrain.is_settled(), "it is still rising")

	var shown := _lake_radius()
	await _set_water_level(1.0)
	check_near(_lake_radius(), shown, 0.03, "a new change goes on from what is shown")
	await _skip_seconds(500.0)
	check_near(_lake_radius(), 1.7, 0.2, "falling")
	await _skip_seconds(600.0)
	await _render()
	check_near(_lake_radius(), 1.0, 0.2, "at rest")

	_terrain.water_seconds = 0.0
	await _set_water_level(3.0)
	check_near(_lake_radius(), 3.0, 0.2, "at once")


func test_a_river_fades_from_its_old_course_to_its_new_one() -> void:
	const WATER := Color("2080e0")
	_world.overrides = [
		"world.grid=square", "surface.river=0.9 * (y == 8 or y == 5 + 6 * mark)", "surface.downstream_x=x + 1",
	]
	await _render()
	_terrain.fade_seconds = 1000.0
	await frames(2)
	var uploads: int = _terrain.get_statistics()["textures"]
	_world.edit("mark", MIDDLE, 1.0, {"radius": 16})
	_world.step(0)
	await until(func() -> bool: return _terrain.get_statistics()["textures"] > uploads, "the change")
	for progress: float in [0.0, 0.5, 1.0]:
		await _skip_seconds(500.0 if progress > 0.0 else 0.0)
		_check_cell(Vector2i(8, 5), WATER.lerp(RED, progress), "the old course", 0.15)
		_check_cell(Vector2i(8, 11), RED.lerp(WATER, progress), "the new course", 0.15)
		_check_cell(MIDDLE, WATER, "a river that stays", 0.15)


func test_fog_of_war_dims_the_explored_and_hides_ground_water_and_scatter() -> void:
	var grid := EcotoneGrid.create("square")
	_world.overrides = [
		"world.grid=square", "surface.height=if(y > 9, -1, 1)", "scatter.boulder.density=x == 11 and y == 6"
	]
	_terrain.fog_player = 1
	_terrain.fog_color = BLACK
	_terrain.set_shader_parameter("fog_clouds", 0.0)
	await _render()
	_check_cell(Vector2i(6, 6), BLACK, "unseen ground")
	_check_cell(Vector2i(6, 11), BLACK, "unseen water")
	check_equal(_green_pixels(), 0, "unseen scatter")
	_world.set_visible_cells(1, grid.get_range(Vector2i(6, 6), 1.5))
	await _render()
	_check_cell(Vector2i(6, 6), RED, "visible")
	_world.set_visible_cells(1, grid.get_range(Vector2i(11, 6), 1.5))
	_world.set_visible_cells(0, grid.get_range(Vector2i(6, 11), 1.5))
	await _render()
	_check_cell(Vector2i(6, 6), Color("5f2020"), "explored", 0.04)
	_check_cell(Vector2i(6, 11), BLACK, "what another player sees")
	check(_green_pixels() > 100, "the boulder is in sight")


func test_a_scene_with_nothing_but_the_terrain_shows_land_and_sea() -> void:
	for node in _viewport.get_children():
		node.free()
	_terrain = EcotoneTerrain3D.new()
	_terrain.frame_budget = 100.0
	_viewport.add_child(_terrain)
	await _render()
	var land := 0
	var sea := 0
	for y in SIDE:
		for x in SIDE:
			var color := _image.get_pixel(x, y)
			land += int(color.g > color.b + 0.1)
			sea += int(color.b > color.r + 0.3)
	check(land > 1000 and sea > 300, "%d pixels of land and %d of sea" % [land, sea])
	var camera := Camera3D.new()
	_viewport.add_child(camera)
	await frames(2)
	check_equal(_viewport.get_camera_3d(), camera, "the scene's own camera takes over")


# Returns once all four chunks have their new water.
func _set_water_level(level: float) -> void:
	await frames(2)
	var uploads: int = _terrain.get_statistics()["meshes"]
	_world.edit("mark", Vector2i(32, 32), level, {"radius": 8})
	_world.step(0)
	await until(func() -> bool: return _terrain.get_statistics()["meshes"] >= uploads + 4, "the water")
	await _skip_seconds(0.0)


func _skip_seconds(seconds: float) -> void:
	# A frame leaves the scene's time alone if a worker is holding its lock.
	await frames(5)
	_terrain._streaming._clock += seconds
	await frames(5)
	_capture()


# In cells, from the area that is blue.
func _lake_radius() -> float:
	var count := 0
	for y in SIDE:
		for x in SIDE:
			var color := _image.get_pixel(x, y)
			count += int(color.b > color.r)
	return sqrt(count / PI) * _camera.size / SIDE


func _filled(side: int, color: Color) -> Image:
	var image := Image.create_empty(side, side, false, Image.FORMAT_RGBA8)
	image.fill(color)
	return image


func _green_pixels() -> int:
	var count := 0
	for y in SIDE:
		for x in SIDE:
			var color := _image.get_pixel(x, y)
			count += int(color.g > 0.3 and color.g > color.b + 0.1)
	return count
