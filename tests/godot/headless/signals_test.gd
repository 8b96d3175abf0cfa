extends EcotoneTest
## Signals stay true and in order, whatever their listeners call.

const Fixtures := preload("../harness/fixtures.gd")
const HOME := Fixtures.HOME
const SIGNALS: Array[String] = ["regenerated", "changed", "biome_changed", "cell_captured", "ticked"]
const BIOMES: Array[String] = ["farmland", "marsh", "scrub"]

var _world: EcotoneWorld
var _random := RandomNumberGenerator.new()
var _moments: Array[EcotoneSnapshot] = []
var _saves: Array[PackedByteArray] = []
# How many more calls the random listeners may make.
var _calls_left := 0
# The lowest tick that the world has been at since `ticked` last came.
var _lowest_tick := 0


func _ready() -> void:
	_world = Fixtures.add_world(self)
	_world.size = Vector2i(32, 32)
	_world.add_source("fortress", HOME, {"owner": 0})


func test_a_listener_undoes_the_step() -> void:
	var before := _world.snapshot()
	_world.changed.connect(_world.restore.bind(before).unbind(1), CONNECT_ONE_SHOT)
	var copy := Copy.new(self, _world)
	_world.step(5)
	copy.compare()
	check_equal(copy.ticks, [], "the tick was undone")


func test_ticks_come_in_order_and_last() -> void:
	_world.changed.connect(_world.step.bind(1).unbind(1), CONNECT_ONE_SHOT)
	_world.ticked.connect(_world.step.bind(2).unbind(1), CONNECT_ONE_SHOT)
	var copy := Copy.new(self, _world)
	_world.ticked.connect(copy.compare.unbind(1))
	_world.step(5)
	check_equal(copy.ticks, [5, 6, 8])


func test_a_listener_changes_a_param() -> void:
	_world.biome_changed.connect(_world.set_param.bind("wet_above", 0.7).unbind(3), CONNECT_ONE_SHOT)
	var copy := Copy.new(self, _world)
	_world.step(5)
	copy.compare()
	check_equal([copy.ticks, copy.captures], [[5], 37], "the step is announced whole")


func test_a_step_is_announced_if_the_new_world_that_a_listener_asks_for_fails() -> void:
	var spoil := func(..._said: Array) -> void: _world.overrides = ["world.grid=round"]
	_world.biome_changed.connect(spoil, CONNECT_ONE_SHOT)
	var copy := Copy.new(self, _world)
	_world.step(5)
	copy.compare()
	check_error("round")
	check_equal(copy.ticks, [5])


func test_a_listener_that_steps_every_new_world_is_counted_once() -> void:
	var fields := [0]
	var start := func() -> void:
		_world.add_source("fortress", HOME)
		_world.step(5)
		fields[0] = _world.read_biomes(_world.get_grid().get_bounds()).count(0)
	_world.regenerated.connect(start)
	_world.biome_changed.connect(func(_cell: Vector2i, from: String, to: String) -> void:
		fields[0] += int(to == "farmland") - int(from == "farmland"))
	_world.generate()
	check_equal(fields, [37])


func test_regenerated_keeps_to_the_flags_of_its_connections() -> void:
	var listeners: Array[Listener] = []
	for flags: int in [0, CONNECT_ONE_SHOT, CONNECT_DEFERRED, CONNECT_APPEND_SOURCE_OBJECT]:
		listeners.append(Listener.new())
		add_child(listeners[-1])
		_world.regenerated.connect(listeners[-1].hear, flags)
	var heard := listeners.map(func(listener: Listener) -> Array: return listener.heard)
	_world.generate()
	_world.generate()
	check_equal(heard, [[[], []], [[]], [], [[_world], [_world]]])
	_world.seed = 5
	await _world.regenerated
	await frames()
	check_equal(heard[2], [[], [], []])


func test_background_steps_in_a_row_do_not_block() -> void:
	var first_frame := Engine.get_process_frames()
	for _turn in 5:
		_world.step_async(2)
		await _world.changed
	check_equal(_world.get_tick(), 10)
	check(Engine.get_process_frames() >= first_frame + 4, "each step has a frame of its own")


