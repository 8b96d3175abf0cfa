@icon("../icons/fog_2d.svg")
class_name EcotoneFog2D
extends Node2D
## Draws a player's fog of war over a [TileMapLayer] or an [EcotoneTerrain2D].
##
## Add it under that node; it needs no tiles of its own. It covers whatever is drawn before it, so
## raise its [member CanvasItem.z_index] to hide other layers and units too. The fog comes from
## [method EcotoneStrategy.reveal], and is not shown in the editor.
## [br][br]While it is visible, the tile maps and 2D terrains of its world and viewport show explored land
## as the player last saw it.

const _FogTexture := preload("fog_texture.gd")
const _TileLayout := preload("../tile_map/tile_layout.gd")
const _SHADER := preload("fog_2d.gdshader")
const _GROUP := &"_ecotone_fogs_2d"
const _LONGEST_SIDE := 4096
const _CORNERS: Array[Vector2i] = [Vector2i.ZERO, Vector2i.RIGHT, Vector2i.ONE, Vector2i.DOWN]

## The player whose fog of war is drawn.
@export_range(0, 255) var player := 0:
	set(value):
		player = value
		_tell_tile_maps()
## Lets tile maps and terrains show the land under this fog as it is now, and not as the player last saw it.
@export var show_live_land := false:
	set(value):
		show_live_land = value
		_tell_tile_maps()
## The colour drawn over cells that the player has never seen.
@export var unseen_color := Color("161b24")
## The colour drawn over cells that the player has seen before, but does not see now.
@export var explored_color := Color("161b24", 0.55)
## The cells to cover, up to 4096 along each side. If empty, the whole map is covered or, in an infinite
## world, the part of the layer that has tiles; of a terrain, all that is in view. The region may cross the
## border of a wrapping map.
@export var region := Rect2i()
## The world to read the fog from. If empty, the nearest world in the tree is used.
@export var world: EcotoneWorld

var _material := ShaderMaterial.new()
var _found_world: EcotoneWorld
var _fog := _FogTexture.new()
# Only then does the texture have to follow a layer that moves.
var _is_texture_used := false
var _mismatch := ""


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			_material.shader = _SHADER
			_material.set_shader_parameter(&"ecotone_fog", _fog.texture)
			material = _material
			add_to_group(_GROUP)
			_tell_tile_maps()
			_found_world = null
			# After the scripts that move units, so that the fog is never a frame late.
			RenderingServer.frame_pre_draw.connect(update_now)
			if get_parent() is not TileMapLayer and get_parent() is not EcotoneTerrain2D:
				push_error("%s: put this node under a TileMapLayer or an EcotoneTerrain2D." % name)
		NOTIFICATION_VISIBILITY_CHANGED:
			_tell_tile_maps()
		NOTIFICATION_EXIT_TREE:
			RenderingServer.frame_pre_draw.disconnect(update_now)


## Updates the fog immediately. This happens automatically before each frame is drawn.
func update_now() -> void:
	RenderingServer.canvas_item_clear(get_canvas_item())
	var layer := get_parent() as TileMapLayer
	var terrain := get_parent() as EcotoneTerrain2D
	var source := _get_world()
	if source == null or not source.has_world():
		_fog.turn_off()
	elif terrain != null and terrain._get_view() != null:
		_cover_terrain(terrain, source)
	elif layer != null and layer.tile_set != null and _fits(source.get_grid(), layer.tile_set):
		_cover_layer(layer, source)
	else:
		_fog.turn_off()


## The fog for shaders of your own that include [code]fog/fog.gdshaderinc[/code]. Set their
## [code]ecotone_fog[/code] to it once: it follows the fog, the player and the layer. Cells outside
## [member region] count as unseen; while this node is hidden, all count as visible.
func get_fog_texture() -> Texture2D:
	_is_texture_used = true
	return _fog.texture


