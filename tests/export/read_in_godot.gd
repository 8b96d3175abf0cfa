extends SceneTree
# Writes what the engine makes of map.glb and map.exr to seen.json.


func _init():
	var scene = load("res://map.glb").instantiate()
	var ground = scene.find_children("Ground 0*", "MeshInstance3D")[0].mesh
	var arrays = ground.surface_get_arrays(0)
	var image = Image.load_from_file(ProjectSettings.globalize_path("res://map.exr"))
	var imported = load("res://map.exr").get_image()
	var seen = {
		meshes = scene.find_children("*", "MeshInstance3D").map(func(node): return node.name),
		textured = ground.surface_get_material(0).albedo_texture != null,
		weights = Array(arrays[Mesh.ARRAY_CUSTOM0]),
		ids = Array(arrays[Mesh.ARRAY_CUSTOM1]),
		loaded = bits_of(image),
		imported = bits_of(imported),
	}
	FileAccess.open("res://seen.json", FileAccess.WRITE).store_string(JSON.stringify(seen))
	scene.free()
	quit()


func bits_of(image):
	image.convert(Image.FORMAT_RF)
	return image.get_data().hex_encode()
