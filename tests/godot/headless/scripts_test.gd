extends EcotoneTest
## The project makes untyped and unsafe code an error, so loading a script checks its types.


func test_every_script_loads() -> void:
	var paths := _scripts_in("res://")
	check("res://addons/ecotone/editor/plugin.gd" in paths, "the add-on is searched")
	for path in paths:
		check(load(path) != null, path)


func test_untyped_code_is_an_error_in_addons_too() -> void:
	var script := GDScript.new()
	script.resource_path = "res://addons/ecotone/untyped.gd"
	script.source_code = "var untyped = 1\n"
	check(script.reload() != OK, "refused")
	check("no static type" in " ".join(error_log.take()), "for its type")


func _scripts_in(folder: String) -> PackedStringArray:
	var paths := PackedStringArray()
	for file in DirAccess.get_files_at(folder):
		if file.ends_with(".gd"):
			paths.append(folder.path_join(file))
	for child in DirAccess.get_directories_at(folder):
		paths.append_array(_scripts_in(folder.path_join(child)))
	return paths
