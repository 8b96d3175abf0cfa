@tool
extends RefCounted
## Turns the library's built-in scatter shapes into meshes with materials.

const SHADER := preload("shaders/scatter.gdshader")
const STONE_SHADER := preload("shaders/stone.gdshader")
## How far the wind bends each shape that has leaves.
const SWAY: Dictionary[String, float] = {"tree": 0.02, "conifer": 0.012, "palm": 0.035, "bush": 0.05}
## The far version of a mesh is drawn once this length, in cells, is smaller than a pixel.
const DETAIL := 0.05


static func make(shape: String, color: Color) -> ArrayMesh:
	var parts := EcotoneLook.make_scatter_mesh(shape, color)
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = parts["positions"]
	arrays[Mesh.ARRAY_NORMAL] = parts["normals"]
	arrays[Mesh.ARRAY_COLOR] = parts["colors"]
	arrays[Mesh.ARRAY_INDEX] = parts["indices"]
	var levels := {} if parts["far_indices"] == parts["indices"] else {DETAIL: parts["far_indices"]}
	var material := ShaderMaterial.new()
	material.shader = STONE_SHADER if shape in ["rock", "mountain"] else SHADER
	material.set_shader_parameter(&"sway", SWAY.get(shape, 0.0))
	material.set_shader_parameter(&"leafiness", 1.0 if SWAY.has(shape) else 0.0)
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [], levels)
	mesh.surface_set_material(0, material)
	return mesh
