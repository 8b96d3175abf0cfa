@tool
@icon("../icons/tile_map.svg")
class_name EcotoneTileMap
extends Node
## Keeps a [TileMapLayer] of yours filled from a world, as the land changes.
##
## Add it under the layer. In the layer's [TileSet], add a custom data layer of type String, called
## [code]name[/code], and give tiles the names of the recipe's biomes, tiles or scatters. Tiles that
## share a name are mixed. What the editor shows is a preview, and is not saved with the scene.

enum Content {
	BIOMES,  ## The tile named after each cell's biome.
	TILES,  ## One of the biome's [code]tiles[/code], or else the one named after the biome.
	SCATTER,  ## The tile named after what is scattered on the cell; nothing where nothing is.
}

const _Painter := preload("tile_painter.gd")
const _MOST_CELLS := 1 << 22
const _NO_DEADLINE := 1 << 62

## What the layer shows.
@export var content := Content.TILES:
	set(value):
		content = value
		_outdate()
## The custom data layer of the [TileSet] that holds the tiles' names.
@export var custom_data_layer := "name":
	set(value):
		custom_data_layer = value
		_outdate()
## The cells to fill. Left empty, the whole map; an infinite world needs one, which a script can
## move along with the camera. It may cross a wrapped border.
@export var region := Rect2i():
	set(value):
		region = value
		if _painter != null and _area().has_area():
			_painter.move_to(_area())
		else:
			_outdate()
## The most time that it spends in a frame on changes. A new world is filled at once.
@export_range(0.1, 8.0, 0.1, "suffix:ms") var frame_budget := 0.5
## Left empty, the parent.
@export var layer: TileMapLayer:
	set(value):
		layer = value
		_attach()
## Left empty, the nearest world in the tree.
@export var world: EcotoneWorld:
	set(value):
		world = value
		_attach()

var _layer: TileMapLayer
var _world: EcotoneWorld
var _tile_set: TileSet
var _painter: _Painter
var _outdated := false
var _filled := Rect2i()
# What the layer held before the editor's preview, and holds again when the scene is saved.
var _own_tiles := PackedByteArray()


## The cell under a global position. One that is NaN, infinite or too far out is an error, and gives
## [constant Vector2i.MIN].
func cell_at(global_position: Vector2) -> Vector2i:
	if not is_instance_valid(_layer):
		return Vector2i.ZERO
	var local := _layer.to_local(global_position)
	if not local.length() < 1e9:
		push_error("no cell lies at the position %s" % global_position)
		return Vector2i.MIN
	return _layer.local_to_map(local)


## The global position of a cell's centre.
func position_of(cell: Vector2i) -> Vector2:
	if not is_instance_valid(_layer):
		return Vector2.ZERO
	return _layer.to_global(_layer.map_to_local(cell))


## The world that it shows, or null.
func get_world() -> EcotoneWorld:
	return _world if is_instance_valid(_world) else null


## Brings the layer up to date now, whatever the budget.
func update_now() -> void:
	_update(_NO_DEADLINE)


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_POST_ENTER_TREE:
			_attach()
			# What is missing now is no mistake yet: a script may add it before the next frame.
			if not _obstacle():
				update_now()
		NOTIFICATION_EXIT_TREE:
			_detach()
		NOTIFICATION_INTERNAL_PROCESS:
			_update(Time.get_ticks_usec() + roundi(frame_budget * 1000.0))
		NOTIFICATION_EDITOR_PRE_SAVE:
			_end_preview()
		NOTIFICATION_EDITOR_POST_SAVE:
			update_now()


func _attach() -> void:
	_detach()
	if not is_inside_tree():
		return
	set_process_internal(true)
	_layer = layer if is_instance_valid(layer) else get_parent() as TileMapLayer
	_world = world if is_instance_valid(world) else EcotoneWorld.find(self)
	if _world != null:
		_world._view_replaced.connect(_outdate)
		_world._view_changed.connect(_on_world_changed)
	_outdate()


func _detach() -> void:
	_end_preview()
	_watch(null)
	if is_instance_valid(_world):
		_world._view_replaced.disconnect(_outdate)
		_world._view_changed.disconnect(_on_world_changed)
		if _world.cell_from_2d == cell_at:
			_world.cell_from_2d = Callable()
	_world = null
	_layer = null


func _watch(tile_set: TileSet) -> void:
	if _tile_set != null:
		_tile_set.changed.disconnect(_outdate)
	_tile_set = tile_set
	if _tile_set != null:
		_tile_set.changed.connect(_outdate)
	_outdate()


