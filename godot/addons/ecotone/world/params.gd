@tool
extends RefCounted
# A recipe's params as properties of the world. Chosen values are for each new world, and are kept
# with the scene. A running world has values of its own, which a load or a restore may change.

const PREFIX := "params/"

# Names that a script has set before the recipe was read.
var unchecked := PackedStringArray()

var _declared := {}
var _chosen: Dictionary[String, float] = {}
# What the running world had before a script first changed each.
var _before_changes := {}


static func override(param: String, value: float) -> String:
	return "params.%s=%s" % [param, var_to_str(value)]


# Takes the recipe's own values. True if they are not those that it had.
func declare(values: Dictionary) -> bool:
	var differ := values != _declared
	_declared = values
	return differ


func choose(param: String, value: float) -> void:
	if Engine.is_editor_hint() and param in _declared and _declared[param] == value:
		_chosen.erase(param)
	else:
		_chosen[param] = value


func note_change(param: String, before: Dictionary) -> void:
	_before_changes.get_or_add(param, before.get(param))


# Chooses the changes that the running world still has. A restore may have undone some.
func choose_changes(running: Dictionary) -> void:
	for param: String in _before_changes:
		if param in running and running[param] != _before_changes[param]:
			_chosen[param] = running[param]
	forget_changes()


func forget_changes() -> void:
	_before_changes.clear()


func check_names() -> PackedStringArray:
	var problems := PackedStringArray()
	for param in unchecked:
		if param not in _declared:
			problems.append("unknown param '%s'; the recipe has %s" % [param, _declared.keys()])
	unchecked.clear()
	return problems


# Values chosen for another recipe are kept, but not used.
func overrides_among(declared: Dictionary) -> PackedStringArray:
	var overrides := PackedStringArray()
	for param: String in _chosen:
		if param in declared:
			overrides.append(override(param, _chosen[param]))
	return overrides


func default_of(property: String) -> Variant:
	return _declared.get(property.trim_prefix(PREFIX)) if property.begins_with(PREFIX) else null


func value_of(property: String, running: Dictionary) -> Variant:
	var param := property.trim_prefix(PREFIX)
	return running.get(param, _chosen.get(param, default_of(property)))


func get_properties(running: Dictionary) -> Array[Dictionary]:
	var properties: Array[Dictionary] = [
		{"name": "Params", "type": TYPE_NIL, "hint_string": PREFIX, "usage": PROPERTY_USAGE_GROUP}
	]
	var in_use := _declared if running.is_empty() else running
	var values := _declared.merged(running).merged(_chosen)
	for param: String in values:
		var value: float = values[param]
		var usage := PROPERTY_USAGE_EDITOR if param in in_use else PROPERTY_USAGE_NONE
		if param in _chosen or param in _before_changes:
			usage |= PROPERTY_USAGE_STORAGE
		properties.append(_slider(param, value, usage))
	return properties


func _slider(param: String, usual: float, usage: int) -> Dictionary:
	var most := maxf(1.0, ceilf(2.0 * absf(usual)))
	var least := 0.0 if usual > 0.0 else -most
	return {
		"name": PREFIX + param,
		"type": TYPE_FLOAT,
		"usage": usage,
		"hint": PROPERTY_HINT_RANGE,
		"hint_string": "%f,%f,0.0001,or_less,or_greater" % [least, most],
	}
