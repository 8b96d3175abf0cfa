extends EcotoneTest
## Tile maps in every layout, against the engine's own idea of where tiles lie and which touch.

const Fixtures := preload("../harness/fixtures.gd")
const MAP := Rect2i(0, 0, 12, 10)
const NAMES := ["scrub", "marsh", "farmland", "wheat", "barley", "hut"]

var _world: EcotoneWorld
var _layer: TileMapLayer
var _map := EcotoneTileMap.new()


func _ready() -> void:
	_world = Fixtures.add_world(self)
	_world.size = MAP.size
	_layer = Fixtures.add_layer(self, "name", NAMES)
	_map.content = EcotoneTileMap.Content.BIOMES
	_layer.add_child(_map)


func test_neighbours_touch_and_the_map_keeps_its_shape() -> void:
	# It numbers its cells as the world does.
	var plain := Fixtures.add_layer(self, "name", NAMES)
	for layout in Fixtures.tile_layouts():
		_use(layout)
		var grid := EcotoneGrid.create(_world.get_grid().get_shape())
		var isometric: bool = layout["shape"] == TileSet.TILE_SHAPE_ISOMETRIC
		var diamond := TileSet.TILE_LAYOUT_DIAMOND_DOWN
		if layout["layout"] == TileSet.TILE_LAYOUT_DIAMOND_RIGHT:
			diamond = TileSet.TILE_LAYOUT_DIAMOND_RIGHT
		Fixtures.set_layout(plain.tile_set, layout.merged({"layout": diamond if isometric else 0}, true))
		var shift := _map.position_of(Vector2i.ZERO) - plain.map_to_local(Vector2i.ZERO)
		check_equal(_map.to_layer_cell(Vector2i.ZERO), Vector2i.ZERO, str(layout))
		for cell in Fixtures.cells_of(Rect2i(-3, -3, 7, 7)):
			var drawn := _map.to_layer_cell(cell)
			var touching := _layer.get_surrounding_cells(drawn).map(_map.from_layer_cell)
			var neighbours: Array = Array(grid.get_neighbours(cell))
			touching.sort()
			neighbours.sort()
			check_equal(touching, neighbours, str(layout))
			check_equal(_map.position_of(cell), _layer.map_to_local(drawn), str(layout))
			check_equal(_map.position_of(cell), plain.map_to_local(cell) + shift, str(layout))
			check_equal(_map.cell_at(_layer.map_to_local(drawn)), cell, str(layout))


func test_tiles_follow_the_land_the_region_and_a_change_of_layout() -> void:
	var own_tile := Vector2i(-100, -100)
	_layer.set_cell(own_tile, 0, Vector2i.ZERO)
	for layout in Fixtures.tile_layouts():
		_map.region = Rect2i()
		_use(layout)
		_world.pin("farmland", Vector2i(5, 7), 1)
		_world.pin("marsh", Vector2i(8, 2))
		_world.step()
		for region: Rect2i in [MAP, Rect2i(3, 1, 6, 8)]:
			_map.region = region
			_map.update_now()
			check_equal(_layer.get_used_cells().size(), region.get_area() + 1, str(layout))
			for cell in Fixtures.cells_of(region):
				check_equal(Fixtures.tile_name(_layer, _map.to_layer_cell(cell)), _world.get_biome(cell), str(layout))
		# The next layout comes while this move is unfinished.
		_map.region = Rect2i(0, 0, 2, 2)
	check_equal(Fixtures.tile_name(_layer, own_tile), "scrub", "the user's own tile stays")


func test_scatter_comes_and_goes_on_its_cells() -> void:
	_map.content = EcotoneTileMap.Content.SCATTER
	_layer.tile_set.tile_layout = TileSet.TILE_LAYOUT_DIAMOND_DOWN
	var id := _world.add_source("fortress", Vector2i(6, 5))
	_world.step(4)
	_map.update_now()
	var huts: Array[Vector2i] = _world.read_scatter(MAP, true)["cells"]
	check(huts.size() > 5)
	for cell in Fixtures.cells_of(MAP):
		check_equal(Fixtures.tile_name(_layer, _map.to_layer_cell(cell)), "hut" if cell in huts else "")
	_world.remove_source(id)
	_world.step(4)
	_map.update_now()
	check_equal(_layer.get_used_cells().size(), 0)


