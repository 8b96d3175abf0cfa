@tool
extends EditorExportPlugin
# Puts the images that recipes name into exported games, byte for byte. Godot itself would ship a
# PNG or an EXR only as a texture, with fewer bits, and an R16 not at all.

var _added: Dictionary[String, bool] = {}


func _get_name() -> String:
	return "EcotoneImages"


func _export_end() -> void:
	_added.clear()


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	for recipe in _recipes_in(path):
		for file in recipe._named_files():
			if file.get_extension().to_lower() != "toml" and file not in _added:
				_added[file] = true
				add_file(file, FileAccess.get_file_as_bytes(file), false)


func _recipes_in(path: String) -> Array[EcotoneRecipe]:
	var values := []
	var extension := path.get_extension().to_lower()
	if extension == "toml" and ResourceLoader.exists(path):
		values.append(ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE))
	elif extension in ["tscn", "scn", "tres", "res"] and _uses_recipe_script(path):
		var resource := load(path)
		values = _properties_of(resource as PackedScene) if resource is PackedScene else [resource]
	var recipes: Array[EcotoneRecipe] = []
	recipes.assign(values.filter(func(value: Variant) -> bool: return value is EcotoneRecipe))
	return recipes


func _uses_recipe_script(path: String) -> bool:
	return "ecotone/recipe/recipe.gd" in " ".join(ResourceLoader.get_dependencies(path))


func _properties_of(scene: PackedScene) -> Array:
	var values := []
	var state := scene.get_state()
	for node in state.get_node_count():
		for property in state.get_node_property_count(node):
			values.append(state.get_node_property_value(node, property))
	return values