func _outdate() -> void:
	_outdated = true
	_painter = null


func _end_preview() -> void:
	if Engine.is_editor_hint() and is_instance_valid(_layer) and _filled.has_area():
		_layer.tile_map_data = _own_tiles
		_filled = Rect2i()
	_outdate()


func _on_world_changed(changes: EcotoneChanges) -> void:
	if _painter != null:
		_painter.note(changes, _world._grid)


func _update(until_usec: int) -> void:
	if not is_instance_valid(_world) and EcotoneWorld.find(self) != null:
		_attach()
	if is_instance_valid(_layer) and _layer.tile_set != _tile_set:
		_watch(_layer.tile_set)
	var view := _world.get_view() if is_instance_valid(_world) else null
	if _outdated:
		_restart(view)
	if view == null or _painter == null or not is_instance_valid(_layer):
		return
	if not _world.cell_from_2d.is_valid():
		_world.cell_from_2d = cell_at
	if not _painter.is_done():
		_painter.work(view, until_usec)
		_filled = _painter.area


func _restart(view: EcotoneSnapshot) -> void:
	_outdated = false
	var obstacle := _obstacle()
	if Engine.is_editor_hint():
		update_configuration_warnings.call_deferred()
	elif obstacle:
		push_error("%s: %s" % [name, obstacle])
	if obstacle or not view.has_world():
		return
	if Engine.is_editor_hint() and not _filled.has_area():
		_own_tiles = _layer.tile_map_data
	elif _filled.has_area() and _filled != _area():
		_layer.tile_map_data = _own_tiles
	_painter = _Painter.new(self, _layer, view)
	_painter.move_to(_area())
	_painter.work(view, _NO_DEADLINE)
	_filled = _painter.area


# The region, less what lies past an open border. Empty if that is too much to fill.
func _area() -> Rect2i:
	if not is_instance_valid(_world):
		return Rect2i()
	var grid := _world._grid
	var area := region if region.has_area() else Rect2i(Vector2i.ZERO, grid.get_size())
	if grid.is_finite():
		var limits := grid.get_bounds()
		for axis: int in {"none": [], "x": [0], "xy": [0, 1]}[grid.get_wrap()]:
			limits.position[axis] = area.position[axis]
			limits.size[axis] = area.size[axis]
		area = area.intersection(limits)
	var fits := area.end.x > area.position.x and area.end.y > area.position.y
	return area if fits and area.size.x * area.size.y <= _MOST_CELLS else Rect2i()


# Why nothing can be shown, if so.
func _obstacle() -> String:
	if not is_instance_valid(_layer):
		return "Put this node under a TileMapLayer, or choose its layer."
	if not is_instance_valid(_world):
		return "There is no EcotoneWorld in the scene."
	var tile_set := _layer.tile_set
	if tile_set == null or not tile_set.has_custom_data_layer_by_name(custom_data_layer):
		return "The layer needs a TileSet with a custom data layer '%s'." % custom_data_layer
	if _world.has_world() and not _area().has_area():
		return "Choose a region on the map, of at most %d cells." % _MOST_CELLS
	return ""


func _shape_warning() -> String:
	var shape := _world.get_grid().get_shape()
	var staggered := _tile_set.tile_shape != TileSet.TILE_SHAPE_SQUARE
	var diamonds := _tile_set.tile_shape == TileSet.TILE_SHAPE_ISOMETRIC
	var stacked := _tile_set.tile_layout == TileSet.TILE_LAYOUT_STACKED
	var vertical := _tile_set.tile_offset_axis == TileSet.TILE_OFFSET_AXIS_VERTICAL
	if shape == "square":
		if not staggered or (diamonds and _tile_set.tile_layout >= TileSet.TILE_LAYOUT_DIAMOND_RIGHT):
			return ""
		return "The world has square cells: use square tiles, or isometric ones in a diamond layout."
	if staggered and not diamonds and stacked and vertical == (shape == "hex-flat"):
		return ""
	var axis := "vertical" if shape == "hex-flat" else "horizontal"
	return "The world has hexes: use hexagon tiles, the stacked layout and a %s offset axis." % axis


func _get_configuration_warnings() -> PackedStringArray:
	if _obstacle():
		return [_obstacle()]
	var warnings := PackedStringArray()
	if _painter == null:
		return warnings
	if _shape_warning():
		warnings.append(_shape_warning())
	if _painter.get_missing_names():
		warnings.append("No tile has these names: %s." % ", ".join(_painter.get_missing_names()))
	return warnings
