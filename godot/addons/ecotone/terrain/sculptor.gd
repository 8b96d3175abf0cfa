@tool
extends RefCounted
## Builds a small vertex-coloured mesh, with a simpler version for the distance.

enum Shown { NEAR = 1, FAR = 2, ALWAYS = 3 }

## Which version the next parts go into.
var shown := Shown.ALWAYS
## The next parts have hard edges.
var faceted := false
## The next parts' points stray from their circles by up to this share of the radius.
var lumpiness := 0.0

var _positions := PackedVector3Array()
var _normals := PackedVector3Array()
var _colors := PackedColorArray()
var _near := PackedInt32Array()
var _far := PackedInt32Array()
var _random := RandomNumberGenerator.new()


func _init() -> void:
	_random.seed = 1


## Turns an outline of (radius, height) points, listed from the bottom up, about the y axis. Its
## colour runs from [param low] to [param high].
func lathe(outline: PackedVector2Array, sides: int, at: Transform3D, low: Color, high: Color) -> void:
	var points := PackedVector3Array()
	var normals := PackedVector3Array()
	var colors := PackedColorArray()
	var last := outline.size() - 1
	var to_normal := at.basis.inverse().transposed()
	for ring in outline.size():
		var along := outline[mini(ring + 1, last)] - outline[maxi(ring - 1, 0)]
		for side in sides:
			var outward := Vector3.RIGHT.rotated(Vector3.UP, TAU * (side + 0.5) / sides)
			var stray := _random.randf_range(-lumpiness, lumpiness)
			var lift := _random.randf_range(-lumpiness, lumpiness) * outline[ring].x * 0.6
			var point := outward * outline[ring].x * (1.0 + stray)
			points.append(at * (point + Vector3.UP * (outline[ring].y + lift)))
			var normal := outward * along.y - Vector3.UP * along.x
			normals.append((to_normal * normal).normalized())
			colors.append(low.lerp(high, clampf(float(ring) / last + stray * 0.8, 0.0, 1.0)))
	_add(points, normals, colors, _join_rings(last + 1, sides, outline[0].x == 0.0, outline[last].x == 0.0))


## A faceted hill. [param shape] gives the point at an angle, and at a distance from the top that
## runs from 0 to 1.2.
func mound(shape: Callable, rings: int, sides: int, low: Color, high: Color) -> void:
	var points := PackedVector3Array()
	var colors := PackedColorArray()
	for ring in rings:
		var out := 1.2 if ring == 0 else 1.0 - (ring - 1.0) / (rings - 2.0)
		for side in sides:
			var point: Vector3 = shape.call(-TAU * side / sides, out)
			points.append(point)
			colors.append(high.lerp(low, minf(out, 1.0)))
	_add(points, points, colors, _join_rings(rings, sides, false, true))


## A ball, squashed or moved by [param at].
func blob(rings: int, sides: int, at: Transform3D, low: Color, high: Color) -> void:
	var outline := PackedVector2Array([Vector2(0.0, -1.0)])
	for ring in rings:
		outline.append(Vector2.from_angle(PI * ((ring + 1.0) / (rings + 1.0) - 0.5)))
	outline.append(Vector2(0.0, 1.0))
	lathe(outline, sides, at, low, high)


## A tapering stick.
func limb(from: Vector3, to: Vector3, thick: float, thin: float, color: Color, sides: int = 4) -> void:
	var turn := Basis(Quaternion(Vector3.UP, (to - from).normalized()))
	var outline := PackedVector2Array([Vector2(thick, 0.0), Vector2(thin, from.distance_to(to))])
	lathe(outline, sides, Transform3D(turn, from), color.darkened(0.12), color)


## A flat convex polygon that is seen from both sides.
func sheet(points: PackedVector3Array, color: Color) -> void:
	var corners := PackedInt32Array()
	for index in range(2, points.size()):
		corners.append_array([0, index - 1, index, 0, index, index - 1])
	var colors := PackedColorArray()
	colors.resize(points.size())
	colors.fill(color)
	var was_faceted := faceted
	faceted = true
	_add(points, points, colors, corners)
	faceted = was_faceted


## The far version is drawn once [param detail] is smaller than a pixel.
func finish(material: Material, detail: float) -> ArrayMesh:
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = _positions
	arrays[Mesh.ARRAY_NORMAL] = _normals
	arrays[Mesh.ARRAY_COLOR] = _colors
	arrays[Mesh.ARRAY_INDEX] = _near
	var mesh := ArrayMesh.new()
	var levels := {detail: _far} if _far.size() < _near.size() else {}
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [], levels)
	mesh.surface_set_material(0, material)
	return mesh


static func _join_rings(rings: int, sides: int, pointed_foot: bool, pointed_top: bool) -> PackedInt32Array:
	var corners := PackedInt32Array()
	for ring in rings - 1:
		for side in sides:
			var a := ring * sides + side
			var b := ring * sides + (side + 1) % sides
			if ring > 0 or not pointed_foot:
				corners.append_array([a, a + sides, b])
			if ring < rings - 2 or not pointed_top:
				corners.append_array([b, a + sides, b + sides])
	return corners


func _add(
	points: PackedVector3Array,
	normals: PackedVector3Array,
	colors: PackedColorArray,
	corners: PackedInt32Array
) -> void:
	var first := _positions.size()
	if not faceted:
		_positions.append_array(points)
		_normals.append_array(normals)
		_colors.append_array(colors)
	for index in corners.size():
		if faceted:
			var face := index - index % 3
			var plane := Plane(points[corners[face]], points[corners[face + 1]], points[corners[face + 2]])
			_positions.append(points[corners[index]])
			_normals.append(plane.normal)
			_colors.append(colors[corners[index]])
		var vertex := first + (index if faceted else corners[index])
		if shown & Shown.NEAR:
			_near.append(vertex)
		if shown & Shown.FAR:
			_far.append(vertex)
