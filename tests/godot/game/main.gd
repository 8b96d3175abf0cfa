extends Node
## Makes a world in each way that reads the project's files, and prints its state hash.

# It's only named in a comment, so "res://maps/unnamed.ecotone" does not count.
const LEVEL := "[world]\nsize = [8, 4]\n[input.h]\nfile = \"art/level_%d.png\"\n[biome.land]\n"
const OVERRIDE := "input.height.file=art/joined_"


func _ready() -> void:
	var binary: PackedScene = load("res://binary.scn")
	add_child(binary.instantiate())
	_add("FromText").recipe = EcotoneRecipe.from_text('extends = "rules/base.txt"')
	_add("Formatted").recipe = EcotoneRecipe.from_text(LEVEL % 2)
	_add("ByRelativePath").recipe = load("res://".path_join("rules/preloaded.toml"))
	var joined := _add("Joined")
	joined.recipe = EcotoneRecipe.from_text('extends = "rules/base.txt"')
	joined.overrides = [OVERRIDE + str(7) + ".r16"]
	_add("Map").load_file("res://maps/first.ecotone")
	_add("MapWithAnotherExtension").load_file("res://maps/second.map")
	for file in DirAccess.get_files_at("res://campaign"):
		_add("Listed").load_file("res://campaign".path_join(file))
	var siege := _add("Scenario")
	siege.recipe = load("res://rules/mine.toml")
	for event in EcotoneWorld.parse_scenario(FileAccess.get_file_as_string("res://rules/siege.toml")):
		siege.queue_event(event)
	for world: EcotoneWorld in get_children():
		print("world %s %s" % [world.name, world.get_state_hash()])
	for path in OS.get_cmdline_user_args():
		print("has %s %s" % [path, FileAccess.file_exists(path)])
	get_tree().quit()


func _add(world_name: String) -> EcotoneWorld:
	var world := EcotoneWorld.new()
	world.name = world_name
	add_child(world)
	return world
