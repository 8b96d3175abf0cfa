extends EcotoneTest
## Areas of terrain, against Godot's own set_cells_terrain_connect.

const Fixtures := preload("../harness/fixtures.gd")
const Tiles := preload("../harness/terrain_tiles.gd")
const MAP := Rect2i(0, 0, 12, 10)
const NAMES := ["water", "sand", "grass"]
const MODES: Array[TileSet.TerrainMode] = [
	TileSet.TERRAIN_MODE_MATCH_CORNERS_AND_SIDES, TileSet.TERRAIN_MODE_MATCH_CORNERS, TileSet.TERRAIN_MODE_MATCH_SIDES
]
const SQUARE := {"grid": "square", "shape": TileSet.TILE_SHAPE_SQUARE, "axis": 0, "layout": 0}
const POINTY := {"grid": "hex", "shape": TileSet.TILE_SHAPE_HEXAGON, "axis": 0, "layout": TileSet.TILE_LAYOUT_DIAMOND_DOWN}
const FLAT := {"grid": "hex-flat", "shape": TileSet.TILE_SHAPE_HEXAGON, "axis": 1, "layout": 0}
const RECIPE := """
[world]
size = [12, 10]
[variables]
tide = 0
[noise.lumps]
wavelength = 3
[noise.woods]
wavelength = 3
[biome.water]
priority = 2
when = "lumps < tide - 0.1"
[biome.sand]
priority = 1
when = "woods < -0.1"
[biome.grass]
[class.feature.forest]
when = "woods > tide"
[class.feature.none]
[scatter.forest]
density = "is(feature, forest)"
"""

var _world: EcotoneWorld
var _layer := TileMapLayer.new()
var _godots := TileMapLayer.new()
var _map := EcotoneTileMap.new()


func _ready() -> void:
	_world = Fixtures.add_world(self)
	_world.recipe = EcotoneRecipe.from_text(RECIPE)
	add_child(_layer)
	add_child(_godots)
	_layer.add_child(_map)


func test_areas_equal_godots_in_every_mode_and_layout() -> void:
	for layout in Fixtures.tile_layouts():
		_world.seed += 1
		for mode in MODES:
			var tile_set := Tiles.make(layout, mode, ["water", "grass"])
			Tiles.add_area(tile_set, 0, Tiles.NONE)
			Tiles.add_area(tile_set, 1, Tiles.NONE)
			_use(layout, tile_set)
			_check_outlines(MAP, ["water", "grass"], _world.get_biome, "%s, mode %d" % [layout, mode])


func test_transitions_equal_godots_when_it_paints_terrains_over_each_other() -> void:
	# For each terrain but the first, which terrains it has transitions to.
	var tile_sets := {"over water": [[0], [0]], "both ways": [[0]], "a chain": [[0], [1]]}
	for layout: Dictionary in [SQUARE, POINTY, FLAT]:
		for mode in MODES:
			for kind: String in tile_sets:
				var beyond: Array = tile_sets[kind]
				var tile_set := Tiles.make(layout, mode, NAMES)
				Tiles.add_inner(tile_set, 0)
				for terrain in beyond.size():
					var other: int = beyond[terrain][0]
					Tiles.add_area(tile_set, terrain + 1, other)
				var overrides := []
				if kind == "both ways":
					Tiles.add_area(tile_set, 0, 1, false)
					overrides = ["biome.sand.when=1"]
				elif kind == "a chain":
					overrides = ["biome.water.when=lumps < -0.3", "biome.sand.when=distance_to(lumps < -0.3, 4) < 3"]
				_world.seed += 1
				_use(layout, tile_set, overrides)
				_check_transitions(kind == "a chain", "%s, %s, mode %d" % [kind, layout["grid"], mode])


