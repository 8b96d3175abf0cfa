extends EcotoneTest
## Patches, params and the other settings of a running world.

const Fixtures := preload("../harness/fixtures.gd")
const MAP := Fixtures.MAP
const HOME := Fixtures.HOME
const PAINTED := '[world]\nsize=[4,2]\n[input.h]\n[source.mill]\nradius=%d\n[biome.land]\n'
const SMALL := Rect2i(0, 0, 4, 2)

var _world: EcotoneWorld


func _ready() -> void:
	_world = Fixtures.add_world(self)


func test_a_patch_that_would_lose_data_is_refused_previewed_and_renamed() -> void:
	_world.add_source("fortress", HOME)
	_world.pin("marsh", Vector2i(5, 5), 1)
	_world.step(4)
	var before := _world.get_state_hash()
	var biomes := _world.read_biomes(MAP)
	var patch := _plain_with({"civilization": "culture", "marsh": "fen"})
	check(not _world.apply_recipe(patch))
	check_error("pushes on the layer 'civilization' (37 cells); pins of the biome 'marsh' (7 cells)")
	check_equal(_world.get_state_hash(), before)

	var preview := _world.preview_patch(patch, {"renames": {"civilization": "culture"}})
	var losses: Array = preview["losses"]
	check_equal(losses.map(func(loss: Dictionary) -> Array: return [loss["kind"], loss["name"], loss["count"]]), [["pins", "marsh", 7]])
	check_equal([preview["refused"], preview["compared_cells"]], [true, MAP.get_area()])
	check_equal(preview["changed_biomes"], biomes.count(1))
	check_equal(_world.preview_patch(patch, {"region": SMALL})["compared_cells"], 8)
	check(not _world.apply_recipe(patch, {"rename": {}}))
	check_error('no key "rename"')

	var moment := _world.snapshot()
	check(_world.apply_recipe(patch, {"renames": {"civilization": "culture", "marsh": "fen"}}))
	check_equal(_world.read_biomes(MAP), biomes)
	_world.restore(moment)
	check(_world.apply_recipe(patch, {"renames": {"marsh": "fen"}, "allow_loss": true}))
	check_error("discarded pushes on the layer 'civilization'")


func test_a_loaded_game_keeps_its_params_and_overrides_through_a_patch() -> void:
	_world.size = Vector2i(40, 30)
	_world.overrides = ["noise.rain.wavelength=5"]
	_world.set_param("wet_above", 0.1)
	_world.step(5)
	var map := _world.get_grid().get_bounds()
	var biomes := _world.read_biomes(map)
	var save := _world.save_to_bytes()

	var other := Fixtures.add_world(self)
	other.overrides = ["noise.rain.octaves=4"]
	other.set_param("wet_above", 0.7)
	other.generate()
	other.load_from_bytes(save)
	var patch := _plain_with({"radius = 3": "radius = 5", "wet_above = 0.4": "wet_above = 0.5"})
	check(other.apply_recipe(patch))
	check_equal(other.read_biomes(map), biomes)
	check_equal(other.get_source_kinds()[0]["radius"], 5.0)
	check("noise.rain.wavelength=5" in other.get_overrides())

	check(other.apply_recipe(patch, {"set": ["params.wet_above=0.25"]}))
	check_equal(other.get_params(), {"wet_above": 0.25})
	check(other.apply_recipe(patch, {"reset": ["params.wet_above"]}))
	check_equal(other.get_params(), {"wet_above": 0.5})


func test_the_nodes_settings_do_not_reach_a_patch() -> void:
	var save := _world.save_to_bytes()
	_world.overrides = ["source.fortress.radius=3", "params.wet_above=0.4"]
	_world.set("params/tide", 9.0)
	_world.generate()
	_world.load_from_bytes(save)
	check(_world.apply_recipe(_plain_with({"radius = 3": "radius = 5", "wet_above = 0.4": "wet_above = 0.5\ntide = 1"})))
	check_equal(_world.get_source_kinds()[0]["radius"], 5.0)
	check_equal(_world.get_params(), {"wet_above": 0.5, "tide": 1.0})

	_world.overrides = []
	_world.recipe = load("res://tests/recipes/painted.toml")
	var map := _world.get_grid().get_bounds()
	var drawn := _world.read_values("png", map)
	var flat := drawn.duplicate()
	flat.fill(7.0)
	_world.set_input("png", flat)
	check(_world.apply_recipe(_world.recipe, {"reset": ["input"]}))
	check_equal(_world.read_values("png", map), drawn, "the image, and not the node's values")


