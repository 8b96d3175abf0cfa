@tool
extends RefCounted
# Changes a world's level as one step of the editor's undo history.


# Returns why it could not; empty if it could.
static func add(history: EditorUndoRedoManager, title: String, world: EcotoneWorld, events: Array[Dictionary]) -> String:
	var edits := world.edits
	var data := PackedByteArray() if world.level == null else world.level.data
	# Release 0.1 stored strokes in `edits`. They move into a new level if it can hold them all.
	if data.is_empty():
		var moved := EcotoneNativeWorld.extend_level([], edits)
		if "data" in moved:
			data = moved["data"]
			edits = []
	var extended := EcotoneNativeWorld.extend_level(data, events)
	if "data" not in extended:
		return extended["refusal"]
	data = extended["data"]
	_replace(history, title, world, edits, data)
	return ""


static func clear(history: EditorUndoRedoManager, world: EcotoneWorld) -> void:
	_replace(history, "Clear the Level", world, [], [])


static func _replace(
	history: EditorUndoRedoManager, title: String, world: EcotoneWorld, edits: Array[Dictionary], data: PackedByteArray
) -> void:
	history.create_action(title, UndoRedo.MERGE_DISABLE, world)
	# A level with a file of its own would otherwise belong to the global history.
	history.force_fixed_history()
	history.add_do_property(world, &"edits", edits)
	history.add_undo_property(world, &"edits", world.edits)
	if world.level != null and not world.level.is_built_in():
		history.add_do_property(world.level, &"data", data)
		history.add_undo_property(world.level, &"data", world.level.data)
	else:
		# A built-in level may be shared with a duplicated node, or belong to an inherited scene.
		var level := EcotoneLevel.new()
		level.data = data
		history.add_do_property(world, &"level", null if data.is_empty() else level)
		history.add_undo_property(world, &"level", world.level)
	history.commit_action()
