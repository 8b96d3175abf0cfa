extends EcotoneTest
## Without threads, background work takes a part of each frame, and gives what the plain calls give.

const FORTRESS: Array[Dictionary] = [{"add": "fortress", "at": Vector2i(30, 30)}]


func test_a_long_step_leaves_frames_between_and_ends_on_the_same_hash() -> void:
	var world := _busy_world()
	var twin := EcotoneWorld.from_snapshot(world.snapshot())
	world.step_async(200)
	check(await _frames_while(world.is_stepping) > 2, "it takes several frames")
	twin.step(200)
	check_equal(world.get_state_hash(), twin.get_state_hash())
	twin.free()


func test_an_event_after_a_step_has_started_waits_for_the_next() -> void:
	var world := _busy_world()
	world.step(0)
	world.step_async()
	var count := world.get_sources().size()
	world.queue_event(FORTRESS[0])
	world.finish_step()
	check_equal(world.get_sources().size(), count)
	world.step()
	check_equal(world.get_sources().size(), count + 1)


func test_a_forecast_leaves_frames_between_and_equals_the_plain_one() -> void:
	var world := _busy_world()
	var results: Array[EcotoneForecast] = []
	world.forecast_ready.connect(results.append)
	world.forecast_async(FORTRESS, 100)
	check(await _frames_while(world.is_forecasting) > 2, "it takes several frames")
	var plain := world.forecast(FORTRESS, 100)
	check_equal(results[0].get_future().get_state_hash(), plain.get_future().get_state_hash())
	check_equal(results[0].get_effects().get_biome_cells(), plain.get_effects().get_biome_cells())


func test_polling_a_forecaster_in_a_loop_ends() -> void:
	var forecaster := EcotoneForecaster.new()
	forecaster.start(_busy_world().snapshot(), FORTRESS, 5)
	var result: EcotoneForecast
	while forecaster.is_busy():
		result = forecaster.poll()
	check_equal(result.get_future().get_tick(), 5)


func test_many_requests_come_in_order_over_several_frames() -> void:
	var world := _busy_world()
	var order: Array[int] = []
	var last: EcotoneRequest
	for index in 40:
		last = world.make_flow_field_async("infantry", [Vector2i(10 + index, 40)], {"nearest": true})
		last.finished.connect(func(_field: Variant) -> void: order.append(index))
	check(await _frames_while(last.is_pending) > 2, "they take several frames")
	check_equal(order, range(40))


func test_terrains_and_a_minimap_are_built_over_several_frames() -> void:
	var world := _busy_world()
	var terrain := EcotoneTerrain3D.new()
	var terrain_2d := EcotoneTerrain2D.new()
	var minimap := EcotoneMinimap.new()
	minimap.size = Vector2(512, 512)
	for node: Node in [terrain, terrain_2d, minimap]:
		world.add_child(node)
		check(await _frames_while(func() -> bool: return not node.call("is_settled")) > 2, str(node))
	check_equal(terrain.get_statistics()["pieces"] > 0, true)
	check_equal(terrain_2d.get_statistics()["pieces"] > 0, true)
	check(minimap.get_texture() != null)


func _busy_world() -> EcotoneWorld:
	var world := EcotoneWorld.new()
	world.size = Vector2i(160, 160)
	world.ticks_per_second = 0.0
	# Without threads this must make no difference.
	world.threads = 4
	add_child(world)
	for index in 16:
		world.add_source("fortress", Vector2i(index * 10, 20 + index * 37 % 120))
	return world


func _frames_while(condition: Callable) -> int:
	var first := Engine.get_process_frames()
	await until(func() -> bool: return not condition.call())
	return Engine.get_process_frames() - first