func test_the_nodes_overrides_follow_a_rename_or_count_as_a_loss() -> void:
	_world.overrides = ["influence.civilization.rise=0.25", "biome.marsh.color=#123456"]
	var patch := _plain_with({"civilization": "culture", "marsh": "fen"})
	var losses: Array = _world.preview_patch(patch)["losses"]
	check_equal(losses.map(func(loss: Dictionary) -> String: return loss["kind"]), ["override", "override"])
	for _time in 2:
		check(_world.apply_recipe(patch, {"renames": {"civilization": "culture", "marsh": "fen"}, "reset": ["input"]}))
	check_equal(_world.get_layers().size(), 1)
	check("influence.culture.rise=0.25" in _world.get_overrides())
	_world.step(2)
	_world.recipe = patch
	check_equal(_world.get_tick(), 2, "the recipe that it runs already")


func test_source_nodes_follow_a_renamed_kind_and_its_undoing() -> void:
	const CAMP := "[source.camp]\nemits.civilization = 0.1\n[biome.farmland]"
	_world.recipe = _plain_with({"[biome.farmland]": CAMP})
	var node := EcotoneSource3D.new()
	node.position = Vector3(5, 0, 5)
	add_child(node)
	_world.step(4)
	var moment := _world.snapshot()
	var kinds := func() -> Array:
		_world.step()
		return [node.kind] + _world.get_sources().map(func(source: Dictionary) -> String: return source["add"])
	check(_world.apply_recipe(_plain_with({"fortress": "castle"}), {"renames": {"fortress": "castle"}}))
	check_equal(kinds.call(), ["castle", "castle"])
	_world.restore(moment)
	check_equal(kinds.call(), ["fortress", "fortress"])
	check(_world.apply_recipe(_world.recipe, {"renames": {"fortress": "camp", "camp": "fortress"}}))
	check_equal(kinds.call(), ["camp", "camp"])


func test_a_node_that_is_freed_in_the_frame_of_a_save_leaves_no_source() -> void:
	var unit := Node3D.new()
	unit.add_child(EcotoneSource3D.new())
	add_child(unit)
	_world.step()
	check_equal(_world.get_sources().size(), 1)
	unit.queue_free()
	var save := _world.save_to_bytes()
	await frames(2)
	_world.load_from_bytes(save)
	_world.step()
	check_equal(_world.get_sources().size(), 0)


func test_a_save_from_0_1_keeps_the_overrides_of_its_scene() -> void:
	var world := EcotoneWorld.new()
	world.overrides = ["source.farm.radius=9", "noise.never.wavelength=3", "biome.absent=false"]
	check_equal(world.load_file("res://tests/recipes/overridden_0_1.ecotone"), OK)
	world.overrides = world.overrides
	var state := world.get_state_hash()
	check(world.apply_recipe(EcotoneRecipe.from_text('extends = "living"\n[biome.absent]\nwhen = 0')))
	check_equal(world.get_state_hash(), state)
	world.free()


func test_leftover_inputs_do_not_reach_a_loaded_game() -> void:
	_world.recipe = EcotoneRecipe.from_text(PAINTED % 1)
	_world.set_input("h", _filled(1.0))
	var save := _world.save_to_bytes()
	_world.set_input("h", _filled(2.0))
	_world.set_input("g", _filled(3.0))
	_world.generate()
	_world.load_from_bytes(save)
	var patch := EcotoneRecipe.from_text(PAINTED % 2 + "[input.g]\n")
	check(_world.apply_recipe(patch))
	check_equal(_world.read_values("h", SMALL), _filled(1.0))
	check_equal(_world.read_values("g", SMALL), _filled(3.0), "an input that the save lacks")
	check(_world.apply_recipe(patch, {"inputs": {"h": _filled(4.0)}}))
	check_equal(_world.read_values("h", SMALL), _filled(4.0))
	check(_world.apply_recipe(patch, {"reset": ["input.h"]}))
	check_equal(_world.read_values("h", SMALL), _filled(2.0))


