@tool
extends VBoxContainer
# The bar under the viewport: explain, the level tools and the paint brush, with their settings.

signal tool_changed

const PaintOptions := preload("paint_options.gd")
const _Widgets := preload("widgets.gd")
const _NO_WORLD_HELP := "Add an EcotoneWorld to this scene to store the strokes."
const _PIN_NOTE := "A pin changes only the biome. To make water, use Lake."
const _TOOLS: Dictionary[String, String] = {
	"raise": "Raise the ground.",
	"lower": "Lower the ground.",
	"flatten": "Level the ground at the height where the stroke starts.",
	"smooth": "Even out bumps and cliffs.",
	"ramp": "Drag from one height to another, to join them with an even slope.",
	"lake": "Dig a bed and fill it with water.",
	"road": "Lay a road along the stroke.",
	"wall": "Build a wall on the left of the stroke, or around one cell.",
	"paint": "Paint a field, a layer, a biome or a class.",
}

var explain := _Widgets.toggle("Explain", "Show the rules and values that decide the cell under the cursor.")
var buttons: Dictionary[String, Button] = {}
var radius := _Widgets.slider("Radius", 0.0, 32.0, 0.5, 3.0)
var amount := _Widgets.slider("Height", 0.0, 4.0, 0.01, 0.5)
var kind := _Widgets.choice([], "The kind of edge.")
var mirror := _Widgets.check_box("Mirror", "")
var clear := Button.new()
var paint := PaintOptions.new()
var message := Label.new()

var _group := ButtonGroup.new()
var _settings := HFlowContainer.new()
# As EcotoneWorldView.get_level_tools gives it; empty without a world.
var _offered := {}
var _is_symmetric := false


func _init() -> void:
	var tools := HFlowContainer.new()
	tools.add_child(explain)
	tools.add_child(VSeparator.new())
	_group.allow_unpress = true
	for tool_name in _TOOLS:
		var button := _Widgets.toggle(tool_name.capitalize(), "")
		button.button_group = _group
		button.toggled.connect(_refresh.unbind(1))
		buttons[tool_name] = button
		tools.add_child(button)
	amount.allow_greater = true
	mirror.button_pressed = true
	clear.text = "Clear"
	clear.tooltip_text = "Remove all strokes from this world."
	message.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	for control: Control in [radius, amount, kind, mirror, clear]:
		_settings.add_child(control)
	for row: Control in [tools, _settings, paint, message]:
		add_child(row)
	explain.toggled.connect(_refresh.unbind(1))
	paint.changed.connect(_refresh)
	_refresh()


func show_world(view: EcotoneSnapshot) -> void:
	_offered = view.get_level_tools() if view.has_world() else {}
	_is_symmetric = view.has_world() and view.get_symmetry() != "none"
	if _is_symmetric:
		mirror.tooltip_text = "Repeat each stroke in every part of this %s map." % view.get_symmetry()
	paint.list_targets(view)


func allow_strokes(allowed: bool) -> void:
	for tool_name in buttons:
		var button := buttons[tool_name]
		button.disabled = not allowed
		button.button_pressed = button.button_pressed and allowed
		button.tooltip_text = _TOOLS[tool_name] + " Hold Shift to erase." if allowed else _NO_WORLD_HELP


# Empty if none is chosen.
func get_tool() -> String:
	var pressed := _group.get_pressed_button()
	return "" if pressed == null else buttons.find_key(pressed)


# A stroke for EcotoneWorldView.plan_stroke, or the paint brush's event. Both lack their cells.
func get_action(erase: bool) -> Dictionary:
	var action := {"radius": get_radius()}
	if get_tool() == "paint":
		return action.merged(paint.get_event(erase))
	if kind.selected >= 0:
		action["kind"] = kind.get_item_text(kind.selected)
	return action.merged({"tool": get_tool(), "amount": amount.value, "erase": erase})


# Those that Road and Wall can lay.
func get_edge_kinds() -> PackedStringArray:
	return _offered.get("roads", PackedStringArray()) + _offered.get("walls", PackedStringArray())


func get_radius() -> float:
	return 0.0 if get_tool() in ["", "road", "wall"] else radius.value


func is_round() -> bool:
	return get_tool() != "paint" or paint.is_round()


func is_mirroring() -> bool:
	return _is_symmetric and mirror.button_pressed and not get_tool().is_empty()


# Says why the tool does nothing. Without a refusal, shows the tool's usual note, if it has one.
func show_refusal(refusal: String) -> void:
	var unavailable: Dictionary = _offered.get("unavailable", {})
	var cause: String = unavailable.get(get_tool(), refusal)
	message.text = _PIN_NOTE if get_tool() == "paint" and paint.pins_a_biome() else ""
	message.remove_theme_color_override(&"font_color")
	if cause:
		message.text = "Cannot use %s: %s." % [get_tool().capitalize(), cause]
		var color := EditorInterface.get_editor_theme().get_color(&"warning_color", &"Editor")
		message.add_theme_color_override(&"font_color", color)
	message.visible = not message.text.is_empty()


func _refresh() -> void:
	var chosen := get_tool()
	_list_kinds(chosen)
	_settings.visible = not chosen.is_empty()
	radius.visible = chosen not in ["road", "wall"]
	amount.visible = chosen in ["raise", "lower", "lake"]
	amount.label = "Depth" if chosen == "lake" else "Height"
	amount.queue_redraw()
	mirror.visible = _is_symmetric
	paint.visible = chosen == "paint"
	show_refusal("")
	tool_changed.emit()


func _list_kinds(chosen: String) -> void:
	var before := kind.get_item_text(kind.selected) if kind.selected >= 0 else ""
	var kinds: PackedStringArray = _offered.get({"road": "roads", "wall": "walls"}.get(chosen), PackedStringArray())
	kind.clear()
	for kind_name in kinds:
		kind.add_item(kind_name)
	kind.visible = not kinds.is_empty()
	if kind.visible:
		kind.select(maxi(kinds.find(before), 0))
