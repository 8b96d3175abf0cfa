@tool
extends RefCounted
# Sends a world's signals in the order that things happened, whatever their listeners call.
#
# Godot calls the listeners of a signal one after another. If the first one stepped the world and
# that step's signals were sent at once, the others would get the newer change before the older.

# Listeners that answer every signal with another step would otherwise hang the game.
const _MAX_ROUNDS := 10000


class Step:
	var changes: EcotoneChanges
	var variables_before: Dictionary
	var variables_after: Dictionary


var _steps: Array[Step] = []
var _next := 0
# Whether `regenerated` is due, after all of `_steps`.
var _regenerated := false
# The connections of `regenerated` whose turn has yet to come.
var _unnotified: Array = []
var _ticks: Array[int] = []
# The last tick that listeners were told of. Those in `_ticks` are still to be sent.
var _known_tick := 0
# Incremented when the queued signals are dropped, which also stops those that are being sent.
var _world_number := 0
var _added := 0
var _depth := 0
var _sending_cells := false


# Whether a listener is running.
func is_sending() -> bool:
	return _depth > 0


# Drops the signals of the old world.
func start_world(tick: int) -> void:
	_world_number += 1
	_steps.clear()
	_next = 0
	_unnotified.clear()
	_ticks.clear()
	_known_tick = tick
	_regenerated = true
	_added += 1


func add(changes: EcotoneChanges, variables_before: Dictionary, variables_after: Dictionary, tick: int) -> void:
	_added += 1
	_regenerated = _regenerated or changes.is_everything()
	# Listeners of `regenerated` read the world as it is then, with these changes in it.
	if not _regenerated:
		var step := Step.new()
		step.changes = changes
		step.variables_before = variables_before
		step.variables_after = variables_after
		_steps.append(step)
	# A restore has undone these ticks.
	while not _ticks.is_empty() and _ticks[-1] > tick:
		_ticks.pop_back()
	_known_tick = mini(_known_tick, tick)
	if tick > (_known_tick if _ticks.is_empty() else _ticks[-1]):
		_ticks.append(tick)


# Sends the queued signals, unless cell signals are still being sent. `regenerated` and
# `ticked` name no cells, so their listeners get the cells of their own steps at once.
func send(world: EcotoneSimulation) -> void:
	if _sending_cells:
		return
	_depth += 1
	var rounds := 0
	while _has_more() and is_instance_valid(world):
		var added := _added
		_send_next(world)
		rounds += int(_added != added)
		if rounds == _MAX_ROUNDS:
			push_error("The world's listeners have stepped or restored it %d times in a row." % rounds)
			break
	_depth -= 1


# Called before the world changes. If a listener of `regenerated` changes it, the others have to read
# the new world first, or they would count that change twice. Godot cannot finish an emission early,
# so each listener gets one of its own.
func finish_regenerated(world: EcotoneSimulation) -> void:
	while not _unnotified.is_empty() and is_instance_valid(world):
		var connection: Dictionary = _unnotified.pop_front()
		var listener: Callable = connection["callable"]
		var flags: int = connection["flags"]
		if not world.regenerated.is_connected(listener):
			continue
		if flags & CONNECT_ONE_SHOT:
			world.regenerated.disconnect(listener)
		world._regenerated_for_one.connect(listener, flags | CONNECT_ONE_SHOT)
		world._regenerated_for_one.emit()


func _has_more() -> bool:
	return _regenerated or not _steps.is_empty() or (_depth == 1 and not _ticks.is_empty())


func _send_next(world: EcotoneSimulation) -> void:
	# If a listener has asked for a new world, only making it tells whether the old one stays.
	if world._outdated:
		world.generate()
	elif not _steps.is_empty():
		var step := _steps[_next]
		_next += 1
		if _next == _steps.size():
			_steps.clear()
			_next = 0
		_sending_cells = true
		_send_cells(world, step)
		_sending_cells = false
	elif _regenerated:
		_regenerated = false
		_send_regenerated(world)
	else:
		# Arguments go by reference, and a listener may change the member.
		var tick: int = _ticks.pop_front()
		_known_tick = tick
		world.ticked.emit(tick)


func _send_regenerated(world: EcotoneSimulation) -> void:
	# The editor would keep the connections of `finish_regenerated`, and save them with the scene.
	if Engine.is_editor_hint():
		world.regenerated.emit()
		return
	_unnotified = world.regenerated.get_connections()
	finish_regenerated(world)


func _send_cells(world: EcotoneSimulation, step: Step) -> void:
	var number := _world_number
	var changes := step.changes
	world.changed.emit(changes)
	for variable: String in step.variables_after:
		var after: float = step.variables_after[variable]
		var before: float = step.variables_before.get(variable, after)
		if before != after and _is_same_world(world, number):
			world.variable_changed.emit(variable, before, after)
	if _is_same_world(world, number) and world.biome_changed.has_connections():
		var cells := changes.get_biome_cells()
		var from := changes.get_old_biomes()
		var to := changes.get_new_biomes()
		for index in cells.size():
			world.biome_changed.emit(cells[index], from[index], to[index])
			if not _is_same_world(world, number):
				return
	if _is_same_world(world, number):
		_send_each(world, world.class_changed, changes.get_class_changes, ["cell", "class", "from", "to"])
	if _is_same_world(world, number):
		_send_each(world, world.edge_changed, changes.get_edge_changes, ["kind", "a", "b", "added"])
	if _is_same_world(world, number):
		_send_each(world, world.cell_captured, changes.get_captures, ["cell", "layer", "from", "to"])


# Emits once for each dictionary that `list` returns, with the values of these four keys.
func _send_each(world: EcotoneSimulation, announce: Signal, list: Callable, keys: Array[String]) -> void:
	if not announce.has_connections():
		return
	var number := _world_number
	for change: Dictionary in list.call():
		announce.emit(change[keys[0]], change[keys[1]], change[keys[2]], change[keys[3]])
		if not _is_same_world(world, number):
			return


# False once a listener has freed the world or replaced it. The world may be freed, so has no type.
func _is_same_world(world: Variant, number: int) -> bool:
	if not is_instance_valid(world):
		return false
	var simulation: EcotoneSimulation = world
	simulation._current()
	return number == _world_number
