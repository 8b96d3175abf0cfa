extends EcotoneTest

const Fixtures := preload("../harness/fixtures.gd")
const MAP := Fixtures.MAP
const HOME := Fixtures.HOME

var _world: EcotoneWorld


func _ready() -> void:
	_world = Fixtures.add_world(self)


func test_hashes_equal_the_command_lines() -> void:
	var living := EcotoneWorld.new()
	living.seed = 7
	living.size = Vector2i(70, 66)
	var said := _run_program(["generate", "living", "--seed", "7", "--size", "70x66"])
	check_equal(living.get_hash(Rect2i(0, 0, 70, 66)), said["hash"])
	check_equal(living.get_state_hash(), said["state_hash"])
	living.free()

	var scenario := ProjectSettings.globalize_path("user://scenario.toml")
	Fixtures.write(scenario, '[[event]]\ntick = 1\nadd = "fortress"\nid = "keep"\nat = [20, 20]\n')
	var recipe := ProjectSettings.globalize_path(Fixtures.PLAIN)
	said = _run_program(["simulate", recipe, "--scenario", scenario, "--ticks", "6"])
	_world.queue_event(EcotoneWorld.parse_scenario(FileAccess.get_file_as_string(scenario))[0])
	_world.step(6)
	check_equal(_world.get_hash(MAP), said["hash"])
	check_equal(_world.get_state_hash(), said["state_hash"])


func test_bulk_reads_equal_reads_of_single_cells() -> void:
	_world.add_source("fortress", Vector2i(0, 5), {"owner": 1})
	_world.step(5)
	var region := Rect2i(-5, 1, 12, 9)
	var biomes := _world.read_biomes(region)
	var tiles := _world.read_tiles(region)
	var values := _world.read_values("moisture - civilization", region)
	var heights := _world.read_heights(region)
	var owners := _world.read_owners("civilization", region)
	var weights: PackedFloat32Array = _world.read_materials(region)["weights"]
	var cells := Fixtures.cells_of(region)
	for index in cells.size():
		var cell := cells[index]
		check_equal(_world.get_biomes()[biomes[index]]["name"], _world.get_biome(cell))
		check_equal(values[index], _world.get_value("moisture - civilization", cell))
		check_equal(heights[index], _world.get_height(cell))
		check_equal(owners[index], _world.get_cell_owner("civilization", cell))
		check_equal(weights[3 * index], _world.get_material_mix(cell).values()[0])
		if _world.get_biome(cell) == "farmland":
			check_equal(_world.get_tile(cell), ["wheat", "barley"][tiles[index]])
	var huts: Array[Vector2i] = _world.read_scatter(region)["cells"]
	check(huts.size() > 5, "huts stand")
	for hut in huts:
		check_equal(_world.get_biome(hut), "farmland")


func test_a_fortress_makes_farmland_and_territory() -> void:
	var id := _world.add_source("fortress", HOME, {"owner": 1})
	check(_world.has_source(id))
	_world.step(5)
	var data := {"food": 3, "crops": ["wheat", 2.5], "season": {"late": true}}
	check_equal(_world.get_biome_data(HOME), data)
	check_equal(_world.get_material_mix(HOME), {"soil": 0.75, "moss": 0.25})
	check_equal(_world.get_territory("civilization", 1).size(), 37)
	check_equal(_world.get_borders("civilization", MAP)[0]["closed"], true)
	check_equal(_world.get_sources_reaching(HOME)[0]["id"], id)
	check_equal(_world.get_sources_near(HOME, 1), _world.get_sources())
	check_equal(_world.explain(HOME)["winner"], "farmland")
	check("civilization > 0.7" in str(_world.explain(Vector2i(60, 9))["text"]))
	check(_world.change_source(id, {"owner": 0, "at": Vector2i(40, 9)}) and _world.step(30) != null)
	check_equal(_world.get_cell_owner("civilization", Vector2i(40, 9)), 0)
	check_equal(_world.get_cell_owner("civilization", HOME), EcotoneWorld.NOBODY)


func test_signals_list_the_difference_between_two_reads() -> void:
	var before := _world.snapshot()
	var heard := {}
	var captured := []
	var ticks := []
	_world.biome_changed.connect(
		func(cell: Vector2i, from: String, to: String) -> void: heard[cell] = [from, to]
	)
	_world.cell_captured.connect(func(...said: Array) -> void: captured.append(said))
	_world.ticked.connect(ticks.append)
	_world.add_route("fortress", [HOME, Vector2i(70, 30)], {"owner": 0})
	_world.step_async(5)
	check_equal(_world.get_tick(), 0, "reads wait for the signal")
	var changes: EcotoneChanges = await _world.changed
	await frames()
	var expected := {}
	for cell in Fixtures.cells_of(MAP):
		if before.get_biome(cell) != _world.get_biome(cell):
			expected[cell] = [before.get_biome(cell), _world.get_biome(cell)]
	check(expected.size() > 300)
	check_equal(heard, expected)
	check([HOME, "civilization", -1, 0] in captured)
	check_equal(ticks, [5])
	check_equal(changes.get_stale_materials().size(), 2)
	check(changes.get_stale_heights().is_empty())


