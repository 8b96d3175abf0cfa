extends RefCounted
## The library's mesh of smooth ground on pointy hexes, made in GDScript through SurfaceTool. It
## leaves out cliffs, and takes the normals at the mesh's border from one side only.

const THIRD := 43.0 / 128.0
const ROW := 0.8660254
const MARGIN := 1

var _side: int
var _heights: PackedFloat32Array
var _slopes := PackedVector2Array()
var _nodes := PackedVector3Array()


## [param corner] is on an even row.
func make(world: EcotoneWorld, corner: Vector2i, side: int) -> Array:
	_side = side
	_heights = world.read_heights(Rect2i(corner, Vector2i.ONE * (side + 1)).grow(MARGIN))
	_slopes.clear()
	_nodes.resize((side * 3 + 1) * (side * 3 + 1))
	for y in side + 1:
		for x in side + 1:
			_lay_centre(x, y)
	for y in side + 1:
		for x in side + 1:
			if x < side:
				_lay_edge(Vector2i(x, y), Vector2i(x + 1, y))
			if y < side:
				_lay_edge(Vector2i(x, y), Vector2i(x, y + 1))
	for y in side:
		var flip := y & 1
		for x in side:
			var upper := Vector2i(x + 1 - flip, y)
			var lower := Vector2i(x + flip, y + 1)
			_lay_edge(upper, lower)
			_lay_junction(Vector2i(x + flip, y), upper, lower)
			_lay_junction(Vector2i(x + 1 - flip, y + 1), upper, lower)
	return _commit()


func _commit() -> Array:
	var tool := SurfaceTool.new()
	var stride := _side * 3 + 1
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	for node in _nodes:
		tool.add_vertex(node)
	for j in stride - 1:
		var falling := j % 6 >= 3
		for i in stride - 1:
			var a := j * stride + i
			var c := a + stride
			tool.add_index(a)
			tool.add_index(c + 1 if falling else a + 1)
			tool.add_index(c)
			tool.add_index(a + 1)
			tool.add_index(c + 1)
			tool.add_index(a if falling else c)
	tool.generate_normals()
	return tool.commit_to_arrays()


func _height(x: int, y: int) -> float:
	return _heights[(y + MARGIN) * (_side + 1 + 2 * MARGIN) + x + MARGIN]


func _index(node: Vector2i) -> int:
	return node.y * (_side * 3 + 1) + node.x


func _lay_centre(x: int, y: int) -> void:
	var right := x + (y & 1)
	var along := _height(x + 1, y) - _height(x - 1, y)
	var falling := _height(right, y + 1) - _height(right - 1, y - 1)
	var rising := _height(right, y - 1) - _height(right - 1, y + 1)
	_slopes.append(Vector2((along + (falling + rising) / 2.0) / 3.0, (falling - rising) / 4.0 / ROW))
	_nodes[_index(Vector2i(x, y) * 3)] = Vector3(x + 0.5 * (y & 1), _height(x, y), y * ROW)


func _lay_edge(a: Vector2i, b: Vector2i) -> void:
	var from := _nodes[_index(a * 3)]
	var to := _nodes[_index(b * 3)]
	var way := Vector2(to.x - from.x, to.z - from.z)
	var leaving := from.y + _slopes[a.y * (_side + 1) + a.x].dot(way) / 3.0
	var arriving := to.y - _slopes[b.y * (_side + 1) + b.x].dot(way) / 3.0
	var low := minf(from.y, to.y)
	var high := maxf(from.y, to.y)
	var first := from.lerp(to, THIRD)
	var second := to.lerp(from, THIRD)
	first.y = clampf(bezier_interpolate(from.y, leaving, arriving, to.y, THIRD), low, high)
	second.y = clampf(bezier_interpolate(to.y, arriving, leaving, from.y, THIRD), low, high)
	_nodes[_index(a * 2 + b)] = first
	_nodes[_index(b * 2 + a)] = second


func _lay_junction(a: Vector2i, b: Vector2i, c: Vector2i) -> void:
	var p := _nodes[_index(a * 3)]
	var q := _nodes[_index(b * 3)]
	var r := _nodes[_index(c * 3)]
	var ring := 0.0
	for node: Vector2i in [a * 2 + b, b * 2 + a, b * 2 + c, c * 2 + b, c * 2 + a, a * 2 + c]:
		ring += _nodes[_index(node)].y
	var junction := p + (q + r - p * 2.0) * THIRD
	var height := junction.y + ring / 4.0 - (p.y + q.y + r.y) / 2.0
	junction.y = clampf(height, minf(p.y, minf(q.y, r.y)), maxf(p.y, maxf(q.y, r.y)))
	_nodes[_index(a + b + c)] = junction
