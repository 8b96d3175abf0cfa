@tool
extends "editor_case.gd"
## Works the editor's tools as a user does, on a scene that is opened for each test.


func test_the_preview_follows_the_inspector_and_the_files() -> void:
	await _open_scene()
	_world.seed = 5
	_world.set("params/wet_above", 2.0)
	await until(_shows.bind("marsh", 0))
	check_equal(_world.get_seed(), 5)
	check_equal(_world.property_get_revert("params/wet_above"), 0.4)
	check("params/wet_above" in _inspected_properties())

	var plain := FileAccess.get_file_as_string(Fixtures.PLAIN)
	Fixtures.write(BASE, plain.replace('"rain"', '"3"'))
	await until(_shows.bind("marsh", MAP.get_area()), "the extended file")
	Fixtures.write(RECIPE, 'extends = "edited_base.toml"\n\n[fields]\nmoisture = "rian"\n')
	await until(func() -> bool: return not _world._get_configuration_warnings().is_empty())
	check(_world._get_configuration_warnings()[0].begins_with(RECIPE + ":4:"))
	check(_shows("marsh", MAP.get_area()), "the last good world stays")
	Fixtures.write(RECIPE, 'extends = "edited_base.toml"\n\n[fields]\nmoisture = 0\n')
	await until(_shows.bind("marsh", 0), "the recipe's own file")
	check(_world._get_configuration_warnings().is_empty())
	await _close_scene()


func test_the_brush_paints_undoes_and_is_kept_with_the_scene() -> void:
	await _open_scene()
	var generated := _world.get_hash(MAP)
	_plugin.bar.buttons["paint"].button_pressed = true
	_plugin.bar.explain.button_pressed = true
	_plugin.bar.radius.value = 1
	_plugin.bar.paint.choose({"pin": "farmland"})
	await _drag(Vector2i(4, 4), Vector2i(13, 4))
	await until(_shows.bind("farmland", 34), "the stroke has no gaps")
	var pinned := _world.get_hash(MAP)
	_plugin.bar.paint.choose({"edit": "civilization"})
	_plugin.bar.radius.value = 4
	await _drag(Vector2i(9, 12), Vector2i(9, 12))
	check_equal(_world.get_biome(Vector2i(9, 12)), "farmland")
	check(_plugin.get_explanation().contains("farmland"))
	_map.update_now()
	await _keep_screenshot("editor_2d")
	var painted := _world.get_hash(MAP)

	var history := _history()
	for expected: String in [pinned, generated]:
		history.undo()
		await frames(2)
		check_equal(_world.get_hash(MAP), expected, "undone")
	history.redo()
	history.redo()
	await frames(2)
	await _close_scene()

	var saved: PackedScene = ResourceLoader.load(SCENE, "", ResourceLoader.CACHE_MODE_IGNORE)
	var root := saved.instantiate()
	check_equal((root.get_node("World") as EcotoneWorld).get_hash(MAP), painted)
	var own_cells := (root.get_node("Layer") as TileMapLayer).get_used_cells()
	check_equal(own_cells, [Vector2i(-3, -3)], "the preview is not saved")
	root.free()


func test_sources_show_their_work_and_their_mistakes() -> void:
	await _open_scene()
	var source := EcotoneSource2D.new()
	_layer.add_child(source)
	source.global_position = _map.position_of(HOME)
	_world.preview_ticks = 5
	await until(_shows.bind("farmland", 37))
	source.global_position = _map.position_of(Vector2i(50, 30))
	await until(func() -> bool: return _world.get_biome(Vector2i(50, 30)) == "farmland")
	check_equal(_world.get_tick(), 5)
	_map.update_now()
	source.kind = "fortres"
	await until(_shows.bind("farmland", 0))
	check("fortress" in source._get_configuration_warnings()[0])
	await _close_scene()


