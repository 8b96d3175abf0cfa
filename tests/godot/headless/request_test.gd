extends EcotoneTest
## Paths, flow fields and fog in the background.

const FROM := Vector2i(3, 8)
const TO := Vector2i(20, 8)
const PASS := Vector2i(10, 2)
const MAP := Rect2i(0, 0, 24, 16)

var _world := _make_world()
var _log := []


func _ready() -> void:
	add_child(_world)


func test_each_result_is_that_of_the_plain_call_on_the_world_as_it_was() -> void:
	var starts := [FROM, Vector2i(0, 0)]
	var options := {"occupied": [Vector2i(9, 3)]}
	var path := _world.find_path("infantry", FROM, TO, options)
	var paths := _world.find_paths("infantry", starts, [TO, TO])
	var field := _world.make_flow_field("infantry", [TO])
	var requests: Array[EcotoneRequest] = [
		_world.find_path_async("infantry", FROM, TO, options),
		_world.find_paths_async("infantry", starts, [TO, TO]),
		_world.make_flow_field_async("infantry", [TO]),
	]
	starts.clear()
	options["occupied"] = [PASS]
	_world.add_source("rockfall", PASS)
	_world.step()
	check_equal([requests[0].is_pending(), requests[0].get_result()], [true, []])
	var found: EcotoneFlowField = await requests[2].finished
	check_equal([requests[0].get_result(), requests[1].get_result()], [path, paths])
	check_equal(found.read_costs(), field.read_costs())

	var repaired: EcotoneFlowField = await _world.repair_flow_field_async("infantry", found).finished
	check_equal([repaired.get_cost(FROM), found.get_cost(FROM)], [INF, field.get_cost(FROM)])
	check_equal(repaired.read_costs(), _world.make_flow_field("infantry", [TO]).read_costs())
	check_equal(_world.repair_flow_field("infantry", field).read_costs(), repaired.read_costs())


func test_fog_changes_with_its_result_and_in_the_order_of_the_calls() -> void:
	var viewers := [{"at": FROM, "radius": 3}]
	_world.reveal(1, viewers)
	_world.fog_changed.connect(_log.append)
	var request := _world.reveal_async(0, viewers)
	viewers[0]["at"] = TO
	check_equal(_world.get_visibility(0, FROM), EcotoneWorld.Visibility.UNSEEN)
	check_equal(await request.finished, true)
	check_equal([_world.read_fog(0, MAP), _log], [_world.read_fog(1, MAP), [0]])

	request = _world.reveal_async(0, viewers)
	_world.reveal(0, [{"at": PASS, "radius": 1}])
	check(not request.is_pending())
	await frames(2)
	check_equal(_world.get_visibility(0, TO), EcotoneWorld.Visibility.EXPLORED)
	check_equal(_world.get_visibility(0, PASS), EcotoneWorld.Visibility.VISIBLE)


func test_a_result_comes_at_its_tick_however_the_world_is_stepped() -> void:
	var ways: Array[Callable] = [
		func(world: EcotoneWorld) -> void: check_equal(world.step(9).is_everything(), false),
		func(world: EcotoneWorld) -> void:
			for _tick in 9:
				world.step()
				await frames(),
		func(world: EcotoneWorld) -> void:
			world.step_async(9)
			world.finish_step(),
		func(world: EcotoneWorld) -> void:
			world.step_async(9)
			await until(func() -> bool: return not world.is_stepping()),
		func(world: EcotoneWorld) -> void:
			while world.get_tick() < 9:
				world.step_for(1),
		func(world: EcotoneWorld) -> void:
			world.ticked.connect(func(_tick: int) -> void: world.step(9 - world.get_tick()))
			world.step(3),
	]
	var expected := _make_world()
	expected.queue_event({"tick": 3, "add": "rockfall", "id": "a", "at": PASS})
	expected.step(9)
	for way in ways:
		var world := _make_world()
		add_child(world)
		_log.clear()
		var note := func(_result: Variant, what: String) -> void: _log.append([what, world.get_tick()])
		world.make_flow_field_async("infantry", [TO], {"tick": 7}).finished.connect(note.bind("field"))
		world.reveal_async(0, [{"at": FROM, "radius": 2}], {"tick": 3}).finished.connect(note.bind("fog"))
		var request := world.find_path_async("infantry", FROM, TO, {"tick": 3})
		request.finished.connect(note.bind("path"))
		request.finished.connect(func(_path: Array) -> void: world.add_source("rockfall", PASS, {"id": "a"}))
		await frames(3)
		check_equal(_log, [])
		await way.call(world)
		check_equal(_log, [["fog", 3], ["path", 3], ["field", 7]], str(ways.find(way)))
		check_equal([world.get_tick(), world.get_state_hash()], [9, expected.get_state_hash()], str(ways.find(way)))
	expected.free()


