@tool
extends RefCounted
# Tells Ecotone's files from a project's others, by their contents.

const _RECIPE_MARKS := (
	r"(?m)^\s*(extends\s*=|\[?\s*(world|params|fields|surface)\s*[\].]"
	+ r"|\[\s*(noise|input|influence|biome|material|scatter|movement|sight|starts)\s*[\].]"
	+ r"|\[\s*(source|resource)\s*\.)"
)
const _SCENARIO_MARKS := r"(?m)^\s*(\[\[\s*event\s*\]\]|event\s*=\s*\[)"
const _SAVE_START := "ECOTONE\u001a"

var _recipe_marks := RegEx.create_from_string(_RECIPE_MARKS)
var _scenario_marks := RegEx.create_from_string(_SCENARIO_MARKS)


func is_recipe(path: String) -> bool:
	return _is_toml_with(_recipe_marks, path)


func is_scenario(path: String) -> bool:
	return _is_toml_with(_scenario_marks, path)


func is_save(path: String) -> bool:
	var file := FileAccess.open(path, FileAccess.READ)
	return file != null and file.get_buffer(_SAVE_START.length()) == _SAVE_START.to_ascii_buffer()


func _is_toml_with(marks: RegEx, path: String) -> bool:
	if path.get_extension().to_lower() != "toml":
		return false
	var bytes := FileAccess.get_file_as_bytes(path)
	# A file in UTF-16 counts, so that its error can say so.
	if bytes.has(0):
		return marks.search(bytes.get_string_from_utf16()) != null
	# As ASCII, since a file that is not ours need not be UTF-8; a byte order mark counts as space.
	return marks.search(bytes.get_string_from_ascii().trim_prefix("\u00ef\u00bb\u00bf")) != null