func test_the_order_of_terrains_does_not_matter_where_only_one_has_transitions() -> void:
	var tile_set := Tiles.make(SQUARE, MODES[0], ["grass", "water"])
	Tiles.add_area(tile_set, 0, 1)
	Tiles.add_inner(tile_set, 1)
	_use(SQUARE, tile_set, ["biome.sand.when=0"])
	check_equal(Tiles.count_seams(_layer, _layer.get_used_cells()), 0)
	check(_kinds_of_tile() > 10)


func test_changes_redo_their_neighbours_over_wraps_and_in_infinite_worlds() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 4
	var places := {"world.wrap=xy": Rect2i(-7, -6, 22, 18), "world.size=infinite": Rect2i(-1000010, 58, 14, 12)}
	for layout: Dictionary in [SQUARE, POINTY, FLAT]:
		for place: String in places:
			var region: Rect2i = places[place]
			var tile_set := Tiles.make(layout, MODES[0], ["grass"])
			Tiles.add_area(tile_set, 0, Tiles.NONE)
			_map.region = region
			_use(layout, tile_set, [place])
			for turn in 6:
				var cell := region.position + Vector2i(random.randi_range(-1, 1), random.randi_range(-1, 9))
				cell = _world.get_grid().wrap_cell(cell + Vector2i(7, 0) * (turn % 2))
				_world.pin("water" if _world.get_biome(cell) == "grass" else "grass", cell)
				if turn == 2:
					_world.set_variable("tide", 0.1)
				_world.step()
				if turn == 4:
					region.position += Vector2i(3, -2)
					_map.region = region
				_check_outlines(region, ["grass"], _world.get_biome, "%s, %s, turn %d" % [layout["grid"], place, turn])


func test_classes_and_scatter_join_and_keep_what_was_seen_under_fog() -> void:
	var tile_set := Tiles.make(POINTY, MODES[0], ["Forest"])
	Tiles.add_area(tile_set, 0, Tiles.NONE)
	_map.cell_class = "feature"
	_use(POINTY, tile_set)
	check(_map._get_configuration_warnings().is_empty())
	_layer.add_child(EcotoneFog2D.new())
	var known := func(cell: Vector2i) -> String: return _world.get_known_view(0).get_cell_class("feature", cell)
	for content: EcotoneTileMap.Content in [EcotoneTileMap.Content.BIOMES, EcotoneTileMap.Content.SCATTER]:
		_map.content = content
		for turn in 6:
			_world.pin_class("feature", "forest" if turn % 2 == 0 else "none", Vector2i(2 * turn, 5), 3.0)
			_world.step()
			_world.set_visible_cells(0, _world.get_grid().get_range(Vector2i(2 * turn, 4), 1.0))
			_check_outlines(MAP, ["forest"], known, "turn %d" % turn)
	check(_world.get_known_view(0).read_class("feature", MAP) != _world.read_class("feature", MAP))


func test_variants_are_the_same_whatever_the_region_and_the_order_of_updates() -> void:
	var tile_set := Tiles.make(SQUARE, MODES[2], ["grass"])
	for _copy in 3:
		Tiles.add_area(tile_set, 0, Tiles.NONE)
	var atlas: TileSetAtlasSource = tile_set.get_source(0)
	for index in 16:
		atlas.get_tile_data(Vector2i(index, 0), 0).probability = 0.0
	_use(SQUARE, tile_set, ["world.wrap=x"])
	for x in 12:
		_world.pin("grass" if x % 3 else "water", Vector2i(x, x % 7), 1.0)
		_world.step()
		_map.update_now()
	var peer := EcotoneTileMap.new()
	peer.region = Rect2i(-24, 0, 12, 10)
	_godots.add_child(peer)
	var copies := {}
	for cell in Fixtures.cells_of(MAP):
		var tile := _layer.get_cell_atlas_coords(cell)
		check_equal(_godots.get_cell_atlas_coords(cell + peer.region.position), tile)
		copies[tile.x >> 4] = true
	check(copies.has_all([1, 2]) and 0 not in copies, "tiles with no probability are left out")


