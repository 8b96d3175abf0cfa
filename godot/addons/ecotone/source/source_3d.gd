@tool
@icon("../icons/source_3d.svg")
class_name EcotoneSource3D
extends Node3D
## Makes its parent a source of influence, such as a fortress that turns scrub into farmland.
##
## It joins the world as it enters the tree, follows its parent from cell to cell, and leaves with
## it. Off the map it does nothing. After a load it takes over its saved source.

const _SourceLink := preload("source_link.gd")

## One of the recipe's kinds of source.
@export var kind := "fortress":
	set(value):
		if value != kind:
			kind = value
			_link.touch()
## The faction that it works for, from 0; -1 is nobody. Only layers with owners care.
@export_range(-1, 255) var faction := -1:
	set(value):
		if value != faction:
			faction = value
			_link.touch()
## Multiplies what its kind emits.
@export_range(0.0, 4.0, 0.01, "or_less", "or_greater") var strength := 1.0:
	set(value):
		if value != strength:
			strength = value
			_link.touch()
## How far it reaches, in cells. -1 means the radius of its kind.
@export_range(-1.0, 256.0, 0.5) var radius := -1.0:
	set(value):
		if value != radius:
			radius = value
			_link.touch()
## If set, the source lies along this path, as a road or a trade route does.
@export var route: Path3D:
	set(value):
		if value != route:
			route = value
			_link.touch()
## Its name in the world and in saves. Left empty, it is the node's path from the world, and after a
## load a node whose path has changed finds its source by its kind and place.
@export var id := "":
	set(value):
		if value != id:
			id = value
			_link.join()
## Left empty, the nearest world in the tree.
@export var world: EcotoneWorld:
	set(value):
		if value != world:
			world = value
			_link.join()

var _link := _Link.new(self)


## The id of its source in the world.
func get_source_id() -> String:
	return _link.id


func _notification(what: int) -> void:
	if what == NOTIFICATION_POST_ENTER_TREE:
		_link.join()
	elif what == NOTIFICATION_EXIT_TREE:
		_link.leave()
	elif what == NOTIFICATION_PATH_RENAMED:
		_link.follow_name()


func _get_configuration_warnings() -> PackedStringArray:
	return _link.get_warnings()


func _validate_property(property: Dictionary) -> void:
	_link.suggest_kinds(property)


class _Link:
	extends _SourceLink

	var _source: EcotoneSource3D
	var _curve: Curve3D
	var _route_transform := Transform3D()
	var _route_cell := Vector2i.ZERO

	func _init(source: EcotoneSource3D) -> void:
		node = source
		_source = source

	func locate() -> Vector2i:
		if _source.route != null and _has_route():
			if not obstacle():
				_watch_route()
			return cell
		if _curve != null:
			_watch_curve(null)
		return _cell_at(_source.global_position)

	func waypoints() -> Array[Vector2i]:
		if not _has_route():
			return [cell]
		if _curve == null:
			return []
		return RouteCells.along(_route_transform * _curve.tessellate(), _cell_at, world._grid)

	func obstacle() -> String:
		if world.cell_from_3d.is_valid() or world.cell_from_3d == Callable():
			return ""
		return "The node that told where the cells are, such as an EcotoneTerrain3D, is gone."

	func _cell_at(point: Vector3) -> Vector2i:
		if not point.length() < RouteCells.FURTHEST:
			return NO_CELL
		if world.cell_from_3d.is_valid():
			return world.cell_from_3d.call(point)
		return cell if obstacle() else world._grid.cell_at(Vector2(point.x, point.z))

	func _has_route() -> bool:
		return is_instance_valid(_source.route) and _source.route.is_inside_tree()

	func _watch_route() -> void:
		var path := _source.route
		var placed := path.global_transform
		# It differs too when the map has moved under the path.
		var route_cell := _cell_at(placed.origin)
		if path.curve == _curve and is_same(placed, _route_transform) and route_cell == _route_cell:
			return
		_route_transform = placed
		_route_cell = route_cell
		_watch_curve(path.curve)

	func _watch_curve(curve: Curve3D) -> void:
		if _curve != null:
			_curve.changed.disconnect(touch)
		_curve = curve
		if _curve != null:
			_curve.changed.connect(touch)
		touch()
