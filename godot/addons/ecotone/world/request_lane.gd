@tool
extends RefCounted
# Does the work of requests in order, in one task of Godot's thread pool. A task for each would fill
# the pool with threads that wait for the same pathfinder.

var _mutex := Mutex.new()
# The mutex guards these two.
var _waiting: Array[EcotoneRequest] = []
var _running := false
var _task := -1


func add(request: EcotoneRequest) -> void:
	_mutex.lock()
	_waiting.append(request)
	var was_running := _running
	_running = true
	_mutex.unlock()
	if not was_running:
		join()
		_task = WorkerThreadPool.add_task(_drain, true, "Ecotone requests")


# Waits until no request is left. Godot frees a task only when it has been waited for.
func join() -> void:
	if _task >= 0:
		WorkerThreadPool.wait_for_task_completion(_task)
		_task = -1


func _drain() -> void:
	while true:
		_mutex.lock()
		var batch := _waiting
		_waiting = []
		_running = not batch.is_empty()
		_mutex.unlock()
		if batch.is_empty():
			return
		for request in batch:
			request._run()
