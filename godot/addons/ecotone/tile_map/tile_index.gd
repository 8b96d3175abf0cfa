@tool
extends RefCounted
# The tiles of a TileSet, by the name in their custom data.

const _HASH_RANGE := float(1 << 32)


# The tiles that share a name.
class Variants:
	var _tiles: Array[Vector4i] = []
	# For each tile, the sum of the probabilities up to and including its own.
	var _sums := PackedFloat64Array()
	var _equally_likely := true

	func add(tile: Vector4i, probability: float) -> void:
		var chance := probability if probability > 0.0 else 0.0
		if not _tiles.is_empty():
			_equally_likely = _equally_likely and chance == _sums[0]
			chance += _sums[-1]
		_tiles.append(tile)
		_sums.append(chance)

	# Tiles that all have a probability of 0 count as equally likely: a hole would be worse.
	func choose(cell: Vector2i) -> Vector4i:
		if _equally_likely:
			return _tiles[hash(cell) % _tiles.size()]
		var index := _sums.bsearch(hash(cell) / _HASH_RANGE * _sums[-1], false)
		return _tiles[mini(index, _tiles.size() - 1)]


var _variants: Dictionary[String, Variants] = {}


func _init(tile_set: TileSet, data_layer: String) -> void:
	if tile_set == null or not tile_set.has_custom_data_layer_by_name(data_layer):
		return
	var tiles := list_tiles(tile_set)
	for tile in tiles:
		var tile_name := str(tiles[tile].get_custom_data(data_layer))
		if tile_name:
			var variants: Variants = _variants.get_or_add(tile_name, Variants.new())
			variants.add(tile, tiles[tile].probability)


# Every atlas tile, by its source, atlas column, atlas row and alternative.
static func list_tiles(tile_set: TileSet) -> Dictionary[Vector4i, TileData]:
	var tiles: Dictionary[Vector4i, TileData] = {}
	for source_index in tile_set.get_source_count():
		var source := tile_set.get_source_id(source_index)
		var atlas := tile_set.get_source(source) as TileSetAtlasSource
		if atlas == null:
			continue
		for index in atlas.get_tiles_count():
			var at := atlas.get_tile_id(index)
			for alternative_index in atlas.get_alternative_tiles_count(at):
				var alternative := atlas.get_alternative_tile_id(at, alternative_index)
				tiles[Vector4i(source, at.x, at.y, alternative)] = atlas.get_tile_data(at, alternative)
	return tiles


func has(tile_name: String) -> bool:
	return tile_name in _variants


# The tile of that name for a cell of the world, which always gets the same one.
func choose(tile_name: String, cell: Vector2i) -> Vector4i:
	return _variants[tile_name].choose(cell)
