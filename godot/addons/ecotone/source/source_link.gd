@tool
@abstract
extends RefCounted
# Connects a source node to its source in a world. This is all that EcotoneSource2D and EcotoneSource3D
# share. Each still declares the properties, because GDScript cannot give a Node2D and a Node3D one
# base script, and the inspector takes its help from the declarations.

const RouteCells := preload("route_cells.gd")
const NodePaths := preload("node_paths.gd")
const WAITING_GROUP := &"_ecotone_sources_without_world"
const NO_CELL := RouteCells.NO_CELL
const _MOST_ID_BYTES := 256
# Before a missing world is reported. A terrain without a world makes its own in its first frame.
const _SECONDS_TO_WAIT := 0.2

var node: Node
# Converts a global Vector2 or Vector3 to a cell, or to NO_CELL.
var cell_at: Callable
var world: EcotoneWorld
# The node's `id`, or else its path.
var own_id := ""
var has_default_id := true
# Whether its default id has a name that Godot generated, which will differ in the next run.
var has_generated_id := false
# The id of its source. It differs from a default `own_id` once the node takes over a saved source.
var id := ""
# Where `locate` last found the node.
var cell := Vector2i.ZERO
# Whether the world may hold this source from a save or a snapshot.
var may_be_saved := true
# How many more times it looks among the saved sources for its own.
var searches_left := 0
# Why `describe` found no cell, unless the node was only off the map.
var place_problem := ""
var problem := ""
# Its place in the world's list of links.
var index := 0
# The Curve2D or Curve3D of its route, if it has one.
var curve: Resource

# The route's global Transform2D or Transform3D, and the cell at its origin, when last checked.
var _route_transform: Variant
var _route_cell := Vector2i.ZERO


# Returns the node's cell, or NO_CELL. It runs for every node at every tick, so each class has its own,
# with static types.
@abstract func locate() -> Vector2i


# Why positions cannot be converted to cells, or an empty string if they can.
@abstract func setup_problem() -> String


func follow_tree(notification_code: int) -> void:
	if notification_code == Node.NOTIFICATION_POST_ENTER_TREE:
		join()
	elif notification_code == Node.NOTIFICATION_EXIT_TREE:
		leave()
	elif notification_code == Node.NOTIFICATION_PATH_RENAMED:
		_follow_name()


# Has the source placed again if its route has changed. Returns whether it has a route. `route` is a
# Path2D or a Path3D, which may be null or freed.
func follow_route(route: Variant) -> bool:
	var path: Node = route if is_instance_valid(route) else null
	if path == null or not path.is_inside_tree():
		if curve != null:
			_watch_curve(null)
		return false
	if setup_problem():
		return true
	var path_curve: Resource = path.get(&"curve")
	var transform: Variant = path.get(&"global_transform")
	# The cell also changes when the map moves under the path.
	var origin_cell: Vector2i = cell_at.call(transform[&"origin"])
	if path_curve != curve or not is_same(transform, _route_transform) or origin_cell != _route_cell:
		_route_transform = transform
		_route_cell = origin_cell
		_watch_curve(path_curve)
	return true


# Joins the node's world, after leaving the one that it was in.
func join() -> void:
	leave()
	if not is_instance_valid(node) or not node.is_inside_tree():
		return
	var chosen: Variant = node.get(&"world")
	world = chosen if is_instance_valid(chosen) else EcotoneWorld.find(node)
	if world == null:
		node.add_to_group(WAITING_GROUP)
		# In the editor, a building's own scene has no world and needs none.
		if not Engine.is_editor_hint():
			node.get_tree().create_timer(_SECONDS_TO_WAIT).timeout.connect(_report_if_waiting)
		return
	node.remove_from_group(WAITING_GROUP)
	own_id = _choose_id()
	has_default_id = node.get(&"id") == ""
	has_generated_id = has_default_id and NodePaths.has_generated_name(own_id)
	id = own_id
	world._sources.add(self)


