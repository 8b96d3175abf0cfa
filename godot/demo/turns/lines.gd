extends Node2D
## Draws rivers, roads and borders as the player knows them. Tile maps draw only cells.

const Game := preload("game.gd")
const MapView := preload("map_view.gd")
const Rules := preload("rules.gd")

@export var game: Game
@export var map: MapView


func _ready() -> void:
	game.changed.connect(queue_redraw)
	map.region_changed.connect(queue_redraw)


func _draw() -> void:
	if not map.region.has_area():
		return
	var known := game.get_known()
	var rivers := known.trace_edges("river", map.region)
	_draw_lines(rivers, Color("2f7396"), 17.0)
	_draw_lines(rivers, Color("6cc4e4"), 11.0)
	for border in known.get_borders(Rules.LAYER, map.region):
		var color := Rules.FACTION_COLORS[border["owner"]]
		var points := _pixels_of(border)
		draw_polyline(_moved_inward(points, 15.0), Color(color, 0.3), 16.0)
		draw_polyline(_moved_inward(points, 5.0), color, 6.0, true)
	var roads := known.trace_edges("road", map.region)
	_draw_lines(roads, Color("6b5636"), 17.0)
	_draw_lines(roads, Color("e2cb9c"), 10.0)


func _draw_lines(lines: Array[Dictionary], color: Color, width: float) -> void:
	for line in lines:
		var points := _pixels_of(line)
		draw_polyline(points, color, width, true)
		# Round ends close the gaps at junctions.
		for end: Vector2 in [points[0], points[-1]]:
			draw_circle(end, width / 2.0, color, true, -1.0, true)


func _pixels_of(line: Dictionary) -> PackedVector2Array:
	var points: PackedVector2Array = line["points"]
	var pixels := map.get_map_transform() * points
	if line["closed"]:
		pixels.append(pixels[0])
	return pixels


# A border runs clockwise around its land. Drawn just inside, both sides of a shared one show.
static func _moved_inward(points: PackedVector2Array, distance: float) -> PackedVector2Array:
	var last := points.size() - 1
	var closed := points[0] == points[last]
	var moved := PackedVector2Array()
	for index in points.size():
		var before := points[index - 1] if index > 0 else points[last - 1 if closed else 0]
		var after := points[index + 1] if index < last else points[1 if closed else last]
		moved.append(points[index] - before.direction_to(after).orthogonal() * distance)
	return moved