func test_a_renamed_input_keeps_the_saves_values() -> void:
	_world.recipe = EcotoneRecipe.from_text(PAINTED % 1)
	_world.set_input("h", _filled(1.0))
	var save := _world.save_to_bytes()
	_world.set_input("g", _filled(3.0))
	var patch := EcotoneRecipe.from_text((PAINTED % 1).replace("input.h", "input.g"))
	for renames: Dictionary in [{"h": "g"}, {"input.h": "input.g"}]:
		_world.load_from_bytes(save)
		check(_world.apply_recipe(patch, {"renames": renames}))
		check_equal(_world.read_values("g", SMALL), _filled(1.0), str(renames))


func test_properties_show_the_running_world() -> void:
	var start := _world.snapshot()
	_world.set_param("wet_above", 0.9)
	check_equal(_world.get("params/wet_above"), 0.9)
	_world.restore(start)
	check_equal(_world.get("params/wet_above"), 0.4)
	check_equal([_world.seed, _world.size], [-1, Vector2i.ZERO])

	var other := EcotoneWorld.new()
	other.seed = 77
	other.size = Vector2i(30, 20)
	other.set_param("sea_level", 0.05)
	var first := _world.get_state_hash()
	_world.load_from_bytes(other.save_to_bytes())
	other.free()
	check_equal([_world.seed, _world.size, _world.get("params/sea_level")], [77, Vector2i(30, 20), 0.05])
	var listed := _world.get_property_list().filter(func(entry: Dictionary) -> bool: return entry["usage"] & PROPERTY_USAGE_EDITOR)
	var names := listed.map(func(entry: Dictionary) -> String: return entry["name"])
	check("params/sea_level" in names and "params/wet_above" not in names)
	check("running/recipe" in names and "[source.farm]" in str(_world.get("running/recipe")))
	check_equal([_world.get("running/seed"), _world.get("running/overrides")], [77, _world.get_overrides()])
	_world.generate()
	check_equal(_world.get_state_hash(), first, "a new match has the scene's settings")


func test_a_param_reaches_the_next_match_unless_it_was_undone() -> void:
	var first := _world.get_state_hash()
	var start := _world.snapshot()
	var save := _world.save_to_bytes()
	for undo: Callable in [_world.restore.bind(start), _world.load_from_bytes.bind(save)]:
		_world.set_param("wet_above", 0.9)
		undo.call()
		_world.generate()
		check_equal(_world.get_state_hash(), first)
	_world.set_param("wet_above", 0.8)
	var chosen := _world.snapshot()
	_world.set_param("wet_above", 0.9)
	_world.restore(chosen)
	_world.seed = 5
	check_equal(_world.get_params(), {"wet_above": 0.8})

	_world.set_param("wet_above", 0.7)
	_world.load_from_bytes(_world.save_to_bytes())
	_world.generate()
	check_equal(_world.get_params(), {"wet_above": 0.7}, "a quick load undoes nothing")
	_world.load_from_bytes(save)
	_world.set_param("wet_above", 0.4)
	_world.generate()
	check_equal(_world.get_params(), {"wet_above": 0.4}, "the value that the loaded world had")
	_world.overrides = ["params.wet_above=0.3"]
	check_equal(_world.get_params(), {"wet_above": 0.3}, "the newest choice")


func test_a_patchs_param_is_no_choice_for_the_next_match() -> void:
	var start := _world.snapshot()
	_world.set_param("wet_above", 0.9)
	_world.restore(start)
	_world.apply_recipe(_plain_with({"wet_above = 0.4": "wet_above = 0.5"}))
	_world.generate()
	check_equal(_world.get_params(), {"wet_above": 0.4})


func test_the_worlds_own_seed_size_and_inputs_keep_the_game() -> void:
	_world.recipe = EcotoneRecipe.from_text(PAINTED % 1)
	_world.set_input("h", _filled(1.0))
	_world.step(5)
	_world.seed = _world.get_seed()
	_world.size = SMALL.size
	_world.set_input("h", _filled(1.0))
	check_equal(_world.get_tick(), 5)


