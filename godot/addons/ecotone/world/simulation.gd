@tool
@abstract
class_name EcotoneSimulation
extends EcotoneEvents
## The ticks, signals, snapshots and saves of an [EcotoneWorld].
##
## Call these methods from one thread, which is the main one while the node is in the tree; signals
## come on it too. A listener may call any of them: the call takes effect at once, and its signals
## follow in order. It may also queue [EcotoneEvents], which wait for the next step.
## [br][br]A call that fails logs an error and changes nothing.

## The whole world is new: another seed, recipe or save.
signal regenerated
## A step has ended, or a snapshot was restored. [param changes] lists what differs.
signal changed(changes: EcotoneChanges)
## One or more ticks have run. Comes after the other signals.
signal ticked(tick: int)
## A variable has a new value. Comes after [signal changed], and before the signals of the cells that it
## has turned.
signal variable_changed(variable: String, from: float, to: float)
## One cell's biome has changed. If thousands change at once, [signal changed] is cheaper.
signal biome_changed(cell: Vector2i, from: String, to: String)
## One cell has a new member of a class. Comes after the step's [signal biome_changed].
signal class_changed(cell: Vector2i, cell_class: String, from: String, to: String)
## An edge between two cells has come or gone, by an event or by the recipe's rule. Comes after the
## step's [signal class_changed].
signal edge_changed(kind: String, a: Vector2i, b: Vector2i, added: bool)
## One cell has a new owner in an influence layer.
signal cell_captured(cell: Vector2i, layer: String, from: int, to: int)
# For the add-on's own nodes. These two come as soon as reads change, where the others may have to
# wait for a listener to return. Their listeners must not change the world.
signal _view_replaced
signal _view_changed(changes: EcotoneChanges)
@warning_ignore("unused_signal")
signal _regenerated_for_one

const _Requests := preload("requests.gd")
const _SignalQueue := preload("signal_queue.gd")

var _view := EcotoneSnapshot.new()
var _grid := EcotoneGrid.new()
var _requests := _Requests.new()
var _signals := _SignalQueue.new()
# The world is made when it is first needed, so that setting five properties makes it once.
var _outdated := true
var _stepping := false
# The ticks of a background step that has yet to start; -1 if there is none.
var _waiting_ticks := -1
# A step in the background stops at the tick of a request. These are the ticks that it has left then.
var _later_ticks := 0
# The tick at which the running part ends.
var _step_end := 0


## Generates a new world immediately. False if the recipe has an error; the old world then stays.
@abstract func generate() -> bool


@abstract func _thread_count() -> int


@abstract func _on_step_failed() -> void


func get_grid() -> EcotoneGrid:
	_current()
	return _grid


func get_view() -> EcotoneSnapshot:
	if _outdated:
		generate()
	return _view


## Runs ticks now, and returns what changed; null if it failed. 0 only applies the events.
func step(ticks: int = 1) -> EcotoneChanges:
	var native := _synchronized()
	var start := _view
	var timeline := _requests.timeline
	var left := ticks
	while true:
		var part := _requests.limit_ticks(_view.get_tick(), left)
		var changes := native.step(part)
		_publish(changes if changes != null else _changes_until_failure())
		if changes == null or part == ticks:
			return changes
		left -= part
		if left == 0 or _synchronized() != native or _requests.timeline != timeline:
			break
	return _view.get_changes_since(start)


## Runs ticks in the background. [signal changed] comes when they are done. Called by a listener, it
## starts them at the end of the frame.
## [codeblock]
## world.step_async(20)
## await world.changed
## [/codeblock]
func step_async(ticks: int = 1) -> bool:
	if not _signals.is_sending():
		_current()
		finish_step()
	if ticks < 0 or not has_world():
		return _native.start_step(ticks)  # It says what is wrong.
	_waiting_ticks = maxi(_waiting_ticks, 0) + ticks
	_stepping = true
	# The call that sends the signals, such as a restore, may have yet to do its own work.
	if not _signals.is_sending():
		_start_waiting_step()
	elif is_inside_tree():
		_start_waiting_step.call_deferred()
	return _stepping


## Works on one tick, on this thread, for about that long. True once the tick is complete.
func step_for(microseconds: int) -> bool:
	var changes: EcotoneChanges = _synchronized().step_for(microseconds)
	_publish(changes)
	return changes != null


## Whether a step has started in the background and its signals have yet to come.
func is_stepping() -> bool:
	return _stepping


## Waits for the step in the background, if there is one, and sends its signals.
func finish_step() -> void:
	_signals.finish_regenerated(self)
	_start_waiting_step()
	while _stepping and _finish_part():
		pass


## How many chunks the next tick has to look at. A world at rest has none, and its ticks are free.
func get_awake_chunks() -> int:
	return _current().get_awake_chunks()


## Covers all that decides the world's future, queued events included. Cheap enough for lockstep
## peers to compare at every tick.
func get_state_hash() -> String:
	return snapshot().get_state_hash()


## This moment with its queued events, for [method restore]. Cheap, whatever the world's size.
func snapshot() -> EcotoneSnapshot:
	return _synchronized().snapshot()


## Goes back, or forward, to a snapshot.
func restore(moment: EcotoneSnapshot) -> bool:
	finish_step()
	var changes := _current().restore(moment)
	if changes != null:
		_requests.cancel_all()
	return _publish_restore_or_patch(changes)


