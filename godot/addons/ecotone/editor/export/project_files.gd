@tool
extends RefCounted
# The project's files that Ecotone can read.

const _FileKinds := preload("../../recipe/file_kinds.gd")
const _IMAGE_EXTENSIONS: Array[String] = [
	"png", "jpg", "jpeg", "webp", "bmp", "tga", "tif", "tiff", "exr", "hgt", "asc", "r8", "r16", "r32", "f32", "raw"
]

var recipes := PackedStringArray()
# Recipes, scenarios and saves.
var data := PackedStringArray()
var images := PackedStringArray()

var _kinds := _FileKinds.new()
var _in_ignored_folder: Dictionary[String, bool] = {}


func _init() -> void:
	_add_folder("res://", false)


# Whether Godot ignores the file's folder, which has a .gdignore or is another project.
func is_ignored(path: String) -> bool:
	return path in _in_ignored_folder


func _add_folder(folder: String, ignored: bool) -> void:
	for file in DirAccess.get_files_at(folder):
		_add_file(folder.path_join(file), ignored)
	for name in DirAccess.get_directories_at(folder):
		var child := folder.path_join(name)
		var hides := func(file: String) -> bool: return FileAccess.file_exists(child.path_join(file))
		if not name.begins_with("."):
			_add_folder(child, ignored or [".gdignore", "project.godot"].any(hides))


func _add_file(path: String, ignored: bool) -> void:
	if ignored:
		_in_ignored_folder[path] = true
	if path.get_extension().to_lower() in _IMAGE_EXTENSIONS:
		images.append(path)
	elif _kinds.is_recipe(path):
		recipes.append(path)
		data.append(path)
	elif _kinds.is_scenario(path) or _kinds.is_save(path):
		data.append(path)
