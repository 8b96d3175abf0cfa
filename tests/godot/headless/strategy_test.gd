extends EcotoneTest

const MAP := Rect2i(0, 0, 24, 16)
const WEST := Vector2i(6, 8)
const EAST := Vector2i(14, 8)
const PASS := Vector2i(10, 2)

var _world := EcotoneWorld.new()


func _ready() -> void:
	_world.recipe = load("res://tests/recipes/march.toml")
	_world.ticks_per_second = 0.0
	add_child(_world)


func test_a_path_takes_the_pass_until_a_pulse_blocks_it() -> void:
	var path := _world.find_path("infantry", WEST, EAST)
	check(path[0] == WEST and path[-1] == EAST and PASS in path, str(path))
	check_equal(_world.find_path_cost("infantry", WEST, EAST), 2.0 * (path.size() - 1))
	check(_world.find_path("infantry", WEST, EAST, {"occupied": [PASS]}).is_empty())
	check(_world.find_path("infantry", WEST, EAST, {"max_cost": 10}).is_empty())
	check(_world.find_path("infantry", WEST, EAST, {"within": Rect2i(0, 4, 24, 9)}).is_empty())
	_world.pulse("rockfall", PASS)
	_world.step()
	check(_world.find_path("infantry", WEST, EAST).is_empty())
	check_equal(_world.find_path_cost("infantry", WEST, EAST), INF)
	_world.seed = 5
	check_equal(_world.find_path("infantry", WEST, EAST), path)


func test_paths_cost_what_the_engines_astar_finds() -> void:
	_world.overrides = ["movement.infantry.cost=1 + 4 * random(1)"]
	var grid := _world.get_grid()
	var costs := _world.read_values("1 + 4 * random(1)", MAP)
	var graph := AStar2D.new()
	for id in costs.size():
		var cell := _cell(id)
		graph.add_point(id, grid.position_of(cell), costs[id])
		graph.set_point_disabled(id, _world.get_value("ridge", cell) != 0.0)
		for other in grid.get_neighbours(cell):
			if other.y * 24 + other.x < id:
				graph.connect_points(id, other.y * 24 + other.x)
	for goal: int in [23, 200, 383]:
		var expected := 0.0
		for id in graph.get_id_path(0, goal).slice(1):
			expected += costs[id]
		check_near(_world.find_path_cost("infantry", Vector2i.ZERO, _cell(goal)), expected, 0.001)


func test_reach_and_flow_fields_agree_with_paths() -> void:
	var reach := _world.find_reach("infantry", WEST, 4.0)
	check_equal(reach.size(), 19)
	check_equal(reach[WEST + Vector2i(2, 0)], 4.0)
	var field := _world.make_flow_field("infantry", [EAST])
	var cost := _world.find_path_cost("infantry", WEST, EAST)
	check_equal(field.get_cost(WEST), cost)
	check_equal(field.read_costs()[WEST.y * 24 + WEST.x], cost)
	check_equal(field.get_region(), MAP)
	var cell := WEST
	for _step in roundi(cost / 2.0):
		cell = field.get_next(cell)
	check_equal(cell, EAST)
	check_equal(field.get_next(EAST), EAST)


func test_a_flow_field_is_repaired() -> void:
	var finder := _world.get_pathfinder("infantry")
	var field := finder.make_flow_field(_world.get_view(), [EAST], {"max_cost": 20})
	var repaired := finder.repair_flow_field(_world.get_view(), field)
	check(repaired != field)
	check_equal(repaired.read_costs(), field.read_costs())


func test_many_paths_in_one_call() -> void:
	var paths := _world.find_paths("infantry", [WEST, EAST], [EAST, PASS], {"max_cost": 20})
	check_equal(paths, [[], _world.find_path("infantry", EAST, PASS)])
	check(_world.find_paths("infantry", [WEST], []).is_empty())
	check_error("each start needs a goal")


