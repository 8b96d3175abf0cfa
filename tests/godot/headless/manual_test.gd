extends EcotoneTest
## Runs the manual's samples. The tutorial's, which have file names, run in tutorial.py.

## Samples end before they use their results, and follow a new project's settings, not ours.
const SAMPLES_MAY := '@warning_ignore_start("unused_variable", "unsafe_call_argument")\n'
## What a sample may use without declaring it.
const GIVEN := {
	"world": "@onready var world: EcotoneWorld = $World",
	"terrain": "@onready var terrain: EcotoneTerrain3D = $Terrain",
	"camera": "@onready var camera: Camera3D = $Camera",
	"saved": "@onready var saved: PackedByteArray = ($World as EcotoneWorld).save_to_bytes()",
	"unit": "var unit := {cell = Vector2i(47, 9)}",
	"target": "var target := Vector2i(50, 12)",
	"other_units": "var other_units: Array[Vector2i] = [Vector2i(48, 10)]",
	"receive_orders": '@rpc("call_local")\nfunc receive_orders(_tick: int, _bytes: PackedByteArray) -> void: pass',
}


func test_scripts_run() -> void:
	var samples := _samples("gdscript")
	check(samples.size() >= 4, "samples were found")
	for text in samples:
		var game := _game(text)
		if samples[text]:
			(game.get_node("World") as EcotoneWorld).recipe = EcotoneRecipe.from_text(samples[text])
		add_child(game)
		var bytes_by_player: Array[PackedByteArray] = [EcotoneWorld.encode_events([])]
		var arguments := {"cell": Vector2i(47, 9), "id": "keep", "bytes_by_player": bytes_by_player}
		var script: Script = game.get_script()
		for method in script.get_script_method_list():
			var called: String = method["name"]
			var parameters: Array = method["args"]
			if called[0] not in "_@" and called not in GIVEN:
				game.callv(called, parameters.map(func(given: Dictionary) -> Variant: return arguments[given["name"]]))
		var world: EcotoneWorld = game.get_node("World")
		world.step(60)
		# So that the samples run on past their awaits. Godot leaks a function that is freed in one.
		await until(func() -> bool: return world._requests._paths.is_empty(), "the sample's requests")
		game.free()


func test_shaders_compile() -> void:
	var texts := _samples("glsl")
	check(not texts.is_empty(), "samples were found")
	for text in texts:
		var shader := Shader.new()
		shader.code = text
		check(not shader.get_shader_uniform_list().is_empty(), "it has the terrain's uniforms")


# Each sample's text, with its world's recipe if it has one: `over` names a preset or a file on its page.
func _samples(language: String) -> Dictionary[String, String]:
	var fence := RegEx.create_from_string("(?ms)^```%s(?: over (\\S+))?\\n(.*?)^```" % language)
	var samples: Dictionary[String, String] = {}
	for page in DirAccess.get_files_at("res://docs"):
		var text := FileAccess.get_file_as_string("res://docs/" + page)
		for found in fence.search_all(text):
			samples[found.get_string(2).replace("    ", "\t")] = _recipe_named(found.get_string(1), text)
	return samples


func _recipe_named(recipe: String, page: String) -> String:
	if recipe.get_extension() == "toml":
		return page.get_slice("```toml %s\n" % recipe, 1).get_slice("```", 0)
	return 'extends = "%s"' % recipe if recipe else ""


func _game(sample: String) -> Node3D:
	if not RegEx.create_from_string("(?m)^func ").search(sample):
		sample = "func run() -> void:\n" + sample.indent("\t")
	var script := GDScript.new()
	script.source_code = "extends Node3D\n" + SAMPLES_MAY
	for given: String in GIVEN:
		if not RegEx.create_from_string("(?m)^(@onready )?var %s\\b" % given).search(sample):
			script.source_code += GIVEN[given] + "\n"
	script.source_code += sample
	check_equal(script.reload(), OK, sample)

	var game: Node3D = script.new()
	var parts: Dictionary[String, Node] = {"World": EcotoneWorld.new(), "Terrain": EcotoneTerrain3D.new(), "Camera": Camera3D.new()}
	for part: String in parts:
		parts[part].name = part
		game.add_child(parts[part])
	return game
