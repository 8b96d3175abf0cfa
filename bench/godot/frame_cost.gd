extends SceneTree
## What a frame of the demo costs at its opening camera. Start it with bench/godot/frames.
## It uses nothing that release 0.1 lacks, so that the two can be compared.

const FRAMES := 6


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	RenderingServer.render_loop_enabled = false
	Engine.max_fps = 30
	var scene: PackedScene = load("res://demo/realm/realm.tscn")
	var demo := scene.instantiate()
	var map := OS.get_cmdline_user_args()[0]
	if "map" in demo:
		demo.set("map", map)
	root.add_child(demo)
	var world: EcotoneWorld = demo.get_node("World")
	var terrain: EcotoneTerrain3D = demo.get_node("Terrain")
	world.ticks_per_second = 0.0
	terrain.frame_budget = 100.0
	for _frame in 30:
		await process_frame
	while not terrain.is_settled():
		await process_frame
	var best := INF
	for _frame in FRAMES:
		var start := Time.get_ticks_usec()
		RenderingServer.force_draw()
		# Reading the picture waits until it has been drawn.
		root.get_texture().get_image()
		best = minf(best, (Time.get_ticks_usec() - start) / 1000.0)
	var triangles := 0
	var calls := 0
	for kind: Viewport.RenderInfoType in [Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_TYPE_SHADOW]:
		triangles += root.get_render_info(kind, Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME)
		calls += root.get_render_info(kind, Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME)
	print("frame %d %d %.1f" % [triangles, calls, best])
	quit()