func test_ticks_at_a_fixed_rate_equal_ticks_by_hand() -> void:
	_world.add_source("fortress", HOME)
	var by_hand := EcotoneWorld.from_snapshot(_world.snapshot())
	_world.ticks_per_second = 200.0
	await until(func() -> bool: return _world.get_tick() >= 8)
	_world.ticks_per_second = 0.0
	_world.finish_step()
	while by_hand.get_tick() < _world.get_tick():
		by_hand.step_for(50)
	check_equal(_world.get_state_hash(), by_hand.get_state_hash())
	by_hand.free()


func test_a_paused_world_does_not_tick() -> void:
	_world.ticks_per_second = 1000.0
	_world.process_mode = Node.PROCESS_MODE_DISABLED
	await frames(5)
	check_equal([_world.get_tick(), _world.is_stepping()], [0, false])


func test_a_world_can_be_made_on_a_thread() -> void:
	var world := EcotoneWorld.new()
	world.recipe = _world.recipe
	var thread := Thread.new()
	thread.start(world.generate)
	check_equal(thread.wait_to_finish(), true)
	add_child(world)
	check_equal(world.get_state_hash(), _world.get_state_hash())


func test_ticking_stops_at_a_limit_with_the_world_whole() -> void:
	_world.overrides = [
		"world.size=infinite", "world.wrap=none", "world.max_live_chunks=4",
		"influence.civilization.feed=blur(civilization, 16) > 0",
	]
	_world.add_source("fortress", Vector2i(30, 30))
	_world.ticks_per_second = 1000.0
	await until(func() -> bool: return _world.ticks_per_second == 0.0)
	check_error("limit")
	var copy := Fixtures.add_world(self)
	check_equal(copy.load_from_bytes(_world.save_to_bytes()), OK)
	check_equal(copy.get_tick(), _world.get_tick())


func test_edits_and_pins_last_until_taken_back() -> void:
	var generated := _world.get_hash(MAP)
	_world.edit("moisture", HOME, 0.75, {"radius": 2})
	_world.pin("farmland", Vector2i(5, 5), 1)
	_world.step(3)
	check_equal(_world.get_value("moisture", HOME + Vector2i(2, 0)), 0.75)
	check_equal(_world.explain(Vector2i(6, 5))["pinned"], true)
	_world.erase_edits("moisture", HOME, 2)
	_world.unpin(Vector2i(5, 5), 1)
	_world.step()
	check_equal(_world.get_hash(MAP), generated)


func test_a_peer_that_joins_from_a_save_keeps_the_hosts_hash() -> void:
	_world.pulse("fortress", HOME)
	_world.step(2)
	var peer := Fixtures.add_world(self)
	check_equal(peer.load_from_bytes(_world.save_to_bytes()), OK)
	var events: Array[Dictionary] = [
		{"tick": 3, "add": "fortress", "id": "été", "at": HOME, "owner": 1, "strength": 2.0},
		{"tick": 4, "move": "été", "along": [HOME, Vector2i(30, 9)] as Array[Vector2i]},
		{"tick": 5, "change": "été", "radius": 1.0},
		{"tick": 5, "pin": "marsh", "at": HOME, "radius": 2.0},
		{"tick": 6, "unpin": true, "at": HOME, "radius": 0.0},
		{"tick": 8, "remove": "été"},
	]
	var received := EcotoneWorld.decode_events(EcotoneWorld.encode_events(events))
	check_equal(received, events)
	for index in events.size():
		check(_world.queue_event(events[index]) and peer.queue_event(received[index]))
	check_equal(peer.get_queued_events(), events)
	for _tick in 8:
		_world.step()
		peer.step_async()
		check_equal(peer.get_state_hash(), _world.get_state_hash())


func test_restoring_a_snapshot_undoes_steps() -> void:
	var moment := _world.snapshot()
	_world.add_source("fortress", HOME)
	_world.step(4)
	check_equal(_world.get_view().get_changes_since(moment).get_biome_cells().size(), 37)
	check_equal(_world.get_view().get_stale_since(moment, "civilization"), [Rect2i(0, 0, 64, 48)])
	check(_world.restore(moment))
	check_equal(_world.get_state_hash(), moment.get_state_hash())
	check_equal(_world.get_sources().size(), 0)


