@tool
extends RefCounted
# Reads a recipe's files, and detects which of them any program has changed since.

# Modification times are whole seconds at best, so a file this recent can change without a new time.
const _RECENT_SECONDS := 3


class FileState:
	var stamp: Array[int]
	var recent: bool
	var contents: int


var _states: Dictionary[String, FileState] = {}


# Its bytes; null if it cannot be read, and false if it exceeds the size limit.
func read(path: String) -> Variant:
	var file := path.simplify_path()
	var state := FileState.new()
	state.stamp = _stamp_of(file)
	state.recent = Time.get_unix_time_from_system() < state.stamp[0] + _RECENT_SECONDS
	var bytes: Variant = _bytes_of(file)
	state.contents = hash(bytes)
	_states[file] = state
	return bytes


func paths() -> Array[String]:
	return _states.keys()


func has_changed(path: String) -> bool:
	var before := _states[path]
	if not before.recent and before.stamp == _stamp_of(path):
		return false
	read(path)
	return _states[path].contents != before.contents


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
