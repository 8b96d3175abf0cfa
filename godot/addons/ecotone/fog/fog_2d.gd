@icon("../icons/fog_2d.svg")
class_name EcotoneFog2D
extends Node2D
## Draws a player's fog of war over a [TileMapLayer].
##
## Add it under the layer; it needs no tiles of its own. It covers whatever is drawn before it, so
## raise its [member CanvasItem.z_index] to hide other layers and units too. The fog comes from
## [method EcotoneStrategy.reveal], and is not shown in the editor.

const _TileLayout := preload("../tile_map/tile_layout.gd")
const _SHADER := preload("fog_2d.gdshader")
const _SHAPES: Array[String] = ["square", "hex", "hex-flat"]
const _LONGEST_SIDE := 4096

## The player whose fog of war is drawn.
@export_range(0, 255) var player := 0:
	set(value):
		player = value
		_shown = null
## The colour drawn over cells that the player has never seen.
@export var unseen_color := Color("161b24")
## The colour drawn over cells that the player has seen before, but does not see now.
@export var explored_color := Color("161b24", 0.55)
## The cells to cover, up to 4096 along each side. If empty, the whole map is covered or, in an infinite
## world, the part of the layer that has tiles. The region may cross the border of a wrapping map.
@export var region := Rect2i()
## The world to read the fog from. If empty, the nearest world in the tree is used.
@export var world: EcotoneWorld

var _material := ShaderMaterial.new()
var _found_world: EcotoneWorld
var _shown: EcotoneSnapshot
var _grid: EcotoneGrid
var _area := Rect2i()
var _fog: ImageTexture
var _mismatch := ""


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			_material.shader = _SHADER
			material = _material
			_found_world = null
			# After the scripts that move units, so that the fog is never a frame late.
			RenderingServer.frame_pre_draw.connect(update_now)
			if get_parent() is not TileMapLayer:
				push_error("%s: put this node under a TileMapLayer." % name)
		NOTIFICATION_EXIT_TREE:
			RenderingServer.frame_pre_draw.disconnect(update_now)


## Updates the fog immediately. This happens automatically before each frame is drawn.
func update_now() -> void:
	var layer := get_parent() as TileMapLayer
	var source := _get_world()
	var has_cells := layer != null and layer.tile_set != null and source != null and source.has_world()
	if not has_cells or not _fits(source.get_grid(), layer.tile_set):
		RenderingServer.canvas_item_clear(get_canvas_item())
		_shown = null
		return
	var view := source.get_view()
	var area := _area_on(source.get_grid(), layer)
	var same_cells := _shown != null and source.get_grid() == _grid and area == _area
	if not same_cells or (view != _shown and view.get_fog_changes_since(_shown, player)):
		_grid = source.get_grid()
		_area = area
		_read(view)
	_shown = view
	_draw_fog(layer)


func _get_world() -> EcotoneWorld:
	if is_instance_valid(world):
		return world
	if not is_instance_valid(_found_world):
		_found_world = EcotoneWorld.find(self)
	return _found_world


# Logs a mismatch once.
func _fits(grid: EcotoneGrid, tile_set: TileSet) -> bool:
	var mismatch := _TileLayout.new(tile_set).explain_mismatch(grid.get_shape())
	if mismatch and mismatch != _mismatch:
		push_error("%s: %s" % [name, mismatch])
	_mismatch = mismatch
	return mismatch.is_empty()


# The region, clipped to the borders that do not wrap.
func _area_on(grid: EcotoneGrid, layer: TileMapLayer) -> Rect2i:
	var area := region
	if not area.has_area():
		area = grid.get_bounds() if grid.is_finite() else _tiled_area(layer)
	area = _TileLayout.clip_to_map(area, grid)
	return Rect2i(area.position, area.size.mini(_LONGEST_SIDE))


func _tiled_area(layer: TileMapLayer) -> Rect2i:
	var layout := _TileLayout.new(layer.tile_set)
	# In most layouts a world region is not a rectangle of layer cells, so the layer's bounds are far too big.
	if not layout.get_key().is_empty():
		for sibling in layer.get_children():
			if sibling is EcotoneTileMap:
				return (sibling as EcotoneTileMap).region
	return layout.bounds_from_layer(layer.get_used_rect())


func _read(view: EcotoneSnapshot) -> void:
	var bytes := view.read_fog(player, _area)
	if bytes.is_empty():
		_fog = null
		return
	var image := Image.create_from_data(_area.size.x, _area.size.y, false, Image.FORMAT_R8, bytes)
	if _fog != null and Vector2i(_fog.get_size()) == _area.size:
		_fog.update(image)
	else:
		_fog = ImageTexture.create_from_image(image)


# One polygon over all the cells. The shader finds the cell under each pixel.
func _draw_fog(layer: TileMapLayer) -> void:
	RenderingServer.canvas_item_clear(get_canvas_item())
	if _fog == null:
		return
	# From a cell with even coordinates, one step right and one step down are the axial axes on every grid.
	var even := Vector2i(_area.position.x & ~1, _area.position.y & ~1)
	var layout := _TileLayout.new(layer.tile_set)
	var origin := layer.map_to_local(layout.to_layer(even))
	var right := layer.map_to_local(layout.to_layer(even + Vector2i.RIGHT)) - origin
	var down := layer.map_to_local(layout.to_layer(even + Vector2i.DOWN)) - origin
	var to_axial := Transform2D(right, down, origin).affine_inverse()
	var box := _area.grow(2)
	var corners := PackedVector2Array()
	for corner: Vector2i in [Vector2i.ZERO, Vector2i.RIGHT, Vector2i.ONE, Vector2i.DOWN]:
		corners.append(layer.map_to_local(layout.to_layer(box.position + box.size * corner)))
	_material.set_shader_parameter(&"fog", _fog)
	_material.set_shader_parameter(&"first_cell", _area.position - even)
	_material.set_shader_parameter(&"shape", _SHAPES.find(_grid.get_shape()))
	var half_offset := layer.tile_set.tile_shape == TileSet.TILE_SHAPE_HALF_OFFSET_SQUARE
	_material.set_shader_parameter(&"half_offset_squares", half_offset)
	_material.set_shader_parameter(&"unseen_color", unseen_color)
	_material.set_shader_parameter(&"explored_color", explored_color)
	RenderingServer.canvas_item_add_polygon(
		get_canvas_item(), corners, [Color.WHITE], to_axial * corners
	)
