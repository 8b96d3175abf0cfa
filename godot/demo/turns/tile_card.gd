extends PanelContainer
## Says what a tile is and what it yields, as the player last saw it.

const Widgets := preload("../ui/widgets.gd")
const Game := preload("game.gd")
const Rules := preload("rules.gd")
const YieldRow := preload("yield_row.gd")

var _title: Label
var _facts: Label
var _yields := YieldRow.new()


func _init() -> void:
	mouse_filter = MOUSE_FILTER_IGNORE
	custom_minimum_size.x = 190.0
	var column := VBoxContainer.new()
	column.mouse_filter = MOUSE_FILTER_IGNORE
	add_child(column)
	_title = Widgets.label(column, "", Widgets.INK, 18)
	_facts = Widgets.label(column, "", Widgets.DIM, 12)
	column.add_child(_yields)


func describe(game: Game, cell: Vector2i) -> void:
	visible = game.world.get_grid().has_cell(cell) and game.has_seen(cell)
	if not visible:
		return
	var known := game.get_known()
	_title.text = known.get_biome(cell).capitalize()
	var facts := PackedStringArray()
	for cell_class in known.get_class_names():
		var member := known.get_cell_class(cell_class, cell)
		if member not in ["none", "flat"]:
			facts.append(member.capitalize())
	if cell in game.yields.resources:
		facts.append(str(game.yields.resources[cell]["kind"]).capitalize())
	if known.get_value("edge_count(river)", cell):
		facts.append("River")
	var holder := known.get_cell_owner(Rules.LAYER, cell)
	facts.append(str({EcotoneWorld.NOBODY: "Unowned", Rules.PLAYER: "Yours"}.get(holder, "A rival's")))
	_facts.text = "  ·  ".join(facts)
	var amounts := game.yields.of(known, [cell])
	var texts: Dictionary[String, String] = {}
	for kind in amounts:
		if amounts[kind] != 0:
			texts[kind] = "%d %s" % [amounts[kind], kind]
	_yields.show_texts(texts)
