extends EcotoneTest
## Roads, rivers and walls from terrain tiles, against Godot's own set_cells_terrain_path.

const Fixtures := preload("../harness/fixtures.gd")
const Tiles := preload("../harness/terrain_tiles.gd")
const MAP := Rect2i(0, 0, 12, 10)
const SIDES := TileSet.TERRAIN_MODE_MATCH_SIDES
const BOTH := TileSet.TERRAIN_MODE_MATCH_CORNERS_AND_SIDES
const SQUARE := {"grid": "square", "shape": TileSet.TILE_SHAPE_SQUARE, "axis": 0, "layout": 0}
const POINTY := {"grid": "hex", "shape": TileSet.TILE_SHAPE_HEXAGON, "axis": 0, "layout": TileSet.TILE_LAYOUT_STAIRS_DOWN}
const FLAT := {"grid": "hex-flat", "shape": TileSet.TILE_SHAPE_HEXAGON, "axis": 1, "layout": 0}
const RECIPE := """
[world]
size = [12, 10]
[variables]
rain = 0
[fields]
spring = 0
[biome.grass]
[edge.road]
shape = "link"
[edge.wall]
[surface]
height = "if(x == 9, -1, 1)"
river = "0.5 * (x < 9 and (y == 4 or spring > 0.5 or (rain > 0 and x == 6)))"
downstream_x = "x + (y == 4)"
downstream_y = "y + sign(4 - y)"
"""

var _world: EcotoneWorld
var _layer := TileMapLayer.new()
var _godots := TileMapLayer.new()
var _map := EcotoneTileMap.new()
var _random := RandomNumberGenerator.new()


func _ready() -> void:
	_random.seed = 7
	_world = Fixtures.add_world(self)
	_world.recipe = EcotoneRecipe.from_text(RECIPE)
	_map.content = EcotoneTileMap.Content.EDGES
	_map.edge_kind = "road"
	add_child(_layer)
	add_child(_godots)
	_layer.add_child(_map)


func test_roads_equal_godots_paths_in_every_layout() -> void:
	for layout in Fixtures.tile_layouts():
		# Godot's paths log errors on hexes that match corners.
		for mode: TileSet.TerrainMode in [SIDES, BOTH] if layout["grid"] == "square" else [SIDES]:
			_use(layout, mode, "road")
			for _road in 4:
				var route := _walk(Vector2i(_random.randi_range(0, 11), _random.randi_range(0, 9)), 10)
				_world.lay_edges("road", route)
				_world.step(0)
				_map.update_now()
				_godots.set_cells_terrain_path(route.map(_map.to_layer_cell), 0, 0)
			_check_equal_layers("%s, mode %d" % [layout, mode])


func test_roads_come_and_go_over_wraps_in_infinite_worlds_and_under_fog() -> void:
	_map.region = Rect2i(-5, -4, 11, 9)
	var fog := EcotoneFog2D.new()
	_layer.add_child(fog)
	for layout: Dictionary in [SQUARE, POINTY, FLAT]:
		for place: String in ["world.wrap=xy", "world.size=infinite"]:
			_use(layout, SIDES, "road", [place])
			for turn in 8:
				fog.show_live_land = turn < 4
				_map.update_now()
				var route := _walk(Vector2i.ZERO, 8)
				check(_world.clear_edges("road", route) if turn % 3 == 2 else _world.lay_edges("road", route))
				_world.step(0)
				_world.set_visible_cells(0, _world.get_grid().get_range(route[2], 1.0))
				_check_roads(_world.get_view() if turn < 4 else _world.get_known_view(0), "%s, turn %d" % [place, turn])


func test_diagonal_roads_use_corners_if_the_set_has_them() -> void:
	_use(SQUARE, BOTH, "road", [], true)
	Tiles.add_paths(_layer.tile_set, 0, true, Tiles.NONE)
	var route: Array[Vector2i] = [Vector2i(1, 1), Vector2i(2, 2), Vector2i(3, 2), Vector2i(4, 1), Vector2i(4, 2), Vector2i(3, 3)]
	_world.lay_edges("road", route)
	_world.step(0)
	_map.update_now()
	_godots.set_cells_terrain_path(route, 0, 0)
	_check_equal_layers("with tiles for the corners beside the road")
	check(_layer.get_cell_tile_data(Vector2i(2, 1)) != null)


