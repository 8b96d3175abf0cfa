extends EcotoneTest
## Edges, classes, claims, brushes and scattered items, as a script uses them.

const Fixtures := preload("../harness/fixtures.gd")
const BOARD := "res://tests/recipes/board.toml"
const MAP := Rect2i(0, 0, 40, 16)
const GRIDS: Array[String] = ["hex", "hex-flat", "square"]
const WOOD := Vector2i(2, 6)
const TOWN := Vector2i(20, 4)
const EAST := TOWN + Vector2i.RIGHT

var _world: EcotoneWorld


func _enter_tree() -> void:
	_world = Fixtures.add_world(self)
	_world.recipe = load(BOARD)


func test_every_read_of_edges_agrees_with_what_was_laid() -> void:
	for shape in GRIDS:
		_world.overrides = ["world.grid=" + shape]
		var grid := _world.get_grid()
		var route := grid.get_line(TOWN, Vector2i(26, 12))
		check(_world.lay_edges("road", [route[0], route[-1]]))
		_world.step(0)
		check_equal(_world.get_edges("road", MAP).size(), route.size() - 1, shape)
		var masks := _world.read_edge_masks("road", MAP)
		var steps := _world.read_step_values("has_edge(road)", MAP)
		for cell in Fixtures.cells_of(Rect2i(18, 2, 11, 12)):
			for direction in grid.get_direction_count():
				var other: Vector2i = grid.get_neighbour(cell, direction)
				var laid := cell in route and other in route and absi(route.find(cell) - route.find(other)) == 1
				var index := cell.y * MAP.size.x + cell.x
				var values: PackedFloat32Array = steps[direction]
				var reads := [
					_world.has_edge("road", cell, other), masks[index] & (1 << direction) != 0,
					values[index] == 1.0, _world.get_step_value("has_edge(road)", other, cell) == 1.0,
				]
				check_equal(reads, [laid, laid, laid, laid], "%s %s %s" % [shape, cell, other])
		var lines := _world.trace_edges("road", MAP)
		var points: PackedVector2Array = lines[0]["points"]
		check(lines.size() == 1 and points.size() == route.size() and grid.position_of(TOWN) in points, shape)
		var bridges := _world.get_bridges(MAP)
		var road: Array = bridges[0]["road"]
		check_equal(bridges[0]["kind"], "road")
		check(route.has(road[0]) and route.has(road[1]), shape)
		check_equal(_world.read_step_values("x", MAP).size(), grid.get_direction_count())
		check_equal(grid.get_neighbour(Vector2i.ZERO, 4), null, "off the map")


func test_edges_are_given_as_routes_pairs_or_outlines() -> void:
	_world.lay_edges("wall", {"around": [TOWN]})
	_world.clear_edges("wall", [[TOWN, EAST]])
	_world.step(0)
	var walls := _world.get_edges("wall", MAP)
	check(walls.size() == 5 and not _world.has_edge("wall", EAST, TOWN))
	check(_world.clear_edges("wall", walls), "what is read can be passed back")
	_world.edit("lift", TOWN, 2.0)
	_world.clear_edges("ledge", [TOWN, EAST])
	_world.step(0)
	check_equal([_world.get_edges("wall", MAP).size(), _world.get_edges("ledge", MAP).size()], [0, 5])
	var causes: Array = _world.explain(TOWN)["edges"]
	check({"kind": "ledge", "neighbour": EAST, "cause": "cleared"} in causes, str(causes))
	_world.clear_edges("ledge", [TOWN, EAST], {"mode": "reset"})
	_world.step(0)
	check(_world.has_edge("ledge", TOWN, EAST))
	check_equal([_world.get_edge_kinds()[0]["name"], _world.get_edge_kinds()[0]["shape"]], ["road", "link"])


