@tool
extends RefCounted
# A patch as the native world takes it.
#
# The node's settings are for new worlds, and may be left over from another game. So the node gives
# a patch only the inputs that would otherwise have no values.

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
	var overrides := PackedStringArray()
	var size := world.get_grid().get_size()
	if world.get_grid().is_finite():
		overrides.append("world.size=[%d, %d]" % [size.x, size.y])
	for text: Variant in named:
		overrides.append(str(text))
	recipe = source._compile(overrides)
	if recipe.get_error():
		return

	var old_inputs := world.get_input_names()
	for input in recipe.get_input_names():
		var kept := (input in old_inputs or _is_new_name(input)) and not _is_reset("input." + input)
		if not kept and not recipe.has_image(input):
			var values := world._input_values(input, size)
			if not values.is_empty():
				inputs[input] = values
	var caller_inputs: Dictionary = named_inputs
	inputs.merge(caller_inputs, true)


func _is_new_name(input: String) -> bool:
	var renames: Variant = options.get("renames")
	if renames is not Dictionary:
		return false
	var new_names: Dictionary = renames
	return input in new_names.values() or "input." + input in new_names.values()


func _is_reset(key: String) -> bool:
	var keys: Variant = options.get("reset")
	if keys is Array or keys is PackedStringArray:
		for reset: Variant in keys:
			if (key + ".").begins_with(str(reset) + "."):
				return true
	return false
