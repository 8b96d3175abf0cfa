@tool
extends RefCounted
# Puts a world's tiles on a layer. Work is queued, so that it can be spread over frames.

const TileIndex := preload("tile_index.gd")
const TileLayout := preload("tile_layout.gd")
const TilePainter := preload("tile_painter.gd")
const _BLOCK := 16
# When more than this share of the area has changed, repainting it all is faster than going cell by cell.
const _REPAINT_SHARE := 0.2

# In world cells, like every cell in this script unless noted.
var area := Rect2i()

var _layer: TileMapLayer
var _layout: TileLayout
var _index: TileIndex
var _content: EcotoneTileMap.Content
# Empty for the biomes.
var _cell_class := ""
# For each biome or member, the tile name for each of its tiles. For scatter, a single list of the
# scatters' names.
var _names: Array[PackedStringArray] = []
# A class's fallback, such as "none", usually has no tile on purpose.
var _optional_name := ""
var _cells: Array[Vector2i] = []
var _blocks: Dictionary[Rect2i, bool] = {}
# To read again where they overlap the area. They lie on a fixed grid, so that they do not pile up while
# the area moves.
var _stale_blocks: Dictionary[Rect2i, bool] = {}
# The user's own tiles under the editor's preview, by the layer's cell.
var _covered: Dictionary[Vector2i, Vector4i] = {}


func _init(
	map: EcotoneTileMap, layer: TileMapLayer, view: EcotoneSnapshot, first_area: Rect2i, previous: TilePainter
) -> void:
	_layer = layer
	_layout = TileLayout.new(layer.tile_set)
	_index = TileIndex.new(layer.tile_set, map.custom_data_layer)
	_content = map.content
	if _content == EcotoneTileMap.Content.SCATTER:
		var names := PackedStringArray()
		for scatter in view.get_scatters():
			names.append(str(scatter["name"]))
		_names.append(names)
	else:
		_cell_class = map.cell_class
		for member: Dictionary in view.get_class_members(_cell_class) if _cell_class else view.get_biomes():
			_names.append(_names_for(member))
			if _cell_class and not member["when"]:
				_optional_name = member["name"]
	move_to(first_area)
	_take_over_from(previous)


func get_missing_names() -> PackedStringArray:
	var missing := PackedStringArray()
	for names in _names:
		for tile_name in names:
			if not _index.has(tile_name) and tile_name != _optional_name and tile_name not in missing:
				missing.append(tile_name)
	return missing


func is_done() -> bool:
	return _cells.is_empty() and _blocks.is_empty() and _stale_blocks.is_empty()


# Queues the cells that enter or leave the area.
func move_to(new_area: Rect2i) -> void:
	var kept := area.intersection(new_area)
	for region: Rect2i in [area, new_area]:
		for strip in _outside(kept, region):
			_add_blocks(strip)
	area = new_area


func queue_changes(changes: EcotoneChanges, grid: EcotoneGrid) -> void:
	var shows_scatter := _content == EcotoneTileMap.Content.SCATTER
	if changes.is_stale_everywhere("scatter" if shows_scatter else ("classes" if _cell_class else "biomes")):
		_cells.clear()
		_mark_area_stale()
		return
	var shifts := _copies_in_area(grid)
	if shows_scatter:
		for chunk in changes.get_stale_scatter(true):
			for shift in shifts:
				_add_blocks(Rect2i(chunk.position + shift, chunk.size).intersection(area))
		return
	var cells := changes.get_class_cells(_cell_class) if _cell_class else changes.get_biome_cells()
	for shift in shifts:
		if shift == Vector2i.ZERO:
			_cells.append_array(cells)
		else:
			_cells.append_array(cells.map(func(cell: Vector2i) -> Vector2i: return cell + shift))
	if _cells.size() > area.get_area() * _REPAINT_SHARE:
		_cells.clear()
		_add_blocks(area)


func paint_until(view: EcotoneSnapshot, until_usec: int) -> void:
	while not _blocks.is_empty() and Time.get_ticks_usec() < until_usec:
		for block: Rect2i in _blocks:
			_blocks.erase(block)
			_paint_block(view, block)
			break
	while not _stale_blocks.is_empty() and Time.get_ticks_usec() < until_usec:
		for block: Rect2i in _stale_blocks:
			_stale_blocks.erase(block)
			_paint_block(view, block.intersection(area))
			break
	while not _cells.is_empty() and Time.get_ticks_usec() < until_usec:
		var cell: Vector2i = _cells.pop_back()
		if area.has_point(cell):
			_paint_ground(view, Rect2i(cell, Vector2i.ONE))