func test_classes_are_read_pinned_and_summed() -> void:
	check_equal(_world.get_class_names(), PackedStringArray(["feature", "improvement"]))
	check_equal(_world.get_class_members("improvement")[1]["name"], "mill")
	check_equal(_world.get_cell_class("feature", WOOD), "forest")
	var tile := _world.read_class_tiles("feature", Rect2i(WOOD, Vector2i.ONE))[0]
	check_equal(_world.get_class_tile("feature", WOOD), ["oak", "pine"][tile])
	_world.pin_class("improvement", "mill", [WOOD, TOWN])
	_world.step(0)
	check_equal(_world.get_class_data("improvement", WOOD), {"wood": 1})
	check_equal(_world.get_cell_data(WOOD), {"food": 2, "wood": 3})
	check_equal(_world.read_class("improvement", MAP).count(1), 2)
	var why: Dictionary = _world.explain(TOWN)["classes"]
	check_equal([why["improvement"]["pinned"], why["feature"]["lost"][0]["member"]], [true, "forest"])
	_world.unpin_class("improvement", TOWN)
	_world.step(0)
	check_equal(_world.get_cell_data(TOWN), {"food": 1})


func test_a_claim_beats_influence_until_it_is_given_up() -> void:
	_world.add_source("fortress", TOWN, {"owner": 0})
	_world.step(2)
	_world.claim("civilization", 1, EAST)
	check_equal(_world.step(0).get_captures(), [{"cell": EAST, "layer": "civilization", "from": 0, "to": 1}])
	check(_world.is_claimed("civilization", EAST) and not _world.is_claimed("civilization", TOWN))
	check_equal(_world.explain(EAST)["owners"], [{"layer": "civilization", "owner": 1, "claimed": true}])
	_world.unclaim("civilization", TOWN, 1.0)
	_world.step(0)
	check_equal(_world.get_cell_owner("civilization", EAST), 0)


func test_brushes_take_routes_and_may_be_round() -> void:
	_world.edit("lift", {"along": [Vector2i(10, 14), Vector2i(14, 14)]}, 1.0, {"end_amount": 3.0})
	_world.pin("farmland", Vector2i(28, 8), 7.0, {"brush": "round"})
	_world.step(0)
	check_equal(_world.read_values("lift", Rect2i(10, 14, 6, 1)), PackedFloat32Array([1, 1.5, 2, 2.5, 3, 0]))
	var grid := _world.get_grid()
	for cell in Fixtures.cells_of(MAP):
		var inside := grid.position_of(cell).distance_to(grid.position_of(Vector2i(28, 8))) < 7.001
		check_equal(_world.get_biome(cell) == "farmland", inside, str(cell))
	_world.erase_edits("lift", [Vector2i(10, 14), Vector2i(12, 14)])
	_world.step(0)
	check_equal(_world.read_values("lift", Rect2i(10, 14, 3, 1)), PackedFloat32Array([0, 1.5, 0]))


func test_a_tree_is_found_felled_and_grows_again() -> void:
	var terrain := EcotoneTerrain3D.new()
	terrain.view_distance = 0.0
	terrain.collision_distance = 0.0
	terrain.cell_size = 3.0
	terrain.position = Vector3(5.0, 1.0, -7.0)
	add_child(terrain)
	var near := _world.get_scatter_near(_world.get_grid().position_of(WOOD), 4.0, ["tree"])
	check(near.size() > 10 and _world.get_scatter_near(_world.get_grid().position_of(WOOD), 4.0).size() > near.size())
	var first: String = near[0]["id"]
	var second: String = near[1]["id"]
	var in_3d := terrain.get_scatter_near(terrain.position_of(WOOD), 4.0, ["tree"])[0]
	var foot: Vector3 = in_3d["position"]
	var distance: float = near[0]["distance"]
	check_equal(in_3d["id"], first)
	check_near(foot.distance_to(terrain.position_of(WOOD)), 3.0 * distance, 0.001)
	var cell: Vector2i = near[0]["cell"]
	check(first in [_world.get_scatter_id(cell, 0, 0), _world.get_scatter_id(cell, 0, 1)])

	check(_world.remove_scatter(first, {"regrow": 3}) and _world.remove_scatter(second))
	_world.step(1)
	check(_world.get_scatter_item(first).is_empty() and _world.get_scatter_item(second).is_empty())
	var removed: Array = _world.explain(cell)["removed_scatter"]
	check(not removed.is_empty())
	_world.step(5)
	check_equal([_world.get_scatter_item(first).get("cell"), _world.get_scatter_item(second)], [cell, {}])
	_world.restore_scatter(second)
	_world.step(0)
	check_equal(_world.get_scatter_item(second).get("scatter"), "tree")


