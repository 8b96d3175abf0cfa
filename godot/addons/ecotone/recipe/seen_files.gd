@tool
extends RefCounted
# Reads a recipe's files, and tells which of them have been saved since, by whatever program.

# File times are whole seconds at best, so a file this fresh can change without showing it.
const _FRESH_SECONDS := 3


class Look:
	var stamp: Array[int]
	var fresh: bool
	var contents: int


var _looks: Dictionary[String, Look] = {}


# Its bytes; null if it cannot be read, and false if it is past the limit.
func read(path: String) -> Variant:
	var file := path.simplify_path()
	var look := Look.new()
	look.stamp = _stamp_of(file)
	look.fresh = Time.get_unix_time_from_system() < look.stamp[0] + _FRESH_SECONDS
	var bytes: Variant = _bytes_of(file)
	look.contents = hash(bytes)
	_looks[file] = look
	return bytes


func paths() -> Array[String]:
	return _looks.keys()


func has_changed(path: String) -> bool:
	var before := _looks[path]
	if not before.fresh and before.stamp == _stamp_of(path):
		return false
	read(path)
	return _looks[path].contents != before.contents


static func _stamp_of(path: String) -> Array[int]:
	var file := FileAccess.open(path, FileAccess.READ)
	if file == null:
		return [0, -1]
	return [FileAccess.get_modified_time(path), file.get_length()]


static func _bytes_of(path: String) -> Variant:
	var file := FileAccess.open(path, FileAccess.READ)
	if file == null:
		return null
	if file.get_length() > EcotoneNativeRecipe.get_most_file_bytes():
		return false
	return file.get_buffer(file.get_length())
