@tool
extends RefCounted
# The tiles of a TileSet, by the name in their custom data.

# Each tile is its source, atlas column, atlas row and alternative.
var _tiles: Dictionary[String, Array] = {}


func _init(tile_set: TileSet, data_layer: String) -> void:
	if tile_set == null or not tile_set.has_custom_data_layer_by_name(data_layer):
		return
	for index in tile_set.get_source_count():
		var source_id := tile_set.get_source_id(index)
		var atlas := tile_set.get_source(source_id) as TileSetAtlasSource
		if atlas != null:
			_add_atlas(atlas, source_id, data_layer)


func has(tile_name: String) -> bool:
	return tile_name in _tiles


# Puts a tile of that name on the cell, or clears it. Among several, the cell always gets the same.
func put(layer: TileMapLayer, cell: Vector2i, tile_name: String) -> void:
	if tile_name not in _tiles:
		layer.erase_cell(cell)
		return
	var variants := _tiles[tile_name]
	var tile: Vector4i = variants[hash(cell) % variants.size()]
	layer.set_cell(cell, tile.x, Vector2i(tile.y, tile.z), tile.w)


func _add_atlas(atlas: TileSetAtlasSource, source_id: int, data_layer: String) -> void:
	for index in atlas.get_tiles_count():
		var coords := atlas.get_tile_id(index)
		for alternative_index in atlas.get_alternative_tiles_count(coords):
			var alternative := atlas.get_alternative_tile_id(coords, alternative_index)
			var tile_name := str(atlas.get_tile_data(coords, alternative).get_custom_data(data_layer))
			if tile_name:
				var variants: Array = _tiles.get_or_add(tile_name, [])
				variants.append(Vector4i(source_id, coords.x, coords.y, alternative))
