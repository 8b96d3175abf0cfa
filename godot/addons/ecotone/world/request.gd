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

## Brings what the plain method would have returned. It always comes once, on the main thread, and never
## during the call that made the request. If that was cancelled, it brings an empty array, null or false.
signal finished(result: Variant)

# Runs on the world's thread, and turns what the work gave into the result. It may be unset.
var _apply: Callable
# -1 for as soon as it is done.
var _tick := -1
# Whose fog it sets, or -1.
var _player := -1
var _pending := true
var _cancelled := false
# Until the work is delivered, what stands for a failure.
var _result: Variant
# Held by whichever thread does the work. It guards the two below.
var _mutex := Mutex.new()
var _work: Callable
var _answer: Variant


## Whether it has neither finished nor been cancelled.
func is_pending() -> bool:
	return _pending


## Whether it was dropped: by [method cancel], a new world, a load or a restore, or for a wrong option.
func is_cancelled() -> bool:
	return _cancelled


## What [signal finished] brought. Before that, an empty array, null or false.
func get_result() -> Variant:
	return _result


## Drops the request, unless it has finished. [signal finished] comes at the end of the frame, with no answer.
func cancel() -> void:
	if not _pending:
		return
	_pending = false
	_cancelled = true
	if _mutex.try_lock():
		_work = Callable()
		_answer = null
		_mutex.unlock()
	# Godot never frees the variables of a function that awaits a signal in vain.
	_announce.call_deferred(self)


# Static, so that the call keeps the request alive.
static func _announce(request: EcotoneRequest) -> void:
	request.finished.emit(request._result)


# Returns once the work is done, by this thread or another.
func _run() -> void:
	_mutex.lock()
	if not _work.is_null():
		_answer = _work.call()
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
	_result = _answer if _apply.is_null() else _apply.call(_answer)
	_answer = null
	_announce(self)
