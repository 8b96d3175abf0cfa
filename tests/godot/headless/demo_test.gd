extends EcotoneTest
## Plays the 3D demo with the keys and the mouse.

const UserInput := preload("../harness/user_input.gd")
const Realm := preload("res://demo/realm/realm.gd")
const Waterworks := preload("res://demo/realm/waterworks.gd")
const PLAIN := Vector2i(-15, 15)

var _realm: Realm
var _window_size: Vector2i


func _enter_tree() -> void:
	_window_size = get_window().size
	get_window().size = Vector2i(1280, 720)


func _exit_tree() -> void:
	get_window().size = _window_size
	DirAccess.remove_absolute(Realm.SAVE_PATH)


func test_the_first_dam_does_what_its_forecast_shows_until_it_is_removed() -> void:
	await _open("frontier")
	var world := _realm.world
	var map := world.get_grid().get_bounds()
	var rivers := world.read_values("river", map)
	var site := _realm.signpost.cell
	var state := world.get_state_hash()
	await until(func() -> bool: return _realm.preview.outcome != null, "it opens on a forecast")
	var outcome := _realm.preview.outcome
	check_equal(world.get_state_hash(), state, "which changes nothing")
	check(_realm.hud.forecast.visible)
	check(outcome.flooded.size() > 10, "a lake")
	check(outcome.new_river.size() > 3 and outcome.lost_river.size() > 3, "another course")
	check(outcome.biomes.values().count("withered") > 10 and outcome.food < 0, "dry farms")

	_realm.scout.place(outcome.flooded[0])
	await _use(KEY_R, site + Vector2i(1, 0))
	check(_realm.dam_walls.get_child_count() > 0, "a wall")
	_check_forecast_comes_true(outcome.forecast)
	check_equal(world.get_value("water_depth", _realm.scout.cell), 0.0, "the scout keeps out of the lake")
	for cell in outcome.flooded:
		check(world.get_value("water_depth", cell) > 0.0, "water at %s" % cell)
	for cell in outcome.lost_river:
		check_equal(world.get_value("river + water_depth", cell), 0.0, "a dry bed at %s" % cell)

	await _use(KEY_X, site)
	check_equal(_realm.dam_walls.get_child_count(), 0)
	world.step(150)
	check(world.read_values("river", map) == rivers, "the river is back")
	check_equal(world.read_values("is(withered)", map).count(1.0), 0, "and so are the farms")


func test_a_canal_takes_two_clicks_and_is_saved_with_the_flood() -> void:
	await _open("frontier")
	var world := _realm.world
	var start := _realm.signpost.cell
	var end := Waterworks.dam_route(world, start)[0]
	var sources := world.get_sources().size()
	await _use(KEY_T, end)
	_press(KEY_ESCAPE)
	await _click_cell(start)
	await _click_cell(start + Vector2i(30 if start.x < 100 else -30, 0))
	check_equal(world.get_sources().size(), sources, "one was cancelled, and one too long")

	var forecast := await _forecast(end)
	await _click_cell(end)
	_check_forecast_comes_true(forecast)
	check_equal(world.get_biome(end), "lake", "the river fills it")

	var dry := world.read_values("land", world.get_grid().get_bounds()).count(1.0)
	_press(KEY_L)
	check(world.read_values("land", world.get_grid().get_bounds()).count(1.0) < dry, "the sea rises")
	_press(KEY_F5)
	_press(KEY_L)
	await _use(KEY_X, end)
	check_equal(world.get_sources().size(), sources)
	_press(KEY_F9)
	check(_realm.hud.flood.button_pressed)
	check_equal(Waterworks.near(world, end).get("add"), "canal")


func test_another_seed_opens_on_farms_by_a_river_and_has_a_winter() -> void:
	await _open("endless")
	_realm.start("frontier", 11)
	var world := _realm.world
	check(world.get_value("river", _realm.signpost.cell) > 0.0)
	check(world.get_territory("civilization", 0).size() > 50)
	check_equal(_realm.hud.calendar.season, "Spring")
	world.set_param("year_length", world.get_tick() / 0.85)
	world.step(1)
	check(world.get_variable("winter") > 0.5)
	check_equal(_realm.hud.calendar.season, "Winter")


func test_the_forecasts_of_a_building_a_spell_and_a_removal_come_true() -> void:
	await _open()
	for key: Key in [KEY_2, KEY_8, KEY_X]:
		_press(key)
		var forecast := await _forecast(PLAIN)
		await _click_cell(PLAIN)
		_check_forecast_comes_true(forecast)
	_press(KEY_1)
	await frames(2)
	check(not _realm.hud.forecast.visible, "a walk has none")


