@tool
extends RefCounted
# A patch as the native world takes it.
#
# The node's settings are for new worlds, and may be left over from another game. So they reach a
# patch only where the running world agrees with them, or has nothing of that name.

var recipe: EcotoneNativeRecipe
var inputs := {}
# What is left for the library to read.
var options: Dictionary


func _init(world: EcotoneWorld, source: EcotoneRecipe, given: Dictionary) -> void:
	options = given.duplicate()
	var named: Variant = options.get("set", [])
	var named_inputs: Variant = options.get("inputs", {})
	options.erase("set")
	options.erase("inputs")
	if not (named is Array or named is PackedStringArray) or named_inputs is not Dictionary:
		push_error('a patch takes a list of overrides in "set", and a dictionary in "inputs"')
		return
	var base := _overrides_from(world)
	var extra := PackedStringArray()
	for text: Variant in named:
		extra.append(str(text))
	recipe = source._compile(base + extra)
	if recipe.get_error():
		return
	var new_params := recipe.get_params()
	for param: String in new_params.keys():
		if param in world.get_params() or _is_new_name(param):
			new_params.erase(param)
	var chosen := world._params.overrides_among(new_params)
	if not chosen.is_empty():
		recipe = source._compile(base + chosen + extra)

	var old_inputs := world.get_input_names()
	for input in recipe.get_input_names():
		if _is_reset("input." + input) or not (input in old_inputs or _is_new_name(input)):
			var values := world._input_values(input, world.get_grid().get_size())
			if not values.is_empty():
				inputs[input] = values
	var caller_inputs: Dictionary = named_inputs
	inputs.merge(caller_inputs, true)


func _overrides_from(world: EcotoneWorld) -> PackedStringArray:
	var overrides := PackedStringArray()
	for text in world.overrides:
		if not _is_reset(text.get_slice("=", 0).strip_edges()) and world._native.agrees_with(text):
			overrides.append(text)
	var grid := world.get_grid()
	if grid.is_finite():
		overrides.append("world.size=[%d, %d]" % [grid.get_size().x, grid.get_size().y])
	return overrides


func _is_new_name(value_name: String) -> bool:
	var renames: Variant = options.get("renames")
	if renames is not Dictionary:
		return false
	var new_names: Dictionary = renames
	return value_name in new_names.values()


func _is_reset(key: String) -> bool:
	var keys: Variant = options.get("reset")
	if keys is Array or keys is PackedStringArray:
		for reset: Variant in keys:
			if (key + ".").begins_with(str(reset) + "."):
				return true
	return false
