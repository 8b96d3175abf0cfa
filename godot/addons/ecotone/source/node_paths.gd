@tool
extends RefCounted
# Tells the default ids of source nodes, which are paths, from ids that a script chose.
#
# A save does not record which is which. But when a sibling has a node's name, Godot renames the node in
# one of two ways: it generates a name such as @Node3D@12, or changes the number at the name's end.

# The patterns are cleared at this count. Only a game that never reuses a name reaches it, and such a
# game has no use for old patterns.
const _MOST_PATTERNS := 65536
# A path that is too long for an id is replaced by its hash.
const _HASH := "^[0-9a-f]{64}\\+*$"

static var _generated := RegEx.create_from_string("(^|/)@\\w+@\\d+(/|\\+*$)")
static var _numbers := RegEx.create_from_string("\\d+(?=/)|\\d*\\+*$")
static var _hash := RegEx.create_from_string(_HASH)

# Grows whenever `matches` may have a new answer.
var version := 0

var _patterns: Dictionary[String, bool] = {}
# For each pattern, the places in its path at which any name will do.
var _wildcards: Dictionary[PackedInt32Array, bool] = {}


# Whether Godot generated one of the path's names, which will then differ in the next run.
static func has_generated_name(path: String) -> bool:
	return "@" in path and _generated.search(path) != null


func add(path: String) -> void:
	var names := _names_in(path)
	var wildcards := PackedInt32Array()
	for index in names.size():
		if names[index].begins_with("@") or names[index].is_empty():
			wildcards.append(index)
	var pattern := _pattern(names, wildcards)
	# A pattern without one real name would fit a script's ids too.
	if wildcards.size() == names.size() or pattern in _patterns:
		return
	if _patterns.size() == _MOST_PATTERNS:
		_patterns.clear()
	_patterns[pattern] = true
	_wildcards[wildcards] = true
	version += 1


# Whether the id is a path that has been added, or one that Godot could have renamed to it.
func matches(id: String) -> bool:
	var names := _names_in(id)
	for wildcards: PackedInt32Array in _wildcards:
		if _pattern(names, wildcards) in _patterns:
			return true
	return false


static func _names_in(path: String) -> PackedStringArray:
	if _hash.search(path) != null:
		return [_HASH]
	return _numbers.sub(path, "", true).split("/")


static func _pattern(names: PackedStringArray, wildcards: PackedInt32Array) -> String:
	var masked := names.duplicate()
	for index in wildcards:
		if index < masked.size():
			masked[index] = "@"
	return "/".join(masked)
