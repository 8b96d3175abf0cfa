@tool
@icon("../icons/level.svg")
class_name EcotoneLevel
extends Resource
## All that has been drawn on a map, as compressed events.
##
## The editor's level tools and brush write it, and each new world of the [EcotoneWorld] that has it
## as its [member EcotoneWorld.level] starts with it. It holds changes to the generated land, so it
## belongs with one recipe, seed and size.
## [codeblock]
## var plan := world.plan_stroke({"tool": "lake", "at": cell, "radius": 3})
## world.level.add_events(plan["events"])
## [/codeblock]

## The events' bytes. To undo a stroke, assign the bytes from before it.
@export_storage var data := PackedByteArray():
	get:
		# Packed arrays are shared, and a change in place would reach no world.
		return data.duplicate()
	set(value):
		if value != data:
			data = value.duplicate()
			emit_changed()


## Appends events, in the form that [method EcotoneEvents.queue_event] takes, without a tick. If
## one is malformed, none is added.
func add_events(events: Array) -> bool:
	var extended := EcotoneNativeWorld.extend_level(data, events)
	if "data" not in extended:
		push_error(extended.get("refusal", "the events cannot be added to the level"))
		return false
	data = extended["data"]
	return true


## The events, in order. Those by which the tools moved the same cell have been added up.
func get_events() -> Array[Dictionary]:
	return EcotoneNativeWorld.decode_level(data)
