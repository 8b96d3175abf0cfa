extends Node2D
## Draws a badge on each resource and mine, and the name of each city and wonder, that the player has seen.

const Icons := preload("../ui/icons.gd")
const Widgets := preload("../ui/widgets.gd")
const Game := preload("game.gd")
const MapView := preload("map_view.gd")
const Rules := preload("rules.gd")
const _NAME_OFFSET := Vector2(0.0, -54.0)
const _BADGE_OFFSET := Vector2(-27.0, -24.0)
const _MINE_COLOR := Color("f0a05a")
const _FONT_SIZE := 26

@export var game: Game
@export var map: MapView

var _icons: Dictionary[String, Texture2D] = {}


func _ready() -> void:
	game.changed.connect(queue_redraw)
	map.region_changed.connect(queue_redraw)


func _draw() -> void:
	for cell in game.yields.resources:
		if game.has_seen(cell):
			_draw_badge(game.yields.resources[cell], map.position_of(cell) + _BADGE_OFFSET)
	var known := game.get_known()
	for cell in _seen_cells(known, "is(improvement, mine)"):
		_draw_badge({"kind": "mine", "color": _MINE_COLOR}, map.position_of(cell) - _BADGE_OFFSET)
	for cell in _seen_cells(known, "not is(wonder, none)"):
		_draw_name(known.get_cell_class("wonder", cell).capitalize(), Widgets.GOLD, map.position_of(cell) + _NAME_OFFSET)
	for city in game.world.get_sources():
		var cell: Vector2i = city["at"]
		if known.get_cell_class("improvement", cell) == "city":
			_draw_name(str(city["id"]), Rules.FACTION_COLORS[city["owner"]], map.position_of(cell) + _NAME_OFFSET)


# Those on the screen where a formula holds.
func _seen_cells(known: EcotoneSnapshot, formula: String) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	var values := known.read_values(formula, map.region) if map.region.has_area() else PackedFloat32Array()
	var index := values.find(1.0)
	while index >= 0:
		@warning_ignore("integer_division")
		var cell := map.region.position + Vector2i(index % map.region.size.x, index / map.region.size.x)
		if game.has_seen(cell):
			cells.append(cell)
		index = values.find(1.0, index + 1)
	return cells


func _draw_badge(resource: Dictionary, centre: Vector2) -> void:
	var kind: String = resource["kind"]
	var color: Color = resource["color"]
	if kind not in _icons:
		_icons[kind] = Icons.of(kind, color.lightened(0.6), 32)
	draw_circle(centre, 24.0, color.lightened(0.3), true, -1.0, true)
	draw_circle(centre, 21.0, color.darkened(0.7), true, -1.0, true)
	draw_texture(_icons[kind], centre - _icons[kind].get_size() / 2.0)


func _draw_name(text: String, color: Color, centre: Vector2) -> void:
	var font := ThemeDB.fallback_font
	var size := font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1.0, _FONT_SIZE)
	var area := Rect2(centre - size / 2.0, size)
	draw_style_box(Widgets.box(color.darkened(0.55), color, Vector2.ZERO), area.grow_individual(12, 0, 12, 0))
	var baseline := area.position + Vector2(0.0, font.get_ascent(_FONT_SIZE))
	draw_string(font, baseline, text, HORIZONTAL_ALIGNMENT_LEFT, -1.0, _FONT_SIZE)