func test_a_path_may_stop_short_or_use_a_players_knowledge() -> void:
	var path := _world.find_path("infantry", WEST, Vector2i(10, 8), {"nearest": true})
	check_equal(path[-1], Vector2i(9, 8))
	check(_world.find_path("infantry", WEST, EAST, {"clearance": 1}).is_empty())
	check_equal(_world.find_path("infantry", WEST, EAST, {"player": 3}).size(), 9)
	_world.reveal(3, [{"at": WEST, "radius": 30, "eye_height": 99}])
	check(PASS in _world.find_path("infantry", WEST, EAST, {"player": 3}))
	_world.reset_fog(3)


func test_turn_paths_and_reach() -> void:
	var next := WEST + Vector2i.LEFT
	var goal := WEST + 3 * Vector2i.LEFT
	var steps := _world.find_turn_path("infantry", WEST, goal, {"moves": 5, "moves_left": 3})
	check_equal(steps.size(), 4)
	check_equal(steps[1], {"cell": next, "turn": 1, "moves_left": 1.0, "cost": 2.0})
	check_equal(steps[3], {"cell": goal, "turn": 2, "moves_left": 1.0, "cost": 6.0})
	check_equal(_world.find_turn_reach("infantry", WEST, 1, {"moves": 3}).size(), 7)
	var options := {"moves": 3, "overspend": true, "zones_of_control": [next]}
	var reach := _world.find_turn_reach("infantry", WEST, 1, options)
	check_equal(reach.size(), 18)
	check_equal(reach[next]["moves_left"], 0.0)
	check(_world.find_turn_path("infantry", WEST, goal, {}).is_empty())
	check_error('needs "moves"')


func test_a_pathfinder_with_its_own_rules_is_shared_by_threads() -> void:
	var rules := _world.get_movements()[0].merged({"blocked": "0"}, true)
	var finder := EcotonePathfinder.from_rules(rules)
	var view := _world.get_view()
	finder.prepare(view)
	var search := func(row: int) -> void:
		check_equal(finder.find_path(view, Vector2i(0, row), Vector2i(20, row)).size(), 21)
	WorkerThreadPool.wait_for_group_task_completion(WorkerThreadPool.add_group_task(search, 16))


func test_the_ridge_hides_what_a_tower_sees() -> void:
	check(not _world.is_in_sight(WEST, EAST))
	check(_world.is_in_sight(WEST, EAST, {"eye_height": 4}))
	check(EAST not in _world.get_field_of_view(WEST, 9.0))
	check(EAST in _world.get_field_of_view(WEST, 9.0, {"eye_height": 4}))


func test_fog_remembers_and_is_saved() -> void:
	var told: Array[int] = []
	_world.fog_changed.connect(func(player: int) -> void: told.append(player))
	_world.reveal(1, [{"at": WEST, "radius": 9}])
	check_equal(_world.get_visibility(1, WEST), EcotoneWorld.Visibility.VISIBLE)
	check_equal(_world.get_visibility(1, EAST), EcotoneWorld.Visibility.UNSEEN)
	_world.set_visible_cells(1, [EAST])
	_world.explore(2, [EAST])
	check_equal(_world.get_visibility(1, WEST), EcotoneWorld.Visibility.EXPLORED)
	check_equal(_world.get_visibility(2, EAST), EcotoneWorld.Visibility.EXPLORED)
	var fog := _world.read_fog(1, MAP)
	check_equal(fog.count(EcotoneWorld.Visibility.VISIBLE), 1)
	var bytes := _world.save_to_bytes()
	_world.reset_fog(1)
	check_equal(_world.read_fog(1, MAP).count(EcotoneWorld.Visibility.UNSEEN), MAP.get_area())
	_world.load_from_bytes(bytes)
	check_equal(_world.read_fog(1, MAP), fog)
	check_equal(told, [1, 1, 2, 1] as Array[int])


func test_fog_shows_at_once_but_a_background_step_waits_for_its_signals() -> void:
	_world.step_async(3)
	OS.delay_msec(50)
	_world.set_visible_cells(0, [WEST])
	check_equal(_world.get_visibility(0, WEST), EcotoneWorld.Visibility.VISIBLE)
	check_equal(_world.get_tick(), 0)
	_world.finish_step()
	check_equal(_world.get_visibility(0, WEST), EcotoneWorld.Visibility.VISIBLE)
	check_equal(_world.get_tick(), 3)


