extends RefCounted
## Plays the demo's battle at 60 frames a second under a camera that turns, and times Ecotone's share
## of the main thread.
##
## That is all that any node does in a frame, less the game's own work on its soldiers and its camera.
## So it also counts the interface, and the scripts that make the calls.

const Battle := preload("res://demo/battle/battle.gd")
const CameraRig := preload("res://demo/realm/camera_rig.gd")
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


class TimedRig:
	extends CameraRig

	var usec := 0

	func _process(delta: float) -> void:
		usec -= Time.get_ticks_usec()
		super(delta)
		usec += Time.get_ticks_usec()

	func _keep_on_map() -> void:
		usec += Time.get_ticks_usec()
		super()
		usec -= Time.get_ticks_usec()

	func _ground_under(point: Vector3) -> float:
		usec += Time.get_ticks_usec()
		var height := super(point)
		usec -= Time.get_ticks_usec()
		return height


## Notes the time at its turn in each frame.
class Mark:
	extends Node

	var usec := 0
	var waited := 0.0
	var _read_wait: Callable

	func _init(priority: int, read_wait: Callable) -> void:
		process_priority = priority
		_read_wait = read_wait

	# Reading the wait is slow, so it stays outside the time between the two marks.
	func _process(_delta: float) -> void:
		usec = Time.get_ticks_usec()
		waited = _read_wait.call()
		if process_priority < 0:
			usec = Time.get_ticks_usec()


## [param read_wait] gives the microseconds that the main thread has waited for a core.
static func run(scene: Node, read_wait: Callable) -> void:
	var battle: Battle = (load("res://demo/battle/battle.tscn") as PackedScene).instantiate()
	battle.get_node("Soldiers").set_script(TimedSoldiers)
	(battle.get_node("CameraRig") as CameraRig).camera.free()
	battle.get_node("CameraRig").set_script(TimedRig)
	var rig: TimedRig = battle.get_node("CameraRig")
	rig.terrain = battle.get_node("Terrain")
	var first := Mark.new(-1000000, read_wait)
	var last := Mark.new(1000000, read_wait)
	for node: Node in [battle, first, last]:
		scene.add_child(node)
	var soldiers := battle.soldiers as TimedSoldiers
	var ours := PackedFloat32Array()
	var with_waits := PackedFloat32Array()
	var games := PackedFloat32Array()
	await scene.get_tree().process_frame
	for _frame in FRAMES:
		var next_frame := Time.get_ticks_usec() + FRAME_USEC
		soldiers.usec = 0
		rig.usec = 0
		rig.yaw += 0.002
		await scene.get_tree().process_frame
		games.append((soldiers.usec + rig.usec) / 1000.0)
		with_waits.append((last.usec - first.usec) / 1000.0 - games[-1])
		ours.append(with_waits[-1] - (last.waited - first.waited) / 1000.0)
		OS.delay_usec(maxi(next_frame - Time.get_ticks_usec(), 0))
	print("a battle of 500: Ecotone's share has ", _summary(ours))
	print("  with the time that the thread waits for a core, ", _summary(with_waits))
	print("  the game's own work has ", _summary(games))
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
