extends EcotoneTest
## After a load or a restore, each source node has exactly one source.

const Fixtures := preload("../harness/fixtures.gd")
const HOME := Fixtures.HOME
const AWAY := Vector2i(60, 9)
const KINDS: Array[String] = ["fortress", "farm"]
const WITH_FARMS := 'extends = "tests/recipes/plain.toml"\n[source.farm]\nradius = 1\nemits = { civilization = 0.5 }'

enum Naming { SAME_NAME, NUMBERED, NO_NAME, BARE_SOURCE }

var _world: EcotoneWorld
var _map: EcotoneTileMap
var _naming := Naming.SAME_NAME
var _units: Array[Node] = []
var _random := RandomNumberGenerator.new()


func _ready() -> void:
	_add_world()


func test_nodes_that_were_built_moved_or_razed_since_the_last_tick_keep_the_saved_hash() -> void:
	for naming: Naming in Naming.values():
		_naming = naming
		for index in 4:
			_add_unit(Vector2i(10 * index, 5))
		_world.step(2)
		_add_unit(HOME)
		_free_unit(_units[0])
		_move(_units[0], AWAY)
		var save := _world.save_to_bytes()
		var saved := _world.get_state_hash()
		var units := _describe_units()
		_start_afresh()
		_world.load_from_bytes(save)
		_add_units(units)
		# Numbered nodes keep the ids that are their paths, so their sources change places.
		if naming != Naming.NUMBERED:
			check_equal(_world.get_state_hash(), saved, str(Naming.find_key(naming)))
		_check_sources()
		_start_afresh()


func test_a_save_of_release_0_1_leaves_no_source_over() -> void:
	var scripted := [[Vector2i(30, 10), "fortress", -1], [Vector2i(30, 10), "fortress", -1]]
	for columns: Array in [[10, 30, 50, 70], [70, 50, 30, 10]]:
		check_equal(_world.load_file("res://tests/released/0.1/source_nodes.ecotone"), OK)
		for column: int in columns:
			_add_unit(Vector2i(column, 10))
			_world.step()
		_check_sources(scripted)
		while _units:
			_free_unit(_units[0])
		_check_sources(scripted)
		check(_world.has_source("keep"))


func test_sources_wait_for_their_nodes_and_a_new_building_leaves_them_alone() -> void:
	_add_unit(Vector2i(3, 3))
	_add_unit(HOME)
	var units := _describe_units()
	var save := _world.save_to_bytes()
	_start_afresh()
	_world.load_from_bytes(save)
	_world.step(50)
	_check_sources(units)
	_add_units([units[0]])
	_add_unit(AWAY)
	_check_sources([units[1]])
	_add_units([units[1]])
	_check_sources()


func test_a_scripts_sources_are_never_taken_over() -> void:
	for naming: Naming in Naming.values():
		_naming = naming
		for id: String in ["", "keep", "iron@20,20", "player/capital", "17"]:
			_world.add_source("fortress", HOME, {"id": id})
		_world.step()
		var scripted := _world.get_sources()
		_world.load_from_bytes(_world.save_to_bytes())
		for _twin in 6:
			_add_unit(HOME)
		_world.step()
		check_equal(_world.get_sources().size(), 11)
		while _units:
			_free_unit(_units[0])
		_world.step()
		check_equal(_world.get_sources(), scripted)
		_start_afresh()


func test_a_named_node_leaves_the_source_of_another_name() -> void:
	_add_unit(HOME).name = "Keep1"
	var units := _describe_units()
	var save := _world.save_to_bytes()
	_start_afresh()
	_world.load_from_bytes(save)
	_add_unit(AWAY).name = "Keep2"
	_check_sources(units)
	check(_world.has_source("../Keep1/Source") and _world.has_source("../Keep2/Source"))


func test_a_node_may_be_moved_to_its_saved_place_some_ticks_after_it_was_added() -> void:
	_naming = Naming.NO_NAME
	_add_unit(HOME)
	var save := _world.save_to_bytes()
	_start_afresh()
	_world.load_from_bytes(save)
	_world.step()
	var unit := _add_unit(Vector2i.ZERO)
	_world.step(3)
	_move(unit, HOME)
	_check_sources()


