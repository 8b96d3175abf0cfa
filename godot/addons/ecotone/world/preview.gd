@tool
extends RefCounted
# Keeps a world in the editor up to date with its files, painted inputs, brush strokes and sources.

const _PaintedInput := preload("../tile_map/painted_input.gd")
const _POLL_MSEC := 300

var outdated := false

var _generated: EcotoneSnapshot
var _next_poll := 0
var _paint_hash := 0


func start_from(generated: EcotoneSnapshot) -> void:
	if Engine.is_editor_hint():
		_generated = generated
		outdated = true


func update(world: EcotoneWorld) -> void:
	if world.is_stepping() and not world._native.is_busy():
		world.finish_step()
	if Time.get_ticks_msec() >= _next_poll:
		_next_poll = Time.get_ticks_msec() + _POLL_MSEC
		_look_for_changes(world)
	if world.has_world() and outdated and _generated != null:
		_replay(world)


# Shows a stroke that is still being drawn. Returns why the world refuses it; empty if it does not.
func show_stroke(world: EcotoneWorld, before: EcotoneSnapshot, events: Array[Dictionary]) -> String:
	world.finish_step()
	var native := world._native
	native.restore(before)
	var refusal := ""
	for event in events:
		if not refusal:
			refusal = native.offer(event)
	native.step(0)
	world._publish(native.snapshot().get_changes_since(world._view))
	return refusal


func _look_for_changes(world: EcotoneWorld) -> void:
	if world.recipe != null:
		world.recipe._refresh()
	var paint := []
	for layer in world.input_layers:
		if is_instance_valid(layer):
			paint.append(_PaintedInput.describe(layer))
	if not paint.is_empty() and paint.hash() != _paint_hash:
		_paint_hash = paint.hash()
		world._outdate()
	world._sources.follow_all(world._current(), world._view)
	outdated = outdated or (world._sources.has_queued_event and world.preview_ticks > 0)


# Plays everything again from the generated world, and announces only what ends up different.
func _replay(world: EcotoneWorld) -> void:
	world.finish_step()
	var native := world._native
	native.restore(_generated)
	world._apply_edits(native)
	world._sources.expect_saved_sources(native)
	world._sources.place_touched(native.snapshot())
	native.step(maxi(world.preview_ticks, 0))
	world._sources.has_queued_event = false
	outdated = false
	world._publish(native.snapshot().get_changes_since(world._view))