func test_the_brush_paints_on_a_terrain_in_3d() -> void:
	var root := Node3D.new()
	root.name = "Game"
	root.add_child(EcotoneTerrain3D.new(), true)
	root.get_child(0).name = "Terrain"
	await _open(root, "3D")
	root = EditorInterface.get_edited_scene_root()
	var terrain: EcotoneTerrain3D = root.get_child(0)
	await _select(terrain)
	terrain.cast_shadows = false
	check(_plugin.bar.buttons["paint"].disabled, "the terrain's own world cannot keep paint")

	_world = EcotoneWorld.new()
	_world.name = "World"
	_world.size = Vector2i(40, 40)
	root.add_child(_world)
	_world.owner = root
	terrain.cell_size = 0.3
	terrain.position.y = -0.5
	await until(func() -> bool: return terrain.get_world() == _world)
	await _select(_world)
	_plugin.bar.buttons["paint"].button_pressed = true
	_plugin.bar.explain.button_pressed = true
	_plugin.bar.radius.value = 2
	_plugin.bar.paint.choose({"pin": "tundra"})
	# The bar has grown, and the viewport follows it.
	await frames(3)
	var viewport := EditorInterface.get_editor_viewport_3d()
	var mouse := viewport.get_camera_3d().unproject_position(terrain.position_of(HOME))
	mouse += (viewport.get_parent() as Control).global_position
	get_window().warp_mouse(mouse)
	await _drag_mouse(mouse, mouse)
	check_equal(_world.level.get_events(), [{"pin": "tundra", "radius": 2.0, "brush": "round", "along": [HOME]}])
	check_equal(_world.get_biome(HOME), "tundra")
	check(_plugin.get_explanation().contains("tundra"))
	await until(terrain.is_settled)
	await _keep_screenshot("editor_3d")

	# An orthogonal camera stands 2,000 m back.
	var camera := viewport.get_camera_3d()
	for view: String in ["Orthogonal", "Top View"]:
		await _choose_view(view)
		check_equal(camera.projection, Camera3D.PROJECTION_ORTHOGONAL, view)
		var cell := HOME + Vector2i(_world.level.get_events().size(), 0)
		mouse = camera.unproject_position(terrain.position_of(cell))
		mouse += (viewport.get_parent() as Control).global_position
		await _drag_mouse(mouse, mouse)
		check_equal(_world.level.get_events()[-1]["along"][0], cell, view)
		check(_plugin.get_explanation().contains("tundra"), view)

	_world.overrides = ["class.works.mine.when=0", "class.works.none.priority=0"]
	await frames(2)
	_plugin.bar.paint.choose({"pin": "mine", "class": "works"})
	await _drag_mouse(mouse, mouse)
	var painted: Vector2i = _world.level.get_events()[-1]["along"][0]
	check_equal(_world.get_cell_class("works", painted), "mine")
	check_equal(_plugin.bar.get_action(true), {"unpin": true, "class": "works", "radius": 2.0, "brush": "round"})
	await _choose_view("Front View")
	await until(terrain.is_settled)
	check_equal(terrain.get_statistics()["pieces"], 4, "the terrain stays in sight")
	await _close_scene()


func test_a_reimported_texture_reaches_the_ground() -> void:
	const PICTURE := "res://edited_grass.png"
	var files := EditorInterface.get_resource_filesystem()
	var image := Image.create_empty(8, 8, false, Image.FORMAT_RGB8)
	var viewport := SubViewport.new()
	var terrain := EcotoneTerrain3D.new()
	var camera := Camera3D.new()
	viewport.size = Vector2i(16, 16)
	viewport.own_world_3d = true
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	viewport.debug_draw = Viewport.DEBUG_DRAW_UNSHADED
	camera.transform = Transform3D(Basis(Vector3.RIGHT, -PI / 2.0), Vector3.UP * 3.0)
	Fixtures.add_world(viewport).recipe = load("res://tests/recipes/flat.toml")
	terrain.focus = camera
	viewport.add_child(camera)
	viewport.add_child(terrain)
	add_child(viewport)
	for color: Color in [Color.GREEN, Color.BLUE]:
		image.fill(color)
		image.save_png(PICTURE)
		files.update_file(PICTURE)
		files.reimport_files([PICTURE])
		if terrain.albedo_maps.is_empty():
			terrain.albedo_maps = {"red": load(PICTURE)}
		await frames(2)
		await until(terrain.is_settled)
		RenderingServer.force_draw(false)
		var shown := viewport.get_texture().get_image().get_pixel(8, 8)
		check(absf(shown.g - color.g) + absf(shown.b - color.b) < 0.3, "%s shows as %s" % [color, shown])
	DirAccess.remove_absolute(PICTURE)
	DirAccess.remove_absolute(PICTURE + ".import")
	files.update_file(PICTURE)