func test_named_tiles_are_the_only_ones_used() -> void:
	var tile_set := Tiles.make(SQUARE, MODES[2], ["Terrain 0"])
	tile_set.add_custom_data_layer()
	tile_set.set_custom_data_layer_name(0, "name")
	tile_set.set_custom_data_layer_type(0, TYPE_STRING)
	Tiles.add_area(tile_set, 0, Tiles.NONE)
	var atlas: TileSetAtlasSource = tile_set.get_source(0)
	for index in 16:
		atlas.get_tile_data(Vector2i(index, 0), 0).set_custom_data("name", "grass")
	_use(SQUARE, tile_set)
	_check_outlines(MAP, ["grass"], _world.get_biome, "all are named")
	check_equal(_map._get_configuration_warnings(), PackedStringArray(["No tile has these names: water, sand."]))

	tile_set.set_terrain_name(0, 0, "grass")
	for index in 15:
		atlas.get_tile_data(Vector2i(index, 0), 0).set_custom_data("name", "")
	atlas.create_tile(Vector2i(16, 0))
	atlas.get_tile_data(Vector2i(16, 0), 0).set_custom_data("name", "grass")
	_map.update_now()
	for cell in Fixtures.cells_of(MAP):
		var expected := 15 + hash(cell) % 2 if _world.get_biome(cell) == "grass" else -1
		check_equal(_layer.get_cell_atlas_coords(cell).x, expected, "only the inner tile and a plain one are named")


func test_terrains_of_different_sets_are_empty_to_each_other() -> void:
	var tile_set := Tiles.make(SQUARE, MODES[2], ["water"])
	Tiles.add_area(tile_set, 0, Tiles.NONE)
	Tiles.add_set(tile_set, MODES[1], ["grass"])
	Tiles.add_area(tile_set, 0, Tiles.NONE)
	_use(SQUARE, tile_set)
	_godots.set_cells_terrain_connect(_cells_named(MAP, ["water"], _world.get_biome), 0, 0)
	_godots.set_cells_terrain_connect(_cells_named(MAP, ["grass"], _world.get_biome), 1, 0)
	check_equal(Tiles.differences(_layer, _godots, Fixtures.cells_of(MAP)), [])
	tile_set.remove_terrain(1, 0)
	_map.update_now()
	check_equal(_layer.get_used_cells().size(), _cells_named(MAP, ["water"], _world.get_biome).size())


func test_a_set_with_gaps_gives_the_nearest_tile_of_the_cells_own_terrain() -> void:
	var tile_set := Tiles.make(SQUARE, MODES[2], NAMES + ["snow"])
	Tiles.add_inner(tile_set, 0)
	Tiles.add_area(tile_set, 1, 0)
	Tiles.add_area(tile_set, 2, 1)
	Tiles.add_inner(tile_set, 3)
	_use(SQUARE, tile_set, ["biome.water.when=x == 0", "biome.sand.when=0", "biome.snow.when=x == 2", "biome.snow.priority=3"])
	var grass := _layer.get_cell_tile_data(Vector2i(1, 0))
	var sides := Tiles.bits_of(grass).map(grass.get_terrain_peering_bit)
	check_equal(sides, [2, 2, 1, 2], "sand towards water; hard edges towards snow and the border")

	var atlas: TileSetAtlasSource = tile_set.get_source(0)
	for index in range(1, 33, 3):
		atlas.remove_tile(Vector2i(index, 0))
	_use(SQUARE, tile_set)
	for cell in Fixtures.cells_of(MAP):
		check_equal(NAMES[_layer.get_cell_tile_data(cell).terrain], _world.get_biome(cell))