func test_a_world_that_always_steps_in_the_background_can_be_saved_and_restored() -> void:
	var before := _world.snapshot()
	var copy := Copy.new(self, _world)
	_world.ticked.connect(_world.step_async.bind(1).unbind(1))
	_world.step_async(3)
	check_equal(_world.snapshot().get_tick(), 3)
	check(_world.restore(before) and _world.get_tick() == 0)
	await until(func() -> bool: return _world.get_tick() >= 6)
	copy.compare()


func test_listeners_that_step_for_ever_are_stopped() -> void:
	_world.ticked.connect(_world.step.bind(1).unbind(1))
	_world.step()
	check_error("10000 times in a row")


func test_code_after_an_await_finds_the_add_ons_nodes_up_to_date() -> void:
	var small := _world.save_to_bytes()
	_world.size = Vector2i(48, 40)
	var map := _add_tile_map()
	var terrain := _add_terrain()
	_world.step_async()
	await _world.changed
	_world.load_from_bytes(small)
	check_equal(terrain.cell_at(Vector3.ZERO), Vector2i(16, 16))
	_check_tile_map(map)
	_world.step(5)
	_check_tile_map(map)
	check_equal(_world.get_biome(HOME), "farmland")
	await frames()


func test_a_listener_may_free_the_world_or_another_listener() -> void:
	for signal_name in SIGNALS:
		var world := Fixtures.add_world(self)
		var listener := Listener.new()
		var free_both := func(..._said: Array) -> void:
			world.queue_free()
			listener.free()
		world.connect(signal_name, free_both, CONNECT_ONE_SHOT)
		world.connect(signal_name, listener.hear)
		var copy := Copy.new(self, world)
		world.generate()
		world.add_source("fortress", HOME, {"owner": 0})
		world.step(5)
		copy.compare()
		await world.tree_exited
		await frames()


func test_copies_stay_right_among_random_listeners() -> void:
	var map := _add_tile_map()
	var terrain := _add_terrain()
	_moments.append(_world.snapshot())
	_saves.append(_world.save_to_bytes())
	var copies: Array[Copy] = [Copy.new(self, _world)]
	_world.ticked.connect(_check_tick)
	for _pair in 2:
		for signal_name in SIGNALS:
			var chance := 0.03 if signal_name in ["biome_changed", "cell_captured"] else 0.3
			_world.connect(signal_name, func(..._said: Array) -> void: _call_by_chance(chance))
		copies.append(Copy.new(self, _world))
	for round_seed in 300:
		_random.seed = round_seed
		_calls_left = 6
		for _call in 3:
			_call_anything()
		while _world.is_stepping():
			_world.finish_step()
		for copy in copies:
			copy.compare()
		if round_seed % 5 == 0:
			_check_tile_map(map)
			check_equal(terrain.cell_at(Vector3.ZERO), _world.get_grid().get_size() / 2)
	check(copies[0].ticks.size() > 200 and copies[0].captures > 2000, "much has happened")
	for copy in copies:
		check_equal(copy.ticks, copies[0].ticks)


func _call_by_chance(chance: float) -> void:
	while _calls_left > 0 and _random.randf() < chance:
		_calls_left -= 1
		_call_anything()


func _call_anything() -> void:
	var cell := Vector2i(_random.randi_range(0, 23), _random.randi_range(0, 23))
	_world.add_source("fortress", cell, {"owner": _random.randi() % 2})
	_world.pin(BIOMES[_random.randi() % 3], Vector2i(cell.y, cell.x), 1)
	match _random.randi() % 16:
		0, 1, 2:
			_world.step(_random.randi() % 4)
		3, 4, 5:
			_world.step_async(_random.randi() % 4)
		6:
			_world.step_for(1000000)
		7:
			_world.finish_step()
		8:
			_moments.append(_world.snapshot())
			_saves.append(_world.save_to_bytes())
		9, 10:
			var moment := _moments[maxi(_moments.size() - 1 - _random.randi() % 3, 0)]
			_world.finish_step()
			_lowest_tick = mini(_lowest_tick, moment.get_tick())
			_world.restore(moment)
		11:
			_world.set_param("wet_above", _random.randf())
		12:
			_world.apply_recipe(_world.recipe)
		13:
			_lowest_tick = 0
			_world.load_from_bytes(_saves[_random.randi() % _saves.size()])
		14:
			_lowest_tick = 0
			_world.generate()
		15:
			_lowest_tick = 0
			_world.seed = _random.randi() % 100
			_world.get_view()


