extends PanelContainer
## Says why a cell is what it is, from [method EcotoneWorldView.explain].

const Tools := preload("../tools.gd")
const Widgets := preload("widgets.gd")
const _WIDTH := 224.0

## Whether it also lists the rules that lost.
var detailed := false

var _title: Label
var _place: Label
var _rule: Label
var _lost: Label
var _values := GridContainer.new()
var _names: Dictionary[String, Label] = {}
var _bars: Dictionary[String, ProgressBar] = {}


func _init() -> void:
	mouse_filter = MOUSE_FILTER_IGNORE
	visible = false
	var column := VBoxContainer.new()
	add_child(column)
	_title = Widgets.label(column, "", Widgets.INK, 18)
	_place = Widgets.label(column, "", Widgets.DIM, 11)
	_rule = Widgets.label(column, "", Widgets.GOLD, 12)
	_values.columns = 2
	_values.add_theme_constant_override("h_separation", 10)
	_values.add_theme_constant_override("v_separation", 0)
	column.add_child(_values)
	_lost = Widgets.label(column, "", Widgets.DIM, 11)
	_lost.max_lines_visible = 16
	for wrapped: Label in [_rule, _lost]:
		wrapped.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
		wrapped.custom_minimum_size.x = _WIDTH


## Makes a bar for each of the world's layers.
func fit(world: EcotoneWorld) -> void:
	hide()
	_names.clear()
	_bars.clear()
	for child in _values.get_children():
		child.free()
	for layer in world.get_layers():
		var layer_name: String = layer["name"]
		var low: float = layer["min"]
		var high: float = layer["max"]
		_names[layer_name] = Widgets.label(_values, layer_name, Widgets.DIM, 11)
		_bars[layer_name] = Widgets.bar(_values, low, high, Color("8fb8c9"))


func describe(world: EcotoneSnapshot, cell: Vector2i) -> void:
	var facts := world.explain(cell)
	var biome: String = facts["biome"]
	var info := Tools.entry(world.get_biomes(), biome)
	var color: Color = info["color"]
	_title.text = biome.capitalize()
	_title.add_theme_color_override("font_color", color.lightened(0.45))
	_place.text = "Cell %d, %d  ·  height %.1f" % [cell.x, cell.y, facts["height"]]
	var holder := world.get_cell_owner("civilization", cell) if "civilization" in _bars else -1
	if holder >= 0:
		_place.text += "  ·  " + Tools.FACTION_NAMES[holder]
	_rule.text = _reason(facts, str(info["when"]))
	for layer in _bars:
		_bars[layer].value = facts["values"][layer]
		# Most layers are 0 in most places.
		_bars[layer].visible = not is_zero_approx(_bars[layer].value)
		_names[layer].visible = _bars[layer].visible
	_lost.visible = detailed
	if detailed:
		_lost.text = _losses(facts)
	show()


static func _reason(facts: Dictionary, rule: String) -> String:
	if facts["pinned"]:
		return "Pinned here, whatever the rules say"
	if facts["winner"] != facts["biome"]:
		return "Turning into %s" % facts["winner"]
	return "Because " + rule.replace(" and ", "\nand ") if rule else "No other rule holds"


static func _losses(facts: Dictionary) -> String:
	var lines := PackedStringArray()
	var losers: Array = facts["lost"]
	for lost: Dictionary in losers:
		var failed := PackedStringArray()
		var conditions: Array = lost["failed"]
		for condition: Dictionary in conditions:
			failed.append(str(condition["formula"]))
		lines.append("%s fails on %s" % [str(lost["biome"]).capitalize(), ", ".join(failed)])
	return "\n".join(lines)
