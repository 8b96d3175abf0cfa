@tool
extends RefCounted
# The sources of a world that was loaded or restored, as they will be once its queued events apply.
#
# What a node did since the last tick is still in the queue when the game is saved. If step_for had
# begun a tick by then, it is queued for the tick after, and the node's new events have to follow it.

var _native: EcotoneNativeWorld
var _view: EcotoneSnapshot
var _tick := 0
# The world as it was loaded. Its queue is read on first use, so a world without source nodes skips that.
var _loaded: EcotoneSnapshot
# The sources that the queue adds, changes or removes. A removed one is empty.
var _queued: Dictionary[String, Dictionary] = {}
# The ids with an event in the tick after the saved one.
var _late: Dictionary[String, bool] = {}


func start(native: EcotoneNativeWorld) -> void:
	_native = native
	_loaded = native.snapshot()
	_view = _loaded
	_tick = _loaded.get_tick()
	_queued.clear()
	_late.clear()


func set_view(view: EcotoneSnapshot) -> void:
	_view = view
	if view.get_tick() > _tick + 1:
		_loaded = null
		_queued.clear()
		_late.clear()


# Whether no tick has passed since the load.
func is_at_first_tick() -> bool:
	return _view.get_tick() == _tick


func has(id: String) -> bool:
	return not _queued[id].is_empty() if is_late(id) else _native.has_source(id)


func is_late(id: String) -> bool:
	_read_queue()
	return id in _late and is_at_first_tick()


func get_source(id: String) -> Dictionary:
	_read_queue()
	return _queued[id] if id in _queued else _view.get_source(id)


func get_all() -> Array[Dictionary]:
	_read_queue()
	var sources: Array[Dictionary] = []
	for source in _view.get_sources():
		if source["id"] not in _queued:
			sources.append(source)
	for source: Dictionary in _queued.values():
		if not source.is_empty():
			sources.append(source)
	return sources


# Puts a new source in the place of the one with this id, or only removes that if `source` is empty.
# Returns why the new one was refused, if it was.
func replace(id: String, source: Dictionary) -> String:
	if has(id):
		_offer(id, {"remove": id})
	var refusal := "" if source.is_empty() else _offer(id, source)
	if id in _queued:
		_queued[id] = {} if refusal else source
	return refusal


func _offer(id: String, event: Dictionary) -> String:
	# A step in the background may have passed that tick already.
	if is_late(id) and _native.offer(event.merged({"tick": _tick + 1})).is_empty():
		return ""
	return _native.offer(event)


func _read_queue() -> void:
	if _loaded == null:
		return
	var loaded := _loaded
	_loaded = null
	for event in loaded.get_queued_events():
		var tick: int = event["tick"]
		if tick > _tick + 1:
			break
		event.erase("tick")
		for key: String in ["id", "remove", "move", "change"]:
			if key in event:
				var id: String = event[key]
				_queued[id] = _after(event, _queued[id] if id in _queued else loaded.get_source(id))
				if tick > _tick:
					_late[id] = true


static func _after(event: Dictionary, source: Dictionary) -> Dictionary:
	if "add" in event:
		return event
	if "remove" in event or source.is_empty():
		return {}
	if "at" in event or "along" in event:
		source.erase("at")
		source.erase("along")
	source.merge(event, true)
	source.erase("move")
	source.erase("change")
	return source
