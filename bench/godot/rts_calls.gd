extends RefCounted
## What a real-time game with 500 units asks of the add-on, on one thread.
##
## Each time is also given as a speed-up over release 0.1, after scaling by a yardstick: a fixed piece
## of the engine's own work. So it holds on other machines.

const UNITS := 500
## Each job's time in release 0.1, in yardsticks.
const RELEASED: Dictionary[String, float] = {
	"heights": 0.514, "fog_all_moving": 1.77, "fog_tenth_moving": 1.81,
	"flow_field_after_wall": 0.844, "ten_paths_after_wall": 0.43, "order_500": 8.96,
	"flow_field_repaired": 0.844,
}

var world := EcotoneWorld.new()
var terrain := EcotoneTerrain3D.new()
var units: Array[Vector2i] = []
var goal: Vector2i
var noise := FastNoiseLite.new()
var field: EcotoneFlowField


func run(scene: Node) -> void:
	world.size = Vector2i(256, 256)
	world.seed = 11
	world.threads = 1
	world.ticks_per_second = 0
	world.overrides = ["params.sea_level=-0.3", "fields.wall=0",
			"movement.infantry.blocked=wall or not land or elevation > mountain_level"]
	terrain.view_distance = 0
	terrain.collision_distance = 0
	scene.add_child(world)
	scene.add_child(terrain)
	_place_units()

	var points := PackedVector3Array(units.map(terrain.position_of))
	_measure("heights", func(_turn: int) -> void: pass, terrain.heights_at.bind(points))
	var viewers := units.map(func(at: Vector2i) -> Dictionary: return {"at": at, "radius": 8})
	_measure("fog_all_moving", _move.bind(viewers, 1), world.reveal.bind(0, viewers))
	_measure("fog_tenth_moving", _move.bind(viewers, 10), world.reveal.bind(0, viewers))
	_measure("flow_field_after_wall", _build_wall, world.make_flow_field.bind("infantry", [goal]))
	_measure("ten_paths_after_wall", _toggle_wall, _paths.bind(10))
	_measure("order_500", func(_turn: int) -> void: pass, _paths.bind(UNITS))
	field = world.make_flow_field("infantry", [goal])
	_measure("flow_field_repaired", _build_far_side_wall, _repair)


func _place_units() -> void:
	goal = world.get_best_cells("land and elevation < 1", Vector2i(128, 128), 40)[0]
	var reachable: Array = world.find_reach("infantry", goal, 1e6).keys()
	reachable.sort()
	var random := RandomNumberGenerator.new()
	random.seed = 1
	while units.size() < UNITS:
		var cell: Vector2i = reachable[random.randi() % reachable.size()]
		if Rect2i(0, 0, 224, 256).has_point(cell):
			units.append(cell)


func _measure(job: String, prepare: Callable, work: Callable) -> void:
	var times: Array[float] = []
	var ratios: Array[float] = []
	for turn in 15:
		prepare.call(turn)
		times.append(_milliseconds(work))
		ratios.append(times[-1] / _milliseconds(noise.get_image.bind(256, 256)))
	times.sort()
	ratios.sort()
	var speed_up := RELEASED[job] / ratios[7]
	print("%s: %.3f ms, %.4f yardsticks: %.1f times as fast as release 0.1" % [job, times[7], ratios[7], speed_up])


func _milliseconds(work: Callable) -> float:
	var began := Time.get_ticks_usec()
	work.call()
	return (Time.get_ticks_usec() - began) / 1000.0


func _move(turn: int, viewers: Array, stride: int) -> void:
	for i in range(turn % stride, UNITS, stride):
		viewers[i]["at"] += Vector2i(1, 0)


func _build_wall(turn: int) -> void:
	world.edit("wall", goal + Vector2i(6, turn - 7), 1.0)
	world.step(0)


# The same wall, on the goal's other side.
func _build_far_side_wall(turn: int) -> void:
	world.edit("wall", goal + Vector2i(-6, turn - 7), 1.0)
	world.step(0)


func _repair() -> void:
	field = world.repair_flow_field("infantry", field)


func _toggle_wall(turn: int) -> void:
	world.edit("wall", goal + Vector2i(-8, 0), float(turn % 2), {"radius": 2})
	world.step(0)


func _paths(count: int) -> void:
	var from := units.slice(0, count)
	var to := range(count).map(func(i: int) -> Vector2i: return goal + Vector2i(i % 3, i / 3 % 3))
	world.find_paths("infantry", from, to)
