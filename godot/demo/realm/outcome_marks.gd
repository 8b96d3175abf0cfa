extends RefCounted
## The triangles that show an outcome: new water as a sheet, rivers as lines, and a spot of its new
## colour on each cell that changes biome. It reads only snapshots, so any thread can make them.

const Outcome := preload("outcome.gd")

const WATER := Color("35c3ff")
const NEW_RIVER := Color("7df6ff")
const LOST_RIVER := Color("ff4533")
const _LESS_FOOD := Color("8f1408")
const _MORE_FOOD := Color("14611c")
const _RIM := Color(0.04, 0.07, 0.11)

var outcome: Outcome
## The cell at the mesh's origin. Its coordinates are even.
var origin: Vector2i

var _now: EcotoneSnapshot
var _grid: EcotoneGrid
var _fog_player: int
var _points := PackedVector3Array()
var _colors := PackedColorArray()


## [param fog_player] is the player whose fog hides marks, or -1.
func _init(now: EcotoneSnapshot, origin_cell: Vector2i, fog_player: int) -> void:
	_now = now
	_grid = now.get_grid()
	origin = origin_cell
	_fog_player = fog_player


func draw(forecast: EcotoneForecast) -> void:
	outcome = Outcome.new(forecast)
	var future := forecast.get_future()
	_add_biomes(future)
	_add_water(future, _known(outcome.flooded))
	_add_rivers(forecast.get_baseline(), _known(outcome.lost_river), LOST_RIVER, true)
	_add_rivers(future, _known(outcome.new_river), NEW_RIVER, false)


## Null if there is nothing to show.
func make_mesh() -> ArrayMesh:
	if _points.is_empty():
		return null
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = _points
	arrays[Mesh.ARRAY_COLOR] = _colors
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return mesh


# The more a change matters to the harvest, the larger its spot.
func _add_biomes(future: EcotoneSnapshot) -> void:
	var colors: Dictionary[String, Color] = {}
	for biome in future.get_biomes():
		colors[biome["name"]] = biome["color"]
	var corners := _corners(_grid)
	for cell in _known(outcome.biomes.keys()):
		var centre := _centre(cell, _now.get_height(cell))
		var food := outcome.food_by_cell[cell]
		var size := 0.72 if absi(food) > 1 else 0.42
		var rim := _RIM if food == 0 else _MORE_FOOD if food > 0 else _LESS_FOOD
		_add_tile(centre, corners, size + 0.13, Color(rim, 0.8))
		_add_tile(centre, corners, size, colors[outcome.biomes[cell]])


func _add_water(future: EcotoneSnapshot, cells: Dictionary[Vector2i, bool]) -> void:
	var corners := _corners(_grid)
	var level := str(future.get_surface()["water_level"])
	var shores: Array[PackedVector3Array] = []
	for cell in cells:
		var centre := _centre(cell, future.get_value(level, cell))
		_add_tile(centre, corners, 1.0, Color(WATER, 0.62))
		for side in corners.size():
			var outward := corners[side - 1] + corners[side]
			if origin + _grid.cell_at(Vector2(centre.x + outward.x, centre.z + outward.z)) not in cells:
				shores.append([centre + corners[side - 1], centre + corners[side]])
	for shore in shores:
		_add_stroke(shore[0], shore[1], 0.09, Color.WHITE)


func _add_rivers(view: EcotoneSnapshot, cells: Dictionary[Vector2i, bool], color: Color, dashed: bool) -> void:
	var lines: Array[PackedVector3Array] = []
	for cell in cells:
		for reach in view.trace_rivers(Rect2i(cell, Vector2i.ONE)):
			lines.append(_drape(reach))
	for line in lines:
		_add_line(line, line.size(), 0.44, _RIM)
	for line in lines:
		_add_line(line, ceili(line.size() * 0.7) if dashed else line.size(), 0.28, color)


# Lays a river's way through one cell on the ground as it is now.
func _drape(reach: Dictionary) -> PackedVector3Array:
	var heights := PackedFloat32Array()
	for key: String in ["upstream", "cell", "downstream"]:
		var cell: Vector2i = reach[key]
		heights.append(maxf(_now.get_height(cell), 0.0))
	var points: PackedVector2Array = reach["points"]
	var line := PackedVector3Array()
	for index in points.size():
		var flat := points[index] - _grid.position_of(origin)
		var share := index / maxf(points.size() - 1.0, 1.0)
		line.append(Vector3(flat.x, (heights[1] + lerpf(heights[0], heights[2], share)) / 2.0, flat.y))
	return line


func _add_line(line: PackedVector3Array, count: int, width: float, color: Color) -> void:
	for index in range(1, count):
		_add_stroke(line[index - 1], line[index], width, color)


func _add_stroke(from: Vector3, to: Vector3, width: float, color: Color) -> void:
	var side := (to - from).cross(Vector3.UP).normalized() * width / 2.0
	# Strokes overlap a little, which closes the gaps at bends.
	var overlap := (to - from).normalized() * width * 0.15
	var start := from - overlap
	var end := to + overlap
	_add_triangle(start - side, start + side, end + side, color)
	_add_triangle(start - side, end + side, end - side, color)


func _add_tile(centre: Vector3, corners: PackedVector3Array, size: float, color: Color) -> void:
	for index in range(2, corners.size()):
		_add_triangle(centre + corners[0] * size, centre + corners[index - 1] * size, centre + corners[index] * size, color)


func _add_triangle(a: Vector3, b: Vector3, c: Vector3, color: Color) -> void:
	_points.append_array([a, b, c])
	_colors.append_array([color, color, color])


func _centre(cell: Vector2i, height: float) -> Vector3:
	var flat := _grid.position_of(cell - origin)
	return Vector3(flat.x, height, flat.y)


# The set of those cells that the fog of war does not hide.
func _known(cells: Array) -> Dictionary[Vector2i, bool]:
	var known: Dictionary[Vector2i, bool] = {}
	for cell: Vector2i in cells:
		if _fog_player < 0 or _now.get_visibility(_fog_player, cell) != EcotoneWorld.Visibility.UNSEEN:
			known[cell] = true
	return known


# A cell's corners, from its centre.
static func _corners(grid: EcotoneGrid) -> PackedVector3Array:
	var corners := PackedVector3Array()
	for corner in grid.get_corners(Vector2i.ZERO):
		var offset := corner - grid.position_of(Vector2i.ZERO)
		corners.append(Vector3(offset.x, 0.0, offset.y))
	return corners
