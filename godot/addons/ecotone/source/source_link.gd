@tool
@abstract
extends RefCounted
# What ties a source node, in 2D or 3D, to its source in a world.

const RouteCells := preload("route_cells.gd")
const WAITING_GROUP := &"_ecotone_sources_without_world"
const _MOST_ID_BYTES := 256
# A terrain that is alone makes its own world in its first frame.
const _SECONDS_TO_WAIT := 0.2

var node: Node
var world: EcotoneWorld
var id := ""
# Where `locate` last found the node.
var cell := Vector2i.ZERO
# Whether the world may hold this source from a save or a snapshot.
var may_be_saved := true
var problem := ""
# Its place in the world's list of links.
var index := 0


# Returns the node's cell. Called for every node at every tick.
@abstract func locate() -> Vector2i


# The cells to stand on: the one that `locate` found, or those of a route.
@abstract func waypoints() -> Array[Vector2i]


# Why the node's cell cannot be known, if it cannot.
func obstacle() -> String:
	return ""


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
			node.get_tree().create_timer(_SECONDS_TO_WAIT).timeout.connect(_report_if_alone)
		return
	node.remove_from_group(WAITING_GROUP)
	id = _choose_id()
	world._sources.add(self)


func join_if_alone() -> void:
	if world == null:
		join()


# The default id is the node's path, and scripts often name a node after they have added it.
func follow_name() -> void:
	if is_instance_valid(world) and node.is_inside_tree() and _choose_id() != id:
		join()


# Whether the id holds a name that Godot made up, which will be another in the next run.
func is_nameless() -> bool:
	return "@" in id and node.get(&"id") == ""


func leave() -> void:
	if is_instance_valid(world):
		world._sources.remove(self, world._native)
	world = null


func touch() -> void:
	if is_instance_valid(world):
		world._sources.touch(self)


# The event that adds this source. Empty while the node is off the map.
func describe(grid: EcotoneGrid) -> Dictionary:
	cell = locate()
	var route: Array[Vector2i] = []
	for waypoint in waypoints():
		var wrapped := grid.wrap_cell(waypoint)
		if grid.has_cell(wrapped) and (route.is_empty() or route[-1] != wrapped):
			route.append(wrapped)
	if route.is_empty():
		return {}
	var event := {
		"add": node.get(&"kind"),
		"id": id,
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


func _report_if_alone() -> void:
	if world == null and is_instance_valid(node) and node.is_inside_tree():
		report("There is no EcotoneWorld in the scene for this source to join.")


func _choose_id() -> String:
	var chosen: String = node.get(&"id")
	if chosen:
		return chosen
	var path := str(world.get_path_to(node) if world.is_inside_tree() else node.get_path())
	return path if path.to_utf8_buffer().size() <= _MOST_ID_BYTES else path.sha256_text()
