@tool
extends RefCounted
# Works out which of Ecotone's files a game needs, from the files that are exported.

# Emitted once for each file, with the file that needs it. The path may be outside the project.
signal found(path: String, needed_by: String)

const _FileNames := preload("../../recipe/file_names.gd")
const _ProjectFiles := preload("project_files.gd")
const _Selection := preload("selection.gd")
const _Strings := preload("strings.gd")

var _selection: _Selection
var _project := _ProjectFiles.new()
var _names := _FileNames.new()
var _strings := _Strings.new()
var _placeholders := RegEx.create_from_string(r"%[-+.\d]*[a-zA-Z]|\{[^}]*\}")
var _found: Dictionary[String, bool] = {}
var _data_extensions: Dictionary[String, bool] = {}


func _init(selection: _Selection) -> void:
	_selection = selection
	for path in _project.data:
		_data_extensions[path.get_extension()] = true


# A game may list a folder to find its maps, so exporting all resources includes every one.
func add_all() -> void:
	for path in _project.data:
		if not _project.is_ignored(path):
			_add_data(path, "")


func add_for(exported: String) -> void:
	if exported in _project.recipes:
		_add_recipe(exported, "")
		return
	var strings := _strings.in_file(exported)
	var names := _names.in_texts(strings)
	for name: String in names["extends"]:
		for path in _files_named(name, _project.recipes):
			_add_recipe(path, exported)
	for name: String in names["file"]:
		for path in _files_named(name, _project.images):
			_add(path, exported)
			if FileAccess.file_exists(path + ".json"):
				_add(path + ".json", exported)
	for string in strings:
		for path in _data_named(string):
			_add_data(path, exported)


# The files that a name may refer to, in a recipe embedded in a script or scene. If the name is built
# at run time, that is every candidate that matches its fixed parts.
func _files_named(name: String, candidates: PackedStringArray) -> PackedStringArray:
	var files := PackedStringArray()
	var whole := name.trim_suffix("*")
	var path := whole if whole.is_absolute_path() else "res://" + whole
	if FileAccess.file_exists(path):
		files.append(path.simplify_path())
	for candidate in _matching(name, candidates):
		if not _selection.is_excluded(candidate):
			files.append(candidate)
	return files


# The recipes, scenarios and saves whose path equals, starts with or ends with the string.
func _data_named(string: String) -> PackedStringArray:
	if string.begins_with("uid://") and ResourceUID.has_id(ResourceUID.text_to_id(string)):
		return _matching(ResourceUID.uid_to_path(string), _project.data)
	if string.begins_with("res://") and string != "res://":
		return _matching(string + "*", _project.data)
	if string.get_extension() in _data_extensions and "." in string and "\n" not in string:
		return _matching(string, _project.data)
	return []


# A relative name matches in any folder, since a script or a duplicated recipe may supply one.
func _matching(name: String, candidates: PackedStringArray) -> PackedStringArray:
	var pattern := _placeholders.sub(name, "*", true).simplify_path()
	if not pattern.is_absolute_path():
		pattern = "*/" + pattern.replace("../", "")
	return Array(candidates).filter(func(path: String) -> bool: return path.match(pattern))


func _add_data(path: String, needed_by: String) -> void:
	if _selection.is_excluded(path):
		return
	if path in _project.recipes:
		_add_recipe(path, needed_by)
	else:
		_add(path, needed_by)


# A recipe cannot load without the files that it names, so those are exported even if excluded.
func _add_recipe(path: String, needed_by: String) -> void:
	if not _add(path, needed_by) or not path.begins_with("res://"):
		return
	var files := _names.in_recipe(path)
	for file: String in files["extends"]:
		_add_recipe(file, path)
	for file: String in files["file"]:
		_add(file, path)


func _add(path: String, needed_by: String) -> bool:
	if path in _found or path.begins_with("user://"):
		return false
	_found[path] = true
	found.emit(path, needed_by)
	return true
