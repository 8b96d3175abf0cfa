@tool
class_name EcotoneRequest
extends RefCounted
## A path, a flow field or a fog of war that is being worked out in the background.
##
## It comes from a method such as [method EcotoneStrategy.find_paths_async], and answers for the world as
## it was during that call.
## [codeblock]
## var path: Array[Vector2i] = await world.find_path_async("infantry", from, to).finished
## [/codeblock]

## Brings what the plain method would have returned. It comes once, on the main thread, and never
## during the call that made the request.
signal finished(result: Variant)

# Runs on another thread.
var _work: Callable
# Runs on the world's thread, and turns what the work gave into the result. It may be unset.
var _apply: Callable
# -1 for as soon as it is done.
var _tick := -1
# Whose fog it sets, or -1.
var _player := -1
var _pending := true
var _result: Variant
# Held by whichever thread does the work.
var _mutex := Mutex.new()


## Whether [signal finished] has yet to come.
func is_pending() -> bool:
	return _pending


## What [signal finished] brought; null before that.
func get_result() -> Variant:
	return null if _pending else _result


## Drops the request. Its signal does not come, so a function that awaits it ends there.
func cancel() -> void:
	if not _pending:
		return
	_pending = false
	# A function that waits for the signal and holds this request would keep both alive for ever.
	for connection: Dictionary in finished.get_connections():
		var listener: Callable = connection["callable"]
		finished.disconnect(listener)
	if _mutex.try_lock():
		_work = Callable()
		_result = null
		_mutex.unlock()


# Returns once the work is done, by this thread or another.
func _run() -> void:
	_mutex.lock()
	if not _work.is_null():
		_result = _work.call()
		_work = Callable()
	_mutex.unlock()


func _is_done() -> bool:
	if not _mutex.try_lock():
		return false
	var done := _work.is_null()
	_mutex.unlock()
	return done


func _deliver() -> void:
	_run()
	_pending = false
	if not _apply.is_null():
		_result = _apply.call(_result)
		_apply = Callable()
	finished.emit(_result)
