@tool
@abstract
class_name EcotoneEvents
extends EcotoneWorldView
## The events that change an [EcotoneWorld]: sources, edits, pins, claims, edges and variables.
##
## Events are checked at once, and apply in call order when the next [method EcotoneSimulation.step]
## starts. Call these methods from the thread that steps the world.
## [br][br]The [code]where[/code] of an edit, a pin or a claim is a cell, an [Array] of cells, or a route
## written as [code]{"along": waypoints}[/code]. Their options may hold [code]"brush": "round"[/code],
## which makes the radius a circle, and a [code]tick[/code].
## [br][br]A call that fails logs an error and changes nothing.

const _Places := preload("places.gd")
const _SourceSet := preload("../source/source_set.gd")

## Turns a global [Vector3] into a cell, for [EcotoneSource3D]. [EcotoneTerrain3D] sets it. While
## it is unset, cells are one unit apart along x and z.
var cell_from_3d := Callable():
	set(value):
		if value != cell_from_3d:
			cell_from_3d = value
			_sources.touch_all()
## Turns a global [Vector2] into a cell, for [EcotoneSource2D]. [EcotoneTerrain2D] or
## [EcotoneTileMap] sets it.
var cell_from_2d := Callable():
	set(value):
		var differs := value != cell_from_2d
		cell_from_2d = value
		if differs and value.is_valid():
			_sources.touch_all()

var _native := EcotoneNativeWorld.new()
var _sources := _SourceSet.new()


# The native world, which is made first if it is due.
@abstract func _current() -> EcotoneNativeWorld


## Portable bytes for [method queue_event]'s dictionaries, each with a [code]tick[/code].
static func encode_events(events: Array) -> PackedByteArray:
	return EcotoneNativeWorld.encode_events(events)


## The events in bytes from [method encode_events]; none if the bytes are damaged.
static func decode_events(bytes: PackedByteArray) -> Array[Dictionary]:
	return EcotoneNativeWorld.decode_events(bytes)


## The events of a scenario's TOML text, for [method queue_event]; none if it has an error.
static func parse_scenario(text: String) -> Array[Dictionary]:
	return EcotoneNativeWorld.parse_scenario(text)


## Places a source of one of the recipe's kinds, and returns its id; empty if it was refused.
## [param options] may hold an [code]id[/code], [code]owner[/code], [code]strength[/code],
## [code]radius[/code] and [code]tick[/code].
func add_source(kind: String, cell: Vector2i, options: Dictionary = {}) -> String:
	return _add({"add": kind, "at": cell}.merged(options))


## As [method add_source], on every cell of the straight lines that join the waypoints, which
## are cells.
func add_route(kind: String, waypoints: Array, options: Dictionary = {}) -> String:
	return _add({"add": kind, "along": waypoints}.merged(options))


## Moves a source to a cell.
func move_source(id: String, cell: Vector2i) -> bool:
	return _current().move_source(id, cell)


## Changes any of a source's [code]at[/code], [code]along[/code], [code]owner[/code],
## [code]strength[/code] and [code]radius[/code].
func change_source(id: String, options: Dictionary) -> bool:
	return queue_event({"change": id}.merged(options))


## Removes a source. Its effect fades at each layer's rate.
func remove_source(id: String) -> bool:
	return queue_event({"remove": id})


## Whether a source with this id exists once the events for the next step have applied.
func has_source(id: String) -> bool:
	_sources.place_touched(get_view())
	return _native.has_source(id)


## Applies a source's effect once, as a spell does. Options are [method add_source]'s.
func pulse(kind: String, cell: Vector2i, options: Dictionary = {}) -> bool:
	return queue_event({"pulse": kind, "at": cell}.merged(options))


## Permanently sets a field, or an influence layer's base. [param options] may hold a
## [code]radius[/code], a [code]mode[/code] ("set" or "add") and a [code]falloff[/code]
## ("constant", "linear", "quadratic" or "smooth"). Along a route, the amount slopes to an
## [code]end_amount[/code].
## [codeblock]
## world.edit("elevation", {"along": [foot, top]}, 0.2, {"end_amount": 1.5, "radius": 1})
## [/codeblock]
func edit(value_name: String, where: Variant, amount: float, options: Dictionary = {}) -> bool:
	return queue_event({"edit": value_name, "amount": amount}.merged(_Places.of_cells(where)).merged(options))


