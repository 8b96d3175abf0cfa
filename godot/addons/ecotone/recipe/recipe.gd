@tool
@icon("../icons/recipe.svg")
class_name EcotoneRecipe
extends Resource
## The rules of a world, in TOML.
##
## A [code].toml[/code] file that holds a recipe loads as one of these, and is included in exported games
## with the files that it extends and its images. Assign it to [member EcotoneWorld.recipe].

const _FileText := preload("file_text.gd")
const _SeenFiles := preload("seen_files.gd")

## The recipe's TOML text. [code]extends[/code] names a preset, or a file relative to this one.
@export_multiline("monospace", "no_wrap") var text := 'extends = "living"\n':
	set(value):
		if value != text:
			text = value
			_has_bad_encoding = false
			emit_changed()

# The recipe's path. resource_path is empty while a resource loads, and after it is duplicated.
@export_storage var _file := ""
var _seen := _SeenFiles.new()
# The file is neither UTF-8 nor UTF-16, so `text` does not match its contents.
var _has_bad_encoding := false


## The names of the built-in recipes.
static func get_preset_names() -> PackedStringArray:
	var names := PackedStringArray()
	for preset in EcotoneNativeRecipe.get_presets():
		names.append(str(preset["name"]))
	return names


## A built-in recipe, with its comments. Null if there is none of that name.
static func from_preset(preset_name: String) -> EcotoneRecipe:
	for preset in EcotoneNativeRecipe.get_presets():
		if preset["name"] == preset_name:
			return from_text(str(preset["text"]))
	push_error("there is no preset '%s'; there are %s" % [preset_name, get_preset_names()])
	return null


## Creates a recipe from TOML text. Relative paths in it start from [code]res://[/code].
static func from_text(toml: String) -> EcotoneRecipe:
	var recipe := EcotoneRecipe.new()
	recipe.text = toml
	return recipe


## The recipe's error message, with its file, line and column. Empty if the recipe is valid.
func get_error() -> String:
	return _compile([]).get_error()


# An override may name an image, which in an exported game only Godot can read.
static func _compile_preset(preset: String, overrides: PackedStringArray) -> EcotoneNativeRecipe:
	var files := _SeenFiles.new()
	return EcotoneNativeRecipe.preset(preset, overrides, files.read)


func _compile(overrides: PackedStringArray) -> EcotoneNativeRecipe:
	# Let the library read a badly encoded file itself, so that it reports the error with its position.
	var toml := 'extends = "%s"' % _file.json_escape() if _has_bad_encoding else text
	return EcotoneNativeRecipe.compile(toml, _file if _file else "res://recipe", overrides, _seen.read)


func _load(path: String) -> bool:
	var contents: Variant = _seen.read(path)
	if contents is not PackedByteArray:
		return false
	var bytes: PackedByteArray = contents
	var decoded := _FileText.decode(bytes)
	var has_bad_encoding := decoded.contains(char(0xfffd))
	var differs := decoded != text or has_bad_encoding or _has_bad_encoding
	_file = path
	set_block_signals(true)
	text = decoded
	set_block_signals(false)
	_has_bad_encoding = has_bad_encoding
	if differs:
		emit_changed()
	return true


func _save_toml(path: String) -> Error:
	if _has_bad_encoding:
		return ERR_INVALID_DATA
	var file := FileAccess.open(path, FileAccess.WRITE)
	if file == null:
		return FileAccess.get_open_error()
	return OK if file.store_string(text) else ERR_FILE_CANT_WRITE


# Reloads the files that have changed since they were read.
func _refresh() -> void:
	if resource_path.get_extension() == "toml" and resource_path != _file:
		_file = resource_path
		_seen.read(_file)
	for path in _seen.paths():
		if not _seen.has_changed(path):
			continue
		if path == _file:
			_load(path)
		else:
			emit_changed()
