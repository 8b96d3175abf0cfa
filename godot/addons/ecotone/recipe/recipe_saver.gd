@tool
class_name EcotoneRecipeSaver
extends ResourceFormatSaver
## Saves an [EcotoneRecipe] as a [code].toml[/code] file. Godot calls it automatically.

# Like the loader, this script must compile without the native library, so it names no class.


func _recognize(resource: Resource) -> bool:
	return resource != null and resource.has_method(&"_save_toml")


func _get_recognized_extensions(resource: Resource) -> PackedStringArray:
	return PackedStringArray(["toml"] if _recognize(resource) else [])


func _save(resource: Resource, path: String, _flags: int) -> Error:
	return resource.call(&"_save_toml", path)
