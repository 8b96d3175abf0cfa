extends Node2D
## The 2D demo. It connects the mouse and the interface to the game.

const Keys := preload("../ui/keys.gd")
const Widgets := preload("../ui/widgets.gd")
const Game := preload("game.gd")
const Hud := preload("hud.gd")
const MapView := preload("map_view.gd")
const Marks := preload("marks.gd")
const Token := preload("token.gd")
const _PAN_PIXELS_PER_SECOND := 700.0

## The seed of the first map.
@export var first_seed := 1

var _pointer := Vector2.INF

@onready var world: EcotoneWorld = $World
@onready var game: Game = $Game
@onready var map: MapView = $Map
@onready var hud: Hud = $Hud
@onready var token: Token = $Token
@onready var _marks: Marks = $Marks


func _ready() -> void:
	if get_tree().current_scene == self:
		Widgets.fit_window(get_window())
	game.changed.connect(_refresh)
	game.refused.connect(hud.tool_bar.announce)
	hud.tool_bar.chosen.connect(func(_tool: Object) -> void: _marks.order = hud.tool_bar.tool.kind)
	hud.end_turn.pressed.connect(game.end_turn)
	hud.new_map.pressed.connect(func() -> void: start(randi() % 100000))
	hud.find_settler.pressed.connect(func() -> void: map.look_at_cell(game.settler.cell))
	hud.leave.pressed.connect(get_tree().change_scene_to_file.bind("res://demo/realm/realm.tscn"))
	start(first_seed)


func _process(delta: float) -> void:
	map.pan(Keys.pan() * _PAN_PIXELS_PER_SECOND * delta)
	# The map may move under a mouse that does not.
	if _pointer.is_finite() and map.cell_under(_pointer) != _marks.hovered:
		_marks.hovered = map.cell_under(_pointer)
		hud.card.describe(game, _marks.hovered)


func _unhandled_input(event: InputEvent) -> void:
	var mouse := event as InputEventMouse
	if mouse == null:
		return
	_pointer = mouse.position
	var motion := event as InputEventMouseMotion
	if motion != null and motion.button_mask & (MOUSE_BUTTON_MASK_RIGHT | MOUSE_BUTTON_MASK_MIDDLE):
		map.pan(-motion.relative)
	elif motion == null and event.is_pressed():
		_on_button((event as InputEventMouseButton).button_index, map.cell_under(_pointer))


func start(map_seed: int) -> void:
	game.start(map_seed)
	map.look_at_cell(game.settler.cell)
	token.jump_to(game.settler.cell)
	hud.tool_bar.choose("city")


func _on_button(button: MouseButton, cell: Vector2i) -> void:
	if button in [MOUSE_BUTTON_WHEEL_UP, MOUSE_BUTTON_WHEEL_DOWN]:
		map.zoom_by(1.1 if button == MOUSE_BUTTON_WHEEL_UP else 1.0 / 1.1)
	elif button == MOUSE_BUTTON_LEFT and world.get_grid().has_cell(cell):
		if game.give_order(hud.tool_bar.tool.kind, cell):
			hud.tool_bar.choose("move")


func _refresh() -> void:
	hud.show_status(game)
	hud.card.describe(game, _marks.hovered)
