extends EcotoneTest
## What tile maps and terrains show under fog, apart from their pixels.

const Fixtures := preload("../harness/fixtures.gd")
const BOARD := "res://tests/recipes/board.toml"
const MAP := Rect2i(0, 0, 40, 16)
const TOWN := Vector2i(20, 8)

var _world: EcotoneWorld


func _enter_tree() -> void:
	_world = Fixtures.add_world(self)
	_world.recipe = load(BOARD)


func test_layers_show_what_was_last_seen_over_random_play() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 11
	var ground := _add_map(["meadow", "farmland"])
	var features := _add_map(["oak", "pine"])
	features.cell_class = "feature"
	var trees := _add_map(["tree"])
	trees.content = EcotoneTileMap.Content.SCATTER
	features.add_sibling(EcotoneFog2D.new())
	var seen := {}
	for cell in Fixtures.cells_of(MAP):
		seen[cell] = _tiles_now(cell)
	var visible: Array[Vector2i] = []
	var saved := []
	for turn in 24:
		var cell := Vector2i(random.randi_range(14, 26), random.randi_range(3, 12))
		if turn == 9:
			saved = [_world.snapshot(), _world.save_to_bytes(), seen.duplicate(), visible]
		if turn in [14, 19]:
			var moment: EcotoneSnapshot = saved[0]
			var bytes: PackedByteArray = saved[1]
			var seen_then: Dictionary = saved[2]
			check(_world.restore(moment) if turn == 14 else _world.load_from_bytes(bytes) == OK)
			seen = seen_then.duplicate()
			visible = saved[3]
		elif turn % 2 == 0:
			visible = _world.get_grid().get_range(cell, 3.0)
			_world.set_visible_cells(0, visible)
		else:
			_world.add_source("fortress", cell)
			_world.pin_class("feature", "forest" if random.randf() < 0.6 else "none", cell + Vector2i(2, 0), 3.0)
			_world.step(2)
		for shown in visible:
			seen[shown] = _tiles_now(shown)
		for map: EcotoneTileMap in [ground, features, trees]:
			map.update_now()
		var wrong := Fixtures.cells_of(Rect2i(8, 0, 26, 16)).filter(
			func(at: Vector2i) -> bool: return [_tile(ground, at), _tile(features, at), _tile(trees, at)] != seen[at]
		)
		check_equal(wrong, [], "turn %d" % turn)


func test_a_layer_follows_the_fog_that_is_shown() -> void:
	var map := _add_map(["meadow", "farmland"])
	var fogs: Array[EcotoneFog2D] = [EcotoneFog2D.new(), EcotoneFog2D.new()]
	map.add_sibling(fogs[0])
	_add_map(["tree"]).add_sibling(fogs[1])
	fogs[1].player = 1
	_world.explore(0, [TOWN])
	_world.set_visible_cells(1, [TOWN])
	_world.pin("farmland", TOWN)
	_world.step()
	check_equal([_world.get_known_view(0).get_biome(TOWN), _world.get_known_view(1).get_known_by()], ["meadow", 1])
	_check_town(map, "meadow", "its own fog")
	for change: Array in [
		[map, "show_live_land", true], [fogs[0], "show_live_land", true], [fogs[0], "visible", false],
		[fogs[0], "player", 1], [map, "fog", fogs[1]],
	]:
		var node: Node = change[0]
		var property: String = change[1]
		var before: Variant = node.get(property)
		node.set(property, change[2])
		_check_town(map, "farmland", property)
		node.set(property, before)
		_check_town(map, "meadow", property + " again")
	map.set_process_internal(false)
	fogs[0].player = 1
	await frames()
	check_equal(_tile(map, TOWN), "farmland", "without waiting for its turn in the next frame")
	fogs[0].player = 0
	(map.get_parent() as TileMapLayer).hide()
	_check_town(map, "meadow", "hidden with its fog")
	for fog in fogs:
		fog.free()
	_check_town(map, "farmland", "no fog")
	_world.get_known_view(-1)
	check_error("player")


func test_the_mouse_picks_the_remembered_ground_and_gameplay_the_true_one() -> void:
	var terrain := EcotoneTerrain3D.new()
	terrain.fog_player = 0
	terrain.fade_seconds = 0.0
	terrain.frame_budget = 100.0
	var camera := Camera3D.new()
	add_child(terrain)
	add_child(camera)
	var place := terrain.position_of(TOWN)
	camera.look_at_from_position(place + Vector3(0.0, 20.0, 0.01), place)
	_world.explore(0, Fixtures.cells_of(MAP))
	await _settle(terrain)
	var meshes: int = terrain.get_statistics()["meshes"]
	_world.edit("lift", TOWN, 2.0, {"radius": 3})
	_world.step()
	_world.reveal(0, [{"at": Vector2i(34, 8), "radius": 3}])
	await _settle(terrain)
	check_equal(terrain.get_statistics()["meshes"], meshes, "nothing that is drawn has changed")

	var middle := camera.unproject_position(place)
	var query := PhysicsRayQueryParameters3D.create(camera.position, place + Vector3.DOWN)
	_check_height(terrain.get_world_3d().direct_space_state.intersect_ray(query), 3.0, "collider")
	_check_height(terrain.pick(camera.position, Vector3.DOWN), 3.0, "pick")
	_check_height(terrain.surface_at(place), 3.0, "surface_at")
	_check_height(terrain.pick_screen(middle), 1.0, "pick_screen")
	_check_height(terrain.surface_at(place, true, terrain.get_drawn_view()), 1.0, "drawn")
	check_near(terrain.position_of(TOWN, _world.get_known_view(0)).y, 1.0, 0.01)
	terrain.show_live_land = true
	_check_height(terrain.pick_screen(middle), 3.0, "live")
	await _settle(terrain)
	check_equal(terrain.get_statistics()["meshes"] > meshes, true, "the hill is drawn")


func _add_map(tiles: Array) -> EcotoneTileMap:
	var map := EcotoneTileMap.new()
	Fixtures.add_layer(self, "name", tiles).add_child(map)
	return map


func _tile(map: EcotoneTileMap, cell: Vector2i) -> String:
	return Fixtures.tile_name(map.get_parent() as TileMapLayer, cell)


func _tiles_now(cell: Vector2i) -> Array:
	var feature := _world.get_class_tile("feature", cell).trim_prefix("none")
	return [_world.get_biome(cell), feature, "tree" if feature else ""]


func _check_town(map: EcotoneTileMap, tile: String, what: String) -> void:
	map.update_now()
	check_equal(_tile(map, TOWN), tile, what)


func _check_height(hit: Dictionary, height: float, what: String) -> void:
	var point: Vector3 = hit.get("position", Vector3.INF)
	check_near(point.y, height, 0.05, what)


func _settle(terrain: EcotoneTerrain3D) -> void:
	await frames(2)
	await until(terrain.is_settled, "the terrain to settle")
	await get_tree().physics_frame
	await get_tree().physics_frame
