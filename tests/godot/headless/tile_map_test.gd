extends EcotoneTest

const Fixtures := preload("../harness/fixtures.gd")
const MAP := Fixtures.MAP
const HOME := Fixtures.HOME
const NAMES := ["scrub", "scrub", "marsh", "farmland", "wheat", "barley", "hut"]

var _world: EcotoneWorld
var _layer: TileMapLayer


func _ready() -> void:
	_world = Fixtures.add_world(self)


func test_tiles_follow_the_land_on_hexes_and_squares() -> void:
	for shape: String in ["hex", "square"]:
		_world.overrides = ["world.grid=" + shape]
		_add_map(EcotoneTileMap.Content.TILES, shape == "hex")
		_check_layer(MAP, _world.get_tile)
		_world.add_source("fortress", HOME)
		_world.step(4)
		await until(func() -> bool: return _differences(MAP, _world.get_tile) == 0)
		check(Fixtures.tile_name(_layer, HOME) in ["wheat", "barley"])
		check(_layer.get_used_cells_by_id(0, Vector2i(0, 0)).size() > 500, "one scrub tile")
		check(_layer.get_used_cells_by_id(0, Vector2i(1, 0)).size() > 500, "and the other")
		_layer.free()


func test_tiles_that_share_a_name_are_mixed_by_their_probability() -> void:
	_layer = Fixtures.add_layer(self, "name", ["scrub", "scrub", "scrub"])
	_world.set_param("wet_above", 2.0)
	var map := EcotoneTileMap.new()
	_layer.add_child(map)
	var atlas: TileSetAtlasSource = _layer.tile_set.get_source(0)
	# A game's maps must not change with an upgrade.
	for cell in Fixtures.cells_of(MAP):
		check_equal(_layer.get_cell_atlas_coords(cell).x, hash(cell) % 3, "at the default probability")
	for chances: Array in [[0.0, 1.0, 1.0], [0.7, 0.0, 0.1], [8.0, 1.0, 1.0], [0.0, 0.3, 0.0], [0.0, 0.0, 0.0]]:
		var total: float = chances[0] + chances[1] + chances[2]
		for index in 3:
			atlas.get_tile_data(Vector2i(index, 0), 0).probability = chances[index]
		await frames(2)
		for index in 3:
			var share := _layer.get_used_cells_by_id(0, Vector2i(index, 0)).size() / float(MAP.get_area())
			var expected: float = chances[index] / total if total > 0.0 else 1.0 / 3.0
			check_near(share, expected, 0.025 if expected > 0.0 else 0.0, str(chances))


func test_an_edited_or_replaced_tile_set_reaches_the_map() -> void:
	_world.pin("farmland", HOME)
	_world.step()
	_add_map(EcotoneTileMap.Content.BIOMES)
	var atlas: TileSetAtlasSource = _layer.tile_set.get_source(0)
	var alternative := atlas.create_alternative_tile(Vector2i.ZERO)
	await frames(2)
	atlas.get_tile_data(Vector2i.ZERO, alternative).set_custom_data("name", "farmland")
	await frames(2)
	atlas.get_tile_data(Vector2i.ZERO, alternative).probability = 1e9
	await frames(2)
	check_equal(_layer.get_cell_alternative_tile(HOME), alternative)
	atlas.remove_tile(Vector2i.ZERO)
	await frames(2)
	_check_layer(MAP, _world.get_biome)
	_layer.tile_set = Fixtures.add_layer(self, "name", ["farmland", "marsh", "scrub"]).tile_set
	await frames(2)
	_check_layer(MAP, _world.get_biome)


func test_biomes_follow_a_new_seed_and_size() -> void:
	var map := _add_map(EcotoneTileMap.Content.BIOMES)
	_world.seed = 5
	_world.size = Vector2i(40, 30)
	_world.pin("farmland", HOME)
	_world.step()
	map.update_now()
	_check_layer(Rect2i(0, 0, 40, 30), _world.get_biome)


func test_a_map_takes_up_a_world_that_comes_later_and_a_change_of_most_cells() -> void:
	_add_map(EcotoneTileMap.Content.BIOMES)
	_world.free()
	_world = Fixtures.add_world(self)
	await frames(2)
	_world.pin("farmland", HOME, 30)
	_world.step()
	await until(func() -> bool: return _differences(MAP, _world.get_biome) == 0)


func test_a_script_may_add_the_map_before_its_tile_set_and_its_world() -> void:
	_world.free()
	_layer = Fixtures.add_layer(self, "name", NAMES)
	var tile_set := _layer.tile_set
	_layer.tile_set = null
	_layer.add_child(EcotoneTileMap.new())
	_layer.tile_set = tile_set
	_world = Fixtures.add_world(self)
	await frames(2)
	_check_layer(MAP, _world.get_tile)


