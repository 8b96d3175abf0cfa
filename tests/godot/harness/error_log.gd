@tool
extends Logger
## Collects the engine's errors and warnings, from any thread.

var _mutex := Mutex.new()
var _messages := PackedStringArray()


## Returns what was logged since the last call.
func take() -> PackedStringArray:
	_mutex.lock()
	var messages := _messages
	_messages = PackedStringArray()
	_mutex.unlock()
	return messages


func _log_error(
	_function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	_error_type: int,
	_script_backtraces: Array[ScriptBacktrace],
) -> void:
	_mutex.lock()
	_messages.append("%s:%d: %s %s" % [file, line, code, rationale])
	_mutex.unlock()