# The fog that covers a layer or a terrain: the nearest in the tree of those that are drawn with it. Null if there is none.
static func _find_over(layer: Node2D, shown: EcotoneWorld) -> EcotoneFog2D:
	if not layer.is_inside_tree():
		return null
	var fogs: Array[EcotoneFog2D] = []
	for fog: EcotoneFog2D in layer.get_tree().get_nodes_in_group(_GROUP):
		if fog.get_viewport() == layer.get_viewport() and fog._get_world() == shown and not fog._is_switched_off(layer):
			fogs.append(fog)
	var ancestor: Node = layer
	while ancestor != null and not fogs.is_empty():
		for fog in fogs:
			if ancestor.is_ancestor_of(fog):
				return fog
		ancestor = ancestor.get_parent()
	return null


# A fog that is only hidden together with the layer still counts, or the layer would give the land away
# when both come back.
func _is_switched_off(layer: Node2D) -> bool:
	return not visible or (layer.is_visible_in_tree() and not is_visible_in_tree())


# Their turn in this frame may be over, and they must not show another player's land for even one.
func _tell_tile_maps() -> void:
	if is_inside_tree():
		get_tree().call_group_flags(SceneTree.GROUP_CALL_DEFERRED, EcotoneTileMap._GROUP, &"_on_fog_switched")


func _get_world() -> EcotoneWorld:
	if is_instance_valid(world):
		return world
	if get_parent() is EcotoneTerrain2D:
		return (get_parent() as EcotoneTerrain2D).get_world()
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
	return _clipped(area, grid)


static func _clipped(area: Rect2i, grid: EcotoneGrid) -> Rect2i:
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


# From axial coordinates, counted from a cell with even ones, to the layer's pixels.
static func _axial_axes(layer: TileMapLayer, even: Vector2i) -> Transform2D:
	var layout := _TileLayout.new(layer.tile_set)
	var origin := layer.map_to_local(layout.to_layer(even))
	var right := layer.map_to_local(layout.to_layer(even + Vector2i.RIGHT)) - origin
	var down := layer.map_to_local(layout.to_layer(even + Vector2i.DOWN)) - origin
	return Transform2D(right, down, origin)


func _cover_layer(layer: TileMapLayer, source: EcotoneWorld) -> void:
	var area := _area_on(source.get_grid(), layer)
	var layout := _TileLayout.new(layer.tile_set)
	var box := area.grow(2)
	var corners := PackedVector2Array()
	for corner in _CORNERS:
		corners.append(layer.map_to_local(layout.to_layer(box.position + box.size * corner)))
	var axes := _axial_axes(layer, _FogTexture.from_even_cell(area).position)
	_cover(source, area, axes, corners, layer.tile_set.tile_shape == TileSet.TILE_SHAPE_HALF_OFFSET_SQUARE)


func _cover_terrain(terrain: EcotoneTerrain2D, source: EcotoneWorld) -> void:
	var area := _clipped(region, source.get_grid()) if region.has_area() else terrain._get_fog_area()
	var box := terrain._get_ground_rect(area)
	var corners := PackedVector2Array()
	for corner in _CORNERS:
		corners.append(box.position + box.size * Vector2(corner))
	_cover(source, area, terrain._get_axial_axes(_FogTexture.from_even_cell(area).position), corners, false)


# One polygon over all the cells. The shader finds the cell under each pixel.
func _cover(source: EcotoneWorld, area: Rect2i, axes: Transform2D, corners: PackedVector2Array, half_offset: bool) -> void:
	var map: Node2D = get_parent()
	var held := _FogTexture.from_even_cell(area)
	var to_axial := axes.affine_inverse()
	var from_global := to_axial * map.global_transform.affine_inverse() if _is_texture_used else to_axial
	if _is_switched_off(map):
		_fog.turn_off()
	else:
		_fog.update(source.get_view(), player, held, _FogTexture.in_3d(from_global), half_offset)
	if not area.has_area():
		return
	_material.set_shader_parameter(&"first_cell", Vector2(area.position - held.position))
	_material.set_shader_parameter(&"is_soft", map is EcotoneTerrain2D)
	_material.set_shader_parameter(&"unseen_color", unseen_color)
	_material.set_shader_parameter(&"explored_color", explored_color)
	RenderingServer.canvas_item_add_polygon(get_canvas_item(), corners, [Color.WHITE], to_axial * corners)
