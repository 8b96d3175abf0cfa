@tool
class_name EcotoneRecipeLoader
extends ResourceFormatLoader
## Loads a [code].toml[/code] file as an [EcotoneRecipe]. Godot calls it automatically.
##
## A file counts as a recipe if it has [code]extends[/code] or one of a recipe's tables, so a
## project's other TOML files are left alone.

# Godot compiles this script before the rest of the add-on can run, even if the native library is
# missing. So it must not name any class of the add-on.

const _FileKinds := preload("file_kinds.gd")
const _FileNames := preload("file_names.gd")

var _kinds := _FileKinds.new()
var _names := _FileNames.new()


func _init() -> void:
	if not Engine.is_editor_hint():
		return
	var start := Callable(load(_beside("../editor/project_support.gd")), &"start")
	var tree := Engine.get_main_loop() as SceneTree
	# If Godot knows this loader from an earlier run, it creates it before the editor exists.
	if tree == null or tree.root.get_child_count() == 0:
		start.call_deferred(self)
	else:
		start.call(self)


func _get_recognized_extensions() -> PackedStringArray:
	return ["toml"]


func _handles_type(type: StringName) -> bool:
	return type == &"Resource"


func _recognize_path(path: String, type: StringName) -> bool:
	return type in [&"", &"Resource", &"EcotoneRecipe"] and _kinds.is_recipe(path)


func _get_resource_type(path: String) -> String:
	if _kinds.is_recipe(path):
		return "Resource"
	# Any other type would put another tool's file into exported games.
	return "TextFile" if path.get_extension().to_lower() == "toml" else ""


func _get_resource_script_class(path: String) -> String:
	return "EcotoneRecipe" if _kinds.is_recipe(path) else ""


func _get_dependencies(path: String, _add_types: bool) -> PackedStringArray:
	var files := _names.in_recipe(path)
	return PackedStringArray(files["extends"] + files["file"])


func _load(path: String, _original_path: String, _use_threads: bool, _cache_mode: int) -> Variant:
	var script: GDScript = load(_beside("recipe.gd"))
	var recipe: Resource = script.new()
	if not recipe.call(&"_load", path):
		return ERR_FILE_CANT_OPEN
	return recipe


func _beside(file: String) -> String:
	var script: Script = _FileNames
	return script.resource_path.get_base_dir().path_join(file).simplify_path()