func _check_tick(tick: int) -> void:
	check(tick > _lowest_tick, "tick %d follows %d" % [tick, _lowest_tick])
	check(tick <= _world.get_tick(), "tick %d has not been undone" % tick)
	_lowest_tick = tick


func _add_tile_map() -> EcotoneTileMap:
	var map := EcotoneTileMap.new()
	map.content = EcotoneTileMap.Content.BIOMES
	Fixtures.add_layer(self, "name", BIOMES).add_child(map)
	return map


func _add_terrain() -> EcotoneTerrain3D:
	var terrain := EcotoneTerrain3D.new()
	terrain.view_distance = 0
	terrain.collision_distance = 0
	add_child(terrain)
	return terrain


func _check_tile_map(map: EcotoneTileMap) -> void:
	map.update_now()
	var layer: TileMapLayer = map.get_parent()
	var cells := Fixtures.cells_of(_world.get_grid().get_bounds())
	check_equal(layer.get_used_cells().size(), cells.size())
	var is_wrong := func(cell: Vector2i) -> bool: return Fixtures.tile_name(layer, cell) != _world.get_biome(cell)
	check_equal(cells.filter(is_wrong).size(), 0, "wrong tiles")


class Listener:
	extends Node

	var heard := []

	func hear(...said: Array) -> void:
		heard.append(said)


## The map as signals alone tell it: once from those for each cell, and once from [signal changed].
class Copy:
	var ticks := []
	var captures := 0

	var _test: EcotoneTest
	var _world: EcotoneWorld
	var _width := 0
	var _biomes := PackedByteArray()
	var _listed_biomes := PackedByteArray()
	var _owners := PackedInt32Array()
	# Cells whose old value was not the one that a signal gave.
	var _mismatches := 0

	func _init(test: EcotoneTest, world: EcotoneWorld) -> void:
		_test = test
		_world = world
		_read()
		world.regenerated.connect(_read)
		world.changed.connect(_on_changed)
		world.biome_changed.connect(_on_biome_changed)
		world.cell_captured.connect(_on_cell_captured)
		world.ticked.connect(_on_ticked)

	func compare() -> void:
		var all := _world.get_grid().get_bounds()
		_test.check(_biomes == _world.read_biomes(all), "biomes from biome_changed")
		_test.check(_listed_biomes == _world.read_biomes(all), "biomes from changed")
		_test.check(_owners == _world.read_owners("civilization", all), "owners")
		_test.check_equal(_mismatches, 0, "signals that did not follow from those before")

	func _read() -> void:
		var all := _world.get_grid().get_bounds()
		_width = all.size.x
		_biomes = _world.read_biomes(all)
		_listed_biomes = _biomes.duplicate()
		_owners = _world.read_owners("civilization", all)

	func _on_changed(changes: EcotoneChanges) -> void:
		var cells := changes.get_biome_cells()
		var names := changes.get_new_biomes()
		for index in cells.size():
			_listed_biomes[cells[index].y * _width + cells[index].x] = BIOMES.find(names[index])

	func _on_biome_changed(cell: Vector2i, from: String, to: String) -> void:
		_mismatches += int(BIOMES[_biomes[cell.y * _width + cell.x]] != from)
		_biomes[cell.y * _width + cell.x] = BIOMES.find(to)

	func _on_cell_captured(cell: Vector2i, _layer: String, from: int, to: int) -> void:
		captures += 1
		_mismatches += int(_owners[cell.y * _width + cell.x] != from)
		_owners[cell.y * _width + cell.x] = to

	func _on_ticked(tick: int) -> void:
		ticks.append(tick)
