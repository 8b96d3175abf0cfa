@tool
extends RefCounted
# Puts a world's tiles on a layer. Work is queued, so that it can be spread over frames.

const TileIndex := preload("tile_index.gd")
const TileLayout := preload("tile_layout.gd")
const TilePainter := preload("tile_painter.gd")
const _BLOCK := 16
# When there are more changed regions than this for each cell of the area, repainting it all is faster.
const _REPAINT_SHARE := 0.1

# In world cells, like every cell in this script unless noted.
var area := Rect2i()

var _layer: TileMapLayer
var _layout: TileLayout
var _index: TileIndex
var _blocks: Dictionary[Rect2i, bool] = {}
# To read again where they overlap the area. They lie on a fixed grid, so that they do not pile up while
# the area moves.
var _stale_blocks: Dictionary[Rect2i, bool] = {}
# The same for the regions that a change lists, which may have any shape.
var _changed: Dictionary[Rect2i, bool] = {}
# The user's own tiles under the editor's preview, by the layer's cell.
var _covered: Dictionary[Vector2i, Vector4i] = {}


func _init(
	map: EcotoneTileMap, layer: TileMapLayer, view: EcotoneSnapshot, first_area: Rect2i, previous: TilePainter
) -> void:
	_layer = layer
	_layout = TileLayout.new(layer.tile_set)
	_index = TileIndex.new(map, layer.tile_set, view)
	move_to(first_area)
	_take_over_from(previous)


func get_missing_names() -> PackedStringArray:
	return _index.matcher.get_missing_names()


func is_done() -> bool:
	return _changed.is_empty() and _blocks.is_empty() and _stale_blocks.is_empty()


# Queues the cells that enter or leave the area.
func move_to(new_area: Rect2i) -> void:
	var kept := area.intersection(new_area)
	for region: Rect2i in [area, new_area]:
		for strip in _outside(kept, region):
			_add_blocks(strip, _blocks)
	area = new_area


func queue_changes(changes: EcotoneChanges) -> void:
	var stale: Variant = _index.matcher.get_stale(changes, area)
	if stale != null:
		var regions: Array[Rect2i] = stale
		if _changed.size() + regions.size() <= area.get_area() * _REPAINT_SHARE:
			for region in regions:
				_add_blocks(region, _changed)
			return
	_changed.clear()
	_mark_area_stale()


func paint_until(view: EcotoneSnapshot, until_usec: int) -> void:
	while not _blocks.is_empty() and Time.get_ticks_usec() < until_usec:
		var block := _take_first(_blocks)
		for strip in _outside(block.intersection(area), block):
			_clear(strip)
		_paint(view, block.intersection(area))
	for queue: Dictionary[Rect2i, bool] in [_stale_blocks, _changed]:
		while not queue.is_empty() and Time.get_ticks_usec() < until_usec:
			_paint(view, _take_first(queue).intersection(area))


# Erases what it has painted, and leaves the layer's other tiles alone.
func erase_tiles() -> void:
	if not is_instance_valid(_layer):
		return
	for region: Rect2i in _blocks.keys() + [area]:
		_clear(region)
	for cell in _covered:
		_set_tile(cell, _covered[cell])
	# Until its next update a layer keeps erased cells, and would save them with the scene.
	_layer.update_internals()


# Ensures that none of the previous painter's tiles is left behind.
func _take_over_from(previous: TilePainter) -> void:
	if previous != null and is_instance_valid(previous._layer) and previous._layer == _layer:
		if previous.area == area and previous._layout.get_key() == _layout.get_key():
			_covered = previous._covered
			_blocks.merge(previous._blocks)
			return
		previous.erase_tiles()
	if Engine.is_editor_hint():
		_note_covered_tiles()


func _note_covered_tiles() -> void:
	for cell in _layer.get_used_cells():
		if area.has_point(_layout.from_layer(cell)):
			var coords := _layer.get_cell_atlas_coords(cell)
			var alternative := _layer.get_cell_alternative_tile(cell)
			_covered[cell] = Vector4i(_layer.get_cell_source_id(cell), coords.x, coords.y, alternative)


# The parts of a region that lie outside a hole in it.
static func _outside(hole: Rect2i, region: Rect2i) -> Array[Rect2i]:
	if not hole.has_area():
		return [region]
	var start := region.position
	return [
		Rect2i(start.x, start.y, region.size.x, hole.position.y - start.y),
		Rect2i(start.x, hole.end.y, region.size.x, region.end.y - hole.end.y),
		Rect2i(start.x, hole.position.y, hole.position.x - start.x, hole.size.y),
		Rect2i(hole.end.x, hole.position.y, region.end.x - hole.end.x, hole.size.y),
	]


static func _add_blocks(region: Rect2i, queue: Dictionary[Rect2i, bool]) -> void:
	for y in range(region.position.y, region.end.y, _BLOCK):
		for x in range(region.position.x, region.end.x, _BLOCK):
			queue[Rect2i(x, y, mini(_BLOCK, region.end.x - x), mini(_BLOCK, region.end.y - y))] = true


static func _take_first(queue: Dictionary[Rect2i, bool]) -> Rect2i:
	for block in queue:
		queue.erase(block)
		return block
	return Rect2i()


func _mark_area_stale() -> void:
	for block: Rect2i in _stale_blocks.keys():
		if not block.intersects(area):
			_stale_blocks.erase(block)
	for y in range(area.position.y - posmod(area.position.y, _BLOCK), area.end.y, _BLOCK):
		for x in range(area.position.x - posmod(area.position.x, _BLOCK), area.end.x, _BLOCK):
			_stale_blocks[Rect2i(x, y, _BLOCK, _BLOCK)] = true


func _paint(view: EcotoneSnapshot, region: Rect2i) -> void:
	if not region.has_area():
		return
	var chosen := _index.matcher.read(view, region)
	var tiles := _index.tiles
	# In every layout a row repeats after two cells, which spares converting each of them.
	var two_on := _layout.to_layer(Vector2i(2, 0))
	for row in region.size.y:
		for column in mini(region.size.x, 2):
			var layer_cell := _layout.to_layer(region.position + Vector2i(column, row))
			for index in range(row * region.size.x + column, (row + 1) * region.size.x, 2):
				var tile := tiles[chosen[index]]
				_layer.set_cell(layer_cell, tile.x, Vector2i(tile.y, tile.z), tile.w)
				layer_cell += two_on


func _set_tile(layer_cell: Vector2i, tile: Vector4i) -> void:
	_layer.set_cell(layer_cell, tile.x, Vector2i(tile.y, tile.z), tile.w)


func _clear(region: Rect2i) -> void:
	for y in range(region.position.y, region.end.y):
		for x in range(region.position.x, region.end.x):
			_layer.erase_cell(_layout.to_layer(Vector2i(x, y)))
