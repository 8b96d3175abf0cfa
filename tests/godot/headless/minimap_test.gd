extends EcotoneTest

const Fixtures := preload("../harness/fixtures.gd")
const UserInput := preload("../harness/user_input.gd")
const HOME := Fixtures.HOME

var _viewport := SubViewport.new()
var _world: EcotoneWorld
var _minimap := EcotoneMinimap.new()
var _picked: Array[Vector2i] = []


func _ready() -> void:
	_viewport.size = Vector2i(400, 300)
	add_child(_viewport)
	_world = Fixtures.add_world(_viewport)
	var layer := CanvasLayer.new()
	_viewport.add_child(layer)
	_minimap.position = Vector2(10.0, 20.0)
	_minimap.size = Vector2(384.0, 200.0)
	_minimap.update_seconds = 0.0
	_minimap.cell_picked.connect(func(cell: Vector2i) -> void: _picked.append(cell))
	layer.add_child(_minimap)


func test_an_image_shows_owners_through_a_players_fog() -> void:
	_world.claim("civilization", 1, HOME, 2.0)
	_world.step()
	var options := {"pixels_per_cell": 6, "territory_layer": "civilization", "owner_colors": [Color.RED, Color.BLUE]}
	var around := Rect2i(HOME - Vector2i(4, 4), Vector2i(9, 9))
	var image := _world.make_image(around, options)
	check_equal(image.get_size(), Vector2i(54, 47))
	check(image.get_pixel(25, 23).b > 0.5 and image.get_pixel(2, 2).b < 0.4)
	check_equal(_world.make_image().get_size(), Vector2i(384, 166))
	var hidden := _world.make_image(around, options.merged({"fog_player": 0, "fog_color": Color.ORANGE}))
	check_equal(hidden.get_pixel(25, 23).to_html(), Color.ORANGE.to_html())
	_world.set_visible_cells(0, [HOME])
	var known := EcotoneMinimap.make_image(_world.get_known_view(0), around, options)
	check(known.get_pixel(25, 23).b > 0.5 and known.get_pixel(2, 2).v < 0.2)

	check_equal(_world.make_image(around, {"pixels": 3}), null)
	check_error("it takes pixels_per_cell")
	check_equal(_world.make_image(Rect2i(0, -5, 9, 9)), null)
	check_error("not all on the map")
	_world.overrides = ["world.size=infinite", "world.wrap=none"]
	check_equal(_world.make_image(), null)
	check_error("needs a region")


func test_it_takes_the_terrains_fog_and_uploads_only_what_the_player_sees_change() -> void:
	var terrain := _add_terrain_2d()
	terrain.fog_player = 1
	terrain.territory_layer = "civilization"
	_world.set_visible_cells(1, [HOME])
	await until(_minimap.is_settled)
	for cell: Vector2i in [Vector2i(60, 30), HOME]:
		var uploads := _minimap._picture.uploads
		_world.claim("civilization", 0, cell)
		_world.step()
		check(not _minimap.is_settled())
		await until(_minimap.is_settled)
		check_equal(_minimap._picture.uploads - uploads, int(cell == HOME))
	var texture := _minimap.get_texture()
	terrain.fog_player = 2
	await frames(2)
	check(_minimap.get_texture() != texture, "the last player's map is gone")


func test_the_fog_stays_whichever_node_places_the_sources() -> void:
	var gone := EcotoneTerrain3D.new()
	_viewport.add_child(gone)
	await frames(2)
	_viewport.remove_child(gone)
	var layer := Fixtures.add_layer(_viewport, "name", ["scrub"])
	layer.hide()
	layer.add_child(EcotoneTileMap.new())
	var terrain := _add_terrain_2d()
	terrain.fog_player = 1
	await until(_minimap.is_settled)
	check_equal(_minimap._settings[2]["fog_player"], 1)
	for node: Node in [gone, layer, terrain]:
		node.free()
	_world.step()
	await until(_minimap.is_settled)
	check_equal(_minimap._settings[2]["fog_player"], 1, "with no terrain left")


func test_it_shows_the_world_of_the_terrain_that_it_is_given() -> void:
	await until(_minimap.is_settled)
	var terrain := _add_terrain_2d()
	terrain.world = Fixtures.add_world(self)
	terrain.world.size = Vector2i(32, 32)
	_minimap.terrain = terrain
	await until(_minimap.is_settled)
	check_equal(_minimap.get_shown_region(), Rect2i(0, 0, 32, 32))


func test_pictures_keep_coming_while_the_region_moves_in_every_frame() -> void:
	_minimap.region = Rect2i(0, 0, 32, 32)
	await until(func() -> bool:
		_minimap.region.position.x += 1
		return _minimap.get_texture() != null and _minimap.get_shown_region().position.x > 5
	)
	check(_minimap.get_shown_region().position.x > 5)


func test_the_picture_stays_up_until_that_of_a_new_map_is_ready() -> void:
	await until(_minimap.is_settled)
	var first := _minimap.get_texture()
	for map_seed in 5:
		_world.seed = map_seed
		await frames()
		check(_minimap.get_texture() != null)
	await until(_minimap.is_settled)
	check(_minimap.get_texture() != first)


