@tool
extends RefCounted
# Reads a recipe's input from the custom data of a painted TileMapLayer.


# A number for each cell, from the first layer that has custom data of that name; else nothing.
static func read(layers: Array[TileMapLayer], input: String, size: Vector2i) -> PackedFloat32Array:
	for layer in layers:
		if not is_instance_valid(layer) or layer.tile_set == null:
			continue
		var data_layer := layer.tile_set.get_custom_data_layer_by_name(input)
		if data_layer >= 0:
			return _read_layer(layer, data_layer, Rect2i(Vector2i.ZERO, size))
	return PackedFloat32Array()


static func _read_layer(layer: TileMapLayer, data_layer: int, map: Rect2i) -> PackedFloat32Array:
	var values := PackedFloat32Array()
	values.resize(map.get_area())
	for cell in layer.get_used_cells():
		var tile := layer.get_cell_tile_data(cell)
		if tile != null and map.has_point(cell):
			var value: Variant = tile.get_custom_data_by_layer_id(data_layer)
			values[cell.y * map.size.x + cell.x] = type_convert(value, TYPE_FLOAT)
	return values
