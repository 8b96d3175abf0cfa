@tool
extends RefCounted
# Godot registers the recipe loader only after its first scan of a project. It would then keep treating
# recipes as plain text files, which cannot be assigned to a world in the inspector.

const _FileSystem := preload("file_system.gd")
const _Loader := preload("../recipe/recipe_loader.gd")


static func register_loader() -> void:
	if "toml" not in ResourceLoader.get_recognized_extensions_for_type("Resource"):
		# Godot removes this instance when it registers its own.
		ResourceLoader.add_resource_format_loader(_Loader.new())


static func reclassify() -> void:
	var is_recipe := func(path: String) -> bool:
		return path.get_extension() == "toml" and ResourceLoader.exists(path)
	_FileSystem.update(Array(_FileSystem.files_of_type(&"TextFile")).filter(is_recipe))
