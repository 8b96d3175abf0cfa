extends EcotoneTest

const FileNames := preload("res://addons/ecotone/recipe/file_names.gd")
const Fixtures := preload("../harness/fixtures.gd")


func test_a_recipe_depends_on_each_file_in_its_list() -> void:
	Fixtures.write("user://wet.toml", "[params]\nwetness = 2\n")
	Fixtures.write("user://é, #].toml", '[fields]\nsoaked = "wetness * moisture"\n')
	Fixtures.write("user://unused.toml", "[params]\n")
	var lists: Array[String] = [
		"""["living","wet.toml",'é, #].toml']""",
		'[ # "unused.toml"\r\n\t"living",\r\n\t"wet.toml", # ]\r\n\t"\\u00e9, #].toml",\r\n]',
		"['living', '''wet.toml''', \"\"\"é, #].toml\"\"\"]",
	]
	for list in lists:
		Fixtures.write("user://whole.toml", "extends = %s\nbiome.ocean.data.a = ['unused.toml']\n" % list)
		var recipe: EcotoneRecipe = ResourceLoader.load(
			"user://whole.toml", "", ResourceLoader.CACHE_MODE_IGNORE
		)
		check_equal(recipe.get_error(), "")
		check_equal(
			ResourceLoader.get_dependencies("user://whole.toml"),
			PackedStringArray(["user://wet.toml", "user://é, #].toml"]),
			list
		)


func test_an_export_allows_for_a_list_that_a_script_completes() -> void:
	var names_by_text: Dictionary[String, Array] = {
		"extends = []": [],
		'extends = ["living", "mods/%s.toml"]': ["living", "mods/%s.toml"],
		'extends = ["living", %s]': ["living", "*"],
		'extends = ["living", "mods/': ["living", "mods/*", "*"],
	}
	for text in names_by_text:
		check_equal(FileNames.new().in_texts([text])["extends"], names_by_text[text], text)


func test_a_part_with_only_variables_loads() -> void:
	Fixtures.write("user://seasons.toml", "[variables]\nwinter = 0\n")
	check(ResourceLoader.exists("user://seasons.toml"))