func test_a_missing_tile_affects_only_the_cells_that_need_it() -> void:
	var tile_set := Tiles.make(SQUARE, MODES[0], ["grass"])
	Tiles.add_area(tile_set, 0, Tiles.NONE)
	_use(SQUARE, tile_set)
	_godots.tile_set = tile_set.duplicate(true)
	_godots.set_cells_terrain_connect(_cells_named(MAP, ["grass"], _world.get_biome), 0, 0)
	var atlas: TileSetAtlasSource = tile_set.get_source(0)
	var needy: Array[Vector2i] = []
	for index in range(1, 47, 4):
		needy.append_array(_godots.get_used_cells_by_id(0, Vector2i(index, 0)))
		atlas.remove_tile(Vector2i(index, 0))
	_map.update_now()
	var differing := Tiles.differences(_layer, _godots, Fixtures.cells_of(MAP))
	check(needy.size() > 3 and differing.size() == needy.size() and needy.all(differing.has))


func test_tiles_need_no_terrain_at_their_centre() -> void:
	var tile_set := Tiles.make(SQUARE, MODES[1], ["grass"])
	Tiles.add_area(tile_set, 0, Tiles.NONE)
	_use(SQUARE, tile_set)
	_godots.tile_map_data = _layer.tile_map_data
	var atlas: TileSetAtlasSource = tile_set.get_source(0)
	for index in range(1, 16):
		atlas.get_tile_data(Vector2i(index, 0), 0).terrain = Tiles.NONE
	_map.update_now()
	check_equal(Tiles.differences(_layer, _godots, Fixtures.cells_of(MAP)), [])


func _use(layout: Dictionary, tile_set: TileSet, overrides := []) -> void:
	_world.overrides = ["world.grid=%s" % layout["grid"]] + overrides
	_layer.tile_set = tile_set
	_godots.clear()
	_godots.tile_set = tile_set
	_map.update_now()


# For terrains that each end in nothing. Godot also paints the cells round the region.
func _check_outlines(region: Rect2i, names: Array, name_at: Callable, what: String) -> void:
	_map.update_now()
	_godots.clear()
	var count := 0
	for terrain in names.size():
		_godots.set_cells_terrain_connect(_cells_named(region.grow(1), [names[terrain]], name_at), 0, terrain)
		count += _cells_named(region, [names[terrain]], name_at).size()
	check_equal(Tiles.differences(_layer, _godots, Fixtures.cells_of(region).map(_map.to_layer_cell)), [], what)
	check_equal(_layer.get_used_cells().size(), count, what)
	check(_kinds_of_tile() > 3, what)


# Godot cannot paint a terrain into an empty layer unless it has tiles that end in nothing, so it starts
# from water. The map's rim is left out, since that water would lie beyond it.
func _check_transitions(is_chain: bool, what: String) -> void:
	for cell in Fixtures.cells_of(MAP.grow(3)):
		_godots.set_cell(_map.to_layer_cell(cell), 0, Vector2i.ZERO)
	var name_at := func(cell: Vector2i) -> String: return _world.get_biome(cell.clamp(Vector2i.ZERO, MAP.end - Vector2i.ONE))
	for terrain: int in [1, 2]:
		var names := NAMES.slice(terrain, 3 if is_chain else terrain + 1)
		var cells := Fixtures.cells_of(MAP.grow(1)).filter(func(cell: Vector2i) -> bool: return name_at.call(cell) in names)
		_godots.set_cells_terrain_connect(cells.map(_map.to_layer_cell), 0, terrain)
	var inner := Fixtures.cells_of(MAP.grow(-1)).map(_map.to_layer_cell)
	check_equal(Tiles.count_seams(_godots, inner), 0, "Godot has an exact match: " + what)
	check_equal(Tiles.differences(_layer, _godots, inner), [], what)
	check_equal(Tiles.count_seams(_layer, _layer.get_used_cells()), 0, what)
	check(_kinds_of_tile() > 6, what)


func _cells_named(region: Rect2i, names: Array, name_at: Callable) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for cell in Fixtures.cells_of(region):
		if _world.get_grid().has_cell(cell) and name_at.call(cell) in names:
			cells.append(_map.to_layer_cell(cell))
	return cells


func _kinds_of_tile() -> int:
	var tiles := {}
	for cell in _layer.get_used_cells():
		tiles[_layer.get_cell_atlas_coords(cell)] = true
	return tiles.size()
