extends "terrain_case.gd"
## Users' textures and models, and the built-in structures, on the screen.

const SHOW_ROUGHNESS := """
shader_type spatial;
#include "res://addons/ecotone/terrain/shaders/ground.gdshaderinc"
void vertex() { ECOTONE_GROUND_VERTEX; }
void fragment() {
	vec3 normal;
	ALBEDO = ecotone_output(vec3(ecotone_ground(normal, TIME).roughness));
}
"""
const CENTRED: Array[String] = ["scatter.boulder.centered=true", "scatter.boulder.scale=1"]
const WALL: Array[String] = ["edge.wall.look=wall", "edge.wall.color=#2020d0", "world.grid=square"]


func test_one_packed_texture_gives_occlusion_and_roughness() -> void:
	var image := Image.create_empty(8, 8, false, Image.FORMAT_RGB8)
	image.fill(Color(0.25, 0.4, 1.0))
	var packed := ImageTexture.create_from_image(image)
	_terrain.occlusion_maps["red"] = packed
	_terrain.roughness_maps["red"] = packed
	await _render()
	_check_cell(MIDDLE, RED * 0.5, "a quarter of the light", 0.03)
	var shader := Shader.new()
	shader.code = SHOW_ROUGHNESS
	_terrain.ground_shader = shader
	await _render()
	_check_cell(MIDDLE, Color(0.4, 0.4, 0.4), "roughness")
	image.fill(Color(1.0, 0.7, 0.0))
	packed.update(image)
	await _render()
	_check_cell(MIDDLE, Color(0.7, 0.7, 0.7), "edited roughness")


func test_a_scene_is_drawn_with_its_transforms_and_materials() -> void:
	_world.overrides = CENTRED + ["scatter.boulder.density=x == 8 and y == 8"]
	var root := Node3D.new()
	var arm := _add_part(root, root, GREEN, Vector3(2.0, 0.0, 0.0))
	arm.rotation.y = PI / 2.0
	_add_part(root, arm, BLUE, Vector3(2.0, 0.0, 0.0)).scale = Vector3(1.0, 1.0, -2.0)
	_add_part(root, root, WHITE, Vector3(-2.0, 0.0, 0.0)).hide()
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	_terrain.scatter_models["boulder"] = scene
	await _render()
	_check_at(Vector2(2.0, 0.0), GREEN, "a child")
	_check_at(Vector2(2.6, -2.0), BLUE, "a mirrored grandchild")
	_check_at(Vector2(-2.0, 0.0), RED, "a hidden child")


func test_variants_follow_their_weights_and_keep_their_cells() -> void:
	_world.overrides = CENTRED + ["scatter.boulder.density=1", "world.grid=square", "world.size=[32, 32]"]
	_camera.size = 32.0
	var variants := EcotoneModelVariants.of([_tile(GREEN), _tile(BLUE)], [3, 1])
	_terrain.scatter_models["boulder"] = variants
	await _render()
	var blue := _cells_in(BLUE)
	check_near(blue.size() / 900.0, 0.25, 0.05, "the rarer variant's share")
	check_equal(blue.size() + _cells_in(GREEN).size(), 900)
	variants.models[1] = _tile(WHITE)
	variants.emit_changed()
	await _render()
	check_equal(_cells_in(WHITE), blue, "another mesh")
	variants.weights = [0, 1]
	await _render()
	check_equal(_cells_in(WHITE).size(), 900, "other weights")


func test_cell_models_follow_pins_and_fog() -> void:
	_world.overrides = ["biome.bog.when=x == 7", "class.site.farm.when=false", "class.site.none.color=#000000"]
	_terrain.cell_models = {"bog": _tile(GREEN), "site/farm": _tile(WHITE)}
	await _render()
	_check_cell(Vector2i(7, 6), GREEN, "a biome")
	_check_cell(MIDDLE, RED, "no model")
	_world.queue_event({"pin": "farm", "class": "site", "at": MIDDLE})
	_world.step(0)
	await _render()
	_check_cell(MIDDLE, WHITE, "a pinned member")

	_terrain.show_ground = false
	_terrain.fog_player = 0
	for seen: Vector2i in [MIDDLE, Vector2i(7, 9)]:
		_world.set_visible_cells(0, [seen])
		_world.step(0)
	await _render()
	_check_cell(MIDDLE, WHITE * 0.55, "explored", 0.03)
	_check_cell(Vector2i(7, 9), GREEN, "visible")
	_check_cell(Vector2i(7, 6), Color.BLACK, "unseen, and without ground")


func test_ground_and_scatter_have_their_own_layers() -> void:
	_world.overrides = CENTRED + ["scatter.boulder.density=x == 8"]
	_terrain.scatter_models["boulder"] = _tile(GREEN)
	_terrain.layers = 2
	_camera.cull_mask = 2
	await _render()
	_check_cell(MIDDLE, GREEN, "scatter shares the ground's layers")
	_terrain.scatter_layers = 4
	await _render()
	_check_cell(MIDDLE, RED, "only the ground")
	_camera.cull_mask = 4
	await _render()
	_check_cell(MIDDLE, GREEN, "only scatter")
	check(_apart(_image.get_pixel(1, 1), RED) > 0.3, "no ground")


func test_a_wall_is_drawn_and_fog_hides_it() -> void:
	_world.overrides = WALL
	_camera.size = 2.0
	_world.queue_event({"lay": "wall", "around": [MIDDLE]})
	_world.step(0)
	await _render()
	for along in range(28, 68):
		for at: Vector2i in [Vector2i(along, 24), Vector2i(along, 71), Vector2i(24, along), Vector2i(71, along)]:
			check(_blueness(at) > 0.25, "wall at %s" % at)
	_check_cell(MIDDLE, RED, "inside")
	_terrain.fog_player = 0
	await _render()
	check(_blueness(Vector2i(48, 24)) < 0.1, "unseen")


func test_snow_covers_trees() -> void:
	var whites: Array[float] = []
	_camera.size = 3.0
	_terrain.show_ground = false
	for weight in 2:
		_world.overrides = [
			"scatter.boulder.shape=tree", "scatter.boulder.density=12", "scatter.boulder.scale=1.5",
			"material.white.pattern=snow", "material.white.weight=%d" % (8 * weight),
		]
		await _render()
		var white := 0
		for pixel in SIDE * SIDE:
			@warning_ignore("integer_division")
			white += int(_image.get_pixel(pixel % SIDE, pixel / SIDE).b > 0.6)
		whites.append(white / float(SIDE * SIDE))
	check(whites[0] == 0.0 and whites[1] > 0.7, "white shares in summer and winter: %s" % [whites])


func _blueness(pixel: Vector2i) -> float:
	return _image.get_pixelv(pixel).b - _image.get_pixelv(pixel).r


func _tile(color: Color) -> BoxMesh:
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	var mesh := BoxMesh.new()
	mesh.size = Vector3(0.8, 0.2, 0.8)
	mesh.material = material
	return mesh


func _add_part(root: Node, parent: Node, color: Color, at: Vector3) -> MeshInstance3D:
	var part := MeshInstance3D.new()
	part.mesh = _tile(BLACK)
	part.material_override = _tile(color).material
	part.position = at
	parent.add_child(part)
	part.owner = root
	return part


# Of the 30 by 30 cells away from the rim.
func _cells_in(color: Color) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for y in range(1, 31):
		for x in range(1, 31):
			var pixel := _camera.unproject_position(_terrain.position_of(Vector2i(x, y)))
			if _apart(_image.get_pixelv(Vector2i(pixel)), color) < 0.1:
				cells.append(Vector2i(x, y))
	return cells
