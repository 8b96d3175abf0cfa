@tool
extends RefCounted
# A recipe's params as properties of the world. Only chosen values are kept with the scene.

const PREFIX := "params/"

# Names that a script has set before the recipe was read.
var unchecked := PackedStringArray()

var _declared := {}
var _chosen: Dictionary[String, float] = {}


static func override(param: String, value: float) -> String:
	return "params.%s=%s" % [param, var_to_str(value)]


# Takes the recipe's own values. True if they are not those that it had.
func declare(values: Dictionary) -> bool:
	var differ := values != _declared
	_declared = values
	return differ


func choose(param: String, value: float) -> void:
	if param in _declared and _declared[param] == value:
		_chosen.erase(param)
	else:
		_chosen[param] = value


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


func value_of(property: String) -> Variant:
	if not property.begins_with(PREFIX):
		return null
	return _chosen.get(property.trim_prefix(PREFIX), default_of(property))


func get_properties() -> Array[Dictionary]:
	var properties: Array[Dictionary] = [
		{"name": "Params", "type": TYPE_NIL, "hint_string": PREFIX, "usage": PROPERTY_USAGE_GROUP}
	]
	var values := _declared.merged(_chosen)
	for param: String in values:
		var value: float = values[param]
		var usage := PROPERTY_USAGE_EDITOR if param in _declared else PROPERTY_USAGE_NONE
		if param in _chosen:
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
