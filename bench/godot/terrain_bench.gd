extends SceneTree
## Benchmarks of EcotoneTerrain3D. Start them with bench/godot/run.
##
## A frame's time is all that the main thread does, the engine's own work and physics included,
## apart from this script's. Where Linux tells, time spent waiting for a core is left out.

const BattleFrames := preload("battle_frames.gd")
const RtsCalls := preload("rts_calls.gd")
const ScriptMesher := preload("script_mesher.gd")
const SourceLoading := preload("source_loading.gd")
const TileFilling := preload("tile_filling.gd")
const BENCHMARKS: Array[String] = [
	"army", "battle", "meshing", "flight", "sources", "loading", "rest", "empty", "memory", "tiles",
]
const FRAME_USEC := 16667
const FRAMES := 1200
## Native meshes are timed in batches that take about as long as one of the script's.
const BATCH := 100
const UPLOADS: Array[String] = ["meshes", "textures", "scatters", "colliders"]

var _scene: Node3D
var _world: EcotoneWorld
var _terrain: EcotoneTerrain3D
var _camera: Camera3D


func _initialize() -> void:
	OS.low_processor_usage_mode_sleep_usec = 0
	_run.call_deferred()


func _run() -> void:
	var chosen := OS.get_cmdline_user_args()
	for benchmark: String in chosen if chosen else PackedStringArray(BENCHMARKS):
		if benchmark not in BENCHMARKS:
			printerr("unknown benchmark '%s': choose from %s" % [benchmark, ", ".join(BENCHMARKS)])
			quit(2)
			return
		_scene = Node3D.new()
		root.add_child(_scene)
		await call("_" + benchmark)
		_scene.free()
	quit()


func _army() -> void:
	RtsCalls.new().run(_scene)


func _battle() -> void:
	await BattleFrames.run(_scene, _usec_waited_for_a_core)


func _tiles() -> void:
	TileFilling.run(_scene)


func _meshing() -> void:
	_add_world("endless", ["world.grid=hex", "surface.cliff_height=1000", "scatter.peak=false"])
	var region := Rect2i(16, 16, 32, 32)
	var view := _world.get_view()
	var mesher := ScriptMesher.new()
	var native := func() -> Dictionary: return EcotoneNativeTerrain.make_ground(view, region, 0)
	var script := func() -> Array: return mesher.make(_world, region.position, region.size.x)
	var ours: Dictionary = native.call()
	var theirs: Array = script.call()
	if not _same_triangles(ours, theirs):
		printerr("meshing: the two meshes differ")
		return
	var batch := func() -> void:
		for _mesh in BATCH:
			native.call()
	var native_usec := INF
	var script_usec := INF
	# In turns, so that both meet the machine at its best.
	for _round in 60:
		native_usec = minf(native_usec, await _usec_of(batch) / BATCH)
		script_usec = minf(script_usec, await _usec_of(script))
	var figures := [native_usec / 1000.0, script_usec / 1000.0, script_usec / native_usec]
	print("meshing: 32x32 hexes in %.3f ms, with SurfaceTool in %.1f ms: %.0f times as fast" % figures)


func _flight() -> void:
	_add_terrain("endless")
	_terrain.origin_shift_distance = 256.0
	await _settle()
	var hits: Array[bool] = []
	await _time_frames("flight at 60 cells a second", func(_frame: int) -> void:
		var ray := PhysicsRayQueryParameters3D.create(_camera.position, _camera.to_global(Vector3.FORWARD * 99.0))
		hits.append(not _terrain.get_world_3d().direct_space_state.intersect_ray(ray).is_empty())
		_camera.position += Vector3(0.8, 0.0, -0.6))
	print("  a physics ray through the middle of the view met the ground in %d frames" % hits.count(true))


func _sources() -> void:
	_add_terrain("living", ["world.size=[512, 512]"])
	var kinds: Array[String] = ["fortress", "oasis", "necromancer_tower", "frost_well"]
	var sources: Array[EcotoneSource3D] = []
	seed(1)
	for index in 1000:
		var source := EcotoneSource3D.new()
		source.kind = kinds[index % kinds.size()]
		source.position = Vector3(randf_range(-220.0, 220.0), 0.0, randf_range(-190.0, 190.0))
		_scene.add_child(source)
		sources.append(source)
	await _settle(5.0)
	await _time_frames("1,000 sources, each moving 2 cells a second", func(frame: int) -> void:
		for index in sources.size():
			sources[index].position += Vector3.RIGHT.rotated(Vector3.UP, index + frame * 0.004) / 30.0)


func _loading() -> void:
	SourceLoading.run(_scene)


func _rest() -> void:
	_add_terrain("living", ["world.size=[512, 512]"])
	await _settle()
	await _time_frames("at rest", func(_frame: int) -> void: pass, 300)


