extends EcotoneTest
## Levels, and the level tools as a game's own editor uses them.

const Fixtures := preload("../harness/fixtures.gd")
const DRAWN := "res://tests/recipes/drawn.tscn"
const HOME := Fixtures.HOME


func test_a_stored_level_comes_back() -> void:
	var scene: PackedScene = load(DRAWN)
	var root := scene.instantiate()
	add_child(root)
	for world: EcotoneWorld in root.get_children():
		check_equal(world.get_biome(Vector2i(47, 9)), "ocean", world.name)
		check(world.get_height(Vector2i(47, 9)) < 0.0, world.name)
		world.level = null
		check(world.get_height(Vector2i(47, 9)) > 0.0, world.name)
	check_equal(root.get_child_count(), 2, "one built in, and one in a file")


func test_a_game_draws_and_undoes() -> void:
	var world := _world_with(["edge.road.shape=link"])
	var generated := world.get_state_hash()
	var plan := world.plan_stroke({"tool": "road", "along": [HOME, HOME + Vector2i(3, 0)]})
	check_equal([plan["refusal"], world.get_state_hash()], ["", generated], "a plan changes nothing")
	var events: Array = plan["events"]
	check(world.level.add_events(events))
	check_equal(world.get_edges("road", world.get_grid().get_bounds()).size(), 3)
	world.level.data = PackedByteArray()
	check_equal(world.get_state_hash(), generated)


func test_refusals_say_why() -> void:
	var world := _world_with([])
	check_equal(world.get_level_tools()["ground"], "elevation")
	var unavailable: Dictionary = world.get_level_tools()["unavailable"]
	check_equal(unavailable.keys(), ["road", "wall"])
	check_equal(world.plan_stroke({"tool": "wall", "at": HOME}), {"events": [], "refusal": unavailable["wall"]})
	check("lake" in str(world.plan_stroke({"tool": "laek", "at": HOME})["refusal"]))
	check('no key "size"' in str(world.plan_stroke({"tool": "lake", "at": HOME, "size": 2})["refusal"]))
	check(not world.level.add_events([{"pin": "scrub", "at": HOME}, {"pin": "scrub", "at": HOME, "tick": 3}]))
	check_error('no "tick"')
	check(world.level.data.is_empty())


func test_only_a_plan_is_mirrored() -> void:
	var world := _world_with(["world.symmetry=half-turn"])
	var twin := world.get_grid().get_size() - Vector2i.ONE - HOME
	check_equal([world.get_symmetry(), world.get_symmetric_cells(HOME)], ["half-turn", [HOME, twin]])
	world.pin("tundra", HOME)
	world.step(0)
	check(world.get_biome(twin) != "tundra")
	for event: Dictionary in world.plan_mirrored({"pin": "tundra", "at": HOME})["events"]:
		world.queue_event(event)
	world.step(0)
	check_equal(world.get_biome(twin), "tundra")


func test_what_no_longer_fits_is_left_out_and_kept() -> void:
	var world := _world_with([])
	world.level.add_events([{"pin": "tundra", "cells": [HOME, Vector2i(70, 5)]}])
	var data := world.level.data
	world.size = Vector2i(64, 48)
	check_equal(world.get_biome(HOME), "tundra")
	check_error("70,5 is off the 64 x 48 map")
	world.size = Vector2i.ZERO
	check_equal([world.get_biome(Vector2i(70, 5)), world.level.data], ["tundra", data])


func test_a_damaged_level_is_reported_and_not_overwritten() -> void:
	var world := _world_with([])
	world.level.data = "not a level".to_utf8_buffer()
	check(world.has_world())
	check_error("not a level")
	check(not world.level.add_events([{"pin": "tundra", "at": HOME}]))
	check_error("not a level")
	check_equal(world.level.data, "not a level".to_utf8_buffer())


func test_the_strokes_of_release_0_1_give_the_same_world_as_a_level() -> void:
	var scene: PackedScene = load("res://tests/released/0.1/scene.tscn")
	var root := scene.instantiate()
	var world: EcotoneWorld = root.get_node("World")
	var painted := world.get_state_hash()
	var level := EcotoneLevel.new()
	check(level.add_events(world.edits))
	world.edits = []
	check(world.get_state_hash() != painted)
	world.level = level
	check_equal(world.get_state_hash(), painted)
	root.free()


func _world_with(overrides: PackedStringArray) -> EcotoneWorld:
	var world := EcotoneWorld.new()
	world.ticks_per_second = 0.0
	world.overrides = overrides
	world.level = EcotoneLevel.new()
	add_child(world)
	return world
