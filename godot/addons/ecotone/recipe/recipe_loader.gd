@tool
class_name EcotoneRecipeLoader
extends ResourceFormatLoader
## Loads a [code].toml[/code] file as an [EcotoneRecipe]. Godot calls it by itself.
##
## A file counts as a recipe if it has [code]extends[/code] or one of a recipe's tables, so a
## project's other TOML files are left alone.

const _MARKS := r"(?m)^\s*(extends\s*=|\[?\s*(world|params|fields|surface)\s*[\].]|\[\s*(%s)[\].])"
const _TABLES := "noise|input|influence|biome|material|scatter|movement"

var _marks := RegEx.create_from_string(_MARKS % _TABLES)


func _get_recognized_extensions() -> PackedStringArray:
	return ["toml"]


func _handles_type(type: StringName) -> bool:
	return type == &"Resource"


func _recognize_path(path: String, type: StringName) -> bool:
	return type in [&"", &"Resource", &"EcotoneRecipe"] and _is_recipe(path)


func _get_resource_type(path: String) -> String:
	if _is_recipe(path):
		return "Resource"
	# Any other type would put another tool's file into exported games.
	return "TextFile" if path.get_extension().to_lower() == "toml" else ""


func _get_resource_script_class(path: String) -> String:
	return "EcotoneRecipe" if _is_recipe(path) else ""


func _get_dependencies(path: String, _add_types: bool) -> PackedStringArray:
	var recipe := EcotoneRecipe.new()
	recipe._load(path)
	return recipe._named_files()


func _load(path: String, _original_path: String, _use_threads: bool, _cache_mode: int) -> Variant:
	var recipe := EcotoneRecipe.new()
	if not recipe._load(path):
		return ERR_FILE_CANT_OPEN
	return recipe


func _is_recipe(path: String) -> bool:
	if path.get_extension().to_lower() != "toml":
		return false
	var bytes := FileAccess.get_file_as_bytes(path)
	# A recipe in UTF-16 counts, so that its error can say so.
	if bytes.has(0):
		return _marks.search(bytes.get_string_from_utf16()) != null
	# As ASCII, since a file that is not ours need not be UTF-8; a byte order mark counts as space.
	return _marks.search(bytes.get_string_from_ascii().trim_prefix("\u00ef\u00bb\u00bf")) != null
