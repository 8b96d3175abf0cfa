@tool
extends "editor_case.gd"
## Draws levels with the mouse.

const EdgeOverlay := preload("res://addons/ecotone/editor/edge_overlay.gd")
const LEVEL := "res://edited_level.tres"
const FLAT := """
[world]
size = [24, 16]
symmetry = "half-turn"
[fields]
ground = 1
wetness = 0
helper = "wetness + 1"
[edge.road]
shape = "link"
[edge.wall]
[biome.marsh]
when = "ground < 0"
[biome.farmland]
when = "ground > 1.2"
[biome.scrub]
[surface]
height = "ground"
[editor]
paint = ["wetness"]
"""
const FLAT_MAP := Rect2i(0, 0, 24, 16)

var _terrain: EcotoneTerrain3D


func test_every_tool_is_mirrored_and_undone() -> void:
	await _open_flat_scene()
	var hashes: Array[String] = [_world.get_hash(FLAT_MAP)]
	check(_plugin.bar.mirror.button_pressed)
	for tool_name: String in ["raise", "smooth", "ramp", "lower", "flatten", "lake", "road", "wall", "paint"]:
		await _choose_tool(tool_name)
		check(_plugin.bar.mirror.is_visible_in_tree())
		_plugin.bar.paint.choose({"edit": "wetness"})
		await _drag(Vector2i(3, 1 + hashes.size()), Vector2i(12, 7))
		check(_world.get_hash(FLAT_MAP) not in hashes, tool_name)
		hashes.append(_world.get_hash(FLAT_MAP))
		for formula: String in ["ground", "wetness", "edge_count(road)", "edge_count(wall)"]:
			var turned := _world.read_values(formula, FLAT_MAP)
			turned.reverse()
			check_equal(turned, _world.read_values(formula, FLAT_MAP), "%s after %s" % [formula, tool_name])
	_plugin.bar.clear.pressed.emit()
	await frames(2)
	check_equal([_world.level, _world.get_hash(FLAT_MAP)], [null, hashes[0]])
	while not hashes.is_empty():
		_history().undo()
		await frames(2)
		check_equal(_world.get_hash(FLAT_MAP), hashes.pop_back(), "undone")

	await _choose_tool("raise")
	_plugin.bar.mirror.button_pressed = false
	await _drag(Vector2i(3, 3), Vector2i(3, 3))
	check_equal([_world.get_height(Vector2i(3, 3)), _world.get_height(Vector2i(20, 12))], [1.5, 1.0])
	await _drag(Vector2i(3, 3), Vector2i(3, 3), true)
	check_equal(_world.get_height(Vector2i(3, 3)), 1.0, "Shift erases")
	_plugin.bar.mirror.button_pressed = true
	await _close_scene()


func test_roads_and_walls_show_where_they_lie() -> void:
	await _open_flat_scene()
	_plugin.bar.mirror.button_pressed = false
	for tool_name: String in ["road", "wall"]:
		await _choose_tool(tool_name)
		await _drag(Vector2i(4, 4), Vector2i(5 if tool_name == "road" else 4, 4))
	var overlay := EdgeOverlay.new(_world.get_grid(), _plugin._cursor)
	var centre: Vector2 = _plugin._cursor.project.call(Vector2i(4, 4))
	var road := overlay.get_lines(_world.get_view(), _world.get_edge_kinds()[0])
	check(road.size() == 2 and centre in road)
	var wall := overlay.get_lines(_world.get_view(), _world.get_edge_kinds()[1])
	check_equal(wall.size(), 12)
	for corner in wall:
		check_near(corner.distance_to(centre) / road[0].distance_to(road[1]), 0.55, 0.06)
	_plugin.bar.mirror.button_pressed = true
	await _close_scene()


func test_helpers_stay_out_of_the_list_until_asked_for() -> void:
	await _open_flat_scene()
	var paint := _plugin.bar.paint
	for wanted: bool in [true, false]:
		paint.helpers.button_pressed = wanted
		var listed := range(paint.target.item_count).map(paint.target.get_item_text)
		check_equal(listed.slice(0, 3), ["Values", "ground", "wetness"])
		check_equal("helper" in listed, wanted)
	await _close_scene()