## Undoes every edit of a value within the radius.
func erase_edits(value_name: String, where: Variant, radius: float = 0.0, options: Dictionary = {}) -> bool:
	return _brush({"edit": value_name, "mode": "erase"}, where, radius, options)


## Forces the cells within the radius to a biome, overriding the recipe's rules.
func pin(biome: String, where: Variant, radius: float = 0.0, options: Dictionary = {}) -> bool:
	return _brush({"pin": biome}, where, radius, options)


## Returns the pinned cells within the radius to the recipe's rules.
func unpin(where: Variant, radius: float = 0.0, options: Dictionary = {}) -> bool:
	return _brush({"unpin": true}, where, radius, options)


## As [method pin], for a member of a class: [code]pin_class("improvement", "farm", cell)[/code].
func pin_class(
	cell_class: String, member: String, where: Variant, radius: float = 0.0, options: Dictionary = {}
) -> bool:
	return _brush({"pin": member, "class": cell_class}, where, radius, options)


## As [method unpin], for one class.
func unpin_class(cell_class: String, where: Variant, radius: float = 0.0, options: Dictionary = {}) -> bool:
	return _brush({"unpin": true, "class": cell_class}, where, radius, options)


## Gives the cells within the radius to a faction outright, whatever the influence in that layer.
## [constant EcotoneWorldView.NOBODY] keeps them neutral.
func claim(layer: String, faction: int, where: Variant, radius: float = 0.0, options: Dictionary = {}) -> bool:
	return _brush({"claim": layer, "owner": faction}, where, radius, options)


## Lets influence decide again who holds the claimed cells within the radius.
func unclaim(layer: String, where: Variant, radius: float = 0.0, options: Dictionary = {}) -> bool:
	return _brush({"unclaim": layer}, where, radius, options)


## Builds edges of one of the recipe's kinds. [param where] is the waypoints of a route, a list of pairs of
## neighbours, or the outline of some cells, written as [code]{"around": cells}[/code].
## [codeblock]
## world.lay_edges("road", world.find_path("infantry", city, port))
## world.lay_edges("wall", [[gate, outside]])
## world.lay_edges("wall", {"around": [city]})
## [/codeblock]
func lay_edges(kind: String, where: Variant, options: Dictionary = {}) -> bool:
	return queue_event({"lay": kind}.merged(_Places.of_edges(where)).merged(options))


## Takes edges away, even those that the recipe's rule gives. [param where] is as in [method lay_edges].
## With [code]"mode": "reset"[/code] in [param options], the rule decides again.
func clear_edges(kind: String, where: Variant, options: Dictionary = {}) -> bool:
	return queue_event({"clear": kind}.merged(_Places.of_edges(where)).merged(options))


## Removes one scattered item, by the id from [method EcotoneWorldView.get_scatter_near]. It is gone for
## good, unless [param options] has [code]regrow[/code]: the ticks after which it returns.
func remove_scatter(id: String, options: Dictionary = {}) -> bool:
	var event := EcotoneNativeWorld.remove_scatter_event(id)
	return not event.is_empty() and queue_event(event.merged(options))


## Brings a removed item back.
func restore_scatter(id: String, options: Dictionary = {}) -> bool:
	var event := EcotoneNativeWorld.restore_scatter_event(id)
	return not event.is_empty() and queue_event(event.merged(options))


## Gives one of the recipe's variables a new value, when the next step starts. One that its formula
## drives cannot be set.
func set_variable(variable: String, amount: float) -> bool:
	return queue_event({"set": variable, "amount": amount})


## Queues any event, written with the keys of a scenario. With a [code]tick[/code] it applies as the
## step from that tick starts, which is how a lockstep game keeps its peers in sync.
## [codeblock]
## world.queue_event({"tick": 50, "add": "fortress", "id": "keep", "at": Vector2i(10, 12)})
## world.queue_event({"tick": 90, "remove": "keep"})
## [/codeblock]
func queue_event(event: Dictionary) -> bool:
	return _current().queue(event) != null


## The events that have not applied yet, in the order that they will.
func get_queued_events() -> Array[Dictionary]:
	return _current().snapshot().get_queued_events()


func _add(event: Dictionary) -> String:
	var id: Variant = _current().queue(event)
	return "" if id == null else id


func _brush(event: Dictionary, where: Variant, radius: float, options: Dictionary) -> bool:
	return queue_event(event.merged(_Places.of_cells(where)).merged(options).merged({"radius": radius}))