func test_a_listener_that_starts_a_step_makes_no_result_late() -> void:
	_world.reveal_async(0, [{"at": FROM, "radius": 1}])
	var note := func(_result: Variant) -> void: _log.append(_world.get_tick())
	_world.reveal_async(0, [{"at": TO, "radius": 1}], {"tick": 1}).finished.connect(note)
	var hurry := func(_tick: int) -> void:
		_world.step_async()
		_world.get_state_hash()
	_world.ticked.connect(hurry, CONNECT_ONE_SHOT)
	_world.step()
	await frames(3)
	check_equal([_log, _world.get_tick()], [[1], 2])
	check_equal(_world.get_visibility(0, FROM), EcotoneWorld.Visibility.EXPLORED)


func test_a_step_that_stops_for_a_result_adds_its_listeners_ticks_and_ends_at_a_restore() -> void:
	var start := _world.snapshot()
	var endings := {_world.step.bind(1): 6, _world.step_async.bind(1): 6, _world.restore.bind(start): 0}
	for listener: Callable in endings:
		for method: String in ["step", "step_async"]:
			_world.restore(start)
			_world.find_path_async("infantry", FROM, TO, {"tick": 2}).finished.connect(listener.unbind(1))
			_world.call(method, 5)
			_world.finish_step()
			check_equal(_world.get_tick(), endings[listener], method)


func test_a_clock_that_runs_many_ticks_at_once_stops_for_a_result() -> void:
	for tick: int in [5, 6, 41]:
		var request := _world.find_path_async("infantry", FROM, TO, {"tick": tick})
		request.finished.connect(func(_path: Array) -> void: _log.append(_world.get_tick()))
	_world.ticks_per_second = 5000.0
	await until(func() -> bool: return _log.size() == 3)
	check_equal(_log, [5, 6, 41])


func test_a_cancelled_request_ends_with_no_answer() -> void:
	var start := _world.snapshot()
	var endings: Array[Callable] = [
		func(request: EcotoneRequest) -> void: request.cancel(),
		func(_request: EcotoneRequest) -> void: _world.restore(start),
		func(_request: EcotoneRequest) -> void: _world.seed = 77,
		func(_request: EcotoneRequest) -> void: _world.load_from_bytes(_world.save_to_bytes()),
		func(_request: EcotoneRequest) -> void: _world.free(),
	]
	for ending in endings:
		var request := _world.reveal_async(0, [{"at": FROM, "radius": 2}])
		_log.clear()
		_wait_for(request)
		ending.call(request)
		await frames(3)
		check_equal([request.is_pending(), request.is_cancelled(), _log], [false, true, [false]], str(endings.find(ending)))
		if is_instance_valid(_world):
			check_equal(_world.get_visibility(0, FROM), EcotoneWorld.Visibility.UNSEEN)


func test_bad_requests_say_why() -> void:
	_world.step(4)
	for tick: Variant in [4, -1, 6.5, "soon"]:
		var path: Array[Vector2i] = await _world.find_path_async("infantry", FROM, TO, {"tick": tick}).finished
		check(path.is_empty())
		check_error("tick must be a whole number from 5")
	_world.step_async(3)
	check(not _world.reveal_async(0, [], {"tick": 6}).is_pending())
	check_error("from 7")
	check(not _world.reveal_async(0, [], {"tik": 9}).is_pending())
	check_error("tik")
	check(await _world.make_flow_field_async("cavalry", [TO]).finished == null)
	check_error("cavalry")
	check_equal(await _world.reveal_async(0, [{"at": FROM}]).finished, false)
	check_error("radius")


func _wait_for(request: EcotoneRequest) -> void:
	_log.append(await request.finished)


static func _make_world() -> EcotoneWorld:
	var world := EcotoneWorld.new()
	world.recipe = preload("../recipes/march.toml")
	world.ticks_per_second = 0.0
	return world
