@tool
extends RefCounted
# Converts between a world's cells and those of a TileMapLayer, which each layout of a TileSet
# numbers in its own way. Cell (0, 0) is the same in both.
#
# All shapes but the plain square lie in rows that are shifted by half a tile. Cells are converted
# through axial coordinates, whose two axes run right and down to the right. A vertical offset axis
# is a horizontal one with x and y swapped.

const _SWAPPED_LAYOUTS: Dictionary[TileSet.TileLayout, TileSet.TileLayout] = {
	TileSet.TILE_LAYOUT_STAIRS_RIGHT: TileSet.TILE_LAYOUT_STAIRS_DOWN,
	TileSet.TILE_LAYOUT_STAIRS_DOWN: TileSet.TILE_LAYOUT_STAIRS_RIGHT,
	TileSet.TILE_LAYOUT_DIAMOND_RIGHT: TileSet.TILE_LAYOUT_DIAMOND_DOWN,
	TileSet.TILE_LAYOUT_DIAMOND_DOWN: TileSet.TILE_LAYOUT_DIAMOND_RIGHT,
}

# Values of TileSet.CellNeighbor, for peering_bits().
const _SQUARE_BITS := [0, 3, 4, 7, 8, 11, 12, 15]
const _DIAMOND_DOWN_BITS := [2, 5, 6, 9, 10, 13, 14, 1]
const _DIAMOND_RIGHT_BITS := [14, 1, 2, 5, 6, 9, 10, 13]
const _POINTY_BITS := [0, 3, 2, 5, 6, 7, 8, 11, 10, 13, 14, 15]
const _FLAT_BITS := [2, 3, 4, 7, 6, 9, 10, 11, 12, 15, 14, 1]

# The recipe grid that these tiles can display.
var grid_shape := "square"

var _swapped := false
var _layer_layout := TileSet.TILE_LAYOUT_STACKED
# The layout that numbers the tiles as the world numbers its cells.
var _world_layout := TileSet.TILE_LAYOUT_STACKED


func _init(tile_set: TileSet) -> void:
	if tile_set == null or tile_set.tile_shape == TileSet.TILE_SHAPE_SQUARE:
		return
	_swapped = tile_set.tile_offset_axis == TileSet.TILE_OFFSET_AXIS_VERTICAL
	_layer_layout = tile_set.tile_layout
	if tile_set.tile_shape != TileSet.TILE_SHAPE_ISOMETRIC:
		grid_shape = "hex-flat" if _swapped else "hex"
	elif _layer_layout == TileSet.TILE_LAYOUT_DIAMOND_RIGHT:
		_world_layout = TileSet.TILE_LAYOUT_DIAMOND_RIGHT
	else:
		_world_layout = TileSet.TILE_LAYOUT_DIAMOND_DOWN
	if _swapped:
		_layer_layout = _SWAPPED_LAYOUTS.get(_layer_layout, _layer_layout)
		_world_layout = _SWAPPED_LAYOUTS.get(_world_layout, _world_layout)


func to_layer(cell: Vector2i) -> Vector2i:
	return cell if _layer_layout == _world_layout else _convert(cell, _world_layout, _layer_layout)


func from_layer(cell: Vector2i) -> Vector2i:
	return cell if _layer_layout == _world_layout else _convert(cell, _layer_layout, _world_layout)


# A region of the world that holds all of a rectangle of the layer's cells.
func bounds_from_layer(rect: Rect2i) -> Rect2i:
	if _layer_layout == _world_layout or not rect.has_area():
		return rect
	var bounds := Rect2i(from_layer(rect.position), Vector2i.ONE)
	for corner: Vector2i in [Vector2i.RIGHT, Vector2i.ONE, Vector2i.DOWN]:
		var cell := from_layer(rect.position + (rect.size - Vector2i.ONE) * corner)
		bounds = bounds.merge(Rect2i(cell, Vector2i.ONE))
	# A shifted row may stick out past the corners.
	return bounds.grow(1)


# Equal for two layouts that convert cells alike.
func get_key() -> Array:
	return [] if _layer_layout == _world_layout else [_swapped, _layer_layout, _world_layout]


