extends EcotoneTest


func test_a_recipe_ships_with_the_file_that_it_extends() -> void:
	check(OS.has_feature("template" if OS.has_feature("web") else "template_release"))
	var world := EcotoneWorld.new()
	add_child(world)
	world.recipe = load("res://tests/recipes/wetter.toml")
	check_equal(world.get_params(), {"wet_above": 0.1})
	check_equal(world.get_grid().get_size(), Vector2i(96, 48))
	check_equal(world.save_file("user://exported.ecotone"), OK)
	check_equal(world.load_file("user://exported.ecotone"), OK)
	check(not FileAccess.file_exists("res://tests/recipes/not_a_recipe.toml"), "others stay behind")


func test_a_recipe_ships_with_all_16_bits_of_its_images() -> void:
	var world := EcotoneWorld.new()
	add_child(world)
	world.recipe = load("res://tests/recipes/painted.toml")
	for image: String in ["png", "raw"]:
		check_equal(roundi(world.get_value(image, Vector2i(3, 2))), 1003 + 257 * 2, image)


func test_a_recipe_in_utf_16_ships_with_files_of_every_format() -> void:
	var world := EcotoneWorld.new()
	add_child(world)
	world.recipe = load("res://tests/recipes/files/formats.toml")
	for picture: String in ["jpg", "webp", "bmp", "tga", "tif"]:
		check_equal(roundi(255 * world.get_value(picture, Vector2i(1, 1))), 64, picture)
	for elevation: String in ["hgt", "asc"]:
		check_equal(world.get_value(elevation, Vector2i(1, 1)), 300.0, elevation)


func test_the_game_has_the_libraries_that_the_add_on_needs() -> void:
	# There it is one file.
	if OS.has_feature("web"):
		return
	var folder := OS.get_executable_path().get_base_dir()
	var output := []
	check_equal(OS.execute("ldd", [folder.path_join("libecotone.so")], output), 0)
	var ours := RegEx.create_from_string("lib(fmt|hwy|toml|zstd)")
	for line in str(output[0]).split("\n"):
		check(ours.search(line) == null or folder in line, line)
