@tool
extends RefCounted
## Merges a user's model into one mesh that a [MultiMesh] can draw, and that fog can dim.

# Surfaces with one material become one, which saves draw calls.
var _surfaces: Dictionary[Material, SurfaceTool] = {}
var _plain := StandardMaterial3D.new()


## Takes a [Mesh] or a [PackedScene]. The result has no surface if the model has no visible triangle.
func merge(model: Resource) -> ArrayMesh:
	if model is PackedScene:
		var root := (model as PackedScene).instantiate()
		if root != null:
			_add_node(root, Transform3D.IDENTITY)
			root.free()
	else:
		var mesh: Mesh = model
		for surface in mesh.get_surface_count():
			_add_surface(mesh, surface, mesh.surface_get_material(surface), Transform3D.IDENTITY)
	var merged := ArrayMesh.new()
	for material in _surfaces:
		var arrays := _surfaces[material].commit_to_arrays()
		var standard := material as BaseMaterial3D
		var tinted := material
		if standard != null and not standard.vertex_color_use_as_albedo:
			# An instance's tint reaches a material only as its vertex colour.
			arrays[Mesh.ARRAY_COLOR] = null
			standard = standard.duplicate()
			standard.vertex_color_use_as_albedo = true
			standard.vertex_color_is_srgb = true
			tinted = standard
		merged.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
		merged.surface_set_material(merged.get_surface_count() - 1, tinted)
	return merged


func _add_node(node: Node, transform: Transform3D) -> void:
	var spatial := node as Node3D
	if spatial != null:
		if not spatial.visible:
			return
		transform *= spatial.transform
	var instance := node as MeshInstance3D
	if instance != null and instance.mesh != null:
		for surface in instance.mesh.get_surface_count():
			_add_surface(instance.mesh, surface, instance.get_active_material(surface), transform)
	for child in node.get_children():
		_add_node(child, transform)


func _add_surface(mesh: Mesh, surface: int, material: Material, transform: Transform3D) -> void:
	var stored := mesh as ArrayMesh
	if stored != null and stored.surface_get_primitive_type(surface) != Mesh.PRIMITIVE_TRIANGLES:
		return
	var key := material if material != null else _plain
	if key not in _surfaces:
		_surfaces[key] = SurfaceTool.new()
	var moved := ArrayMesh.new()
	moved.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, _moved(mesh.surface_get_arrays(surface), transform))
	_surfaces[key].append_from(moved, 0, Transform3D.IDENTITY)


# SurfaceTool can move a surface too, but bends its normals under uneven scales, leaves a mirrored one
# inside out, and drops one without indices that follows one with them.
static func _moved(source: Array, transform: Transform3D) -> Array:
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	for kept: int in [Mesh.ARRAY_COLOR, Mesh.ARRAY_TEX_UV, Mesh.ARRAY_TEX_UV2]:
		arrays[kept] = source[kept]
	var positions: PackedVector3Array = source[Mesh.ARRAY_VERTEX]
	arrays[Mesh.ARRAY_VERTEX] = transform * positions
	var mirrored := transform.basis.determinant() < 0.0
	if source[Mesh.ARRAY_NORMAL] != null:
		var normals: PackedVector3Array = source[Mesh.ARRAY_NORMAL]
		normals = Transform3D(transform.basis.inverse().transposed(), Vector3.ZERO) * normals
		for index in normals.size():
			normals[index] = normals[index].normalized()
		arrays[Mesh.ARRAY_NORMAL] = normals
	if source[Mesh.ARRAY_TANGENT] != null:
		var original: PackedFloat32Array = source[Mesh.ARRAY_TANGENT]
		var tangents := PackedFloat32Array()
		for first in range(0, original.size(), 4):
			var way := (transform.basis * Vector3(original[first], original[first + 1], original[first + 2])).normalized()
			tangents.append_array([way.x, way.y, way.z, original[first + 3] * (-1.0 if mirrored else 1.0)])
		arrays[Mesh.ARRAY_TANGENT] = tangents
	var indices := PackedInt32Array(range(positions.size()))
	if source[Mesh.ARRAY_INDEX] != null:
		var listed: PackedInt32Array = source[Mesh.ARRAY_INDEX]
		indices = listed.duplicate()
	if mirrored:
		indices.reverse()
	arrays[Mesh.ARRAY_INDEX] = indices
	return arrays
