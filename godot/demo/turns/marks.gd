extends Node2D
## Draws what a click would do: the tiles that the chosen order suits, and the settler's way.

const Game := preload("game.gd")
const MapView := preload("map_view.gd")
const Rules := preload("rules.gd")
const _STANDING_ORDER := Color("e6c478")

@export var game: Game
@export var map: MapView

var order := "move":
	set(value):
		order = value
		queue_redraw()
var hovered := Vector2i(0, -1):
	set(value):
		hovered = value
		queue_redraw()


func _ready() -> void:
	game.changed.connect(queue_redraw)
	map.region_changed.connect(queue_redraw)


func _draw() -> void:
	if order in ["move", "road"]:
		for cell in game.settler.get_reach():
			draw_circle(map.position_of(cell), 10.0, Color(0.0, 0.0, 0.0, 0.35), true, -1.0, true)
			draw_circle(map.position_of(cell), 7.0, Color.WHITE, true, -1.0, true)
	elif map.region.has_area():
		_draw_allowed_tiles()
	if game.settler.order:
		_draw_way(game.settler.get_way(game.settler.order, game.settler.goal), _STANDING_ORDER)
	if game.world.get_grid().has_cell(hovered):
		draw_polyline(_outline(hovered, 0.97), Color.WHITE, 5.0, true)
		if order != "buy":
			_draw_way(game.settler.get_way(order, hovered), Color.WHITE)


func _draw_allowed_tiles() -> void:
	var allowed := game.get_known().read_values(Rules.where_allowed(order), map.region)
	for row in map.region.size.y:
		for column in map.region.size.x:
			var cell := map.region.position + Vector2i(column, row)
			if allowed[row * map.region.size.x + column] and game.has_seen(cell):
				draw_polyline(_outline(cell, 0.86), Color(1.0, 1.0, 0.85, 0.6), 2.5, true)


# Where the settler ends each turn, a number says which.
func _draw_way(way: Array[Dictionary], color: Color) -> void:
	if way.size() < 2:
		return
	var line := PackedVector2Array()
	for step in way:
		var cell: Vector2i = step["cell"]
		line.append(map.terrain.nearest_copy(map.position_of(cell), line[-1] if line else map.camera.position))
	draw_polyline(line, color, 5.0, true)
	for index in range(1, way.size()):
		if index == way.size() - 1 or way[index + 1]["turn"] != way[index]["turn"]:
			draw_circle(line[index], 21.0, color, true, -1.0, true)
			var corner := line[index] + Vector2(-21.0, 10.0)
			var turn := str(way[index]["turn"])
			draw_string(ThemeDB.fallback_font, corner, turn, HORIZONTAL_ALIGNMENT_CENTER, 42.0, 28, Color.BLACK)


func _outline(cell: Vector2i, share: float) -> PackedVector2Array:
	var centre := map.position_of(cell)
	var points := PackedVector2Array()
	for corner in map.terrain.get_map_transform() * game.world.get_grid().get_corners(cell):
		points.append(centre.lerp(map.terrain.nearest_copy(corner, centre), share))
	points.append(points[0])
	return points
