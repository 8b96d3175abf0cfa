extends Node2D
## What is drawn over the tiles: roads and borders as the player knows them, the scout's reach and way,
## and the hovered cell.

@export var world: EcotoneWorld
@export var ground: TileMapLayer

var reach: Array[Vector2i] = []:
	set(value):
		reach = value
		queue_redraw()
## From [method EcotoneStrategy.find_turn_path].
var way: Array[Dictionary] = []:
	set(value):
		way = value
		_over_fog.queue_redraw()
var hovered := Vector2i(-1, -1):
	set(value):
		hovered = value
		queue_redraw()

var _over_fog := Node2D.new()


func _ready() -> void:
	_over_fog.z_index = 2
	_over_fog.draw.connect(_draw_way)
	add_child(_over_fog)
	world.changed.connect(queue_redraw.unbind(1))
	world.fog_changed.connect(queue_redraw.unbind(1))


func _draw() -> void:
	var grid := world.get_grid()
	var known := world.get_known_view(0)
	for road in known.trace_edges("road", grid.get_bounds()):
		var points: PackedVector2Array = road["points"]
		if road["closed"]:
			points.append(points[0])
		draw_polyline(_to_pixels() * points, Color("6b5636"), 24.0, true)
		draw_polyline(_to_pixels() * points, Color("dcc394"), 15.0, true)
	for border in known.get_borders("civilization", grid.get_bounds()):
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


# Where the scout ends each turn, a number says which.
func _draw_way() -> void:
	var line := PackedVector2Array()
	for step in way:
		var cell: Vector2i = step["cell"]
		line.append(ground.map_to_local(cell))
	if line.size() > 1:
		_over_fog.draw_polyline(line, Color.WHITE, 6.0, true)
	for index in range(1, way.size()):
		if index == way.size() - 1 or way[index + 1]["turn"] != way[index]["turn"]:
			_over_fog.draw_circle(line[index], 32.0, Color.WHITE, true, -1.0, true)
			var corner := line[index] + Vector2(-32.0, 15.0)
			var turn := str(way[index]["turn"])
			_over_fog.draw_string(ThemeDB.fallback_font, corner, turn, HORIZONTAL_ALIGNMENT_CENTER, 64.0, 42, Color.BLACK)


func _outline(points: PackedVector2Array, color: Color, width: float) -> void:
	var line := _to_pixels() * points
	line.append(line[0])
	draw_polyline(line, color, width, true)


# From the grid's units, in which neighbours are 1 apart.
func _to_pixels() -> Transform2D:
	var pixels := Vector2(ground.tile_set.tile_size) * Vector2(1.0, 0.75) / world.get_grid().get_spacing()
	return Transform2D(0.0, pixels, 0.0, ground.map_to_local(Vector2i.ZERO))