func test_a_listener_may_start_a_new_world_in_the_midst_of_a_steps_signals() -> void:
	var shrink := func(_changes: EcotoneChanges) -> void: _world.size = Vector2i(8, 8)
	_world.changed.connect(shrink)
	_world.biome_changed.connect(check.bind(false, "a cell of the old world").unbind(3))
	_world.ticked.connect(check.bind(false, "a tick of the old world").unbind(1))
	var map := _add_map(EcotoneTileMap.Content.BIOMES)
	_world.add_source("fortress", HOME)
	_world.step(4)
	map.update_now()
	_check_layer(Rect2i(0, 0, 8, 8), _world.get_biome)


func test_a_source_stays_while_a_second_map_takes_over() -> void:
	var first := _add_map(EcotoneTileMap.Content.BIOMES)
	var second := _add_map(EcotoneTileMap.Content.SCATTER)
	var source := EcotoneSource2D.new()
	add_child(source)
	source.position = first.position_of(HOME)
	_world.step(0)
	first.free()
	_world.step(0)
	check_equal(_world.get_sources()[0]["at"], HOME)
	source.position = second.position_of(Vector2i(3, 3))
	await frames(2)
	_world.step(0)
	check_equal(_world.get_sources()[0]["at"], Vector2i(3, 3))


func test_scatter_comes_and_goes() -> void:
	var map := _add_map(EcotoneTileMap.Content.SCATTER)
	var id := _world.add_source("fortress", HOME)
	_world.step(4)
	map.update_now()
	var huts: Array[Vector2i] = _world.read_scatter(MAP, true)["cells"]
	check(huts.size() > 5)
	for cell in Fixtures.cells_of(MAP):
		check_equal(Fixtures.tile_name(_layer, cell), "hut" if cell in huts else "")
	_world.remove_source(id)
	_world.step(4)
	map.update_now()
	check_equal(_layer.get_used_cells().size(), 0)


func test_a_region_moves_over_a_wrap_and_stops_at_an_open_border() -> void:
	var map := _add_map(EcotoneTileMap.Content.BIOMES)
	for region: Rect2i in [Rect2i(5, 5, 30, 20), Rect2i(300, 9, 7, 7), Rect2i(-20, -4, 35, 21)]:
		map.region = region
	_world.add_source("fortress", Vector2i(90, 5))
	_world.step(4)
	map.update_now()
	_check_layer(Rect2i(-20, 0, 35, 17), _world.get_biome)
	_world.add_source("fortress", Vector2i(80, 12))
	_world.step(4)
	map.update_now()
	check_equal(Fixtures.tile_name(_layer, Vector2i(-16, 12)), "farmland")


func test_an_infinite_world_needs_a_region() -> void:
	_world.overrides = ["world.size=infinite", "world.wrap=none"]
	var map := _add_map(EcotoneTileMap.Content.BIOMES)
	await frames(2)
	check_error("Choose a region")
	map.region = Rect2i(-1000010, 50, 20, 20)
	map.update_now()
	_check_layer(map.region, _world.get_biome)


func test_a_painted_layer_or_an_array_is_an_input() -> void:
	var painted := Fixtures.add_layer(self, "wetness", [0.25, 1.0])
	painted.set_cell(HOME, 0, Vector2i(1, 0))
	painted.set_cell(Vector2i(95, 47), 0, Vector2i(0, 0))
	painted.set_cell(Vector2i(-1, 0), 0, Vector2i(1, 0))
	_world.input_layers = [painted]
	_world.recipe = EcotoneRecipe.from_text(
		'extends = "%s"\n[input.wetness]\n[fields]\nmoisture = "wetness"' % Fixtures.PLAIN
	)
	check_equal(_world.get_biome(HOME), "marsh")
	check_equal(_world.get_value("wetness", Vector2i(95, 47)), 0.25)
	var values := _world.read_values("wetness", MAP)
	check_equal(values.count(0.0), MAP.get_area() - 2)
	values.fill(0.5)
	_world.set_input("wetness", values)
	check_equal(_world.read_biomes(MAP).count(1), MAP.get_area())


func _add_map(content: EcotoneTileMap.Content, hex := true) -> EcotoneTileMap:
	_layer = Fixtures.add_layer(self, "name", NAMES, hex)
	var map := EcotoneTileMap.new()
	map.content = content
	_layer.add_child(map)
	return map


func _check_layer(region: Rect2i, expected: Callable) -> void:
	check_equal(_layer.get_used_rect(), region)
	check_equal(_differences(region, expected), 0)


func _differences(region: Rect2i, expected: Callable) -> int:
	var count := 0
	for cell in Fixtures.cells_of(region):
		if Fixtures.tile_name(_layer, cell) != expected.call(cell):
			count += 1
	return count
