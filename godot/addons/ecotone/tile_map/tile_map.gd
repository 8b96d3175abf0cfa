@tool
@icon("../icons/tile_map.svg")
class_name EcotoneTileMap
extends Node
## Fills your [TileMapLayer] from a world, and updates it as the land changes.
##
## Add it under the layer. In the layer's [TileSet], add a custom data layer of type String, called
## [code]name[/code], and give tiles the names of the recipe's biomes, tiles, scatters or class
## members. Tiles that share a name are mixed by their [member TileData.probability]. Or give those
## names to the [TileSet]'s terrains: each cell then gets the tile that joins its neighbours, and so do
## roads and rivers. What the editor shows is a preview, and is not saved with the scene. Under an
## [EcotoneFog2D] it shows the land as the player last saw it.
##
## Methods take and return world cells. In most layouts the layer numbers its cells differently: see
## [method to_layer_cell].

enum Content {
	BIOMES,  ## The tile named after each cell's biome.
	TILES,  ## One of the biome's [code]tiles[/code], or else the one named after the biome.
	SCATTER,  ## The tile named after the cell's first scatter. Cells without scatter stay empty.
	EDGES,  ## The roads, walls or rivers of [member edge_kind], from the terrain named after that kind.
	RIVERS,  ## The rivers of the recipe's [code][lb]surface[rb][/code], from the terrain named "river".
}

const _Painter := preload("tile_painter.gd")
const _TileLayout := preload("tile_layout.gd")
const _GROUP := &"_ecotone_tile_maps"
const _MAX_CELLS := 1 << 22
const _NO_DEADLINE := 1 << 62

## What the layer shows.
@export var content := Content.TILES:
	set(value):
		content = value
		_outdate()
## One of the recipe's classes, whose members are shown in place of the biomes. A cell whose member has
## no tile stays empty. It has no effect on scatter, edges or rivers.
@export var cell_class := "":
	set(value):
		cell_class = value
		_outdate()
## The kind of edge that [constant EDGES] shows, such as "road".
@export var edge_kind := "":
	set(value):
		edge_kind = value
		_outdate()
## The custom data layer of the [TileSet] that holds the tiles' names.
@export var custom_data_layer := "name":
	set(value):
		custom_data_layer = value
		_outdate()
## The cells to fill. If empty, the whole map is filled. An infinite world needs a region, which a script
## can move along with the camera. The region may cross the border of a wrapping map.
@export var region := Rect2i():
	set(value):
		region = value
		# In the editor, restart the preview, which restores the tiles that it covered.
		if _painting and _area().has_area() and not Engine.is_editor_hint():
			_painter.move_to(_area())
		else:
			_outdate()
## The maximum time spent updating tiles in one frame. A new world is always filled immediately.
@export_range(0.1, 8.0, 0.1, "suffix:ms") var frame_budget := 0.5
## The layer to fill. If empty, the parent node is used.
@export var layer: TileMapLayer:
	set(value):
		layer = value
		_attach()
## The world to show. If empty, the nearest world in the tree is used.
@export var world: EcotoneWorld:
	set(value):
		world = value
		_attach()

@export_group("Fog of War")
## The fog whose player's memory is shown. If empty, the nearest visible [EcotoneFog2D] of the same world
## and viewport is used, so one fog serves all of a map's layers.
@export var fog: EcotoneFog2D
## Shows the land as it is now, also under fog. Use it for a layer that gameplay reads or collides with.
@export var show_live_land := false

var _layer: TileMapLayer
var _world: EcotoneWorld
var _tile_set: TileSet
var _layout := _TileLayout.new(null)
var _geometry := []
# Kept after painting has stopped, so that it can still erase its tiles.
var _painter: _Painter
var _painting := false
var _outdated := false
# The player whose memory is shown, or -1; that player's known view; and the moment that it is of.
var _player := -1
var _known: EcotoneSnapshot
var _known_of: EcotoneSnapshot


## The cell under a global position. A position that is NaN, infinite or too far out logs an error and returns
## [constant Vector2i.MIN].
func cell_at(global_position: Vector2) -> Vector2i:
	if not is_instance_valid(_layer):
		return Vector2i.ZERO
	var local := _layer.to_local(global_position)
	if not local.length() < 1e9:
		push_error("no cell lies at the position %s" % global_position)
		return Vector2i.MIN
	return from_layer_cell(_layer.local_to_map(local))