func test_the_brush_and_painted_inputs_follow_the_tile_sets_layout() -> void:
	await _open_scene()
	_layer.set_cell(Vector2i(-9, -9), 0, Vector2i.ZERO)
	_layer.tile_set.tile_layout = TileSet.TILE_LAYOUT_DIAMOND_DOWN
	_plugin.bar.buttons["paint"].button_pressed = true
	_plugin.bar.radius.value = 0
	_plugin.bar.paint.choose({"pin": "farmland"})
	await _drag(Vector2i(9, 6), Vector2i(9, 6))
	check_equal(_world.level.get_events()[0]["along"], [Vector2i(9, 6)])
	_map.update_now()
	var under_mouse := _layer.local_to_map(_map.position_of(Vector2i(9, 6)))
	check_equal(Fixtures.tile_name(_layer, under_mouse), "farmland")

	var painted := Fixtures.add_layer(self, "wetness", [0.25])
	painted.set_cell(Vector2i(2, 4), 0, Vector2i.ZERO)
	_world.input_layers = [painted]
	_world.recipe = EcotoneRecipe.from_text('extends = "%s"\n[input.wetness]' % Fixtures.PLAIN)
	var wetness_is := func(value: float, cell: Vector2i) -> bool: return _world.get_value("wetness", cell) == value
	await until(func() -> bool: return _world._preview._paint_hash != 0)
	check_equal(_world.get_value("wetness", Vector2i(2, 4)), 0.25)
	painted.get_cell_tile_data(Vector2i(2, 4)).set_custom_data("wetness", 0.5)
	await until(wetness_is.bind(0.5, Vector2i(2, 4)), "an edited tile", 10.0)
	painted.tile_set.tile_layout = TileSet.TILE_LAYOUT_STAIRS_RIGHT
	await until(wetness_is.bind(0.5, Vector2i(4, 4)), "a new layout", 10.0)
	_world.input_layers = []
	await _close_scene()

	var saved: PackedScene = ResourceLoader.load(SCENE, "", ResourceLoader.CACHE_MODE_IGNORE)
	var root := saved.instantiate()
	var own_cells := (root.get_node("Layer") as TileMapLayer).get_used_cells()
	check_equal(own_cells, [Vector2i(-3, -3), Vector2i(-9, -9)], "tiles painted beside the preview are saved")
	check(FileAccess.get_size(SCENE) < 20000, "and nothing of the preview")
	root.free()


func test_a_pack_that_a_script_saves_has_the_images_of_its_recipes() -> void:
	var platform: EditorExportPlatform = ClassDB.instantiate(&"EditorExportPlatformLinuxBSD")
	var path := option("build").path_join("tests/godot/pack.zip")
	check_equal(platform.save_zip(platform.create_preset(), false, path)["result"], OK)
	for error in error_log.take():
		check("dedicated_server_export_plugin.cpp" in error, "only Godot's own plugin complains: " + error)
	var pack := ZIPReader.new()
	check_equal(pack.open(path), OK)
	for file: String in ["tests/recipes/ramp.png", "tests/recipes/ramp.r16.json"]:
		check_equal(pack.read_file(file), FileAccess.get_file_as_bytes("res://" + file), file)


func test_every_class_has_help() -> void:
	var editor := EditorInterface.get_script_editor()
	var words := {"EcotoneGrid": "share an edge", "EcotoneWorld": "runs on a server"}
	for topic: String in words:
		editor.goto_help("class_name:" + topic)
		await until(_shows_text.bind(editor, words[topic]), topic)
	for entry in ProjectSettings.get_global_class_list():
		var path: String = entry["path"]
		var source := FileAccess.get_file_as_string(path)
		check(RegEx.create_from_string(r"(?m)^extends .*\n## ").search(source) != null, path)


func _shows_text(panel: Control, text: String) -> bool:
	for label: RichTextLabel in panel.find_children("", "RichTextLabel", true, false):
		if text in label.get_parsed_text():
			return true
	return false


func _inspected_properties() -> PackedStringArray:
	var names := PackedStringArray()
	for row in EditorInterface.get_inspector().find_children("", "EditorProperty", true, false):
		names.append((row as EditorProperty).get_edited_property())
	return names
