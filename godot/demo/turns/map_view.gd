extends Node2D
## The tile layers, and the camera over them. The map wraps, so the camera may go on east or west for
## ever: the layers are filled only where it looks, with cells past the map's border.

## Other cells have come into view.
signal region_changed

const TileArt := preload("tile_art.gd")
const _MARGIN := 2

@export var world: EcotoneWorld

## The cells on the screen, and a few more. They are not wrapped.
var region := Rect2i()

@onready var camera: Camera2D = $Camera
@onready var _tiles: EcotoneTileMap = $Ground/Tiles
@onready var _fog: EcotoneFog2D = $Wonder/Fog


func _process(_delta: float) -> void:
	var half := get_viewport_rect().size / camera.zoom / 2.0
	var first := _tiles.cell_at(camera.position - half)
	var seen := Rect2i(first, _tiles.cell_at(camera.position + half) - first).grow(_MARGIN)
	seen = seen.intersection(Rect2i(seen.position.x, 0, seen.size.x, world.get_grid().get_size().y))
	if seen == region:
		return
	region = seen
	_fog.region = region
	for layer in _get_layers():
		var tiles: EcotoneTileMap = layer.get_node("Tiles")
		tiles.region = region
		tiles.update_now()
	region_changed.emit()


## Draws tiles for the world's recipe. Call it before the first frame.
func make_tiles() -> void:
	var tile_set := TileArt.make(world)
	for layer in _get_layers():
		layer.tile_set = tile_set


func pan(pixels: Vector2) -> void:
	camera.position += pixels / camera.zoom
	camera.position.y = clampf(camera.position.y, 0.0, _tiles.position_of(world.get_grid().get_size()).y)


func zoom_by(factor: float) -> void:
	camera.zoom = (camera.zoom * factor).clampf(0.3, 1.0)


func look_at_cell(cell: Vector2i) -> void:
	camera.position = position_of(cell)
	camera.force_update_scroll()


## The wrapped cell under a point of the screen. Past the poles it is one that the map does not have.
func cell_under(pixel: Vector2) -> Vector2i:
	var cell := _tiles.cell_at(get_canvas_transform().affine_inverse() * pixel)
	return world.get_grid().wrap_cell(cell) if world.get_grid().has_cell(cell) else cell


## The centre of the copy of a cell that is nearest to the camera.
func position_of(cell: Vector2i) -> Vector2:
	return copy_near(_tiles.position_of(cell), camera.position)


## The point, moved by whole turns around the world to lie as near as it can to another.
func copy_near(point: Vector2, other: Vector2) -> Vector2:
	var around := float(world.get_grid().get_size().x * TileArt.SIZE.x)
	return point + Vector2(snappedf(other.x - point.x, around), 0.0)


## From the grid's units, in which rivers and borders come, to pixels.
func get_map_transform() -> Transform2D:
	return _tiles.get_map_transform()


func _get_layers() -> Array[TileMapLayer]:
	return [$Ground, $Relief, $Feature, $Improvement, $Wonder]
