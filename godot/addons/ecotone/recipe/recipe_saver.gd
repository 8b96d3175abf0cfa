@tool
class_name EcotoneRecipeSaver
extends ResourceFormatSaver
## Saves an [EcotoneRecipe] as a [code].toml[/code] file. Godot calls it by itself.


func _recognize(resource: Resource) -> bool:
	return resource is EcotoneRecipe


func _get_recognized_extensions(resource: Resource) -> PackedStringArray:
	return PackedStringArray(["toml"] if _recognize(resource) else [])


func _save(resource: Resource, path: String, _flags: int) -> Error:
	if (resource as EcotoneRecipe)._is_misread:
		return ERR_INVALID_DATA
	var file := FileAccess.open(path, FileAccess.WRITE)
	if file == null:
		return FileAccess.get_open_error()
	return OK if file.store_string((resource as EcotoneRecipe).text) else ERR_FILE_CANT_WRITE