func test_a_param_can_change_in_a_recipe_with_images() -> void:
	_world.recipe = load("res://tests/recipes/painted.toml")
	_world.overrides = ["params.level=1", "surface.height=level * png"]
	for level: float in [2.0, 3.0]:
		_world.generate()
		if level == 3.0:
			_world.load_from_bytes(_world.save_to_bytes())
		check(_world.set_param("level", level))
		check_equal(_world.get_height(Vector2i(1, 0)), level * 1001)


func test_assigning_any_property_its_value_keeps_the_game() -> void:
	var layer := Fixtures.add_layer(self, "name", ["farmland", "marsh", "scrub"])
	_world.input_layers = [layer]
	_world.overrides = ["params.wet_above=0.3"]
	_world.edits = [{"pin": "marsh", "at": HOME}]
	var nodes: Array[Object] = [_world, _world.recipe]
	for node: Node in [EcotoneTileMap.new(), EcotoneFog2D.new(), EcotoneSource2D.new(), EcotoneSource3D.new(), EcotoneTerrain3D.new()]:
		layer.add_child(node)
		nodes.append(node)
	await frames(3)
	var regenerated: Array[bool] = []
	for loaded: bool in [false, true]:
		_world.set_param("wet_above", 0.2)
		_world.step(3)
		if loaded:
			var save := _world.save_to_bytes()
			_world.seed = 9
			_world.load_from_bytes(save)
		var state := _world.get_state_hash()
		_world.regenerated.connect(regenerated.append.bind(true))
		for node in nodes:
			for property in node.get_property_list():
				var property_name: String = property["name"]
				if property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE or property_name.begins_with("params/"):
					if not property_name.begins_with("_"):
						node.set(property_name, node.get(property_name))
						check_equal(_world.get_state_hash(), state, "%s of %s" % [property_name, node])
		await frames(2)
		check_equal(regenerated, [] as Array[bool])
		_world.regenerated.disconnect(regenerated.append)


func test_an_array_that_was_changed_in_place_counts_as_changed() -> void:
	_world.step(2)
	var edits := _world.edits
	edits.append({"pin": "farmland", "at": HOME})
	_world.edits = edits
	check_equal([_world.get_tick(), _world.get_biome(HOME)], [0, "farmland"])


func test_a_stroke_past_a_shrunk_wrapped_map_is_left_out_and_kept() -> void:
	_world.edits = [{"pin": "farmland", "at": Vector2i(70, 5)}, {"pin": "farmland", "at": HOME}]
	_world.size = Vector2i(64, 48)
	check_equal(_world.read_biomes(_world.get_grid().get_bounds()).count(0), 1)
	check_error("70,5 is off the 64 x 48 map")
	_world.size = Vector2i.ZERO
	check_equal(_world.get_biome(Vector2i(70, 5)), "farmland")


func test_resources_stay_when_a_param_changes() -> void:
	_world.overrides = ["resource.peat.weight=is(marsh)", "resource.peat.count=9"]
	_world.step()
	var resources := _world.get_resources()
	_world.set_param("wet_above", -0.2)
	check_equal([resources.size(), _world.get_resources()], [9, resources])


func test_a_search_of_an_infinite_world_is_exact_or_says_so() -> void:
	var walls := "movement.ant.blocked=y > 400 and (x < 0 or x > 4 or x == 2) or y == 400"
	_world.overrides = ["world.size=infinite", "world.wrap=none", walls]
	check_equal(_world.find_reach("ant", Vector2i.ZERO, 100).size(), 3 * 100 * 101 + 1)
	var from := Vector2i(0, 410)
	check_equal(_world.search_path("ant", from, Vector2i(0, 420))["exact"], true)
	var unknown := _world.search_path("ant", from, Vector2i(4, 410))
	check_equal([unknown["cost"], unknown["exact"]], [INF, false])
	check_equal(_world.find_path_cost("ant", from, Vector2i(4, 410)), INF)
	check_error("limit of 2048 cells")
	check(not _world.make_flow_field("ant", [from]).is_exact(Vector2i(4, 410)))


func _plain_with(changes: Dictionary) -> EcotoneRecipe:
	var text := FileAccess.get_file_as_string(Fixtures.PLAIN)
	for old: String in changes:
		text = text.replace(old, str(changes[old]))
	return EcotoneRecipe.from_text(text)


func _filled(value: float) -> PackedFloat32Array:
	var values := PackedFloat32Array()
	values.resize(SMALL.get_area())
	values.fill(value)
	return values
