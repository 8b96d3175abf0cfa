@tool
extends RefCounted
# Collects the strings in a script, scene or resource: any of them may be a recipe or a path.

const _TEXT_EXTENSIONS: Array[String] = ["gd", "cs", "tscn", "tres", "json"]
const _BINARY_EXTENSIONS: Array[String] = ["scn", "res"]
# Matches a comment, or a string with its prefix. For a built-in script in a text scene, the prefix is
# the key `script/source`.
const _TOKENS := (
	r"""(?s)#[^\n]*+|//[^\n]*+|(?<prefix>\br|script/source = |)"""
	+ r"""(?<quote>\"{3}|'{3}|["'])(?<body>(?:[^"'\\]++|\\.|(?!\k<quote>).)*+)\k<quote>"""
)

var _tokens := RegEx.create_from_string(_TOKENS)


func in_file(path: String) -> PackedStringArray:
	var strings := PackedStringArray()
	var extension := path.get_extension().to_lower()
	if extension in _TEXT_EXTENSIONS:
		_add_from_source(FileAccess.get_file_as_string(path), strings)
	elif extension in _BINARY_EXTENSIONS:
		_add_from_resource(load(path), strings, {})
	return strings


func _add_from_source(source: String, strings: PackedStringArray) -> void:
	for token in _tokens.search_all(source):
		var prefix := token.get_string("prefix")
		var body := token.get_string("body")
		var text := body if prefix == "r" else _unescaped(body)
		if prefix.begins_with("script"):
			_add_from_source(text, strings)
		elif text:
			strings.append(text)


# String.c_unescape() alone would read the last two characters of \\n as a line break.
static func _unescaped(body: String) -> String:
	var parts := body.split("\\\\")
	for index in parts.size():
		parts[index] = parts[index].c_unescape()
	return "\\".join(parts)


func _add_from_resource(resource: Resource, strings: PackedStringArray, seen: Dictionary) -> void:
	if resource == null or resource in seen:
		return
	seen[resource] = true
	if resource is Script:
		_add_from_source((resource as Script).source_code, strings)
		return
	for property in resource.get_property_list():
		if property["usage"] & PROPERTY_USAGE_STORAGE:
			_add_from_value(resource.get(str(property["name"])), strings, seen)


func _add_from_value(value: Variant, strings: PackedStringArray, seen: Dictionary) -> void:
	if value is String or value is StringName:
		strings.append(str(value))
	elif value is Array or value is PackedStringArray or value is Dictionary:
		for item: Variant in value:
			_add_from_value(value[item] if value is Dictionary else item, strings, seen)
	elif value is Resource:
		var resource: Resource = value
		if resource.is_built_in():
			_add_from_resource(resource, strings, seen)
		else:
			strings.append(resource.resource_path)