## Saves the world with its recipe. The file, such as [code]user://slot1.ecotone[/code], is replaced
## atomically: a failed or killed write leaves the old one intact.
func save_file(path: String) -> Error:
	return OK if _ready_to_save().save(ProjectSettings.globalize_path(path)) else ERR_FILE_CANT_WRITE


## Replaces the world with a saved one. A save that is refused leaves it as it was.
func load_file(path: String) -> Error:
	var bytes := FileAccess.get_file_as_bytes(path)
	var error := FileAccess.get_open_error()
	if error != OK:
		push_error("cannot read '%s': %s" % [path, error_string(error)])
		return error
	return load_from_bytes(bytes)


## A save, to keep inside the game's own or to send to a peer.
func save_to_bytes() -> PackedByteArray:
	return _ready_to_save().to_bytes()


## As [method load_file], from the bytes of a save.
func load_from_bytes(bytes: PackedByteArray) -> Error:
	var loaded := EcotoneNativeWorld.from_bytes(bytes, _thread_count(), _usual_overrides())
	if loaded.get_error():
		push_error(loaded.get_error())
		return ERR_FILE_CORRUPT
	_replace(loaded)
	return OK


# The overrides to assume for a save from release 0.1, which does not record its own.
func _usual_overrides() -> PackedStringArray:
	return []


func _current() -> EcotoneNativeWorld:
	if _outdated:
		generate()
	return _native


# The world with no step running, and with every source where its node is.
func _synchronized() -> EcotoneNativeWorld:
	_current()
	finish_step()
	# A listener may step the world before the results of its tick have come.
	if _view.has_world() and _requests.deliver_due(_view.get_tick()):
		finish_step()
	_sources.follow_all(_current(), _view)
	return _native


func _ready_to_save() -> EcotoneNativeWorld:
	_synchronized()
	_sources.drop_leaving()
	return _native


func _start_waiting_step() -> void:
	if _waiting_ticks >= 0:
		_requests.deliver_due(_view.get_tick())
	# Their listeners may have started it.
	if _waiting_ticks < 0:
		return
	var ticks := _waiting_ticks
	_waiting_ticks = -1
	_sources.follow_all(_native, _view)
	_start_ticks(ticks)


func _start_ticks(ticks: int) -> void:
	var first := _requests.limit_ticks(_view.get_tick(), ticks)
	_stepping = _native.start_step(first)
	_step_end = _view.get_tick() + first
	_later_ticks = ticks - first


# Waits for the ticks that are running, and sends their signals. True if it has started more.
func _finish_part() -> bool:
	_stepping = false
	var timeline := _requests.timeline
	var later := _later_ticks
	var changes := _native.finish_step()
	if changes == null:
		later = 0
		_on_step_failed()
		changes = _changes_until_failure()
	_publish(changes)
	if later == 0 or _outdated or _requests.timeline != timeline:
		return false
	# Listeners may have asked for ticks of their own.
	if _stepping and _waiting_ticks < 0:
		_later_ticks += later
	else:
		_waiting_ticks = maxi(_waiting_ticks, 0) + later
		_stepping = true
		_start_waiting_step()
	return true


# Starts some work in the background, unless the tick in the options is wrong.
func _start_request(request: EcotoneRequest, options: Dictionary) -> EcotoneRequest:
	if options.has("tick"):
		var running := _stepping and _waiting_ticks < 0
		var earliest := maxi(_step_end if running else 0, get_tick() + 1)
		if options["tick"] is int and options["tick"] >= earliest:
			request._tick = options["tick"]
		else:
			push_error("a result's tick must be a whole number from %d, not %s" % [earliest, options["tick"]])
			request.cancel()
	if request.is_pending():
		_requests.add(request)
	return request


# A step that fails keeps the ticks before the one that did.
func _changes_until_failure() -> EcotoneChanges:
	var now := _native.snapshot()
	if not now.has_world() or now.get_tick() == _view.get_tick():
		return null
	# Or the next step would report them again.
	_native.restore(now)
	return now.get_changes_since(_view)


func _replace(native: EcotoneNativeWorld) -> void:
	_outdated = false
	_stepping = false
	_waiting_ticks = -1
	_requests.cancel_all()
	_native = native
	_view = native.snapshot()
	_grid = _view.get_grid()
	_sources.expect_saved_sources(native)
	_view_replaced.emit()
	_signals.start_world(_view.get_tick())
	_signals.send(self)


# After either, the world's sources may not be those that the nodes placed.
func _publish_restore_or_patch(changes: EcotoneChanges, has_renames := false) -> bool:
	if changes != null:
		if has_renames or changes.is_everything():
			_sources.follow_renames(_native, has_renames)
		_sources.expect_saved_sources(_native)
	_publish(changes)
	return changes != null


func _publish(changes: EcotoneChanges) -> void:
	if changes == null:
		return
	var variables_before := _view.get_variables()
	_view = _native.snapshot()
	var variables_after := _view.get_variables()
	_sources.set_view(_view)
	for cause in changes.get_dropped_events():
		push_warning(cause)
	if changes.is_everything():
		var size_before := _grid.get_size()
		_grid = _view.get_grid()
		# The cells that wait to be announced may not be on this map.
		if _grid.get_size() != size_before:
			_signals.start_world(_view.get_tick())
		_view_replaced.emit()
	else:
		_view_changed.emit(changes)
	_signals.add(changes, variables_before, variables_after, _view.get_tick())
	var requests := _requests
	var tick := _view.get_tick()
	_signals.send(self)
	# A listener may have freed this node.
	requests.deliver_due(tick)
