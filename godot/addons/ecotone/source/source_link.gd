@tool
@abstract
extends RefCounted
# What ties a source node, in 2D or 3D, to its source in a world.

const RouteCells := preload("route_cells.gd")
const NodePaths := preload("node_paths.gd")
const WAITING_GROUP := &"_ecotone_sources_without_world"
const NO_CELL := RouteCells.NO_CELL
const _MOST_ID_BYTES := 256
# A terrain that is alone makes its own world in its first frame.
const _SECONDS_TO_WAIT := 0.2

var node: Node
var world: EcotoneWorld
# The node's `id`, or else its path.
var own_id := ""
var has_default_id := true
# Whether its default id holds a name that Godot made up, which will be another in the next run.
var is_nameless := false
# That of its source. With a default id, it may be that of a saved source that it took over.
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


# Returns the node's cell, or NO_CELL. Called for every node at every tick.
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
	own_id = _choose_id()
	has_default_id = node.get(&"id") == ""
	is_nameless = has_default_id and NodePaths.has_made_up_name(own_id)
	id = own_id
	world._sources.add(self)


func join_if_alone() -> void:
	if world == null:
		join()


# The default id is the node's path, and scripts often name a node after they have added it.
func follow_name() -> void:
	if is_instance_valid(world) and node.is_inside_tree() and _choose_id() != own_id:
		join()


# It looks twice, as a game may add a node in one frame and move it to its saved place in another.
func expect_saved_source() -> void:
	may_be_saved = true
	searches_left = 2 if has_default_id else 0


# A game that loads frees its old nodes and adds new ones within one frame. The old ones leave the
# saved sources to the new.
func gives_way() -> bool:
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


func touch() -> void:
	if is_instance_valid(world):
		world._sources.touch(self)


# The event that adds this source, but for its id. Empty while the node is off the map.
func describe(grid: EcotoneGrid) -> Dictionary:
	cell = locate()
	var route: Array[Vector2i] = []
	var cells := waypoints()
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


func _report_if_alone() -> void:
	if world == null and is_instance_valid(node) and node.is_inside_tree():
		report("There is no EcotoneWorld in the scene for this source to join.")


func _choose_id() -> String:
	var chosen: String = node.get(&"id")
	if chosen:
		return chosen
	var path := str(world.get_path_to(node) if world.is_inside_tree() else node.get_path())
	return path if path.to_utf8_buffer().size() <= _MOST_ID_BYTES else path.sha256_text()
