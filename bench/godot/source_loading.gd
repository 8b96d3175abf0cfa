extends RefCounted
## Times a load with many source nodes whose names Godot made up, for terrain_bench.gd.

const _COUNTS: Array[int] = [1000, 10000]
const _ROUNDS := 5


static func run(scene: Node) -> void:
	var saves := _COUNTS.map(func(count: int) -> PackedByteArray: return _make_save(scene, count))
	var best: Array[float] = [INF, INF]
	# In turns, so that both meet the machine at its best.
	for _round in _ROUNDS:
		for index in _COUNTS.size():
			var save: PackedByteArray = saves[index]
			best[index] = minf(best[index], _msec_to_load(scene, save, _COUNTS[index]))
	var figures := [best[0], best[1], best[1] / best[0]]
	print("loading: 1,000 source nodes in %.1f ms, 10,000 in %.1f ms: %.1f times as long" % figures)


# A tenth of the nodes have moved since the last tick.
static func _make_save(scene: Node, count: int) -> PackedByteArray:
	var world := _add_world(scene)
	_add_nodes(world, count, 0.0)
	world.step(0)
	for index in range(0, count, 10):
		(world.get_child(index) as Node3D).position.x += 1.0
	var save := world.save_to_bytes()
	world.free()
	return save


# The time to open the save is left out: it depends on the map, and would flatter the ratio.
static func _msec_to_load(scene: Node, save: PackedByteArray, count: int) -> float:
	var world := _add_world(scene)
	world.load_from_bytes(save)
	var start := _processor_msec()
	_add_nodes(world, count, 1.0)
	world.step(0)
	var time := _processor_msec() - start
	if world.get_sources().size() != count:
		printerr("loading: %d nodes have %d sources" % [count, world.get_sources().size()])
	world.free()
	return time


static func _add_world(scene: Node) -> EcotoneWorld:
	var world := EcotoneWorld.new()
	world.size = Vector2i(256, 256)
	world.ticks_per_second = 0.0
	world.threads = 1
	scene.add_child(world)
	return world


static func _add_nodes(world: EcotoneWorld, count: int, every_tenth_moved_by: float) -> void:
	for index in count:
		var source := EcotoneSource3D.new()
		source.kind = "farm"
		source.position = Vector3(index % 100 * 2, 0.0, floori(index / 100.0) * 2)
		source.position.x += every_tenth_moved_by if index % 10 == 0 else 0.0
		world.add_child(source)


# This thread's time on a core where Linux tells it, and else the clock's.
static func _processor_msec() -> float:
	# Linux brings the figure up to date when a thread sleeps.
	OS.delay_usec(1)
	var file := FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ)
	return Time.get_ticks_usec() / 1e3 if file == null else file.get_line().get_slice(" ", 0).to_int() / 1e6