func test_a_copy_made_from_signals_stays_right_when_a_listener_steps() -> void:
	var features := _world.read_class("feature", MAP)
	var ledges := {}
	var order := PackedStringArray()
	var undo := func() -> void:
		_world.erase_edits("lift", TOWN)
		_world.unpin_class("feature", TOWN)
		_world.edit("lift", WOOD, 2.0)
		_world.step(0)
	var copy_class := func(cell: Vector2i, cell_class: String, from: String, to: String) -> void:
		order.append("class")
		check_equal([cell_class, ["forest", "none"][features[cell.y * 40 + cell.x]]], ["feature", from])
		features[cell.y * 40 + cell.x] = int(to == "none")
	var copy_edge := func(kind: String, a: Vector2i, b: Vector2i, added: bool) -> void:
		order.append("edge")
		check(kind == "ledge" and ledges.has([a, b]) != added)
		if not ledges.erase([a, b]):
			ledges[[a, b]] = true
	_world.class_changed.connect(undo.unbind(4), CONNECT_ONE_SHOT)
	_world.class_changed.connect(copy_class)
	_world.edge_changed.connect(copy_edge)
	_world.edit("lift", TOWN, 2.0)
	_world.pin_class("feature", "forest", TOWN)
	_world.step(0)
	check_equal(" ".join(order), "class" + " edge".repeat(6) + " class" + " edge".repeat(12))
	check_equal(features, _world.read_class("feature", MAP))
	check(ledges.size() == 6 and ledges.has_all(_world.get_edges("ledge", MAP)))


func test_a_layer_shows_a_class_and_follows_it() -> void:
	var layer := Fixtures.add_layer(self, "name", ["oak", "pine"])
	var map := EcotoneTileMap.new()
	map.cell_class = "feature"
	layer.add_child(map)
	check(map._get_configuration_warnings().is_empty(), "the fallback needs no tile")
	_world.pin_class("feature", "none", WOOD)
	_world.pin_class("feature", "forest", TOWN)
	_world.step(0)
	_check_features(map, MAP)
	_world.overrides = ["world.size=infinite", "edge.river=false"]
	map.region = Rect2i(100, 100, 8, 8)
	map.update_now()
	_world.set_variable("growth", 1.0)
	_world.step()
	_check_features(map, map.region)
	check_equal(layer.get_used_cells().size(), 64)
	map.cell_class = "improvement"
	map.update_now()
	check_equal(map._get_configuration_warnings(), PackedStringArray(["No tile has these names: mill."]))
	map.cell_class = "relief"
	map.update_now()
	check_error("no class 'relief'. It has feature, improvement")
	map.free()


func test_mistakes_are_named_and_change_nothing() -> void:
	var before := _world.get_state_hash()
	var mistakes: Dictionary[String, Callable] = {
		"neighbours": _world.lay_edges.bind("road", [[TOWN, WOOD]]),
		"two cells": _world.lay_edges.bind("road", [[TOWN]]),
		"rood": _world.lay_edges.bind("rood", [TOWN, EAST]),
		'"along" or "around", not both': _world.lay_edges.bind("wall", {"around": [TOWN], "along": [TOWN, EAST]}),
		'"at" or "cells", not both': _world.pin.bind("meadow", {"at": TOWN, "cells": [EAST]}),
		'"at"': _world.pin.bind("meadow", "here"),
		"at least one cell": _world.claim.bind("civilization", 0, []),
		"jungle": _world.pin_class.bind("feature", "jungle", TOWN),
		"relief": _world.get_class_members.bind("relief"),
		"oak": _world.remove_scatter.bind("oak"),
		"from": _world.get_value.bind("from(lift)", TOWN),
	}
	for cause in mistakes:
		check_equal(not mistakes[cause].call(), true, cause)
		check_error(cause)
	check_equal(_world.get_state_hash(), before)


func _check_features(map: EcotoneTileMap, region: Rect2i) -> void:
	map.update_now()
	for cell in Fixtures.cells_of(region):
		var tile := _world.get_class_tile("feature", cell)
		check_equal(Fixtures.tile_name(map.get_parent() as TileMapLayer, cell), tile.trim_prefix("none"), str(cell))
