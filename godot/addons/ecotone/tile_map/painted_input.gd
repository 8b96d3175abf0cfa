@tool
extends RefCounted
# Reads a recipe's input from the custom data of a painted TileMapLayer.

const TileIndex := preload("tile_index.gd")
const TileLayout := preload("tile_layout.gd")


# A number for each cell, from the first layer that has custom data of that name; else nothing.
static func read(layers: Array[TileMapLayer], input: String, size: Vector2i) -> PackedFloat32Array:
	for layer in layers:
		if not is_instance_valid(layer) or layer.tile_set == null:
			continue
		var data_layer := layer.tile_set.get_custom_data_layer_by_name(input)
		if data_layer >= 0:
			return _read_layer(layer, data_layer, Rect2i(Vector2i.ZERO, size))
	return PackedFloat32Array()


# Everything that read() depends on. The editor hashes it to detect edits.
static func describe(layer: TileMapLayer) -> Array:
	var tile_set := layer.tile_set
	if tile_set == null:
		return []
	var description := [layer.tile_map_data, TileLayout.new(tile_set).get_key()]
	var tiles := TileIndex.list_tiles(tile_set)
	for data_layer in tile_set.get_custom_data_layers_count():
		description.append(tile_set.get_custom_data_layer_name(data_layer))
		for tile in tiles:
			description.append(tiles[tile].get_custom_data_by_layer_id(data_layer))
	return description


static func _read_layer(layer: TileMapLayer, data_layer: int, map: Rect2i) -> PackedFloat32Array:
	var values := PackedFloat32Array()
	values.resize(map.get_area())
	var layout := TileLayout.new(layer.tile_set)
	for layer_cell in layer.get_used_cells():
		var tile := layer.get_cell_tile_data(layer_cell)
		var cell := layout.from_layer(layer_cell)
		if tile != null and map.has_point(cell):
			var value: Variant = tile.get_custom_data_by_layer_id(data_layer)
			values[cell.y * map.size.x + cell.x] = type_convert(value, TYPE_FLOAT)
	return values
