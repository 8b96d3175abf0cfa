extends SceneTree
## Writes the game's binary files.


func _initialize() -> void:
	var world := EcotoneWorld.new()
	world.name = "BinaryScene"
	world.size = Vector2i(8, 4)
	for path: String in OS.get_cmdline_user_args():
		world.seed += 2
		world.save_file(path)
	world.recipe = EcotoneRecipe.from_text('[input.h]\nfile = "art/binary.png"\n[biome.land]\n')
	var scene := PackedScene.new()
	scene.pack(world)
	ResourceSaver.save(scene, "res://binary.scn", ResourceSaver.FLAG_COMPRESS)
	world.free()
	quit()
