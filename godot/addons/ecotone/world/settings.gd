@tool
extends RefCounted
# The values of a world node's properties, to tell a change from an assignment of the same value.
# It holds copies, since a script may change an array in place before it assigns it.

const RUNNING := "running/"

var _assigned: Dictionary[StringName, Variant] = {
	&"seed": -1,
	&"size": Vector2i.ZERO,
	&"overrides": PackedStringArray(),
	&"input_layers": [],
	&"edits": [],
}
# The seed and size of the last world that the node made itself.
var _made := {}


# True if the value is neither the one that the property showed, nor the running world's own.
func assign(property: StringName, value: Variant, running: EcotoneSnapshot = null) -> bool:
	var differs: bool = value != shown(property, running)
	_assigned[property] = value
	return differs and (running == null or value != _values_of(running)[property])


# Those of these overrides that were not assigned before.
func added_among(overrides: PackedStringArray) -> PackedStringArray:
	var before: PackedStringArray = _assigned[&"overrides"]
	return Array(overrides).filter(func(text: String) -> bool: return text not in before)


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


# Read-only, for the remote inspector. A save or a patch may have brought another recipe than the node's.
static func running_properties() -> Array[Dictionary]:
	const USAGE := PROPERTY_USAGE_EDITOR | PROPERTY_USAGE_READ_ONLY
	return [
		{"name": "Running World", "type": TYPE_NIL, "hint_string": RUNNING, "usage": PROPERTY_USAGE_GROUP},
		{"name": RUNNING + "seed", "type": TYPE_INT, "usage": USAGE},
		{"name": RUNNING + "size", "type": TYPE_VECTOR2I, "usage": USAGE},
		{"name": RUNNING + "overrides", "type": TYPE_PACKED_STRING_ARRAY, "usage": USAGE},
		{"name": RUNNING + "recipe", "type": TYPE_STRING, "hint": PROPERTY_HINT_MULTILINE_TEXT, "usage": USAGE},
	]


static func running_value(property: String, running: EcotoneSnapshot) -> Variant:
	match property.trim_prefix(RUNNING):
		"overrides":
			return running.get_overrides()
		"recipe":
			return running.get_recipe_text()
		var other:
			return _values_of(running).get(other)
