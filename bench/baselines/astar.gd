## Times Godot's AStar2D on the graph of script_terrain.gd, over a map and queries that it is given.
##
##   godot --headless --script astar.gd -- FILE      prints one JSON line
##
## FILE holds JSON: `side`, `costs` (of entering each hex, row by row) and `ends` (pairs of indices).
extends SceneTree

const STEPS: Array[Vector2i] = [Vector2i(1, 0), Vector2i(1, -1), Vector2i(0, -1)]


func _init() -> void:
	var task: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]))
	var side: int = task["side"]
	var cost_list: Array = task["costs"]
	var end_list: Array = task["ends"]
	var costs := PackedFloat32Array(cost_list)
	var ends := PackedInt32Array(end_list)
	var graph := build_graph(side, costs)

	var paths: Array[PackedInt64Array] = []
	var start := Time.get_ticks_usec()
	for i in range(0, ends.size(), 2):
		paths.append(graph.get_id_path(ends[i], ends[i + 1]))
	var seconds := (Time.get_ticks_usec() - start) / 1e6

	var total := 0.0
	for path in paths:
		for id in path.slice(1):
			total += costs[id]
	print(JSON.stringify({"seconds": seconds, "cost": total}))
	quit()


func build_graph(side: int, costs: PackedFloat32Array) -> AStar2D:
	var graph := AStar2D.new()
	var ids: Dictionary[Vector2i, int] = {}
	for row in side:
		for column in side:
			var cell := Vector2i(column - (row >> 1), row)
			var id := ids.size()
			ids[cell] = id
			graph.add_point(id, Vector2(cell.x + cell.y * 0.5, cell.y * 0.866), costs[id])
	for cell in ids:
		for step in STEPS:
			if ids.has(cell + step):
				graph.connect_points(ids[cell], ids[cell + step])
	return graph
