extends EcotoneTest

const Fixtures := preload("../harness/fixtures.gd")
const HOME := Fixtures.HOME
const AWAY := Vector2i(70, 30)
# Its layer takes millions of ticks to come to rest.
const SLOW := ["influence.civilization.rise=0.000001"]
const FOREVER := 1 << 40

var _world: EcotoneWorld
var _results: Array[EcotoneForecast] = []


func _ready() -> void:
	_world = Fixtures.add_world(self)
	_world.forecast_ready.connect(func(result: EcotoneForecast) -> void: _results.append(result))


func test_a_forecast_comes_true_and_leaves_the_world_alone() -> void:
	_world.add_source("fortress", AWAY)
	var before := _world.get_state_hash()
	var result := _world.forecast(_build(HOME), 6)
	check_equal(_world.get_state_hash(), before)
	var effects := result.get_effects().get_biome_cells()
	check(HOME in effects and AWAY not in effects, "the effects are the event's alone")
	check_equal(result.get_baseline().get_biome(AWAY), "farmland")
	check_equal(result.get_gained_cells("is(farmland)"), effects)
	check_equal(result.get_lost_cells("not is(farmland)", Rect2i(HOME, Vector2i.ONE)), [HOME] as Array[Vector2i])
	check(result.get_lost_cells("is(farmland)").is_empty())
	check_equal(_world.forecast([{"pin": "farmland", "at": HOME}], 0).get_future().get_biome(HOME), "farmland")
	check_equal(result.get_ticks(), 6)
	check_equal(result.get_events()[0]["at"], HOME)

	_world.queue_event(_build(HOME)[0])
	check_equal(result.get_changes().get_biome_cells(), _world.step(6).get_biome_cells())
	check_equal(result.get_future().get_state_hash(), _world.get_state_hash())


func test_the_baseline_follows_the_world() -> void:
	check(AWAY in _world.forecast(_build(AWAY), 6).get_effects().get_biome_cells())
	_world.add_source("fortress", AWAY)
	check(_world.forecast(_build(AWAY), 6).get_effects().get_biome_cells().is_empty())
	check_equal(_world.forecast([], 7).get_baseline().get_tick(), 7)
	_world.explore(0, [HOME])
	check_equal(_world.forecast([], 7).get_future().get_visibility(0, HOME), EcotoneWorld.Visibility.EXPLORED)


func test_mistakes_are_refused_at_once() -> void:
	var mistakes: Dictionary[String, Array] = {
		"did you mean 'fortress'": [{"add": "fortres", "at": HOME}],
		"no source with the id 'keep'": [{"remove": "keep"}],
		'take no "tick"': [{"tick": 3, "add": "fortress", "at": HOME}],
		"Dictionary": ["fortress"],
	}
	for cause in mistakes:
		check(_world.forecast(mistakes[cause]) == null)
		check_error(cause)
		check(not _world.forecast_async(mistakes[cause]))
		check_error(cause)
	check(not _world.forecast_async([], -1))
	check_error("out of range")
	check(not _world.is_forecasting())
	check(EcotoneForecast.new().get_future() == null)
	check_error("this forecast is empty")


func test_a_newer_request_supersedes_an_older_one() -> void:
	_world.overrides = SLOW
	check(_world.forecast_async(_build(AWAY), FOREVER))
	await frames(2)
	for x in 20:
		_world.forecast_async(_build(HOME + Vector2i(x, 0)), 6)
	await until(func() -> bool: return not _world.is_forecasting())
	check_equal(_results.size(), 1)
	var expected := _world.forecast(_build(HOME + Vector2i(19, 0)), 6)
	check_equal(_results[0].get_future().get_state_hash(), expected.get_future().get_state_hash())


func test_asking_again_at_every_frame_still_gets_answers() -> void:
	_world.overrides = SLOW
	var ask := func() -> bool:
		_world.step()
		_world.forecast_async(_build(HOME), 300)
		return _results.size() >= 2
	await until(ask)
	await until(func() -> bool: return not _world.is_forecasting())
	check_equal(_results[-1].get_future().get_tick(), _world.get_tick() + 300, "the last is the newest")


func test_a_request_does_not_wait_for_a_step() -> void:
	_world.overrides = SLOW
	_world.add_source("fortress", AWAY)
	_world.step_async(FOREVER)
	_world.forecast_async(_build(HOME), 2)
	await _world.forecast_ready
	check(_world.is_stepping())


func test_a_cancelled_forecast_sends_no_signal() -> void:
	var moment := _world.snapshot()
	var ways: Array[Callable] = [
		_world.cancel_forecast,
		_world.generate,
		_world.restore.bind(moment),
		_world.set_param.bind("wet_above", 0.2),
		_world.set.bind("seed", 99),
	]
	for cancel in ways:
		_world.forecast_async(_build(HOME), 2)
		OS.delay_msec(20)
		cancel.call()
		await frames(2)
		check(_results.is_empty() and not _world.is_forecasting(), str(cancel))


func test_a_world_may_be_freed_while_it_forecasts() -> void:
	_world.overrides = SLOW
	_world.forecast_async(_build(HOME), 2)
	var result: EcotoneForecast = await _world.forecast_ready
	_world.forecast_async(_build(HOME), FOREVER)
	await frames(2)
	_world.free()
	await frames(2)
	check_equal(result.get_future().get_tick(), 2)


func test_a_forecaster_serves_other_threads() -> void:
	var forecaster := EcotoneForecaster.new()
	var view := _world.snapshot()
	var counts: Array[int] = [0, 0, 0, 0]
	var count := func(index: int) -> void:
		var result := forecaster.forecast(view, _build(HOME + Vector2i(10 * index, 0)), 6)
		counts[index] = result.get_effects().get_biome_cells().size()
	WorkerThreadPool.wait_for_group_task_completion(WorkerThreadPool.add_group_task(count, 4))
	check_equal(counts, [37, 37, 37, 37] as Array[int], "the hexes within a radius of 3")


func _build(cell: Vector2i) -> Array[Dictionary]:
	return [{"add": "fortress", "at": cell}]
