@tool
extends RefCounted
# The values of a world node's properties, to tell a change from an assignment of the same value.
# It holds copies, since a script may change an array in place before it assigns it.

var _assigned: Dictionary[StringName, Variant] = {
	&"seed": -1,
	&"size": Vector2i.ZERO,
	&"overrides": PackedStringArray(),
	&"input_layers": [],
	&"edits": [],
}
# The seed and size of the last world that the node made itself.
var _made := {}


# True if the value is not the one that the property showed.
func assign(property: StringName, value: Variant, running: EcotoneSnapshot = null) -> bool:
	var differs: bool = value != shown(property, running)
	_assigned[property] = value
	return differs


# The running world's value if that came from a save or a snapshot; else the one assigned.
func shown(property: StringName, running: EcotoneSnapshot) -> Variant:
	if running == null:
		return _assigned[property]
	var in_use: Variant = _values_of(running)[property]
	return _assigned[property] if in_use == _made.get(property) else in_use


func note_use(world: EcotoneWorld, made: EcotoneSnapshot) -> void:
	_assigned[&"overrides"] = world.overrides.duplicate()
	_assigned[&"input_layers"] = world.input_layers.duplicate()
	_assigned[&"edits"] = world.edits.duplicate(true)
	_made = _values_of(made)


static func _values_of(world: EcotoneSnapshot) -> Dictionary:
	return {&"seed": world.get_seed(), &"size": world.get_grid().get_size()}