func test_the_strokes_of_release_0_1_move_into_the_level() -> void:
	var released: PackedScene = load("res://tests/released/0.1/scene.tscn")
	var old_root := released.instantiate()
	var edits := (old_root.get_node("World") as EcotoneWorld).edits
	old_root.free()
	await _open_flat_scene()
	edits.append({"edit": "helper", "at": Vector2i(20, 2), "amount": 7.0})
	_world.edits = edits
	await _choose_tool("raise")
	await _drag(Vector2i(3, 8), Vector2i(3, 8))
	check_equal(_world.edits, [])
	check_equal(_world.get_value("helper", Vector2i(20, 2)), 7.0)
	var kept := _world.level.get_events()
	for index in edits.size():
		var as_bytes := func(event: Dictionary) -> PackedByteArray:
			return EcotoneWorld.encode_events([event.merged({"tick": 0})])
		check_equal(as_bytes.call(kept[index]), as_bytes.call(edits[index]), "also what does not fit")
	check("left out" in _world._get_configuration_warnings()[0])
	_history().undo()
	check_equal([_world.edits, _world.level], [edits, null])
	await _close_scene()


func test_a_level_with_its_own_file_is_saved_and_undone_with_the_scene() -> void:
	await _open_flat_scene()
	check_equal(ResourceSaver.save(EcotoneLevel.new(), LEVEL), OK)
	_world.level = ResourceLoader.load(LEVEL, "", ResourceLoader.CACHE_MODE_REPLACE)
	await _choose_tool("lake")
	await _drag(Vector2i(3, 3), Vector2i(6, 3))
	var one_lake := _world.level.data
	await _drag(Vector2i(3, 12), Vector2i(6, 12))
	_history().undo()
	await frames(2)
	check_equal([_world.get_biome(Vector2i(3, 3)), _world.get_biome(Vector2i(3, 12))], ["marsh", "scrub"])
	await _close_scene()
	var saved: EcotoneLevel = ResourceLoader.load(LEVEL, "", ResourceLoader.CACHE_MODE_IGNORE)
	check_equal(saved.data, one_lake)
	check(LEVEL in FileAccess.get_file_as_string(SCENE))


func test_the_tools_and_sources_work_on_a_2d_terrain() -> void:
	var root := Node2D.new()
	root.name = "Game"
	Fixtures.add_world(root)
	var terrain := EcotoneTerrain2D.new()
	terrain.name = "Terrain"
	terrain.cell_size = 16.0
	root.add_child(terrain)
	var minimap := EcotoneMinimap.new()
	minimap.name = "Minimap"
	minimap.size = Vector2(192.0, 84.0)
	root.add_child(minimap)
	await _open(root, "2D")
	root = EditorInterface.get_edited_scene_root()
	_world = root.get_node("World")
	terrain = root.get_node("Terrain")
	minimap = root.get_node("Minimap")
	await _select(terrain)
	_plugin.bar.explain.button_pressed = false
	await _choose_tool("paint")
	_plugin.bar.paint.choose({"pin": "farmland"})
	var viewport := EditorInterface.get_editor_viewport_2d()
	var to_window := viewport.global_canvas_transform.translated((viewport.get_parent() as Control).global_position)
	await _drag_mouse(to_window * terrain.position_of(Vector2i(6, 12)), to_window * terrain.position_of(Vector2i(16, 12)))
	check_equal([_world.get_biome(Vector2i(3, 12)), _world.get_biome(Vector2i(19, 12))], ["farmland", "farmland"])
	check(_world.get_biome(Vector2i(20, 12)) != "farmland")

	var source := EcotoneSource2D.new()
	source.position = terrain.position_of(Vector2i(26, 8))
	root.add_child(source)
	_world.preview_ticks = 5
	await until(func() -> bool: return _world.get_biome(Vector2i(26, 8)) == "farmland", "the source's work")
	await until(func() -> bool: return terrain.is_settled() and minimap.is_settled())
	var corner := viewport.global_canvas_transform.affine_inverse() * Vector2(viewport.size)
	check(terrain.get_visible_region().has_point(terrain.cell_at(corner).min(Vector2i(95, 47))), "it follows the view")
	await _keep_screenshot("level_tools_2d")
	await _close_scene()


