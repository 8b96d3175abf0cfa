@tool
extends RefCounted
## Worlds and tile sets that several test scripts use.

const PLAIN := "res://tests/recipes/plain.toml"
const MAP := Rect2i(0, 0, 96, 48)
const HOME := Vector2i(20, 20)


## A world of plain.toml that ticks only by hand.
static func add_world(parent: Node) -> EcotoneWorld:
	var world := EcotoneWorld.new()
	world.name = "World"
	world.recipe = load(PLAIN)
	world.ticks_per_second = 0.0
	parent.add_child(world, true)
	return world


## A layer with one tile for each value, which is in the custom data layer of that name.
static func add_layer(parent: Node, data_layer: String, values: Array, hex := true) -> TileMapLayer:
	var image := Image.create_empty(16 * values.size(), 16, false, Image.FORMAT_RGBA8)
	var atlas := TileSetAtlasSource.new()
	var tile_set := TileSet.new()
	tile_set.tile_shape = TileSet.TILE_SHAPE_HEXAGON if hex else TileSet.TILE_SHAPE_SQUARE
	tile_set.add_custom_data_layer()
	tile_set.set_custom_data_layer_name(0, data_layer)
	tile_set.set_custom_data_layer_type(0, typeof(values[0]) as Variant.Type)
	tile_set.add_source(atlas, 0)
	for index in values.size():
		image.fill_rect(Rect2i(16 * index, 2, 16, 12), Color.from_hsv(index * 0.13, 0.5, 0.7))
	atlas.texture = ImageTexture.create_from_image(image)
	for index in values.size():
		atlas.create_tile(Vector2i(index, 0))
		atlas.get_tile_data(Vector2i(index, 0), 0).set_custom_data(data_layer, values[index])
	var layer := TileMapLayer.new()
	layer.name = "Layer"
	layer.tile_set = tile_set
	parent.add_child(layer, true)
	return layer


## Every shape, offset axis and layout that a [TileSet] can have, with the grid that it shows.
static func tile_layouts() -> Array[Dictionary]:
	var layouts: Array[Dictionary] = [{"grid": "square", "shape": TileSet.TILE_SHAPE_SQUARE, "axis": 0, "layout": 0}]
	for shape: int in [TileSet.TILE_SHAPE_HEXAGON, TileSet.TILE_SHAPE_HALF_OFFSET_SQUARE, TileSet.TILE_SHAPE_ISOMETRIC]:
		for axis in 2:
			var grid: String = "square" if shape == TileSet.TILE_SHAPE_ISOMETRIC else ["hex", "hex-flat"][axis]
			for layout in 6:
				layouts.append({"grid": grid, "shape": shape, "axis": axis, "layout": layout})
	return layouts


## Takes one of [method tile_layouts].
static func set_layout(tile_set: TileSet, layout: Dictionary) -> void:
	tile_set.tile_shape = layout["shape"]
	tile_set.tile_offset_axis = layout["axis"]
	tile_set.tile_layout = layout["layout"]


## The name of the tile on a cell; empty if there is none.
static func tile_name(layer: TileMapLayer, cell: Vector2i) -> String:
	var tile := layer.get_cell_tile_data(cell)
	return "" if tile == null else tile.get_custom_data("name")


static func cells_of(region: Rect2i) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for y in range(region.position.y, region.end.y):
		for x in range(region.position.x, region.end.x):
			cells.append(Vector2i(x, y))
	return cells


static func write(path: String, text: String) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
