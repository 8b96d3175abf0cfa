@tool
extends RefCounted
# A world's background requests. It hands over each result when it is done, or at its tick.

const _Lane := preload("request_lane.gd")

# Counts the restores and new worlds. A step that has stopped for a result does not go on after one.
var timeline := 0

# Fog has its own lane, so that it never waits for an order to a whole army.
var _path_lane := _Lane.new()
var _fog_lane := _Lane.new()
# Those that name no tick, in the order that they were made. Each lane has its own.
var _paths: Array[EcotoneRequest] = []
var _fog: Array[EcotoneRequest] = []
# The others, by tick and then in the order that they were made.
var _timed: Array[EcotoneRequest] = []


func add(request: EcotoneRequest) -> void:
	var is_fog := request._player >= 0
	if request._tick < 0:
		(_fog if is_fog else _paths).append(request)
	else:
		_timed.insert(_timed.bsearch_custom(request, _is_earlier, false), request)
	(_fog_lane if is_fog else _path_lane).add(request)


# Those without a tick that are done. Any that their listeners make wait for the next call.
func deliver_done() -> void:
	_fog_lane.poll()
	_path_lane.poll()
	for list: Array[EcotoneRequest] in [_fog, _paths]:
		for _turn in list.size():
			if list.is_empty() or (list[0]._pending and not list[0]._is_done()):
				break
			_deliver_first(list)


# Those of this tick. It waits for any that are not done. False if there were none.
func deliver_due(tick: int) -> bool:
	var any := false
	while not _timed.is_empty() and _timed[0]._tick <= tick:
		var first := _timed[0]
		any = any or first._pending
		if first._pending and first._player >= 0:
			finish_fog(first._player)
		# Unless the listeners of those have got there first.
		if not _timed.is_empty() and _timed[0] == first:
			_deliver_first(_timed)
	return any


# Called before a player's fog is set at once or at a tick, which an older request must not overwrite later.
func finish_fog(player: int) -> void:
	var count := _fog.rfind_custom(func(request: EcotoneRequest) -> bool: return request._player == player) + 1
	for _turn in count:
		if not _fog.is_empty():
			_deliver_first(_fog)


# As many of these ticks as may run before the next result is due.
func limit_ticks(tick: int, ticks: int) -> int:
	for request in _timed:
		if request._pending:
			return mini(ticks, maxi(request._tick - tick, 1))
	return ticks


func cancel_all() -> void:
	timeline += 1
	for list: Array[EcotoneRequest] in [_fog, _paths, _timed]:
		for request in list:
			request.cancel()
		list.clear()


# Waits for the work that is running.
func close() -> void:
	cancel_all()
	_path_lane.close()
	_fog_lane.close()


static func _deliver_first(list: Array[EcotoneRequest]) -> void:
	var request: EcotoneRequest = list.pop_front()
	if request._pending:
		request._deliver()


static func _is_earlier(a: EcotoneRequest, b: EcotoneRequest) -> bool:
	return a._tick < b._tick
