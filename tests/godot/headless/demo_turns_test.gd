extends EcotoneTest
## Plays the 2D demo with the keys and the mouse. It finds its tiles by formula, so any map will do.

const UserInput := preload("../harness/user_input.gd")
const Turns := preload("res://demo/turns/turns.gd")
const Game := preload("res://demo/turns/game.gd")
const Rules := preload("res://demo/turns/rules.gd")
const FREE_LAND := "settled_land and owner(civilization) < 0"

var _scene: Turns = (load("res://demo/turns/turns.tscn") as PackedScene).instantiate()
var _world: EcotoneWorld
var _game: Game
var _home: Vector2i
var _refusals := PackedStringArray()
var _window_size: Vector2i


func _ready() -> void:
	_window_size = get_window().size
	get_window().size = Vector2i(1280, 720)
	add_child(_scene)
	_world = _scene.world
	_game = _scene.game
	_home = _game.settler.cell
	_game.refused.connect(func(reason: String) -> void: _refusals.append(reason))


func _exit_tree() -> void:
	get_window().size = _window_size


func test_a_city_earns_the_gold_that_buys_a_tile() -> void:
	# The rivals' cities have changed the land since the starts were chosen.
	var untouched := EcotoneWorld.new()
	untouched.preset = "empire"
	untouched.overrides = _world.overrides
	untouched.seed = _world.seed
	var starts: Array[Vector2i] = untouched.get_fair_starts(Game.PLAYERS)["cells"]
	untouched.free()
	check(_home in starts)
	check(not starts.all(_game.has_seen), "a rival is under fog")
	_order(KEY_2, _home)
	check_equal(_world.get_cell_class("improvement", _home), "city")
	check_equal(_world.get_sources_near(_home, 0.0)[0]["add"], "city")
	check_equal(_world.get_territory("civilization", 0).size(), 7)
	check_equal([_game.stock["food"], _game.settler.moves], [0, 0.0])
	check_equal(_member_shown("improvement", _home), "city")

	var ring := _world.get_grid().get_ring(_home, 2)
	_order(KEY_7, _world.get_grid().get_ring(_home, 3)[0])
	_check_refused("next to your land")
	_order(KEY_7, ring[0])
	check(_world.is_claimed("civilization", ring[0]))
	check_equal([_world.get_cell_owner("civilization", ring[0]), _game.stock["gold"]], [0, 3])
	_order(KEY_7, ring[1])
	_check_refused("takes 12 gold")
	check_equal(_world.get_cell_owner("civilization", ring[1]), EcotoneWorld.NOBODY)
	var income := _game.get_income()["gold"]
	for _turn in 5:
		_press(KEY_SPACE)
	check_equal(_game.stock["gold"], 3 + 5 * income)
	_order(KEY_7, ring[1])
	check_equal(_world.get_territory("civilization", 0).size(), 9)


func test_a_road_costs_production_and_makes_steps_cheap() -> void:
	var goal := _nearest("settled_land and distance_to(not settled_land, 2) == 2", [_home])
	_walk_to(goal)
	var next := _world.get_grid().get_neighbours(goal)[0]
	check(_world.find_path_cost("infantry", next, goal) >= 1.0)
	_order(KEY_3, next)
	_wait_until_at(next)
	var roads := _world.get_edges("road", Rect2i(goal, Vector2i.ONE).grow(1))
	check(not roads.is_empty())
	check_equal(_game.stock["production"], 20 - 3 * roads.size())
	check_equal(_world.find_path_cost("infantry", next, goal), 0.5 * roads.size())
	_game.stock["production"] = 0
	_order(KEY_3, goal)
	_check_refused("takes 3 production")


func test_a_chopped_forest_gives_production_once() -> void:
	var forest := _nearest("is(feature, forest) and " + FREE_LAND)
	_walk_to(forest)
	check_equal(_member_shown("feature", forest), "forest")
	_order(KEY_4, forest)
	check_equal(_world.get_cell_class("feature", forest), "none")
	check_equal(_member_shown("feature", forest), "none")
	_press(KEY_SPACE)
	_order(KEY_4, forest)
	_check_refused("no forest")
	check_equal(_game.stock["production"], 20 + Rules.TIMBER)


func test_farms_and_mines_raise_the_income() -> void:
	var sites := {"farm": "open_flat and not is(snow)", "mine": "hills and settled_land and is(feature, none)"}
	var beside_both := "distance_to({farm}, 2) == 1 and distance_to({mine}, 2) == 1".format(sites)
	var city := _nearest(Rules.where_allowed("city") + " and " + beside_both)
	_walk_to(city)
	_order(KEY_2, city)
	for work: Array in [["farm", KEY_5, "food"], ["mine", KEY_6, "production"]]:
		var key: Key = work[1]
		var cell := _nearest("%s and owner(civilization) == 0 and is(improvement, none)" % sites[work[0]])
		var before := _game.get_income()[work[2]]
		_game.stock["production"] = 20
		_order(key, cell)
		_wait_until_at(cell)
		_press(KEY_SPACE)
		check_equal(_world.get_cell_class("improvement", cell), work[0], "the order lasts over turns")
		check(_game.get_income()[work[2]] > before)


