@tool
extends RefCounted
# One drag of a tool. It is previewed as it grows, then added to the world's level as one undo step.

const _LevelHistory := preload("level_history.gd")

# Why the stroke does nothing; empty if it works.
var refusal := ""
# The whole stroke is planned again from here as it grows, so the speed of the mouse has no effect.
var before: EcotoneSnapshot

var _world: EcotoneWorld
var _action: Dictionary
var _mirror: bool
var _route: Array[Vector2i] = []
var _events: Array[Dictionary] = []
var _abandoned := false


func _init(world: EcotoneWorld, action: Dictionary, mirror: bool) -> void:
	_world = world
	_action = action
	_mirror = mirror
	before = world.get_view()
	world.regenerated.connect(_abandon)


func extend_to(cell: Vector2i) -> void:
	if not _is_live() or not _world.get_grid().has_cell(cell):
		return
	cell = _world.get_grid().wrap_cell(cell)
	if not _route.is_empty() and cell == _route[-1]:
		return
	# A step back takes the end off a road or a wall, where it would leave a spur.
	if "kind" in _action and not _action["erase"] and _route.size() > 1 and cell == _route[-2]:
		_route.pop_back()
	else:
		_route.append(cell)
	var plan := _plan(_action.merged({"along": _route}))
	_events = plan["events"]
	refusal = _world._preview.show_stroke(_world, before, _events)
	if plan["refusal"]:
		refusal = plan["refusal"]


func commit(history: EditorUndoRedoManager) -> void:
	if not _is_live():
		return
	_world._preview.outdated = true
	if not refusal and not _events.is_empty():
		var tool_name: String = _action.get("tool", "paint")
		refusal = _LevelHistory.add(history, "Level Tool: " + tool_name.capitalize(), _world, _events)


func _plan(action: Dictionary) -> Dictionary:
	if "tool" in action:
		return before.plan_stroke(action.merged({"mirror": _mirror}))
	if _mirror:
		return before.plan_mirrored(action)
	var events: Array[Dictionary] = [action]
	return {"events": events, "refusal": ""}


func _abandon() -> void:
	_abandoned = true


func _is_live() -> bool:
	return is_instance_valid(_world) and not _abandoned
