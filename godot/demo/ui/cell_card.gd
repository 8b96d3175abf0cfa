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
	_bars.clear()
	for child in _values.get_children():
		child.free()
	for layer in world.get_layers():
		var layer_name: String = layer["name"]
		Widgets.label(_values, layer_name, Widgets.DIM, 11)
		_bars[layer_name] = _add_bar(layer)


func describe(world: EcotoneWorld, cell: Vector2i) -> void:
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
	_lost.visible = detailed
	if detailed:
		_lost.text = _losses(facts)
	show()


func _add_bar(layer: Dictionary) -> ProgressBar:
	var bar := ProgressBar.new()
	bar.min_value = layer["min"]
	bar.max_value = layer["max"]
	bar.show_percentage = false
	bar.mouse_filter = MOUSE_FILTER_IGNORE
	bar.custom_minimum_size.y = 6.0
	bar.size_flags_horizontal = SIZE_EXPAND_FILL
	bar.size_flags_vertical = SIZE_SHRINK_CENTER
	var styles: Dictionary[String, Color] = {"background": Color(1, 1, 1, 0.1), "fill": Color("8fb8c9")}
	for part in styles:
		bar.add_theme_stylebox_override(part, Widgets.box(styles[part], styles[part], Vector2.ZERO))
	_values.add_child(bar)
	return bar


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