## The global position of a cell's centre.
func position_of(cell: Vector2i) -> Vector2:
	if not is_instance_valid(_layer):
		return Vector2.ZERO
	return _layer.to_global(_layer.map_to_local(to_layer_cell(cell)))


## Takes map points, such as those of [method EcotoneStrategy.find_smooth_path], to global
## positions. Its [method Transform2D.affine_inverse] takes them back.
func get_map_transform() -> Transform2D:
	var shown := get_world()
	if shown == null or not is_instance_valid(_layer):
		return Transform2D.IDENTITY
	# Two cells on, because the odd rows or columns of hexes are shifted.
	var span := 2.0 * shown.get_grid().get_spacing()
	var first := position_of(Vector2i.ZERO)
	var x := (position_of(Vector2i(2, 0)) - first) / span.x
	var y := (position_of(Vector2i(0, 2)) - first) / span.y
	return Transform2D(x, y, first)


## The layer's cell that shows a cell of the world, for calls such as
## [method TileMapLayer.get_cell_tile_data]. The two are equal on square tiles, on stacked hexagons
## and on isometric diamonds.
func to_layer_cell(cell: Vector2i) -> Vector2i:
	_follow_tile_set()
	return _layout.to_layer(cell)


## The world's cell that a cell of the layer shows. It is not wrapped.
func from_layer_cell(layer_cell: Vector2i) -> Vector2i:
	_follow_tile_set()
	return _layout.from_layer(layer_cell)


## The world that it shows, or null.
func get_world() -> EcotoneWorld:
	return _world if is_instance_valid(_world) else null


## Brings the layer up to date immediately, ignoring [member frame_budget].
func update_now() -> void:
	_update(_NO_DEADLINE)


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_POST_ENTER_TREE:
			_attach()
			# Report no error yet: a script may add what is missing before the next frame.
			if not _setup_error():
				update_now()
		NOTIFICATION_EXIT_TREE:
			_detach()
		NOTIFICATION_INTERNAL_PROCESS:
			_update(Time.get_ticks_usec() + roundi(frame_budget * 1000.0))
		NOTIFICATION_EDITOR_PRE_SAVE:
			_end_preview()
			_outdate()
		NOTIFICATION_EDITOR_POST_SAVE:
			update_now()


func _validate_property(property: Dictionary) -> void:
	if property["name"] in ["cell_class", "edge_kind"] and Engine.is_editor_hint():
		property["hint"] = PROPERTY_HINT_ENUM_SUGGESTION
		property["hint_string"] = ",".join(_class_names() if property["name"] == "cell_class" else _edge_kinds())


func _class_names() -> PackedStringArray:
	if not is_instance_valid(_world) or not _world._view.has_world():
		return []
	return _world._view.get_class_names()


func _edge_kinds() -> PackedStringArray:
	if not is_instance_valid(_world) or not _world._view.has_world():
		return []
	return _world._view.get_edge_kinds().map(func(kind: Dictionary) -> String: return kind["name"])


func _attach() -> void:
	_detach()
	if not is_inside_tree():
		return
	set_process_internal(true)
	add_to_group(_GROUP)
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
	_known = null
	_known_of = null


func _follow_tile_set() -> void:
	if is_instance_valid(_layer) and _layer.tile_set != _tile_set:
		_watch(_layer.tile_set)


func _watch(tile_set: TileSet) -> void:
	if _tile_set != null:
		_tile_set.changed.disconnect(_on_tile_set_changed)
	_tile_set = tile_set
	if _tile_set != null:
		_tile_set.changed.connect(_on_tile_set_changed)
	_on_tile_set_changed()


func _on_tile_set_changed() -> void:
	_layout = _TileLayout.new(_tile_set)
	_outdate()
	if _tile_set == null:
		return
	var before := _geometry
	_geometry = [_tile_set.tile_size, _tile_set.tile_shape, _tile_set.tile_layout, _tile_set.tile_offset_axis]
	if _geometry != before and is_instance_valid(_world) and _world.cell_from_2d == cell_at:
		# Every source has to find its cells again, along routes too.
		_world._sources.touch_all()


func _outdate() -> void:
	_outdated = true
	_painting = false


func _end_preview() -> void:
	if Engine.is_editor_hint() and _painter != null:
		_painter.erase_tiles()
		_painter = null
	_painting = false


func _on_world_changed(changes: EcotoneChanges) -> void:
	if _painting and _player < 0:
		_painter.queue_changes(changes)