func test_it_opens_on_two_factions_and_turning_land() -> void:
	await _open()
	var owners := _realm.world.read_owners("civilization", Rect2i(0, 20, 50, 40))
	check(owners.count(0) > 50 and owners.count(1) > 50, "both hold land")
	check(not _realm.world.step(40).get_biome_cells().is_empty(), "the land is turning")
	check(not _realm.scout.route.is_empty(), "the scout is on its way")


func test_each_building_works_on_the_land_until_it_is_removed() -> void:
	await _open()
	var world := _realm.world
	var layers: Dictionary[Key, String] = {KEY_2: "civilization", KEY_3: "decay", KEY_4: "water", KEY_5: "magic"}
	for key in layers:
		var before := world.get_value(layers[key], PLAIN)
		var sources := world.get_sources().size()
		await _use(key, PLAIN)
		await _use(key, PLAIN)
		check_equal(world.get_sources().size(), sources + 1, "one building to a site")
		world.step(80)
		check(world.get_value(layers[key], PLAIN) > before + 0.3, layers[key] + " rises")
		await _use(KEY_X, PLAIN)
		world.step(400)
		check_equal(world.get_sources().size(), sources)
		check_near(world.get_value(layers[key], PLAIN), before, 0.05, layers[key] + " falls back")
		check_equal(world.explain(PLAIN)["pinned"], false, "the site is given back")


func test_a_fortress_belongs_to_the_chosen_faction() -> void:
	await _open()
	_press(KEY_C)
	await _use(KEY_2, PLAIN)
	_realm.world.step(80)
	check_equal(_realm.world.get_cell_owner("civilization", PLAIN), 1)


func test_pulses_move_the_ground_and_the_buildings_on_it() -> void:
	await _open()
	await _use(KEY_7, PLAIN)
	_realm.world.step(5)
	check_equal(_realm.world.get_biome(PLAIN), "ocean")
	await _use(KEY_2, PLAIN)
	check(_realm.buildings.near(PLAIN) == null, "nothing is built at sea")

	var fortress := _realm.buildings.get_all()[0]
	var height := fortress.position.y
	await _use(KEY_6, fortress.cell)
	check(fortress.position.y > height + 2.0, "it rides up with the ground")
	await _use(KEY_8, PLAIN)
	await _use(KEY_9, PLAIN)


func test_the_scout_lifts_the_fog_and_goes_round_a_new_mountain() -> void:
	await _open()
	var scout := _realm.scout
	var goal := PLAIN + Vector2i(0, 20)
	scout.place(PLAIN)
	_press(KEY_F)
	check_equal(_realm.terrain.fog_player, 0)
	await _use(KEY_1, goal)
	check_equal(scout.get_goal(), goal)
	check_equal(_realm.world.get_visibility(0, goal), EcotoneWorld.Visibility.UNSEEN)
	var crossing := scout.route[10]
	await _use(KEY_6, crossing)
	check(crossing not in scout.route, "a new way")
	for _step in 100:
		scout.advance(10.0)
		check(_realm.world.get_height(scout.cell) < 2.8, "never over a mountain")
	check_equal(scout.cell, goal)
	check_equal(_realm.world.get_visibility(0, goal), EcotoneWorld.Visibility.VISIBLE)
	check_equal(_realm.world.get_visibility(0, PLAIN), EcotoneWorld.Visibility.EXPLORED)


func test_a_load_brings_back_the_saved_game_from_any_other() -> void:
	await _open()
	var world := _realm.world
	await _use(KEY_3, PLAIN)
	_press(KEY_F5)
	var buildings := _realm.buildings.get_all().size()
	var route := _realm.scout.route.duplicate()
	world.step(30)
	var future := world.get_state_hash()

	await _use(KEY_X, PLAIN)
	await _use(KEY_4, PLAIN + Vector2i(6, 0))
	for _attempt in 2:
		_press(KEY_F9)
		await frames(2)
		check_equal(_realm.buildings.get_all().size(), buildings)
		check_equal(_realm.scout.route, route)
		world.step(30)
		check_equal(world.get_state_hash(), future)
		_realm.start("endless")


func test_a_missing_or_damaged_save_leaves_the_game_alone() -> void:
	await _open()
	var state := _realm.world.get_state_hash()
	_press(KEY_F9)
	FileAccess.open(Realm.SAVE_PATH, FileAccess.WRITE).store_var({"world": PackedByteArray([1, 2, 3])})
	_press(KEY_F9)
	check_equal(error_log.take().size(), 1, "the cause is logged")
	check_equal(_realm.world.get_state_hash(), state)
	check_equal(_realm.terrain.territory_layer, "civilization")


