@tool
extends RefCounted
# Finds the files that a recipe names, by its keys `extends` and `file`.
#
# This cannot use the library's parser: an export must also scan recipe fragments in scripts, which are
# not valid TOML, and must work in an editor that has no native library.

const _FileText := preload("file_text.gd")
const _COMMENTS := r"""("(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')|#.*"""
const _INPUT_TABLE := r"""(?m)(?:^|\[)[ \t]*["']?input["']?[ \t]*[.\]=]"""
const _KEY := r"""(?m)(?:^|[.{,])[ \t]*["']?(?<key>extends|file)["']?[ \t]*=[ \t]*"""
# In double or single quotes. A fragment may end inside them.
const _QUOTED := (
	r'(?:"""\n?|")(?<escaped>(?:[^"\\\n]|\\.)*+)(?<end>"?)(?:"")?'
	+ r"|(?:'''\n?|')(?<plain>[^'\n]*+)(?<end>'?)(?:'')?"
)
# A quoted name, the start of a list, or a bare name as in an override.
const _VALUE := "(?:" + _QUOTED + r"|(?<list>\[)|(?<plain>[^\r\n]*+))"
# The next name in a list, or its end.
const _ENTRY := r"\G[\s,]*+(?:" + _QUOTED + r"|(?<close>\]))"

var _comments := RegEx.create_from_string(_COMMENTS)
var _input_table := RegEx.create_from_string(_INPUT_TABLE)
var _named := RegEx.create_from_string(_KEY + _VALUE)
var _entry := RegEx.create_from_string(_ENTRY)


# The paths of the files that exist, by key. Those of `file` include the images' sidecars.
func in_recipe(path: String) -> Dictionary[String, Array]:
	var files: Dictionary[String, Array] = {"extends": [], "file": []}
	var names := in_texts([_FileText.decode(FileAccess.get_file_as_bytes(path))])
	for key in names:
		for name: String in names[key]:
			var file := name if name.is_absolute_path() else path.get_base_dir().path_join(name)
			for each: String in [file, file + ".json"] if key == "file" else [file]:
				if FileAccess.file_exists(each):
					files[key].append(each.simplify_path())
	return files


# The names as written, by key. The texts are one recipe, or the fragments and overrides in one script
# or scene. A name that may continue in another fragment ends with a `*`.
func in_texts(texts: PackedStringArray) -> Dictionary[String, Array]:
	var names: Dictionary[String, Array] = {"extends": [], "file": []}
	var has_inputs := false
	for text in texts:
		if "input" not in text and "extends" not in text and "file" not in text:
			continue
		var toml := _comments.sub(text, "$1", true)
		has_inputs = has_inputs or _input_table.search(toml) != null
		for found in _named.search_all(toml):
			var key := found.get_string("key")
			if not found.get_string("list"):
				names[key].append(_name_in(found))
			elif key == "extends":
				names[key].append_array(_names_in_list(toml, found.get_end()))
	# Only an input has a `file`, and other texts use the word too.
	if not has_inputs:
		names["file"].clear()
	return names


# A list that does not close is completed at run time, so it may name any recipe.
func _names_in_list(toml: String, start: int) -> Array[String]:
	var names: Array[String] = []
	var entry := _entry.search(toml, start)
	while entry != null and not entry.get_string("close"):
		names.append(_name_in(entry))
		entry = _entry.search(toml, entry.get_end())
	if entry == null:
		names.append("*")
	return names


func _name_in(found: RegExMatch) -> String:
	var escaped := found.get_string("escaped")
	var name := str(JSON.parse_string('"%s"' % escaped)) if "\\" in escaped else escaped
	name += found.get_string("plain").strip_edges()
	return name.replace("\\", "/") + ("" if found.get_string("end") else "*")
