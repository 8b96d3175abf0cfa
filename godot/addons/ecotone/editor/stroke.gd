@tool
extends RefCounted
# One drag of the brush. It is previewed immediately, then added to the world's edits as one undo step.

var _world: EcotoneWorld
var _dab: Dictionary
var _events: Array[Dictionary] = []
var _last := Vector2i.ZERO


func _init(world: EcotoneWorld, dab: Dictionary) -> void:
	_world = world
	_dab = dab


func extend_to(cell: Vector2i) -> void:
	if not is_instance_valid(_world) or not _world.get_grid().has_cell(cell):
		return
	var grid := _world.get_grid()
	var cells: Array[Vector2i] = [grid.wrap_cell(cell)]
	if not _events.is_empty():
		cells = grid.get_line(_last, cell).slice(1)
	for passed in cells:
		var event := _dab.merged({"at": passed})
		if _world.queue_event(event):
			_events.append(event)
	_last = cell
	if not cells.is_empty():
		_world.step(0)


func commit(history: EditorUndoRedoManager) -> void:
	if is_instance_valid(_world) and not _events.is_empty():
		var edits := _world.edits.duplicate()
		edits.append_array(_events)
		replace_edits(history, "Paint the World", _world, edits)


static func replace_edits(
	history: EditorUndoRedoManager, title: String, world: EcotoneWorld, edits: Array[Dictionary]
) -> void:
	history.create_action(title, UndoRedo.MERGE_DISABLE, world)
	history.add_do_property(world, &"edits", edits)
	history.add_undo_property(world, &"edits", world.edits)
	history.commit_action()