func test_source_nodes_and_routes_stand_on_their_tiles() -> void:
	var source := EcotoneSource2D.new()
	var road := EcotoneSource2D.new()
	road.route = Path2D.new()
	road.route.curve = Curve2D.new()
	source.id = "source"
	road.id = "road"
	for node: Node in [source, road, road.route]:
		add_child(node)
	for layout in Fixtures.tile_layouts():
		_use(layout)
		source.position = _layer.map_to_local(_map.to_layer_cell(Vector2i(7, 9)))
		road.route.curve.clear_points()
		for cell: Vector2i in [Vector2i(2, 3), Vector2i(4, 8)]:
			road.route.curve.add_point(_layer.map_to_local(_map.to_layer_cell(cell)))
		_world.step(0)
		check_equal(_world.get_source("source")["at"], Vector2i(7, 9), str(layout))
		check_equal(_ends_of("road"), [Vector2i(2, 3), Vector2i(4, 8)], str(layout))

	_use(Fixtures.tile_layouts()[0])
	road.route.curve.clear_points()
	road.route.curve.add_point(Vector2(40, 40))
	road.route.curve.add_point(Vector2(72, 136))
	_world.step(0)
	_layer.tile_set.tile_size *= 2
	_world.step(0)
	check_equal(_ends_of("road"), [Vector2i(1, 1), Vector2i(2, 4)], "on larger tiles")


func test_a_painted_input_lies_where_it_was_painted() -> void:
	var painted := Fixtures.add_layer(self, "wetness", [0.5])
	_world.input_layers = [painted]
	_world.recipe = EcotoneRecipe.from_text('extends = "%s"\n[input.wetness]' % Fixtures.PLAIN)
	var wet: Array[Vector2i] = [Vector2i(0, 0), Vector2i(5, 3), Vector2i(0, 9), Vector2i(11, 9)]
	for layout in Fixtures.tile_layouts():
		_use(layout)
		Fixtures.set_layout(painted.tile_set, layout)
		painted.clear()
		for cell in wet:
			painted.set_cell(painted.local_to_map(_map.position_of(cell)), 0, Vector2i.ZERO)
		_world.generate()
		var is_wet := func(cell: Vector2i) -> bool: return _world.get_value("wetness", cell) == 0.5
		check_equal(Fixtures.cells_of(MAP).filter(is_wet), wet, str(layout))


func test_tiles_that_cannot_show_the_grid_say_so_and_draw_nothing() -> void:
	_world.overrides = ["world.grid=hex-flat"]
	_layer.clear()
	_map.update_now()
	check_error('vertical offset axis, or set the recipe\'s grid to "hex"')
	_layer.tile_set.tile_offset_axis = TileSet.TILE_OFFSET_AXIS_VERTICAL
	_layer.tile_set.tile_shape = TileSet.TILE_SHAPE_ISOMETRIC
	_map.update_now()
	check_error('cannot show a "hex-flat" grid')
	_world.overrides = ["world.grid=square"]
	_layer.tile_set.tile_shape = TileSet.TILE_SHAPE_HEXAGON
	_map.update_now()
	check_error("square or isometric tiles")
	check_equal(_layer.get_used_cells().size(), 0)

	var fog := EcotoneFog2D.new()
	_layer.add_child(fog)
	fog.update_now()
	fog.update_now()
	check_error("square or isometric tiles")
	_layer.tile_set.tile_shape = TileSet.TILE_SHAPE_SQUARE
	_map.update_now()
	check_equal(_layer.get_used_rect(), MAP)


func _use(layout: Dictionary) -> void:
	_world.overrides = ["world.grid=%s" % layout["grid"]]
	Fixtures.set_layout(_layer.tile_set, layout)
	_map.update_now()


func _ends_of(id: String) -> Array:
	var along: Array = _world.get_source(id)["along"]
	return [along[0], along[-1]]