func _on_fog_switched() -> void:
	if _painter != null and _remembering_player() != _player:
		update_now()


func _update(until_usec: int) -> void:
	if not is_instance_valid(_world) and EcotoneWorld.find(self) != null:
		_attach()
	_follow_tile_set()
	var view := _follow_fog(_world.get_view()) if is_instance_valid(_world) else null
	if _outdated:
		_restart(view)
	if view == null or not _painting or not is_instance_valid(_layer):
		return
	if not _world.cell_from_2d.is_valid():
		_world.cell_from_2d = cell_at
	if not _painter.is_done():
		_painter.paint_until(view, until_usec)


# Returns the view to show. Under fog it also queues what the player has learnt since the last call.
func _follow_fog(live: EcotoneSnapshot) -> EcotoneSnapshot:
	var player := _remembering_player() if live.has_world() else -1
	if player != _player:
		_player = player
		_known_of = null
		_outdate()
	if player < 0:
		_known = null
		return live
	if live != _known_of:
		var before := _known
		_known_of = live
		_known = live.get_known_view(player)
		if _painting and _known.has_world():
			_queue_or_restart(_known.get_changes_since(before))
	return _known


func _queue_or_restart(changes: EcotoneChanges) -> void:
	if changes.is_everything():
		_outdate()
	else:
		_painter.queue_changes(changes)


func _remembering_player() -> int:
	if show_live_land or Engine.is_editor_hint() or not is_instance_valid(_layer) or get_world() == null:
		return -1
	var over := _find_fog()
	return -1 if over == null or over.show_live_land or over._is_switched_off(_layer) else over.player


func _find_fog() -> EcotoneFog2D:
	return fog if is_instance_valid(fog) else EcotoneFog2D._find_over(_layer, get_world())


func _restart(view: EcotoneSnapshot) -> void:
	_outdated = false
	var error := _setup_error()
	if Engine.is_editor_hint():
		update_configuration_warnings.call_deferred()
	elif error:
		push_error("%s: %s" % [name, error])
	if error or not view.has_world():
		_end_preview()
		return
	_painter = _Painter.new(self, _layer, view, _area(), _painter)
	_painter.paint_until(view, _NO_DEADLINE)
	_painting = true


# The region, clipped to the borders that do not wrap. Empty if it has too many cells to fill.
func _area() -> Rect2i:
	if not is_instance_valid(_world):
		return Rect2i()
	var grid := _world._grid
	var area := region if region.has_area() else Rect2i(Vector2i.ZERO, grid.get_size())
	area = _TileLayout.clip_to_map(area, grid)
	var fits := area.end.x > area.position.x and area.end.y > area.position.y
	return area if fits and area.size.x * area.size.y <= _MAX_CELLS else Rect2i()


# Why nothing can be shown; empty if the setup is valid.
func _setup_error() -> String:
	if not is_instance_valid(_layer):
		return "Put this node under a TileMapLayer, or choose its layer."
	if not is_instance_valid(_world):
		return "There is no EcotoneWorld in the scene."
	var tile_set := _layer.tile_set
	var has_terrains := tile_set != null and tile_set.get_terrain_sets_count() > 0
	if tile_set == null or not (has_terrains or tile_set.has_custom_data_layer_by_name(custom_data_layer)):
		return "The layer needs a TileSet with a custom data layer '%s', or with terrains." % custom_data_layer
	if not _world.has_world():
		return ""
	if content not in Content.values():
		return "%d is not a value of EcotoneTileMap.Content." % content
	if cell_class and content in [Content.BIOMES, Content.TILES] and cell_class not in _class_names():
		return "The recipe has no class '%s'. It has %s." % [cell_class, _listed(_class_names())]
	if content == Content.EDGES and edge_kind not in _edge_kinds():
		return "Set edge_kind to one of the recipe's kinds of edge. It has %s." % _listed(_edge_kinds())
	if not _area().has_area():
		return "Choose a region on the map, of at most %d cells." % _MAX_CELLS
	return _TileLayout.new(tile_set).explain_mismatch(_world._grid.get_shape())


static func _listed(names: PackedStringArray) -> String:
	return ", ".join(names) if names else "none"


func _get_configuration_warnings() -> PackedStringArray:
	if _setup_error():
		return [_setup_error()]
	if _painting and _painter.get_missing_names():
		return ["No tile has these names: %s." % ", ".join(_painter.get_missing_names())]
	return []