func test_best_cells_resources_and_starts() -> void:
	check_equal(_world.get_best_cells("x", WEST, 3.0), [Vector2i(9, 8)] as Array[Vector2i])
	var options := {"count": 2, "spacing": 5, "where": "ridge", "taken": [Vector2i(10, 15)]}
	var expected: Array[Vector2i] = [Vector2i(10, 10), Vector2i(10, 5)]
	check_equal(_world.get_best_cells_in("y", MAP, options), expected)
	check_equal(_world.get_resources().size(), 3)
	for resource in _world.get_resources():
		var cell: Vector2i = resource["cell"]
		check_equal([resource["kind"], resource["color"], cell.x], ["iron", Color.RED, 10])
		check_equal(resource["data"], {"production": 2})
	var starts := _world.get_fair_starts(2, {"connected_by": "infantry", "spacing": 9})
	var cells: Array[Vector2i] = starts["cells"]
	check(cells.size() == 2 and _world.get_grid().get_distance(cells[0], cells[1]) >= 9.0)
	var failure: String = _world.get_fair_starts(2, {"spacing": 99})["failure"]
	check("no fair starts" in failure, failure)


func test_starts_have_teams_if_the_rules_do() -> void:
	check_equal(_world.get_fair_starts(4, {"teams": 2})["teams"], PackedInt32Array([0, 0, 1, 1]))
	check_equal(_world.get_fair_starts(4)["teams"], PackedInt32Array())


func test_provinces_have_centres_neighbours_and_outlines() -> void:
	var stripes := "2 * floor(x / 6) - 2"
	var provinces := _world.get_provinces(stripes)
	check_equal(provinces.map(func(province: Dictionary) -> int: return province["id"]), [0, 2, 4])
	var middle := provinces[1]
	var centre: Vector2i = middle["centre"]
	var outlines: Array = middle["outlines"]
	check_equal([middle["cells"], middle["neighbours"]], [96, PackedInt32Array([0, 4])])
	check_equal(_world.get_value(stripes, centre), 2.0)
	check_equal([outlines.size(), outlines[0]["owner"], outlines[0]["closed"]], [1, 2, true])
	var points: PackedVector2Array = outlines[0]["points"]
	check(Geometry2D.is_point_in_polygon(_world.get_grid().position_of(centre), points))


func test_maps_are_made_until_one_meets_the_requirements() -> void:
	check_equal(_world.get_tries(), 1)
	_world.overrides = ["world.tries=500", "require.luck='mean(random(1)) > 0.525'"]
	check(_world.get_tries() > 1)
	var lucky := _world.get_state_hash()
	_world.overrides = ["require.too_wide='highest(x) > 99'"]
	check(not _world.generate())
	check_error("'too_wide' failed most often")
	check("'too_wide'" in _world._get_configuration_warnings()[0])
	check_equal(_world.get_state_hash(), lucky, "the old world stays")


func test_mistakes_are_named() -> void:
	check(_world.find_path("infantri", WEST, EAST).is_empty())
	check_error("did you mean 'infantry'")
	check(_world.find_reach("infantry", WEST, 3.0, {"ocupied": []}).is_empty())
	check_error('no key "ocupied"')
	check(not _world.reveal(0, [{"at": WEST}]))
	check_error('needs "radius"')
	check(not _world.explore(-1, [WEST]))
	check_error("player")
	check(_world.get_fair_starts(2, {"connected_by": "ship"}).is_empty())
	check_error("unknown movement 'ship'")
	EcotonePathfinder.new().prepare(_world.get_view())
	check_error("no movement")
	EcotoneFlowField.new().get_next(WEST)
	check_error("empty")


func _cell(id: int) -> Vector2i:
	@warning_ignore("integer_division")
	return Vector2i(id % 24, id / 24)
