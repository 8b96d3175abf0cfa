@tool
extends RefCounted
# Finds the world that a node shows: the chosen one, or else the nearest in the tree.

# It has found another world, or that world has a new map. Listeners must not make the world generate.
signal replaced

var _node: Node
var _chosen: EcotoneWorld
var _world: EcotoneWorld


func _init(node: Node) -> void:
	_node = node


func choose(world: EcotoneWorld) -> void:
	_chosen = world
	forget()


# The world that was found last, without looking for one.
func peek() -> EcotoneWorld:
	return _world if is_instance_valid(_world) else null


func find() -> EcotoneWorld:
	if not is_instance_valid(_world) and _node.is_inside_tree():
		_world = _chosen if is_instance_valid(_chosen) else EcotoneWorld.find(_node)
		if _world != null:
			_world._view_replaced.connect(_on_replaced)
			replaced.emit()
	return peek()


func forget() -> void:
	if is_instance_valid(_world):
		_world._view_replaced.disconnect(_on_replaced)
	_world = null


# Null if there is no world, or its recipe has an error.
func get_view() -> EcotoneSnapshot:
	var view := _world.get_view() if find() != null else null
	return view if view != null and view.has_world() else null


func _on_replaced() -> void:
	replaced.emit()
