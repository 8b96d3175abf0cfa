extends Node2D
## What is drawn over the tiles: the factions' borders, the scout's reach and the hovered cell.


@export var world: EcotoneWorld
@export var ground: TileMapLayer

var reach: Array[Vector2i] = []:
	set(value):
		reach = value
		queue_redraw()
var hovered := Vector2i(-1, -1):
	set(value):
		hovered = value
		queue_redraw()


func _ready() -> void:
	world.changed.connect(queue_redraw.unbind(1))
	world.fog_changed.connect(queue_redraw.unbind(1))


func _draw() -> void:
	var grid := world.get_grid()
	for border in world.get_known_view(0).get_borders("civilization", grid.get_bounds()):
		var faction: int = border["owner"]
		var points: PackedVector2Array = border["points"]
		# Drawn just inside the land, so that both sides of a shared border show.
		var inward := 0.05 if Geometry2D.is_polygon_clockwise(points) else -0.05
		for outline in Geometry2D.offset_polygon(points, inward, Geometry2D.JOIN_MITER):
			_outline(outline, EcotoneLook.get_faction_colors()[faction], 8.0)
	for cell in reach:
		draw_circle(ground.map_to_local(cell), 11.0, Color(0.0, 0.0, 0.0, 0.35), true, -1.0, true)
		draw_circle(ground.map_to_local(cell), 8.0, Color(1.0, 1.0, 1.0, 0.9), true, -1.0, true)
	if grid.has_cell(hovered):
		_outline(grid.get_corners(hovered), Color.WHITE, 5.0)


# The points are in the grid's units, in which neighbours are 1 apart.
func _outline(points: PackedVector2Array, color: Color, width: float) -> void:
	var pixels := Vector2(ground.tile_set.tile_size) * Vector2(1.0, 0.75) / world.get_grid().get_spacing()
	var line := Transform2D(0.0, pixels, 0.0, ground.map_to_local(Vector2i.ZERO)) * points
	line.append(line[0])
	draw_polyline(line, color, width, true)
