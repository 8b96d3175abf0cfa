@tool
extends RefCounted
# Converts the arguments of a patch to those that the native world takes.

var recipe: EcotoneNativeRecipe
var inputs := {}
# Returns the node's values for an input. They are meant for new worlds, and may be left over from
# another game, so a patch uses them only for an input that would otherwise have no values.
var fallback_inputs: Callable
# The options that the library reads itself.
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
	inputs = named_inputs
	fallback_inputs = world._input_values.bind(size)
