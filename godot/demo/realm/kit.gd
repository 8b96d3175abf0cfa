extends RefCounted
## Joins coloured primitives into one faceted mesh. A part's position is the centre of its base.

## Moves the next parts.
var frame := Transform3D.IDENTITY
## The next parts shine by themselves.
var glowing := false

var _surfaces: Dictionary[bool, SurfaceTool] = {}


func block(foot: Vector3, size: Vector3, color: Color) -> void:
	var box := BoxMesh.new()
	box.size = size
	_add(box, foot + Vector3.UP * size.y / 2.0, color)


## A roof whose ridge runs along z.
func gable(foot: Vector3, size: Vector3, color: Color) -> void:
	var prism := PrismMesh.new()
	prism.size = size
	_add(prism, foot + Vector3.UP * size.y / 2.0, color)


## A column that tapers from one radius to another; to 0 for a cone.
func drum(foot: Vector3, low: float, high: float, height: float, color: Color, sides := 10) -> void:
	var cylinder := CylinderMesh.new()
	cylinder.bottom_radius = low
	cylinder.top_radius = high
	cylinder.height = height
	cylinder.radial_segments = sides
	cylinder.rings = 0
	_add(cylinder, foot + Vector3.UP * height / 2.0, color)


func ball(foot: Vector3, radius: float, color: Color) -> void:
	var sphere := SphereMesh.new()
	sphere.radius = radius
	sphere.height = radius * 2.0
	sphere.radial_segments = 8
	sphere.rings = 4
	_add(sphere, foot + Vector3.UP * radius, color)


## Calls [param part] that many times, turning the frame about the y axis. It is given the count so far.
func around(count: int, part: Callable, centre := Vector3.ZERO, phase := 0.0) -> void:
	var outer := frame
	for index in count:
		frame = outer * Transform3D(Basis(Vector3.UP, TAU * (index + phase) / count), centre)
		part.call(index)
	frame = outer


## Moves the frame, and leans it towards z.
func lean(foot: Vector3, angle: float) -> void:
	frame *= Transform3D(Basis(Vector3.RIGHT, angle), foot)


func finish() -> ArrayMesh:
	var mesh := ArrayMesh.new()
	for glows in _surfaces:
		var material := StandardMaterial3D.new()
		material.vertex_color_use_as_albedo = true
		material.vertex_color_is_srgb = true
		material.metallic_specular = 0.1
		if glows:
			material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
		_surfaces[glows].set_material(material)
		_surfaces[glows].commit(mesh)
	return mesh


func _add(primitive: PrimitiveMesh, middle: Vector3, color: Color) -> void:
	if glowing not in _surfaces:
		_surfaces[glowing] = SurfaceTool.new()
		_surfaces[glowing].begin(Mesh.PRIMITIVE_TRIANGLES)
	var surface := _surfaces[glowing]
	var corners := frame.translated_local(middle) * primitive.get_faces()
	for first in range(0, corners.size(), 3):
		var normal := Plane(corners[first], corners[first + 1], corners[first + 2]).normal
		if normal == Vector3.ZERO:
			continue
		surface.set_normal(normal)
		for corner in corners.slice(first, first + 3):
			# Darker near the ground, to suggest ambient occlusion. Facets differ too, so they show when
			# unlit.
			var shade := 0.14 * (1.0 + normal.x) if glowing else 0.3 * smoothstep(0.45, -0.1, corner.y)
			surface.set_color(color.darkened(shade))
			surface.add_vertex(corner)