func test_the_default_world_gets_a_lake_in_3d() -> void:
	await _open_terrain_scene()
	await _choose_tool("paint")
	_plugin.bar.paint.target.select(-1)
	_plugin.bar.show_world(_world.get_view())
	check_equal(_plugin.bar.get_action(false).get("edit"), "elevation", "the brush's default")
	await _choose_tool("road")
	check("[edge.road]" in _plugin.bar.message.text and _plugin.bar.message.visible)
	await _drag_terrain(Vector2i(18, 18), Vector2i(22, 18))
	check_equal(_world.level, null)
	await _keep_screenshot("level_tools_refusal")

	_world.overrides = ["edge.road.shape=link", "edge.road.look=road", "edge.wall.look=wall"]
	await _choose_tool("lake")
	check(not _plugin.bar.mirror.visible and not _plugin.bar.message.visible)
	var site := Vector2i(20, 32)
	check(_is_walkable(site))
	var route := [site, site + Vector2i(3, 1)]
	var events: Array = _world.plan_stroke({"tool": "lake", "along": route, "radius": 3})["events"]
	await _drag_terrain(site, site + Vector2i(3, 1))
	check(_world.get_height(site) < 0.0 and not _is_walkable(site))
	var planned := EcotoneLevel.new()
	planned.add_events(events)
	check_equal(_world.level.data, planned.data, "the stroke ends where the mouse pointed")
	await _choose_tool("road")
	await _drag_terrain(Vector2i(13, 28), Vector2i(28, 28))
	await _choose_tool("wall")
	await _drag_terrain(Vector2i(25, 22), Vector2i(29, 26))
	await _choose_tool("lake")
	await frames(3)
	await until(_terrain.is_settled)
	await _keep_screenshot("level_tools_3d")
	var drawn := _world.get_hash(_world.get_grid().get_bounds())
	await _close_scene()

	check(FileAccess.get_file_as_string(SCENE).count("\n") < 30, "the level takes a few lines")
	var saved: PackedScene = ResourceLoader.load(SCENE, "", ResourceLoader.CACHE_MODE_IGNORE)
	var root := saved.instantiate()
	var world: EcotoneWorld = root.get_node("World")
	check_equal(world.get_hash(world.get_grid().get_bounds()), drawn)
	root.free()


func _is_walkable(cell: Vector2i) -> bool:
	var blocked: String = _world.get_movements()[0]["blocked"]
	return _world.get_value(blocked, cell) == 0.0


func _open_flat_scene() -> void:
	await _open_scene()
	_world.recipe = EcotoneRecipe.from_text(FLAT)
	await frames(2)


func _open_terrain_scene() -> void:
	var root := Node3D.new()
	root.name = "Game"
	var world := EcotoneWorld.new()
	world.name = "World"
	world.size = Vector2i(40, 40)
	root.add_child(world)
	var terrain := EcotoneTerrain3D.new()
	terrain.name = "Terrain"
	terrain.cell_size = 0.2
	terrain.cast_shadows = false
	root.add_child(terrain)
	await _open(root, "3D")
	_world = EditorInterface.get_edited_scene_root().get_node("World")
	_terrain = EditorInterface.get_edited_scene_root().get_node("Terrain")
	await _select(_world)
	_plugin.bar.explain.button_pressed = false


# The bar's height depends on the tool, and the viewport follows it.
func _choose_tool(tool_name: String) -> void:
	_plugin.bar.buttons[tool_name].button_pressed = true
	_plugin.bar.radius.value = 3
	await frames(3)


func _drag_terrain(from: Vector2i, to: Vector2i) -> void:
	var viewport := EditorInterface.get_editor_viewport_3d()
	var corner := (viewport.get_parent() as Control).global_position
	var end := corner + viewport.get_camera_3d().unproject_position(_terrain.position_of(to))
	get_window().warp_mouse(end)
	await _drag_mouse(corner + viewport.get_camera_3d().unproject_position(_terrain.position_of(from)), end)
