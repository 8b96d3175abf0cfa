extends EcotoneTest
## Runs the recipe and script of docs/cell-state.md, and checks what the page says about them.

var _world := EcotoneWorld.new()
var _mines: Node
var _cell: Vector2i


func _ready() -> void:
	var script := GDScript.new()
	script.source_code = _sample("mines.gd")
	check_equal(script.reload(), OK)
	_world.name = "World"
	_world.ticks_per_second = 0
	_world.recipe = EcotoneRecipe.from_text(_sample("mining.toml"))
	_mines = script.new()
	_mines.add_child(_world)
	add_child(_mines)
	_cell = _world.get_best_cells_in("ore", _map())[0]


func test_a_mine_runs_out_and_becomes_a_quarry() -> void:
	var before := _world.get_view()
	check_equal(_mines.call("mine", _cell, 70.0), 70.0)
	check_equal(_world.get_biome(_cell), "plateau")
	check_equal(_mines.call("mine", _cell, 70.0), 30.0)
	check_equal(_world.get_biome(_cell), "quarry")
	check_equal(_world.get_tick(), 0)
	var stale: Array = _world.get_view().get_stale_since(before, "ore")
	check_equal(stale.size(), 1)


func test_a_building_blocks_carts_until_it_is_demolished() -> void:
	var neighbour := _cell + Vector2i.RIGHT
	_mines.call("build", _cell, 42)
	check(_world.find_path("cart", neighbour, _cell).is_empty())
	_mines.call("demolish", _cell)
	check_equal(_mines.call("building_at", _cell), 0)
	check_equal(_world.find_path("cart", neighbour, _cell).size(), 2)


func test_an_edit_waits_for_the_next_step() -> void:
	_world.edit("building", _cell, 42)
	check_equal(_mines.call("building_at", _cell), 0)
	_world.step(0)
	check_equal(_mines.call("building_at", _cell), 42)


func test_ids_are_exact_up_to_the_stated_limit_and_survive_ticks_and_saves() -> void:
	for id: int in [1, 16_777_215, 16_777_216, 3]:
		_mines.call("build", _cell, id)
		_world.step(2)
		check_equal(_world.load_from_bytes(_world.save_to_bytes()), OK)
		check_equal(_mines.call("building_at", _cell), id)
	_mines.call("build", _cell, 16_777_217)
	check_equal(_mines.call("building_at", _cell), 16_777_216)


func _map() -> Rect2i:
	return Rect2i(Vector2i.ZERO, _world.get_grid().get_size())


func _sample(file: String) -> String:
	var page := FileAccess.get_file_as_string("res://docs/cell-state.md")
	return page.get_slice(" %s\n" % file, 1).get_slice("```", 0)
