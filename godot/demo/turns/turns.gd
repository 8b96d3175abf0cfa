extends Node2D
## The 2D demo. It connects the mouse and the interface to the board.

const Tools := preload("../tools.gd")
const Keys := preload("../ui/keys.gd")
const Widgets := preload("../ui/widgets.gd")
const ToolBar := preload("../ui/tool_bar.gd")
const CellCard := preload("../ui/cell_card.gd")
const Board := preload("board.gd")
const Marks := preload("marks.gd")
const TileArt := preload("tile_art.gd")
const _PAN_PIXELS_PER_SECOND := 700.0

var _tool_bar := ToolBar.new(_priced_tools())
var _card := CellCard.new()
var _status: Label

@onready var world: EcotoneWorld = $World
@onready var board: Board = $Board
@onready var tiles: EcotoneTileMap = $Ground/Tiles
@onready var _marks: Marks = $Marks
@onready var _camera: Camera2D = $Camera


# The tile maps need their tiles as they enter the tree, which is before _ready.
func _enter_tree() -> void:
	var tile_set := TileArt.make($World as EcotoneWorld)
	for layer: TileMapLayer in [$Ground, $Scatter]:
		layer.tile_set = tile_set


func _ready() -> void:
	if get_tree().current_scene == self:
		Widgets.fit_window(get_window())
	_add_interface(Widgets.screen($Hud))
	_camera.position = tiles.position_of(board.scout)
	tiles.update_now()
	_refresh()


func _process(delta: float) -> void:
	_pan(Keys.pan() * _PAN_PIXELS_PER_SECOND * delta)


func _unhandled_input(event: InputEvent) -> void:
	var mouse := event as InputEventMouse
	if mouse == null:
		return
	var cell := tiles.cell_at(get_canvas_transform().affine_inverse() * mouse.position)
	var motion := event as InputEventMouseMotion
	if motion != null and motion.button_mask & (MOUSE_BUTTON_MASK_RIGHT | MOUSE_BUTTON_MASK_MIDDLE):
		_pan(-motion.relative)
	elif motion == null and event.is_pressed():
		_on_button((event as InputEventMouseButton).button_index, cell)
	if cell != _marks.hovered:
		_marks.hovered = cell
		_describe(cell)


func _on_button(button: MouseButton, cell: Vector2i) -> void:
	if button in [MOUSE_BUTTON_WHEEL_UP, MOUSE_BUTTON_WHEEL_DOWN]:
		var factor := 1.1 if button == MOUSE_BUTTON_WHEEL_UP else 1.0 / 1.1
		_camera.zoom = (_camera.zoom * factor).clampf(0.25, 1.0)
	elif button == MOUSE_BUTTON_LEFT and world.get_grid().has_cell(cell):
		var kind := _tool_bar.tool.kind
		if kind == "scout":
			board.move_scout(cell)
		else:
			var refusal := board.build(kind, cell)
			if refusal:
				_tool_bar.announce(refusal)
		_refresh()


func _pan(pixels: Vector2) -> void:
	var far_corner := tiles.position_of(world.get_grid().get_size())
	_camera.position = (_camera.position + pixels / _camera.zoom).clamp(Vector2.ZERO, far_corner)


func _add_interface(sheet: Control) -> void:
	var row := Widgets.panel(sheet, Vector2i(-1, -1))
	Widgets.label(row, " ECOTONE ", Widgets.GOLD, 15)
	var leave := get_tree().change_scene_to_file.bind("res://demo/realm/realm.tscn")
	Widgets.button(row, "3D game", KEY_F2).pressed.connect(leave)
	Widgets.label(row, "  WASD or right-drag pans, the wheel zooms ", Widgets.DIM, 11)
	row = Widgets.panel(sheet, Vector2i(1, -1))
	_status = Widgets.label(row, "")
	Widgets.button(row, "End turn", KEY_SPACE).pressed.connect(_end_turn)
	Widgets.dock(sheet, _tool_bar, Vector2i(0, 1))
	Widgets.dock(sheet, _card, Vector2i(1, 1))
	_tool_bar.fit(world)
	_tool_bar.chosen.connect(_refresh.unbind(1))
	_card.fit(world)


func _end_turn() -> void:
	board.end_turn()
	_refresh()


func _refresh() -> void:
	var facts := [board.turn, board.food, board.get_harvest(), floori(board.moves)]
	_status.text = " Turn %d   ·   Food %d (+%d)   ·   Moves %d   " % facts
	var reach: Array[Vector2i] = []
	if _tool_bar.tool.action == Tools.Action.WALK:
		reach.assign(board.get_reach().keys())
	_marks.reach = reach
	_describe(_marks.hovered)


func _describe(cell: Vector2i) -> void:
	var way: Array[Dictionary] = []
	if world.get_grid().has_cell(cell) and _tool_bar.tool.action == Tools.Action.WALK:
		way = board.get_way(cell)
	_marks.way = way
	if world.get_grid().has_cell(cell) and world.get_visibility(0, cell) != EcotoneWorld.Visibility.UNSEEN:
		_card.describe(world.get_known_view(0), cell)
	else:
		_card.hide()


static func _priced_tools() -> Array[Tools.Tool]:
	var tools: Array[Tools.Tool] = [Tools.named("scout")]
	tools[0].hint = "Click to send the scout. Numbers count the turns. The land changes when you end the turn."
	for kind in Board.PRICES:
		tools.append(Tools.named(kind))
		tools[-1].hint += " It takes %d food." % Board.PRICES[kind]
	return tools
