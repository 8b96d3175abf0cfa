extends Node
## An autoload that plays the tutorial's game, and checks what the page promises.

var _failed := false


func _ready() -> void:
	_play.call_deferred()


func _play() -> void:
	var main := get_tree().current_scene
	var world: EcotoneWorld = main.get_node("World")
	var terrain: EcotoneTerrain3D = main.get_node("Terrain")
	var fortress: Node3D = main.get_node("Fortress")
	_check(_count(world, "farmland") == 0, "the land starts wild")
	var cell := terrain.cell_at(fortress.position)
	_check(terrain.position_of(cell).distance_to(fortress.position) < 1.5, "the fortress is on the ground")

	await world.ticked
	world.ticks_per_second = 0.0
	world.step(100)
	_check(_count(world, "farmland") >= 20, "fields within ten seconds")
	world.step(120)
	_check(_count(world, "orchard") > 0, "the recipe's own biome")
	_check(world.get_cell_owner("civilization", cell) == 0, "the faction holds the land")
	var counted: int = main.get("fields")
	_check(counted == _count(world, "farmland"), "the script counts the fields")

	var fields := _count(world, "farmland")
	_click_on(terrain.position_of(Vector2i(11, 43)))
	world.step(120)
	_check(world.get_sources().size() == 2, "a click builds a fortress")
	_check(_count(world, "farmland") > fields + 20, "which farms too")

	fortress.free()
	world.step(300)
	_check(world.get_biome(cell) not in ["farmland", "orchard"], "fields go wild without their fortress")
	if not _failed:
		printerr("== the tutorial's game works")
	get_tree().quit(int(_failed))


# Without a window the terrain brings no camera.
func _click_on(point: Vector3) -> void:
	var camera := Camera3D.new()
	add_child(camera)
	camera.look_at_from_position(point + Vector3(0.0, 20.0, 5.0), point)
	var click := InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.pressed = true
	click.position = camera.unproject_position(point)
	get_viewport().push_input(click, true)


func _count(world: EcotoneWorld, biome: String) -> int:
	return world.read_values("is(%s)" % biome, world.get_grid().get_bounds()).count(1.0)


func _check(condition: bool, what: String) -> void:
	if not condition:
		_failed = true
		push_error("check failed: " + what)
