extends EcotoneTest

const Fixtures := preload("../harness/fixtures.gd")


func test_a_recipe_depends_on_the_file_that_it_extends() -> void:
	var path := "res://tests/recipes/wetter.toml"
	var recipe: EcotoneRecipe = load(path)
	check_equal(recipe.get_error(), "")
	check_equal(ResourceLoader.get_dependencies(path), PackedStringArray([Fixtures.PLAIN]))


func test_a_file_with_any_one_table_of_a_recipe_loads() -> void:
	for table: String in ["source.mill", "resource.gold", "sight", "starts"]:
		Fixtures.write("user://part.toml", "[%s]\n" % table)
		check(ResourceLoader.exists("user://part.toml"), table)


func test_the_dependencies_are_the_files_that_the_library_reads() -> void:
	for file: String in ["a b.r16", "é#.r16", "c.r16", "c.r16.json", "unused.r16"]:
		Fixtures.write("user://" + file, "{}")
	var inputs: Array[String] = [
		'[input.a]\r\nfile = "a b.r16" # file = "unused.r16"\r\n',
		"input.a.file='é#.r16'\n",
		'input = { a = { "file" = "\\u00e9#.r16" }, b = { range = [0, 1], file = "c.r16" } }\n',
		'[ input ]\na.file = """\nuser://c.r16"""\n# b.file = "unused.r16"\n',
		"[input.a]\nfile = '''.\\c.r16'''\n",
	]
	for text in inputs:
		Fixtures.write("user://named.toml", text + "[world]\nsize = [4, 4]\n[biome.land]\n")
		var recipe: EcotoneRecipe = ResourceLoader.load(
			"user://named.toml", "", ResourceLoader.CACHE_MODE_IGNORE
		)
		check_equal(recipe.get_error(), "")
		var read := recipe._seen.paths().slice(1).filter(FileAccess.file_exists)
		check(not read.is_empty(), text)
		check_equal(Array(ResourceLoader.get_dependencies("user://named.toml")), read, text)


func test_other_toml_files_are_left_alone() -> void:
	check(not ResourceLoader.exists("res://tests/recipes/not_a_recipe.toml"))


func test_a_file_from_another_editor_gives_the_same_world() -> void:
	var world := Fixtures.add_world(self)
	var clean := world.get_state_hash()
	var text := 'extends = "%s"\r\n# été\r\n' % Fixtures.PLAIN
	var file := FileAccess.open("user://mod.toml", FileAccess.WRITE)
	file.store_buffer(PackedByteArray([0xef, 0xbb, 0xbf]) + text.to_utf8_buffer())
	file.close()
	world.recipe = load("user://mod.toml")
	check(world.recipe != null)
	check_equal(world.get_state_hash(), clean)


func test_a_file_in_utf_16_opens_in_either_byte_order() -> void:
	var text := 'extends = "res://tests/recipes/files/formats.toml"\r\n# été 🌋\r\n'
	var little := PackedByteArray([0xff, 0xfe]) + text.to_utf16_buffer()
	var big := little.duplicate()
	big.bswap16()
	for bytes: PackedByteArray in [little, big]:
		var recipe := _recipe_of(bytes)
		check_equal(recipe.text, text)
		check_equal(recipe.get_error(), "")


func test_utf_16_with_no_mark_or_with_a_zero_is_told_so() -> void:
	var bare := 'extends = "living"\n'.to_utf16_buffer()
	for bytes: PackedByteArray in [bare, PackedByteArray([0xff, 0xfe]) + bare + PackedByteArray([0, 0])]:
		var error := _recipe_of(bytes).get_error()
		check("save it as UTF-8" in error, error)


func _recipe_of(bytes: PackedByteArray) -> EcotoneRecipe:
	var file := FileAccess.open("user://wide.toml", FileAccess.WRITE)
	file.store_buffer(bytes)
	file.close()
	return ResourceLoader.load("user://wide.toml", "", ResourceLoader.CACHE_MODE_IGNORE)


func test_an_error_names_the_file_and_line_that_hold_it() -> void:
	Fixtures.write("user://base.toml", '[world]\nsize = [8, 8]\n[biome.a]\ncolor = "mauve-ish"\n')
	Fixtures.write("user://child.toml", 'extends = "base.toml"\n')
	var recipe: EcotoneRecipe = load("user://child.toml")
	check(recipe.get_error().begins_with("user://base.toml:4:"), recipe.get_error())
	check("gone.toml" in EcotoneRecipe.from_text('extends = "gone.toml"').get_error())


func test_a_preset_saves_as_a_file_to_start_from() -> void:
	check("living" in EcotoneRecipe.get_preset_names())
	var living := EcotoneRecipe.from_preset("living")
	check_equal(ResourceSaver.save(living, "user://mine.toml"), OK)
	check_equal(FileAccess.get_file_as_string("user://mine.toml"), living.text)