# What the engine and this script's clock cost by themselves.
func _empty() -> void:
	await _time_frames("an empty scene", func(_frame: int) -> void: pass, 300)


# The camera waits at each leg for the terrain, so that all of the way is built.
func _memory() -> void:
	_add_terrain("endless")
	_terrain.origin_shift_distance = 256.0
	_terrain.view_distance = 64.0
	_terrain.frame_budget = 16.0
	_terrain.fade_seconds = 0.0
	var sizes := PackedStringArray()
	for leg in range(1, 1001):
		_camera.position.x += 100.0
		await _settle()
		if leg % 100 == 0:
			sizes.append(_resident_megabytes())
	print("memory after every 10,000 cells of a flight, in MB: ", ", ".join(sizes))


func _add_world(preset: String, overrides: PackedStringArray) -> void:
	_world = EcotoneWorld.new()
	_world.preset = preset
	_world.overrides = overrides
	_scene.add_child(_world)


func _add_terrain(preset: String, overrides: PackedStringArray = []) -> void:
	_add_world(preset, overrides)
	_camera = Camera3D.new()
	_camera.position.y = 30.0
	_camera.rotation_degrees.x = -50.0
	_scene.add_child(_camera)
	_terrain = EcotoneTerrain3D.new()
	_scene.add_child(_terrain)


func _settle(most_seconds: float = 120.0) -> void:
	var deadline := Time.get_ticks_msec() + most_seconds * 1000.0
	await process_frame
	await process_frame
	while not _terrain.is_settled() and Time.get_ticks_msec() < deadline:
		OS.delay_usec(2000)
		await process_frame


func _time_frames(title: String, play: Callable, count: int = FRAMES) -> void:
	var times := PackedFloat32Array()
	var shown := is_instance_valid(_terrain)
	var before := _terrain.get_statistics() if shown else {}
	var first_tick := _world.get_tick() if shown else 0
	var stolen := _seconds_stolen()
	for frame in count:
		var next_frame := Time.get_ticks_usec() + FRAME_USEC
		play.call(frame)
		times.append(await _usec_of(func() -> void: await process_frame) / 1000.0)
		OS.delay_usec(maxi(next_frame - Time.get_ticks_usec(), 0))
	times.sort()
	var figures := [title, times[count >> 1], times[floori(count * 0.99)], times[-1]]
	print("%s: median %.2f ms a frame, 99th percentile %.2f, worst %.2f" % figures)
	stolen = _seconds_stolen() - stolen
	if stolen > 0.0:
		print("  this virtual machine's host held its cores back for %.2f s, which frames include" % stolen)
	if not shown:
		return
	var after := _terrain.get_statistics()
	var uploads := UPLOADS.map(func(kind: String) -> String: return "%d %s" % [after[kind] - before[kind], kind])
	print("  %d frames, %d ticks; uploaded %s" % [count, _world.get_tick() - first_tick, ", ".join(uploads)])


# The clock is read outside the waits, so that a result can be too high but never too low.
static func _usec_of(work: Callable) -> float:
	var start := Time.get_ticks_usec()
	var waited := _usec_waited_for_a_core()
	await work.call()
	waited = _usec_waited_for_a_core() - waited
	return Time.get_ticks_usec() - start - waited


static func _same_triangles(ours: Dictionary, theirs: Array) -> bool:
	var positions: PackedVector3Array = ours["positions"]
	var indices: PackedInt32Array = ours["indices"]
	var their_positions: PackedVector3Array = theirs[Mesh.ARRAY_VERTEX]
	var their_indices: PackedInt32Array = theirs[Mesh.ARRAY_INDEX]
	if indices.size() != their_indices.size():
		return false
	# The library goes cell by cell and the script row by row, so the indices come in another order.
	for k in indices.size():
		@warning_ignore_start("integer_division")
		var quad := k / 6
		var row := quad / (9 * 32) * 3 + quad % 9 / 3
		var column := quad / 9 % 32 * 3 + quad % 3
		@warning_ignore_restore("integer_division")
		var theirs_at := their_positions[their_indices[(row * 96 + column) * 6 + k % 6]]
		if positions[indices[k]].distance_to(theirs_at) > 1e-3:
			return false
	return true


static func _proc_number(path: String, field: int) -> int:
	var file := FileAccess.open(path, FileAccess.READ)
	return 0 if file == null else file.get_line().get_slice(" ", field).to_int()


static func _usec_waited_for_a_core() -> float:
	return _proc_number("/proc/thread-self/schedstat", 1) / 1000.0


static func _seconds_stolen() -> float:
	return _proc_number("/proc/stat", 9) / 100.0


static func _resident_megabytes() -> String:
	var pages := _proc_number("/proc/self/statm", 1)
	return "unknown" if pages == 0 else "%.0f" % (pages * 4096 / 1e6)
