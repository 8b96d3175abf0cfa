@tool
extends RefCounted
## Tile sets with terrains, and what Godot's own terrain tools make of them. It knows only the
## engine's numbering of cells and peering bits, and nothing of the add-on's.

const Fixtures := preload("fixtures.gd")
const NONE := -1
const _COLUMNS := 128


## A tile set with one terrain set and no tiles. It takes one of Fixtures.tile_layouts().
static func make(layout: Dictionary, mode: TileSet.TerrainMode, names: Array) -> TileSet:
	var tile_set := TileSet.new()
	Fixtures.set_layout(tile_set, layout)
	var atlas := TileSetAtlasSource.new()
	atlas.use_texture_padding = false
	atlas.texture_region_size = Vector2i.ONE
	atlas.texture = ImageTexture.create_from_image(Image.create_empty(_COLUMNS, _COLUMNS, false, Image.FORMAT_L8))
	tile_set.add_source(atlas, 0)
	add_set(tile_set, mode, names)
	return tile_set


static func add_set(tile_set: TileSet, mode: TileSet.TerrainMode, names: Array) -> void:
	var terrain_set := tile_set.get_terrain_sets_count()
	tile_set.add_terrain_set()
	tile_set.set_terrain_set_mode(terrain_set, mode)
	for terrain: int in names.size():
		tile_set.add_terrain(terrain_set)
		tile_set.set_terrain_name(terrain_set, terrain, str(names[terrain]))


## Adds a tile of the last terrain set, with no peering bits yet.
static func add_tile(tile_set: TileSet, terrain: int) -> TileData:
	var atlas: TileSetAtlasSource = tile_set.get_source(0)
	var at := Vector2i(atlas.get_tiles_count() % _COLUMNS, floori(atlas.get_tiles_count() / float(_COLUMNS)))
	atlas.create_tile(at)
	var data := atlas.get_tile_data(at, 0)
	data.terrain_set = tile_set.get_terrain_sets_count() - 1
	data.terrain = terrain
	return data


## Adds every tile that an area of a terrain needs to end in another. With corners and sides, those
## are the 47 of a "blob" set on squares, and 64 on hexes.
static func add_area(tile_set: TileSet, terrain: int, beyond: int, with_inner := true) -> void:
	var ring := _ring(tile_set)
	var all := (1 << ring.size()) - 1
	var blob := tile_set.get_terrain_set_mode(tile_set.get_terrain_sets_count() - 1) == 0
	for mask in all + int(with_inner):
		if not blob or _is_blob(ring, mask):
			_set_bits(add_tile(tile_set, terrain), ring, mask, terrain, beyond)


static func add_inner(tile_set: TileSet, terrain: int) -> TileData:
	var data := add_tile(tile_set, terrain)
	_set_bits(data, _ring(tile_set), -1, terrain, NONE)
	return data


## Adds a tile for every way to join the sides, and the corners too if [param corners] is set.
static func add_paths(tile_set: TileSet, terrain: int, corners := false, centre := terrain) -> void:
	var ring: Array[int] = _ring(tile_set).filter(func(bit: int) -> bool: return corners or bit % 2 == 0)
	for mask in 1 << ring.size():
		_set_bits(add_tile(tile_set, centre), ring, mask, terrain, NONE)


static func bits_of(data: TileData) -> Array[int]:
	var bits: Array[int] = []
	for bit in 16:
		if data.is_valid_terrain_peering_bit(bit):
			bits.append(bit)
	return bits


## Where a tile's side or corner lies in its layer, in rounded pixels. Tiles that share it agree on that.
static func point_of(layer: TileMapLayer, cell: Vector2i, bit: int) -> Vector2i:
	if bit % 2 == 0:
		return Vector2i((layer.map_to_local(cell) + layer.map_to_local(layer.get_neighbor_cell(cell, bit))) / 2.0)
	var outline := {1: Vector2(2, 0), 5: Vector2(0, 2), 9: Vector2(-2, 0), 13: Vector2(0, -2)}
	var slanted := Vector2(2, 2)
	if layer.tile_set.tile_shape != TileSet.TILE_SHAPE_SQUARE:
		slanted = Vector2(2, 1) if layer.tile_set.tile_offset_axis == 0 else Vector2(1, 2)
	outline.merge({3: slanted, 7: slanted * Vector2(-1, 1), 11: -slanted, 15: slanted * Vector2(1, -1)})
	var offset: Vector2 = outline[bit]
	return Vector2i(layer.map_to_local(cell) + offset * Vector2(layer.tile_set.tile_size) / 4.0)


## How many sides and corners of these cells have two terrains.
static func count_seams(layer: TileMapLayer, cells: Array) -> int:
	var terrains: Dictionary[Vector2i, int] = {}
	var seams := 0
	for cell: Vector2i in cells:
		var data := layer.get_cell_tile_data(cell)
		if data == null:
			continue
		for bit in bits_of(data):
			var terrain := data.get_terrain_peering_bit(bit)
			if terrains.get_or_add(point_of(layer, cell, bit), terrain) != terrain:
				seams += 1
	return seams


## The cells at which two layers have different tiles.
static func differences(a: TileMapLayer, b: TileMapLayer, cells: Array) -> Array:
	return cells.filter(func(cell: Vector2i) -> bool: return a.get_cell_atlas_coords(cell) != b.get_cell_atlas_coords(cell))


# The peering bits of the last terrain set, clockwise.
static func _ring(tile_set: TileSet) -> Array[int]:
	var atlas: TileSetAtlasSource = tile_set.get_source(0)
	var spare := Vector2i.ONE * (_COLUMNS - 1)
	atlas.create_tile(spare)
	atlas.get_tile_data(spare, 0).terrain_set = tile_set.get_terrain_sets_count() - 1
	var ring := bits_of(atlas.get_tile_data(spare, 0))
	atlas.remove_tile(spare)
	# The enum lists two of a hexagon's sides before a corner that they follow.
	if tile_set.tile_shape in [TileSet.TILE_SHAPE_HEXAGON, TileSet.TILE_SHAPE_HALF_OFFSET_SQUARE]:
		var swaps := {2: 3.5, 10: 11.5} if tile_set.tile_offset_axis == 0 else {6: 7.5, 14: 15.5}
		ring.sort_custom(func(a: int, b: int) -> bool: return swaps.get(a, a) < swaps.get(b, b))
	return ring


# A corner needs both sides beside it. On hexes, those two sides also give the corner.
static func _is_blob(ring: Array[int], mask: int) -> bool:
	for place in ring.size():
		if ring[place] % 2 == 1:
			var sides := mask >> posmod(place - 1, ring.size()) & mask >> (place + 1) % ring.size() & 1
			var corner := mask >> place & 1
			if corner > sides or (ring.size() == 12 and corner != sides):
				return false
	return true


static func _set_bits(data: TileData, ring: Array[int], mask: int, terrain: int, beyond: int) -> void:
	for place in ring.size():
		data.set_terrain_peering_bit(ring[place], terrain if mask >> place & 1 else beyond)
