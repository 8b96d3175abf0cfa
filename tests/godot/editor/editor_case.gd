@tool
extends EcotoneTest
## Opens scenes in the editor, and moves the mouse over them.

const Fixtures := preload("../harness/fixtures.gd")
const Plugin := preload("res://addons/ecotone/editor/plugin.gd")
const ViewportTools := preload("res://addons/ecotone/editor/viewport_tools.gd")
const MAP := Fixtures.MAP
const HOME := Fixtures.HOME
const SCENE := "res://edited.tscn"
const RECIPE := "res://edited.toml"
const BASE := "res://edited_base.toml"

var _plugin: ViewportTools
var _world: EcotoneWorld
var _layer: TileMapLayer
var _map: EcotoneTileMap


func _ready() -> void:
	# A frame drawn in software takes a second, and only the screenshots need one.
	RenderingServer.render_loop_enabled = false
	for node in get_parent().get_parent().get_parent().get_children():
		if node is Plugin:
			_plugin = (node as Plugin).tools


func _open_scene() -> void:
	Fixtures.write(BASE, FileAccess.get_file_as_string(Fixtures.PLAIN))
	Fixtures.write(RECIPE, 'extends = "edited_base.toml"\n')
	await _open(_tile_map_scene(), "2D")
	var root := EditorInterface.get_edited_scene_root()
	_world = root.get_node("World")
	_layer = root.get_node("Layer")
	_map = root.get_node("Layer/Map")
	await _select(_world)


func _open(root: Node, screen: String) -> void:
	for node in root.find_children("", "Node", true, false):
		node.owner = root
	var scene := PackedScene.new()
	scene.pack(root)
	check_equal(ResourceSaver.save(scene, SCENE), OK)
	root.free()
	# The editor would bring back the view that the last test left.
	var settings := EditorInterface.get_editor_paths().get_project_settings_dir()
	for file in DirAccess.get_files_at(settings):
		if file.begins_with(SCENE.get_file() + "-editstate"):
			DirAccess.remove_absolute(settings.path_join(file))
	EditorInterface.open_scene_from_path(SCENE)
	await frames(2)
	EditorInterface.set_main_screen_editor(screen)


func _select(node: Node) -> void:
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	await frames(2)
	await until(func() -> bool: return _plugin.bar.is_visible_in_tree())


func _tile_map_scene() -> Node:
	var root := Node2D.new()
	root.name = "Game"
	var world := Fixtures.add_world(root)
	world.recipe = ResourceLoader.load(RECIPE, "", ResourceLoader.CACHE_MODE_REPLACE)
	var layer := Fixtures.add_layer(root, "name", ["scrub", "farmland", "marsh"])
	layer.set_cell(Vector2i(-3, -3), 0, Vector2i.ZERO)
	var map := EcotoneTileMap.new()
	map.name = "Map"
	layer.add_child(map)
	return root


func _close_scene() -> void:
	EditorInterface.save_scene_as(SCENE, false)
	EditorInterface.close_scene()
	await frames(2)


func _shows(biome: String, count: int) -> bool:
	var column := ["scrub", "farmland", "marsh"].find(biome)
	var cells := _layer.get_used_cells_by_id(0, Vector2i(column, 0))
	return cells.filter(MAP.has_point).size() == count


func _choose_view(item: String) -> void:
	var panel := EditorInterface.get_editor_viewport_3d().get_parent().get_parent()
	var menu := (panel.find_children("", "MenuButton", true, false)[0] as MenuButton).get_popup()
	for index in menu.item_count:
		if menu.get_item_text(index) == item:
			menu.id_pressed.emit(menu.get_item_id(index))
	# The camera glides to its new place.
	var camera := EditorInterface.get_editor_viewport_3d().get_camera_3d()
	var before := Transform3D()
	while not camera.transform.is_equal_approx(before):
		before = camera.transform
		await frames(3)


func _drag(from: Vector2i, to: Vector2i, shift := false) -> void:
	var viewport := EditorInterface.get_editor_viewport_2d()
	var corner := (viewport.get_parent() as Control).global_position
	var to_window := viewport.global_canvas_transform.translated(corner)
	await _drag_mouse(to_window * _map.position_of(from), to_window * _map.position_of(to), shift)


func _drag_mouse(from: Vector2, to: Vector2, shift := false) -> void:
	var press := InputEventMouseButton.new()
	press.button_index = MOUSE_BUTTON_LEFT
	var release: InputEventMouseButton = press.duplicate()
	press.pressed = true
	press.position = from
	var motion := InputEventMouseMotion.new()
	motion.button_mask = MOUSE_BUTTON_MASK_LEFT
	motion.position = to
	release.position = to
	for event: InputEventMouse in [press, motion, release]:
		event.global_position = event.position
		event.shift_pressed = shift
		get_window().push_input(event)
	await frames(2)


func _keep_screenshot(picture_name: String) -> void:
	await frames()
	RenderingServer.force_draw()
	keep_picture(get_window().get_texture().get_image(), picture_name)


func _history() -> UndoRedo:
	var manager := EditorInterface.get_editor_undo_redo()
	return manager.get_history_undo_redo(manager.get_object_history_id(_world))