# Erases what it has painted, and leaves the layer's other tiles alone.
func erase_tiles() -> void:
	if not is_instance_valid(_layer):
		return
	for region: Rect2i in _blocks.keys() + [area]:
		_clear(region, {})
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


func _names_for(biome: Dictionary) -> PackedStringArray:
	var biome_name: String = biome["name"]
	var tiles: Dictionary = biome["tiles"]
	if _content == EcotoneTileMap.Content.BIOMES or tiles.is_empty():
		return [biome_name]
	var names := PackedStringArray()
	for tile: String in tiles:
		names.append(biome_name if _index.has(biome_name) and not _index.has(tile) else tile)
	return names


# The offset of each copy of a wrapping map that overlaps the area.
func _copies_in_area(grid: EcotoneGrid) -> Array[Vector2i]:
	if grid.get_wrap() == "none":
		return [Vector2i.ZERO]
	var shifts: Array[Vector2i] = []
	var first := area.position - grid.wrap_cell(area.position)
	for y in range(first.y, area.end.y, grid.get_size().y):
		for x in range(first.x, area.end.x, grid.get_size().x):
			shifts.append(Vector2i(x, y))
	return shifts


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


func _add_blocks(region: Rect2i) -> void:
	for y in range(region.position.y, region.end.y, _BLOCK):
		for x in range(region.position.x, region.end.x, _BLOCK):
			_blocks[Rect2i(x, y, mini(_BLOCK, region.end.x - x), mini(_BLOCK, region.end.y - y))] = true


func _mark_area_stale() -> void:
	for block: Rect2i in _stale_blocks.keys():
		if not block.intersects(area):
			_stale_blocks.erase(block)
	for y in range(area.position.y - posmod(area.position.y, _BLOCK), area.end.y, _BLOCK):
		for x in range(area.position.x - posmod(area.position.x, _BLOCK), area.end.x, _BLOCK):
			_stale_blocks[Rect2i(x, y, _BLOCK, _BLOCK)] = true


func _paint_block(view: EcotoneSnapshot, block: Rect2i) -> void:
	var inside := block.intersection(area)
	for strip in _outside(inside, block):
		_clear(strip, {})
	if not inside.has_area():
		return
	if _content == EcotoneTileMap.Content.SCATTER:
		_paint_scatter(view, inside)
	else:
		_paint_ground(view, inside)


func _paint_ground(view: EcotoneSnapshot, region: Rect2i) -> void:
	var members := view.read_class(_cell_class, region) if _cell_class else view.read_biomes(region)
	var tiles := view.read_class_tiles(_cell_class, region) if _cell_class else view.read_tiles(region)
	var index := 0
	for y in range(region.position.y, region.end.y):
		for x in range(region.position.x, region.end.x):
			var names := _names[members[index]]
			_put(Vector2i(x, y), names[tiles[index] % names.size()])
			index += 1


# A cell shows the first of its scatters that has a tile.
func _paint_scatter(view: EcotoneSnapshot, region: Rect2i) -> void:
	var items := view.read_scatter(region, true)
	var cells: Array[Vector2i] = items["cells"]
	var scatters: PackedByteArray = items["scatters"]
	var filled := {}
	for index in cells.size():
		var scatter := _names[0][scatters[index]]
		if cells[index] not in filled and _index.has(scatter):
			filled[cells[index]] = true
			_put(cells[index], scatter)
	_clear(region, filled)


func _put(cell: Vector2i, tile_name: String) -> void:
	if _index.has(tile_name):
		_set_tile(_layout.to_layer(cell), _index.choose(tile_name, cell))
	else:
		_layer.erase_cell(_layout.to_layer(cell))


func _set_tile(layer_cell: Vector2i, tile: Vector4i) -> void:
	_layer.set_cell(layer_cell, tile.x, Vector2i(tile.y, tile.z), tile.w)


func _clear(region: Rect2i, except: Dictionary) -> void:
	for y in range(region.position.y, region.end.y):
		for x in range(region.position.x, region.end.x):
			if Vector2i(x, y) not in except:
				_layer.erase_cell(_layout.to_layer(Vector2i(x, y)))