func join_if_waiting() -> void:
	if world == null:
		join()


# It searches twice, as a game may add a node in one frame and move it to its saved place in another.
func expect_saved_source() -> void:
	may_be_saved = true
	searches_left = 2 if has_default_id else 0


# When a game loads, it frees its old nodes and adds new ones in the same frame. The old ones must not
# take the saved sources.
func is_being_replaced() -> bool:
	return may_be_saved and is_leaving()


func is_leaving() -> bool:
	var ancestor := node
	while ancestor != null and not ancestor.is_queued_for_deletion():
		ancestor = ancestor.get_parent()
	return ancestor != null


func leave() -> void:
	if is_instance_valid(world):
		world._sources.remove(self)
	world = null


# Has the source placed again, from the node's current properties.
func touch() -> void:
	if is_instance_valid(world):
		world._sources.touch(self)


# The event that adds this source, without its id. Empty while the node is off the map.
func describe(grid: EcotoneGrid) -> Dictionary:
	cell = locate()
	var route: Array[Vector2i] = []
	var cells := _waypoints()
	place_problem = ""
	if NO_CELL in cells:
		place_problem = "Its position or route is NaN, infinite or too far out to be on any cell."
		return {}
	for waypoint in cells:
		var wrapped := grid.wrap_cell(waypoint)
		if grid.has_cell(wrapped) and (route.is_empty() or route[-1] != wrapped):
			route.append(wrapped)
	if route.is_empty():
		return {}
	var event := {
		"add": node.get(&"kind"),
		"owner": node.get(&"faction"),
		"strength": node.get(&"strength"),
	}
	event.merge({"at": route[0]} if route.size() == 1 else {"along": route})
	var radius: float = node.get(&"radius")
	if radius >= 0.0:
		event["radius"] = radius
	return event


# The editor shows a problem on the node, and a game logs it once.
func report(text: String) -> void:
	if text == problem:
		return
	problem = text
	if Engine.is_editor_hint():
		node.update_configuration_warnings()
	elif text:
		push_error("%s: %s" % [node.get_path(), text])


func get_warnings() -> PackedStringArray:
	return PackedStringArray([problem] if problem else [])


func suggest_kinds(property: Dictionary) -> void:
	if property["name"] != "kind" or not Engine.is_editor_hint():
		return
	var kinds := PackedStringArray()
	if is_instance_valid(world) and world.has_world():
		for kind in world.get_source_kinds():
			kinds.append(str(kind["name"]))
	property["hint"] = PROPERTY_HINT_ENUM_SUGGESTION
	property["hint_string"] = ",".join(kinds)


# The cells that the source covers: the one that `locate` found, or the waypoints of its route.
func _waypoints() -> Array[Vector2i]:
	if not follow_route(node.get(&"route")):
		return [cell]
	if curve == null:
		return []
	var points: Array = _route_transform * curve.call(&"tessellate")
	return RouteCells.along(points, cell_at, world._grid)


func _watch_curve(new_curve: Resource) -> void:
	if curve != null:
		curve.changed.disconnect(touch)
	curve = new_curve
	if curve != null:
		curve.changed.connect(touch)
	touch()


# The default id is the node's path, and scripts often name a node after they have added it.
func _follow_name() -> void:
	if is_instance_valid(world) and node.is_inside_tree() and _choose_id() != own_id:
		join()


func _report_if_waiting() -> void:
	if world == null and is_instance_valid(node) and node.is_inside_tree():
		report("There is no EcotoneWorld in the scene for this source to join.")


func _choose_id() -> String:
	var chosen: String = node.get(&"id")
	if chosen:
		return chosen
	var path := str(world.get_path_to(node) if world.is_inside_tree() else node.get_path())
	return path if path.to_utf8_buffer().size() <= _MOST_ID_BYTES else path.sha256_text()