func test_the_card_describes_only_tiles_that_have_been_seen() -> void:
	var motion := InputEventMouseMotion.new()
	motion.position = get_viewport().get_visible_rect().get_center()
	get_viewport().push_input(motion, true)
	await frames(2)
	var texts := _scene.hud.card.find_children("", "Label", true, false).map(
		func(label: Label) -> String: return label.text.strip_edges())
	check(_scene.hud.card.visible and _world.get_biome(_home).capitalize() in texts, str(texts))
	check("%d food" % _game.yields.of(_world.get_view(), [_home])["food"] in texts, str(texts))
	_scene.map.look_at_cell(_home + Vector2i(20, 0))
	await frames(2)
	check(not _scene.hud.card.visible)


func test_embarking_and_landing_end_the_turn() -> void:
	var water := _nearest("is(coast) and distance_to(settled_land, 2) == 1")
	var way := _world.find_path("infantry", _home, water)
	_walk_to(way[-2])
	for cell: Vector2i in [water, way[-2]]:
		_order(KEY_1, cell)
		check_equal([_game.settler.cell, _game.settler.moves], [cell, 0.0])
		await until(func() -> bool: return _scene.token.is_boat == (cell == water), "a boat on water only", 20.0)
		_press(KEY_SPACE)


func test_rivals_spread_under_the_fog() -> void:
	for _turn in Game.TURNS_PER_RIVAL_CITY:
		_press(KEY_SPACE)
	check(_world.get_sources().size() > Game.PLAYERS - 1)
	var map := _world.get_grid().get_bounds()
	check(_world.get_edges("road", map).size() > _game.get_known().get_edges("road", map).size())
	_press(KEY_N)
	check_equal([_game.turn, _world.get_sources().size()], [1, Game.PLAYERS - 1], "a new game")


func test_the_map_goes_on_past_its_border() -> void:
	var width := _world.get_grid().get_size().x
	var here := _scene.map.position_of(_home)
	var around := width * (_scene.map.position_of(_home + Vector2i.RIGHT) - here)
	_scene.map.pan(-around * _scene.map.camera.zoom)
	await frames(2)
	check(_scene.token.position.is_equal_approx(here - around), "the settler is here too")
	UserInput.click(get_viewport(), get_viewport().get_visible_rect().get_center())
	check_equal(_world.get_cell_class("improvement", _home), "city")
	check_equal(_member_shown("improvement", _home), "city")


func test_the_minimap_moves_the_camera_and_gives_no_order() -> void:
	var minimap := _scene.hud.minimap
	await until(minimap.is_settled)
	var far := _world.get_grid().wrap_cell(_home + Vector2i(30, 0))
	UserInput.click(get_viewport(), minimap.global_position + minimap.position_of(far))
	await frames(2)
	check_equal(_scene.map.cell_under(get_viewport().get_visible_rect().get_center()), far)
	check_equal([_game.settler.order, _refusals], ["", PackedStringArray()])


# The cell nearest to the settler where a formula holds.
func _nearest(formula: String, taken: Array[Vector2i] = []) -> Vector2i:
	return _world.get_best_cells("1", _game.settler.cell, 40.0, {"where": formula, "taken": taken})[0]


# The settler then has all its moves.
func _walk_to(cell: Vector2i) -> void:
	_order(KEY_1, cell)
	_wait_until_at(cell)
	_press(KEY_SPACE)


func _wait_until_at(cell: Vector2i) -> void:
	while _game.settler.cell != cell and _game.turn < 60:
		_press(KEY_SPACE)
	check_equal(_game.settler.cell, cell, str(_refusals))


func _order(key: Key, cell: Vector2i) -> void:
	_press(key)
	_scene.map.look_at_cell(cell)
	UserInput.click(get_viewport(), _scene.get_canvas_transform() * _scene.map.position_of(cell))


func _press(key: Key) -> void:
	UserInput.press(get_viewport(), key)


func _check_refused(reason: String) -> void:
	check(_refusals.size() == 1 and reason in _refusals[0], str(_refusals))
	_refusals.clear()


# What the terrain draws on the copy of the cell that is on the screen.
func _member_shown(cell_class: String, cell: Vector2i) -> String:
	var terrain := _scene.map.terrain
	return terrain.get_drawn_view().get_cell_class(cell_class, terrain.cell_at(_scene.map.position_of(cell)))
