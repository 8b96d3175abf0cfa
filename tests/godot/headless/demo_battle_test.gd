extends EcotoneTest
## Plays the demo's battle, faster than the clock.

const UserInput := preload("../harness/user_input.gd")
const Battle := preload("res://demo/battle/battle.gd")

var _battle: Battle = (load("res://demo/battle/battle.tscn") as PackedScene).instantiate()


func test_the_armies_meet_and_change_the_land_and_keep_to_its_rules() -> void:
	add_child(_battle)
	var world := _battle.world
	var terrain := _battle.terrain
	var soldiers := _battle.soldiers
	world.ticks_per_second = 0.0
	_battle.set_process(false)
	await until(func() -> bool: return _battle.armies[0].field != null and _battle.armies[1].field != null)
	check_equal(world.get_grid().get_size(), Vector2i(256, 256))
	var camps := soldiers.cells.duplicate()
	for _tick in 150:
		_battle._process(0.05)
		_battle._process(0.05)
		world.step()
		await frames()
	check_equal(terrain.cells_at(soldiers.places), Array(Array(soldiers.places).map(terrain.cell_at), TYPE_VECTOR2I, "", null))
	check(soldiers.fallen[0] > 0 and soldiers.fallen[1] > 0, str(soldiers.fallen))
	for cell in soldiers.cells:
		check(world.get_value("land and not is(rock) and not is(forest)", cell) == 1.0, str(cell))
	var map := world.get_grid().get_bounds()
	check(world.get_edges("wall", map).size() > 50)
	check(world.read_values("water_level > 0", map).count(1.0) > 20, "the dam holds water")
	check(world.read_values("worn", map).count(1.0) > 100)
	check(_battle.front.ford not in camps)
	check_equal(world.get_visibility(0, _battle.front.ford), EcotoneWorld.Visibility.VISIBLE)

	var pixel := get_viewport().get_visible_rect().size / 2.0
	UserInput.press(get_viewport(), KEY_1)
	_battle.rig.clicked.emit(pixel)
	var goal: Vector2i = terrain.pick_screen(pixel)["cell"]
	await until(func() -> bool: return _battle.armies[0].field.get_cost(goal) == 0.0, "the new order")