func test_nodes_that_stand_elsewhere_at_the_load_take_the_saved_sources() -> void:
	for index in 3:
		_add_unit(Vector2i(10 * index, 5))
	var save := _world.save_to_bytes()
	_start_afresh()
	for index in 3:
		_add_unit(Vector2i(10 * index, 40))
	_world.step()
	_world.load_from_bytes(save)
	_check_sources()


func test_a_node_counts_for_more_than_a_move_that_was_queued_in_the_save() -> void:
	var unit := _add_unit(HOME)
	_world.step()
	_move(unit, AWAY)
	var moment := _world.snapshot()
	_move(unit, HOME)
	_world.restore(moment)
	_check_sources()


func test_a_node_that_has_changed_its_kind_keeps_one_source_and_its_id() -> void:
	_naming = Naming.BARE_SOURCE
	var source: EcotoneSource3D = _add_unit(HOME)
	var moment := _world.snapshot()
	var id := source.get_source_id()
	source.kind = "farm"
	_world.step()
	_world.restore(moment)
	_check_sources()
	check_equal(source.get_source_id(), id)


func test_a_save_in_the_midst_of_step_for_leaves_no_source_over() -> void:
	_naming = Naming.NO_NAME
	_add_unit(HOME)
	_add_unit(AWAY)
	check(not _world.step_for(0), "a tick has begun")
	_move(_units[0], Vector2i(3, 3))
	_add_unit(Vector2i(40, 40))
	_add_unit(Vector2i(80, 30))
	var units := _describe_units()
	var save := _world.save_to_bytes()
	_start_afresh()
	_world.load_from_bytes(save)
	_add_units(units)
	_world.step(0)
	_move(_units[0], Vector2i(9, 9))
	_free_unit(_units[3])
	_world.step(2)
	_check_sources()


func test_routes_without_names_keep_the_saved_hash() -> void:
	_naming = Naming.BARE_SOURCE
	var road := Path3D.new()
	road.curve = Curve3D.new()
	road.curve.add_point(Vector3(3, 0, 3))
	road.curve.add_point(Vector3(20, 0, 9))
	add_child(road)
	_add_unit(HOME).set(&"route", road)
	_world.step(2)
	var save := _world.save_to_bytes()
	var saved := _world.get_state_hash()
	_start_afresh()
	_world.load_from_bytes(save)
	_add_unit(HOME).set(&"route", road)
	check_equal(_world.get_state_hash(), saved)


func test_walking_units_come_back_over_several_frames_while_the_world_ticks() -> void:
	_naming = Naming.BARE_SOURCE
	_random.seed = 1
	_world.ticks_per_second = 200.0
	for _unit in 100:
		_add_unit(_random_cell())
	for _frame in 10:
		await _walk()
	var save := _world.save_to_bytes()
	var units := _describe_units()
	_start_afresh()
	_world.ticks_per_second = 200.0
	_world.load_from_bytes(save)
	for first in range(0, 100, 10):
		_add_units(units.slice(first, first + 10))
		await _walk()
	_check_sources()


func test_random_games_in_3d() -> void:
	await _play_random_games()


func test_random_games_in_2d() -> void:
	_map = EcotoneTileMap.new()
	_map.region = Rect2i(0, 0, 1, 1)
	Fixtures.add_layer(self, "name", ["scrub"]).add_child(_map)
	await _play_random_games()


# Each game is saved, played on, and brought back in one of the ways that games have.
func _play_random_games() -> void:
	for game in 120:
		_random.seed = game
		_naming = Naming.values()[game % 4]
		_start_afresh()
		var scripted := [[_random_cell(), "fortress", -1]]
		_world.queue_event({"add": "fortress", "at": scripted[0][0], "id": "keep"})
		for _generation in 2:
			_play(20)
			var units := _describe_units()
			var moment := _world.snapshot()
			var save := _world.save_to_bytes()
			_play(8)
			var load_it := _world.restore.bind(moment)
			if _random.randf() < 0.6:
				if _random.randf() < 0.5:
					_start_afresh()
				load_it = _world.load_from_bytes.bind(save)
			await _bring_back(units, load_it)
			_check_sources(scripted, "game %d" % game)


