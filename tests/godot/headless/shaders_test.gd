extends EcotoneTest
## What other graphics drivers refuse or leave undefined, though software rendering lets it pass.

const FOLDERS: Array[String] = ["res://addons/ecotone/terrain/shaders", "res://addons/ecotone/fog"]


func test_no_shader_has_more_than_five_samplers() -> void:
	var shaders := _files("gdshader")
	check(shaders.size() >= 5, "shaders were found")
	for path in shaders:
		var samplers := 0
		for uniform: Dictionary in (load(path) as Shader).get_shader_uniform_list():
			samplers += 1 if uniform["type"] == TYPE_OBJECT else 0
		check(samplers in range(1, 6), "%s has %d" % [path, samplers])


# GLSL defines it only for a first edge below the second, and only numbers show that at a glance.
func test_smoothstep_has_two_rising_numbers_for_edges() -> void:
	var calls := _matches(r"smoothstep\(([^,]*), ([^,]*),")
	check(calls.size() > 10, "calls were found")
	for found in calls:
		var edges := found.strings.slice(1)
		var numbers := edges[0].is_valid_float() and edges[1].is_valid_float()
		check(numbers and edges[0].to_float() < edges[1].to_float(), found.get_string())


func test_functions_with_a_limited_domain_guard_their_argument() -> void:
	var calls := _matches(r"\b(?:pow|sqrt|inversesqrt|log|log2|acos|asin)\((\w*).*")
	check(calls.size() > 3, "calls were found")
	for found in calls:
		check(found.get_string(1) in ["max", "abs", "clamp"], found.get_string())


func _matches(pattern: String) -> Array[RegExMatch]:
	var found: Array[RegExMatch] = []
	for path in _files("gdshader") + _files("gdshaderinc"):
		found.append_array(RegEx.create_from_string(pattern).search_all(FileAccess.get_file_as_string(path)))
	return found


func _files(extension: String) -> PackedStringArray:
	var paths := PackedStringArray()
	for folder in FOLDERS:
		for file in DirAccess.get_files_at(folder):
			if file.get_extension() == extension:
				paths.append(folder.path_join(file))
	return paths
