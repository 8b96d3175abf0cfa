@tool
extends RefCounted
# Does the work of requests in order, on a thread that starts with the first. A thread of Godot's pool
# would often take the main thread's core as it wakes, in the middle of a frame.

var _thread := Thread.new()
var _mutex := Mutex.new()
# Null ends the thread.
var _waiting: Array[EcotoneRequest] = []
var _posted := Semaphore.new()


func add(request: EcotoneRequest) -> void:
	if not _thread.is_started():
		_thread.start(_serve)
	_mutex.lock()
	_waiting.append(request)
	_mutex.unlock()
	_posted.post()


# Waits for the work that has not been cancelled.
func close() -> void:
	if _thread.is_started():
		add(null)
		_thread.wait_to_finish()


func _serve() -> void:
	EcotoneNativeWorld.yield_to_main_thread()
	while _run_next():
		pass


func _run_next() -> bool:
	_posted.wait()
	_mutex.lock()
	var request: EcotoneRequest = _waiting.pop_front()
	_mutex.unlock()
	if request != null:
		request._run()
	return request != null
