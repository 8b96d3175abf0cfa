extends PanelContainer
## Sums up an outcome in a few lines, which are also the legend of its marks on the map.

const Tools := preload("../tools.gd")
const Widgets := preload("../ui/widgets.gd")
const Outcome := preload("outcome.gd")
const OutcomeMarks := preload("outcome_marks.gd")
const _MOST_BIOMES := 4

var _title: Label
var _rows := VBoxContainer.new()


func _init() -> void:
	mouse_filter = MOUSE_FILTER_IGNORE
	visible = false
	custom_minimum_size.x = 200.0
	var column := VBoxContainer.new()
	column.mouse_filter = MOUSE_FILTER_IGNORE
	add_child(column)
	_title = Widgets.label(column, "", Widgets.GOLD, 15)
	_rows.mouse_filter = MOUSE_FILTER_IGNORE
	column.add_child(_rows)


func show_waiting(ticks: int) -> void:
	if not visible:
		_clear()
	_title.text = "In %d ticks…" % ticks
	_rows.modulate.a = 0.35
	show()


func show_outcome(outcome: Outcome) -> void:
	_clear()
	_title.text = "In %d ticks" % outcome.forecast.get_ticks()
	_rows.modulate.a = 1.0
	_add_count(OutcomeMarks.WATER, "under water", outcome.flooded.size())
	_add_count(OutcomeMarks.NEW_RIVER, "of new river", outcome.new_river.size(), 4.0)
	_add_count(OutcomeMarks.LOST_RIVER, "of river run dry", outcome.lost_river.size(), 4.0)
	var biomes := outcome.forecast.get_future().get_biomes()
	var counts := outcome.count_biomes()
	for biome: String in counts.keys().slice(0, _MOST_BIOMES):
		var color: Color = Tools.entry(biomes, biome)["color"]
		_add_count(color, "will be " + biome, counts[biome])
	if outcome.food != 0:
		Widgets.label(_rows, "Food %+d" % outcome.food, Color("a6e08a" if outcome.food > 0 else "ff8f85"))
	if _rows.get_child_count() == 0:
		Widgets.label(_rows, "No biome or water differs", Widgets.DIM)
	show()


func _add_count(color: Color, what: String, cells: int, thickness := 14.0) -> void:
	if cells == 0:
		return
	var row := HBoxContainer.new()
	row.mouse_filter = MOUSE_FILTER_IGNORE
	var swatch := ColorRect.new()
	swatch.color = color
	swatch.custom_minimum_size = Vector2(14.0, thickness)
	swatch.size_flags_vertical = SIZE_SHRINK_CENTER
	swatch.mouse_filter = MOUSE_FILTER_IGNORE
	row.add_child(swatch)
	Widgets.label(row, " %d %s %s" % [cells, "cell" if cells == 1 else "cells", what])
	_rows.add_child(row)


func _clear() -> void:
	for row in _rows.get_children():
		row.free()
