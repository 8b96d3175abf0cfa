extends RefCounted
## Plays the demo's battle at 60 frames a second under a camera that turns, and times
## Ecotone's share of the main thread.
##
## That is all that any node does in a frame, less the game's own loops over its soldiers. So it also
## counts the camera, the interface and the scripts that make the calls.

const Battle := preload("res://demo/battle/battle.gd")
const Soldiers := preload("res://demo/battle/soldiers.gd")
const FRAME_USEC := 16667
const FRAMES := 1800


class TimedSoldiers:
	extends Soldiers

	var usec := 0

	func march(directions: PackedVector3Array, seconds: float) -> PackedVector3Array:
		usec -= Time.get_ticks_usec()
		var feet := super(directions, seconds)
		usec += Time.get_ticks_usec()
		return feet

	func stand(feet: PackedVector3Array, heights: PackedFloat32Array) -> void:
		usec -= Time.get_ticks_usec()
		super(feet, heights)
		usec += Time.get_ticks_usec()

	func fight(new_cells: Array[Vector2i]) -> PackedInt32Array:
		usec -= Time.get_ticks_usec()
		var moved := super(new_cells)
		usec += Time.get_ticks_usec()
		return moved

	func get_viewers(side: int) -> Array[Dictionary]:
		usec -= Time.get_ticks_usec()
		var viewers := super(side)
		usec += Time.get_ticks_usec()
		return viewers


## Notes the time at its turn in each frame.
class Mark:
	extends Node

	var usec := 0

	func _init(priority: int) -> void:
		process_priority = priority

	func _process(_delta: float) -> void:
		usec = Time.get_ticks_usec()


static func run(scene: Node) -> void:
	var battle: Battle = (load("res://demo/battle/battle.tscn") as PackedScene).instantiate()
	battle.get_node("Soldiers").set_script(TimedSoldiers)
	var first := Mark.new(-1000000)
	var last := Mark.new(1000000)
	for node: Node in [battle, first, last]:
		scene.add_child(node)
	var soldiers := battle.soldiers as TimedSoldiers
	var ours := PackedFloat32Array()
	var games := PackedFloat32Array()
	await scene.get_tree().process_frame
	for _frame in FRAMES:
		var next_frame := Time.get_ticks_usec() + FRAME_USEC
		soldiers.usec = 0
		battle.rig.yaw += 0.002
		await scene.get_tree().process_frame
		ours.append((last.usec - first.usec - soldiers.usec) / 1000.0)
		games.append(soldiers.usec / 1000.0)
		OS.delay_usec(maxi(next_frame - Time.get_ticks_usec(), 0))
	print("a battle of 500: Ecotone's share is %s; the game's own loops take %s" % [_summary(ours), _summary(games)])
	var world := battle.world
	var map := world.get_grid().get_bounds()
	var counts := [
		FRAMES, world.get_tick(), world.get_edges("wall", map).size(), world.read_values("worn", map).count(1.0),
		world.read_values("water_level > 0", map).count(1.0), soldiers.fallen[0] + soldiers.fallen[1],
	]
	print("  %d frames, %d ticks; %d walls, %d worn cells, %d cells behind the dam, %d fallen" % counts)


static func _summary(times: PackedFloat32Array) -> String:
	times.sort()
	var figures := [times[times.size() >> 1], times[floori(times.size() * 0.99)], times[-1]]
	return "a median of %.2f ms, 99th percentile %.2f, worst %.2f" % figures
