@tool
extends RefCounted
## Finds a terrain's world. In a scene that has none it makes one, until the scene gets its own.

## The terrain now has another world, or none.
signal switched
signal regenerated

var _terrain: EcotoneTerrain3D
var _world: EcotoneWorld
var _own: EcotoneWorld
# A game that removes its world does not want another in its place.
var _may_make := true


func _init(terrain: EcotoneTerrain3D) -> void:
	_terrain = terrain


func enter() -> void:
	_may_make = true
	_terrain.get_tree().node_added.connect(_on_node_added)


func exit() -> void:
	_terrain.get_tree().node_added.disconnect(_on_node_added)
	release()


## The world that is linked, without looking for one.
func peek() -> EcotoneWorld:
	return _world if is_instance_valid(_world) else null


func find() -> EcotoneWorld:
	if is_instance_valid(_world) or not _terrain.is_inside_tree():
		return peek()
	_world = _terrain.world if is_instance_valid(_terrain.world) else EcotoneWorld.find(_terrain)
	if _world == null and (_may_make or Engine.is_editor_hint()):
		_own = EcotoneWorld.new()
		_world = _own
		_terrain.add_child(_own, false, Node.INTERNAL_MODE_FRONT)
	if _world != null:
		_may_make = false
		_world._view_replaced.connect(_on_regenerated)
		switched.emit()
	return _world


func release() -> void:
	if is_instance_valid(_world):
		_world._view_replaced.disconnect(_on_regenerated)
	_world = null
	switched.emit()


func _on_regenerated() -> void:
	regenerated.emit()


func _on_node_added(node: Node) -> void:
	if node is EcotoneWorld and _own != null and node != _own:
		_give_up_own.call_deferred()


func _give_up_own() -> void:
	if _own == null or not _terrain.is_inside_tree():
		return
	_terrain.remove_child(_own)
	if EcotoneWorld.find(_terrain) == null:
		_terrain.add_child(_own, false, Node.INTERNAL_MODE_FRONT)
		return
	release()
	for link: RefCounted in _own._sources._links.duplicate():
		link.call("join")
	_own.queue_free()
	_own = null
