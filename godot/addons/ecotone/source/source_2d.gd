@tool
@icon("../icons/source_2d.svg")
class_name EcotoneSource2D
extends Node2D
## Makes its parent a source of influence, such as a fortress that turns scrub into farmland.
##
## The source is added when this node enters the tree, moves with it from cell to cell, and is removed
## with it. Off the map it has no effect. After a load, the node takes over its saved source.
## It needs an [EcotoneTerrain2D] or an [EcotoneTileMap], which tells it where the cells are.

const _SourceLink := preload("source_link.gd")

## One of the recipe's kinds of source.
@export var kind := "fortress":
	set(value):
		if value != kind:
			kind = value
			_link.touch()
## The faction that owns the source, from 0, or -1 for none. It matters only to layers with owners.
@export_range(-1, 255) var faction := -1:
	set(value):
		if value != faction:
			faction = value
			_link.touch()
## Multiplies the amounts that its kind emits.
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
@export var route: Path2D:
	set(value):
		if value != route:
			route = value
			_link.touch()
## The source's name in the world and in saves. If empty, the node's path from the world is used. If
## that path is different after a load, the node finds its source by kind and position.
@export var id := "":
	set(value):
		if value != id:
			id = value
			_link.join()
## The world to join. If empty, the nearest one in the tree.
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
	_link.follow_tree(what)


func _get_configuration_warnings() -> PackedStringArray:
	return _link.get_warnings()


func _validate_property(property: Dictionary) -> void:
	_link.suggest_kinds(property)


class _Link:
	extends _SourceLink

	var _source: EcotoneSource2D

	func _init(source: EcotoneSource2D) -> void:
		node = source
		_source = source
		cell_at = _cell_at

	func locate() -> Vector2i:
		if (_source.route != null or curve != null) and follow_route(_source.route):
			return cell
		return _cell_at(_source.global_position)

	func _cell_at(point: Vector2) -> Vector2i:
		if not point.length() < RouteCells.FURTHEST:
			return NO_CELL
		return world.cell_from_2d.call(point) if world.cell_from_2d.is_valid() else cell

	func setup_problem() -> String:
		if world.cell_from_2d.is_valid():
			return ""
		return "A source in 2D needs an EcotoneTerrain2D, an EcotoneTileMap, or the world's cell_from_2d."
