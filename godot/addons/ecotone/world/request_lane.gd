@tool
extends RefCounted
# Does the work of requests in order, on a thread that starts with the first. A thread of Godot's pool
# would often take the main thread's core as it wakes, in the middle of a frame. Without threads,
# `poll` does the work.

var _thread := Thread.new()
var _mutex := Mutex.new()
# Null ends the thread.
var _waiting: Array[EcotoneRequest] = []
var _posted := Semaphore.new()
var _share := EcotoneNativeTimeShare.new()


func add(request: EcotoneRequest) -> void:
	if not EcotoneNativeTimeShare.has_threads():
		# Outside the tree nobody polls, and requests are done as they are delivered.
		while not _waiting.is_empty() and not _waiting[0]._pending:
			_waiting.pop_front()
		_waiting.append(request)
		return
	if not _thread.is_started():
		_thread.start(_serve)
	_mutex.lock()
	_waiting.append(request)
	_mutex.unlock()
	_posted.post()


func poll() -> void:
	if not EcotoneNativeTimeShare.has_threads():
		_share.run(_run_first)


# Waits for the work that has not been cancelled.
func close() -> void:
	if _thread.is_started():
		add(null)
		_thread.wait_to_finish()


func _serve() -> void:
	EcotoneNativeWorld.yield_to_main_thread()
	_posted.wait()
	while _run_first():
		_posted.wait()


func _run_first() -> bool:
	_mutex.lock()
	var request: EcotoneRequest = _waiting.pop_front()
	_mutex.unlock()
	if request != null:
		request._run()
	return request != null
