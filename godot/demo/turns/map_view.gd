extends Node2D
## The terrain, and the camera over it. The map wraps, so the camera may go on east or west for ever.

## Other cells have come into view.
signal region_changed

const Rules := preload("rules.gd")

## The cells on the screen, and a few more. They are not wrapped.
var region := Rect2i()

@onready var camera: Camera2D = $Camera
@onready var terrain: EcotoneTerrain2D = $Terrain


func _ready() -> void:
	terrain.fog_player = Rules.PLAYER
	terrain.territory_layer = Rules.LAYER
	terrain.owner_colors = Rules.FACTION_COLORS


func _process(_delta: float) -> void:
	if terrain.get_visible_region() != region:
		region = terrain.get_visible_region()
		region_changed.emit()


func pan(pixels: Vector2) -> void:
	var south := terrain.position_of(terrain.get_world().get_grid().get_size()).y
	camera.position += pixels / camera.zoom
	camera.position.y = clampf(camera.position.y, 0.0, south)


func zoom_by(factor: float) -> void:
	camera.zoom = (camera.zoom * factor).clampf(0.25, 1.5)


func look_at_cell(cell: Vector2i) -> void:
	camera.position = position_of(cell)
	camera.force_update_scroll()


## The wrapped cell under a point of the screen. Past the poles it is one that the map does not have.
func cell_under(pixel: Vector2) -> Vector2i:
	return terrain.cell_at(get_canvas_transform().affine_inverse() * pixel)


## The centre of the copy of a cell that is nearest to the camera.
func position_of(cell: Vector2i) -> Vector2:
	return terrain.nearest_copy(terrain.position_of(cell), camera.position)