func test_every_preset_takes_every_key() -> void:
	await _open()
	var recipes := {}
	for _preset in EcotoneRecipe.get_preset_names():
		_press(KEY_M)
		_realm.rig.flying = false
		recipes[_realm.world.get_recipe_text()] = true
		var cell := _realm.terrain.cell_at(_realm.rig.position)
		for key: Key in [KEY_H, KEY_G, KEY_B, KEY_F, KEY_I, KEY_C, KEY_1, KEY_2, KEY_6, KEY_R, KEY_T, KEY_X]:
			await _use(key, cell)
		check(_realm.hud.heat_maps.item_count > 1, "it has heat maps")
		var kinds := _realm.world.get_source_kinds().map(func(kind: Dictionary) -> String: return kind["name"])
		check_equal(_realm.buildings.get_all().is_empty(), "fortress" not in kinds)
		if _realm.scout.visible:
			var reach := _realm.world.find_reach("infantry", _realm.scout.cell, 9.0)
			check(reach.size() > 1, "the scout can walk on " + _realm.map)
	check_equal(recipes.size(), EcotoneRecipe.get_preset_names().size())


func test_the_style_changes_and_the_game_goes_on() -> void:
	await _open()
	_realm.world.step(5)
	var game := func() -> Array: return [_realm.world.get_tick(), _realm.world.get_sources(), _realm.world.read_values("civilization", Rect2i(0, 0, 64, 64))]
	var before: Array = game.call()
	for style: String in ["board", "prism", "natural"]:
		_press(KEY_Y)
		check_equal(_realm.world.get_surface()["style"], style)
		for part in before.size():
			check_equal(game.call()[part], before[part], "part %d" % part)
		for building in _realm.buildings.get_all():
			check_near(building.position.y, _realm.terrain.position_of(building.cell).y, 0.05, "a building")
	_realm.start("empire")
	check_equal(_realm.hud.styles.text, "Board")


func test_a_new_seed_is_another_land_with_buildings() -> void:
	await _open()
	var heights := _realm.world.read_heights(Rect2i(0, 0, 8, 8))
	_realm.start("living", 11)
	await frames(2)
	check(_realm.world.read_heights(Rect2i(0, 0, 8, 8)) != heights)
	check(not _realm.buildings.get_all().is_empty())
	check_equal(_realm.world.get_sources().size(), _realm.buildings.get_all().size())


func test_buildings_keep_their_cells_on_a_long_flight() -> void:
	await _open()
	var sources := _realm.world.get_sources()
	_realm.rig.position.x += 5000.0
	await frames(3)
	check(_realm.rig.position.length() < 100.0, "the origin has moved")
	_realm.world.step()
	check_equal(_realm.world.get_sources(), sources)


func _open(map := "living") -> void:
	_realm = (load("res://demo/realm/realm.tscn") as PackedScene).instantiate()
	_realm.map = map
	add_child(_realm)
	# Nobody looks at the meshes, so few need building.
	_realm.get_node("Atmosphere").set_process(false)
	_realm.terrain.view_distance = 8.0
	_realm.rig.tilt = 0.5
	_press(KEY_P)
	await frames(1)


# Holds the mouse over a cell, and waits for the forecast.
func _forecast(cell: Vector2i) -> EcotoneForecast:
	_realm.rig.jump_to(cell)
	var motion := InputEventMouseMotion.new()
	motion.position = _realm.rig.camera.unproject_position(_realm.terrain.position_of(cell))
	get_viewport().push_input(motion, true)
	await frames(2)
	await until(func() -> bool: return _realm.preview.outcome != null, "a forecast")
	return _realm.preview.outcome.forecast


func _check_forecast_comes_true(forecast: EcotoneForecast) -> void:
	var world := _realm.world
	var map := world.get_grid().get_bounds() if world.get_grid().is_finite() else Rect2i(PLAIN, Vector2i.ONE).grow(20)
	world.step(100)
	check_equal(world.get_hash(map), forecast.get_future().get_hash(map), "as forecast")
	check(world.get_hash(map) != forecast.get_baseline().get_hash(map), "and not as without the move")


# Presses a key, looks at a cell and clicks it.
func _use(key: Key, cell: Vector2i) -> void:
	_press(key)
	await _click_cell(cell)


func _click_cell(cell: Vector2i) -> void:
	_realm.rig.jump_to(cell)
	_click(_realm.rig.camera.unproject_position(_realm.terrain.position_of(cell)))
	await frames(1)


func _press(key: Key) -> void:
	UserInput.press(get_viewport(), key)


func _click(pixel: Vector2) -> void:
	UserInput.click(get_viewport(), pixel)