func test_it_paints_while_the_game_keeps_the_worker_pool_busy() -> void:
	var finish := Semaphore.new()
	var tasks: Array[int] = []
	for _task in OS.get_processor_count():
		tasks.append(WorkerThreadPool.add_task(finish.wait))
	await until(_minimap.is_settled)
	check(_minimap.get_texture() != null)
	finish.post(tasks.size())
	for task in tasks:
		WorkerThreadPool.wait_for_task_completion(task)


func test_a_click_and_a_drag_move_a_2d_camera_the_short_way() -> void:
	var terrain := _add_terrain_2d()
	var camera := _viewport.get_camera_2d()
	camera.position = terrain.position_of(Vector2i(194, 10))
	await until(_minimap.is_settled)
	_click(Vector2i(90, 31))
	check(camera.position.distance_to(terrain.position_of(Vector2i(186, 31))) < 1.0)
	_drag(HOME, HOME + Vector2i(9, 3))
	check_equal(_picked, [Vector2i(90, 31), HOME, HOME + Vector2i(9, 3)])
	check_equal(terrain.cell_at(camera.position), _picked[-1])
	_minimap.moves_camera = false
	UserInput.click(_viewport, _minimap.position + Vector2(100.0, 1.0))
	check_equal([_picked[-1].y, terrain.cell_at(camera.position)], [0, _picked[-2]], "above the map")


func test_a_click_moves_a_3d_rig_over_the_cell() -> void:
	_world.overrides = ["surface.height=0"]
	var terrain := EcotoneTerrain3D.new()
	terrain.view_distance = 0.0
	terrain.collision_distance = 0.0
	terrain.cell_size = 2.0
	terrain.rotation.y = 0.7
	var rig := Node3D.new()
	var camera := Camera3D.new()
	camera.transform = Transform3D(Basis.IDENTITY, Vector3(0.0, 12.0, 9.0)).looking_at(Vector3.ZERO)
	rig.add_child(camera)
	_viewport.add_child(rig)
	_viewport.add_child(terrain)
	_minimap.camera_rig = rig
	await until(_minimap.is_settled)
	_click(Vector2i(70, 9))
	check_equal(terrain.pick_screen(Vector2(200.0, 150.0))["cell"], Vector2i(70, 9))
	check_equal(camera.position, Vector3(0.0, 12.0, 9.0))


func test_a_click_moves_the_camera_over_a_tile_map() -> void:
	var map := EcotoneTileMap.new()
	Fixtures.add_layer(_viewport, "name", ["scrub"]).add_child(map)
	var camera := Camera2D.new()
	_viewport.add_child(camera)
	await until(_minimap.is_settled)
	_click(HOME)
	check_equal(map.cell_at(camera.position), HOME)
	_click(Vector2i(90, 20))
	check(camera.position.distance_to(map.position_of(Vector2i(90, 20))) < 1.0, "where the tiles are")


func test_in_an_infinite_world_it_follows_the_camera() -> void:
	_world.overrides = ["world.size=infinite", "world.wrap=none"]
	var terrain := _add_terrain_2d()
	var far := Vector2i(900_000_000, -700_000_001)
	terrain.origin_cell = far
	_minimap.infinite_width = 48
	for cell: Vector2i in [far, far + Vector2i(300, 0)]:
		_viewport.get_camera_2d().position = terrain.position_of(cell)
		await until(_minimap.is_settled)
		check_equal(_minimap.get_shown_region().get_center(), cell)
		_click(cell + Vector2i(5, 2))
		check_equal(terrain.cell_at(_viewport.get_camera_2d().position), cell + Vector2i(5, 2))


func test_a_wrong_layer_is_reported_once() -> void:
	_minimap.territory_layer = "civilisation"
	await frames(2)
	_minimap.size /= 2.0
	await frames(2)
	check_error("did you mean 'civilization'")
	await until(_minimap.is_settled)
	_minimap.territory_layer = ""
	_add_terrain_2d().territory_layer = "realm"
	await frames(2)
	await until(_minimap.is_settled)
	check_error("realm")


func _add_terrain_2d() -> EcotoneTerrain2D:
	var terrain := EcotoneTerrain2D.new()
	terrain.view_distance = 0.0
	_viewport.add_child(terrain)
	_viewport.add_child(Camera2D.new())
	return terrain


func _click(cell: Vector2i) -> void:
	UserInput.click(_viewport, _minimap.position + _minimap.position_of(cell))


func _drag(from: Vector2i, to: Vector2i) -> void:
	var press := InputEventMouseButton.new()
	press.button_index = MOUSE_BUTTON_LEFT
	press.pressed = true
	press.position = _minimap.position + _minimap.position_of(from)
	var motion := InputEventMouseMotion.new()
	motion.button_mask = MOUSE_BUTTON_MASK_LEFT
	motion.position = _minimap.position + _minimap.position_of(to)
	var release: InputEventMouseButton = press.duplicate()
	release.pressed = false
	for event: InputEvent in [press, motion, release]:
		_viewport.push_input(event, true)
