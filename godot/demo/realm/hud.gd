extends CanvasLayer
## The 3D scene's interface. It holds the controls, and the scene connects them.

const Tools := preload("../tools.gd")
const Widgets := preload("../ui/widgets.gd")
const ToolBar := preload("../ui/tool_bar.gd")
const CellCard := preload("../ui/cell_card.gd")
const Calendar := preload("calendar.gd")
const ForecastCard := preload("forecast_card.gd")

const STYLES: Array[String] = ["natural", "board", "prism"]

var tool_bar := ToolBar.new(Tools.all())
var card := CellCard.new()
var calendar := Calendar.new()
var forecast := ForecastCard.new()
var maps: OptionButton
var heat_maps: OptionButton
var styles: OptionButton
var faction: Button
var flood: Button
var reseed: Button
var save: Button
var restore: Button
var turns: Button
var battle: Button
var pause: Button
var fly: Button
var grid: Button
var borders: Button
var fog: Button


func _ready() -> void:
	var sheet := Widgets.screen(self)
	_add_game_panel(Widgets.panel(sheet, Vector2i(-1, -1)))
	_add_view_panel(Widgets.panel(sheet, Vector2i(1, -1)))
	_add_help_panel(Widgets.panel(sheet, Vector2i(-1, 1), true))
	Widgets.dock(sheet, tool_bar, Vector2i(0, 1))
	Widgets.dock(sheet, card, Vector2i(1, 1))
	Widgets.dock(sheet, forecast, Vector2i(-1, 0))


func show_faction(index: int) -> void:
	faction.text = "Building for " + Tools.FACTION_NAMES[index]
	for state: String in ["font_color", "font_hover_color", "font_pressed_color"]:
		faction.add_theme_color_override(state, EcotoneLook.get_faction_colors()[index].lightened(0.4))


func _add_game_panel(row: Control) -> void:
	Widgets.label(row, " ECOTONE ", Widgets.GOLD, 15)
	maps = Widgets.chooser(row, "Map", KEY_M)
	for preset in EcotoneRecipe.get_preset_names():
		maps.add_item(preset.capitalize())
	reseed = Widgets.button(row, "New", KEY_N)
	save = Widgets.button(row, "Save", KEY_F5)
	restore = Widgets.button(row, "Load", KEY_F9)
	pause = _switch(row, "Pause", KEY_P)
	turns = Widgets.button(row, "2D game", KEY_F2)
	battle = Widgets.button(row, "Battle", KEY_F3)


func _add_view_panel(row: Control) -> void:
	fly = _switch(row, "Fly", KEY_V)
	grid = _switch(row, "Grid", KEY_G)
	borders = _switch(row, "Borders", KEY_B)
	fog = _switch(row, "Fog", KEY_F)
	Widgets.toggle(row, "Why not", KEY_I, func(on: bool) -> void: card.detailed = on)
	heat_maps = Widgets.chooser(row, "Heat map", KEY_H)


func _add_help_panel(column: Control) -> void:
	column.add_child(calendar)
	flood = _switch(column, "Raise the sea", KEY_L)
	faction = Widgets.button(column, "Building for Crimson", KEY_C)
	var row := HBoxContainer.new()
	column.add_child(row)
	styles = Widgets.chooser(row, "Style", KEY_Y)
	for style in STYLES:
		styles.add_item(style.capitalize())
	var table := GridContainer.new()
	table.columns = 2
	table.add_theme_constant_override("h_separation", 10)
	table.add_theme_constant_override("v_separation", 0)
	column.add_child(table)
	var keys := {"Pan": "WASD, or drag", "Turn": "Q E, or right-drag", "Zoom": "+ −, or wheel"}
	for deed: String in keys:
		Widgets.label(table, deed, Widgets.GOLD, 11)
		Widgets.label(table, str(keys[deed]), Widgets.DIM, 11)


func _switch(row: Control, text: String, key: Key) -> Button:
	var button := Widgets.button(row, text, key)
	button.toggle_mode = true
	return button
