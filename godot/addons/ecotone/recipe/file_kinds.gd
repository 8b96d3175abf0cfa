@tool
extends RefCounted
# Recognises recipes, scenarios and saves by their contents.

const _RECIPE_PATTERN := (
	r"(?m)^\s*(extends\s*=|\[?\s*(world|params|variables|fields|surface)\s*[\].]"
	+ r"|\[\s*(noise|input|influence|biome|material|scatter|movement|sight|starts)\s*[\].]"
	+ r"|\[\s*(source|resource)\s*\.)"
)
const _SCENARIO_PATTERN := r"(?m)^\s*(\[\[\s*event\s*\]\]|event\s*=\s*\[)"
const _SAVE_MAGIC := "ECOTONE\u001a"

var _recipe_regex := RegEx.create_from_string(_RECIPE_PATTERN)
var _scenario_regex := RegEx.create_from_string(_SCENARIO_PATTERN)


func is_recipe(path: String) -> bool:
	return _is_toml_with(_recipe_regex, path)


func is_scenario(path: String) -> bool:
	return _is_toml_with(_scenario_regex, path)


func is_save(path: String) -> bool:
	var file := FileAccess.open(path, FileAccess.READ)
	return file != null and file.get_buffer(_SAVE_MAGIC.length()) == _SAVE_MAGIC.to_ascii_buffer()


func _is_toml_with(regex: RegEx, path: String) -> bool:
	if path.get_extension().to_lower() != "toml":
		return false
	var bytes := FileAccess.get_file_as_bytes(path)
	# UTF-16 counts even without its byte order mark, so that loading it reports the cause.
	if bytes.has(0):
		return regex.search(bytes.get_string_from_utf16()) != null
	# Decoded as ASCII, because another tool's file need not be UTF-8. A byte order mark is skipped.
	return regex.search(bytes.get_string_from_ascii().trim_prefix("\u00ef\u00bb\u00bf")) != null