func _bring_back(units: Array, load_it: Callable) -> void:
	var old := _units.duplicate()
	_units.clear()
	var queued := _random.randf() < 0.15
	var free_old := func() -> void:
		for unit: Node in old:
			unit.call(&"queue_free" if queued else &"free")
	var actions: Array[Callable] = [free_old, load_it]
	for unit: Array in units:
		actions.append(_add_units.bind([unit]))
	for _step in _random.randi() % 5:
		actions.append(_world.step.bind(_random.randi() % 2))
	while actions:
		var action: Callable = actions.pop_at(_random.randi() % actions.size())
		action.call()
	if queued:
		await frames()


func _play(actions: int) -> void:
	for _action in actions:
		var choice := _random.randi() % 7 if _units else 0
		var unit := _units[_random.randi() % _units.size()] if _units else null
		if choice < 3:
			_add_unit(_random_cell(), KINDS[_random.randi() % 2], _random.randi() % 2)
		elif choice < 5:
			_move(unit, _random_cell())
		elif choice == 5:
			_free_unit(unit)
		else:
			_world.step()


func _walk() -> void:
	for unit in _units:
		_move(unit, _world.get_grid().wrap_cell(_cell_of(unit) + Vector2i.RIGHT))
	await frames()


# Few enough cells that units meet.
func _random_cell() -> Vector2i:
	return Vector2i(_random.randi() % 12 * 8, _random.randi() % 6 * 2)


# `others` are the sources that have no node.
func _check_sources(others: Array = [], what := "") -> void:
	_world.step()
	var describe := func(source: Dictionary) -> String: return str([source["at"], source["add"], source["owner"]])
	var found := _world.get_sources().map(describe)
	var expected := (_describe_units() + others).map(func(unit: Array) -> String: return str(unit))
	found.sort()
	expected.sort()
	check_equal(found, expected, "%s: %d sources for %d" % [what, found.size(), expected.size()])
	for unit in _units:
		var id: String = _source_of(unit).call(&"get_source_id")
		check_equal(_world.get_source(id).get("at"), _cell_of(unit), what)


func _add_world() -> void:
	_world = Fixtures.add_world(self)
	_world.recipe = EcotoneRecipe.from_text(WITH_FARMS)
	if _map != null:
		_map.update_now()


func _start_afresh() -> void:
	while _units:
		_free_unit(_units[0])
	_world.free()
	_add_world()


func _add_unit(cell: Vector2i, kind := "fortress", faction := -1) -> Node:
	var source: Node = EcotoneSource3D.new() as Node if _map == null else EcotoneSource2D.new()
	var unit := source
	source.set(&"kind", kind)
	source.set(&"faction", faction)
	if _naming != Naming.BARE_SOURCE:
		unit = ClassDB.instantiate(source.get_class())
		source.name = "Source"
		unit.add_child(source)
	if _naming in [Naming.SAME_NAME, Naming.NUMBERED]:
		unit.name = "Fort"
	var parent: Node = self
	if _naming == Naming.BARE_SOURCE:
		parent = _world
	parent.add_child(unit, _naming == Naming.NUMBERED)
	_move(unit, cell)
	_units.append(unit)
	return unit


func _add_units(units: Array) -> void:
	for unit: Array in units:
		_add_unit.callv(unit)


func _describe_units() -> Array:
	var describe := func(unit: Node) -> Array:
		return [_cell_of(unit), _source_of(unit).get(&"kind"), _source_of(unit).get(&"faction")]
	return _units.map(describe)


func _free_unit(unit: Node) -> void:
	_units.erase(unit)
	unit.free()


func _move(unit: Node, cell: Vector2i) -> void:
	unit.set_meta(&"cell", cell)
	var point := _world.get_grid().position_of(cell)
	if _map != null:
		unit.set(&"position", _map.position_of(cell))
	else:
		unit.set(&"position", Vector3(point.x, 0.0, point.y))


func _cell_of(unit: Node) -> Vector2i:
	return unit.get_meta(&"cell")


func _source_of(unit: Node) -> Node:
	return unit.get_child(0) if unit.get_child_count() > 0 else unit
