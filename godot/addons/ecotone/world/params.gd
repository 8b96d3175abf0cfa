@tool
extends RefCounted
# A recipe's params as properties of the world. Chosen values are for each new world, and are kept
# with the scene. A running world has values of its own, which a load or a restore may change.

const PREFIX := "params/"

# Names that a script has set before the recipe was read.
var unchecked := PackedStringArray()

var _declared := {}
var _chosen: Dictionary[String, float] = {}
# Those that a script has set in the running world.
var _changed: Dictionary[String, bool] = {}


static func override(param: String, value: float) -> String:
	return "params.%s=%s" % [param, var_to_str(value)]


# Sets the recipe's default values. True if they changed.
func declare(values: Dictionary) -> bool:
	var differ := values != _declared
	_declared = values
	return differ


func choose(param: String, value: float) -> void:
	if Engine.is_editor_hint() and param in _declared and _declared[param] == value:
		_chosen.erase(param)
	else:
		_chosen[param] = value


func note_change(param: String) -> void:
	_changed[param] = true


# Keeps for new worlds the changes that the running world still has.
# A restore or a patch may have undone some.
func choose_changes(running: EcotoneSnapshot) -> void:
	if running != null and not _changed.is_empty():
		var values := running.get_params()
		for param in _named_in(running.get_overrides()):
			if param in _changed and param in values:
				_chosen[param] = values[param]
	_changed.clear()


# For a load: a change lasts if the loaded world has it too.
func keep_changes(before: Dictionary, loaded: Dictionary) -> void:
	for param: String in _changed.keys():
		if before.get(param) != loaded.get(param):
			_changed.erase(param)


# The latest setting wins, so a newly added override replaces the value chosen for its param.
func drop_overridden(added_overrides: PackedStringArray) -> void:
	for param in _named_in(added_overrides):
		_chosen.erase(param)


static func _named_in(overrides: PackedStringArray) -> PackedStringArray:
	var names := PackedStringArray()
	for text in overrides:
		var key := text.get_slice("=", 0).strip_edges()
		if key.begins_with("params."):
			names.append(key.trim_prefix("params.").remove_chars("\"'"))
	return names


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
		if param in _chosen or param in _changed:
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
