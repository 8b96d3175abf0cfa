@tool
extends HFlowContainer
# The settings of the paint brush: what it paints, and how.

signal changed

const _Widgets := preload("widgets.gd")
const _MODES: Array[String] = ["set", "add", "erase"]
const _SHAPES: Array[String] = ["round", "grid"]
const _FALLOFFS: Array[String] = ["smooth", "linear", "quadratic", "constant"]

var target := _Widgets.choice([], "The field, influence layer, biome or class member to paint.")
var helpers := _Widgets.check_box("Helpers", "Also list the fields and layers that the recipe does not offer in [editor].")
var mode := _Widgets.choice(_MODES, "Set blends towards the amount, Add adds it, and Erase restores the recipe's values.")
var amount := _Widgets.slider("Amount", -1.0, 1.0, 0.01, 1.0)
var shape := _Widgets.choice(_SHAPES, "Round paints a circle. Grid counts steps, so it paints a hexagon or an octagon.")
var falloff := _Widgets.choice(_FALLOFFS, "How the brush weakens towards its rim.")

var _view := EcotoneSnapshot.new()


func _init() -> void:
	target.fit_to_longest_item = false
	amount.allow_greater = true
	amount.allow_lesser = true
	for control: Control in [target, helpers, mode, amount, shape, falloff]:
		add_child(control)
	target.item_selected.connect(_refresh.unbind(1))
	helpers.toggled.connect(func(_on: bool) -> void: list_targets(_view))


# Keeps the selection if the world still has it.
func list_targets(view: EcotoneSnapshot) -> void:
	_view = view
	var chosen := _chosen()
	target.clear()
	if view.has_world():
		var offered: Array = view.get_level_tools()["paint"]
		_add_targets("Values", "edit", offered)
		_add_targets("Biomes", "pin", view.get_biomes().map(_name_of))
		for cell_class in view.get_class_names():
			var members := view.get_class_members(cell_class).map(_name_of)
			_add_targets(cell_class.capitalize(), "pin", members, {"class": cell_class})
		if helpers.button_pressed:
			var all := view.get_layers().map(_name_of) + Array(view.get_field_names())
			_add_targets("Helpers", "edit", all.filter(func(value: String) -> bool: return value not in offered))
		choose(_usual_target(offered))
	choose(chosen)


# Selects a target by a partial event, such as {"pin": "forest"} or {"edit": "moisture"}.
func choose(action: Dictionary) -> void:
	for index in target.item_count:
		if not target.is_item_separator(index) and target.get_item_metadata(index) == action:
			target.select(index)
	_refresh()


# The event that the brush makes, without its cells and radius.
func get_event(erase: bool) -> Dictionary:
	var event := _chosen().merged({"brush": _SHAPES[shape.selected]})
	var how := "erase" if erase else _MODES[mode.selected]
	if "pin" in event:
		if how == "erase":
			event.erase("pin")
			event["unpin"] = true
		return event
	return event.merged({"mode": how, "amount": amount.value, "falloff": _FALLOFFS[falloff.selected]})


func is_round() -> bool:
	return _SHAPES[shape.selected] == "round"


func pins_a_biome() -> bool:
	return "pin" in _chosen() and "class" not in _chosen()


# Not the first biome: that is often the sea, and a pin makes no water.
func _usual_target(offered: Array) -> Dictionary:
	if not offered.is_empty():
		return {"edit": offered[0]}
	var fallback := _view.get_biomes().filter(func(biome: Dictionary) -> bool: return not biome["when"])
	return {"pin": fallback[0]["name"]}


func _chosen() -> Dictionary:
	return target.get_selected_metadata() if target.selected >= 0 else {}


func _add_targets(heading: String, action: String, names: Array, other_keys := {}) -> void:
	if not names.is_empty():
		target.add_separator(heading)
	for target_name: String in names:
		target.add_item(target_name)
		target.set_item_metadata(target.item_count - 1, {action: target_name}.merged(other_keys))


func _refresh() -> void:
	for control: Control in [amount, falloff]:
		control.visible = "edit" in _chosen()
	changed.emit()


static func _name_of(entry: Dictionary) -> String:
	return entry["name"]