# Why the tiles cannot show a grid of this shape; empty if they can.
func explain_mismatch(shape: String) -> String:
	if shape == grid_shape:
		return ""
	var needed := "square or isometric tiles"
	if shape != "square":
		var axis := "vertical" if shape == "hex-flat" else "horizontal"
		needed = "hexagon or half-offset square tiles with a %s offset axis" % axis
	return (
		'The TileSet cannot show a "%s" grid. Give it %s, or set the recipe\'s grid to "%s".'
		% [shape, needed, grid_shape]
	)


# A tile's sides and corners in the library's order: the side towards each of a cell's neighbours in the
# world, each followed by the next corner clockwise.
static func peering_bits(tile_set: TileSet) -> Array[TileSet.CellNeighbor]:
	var bits: Array[TileSet.CellNeighbor] = []
	match tile_set.tile_shape:
		TileSet.TILE_SHAPE_SQUARE:
			bits.assign(_SQUARE_BITS)
		TileSet.TILE_SHAPE_ISOMETRIC:
			var right := tile_set.tile_layout == TileSet.TILE_LAYOUT_DIAMOND_RIGHT
			bits.assign(_DIAMOND_RIGHT_BITS if right else _DIAMOND_DOWN_BITS)
		_:
			bits.assign(_FLAT_BITS if tile_set.tile_offset_axis == TileSet.TILE_OFFSET_AXIS_VERTICAL else _POINTY_BITS)
	return bits


# A region of the world, clipped to the borders that do not wrap.
static func clip_to_map(region: Rect2i, grid: EcotoneGrid) -> Rect2i:
	if not grid.is_finite():
		return region
	var limits := grid.get_bounds()
	for axis: int in {"none": [], "x": [0], "xy": [0, 1]}[grid.get_wrap()]:
		limits.position[axis] = region.position[axis]
		limits.size[axis] = region.size[axis]
	return region.intersection(limits)


func _convert(cell: Vector2i, from: TileSet.TileLayout, to: TileSet.TileLayout) -> Vector2i:
	if not _swapped:
		return _from_axial(_to_axial(cell, from), to)
	var converted := _from_axial(_to_axial(Vector2i(cell.y, cell.x), from), to)
	return Vector2i(converted.y, converted.x)


static func _to_axial(cell: Vector2i, layout: TileSet.TileLayout) -> Vector2i:
	match layout:
		TileSet.TILE_LAYOUT_STACKED:
			return Vector2i(cell.x - _half(cell.y), cell.y)
		TileSet.TILE_LAYOUT_STACKED_OFFSET:
			return Vector2i(cell.x - _half(cell.y + 1), cell.y)
		TileSet.TILE_LAYOUT_STAIRS_DOWN:
			return Vector2i(-cell.y, cell.x + 2 * cell.y)
		TileSet.TILE_LAYOUT_DIAMOND_RIGHT:
			return Vector2i(cell.x, cell.y - cell.x)
		TileSet.TILE_LAYOUT_DIAMOND_DOWN:
			return Vector2i(-cell.y, cell.x + cell.y)
	return cell


static func _from_axial(axial: Vector2i, layout: TileSet.TileLayout) -> Vector2i:
	match layout:
		TileSet.TILE_LAYOUT_STACKED:
			return Vector2i(axial.x + _half(axial.y), axial.y)
		TileSet.TILE_LAYOUT_STACKED_OFFSET:
			return Vector2i(axial.x + _half(axial.y + 1), axial.y)
		TileSet.TILE_LAYOUT_STAIRS_DOWN:
			return Vector2i(2 * axial.x + axial.y, -axial.x)
		TileSet.TILE_LAYOUT_DIAMOND_RIGHT:
			return Vector2i(axial.x, axial.x + axial.y)
		TileSet.TILE_LAYOUT_DIAMOND_DOWN:
			return Vector2i(axial.x + axial.y, -axial.x)
	return axial


# Rounds down, also below zero.
static func _half(number: int) -> int:
	return floori(number * 0.5)
