@tool
@icon("../icons/recipe.svg")
class_name EcotoneRecipe
extends Resource
## The rules of a world, in TOML.
##
## A [code].toml[/code] file that holds a recipe loads as one of these, and ships in exported games
## with the files that it extends. Give it to [member EcotoneWorld.recipe].

## The recipe. [code]extends[/code] names a preset, or a file beside this one.
@export_multiline("monospace", "no_wrap") var text := 'extends = "living"\n':
	set(value):
		if value != text:
			text = value
			emit_changed()

# Its own file, which a resource does not know while it loads, nor after it is duplicated.
@export_storage var _file := ""
# The bytes, or null, of each file that it has read: what tells that one has been saved since.
var _seen: Dictionary[String, Variant] = {}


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


## A recipe without a file. Files that it names are looked for in [code]res://[/code].
static func from_text(toml: String) -> EcotoneRecipe:
	var recipe := EcotoneRecipe.new()
	recipe.text = toml
	return recipe


## What is wrong with the recipe, after its file, line and column. Empty if nothing is.
func get_error() -> String:
	return _compile([]).get_error()


func _compile(overrides: PackedStringArray) -> EcotoneNativeRecipe:
	return EcotoneNativeRecipe.compile(text, _file if _file else "res://recipe", overrides, _read)


func _load(path: String) -> bool:
	var bytes: Variant = _read(path)
	if bytes == null:
		return false
	var utf8: PackedByteArray = bytes
	_file = path
	text = utf8.get_string_from_utf8()
	return true


func _read(path: String) -> Variant:
	var file := path.simplify_path()
	_seen[file] = _bytes_of(file)
	return _seen[file]


# The other files that it needs.
func _named_files() -> PackedStringArray:
	_compile([])
	var files := PackedStringArray(_seen.keys())
	files.erase(_file)
	return files


# Takes in what has been saved since it was read, by whatever program.
func _refresh() -> void:
	if resource_path.get_extension() == "toml" and resource_path != _file:
		_file = resource_path
		_read(_file)
	for path: String in _seen.keys():
		var before: Variant = _seen[path]
		if hash(_read(path)) == hash(before):
			continue
		if path == _file:
			_load(path)
		else:
			emit_changed()


static func _bytes_of(path: String) -> Variant:
	var file := FileAccess.open(path, FileAccess.READ)
	if file == null:
		return null
	return file.get_buffer(file.get_length())
