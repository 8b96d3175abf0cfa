extends RefCounted
## The look of both scenes' interfaces, and the pieces that they are made of.

const INK := Color("ece7da")
const DIM := Color("a5adb8")
const GOLD := Color("e6c478")
const PANEL := Color(0.06, 0.08, 0.11, 0.88)
const _MARGIN := 12


## Scales the interface with the window.
static func fit_window(window: Window) -> void:
	window.content_scale_size = Vector2i(1280, 720)
	window.content_scale_mode = Window.CONTENT_SCALE_MODE_CANVAS_ITEMS
	window.content_scale_aspect = Window.CONTENT_SCALE_ASPECT_EXPAND


## A themed sheet over the whole screen, which lets the mouse through.
static func screen(parent: Node) -> Control:
	var sheet := MarginContainer.new()
	sheet.theme = _make_theme()
	sheet.mouse_filter = Control.MOUSE_FILTER_IGNORE
	for side: String in ["left", "top", "right", "bottom"]:
		sheet.add_theme_constant_override("margin_" + side, _MARGIN)
	parent.add_child(sheet)
	sheet.set_anchors_and_offsets_preset(Control.PRESET_FULL_RECT)
	return sheet


## Puts a control at a side or corner of the screen: -1, 0 or 1 along each axis.
static func dock(sheet: Control, control: Control, side: Vector2i) -> void:
	var flags: Array[int] = [Control.SIZE_SHRINK_BEGIN, Control.SIZE_SHRINK_CENTER, Control.SIZE_SHRINK_END]
	control.size_flags_horizontal = flags[side.x + 1]
	control.size_flags_vertical = flags[side.y + 1]
	sheet.add_child(control)


## A docked panel. Returns the row or column that holds its content.
static func panel(sheet: Control, side: Vector2i, vertical := false) -> BoxContainer:
	var frame := PanelContainer.new()
	var content := BoxContainer.new()
	content.vertical = vertical
	frame.add_child(content)
	dock(sheet, frame, side)
	return content


static func label(parent: Node, text: String, color := INK, font_size := 13) -> Label:
	var made := Label.new()
	made.text = text
	made.add_theme_color_override("font_color", color)
	made.add_theme_font_size_override("font_size", font_size)
	parent.add_child(made)
	return made


## A button that a key presses too, and that shows the key.
static func button(parent: Node, text: String, key: Key) -> Button:
	var made := Button.new()
	made.text = text
	made.focus_mode = Control.FOCUS_NONE
	made.shortcut = shortcut(key)
	made.shortcut_in_tooltip = false
	parent.add_child(made)
	var cap := label(made, OS.get_keycode_string(key), GOLD, 10)
	cap.set_anchors_and_offsets_preset(Control.PRESET_TOP_RIGHT, Control.PRESET_MODE_MINSIZE, 3)
	cap.grow_horizontal = Control.GROW_DIRECTION_BEGIN
	made.custom_minimum_size.x = made.get_minimum_size().x + cap.get_minimum_size().x + 2.0
	made.alignment = HORIZONTAL_ALIGNMENT_LEFT
	return made


static func toggle(parent: Node, text: String, key: Key, on_toggled: Callable) -> Button:
	var made := button(parent, text, key)
	made.toggle_mode = true
	made.toggled.connect(on_toggled)
	return made


## A drop-down list, after a button that steps through it.
static func chooser(parent: Node, text: String, key: Key) -> OptionButton:
	var list := OptionButton.new()
	list.focus_mode = Control.FOCUS_NONE
	list.fit_to_longest_item = false
	list.custom_minimum_size.x = 108.0
	button(parent, text, key).pressed.connect(func() -> void:
		list.select((list.selected + 1) % list.item_count)
		list.item_selected.emit(list.selected))
	parent.add_child(list)
	return list


static func bar(parent: Node, low: float, high: float, color: Color) -> ProgressBar:
	var made := ProgressBar.new()
	made.min_value = low
	made.max_value = high
	made.show_percentage = false
	made.mouse_filter = Control.MOUSE_FILTER_IGNORE
	made.custom_minimum_size.y = 6.0
	made.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	made.size_flags_vertical = Control.SIZE_SHRINK_CENTER
	var styles: Dictionary[String, Color] = {"background": Color(1, 1, 1, 0.1), "fill": color}
	for part in styles:
		made.add_theme_stylebox_override(part, box(styles[part], styles[part], Vector2.ZERO))
	parent.add_child(made)
	return made


static func shortcut(key: Key) -> Shortcut:
	var event := InputEventKey.new()
	event.physical_keycode = key
	var made := Shortcut.new()
	made.events = [event]
	return made


static func box(fill: Color, edge: Color, padding: Vector2) -> StyleBoxFlat:
	var style := StyleBoxFlat.new()
	style.bg_color = fill
	style.border_color = edge
	style.set_border_width_all(1)
	style.set_corner_radius_all(6)
	style.content_margin_left = padding.x
	style.content_margin_right = padding.x
	style.content_margin_top = padding.y
	style.content_margin_bottom = padding.y
	return style


static func _make_theme() -> Theme:
	var theme := Theme.new()
	theme.default_font_size = 13
	var frame := box(PANEL, Color(GOLD, 0.3), Vector2(8, 6))
	frame.shadow_size = 6
	frame.shadow_color = Color(0.0, 0.0, 0.0, 0.22)
	theme.set_stylebox("panel", "PanelContainer", frame)
	theme.set_stylebox("panel", "PopupMenu", box(Color(PANEL, 1.0), Color(GOLD, 0.3), Vector2(6, 6)))
	var padding := Vector2(7, 5)
	var chosen := box(Color(GOLD, 0.2), Color(GOLD, 0.85), padding)
	var states: Dictionary[String, StyleBox] = {
		"normal": box(Color(1, 1, 1, 0.05), Color.TRANSPARENT, padding),
		"hover": box(Color(1, 1, 1, 0.14), Color(1, 1, 1, 0.2), padding),
		"disabled": box(Color.TRANSPARENT, Color.TRANSPARENT, padding),
		"pressed": chosen,
		"hover_pressed": chosen,
	}
	for state in states:
		theme.set_stylebox(state, "Button", states[state])
	theme.set_color("font_color", "Button", INK)
	theme.set_constant("separation", "BoxContainer", 4)
	return theme
