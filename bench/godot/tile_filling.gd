extends RefCounted
## Times a fill with terrain tiles against Godot's set_cells_terrain_connect, for terrain_bench.gd.
##
## Both start from an empty layer and biomes that are known, and must place the same tiles. Godot is given
## its lists of cells; the EcotoneTileMap's time includes reading the biomes and the TileSet.

const SourceLoading := preload("source_loading.gd")
const _SIZE := Vector2i(96, 96)
const _ROUNDS := 3
const _TERRAINS: Array[String] = ["water", "grass"]
const _RECIPE := '[noise.lumps]\nwavelength = 12\n[biome.water]\nwhen = "lumps < 0"\n[biome.grass]'
const _SIDES := TileSet.TERRAIN_MODE_MATCH_SIDES
const _BOTH := TileSet.TERRAIN_MODE_MATCH_CORNERS_AND_SIDES


static func run(scene: Node) -> void:
	_compare(scene, "squares, sides", _make_tiles(false, _SIDES, [0, 4, 8, 12]))
	_compare(scene, "squares, corners", _make_tiles(false, TileSet.TERRAIN_MODE_MATCH_CORNERS, [3, 7, 11, 15]))
	_compare(scene, "squares, corners and sides", _make_tiles(false, _BOTH, [0, 3, 4, 7, 8, 11, 12, 15]))
	_compare(scene, "hexes, sides", _make_tiles(true, _SIDES, [0, 2, 6, 8, 10, 14]))


static func _compare(scene: Node, title: String, tile_set: TileSet) -> void:
	var world := EcotoneWorld.new()
	world.recipe = EcotoneRecipe.from_text(_RECIPE)
	world.overrides = ["world.grid=" + ("square" if tile_set.tile_shape == TileSet.TILE_SHAPE_SQUARE else "hex")]
	world.size = _SIZE
	world.ticks_per_second = 0.0
	world.threads = 1
	scene.add_child(world)
	var cells: Array[Array] = [[], []]
	var biomes := world.read_biomes(Rect2i(Vector2i.ZERO, _SIZE))
	for y in _SIZE.y:
		for x in _SIZE.x:
			cells[biomes[y * _SIZE.x + x]].append(Vector2i(x, y))

	var best: Array[float] = [INF, INF]
	# In turns, so that both meet the machine at its best.
	for _round in _ROUNDS:
		var layers: Array[TileMapLayer] = [TileMapLayer.new(), TileMapLayer.new()]
		for layer in layers:
			layer.tile_set = tile_set
			world.add_child(layer)
		var start := SourceLoading._processor_msec()
		layers[0].add_child(EcotoneTileMap.new())
		var between := SourceLoading._processor_msec()
		for terrain in cells.size():
			layers[1].set_cells_terrain_connect(cells[terrain], 0, terrain)
		best = [minf(best[0], between - start), minf(best[1], SourceLoading._processor_msec() - between)]
		var differs := func(cell: Vector2i) -> bool:
			return layers[0].get_cell_atlas_coords(cell) != layers[1].get_cell_atlas_coords(cell)
		if (cells[0] + cells[1]).any(differs):
			printerr("tiles: the two layers differ")
		for layer in layers:
			layer.free()
	var figures := [title, biomes.size(), best[0], best[1], best[1] / best[0]]
	print("tiles: %s: %d cells in %.1f ms, with set_cells_terrain_connect in %.0f ms: %.0f times as fast" % figures)
	world.free()


# For each terrain, the smallest set that has every outline. `ring` lists the peering bits clockwise.
static func _make_tiles(hex: bool, mode: TileSet.TerrainMode, ring: Array[int]) -> TileSet:
	var tile_set := TileSet.new()
	tile_set.tile_shape = TileSet.TILE_SHAPE_HEXAGON if hex else TileSet.TILE_SHAPE_SQUARE
	tile_set.add_terrain_set()
	tile_set.set_terrain_set_mode(0, mode)
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create_empty(16 << ring.size(), 32, false, Image.FORMAT_L8))
	tile_set.add_source(atlas)
	for terrain in _TERRAINS.size():
		tile_set.add_terrain(0)
		tile_set.set_terrain_name(0, terrain, _TERRAINS[terrain])
		for mask in 1 << ring.size():
			var has_both_sides := mask << 1 & (mask >> 1 | mask << 7)
			if mode == _BOTH and mask & 0xaa & ~has_both_sides:
				continue
			atlas.create_tile(Vector2i(mask, terrain))
			var data := atlas.get_tile_data(Vector2i(mask, terrain), 0)
			data.terrain_set = 0
			data.terrain = terrain
			for place in ring.size():
				data.set_terrain_peering_bit(ring[place], terrain if mask >> place & 1 else -1)
	return tile_set
