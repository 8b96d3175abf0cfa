extends EcotoneTest

const Fixtures := preload("../harness/fixtures.gd")
const HOME := Fixtures.HOME

var _world: EcotoneWorld
var _terrain := EcotoneTerrain2D.new()


func _ready() -> void:
	_world = Fixtures.add_world(self)
	add_child(_terrain)


func test_cells_and_positions_agree_with_the_grid() -> void:
	_terrain.cell_size = 10.0
	_terrain.transform = Transform2D(0.5, Vector2(2.0, 1.0), 0.0, Vector2(30.0, -70.0))
	for shape: String in ["hex", "hex-flat", "square"]:
		_world.overrides = ["world.grid=" + shape]
		var grid := _world.get_grid()
		for cell in grid.get_range(Vector2i(1, 5), 3):
			var point := _terrain.to_global(10.0 * grid.position_of(cell))
			check(_terrain.position_of(cell).distance_to(point) < 0.01 and _terrain.cell_at(point) == cell, shape)
			check((_terrain.get_map_transform() * grid.position_of(cell)).distance_to(point) < 0.01)
		var beyond := _terrain.position_of(HOME + Vector2i(-192, 0))
		check_equal(_terrain.cell_at(beyond), HOME)
		check(_terrain.nearest_copy(_terrain.position_of(HOME), beyond + Vector2(90.0, 900.0)).distance_to(beyond) < 0.01)
	_terrain.centered = true
	check_equal(_terrain.cell_at(_terrain.position), Vector2i(48, 24))
	check_equal(_terrain.cell_at(Vector2(NAN, 0.0)), Vector2i.MIN)
	check_error("no cell lies")


func test_source_nodes_find_their_cells() -> void:
	var source := EcotoneSource2D.new()
	source.position = _terrain.position_of(HOME)
	add_child(source)
	_world.step(4)
	check_equal(_world.get_biome(HOME), "farmland")
	_terrain.cell_size /= 2.0
	_world.step()
	check_equal(_world.get_source(source.get_source_id())["at"], HOME * 2)
	remove_child(_terrain)
	check(not _world.cell_from_2d.is_valid())
	add_child(_terrain)
	await until(_terrain.is_settled, "it starts again")


func test_only_changes_in_view_cost_uploads() -> void:
	_world.overrides = ["world.size=[512, 64]", "world.wrap=none"]
	await until(_terrain.is_settled)
	var uploads: int = _terrain.get_statistics()["uploads"]
	_world.add_source("fortress", Vector2i(400, 20))
	_world.step(4)
	await until(_terrain.is_settled)
	check_equal(_terrain.get_statistics()["uploads"], uploads)
	_world.add_source("fortress", Vector2i(5, 5))
	_world.step(4)
	check(not _terrain.is_settled())
	await _terrain.settled
	var more: int = _terrain.get_statistics()["uploads"] - uploads
	check(more in range(1, 6), str(more))


func test_mistakes_are_reported_once() -> void:
	_terrain.territory_layer = "civilisation"
	await until(_terrain.is_settled)
	_terrain.show_grid = true
	await frames(3)
	check_error("did you mean 'civilization'")
	_terrain.transform = Transform2D(Vector2.ZERO, Vector2.ZERO, Vector2.ZERO)
	await frames(2)
	check(not _terrain.get_visible_region().has_area())
	_world.free()
	await frames(3)
	check_error("There is no EcotoneWorld")
	check_equal(_terrain.get_statistics()["pieces"], 0)
