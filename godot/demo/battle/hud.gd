extends CanvasLayer
## The battle's interface. It holds the controls, and the scene connects them.

const Tools := preload("../tools.gd")
const ToolBar := preload("../ui/tool_bar.gd")
const Widgets := preload("../ui/widgets.gd")

var tool_bar := ToolBar.new([
	Tools.Tool.new("move", Tools.Action.WALK, "March", KEY_1, "ece7da", "Click to send your army."),
	Tools.Tool.new("fortress", Tools.Action.WALK, "Wall", KEY_2, "f2cf63",
		"Click to wall a place in. Both armies find a new way round it."),
	Tools.Tool.new("dam", Tools.Action.WALK, "Dam", KEY_3, "e4dccb",
		"Click a river to dam it. The water rises behind the dam, and drowns the fords there."),
])
var reseed: Button
var fog: Button
var leave: Button

var _losses: Array[Label] = []


func _ready() -> void:
	var sheet := Widgets.screen(self)
	var row := Widgets.panel(sheet, Vector2i(-1, -1))
	Widgets.label(row, " ECOTONE ", Widgets.GOLD, 15)
	reseed = Widgets.button(row, "New map", KEY_N)
	fog = Widgets.button(row, "Fog", KEY_F)
	fog.toggle_mode = true
	fog.button_pressed = true
	leave = Widgets.button(row, "Back", KEY_F3)
	row = Widgets.panel(sheet, Vector2i(1, -1))
	for side in Tools.FACTION_NAMES.size():
		_losses.append(Widgets.label(row, "", EcotoneLook.get_faction_colors()[side].lightened(0.4)))
	show_losses([0, 0])
	Widgets.dock(sheet, tool_bar, Vector2i(0, 1))


func show_losses(fallen: PackedInt32Array) -> void:
	for side in fallen.size():
		_losses[side].text = " %s has lost %d " % [Tools.FACTION_NAMES[side], fallen[side]]