func test_saves_go_through_user_and_a_bad_one_changes_nothing() -> void:
	var path := "user://slot ü.ecotone"
	_world.add_source("fortress", HOME)
	_world.step(3)
	check_equal(_world.save_file(path), OK)
	var saved := _world.get_state_hash()
	_world.seed = 99
	check(_world.get_state_hash() != saved)
	check_equal(_world.load_file(path), OK)
	check_equal(_world.get_state_hash(), saved)

	check_equal(_world.load_from_bytes(_world.save_to_bytes().slice(0, -3)), ERR_FILE_CORRUPT)
	check_error("the save")
	check_equal(_world.load_file("user://absent.ecotone"), ERR_FILE_NOT_FOUND)
	check_error("absent.ecotone")
	check_equal(_world.save_file("user://absent/slot.ecotone"), ERR_FILE_CANT_WRITE)
	check_error("slot.ecotone")
	check_equal(_world.get_state_hash(), saved)


func test_a_running_world_takes_a_new_recipe_or_param() -> void:
	_world.add_source("fortress", HOME)
	_world.step(4)
	var marsh := _world.read_biomes(MAP).count(1)
	var wetter: EcotoneRecipe = load("res://tests/recipes/wetter.toml")
	check(_world.apply_recipe(wetter))
	check(_world.read_biomes(MAP).count(1) > marsh)
	check(_world.set_param("wet_above", 2.0))
	check_equal(_world.read_biomes(MAP).count(1), 0)
	check_equal([_world.get_tick(), _world.get_biome(HOME)], [4, "farmland"])
	check(not _world.set_param("wet_abov", 1.0))
	check_error("wet_above")
	_world.seed = 1
	_world.set_param("dry_below", 1.0)
	_world.generate()
	check_error("unknown param 'dry_below'")


func test_a_scene_keeps_its_settings_and_generates_once() -> void:
	_world.seed = 11
	_world.size = Vector2i(32, 32)
	_world.overrides = ["world.grid=square"]
	_world.set_param("wet_above", 0.123456789)
	_world.edits = [{"pin": "farmland", "at": HOME}]
	var scene := PackedScene.new()
	scene.pack(_world)
	ResourceSaver.save(scene, "user://world.tscn")
	var copy: EcotoneWorld = (load("user://world.tscn") as PackedScene).instantiate()
	var made := []
	copy.regenerated.connect(made.append.bind(true))
	add_child(copy)
	await frames(2)
	check_equal(made.size(), 1)
	check_equal(copy.get_params(), {"wet_above": 0.123456789})
	check_equal([copy.get_grid().get_shape(), copy.get_biome(HOME)], ["square", "farmland"])
	check_equal(copy.get_state_hash(), _world.get_state_hash())


func test_arrays_from_untyped_scripts_are_taken() -> void:
	var cells := [Vector2i(3, 3), Vector2i(9, 3)]
	var viewers := [{"at": cells[0], "radius": 2}]
	var events := [{"tick": 4, "remove": "keep"}]
	check(_world.add_route("fortress", cells) != "")
	check(_world.reveal(0, viewers) and _world.set_visible_cells(1, cells))
	check(_world.explore(2, cells))
	check_equal(EcotoneWorld.decode_events(EcotoneWorld.encode_events(events)), events)
	check(not _world.explore(2, ["north"]))
	check_error("Vector2i")


func test_the_strategy_presets_can_be_chosen() -> void:
	var is_preset := func(property: Dictionary) -> bool: return property["name"] == "preset"
	var offered: String = _world.get_property_list().filter(is_preset)[0]["hint_string"]
	_world.recipe = null
	for preset: String in ["empire", "skirmish"]:
		check(preset in offered.split(","), offered)
		_world.preset = preset
		check_equal(_world.get_fair_starts(2)["failure"], "", preset)


func test_a_preset_changes_nothing_while_there_is_a_recipe() -> void:
	_world.step(3)
	_world.preset = "classic"
	check_equal(_world.get_tick(), 3)


func test_mistakes_are_named_and_change_nothing() -> void:
	var before := _world.get_state_hash()
	check_equal(_world.add_source("fortres", HOME), "")
	check_error("fortress")
	_world.add_source("fortress", HOME, {"strenght": 2})
	check_error('no key "strenght"')
	_world.add_source("fortress", HOME, {"owner": "red"})
	check_error('"owner": expected int, but got String')
	check(not _world.move_source("nowhere", HOME))
	check_error("nowhere")
	check(_world.read_biomes(Rect2i(0, -1, 4, 4)).is_empty())
	check_error("off the 96 x 48 map")
	_world.recipe = EcotoneRecipe.from_text('extends = "tests/recipes/plain.toml"\n\n[fields]\na = "b"')
	check_equal(_world.get_state_hash(), before)
	check_error("recipe:4:")


func _run_program(arguments: PackedStringArray) -> Dictionary:
	var output := []
	var program := option("build").path_join("ecotone")
	check_equal(OS.execute(program, arguments + PackedStringArray(["--json"]), output), 0, program)
	return JSON.parse_string(str(output[0]))
