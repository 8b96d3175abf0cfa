@tool
extends HFlowContainer
# The tools under the viewport: explain, and the brush with its settings.

signal tool_changed

const _PAINT_HELP := "Paint on the world. Hold Shift to erase."
const _NO_PAINT_HELP := "Add an EcotoneWorld to this scene to store the strokes."
const _MODES: Array[String] = ["set", "add", "erase"]
const _SHAPES: Array[String] = ["round", "grid"]
const _FALLOFFS: Array[String] = ["smooth", "linear", "quadratic", "constant"]

var explain := _toggle("Explain", "Show the rules and values that decide the cell under the cursor.")
var paint := _toggle("Paint", _PAINT_HELP)
var target := OptionButton.new()
var mode := _choice(_MODES, "Set blends towards the amount, Add adds it, and Erase restores the recipe's values.")
var amount := _slider("Amount", -1.0, 1.0, 0.01, 1.0)
var radius := _slider("Radius", 0.0, 32.0, 0.5, 3.0)
var shape := _choice(_SHAPES, "Round paints a circle. Grid counts steps, so it paints a hexagon or an octagon.")
var falloff := _choice(_FALLOFFS, "How the brush weakens towards its rim.")
var clear := Button.new()


func _init() -> void:
	target.tooltip_text = "The biome, class member, influence layer or field to paint."
	target.fit_to_longest_item = false
	amount.allow_greater = true
	amount.allow_lesser = true
	clear.text = "Clear"
	clear.tooltip_text = "Remove all strokes from this world."
	for control: Control in [explain, paint, target, mode, amount, radius, shape, falloff, clear]:
		add_child(control)
	explain.toggled.connect(_refresh.unbind(1))
	paint.toggled.connect(_refresh.unbind(1))
	target.item_selected.connect(_refresh.unbind(1))
	_refresh()


# Lists the world's biomes, classes, layers and fields, and keeps the selection if it still exists.
func list_targets(view: EcotoneSnapshot) -> void:
	var chosen := _chosen()
	target.clear()
	if view.has_world():
		_add_targets("Biomes", "pin", view.get_biomes().map(_name_of))
		for cell_class in view.get_class_names():
			var members := view.get_class_members(cell_class).map(_name_of)
			_add_targets(cell_class.capitalize(), "pin", members, {"class": cell_class})
		_add_targets("Influence", "edit", view.get_layers().map(_name_of))
		_add_targets("Fields", "edit", Array(view.get_field_names()))
		target.select(1)
	choose(chosen)


func allow_paint(allowed: bool) -> void:
	paint.disabled = not allowed
	paint.button_pressed = paint.button_pressed and allowed
	paint.tooltip_text = _PAINT_HELP if allowed else _NO_PAINT_HELP


# Selects a target by a partial event, such as {"pin": "forest"} or {"edit": "moisture"}.
func choose(action: Dictionary) -> void:
	for index in target.item_count:
		if not target.is_item_separator(index) and target.get_item_metadata(index) == action:
			target.select(index)
	_refresh()


# The event for one dab of the brush, without its cell.
func get_dab(erase: bool) -> Dictionary:
	var dab := _chosen().merged({"radius": radius.value, "brush": _SHAPES[shape.selected]})
	var how := "erase" if erase else _MODES[mode.selected]
	if "pin" in dab:
		if how == "erase":
			dab.erase("pin")
			dab["unpin"] = true
		return dab
	return dab.merged({"mode": how, "amount": amount.value, "falloff": _FALLOFFS[falloff.selected]})


func is_round() -> bool:
	return _SHAPES[shape.selected] == "round"


func _chosen() -> Dictionary:
	return target.get_selected_metadata() if target.selected >= 0 else {}


func _add_targets(heading: String, action: String, names: Array, other_keys := {}) -> void:
	if not names.is_empty():
		target.add_separator(heading)
	for target_name: String in names:
		target.add_item(target_name)
		target.set_item_metadata(target.item_count - 1, {action: target_name}.merged(other_keys))


func _refresh() -> void:
	for control: Control in [target, mode, radius, shape, clear]:
		control.visible = paint.button_pressed
	for control: Control in [amount, falloff]:
		control.visible = paint.button_pressed and "edit" in _chosen()
	tool_changed.emit()


static func _name_of(entry: Dictionary) -> String:
	return entry["name"]


static func _toggle(label: String, help: String) -> Button:
	var button := Button.new()
	button.text = label
	button.tooltip_text = help
	button.toggle_mode = true
	return button


static func _choice(words: Array[String], help: String) -> OptionButton:
	var button := OptionButton.new()
	button.tooltip_text = help
	for word in words:
		button.add_item(word.capitalize())
	return button


static func _slider(
	label: String, least: float, most: float, step: float, value: float
) -> EditorSpinSlider:
	var slider := EditorSpinSlider.new()
	slider.label = label
	slider.min_value = least
	slider.max_value = most
	slider.step = step
	slider.value = value
	slider.custom_minimum_size.x = 130.0 * EditorInterface.get_editor_scale()
	return slider
