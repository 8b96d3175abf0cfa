extends CanvasLayer
## The 2D game's interface. It holds the controls, and the scene connects them.

const Tools := preload("../tools.gd")
const ToolBar := preload("../ui/tool_bar.gd")
const Widgets := preload("../ui/widgets.gd")
const Game := preload("game.gd")
const Rules := preload("rules.gd")
const TileCard := preload("tile_card.gd")
const YieldRow := preload("yield_row.gd")

var tool_bar := ToolBar.new(_make_tools())
var card := TileCard.new()
var minimap := EcotoneMinimap.new()
var new_map: Button
var leave: Button
var find_settler: Button
var end_turn: Button

var _stock := YieldRow.new()
var _status: Label


func _ready() -> void:
	var sheet := Widgets.screen(self)
	var row := Widgets.panel(sheet, Vector2i(-1, -1))
	Widgets.label(row, " ECOTONE ", Widgets.GOLD, 15)
	new_map = Widgets.button(row, "New map", KEY_N)
	find_settler = Widgets.button(row, "Find settler", KEY_C)
	leave = Widgets.button(row, "3D game", KEY_F2)
	row = Widgets.panel(sheet, Vector2i(1, -1))
	row.add_child(_stock)
	row.add_child(VSeparator.new())
	_status = Widgets.label(row, "")
	end_turn = Widgets.button(row, "End turn", KEY_SPACE)
	var column := Widgets.panel(sheet, Vector2i(-1, 1), true)
	minimap.custom_minimum_size = Vector2(252.0, 140.0)
	column.add_child(minimap)
	Widgets.label(column, "WASD or right-drag pans. The wheel zooms.", Widgets.DIM, 11)
	Widgets.dock(sheet, tool_bar, Vector2i(0, 1))
	Widgets.dock(sheet, card, Vector2i(1, 1))


func show_status(game: Game) -> void:
	_status.text = " Turn %d   ·   Moves %s   " % [game.turn, String.num(game.settler.moves, 1).trim_suffix(".0")]
	var income := game.get_income()
	var texts: Dictionary[String, String] = {}
	for kind in game.stock:
		texts[kind] = "%d %s (+%d)" % [game.stock[kind], kind, income[kind]]
	_stock.show_texts(texts)


static func _make_tools() -> Array[Tools.Tool]:
	var tools: Array[Tools.Tool] = [
		Tools.Tool.new("move", Tools.Action.WALK, "Move", KEY_1, "ece7da",
			"Click to send the settler. Click water to embark, which ends its turn."),
		Tools.Tool.new("city", Tools.Action.BUILD, "City", KEY_2, "f2cf63",
			"Click the settler's tile, or another marked one, to found a city."),
		Tools.Tool.new("road", Tools.Action.BUILD, "Road", KEY_3, "dcc394",
			"Click a tile. The settler lays a road to it, step by step."),
		Tools.Tool.new("chop", Tools.Action.BUILD, "Chop", KEY_4, "7fd08a",
			"Click a forest to chop it, for %d production." % Rules.TIMBER),
		Tools.Tool.new("farm", Tools.Action.BUILD, "Farm", KEY_5, "c6e06b",
			"Click flat land of yours to farm it."),
		Tools.Tool.new("mine", Tools.Action.BUILD, "Mine", KEY_6, "f0a05a",
			"Click hills of yours to mine them."),
		Tools.Tool.new("buy", Tools.Action.CAST, "Buy tile", KEY_7, "ffd94f",
			"Click a marked tile to add it to your land."),
	]
	for tool in tools:
		if tool.kind in Rules.COSTS:
			tool.hint += " Costs {1} {0}.".format(Rules.COSTS[tool.kind])
	return tools
