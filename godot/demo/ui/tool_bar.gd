extends VBoxContainer
## The row of tools, under a line that explains the chosen one or shows a message.

signal chosen(tool: Tools.Tool)

const Tools := preload("../tools.gd")
const Icons := preload("icons.gd")
const Widgets := preload("widgets.gd")
const _NEWS_SECONDS := 4.0

## The chosen tool; null if no tool works in this world.
var tool: Tools.Tool

var _buttons: Dictionary[Tools.Tool, Button] = {}
var _frame := PanelContainer.new()
var _line: Label
var _news := Timer.new()


func _init(tools: Array[Tools.Tool]) -> void:
	mouse_filter = MOUSE_FILTER_IGNORE
	_line = Widgets.label(self, "")
	_line.size_flags_horizontal = SIZE_SHRINK_CENTER
	_line.add_theme_stylebox_override(
		"normal", Widgets.box(Color(Widgets.PANEL, 0.7), Color.TRANSPARENT, Vector2(12, 3))
	)
	_news.one_shot = true
	_news.timeout.connect(_show_hint)
	add_child(_news)
	_frame.size_flags_horizontal = SIZE_SHRINK_CENTER
	add_child(_frame)
	var row := HBoxContainer.new()
	_frame.add_child(row)
	var group := ButtonGroup.new()
	for index in tools.size():
		if index > 0 and _group_of(tools[index]) != _group_of(tools[index - 1]):
			row.add_child(VSeparator.new())
		_add_button(row, tools[index], group)


## Offers the tools that the world's recipe has a use for, and chooses the first.
func fit(world: EcotoneWorld) -> void:
	tool = null
	for offered in _buttons:
		var button := _buttons[offered]
		button.set_pressed_no_signal(false)
		button.disabled = not offered.fits(world)
		if tool == null and not button.disabled:
			button.button_pressed = true
	_frame.visible = tool != null
	_show_hint()


## Chooses the tool of that kind, as its button does.
func choose(kind: String) -> void:
	for offered in _buttons:
		if offered.kind == kind:
			_buttons[offered].button_pressed = true


func announce(news: String) -> void:
	_line.text = news
	_line.add_theme_color_override("font_color", Widgets.GOLD)
	_news.start(_NEWS_SECONDS)


func _add_button(row: Control, offered: Tools.Tool, group: ButtonGroup) -> void:
	var button := Widgets.toggle(row, offered.title, offered.key, _on_toggled.bind(offered))
	button.button_group = group
	button.icon = Icons.of(offered.kind, offered.color)
	button.alignment = HORIZONTAL_ALIGNMENT_CENTER
	button.icon_alignment = HORIZONTAL_ALIGNMENT_CENTER
	button.vertical_icon_alignment = VERTICAL_ALIGNMENT_TOP
	button.add_theme_font_size_override("font_size", 11)
	button.custom_minimum_size = Vector2(52, 58)
	_buttons[offered] = button


func _on_toggled(on: bool, offered: Tools.Tool) -> void:
	if on:
		tool = offered
		_show_hint()
		chosen.emit(tool)


static func _group_of(offered: Tools.Tool) -> Tools.Action:
	return Tools.Action.DAM if offered.action == Tools.Action.DIG else offered.action


func _show_hint() -> void:
	_line.text = tool.hint if tool != null else "This map has no sources. Choose Frontier to build."
	_line.add_theme_color_override("font_color", Widgets.INK)
