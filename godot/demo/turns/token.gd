extends Node2D
## The settler's playing piece. It walks after the settler, and is a boat while on water.

const Icons := preload("../ui/icons.gd")
const Game := preload("game.gd")
const MapView := preload("map_view.gd")
const Rules := preload("rules.gd")
const _PIXELS_PER_SECOND := 900.0

@export var game: Game
@export var map: MapView

var is_boat := false

# The cells that it has yet to pass. It stays on the last.
var _ahead: Array[Vector2i] = []
var _on_foot := Icons.of("settler", Color.WHITE, 44)
var _afloat := Icons.of("boat", Color.WHITE, 44)


func _ready() -> void:
	game.stepped.connect(func(cell: Vector2i) -> void: _ahead.append(cell))


func _process(delta: float) -> void:
	var goal := map.position_of(_ahead[0])
	position = map.terrain.nearest_copy(position, goal).move_toward(goal, _PIXELS_PER_SECOND * delta)
	if position != goal:
		return
	var on_water := not game.world.get_value("dry_land", _ahead[0])
	if on_water != is_boat:
		is_boat = on_water
		queue_redraw()
	if _ahead.size() > 1:
		_ahead.pop_front()


func _draw() -> void:
	var icon := _afloat if is_boat else _on_foot
	draw_circle(Vector2(2.0, 6.0), 36.0, Color(0.0, 0.0, 0.0, 0.35), true, -1.0, true)
	draw_circle(Vector2.ZERO, 36.0, Color("f6f0e0"), true, -1.0, true)
	draw_circle(Vector2.ZERO, 31.0, Rules.FACTION_COLORS[Rules.PLAYER].darkened(0.35), true, -1.0, true)
	draw_texture(icon, -icon.get_size() / 2.0)


func jump_to(cell: Vector2i) -> void:
	_ahead = [cell]
	position = map.position_of(cell)