func test_diagonal_roads_go_round_the_corner_otherwise() -> void:
	for mode: TileSet.TerrainMode in [SIDES, BOTH]:
		_use(SQUARE, mode, "road")
		_world.lay_edges("road", [Vector2i(1, 1), Vector2i(2, 2), Vector2i(3, 1)])
		_world.lay_edges("road", [Vector2i(7, 5), Vector2i(8, 6)])
		_world.step(0)
		_map.update_now()
		_world.lay_edges("road", [Vector2i(6, 6), Vector2i(8, 6)])
		_world.step(0)
		_map.update_now()
		for route: Array in [
			[Vector2i(1, 1), Vector2i(2, 1), Vector2i(2, 2)], [Vector2i(2, 1), Vector2i(3, 1)],
			[Vector2i(6, 6), Vector2i(7, 6), Vector2i(8, 6)], [Vector2i(7, 5), Vector2i(7, 6)],
		]:
			_godots.set_cells_terrain_path(route, 0, 0)
		_check_equal_layers("mode %d" % mode)


func test_rivers_equal_godots_paths_and_end_at_the_shore() -> void:
	_map.content = EcotoneTileMap.Content.RIVERS
	for layout: Dictionary in [SQUARE, POINTY, FLAT]:
		_use(layout, SIDES, "River")
		_world.edit("spring", Fixtures.cells_of(Rect2i(2, 1, 1, 3)), 1.0)
		_world.set_variable("rain", 1.0)
		_world.step(0)
		_map.update_now()
		for river: Rect2i in [Rect2i(0, 4, 10, 1), Rect2i(2, 1, 1, 4), Rect2i(6, 0, 1, 10)]:
			_godots.set_cells_terrain_path(Fixtures.cells_of(river).map(_map.to_layer_cell), 0, 0)
		_godots.erase_cell(_map.to_layer_cell(Vector2i(9, 4)))
		_check_equal_layers(str(layout))


func test_a_border_marks_its_side_and_its_ends_in_every_cell_that_touches_them() -> void:
	_map.edge_kind = "wall"
	for layout: Dictionary in [SQUARE, POINTY]:
		_use(layout, BOTH if layout == SQUARE else SIDES, "wall", [], true)
		var route := _walk(Vector2i(5, 5), 20)
		_world.lay_edges("wall", route)
		_world.step(0)
		_map.update_now()
		var points := {}
		for step in route.size() - 1:
			var a := _map.position_of(route[step])
			var b := _map.position_of(route[step + 1])
			points[Vector2i((a + b) / 2.0)] = true
			if layout == SQUARE:
				for turn: float in [-0.5, 0.5]:
					points[Vector2i((a + b) / 2.0 + (b - a).orthogonal() * turn)] = true
		var bits := Tiles.bits_of(_layer.get_cell_tile_data(_map.to_layer_cell(route[0])))
		for cell: Vector2i in Fixtures.cells_of(MAP).map(_map.to_layer_cell):
			var data := _layer.get_cell_tile_data(cell)
			for bit in bits:
				var has_wall := data != null and data.get_terrain_peering_bit(bit) == 0
				check_equal(has_wall, Tiles.point_of(_layer, cell, bit) in points, "%s, bit %d" % [cell, bit])


func test_a_missing_kind_or_terrain_is_reported() -> void:
	_use(SQUARE, SIDES, "street")
	check_equal(_map._get_configuration_warnings(), PackedStringArray(["No tile has these names: road."]))
	_map.edge_kind = ""
	_map.update_now()
	check_error("Set edge_kind to one of the recipe's kinds of edge. It has road, wall.")


func _use(layout: Dictionary, mode: TileSet.TerrainMode, terrain: String, overrides := [], corners := false) -> void:
	_world.overrides = ["world.grid=%s" % layout["grid"]] + overrides
	_world.generate()
	_layer.tile_set = Tiles.make(layout, mode, [terrain])
	Tiles.add_paths(_layer.tile_set, 0, corners)
	_godots.clear()
	_godots.tile_set = _layer.tile_set
	_map.update_now()


func _walk(start: Vector2i, steps: int) -> Array[Vector2i]:
	var route: Array[Vector2i] = [start]
	for _step in steps:
		var neighbours := _world.get_grid().get_neighbours(route[-1])
		route.append(neighbours[_random.randi() % neighbours.size()])
	return route


func _check_equal_layers(what: String) -> void:
	check(_layer.get_used_cells().size() > 5, what)
	check_equal(Tiles.differences(_layer, _godots, _layer.get_used_cells() + _godots.get_used_cells()), [], what)


func _check_roads(view: EcotoneSnapshot, what: String) -> void:
	_map.update_now()
	_godots.clear()
	for cell in Fixtures.cells_of(_map.region):
		var drawn := _map.to_layer_cell(cell)
		for next in _godots.get_surrounding_cells(drawn):
			if view.has_edge("road", cell, _map.from_layer_cell(next)):
				_godots.set_cells_terrain_path([drawn, next], 0, 0)
	check_equal(Tiles.differences(_layer, _godots, Fixtures.cells_of(_map.region).map(_map.to_layer_cell)), [], what)
