@tool
extends RefCounted
# Godot finds the recipe loader only after its first look at a project. It would remember recipes
# as plain text from then on, and leave them out of exported games.


static func register_loader() -> void:
	if "toml" not in ResourceLoader.get_recognized_extensions_for_type("Resource"):
		# Godot takes this one away when it adds its own.
		ResourceLoader.add_resource_format_loader(EcotoneRecipeLoader.new())


static func reclassify(folder: EditorFileSystemDirectory) -> void:
	for index in folder.get_file_count():
		var path := folder.get_file_path(index)
		var as_text := folder.get_file_type(index) == &"TextFile" and path.get_extension() == "toml"
		if as_text and ResourceLoader.exists(path):
			EditorInterface.get_resource_filesystem().update_file(path)
	for index in folder.get_subdir_count():
		reclassify(folder.get_subdir(index))
