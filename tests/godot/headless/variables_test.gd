extends EcotoneTest

const Fixtures := preload("../harness/fixtures.gd")
const MAP := Fixtures.MAP
const HOME := Fixtures.HOME
const RECIPE := """extends = "%s"
[variables]
flood = 0
season = { value = "tick / 4", every = 4 }
[biome.marsh]
when = "moisture + flood > wet_above"
[scatter.hut]
density = "0.5 * flood"
[surface]
water_level = "flood"
""" % Fixtures.PLAIN
const INFINITE := ["world.size=infinite", "world.wrap=none"]

var _world: EcotoneWorld
var _signals := []


func _ready() -> void:
	_world = Fixtures.add_world(self)
	_world.recipe = EcotoneRecipe.from_text(RECIPE)
	_world.generate()
	_world.regenerated.connect(func() -> void: _signals.append("regenerated"))
	_world.variable_changed.connect(
		func(variable: String, from: float, to: float) -> void: _signals.append([variable, from, to])
	)


func test_variables_are_set_driven_and_announced() -> void:
	var start := _world.snapshot()
	check(_world.set_variable("flood", 0.5))
	check_equal(_world.get_variable("flood"), 0.0, "it is an event")
	_world.step(0)
	_world.step(3)
	check_equal(_signals, [["flood", 0.0, 0.5]])
	_world.step_async(6)
	await _world.ticked
	check_equal(_world.get_variables(), {"flood": 0.5, "season": 2.0})
	check_equal(_world.explain(HOME)["variables"], _world.get_variables())
	_world.restore(start)
	check_equal(_signals.slice(1), [["season", 0.0, 2.0], ["flood", 0.5, 0.0], ["season", 2.0, 0.0]])


func test_a_listener_may_set_a_variable() -> void:
	var again := func(_variable: String, _from: float, _to: float) -> void:
		_world.set_variable("flood", 1.0)
		_world.step(0)
	_world.variable_changed.connect(again, CONNECT_ONE_SHOT)
	_world.set_variable("flood", 0.5)
	_world.step(4)
	check_equal(_signals, [["flood", 0.0, 0.5], ["season", 0.0, 1.0], ["flood", 0.5, 1.0]])


func test_mistakes_are_refused() -> void:
	check(not _world.set_variable("flod", 1.0))
	check_error("did you mean 'flood'")
	check(not _world.set_variable("season", 1.0))
	check_error("season")
	check(not _world.set_variable("flood", NAN))
	check_error("amount")
	check_equal(_world.get_variable("flod"), 0.0)
	check_error("did you mean 'flood'")
	check(not _world.step().is_stale_everywhere("biome"))
	check_error("is not one of biomes")


func test_the_cells_that_a_variable_turns_reach_the_signals() -> void:
	var copy := {}
	for cell in Fixtures.cells_of(MAP):
		copy[cell] = _world.get_biome(cell)
	var before := copy.duplicate()
	_world.biome_changed.connect(func(cell: Vector2i, _from: String, to: String) -> void: copy[cell] = to)
	_world.set_variable("flood", 0.5)
	var changes := _world.step(0)
	check(copy != before and not changes.is_stale_everywhere())
	check(Fixtures.cells_of(MAP).all(func(cell: Vector2i) -> bool: return copy[cell] == _world.get_biome(cell)))
	check_equal(changes.get_stale_water(), [Rect2i(0, 0, 64, 48), Rect2i(64, 0, 32, 48)] as Array[Rect2i])


func test_a_patch_lists_a_variable_that_it_would_lose() -> void:
	_world.set_variable("flood", 0.5)
	_world.step(0)
	var plain: EcotoneRecipe = load(Fixtures.PLAIN)
	var losses: Array = _world.preview_patch(plain)["losses"]
	check_equal(losses.map(func(loss: Dictionary) -> Array: return [loss["kind"], loss["name"]]), [["variables", "flood"]])


func test_tile_maps_follow_a_variable() -> void:
	for overrides: Array in [[], INFINITE]:
		_world.overrides = overrides
		var region := Rect2i(5, 3, 40, 20) if overrides.is_empty() else Rect2i(-1000010, 50, 40, 20)
		var ground := _add_map(EcotoneTileMap.Content.BIOMES, region)
		var scatter := _add_map(EcotoneTileMap.Content.SCATTER, region)
		ground.layer.set_cell(region.position - Vector2i.ONE, 0, Vector2i.ZERO)
		_signals.clear()
		for flood: float in [0.5, 0.0]:
			_world.set_variable("flood", flood)
			check_equal(_world.step(0).is_stale_everywhere("biomes"), not overrides.is_empty())
			check(not _shows_biomes(ground), "the work waits for the frames")
			await until(_shows_biomes.bind(ground))
			scatter.update_now()
			check_equal(scatter.layer.get_used_cells().is_empty(), flood == 0.0)
		check("regenerated" not in _signals)
		check_equal(ground.layer.get_used_cells().size(), region.get_area() + 1, "other tiles stay")
		ground.layer.free()
		scatter.layer.free()


func test_a_flight_leaves_no_backlog_of_stale_tiles() -> void:
	_world.overrides = INFINITE
	var map := _add_map(EcotoneTileMap.Content.BIOMES, Rect2i(0, 0, 32, 32))
	for leg in 50:
		map.region.position += Vector2i(3, 1)
		_world.set_variable("flood", 0.01 * (leg + 1))
		_world.step(0)
		check(map._painter._stale_blocks.size() <= 9)
	map.update_now()
	check(_shows_biomes(map))
	check_equal(map.layer.get_used_rect(), map.region)


func _add_map(content: EcotoneTileMap.Content, region: Rect2i) -> EcotoneTileMap:
	var map := EcotoneTileMap.new()
	map.content = content
	map.region = region
	map.layer = Fixtures.add_layer(self, "name", ["scrub", "marsh", "farmland", "hut"])
	map.layer.add_child(map)
	return map


func _shows_biomes(map: EcotoneTileMap) -> bool:
	var is_right := func(cell: Vector2i) -> bool: return Fixtures.tile_name(map.layer, cell) == _world.get_biome(cell)
	return Fixtures.cells_of(map.region).all(is_right)
