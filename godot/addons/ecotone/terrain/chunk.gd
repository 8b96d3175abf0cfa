@tool
extends RefCounted
## What the rendering and physics servers hold for one chunk of terrain. Call [method release].

## As [code]SceneUpdateKind[/code] in the C++ library.
enum Kind { TEXTURE, GROUND, WATER, SCATTER, COLLIDER, REMOVE_COLLIDERS, REMOVE_CHUNK, STRUCTURES, CELL_MODELS }

const Looks := preload("looks.gd")
const Models := preload("models.gd")
const FLOATS_PER_ITEM := 20
const MOVES_FORMAT := (
	Mesh.ARRAY_CUSTOM_RGB_FLOAT << Mesh.ARRAY_FORMAT_CUSTOM0_SHIFT
	| Mesh.ARRAY_CUSTOM_RGB_FLOAT << Mesh.ARRAY_FORMAT_CUSTOM1_SHIFT
)


## What all chunks of a terrain share.
class Shared:
	var looks: Looks
	var scatters: Array[Models.Choice] = []
	var cell_models: Array[Models.Choice] = []
	var owner_id := 0
	var cell_size := 1.0
	var scenario := RID()
	var space := RID()
	var visible := true
	var cast_shadows := true
	var show_ground := true
	var layers := 1
	var scatter_layers := 1
	var collision_layer := 1

	## Returns whether anything has changed.
	func follow(terrain: EcotoneTerrain3D) -> bool:
		var before := _settings()
		scenario = terrain.get_world_3d().scenario
		space = terrain.get_world_3d().space
		visible = terrain.is_visible_in_tree()
		cast_shadows = terrain.cast_shadows
		show_ground = terrain.show_ground
		layers = terrain.layers
		scatter_layers = terrain.scatter_layers if terrain.scatter_layers != 0 else layers
		collision_layer = terrain.collision_layer
		return before != _settings()

	func choice_of(key: Vector3i) -> Models.Choice:
		return (scatters if key.x == Kind.SCATTER else cell_models)[key.y]

	func _settings() -> Array:
		return [scenario, space, visible, cast_shadows, show_ground, layers, scatter_layers, collision_layer]


var _shared: Shared
var _cell: Vector2i
var _transform := Transform3D.IDENTITY
var _ground: ShaderMaterial
var _water: ShaderMaterial
var _texture: ImageTexture
var _texture_contents := []
# By the kind of update, its index, and the variant.
var _instances: Dictionary[Vector3i, RID] = {}
# A mesh or a multimesh for each instance.
var _bases: Dictionary[Vector3i, RID] = {}
# For each multimesh: the box around its items' positions, and the scale of the largest.
var _bounds: Dictionary[Vector3i, AABB] = {}
var _max_scales: Dictionary[Vector3i, float] = {}
var _body := RID()
# The index of each collider, in the order of the body's shapes.
var _collider_indices: Array[int] = []
var _shapes: Array[RID] = []


func _init(shared: Shared, cell: Vector2i) -> void:
	_shared = shared
	_cell = cell


func release() -> void:
	for key: Vector3i in _instances.keys():
		_erase(key)
	release_colliders()
	_shared.looks.forget(_ground)
	_shared.looks.forget(_water)


func place(transform: Transform3D) -> void:
	_transform = transform
	var scaled := _scaled()
	for instance: RID in _instances.values():
		RenderingServer.instance_set_transform(instance, scaled)
	flush_colliders()


## Godot Physics takes up new shapes at its next step, or when their body is placed.
func flush_colliders() -> void:
	if _body.is_valid():
		PhysicsServer3D.body_set_state(_body, PhysicsServer3D.BODY_STATE_TRANSFORM, _transform)


func configure() -> void:
	for key in _instances:
		_configure_instance(key)
	if _body.is_valid():
		PhysicsServer3D.body_set_collision_layer(_body, _shared.collision_layer)
		PhysicsServer3D.body_set_space(_body, _shared.space)


func set_texture(update: Dictionary, now: float) -> void:
	var rgba: PackedByteArray = update["rgba"]
	var size: Vector2i = update["size"]
	if _ground == null:
		_ground = _shared.looks.make_material(_cell, false)
	var image := Image.create_from_data(size.x, size.y, false, Image.FORMAT_RGBA8, rgba)
	if _texture != null and _texture.get_height() == size.y:
		_texture.update(image)
	else:
		_texture = ImageTexture.create_from_image(image)
		_ground.set_shader_parameter(&"ecotone_piece", _texture)
		if _water != null:
			_water.set_shader_parameter(&"ecotone_piece", _texture)
	var contents := [size, update["material_bits"], update["has_edges"]]
	if contents != _texture_contents:
		_texture_contents = contents
		Looks.describe_texture(_ground, update)
	if update["fades"]:
		_ground.set_shader_parameter(&"ecotone_changed_at", fmod(now, Looks.CLOCK_PERIOD))


func set_mesh(update: Dictionary) -> void:
	var kind: Kind = update["kind"]
	var key := Vector3i(kind, 0, 0)
	var positions: PackedVector3Array = update["positions"]
	_erase(key)
	if positions.is_empty():
		return
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = positions
	arrays[Mesh.ARRAY_NORMAL] = update.get("normals")
	arrays[Mesh.ARRAY_COLOR] = update.get("colors")
	arrays[Mesh.ARRAY_TEX_UV] = update.get("uvs")
	arrays[Mesh.ARRAY_TEX_UV2] = update.get("peaks")
	arrays[Mesh.ARRAY_INDEX] = update["indices"]
	if kind == Kind.WATER and _water == null:
		_water = _shared.looks.make_material(_cell, true)
		_water.set_shader_parameter(&"ecotone_piece", _texture)
	var mesh := RenderingServer.mesh_create()
	var moves := update.has("first_moves")
	if kind == Kind.WATER:
		_water.set_shader_parameter(&"ecotone_water_moves", moves)
	if moves:
		var bounds: AABB = update["bounds"]
		arrays[Mesh.ARRAY_CUSTOM0] = update["first_moves"]
		arrays[Mesh.ARRAY_CUSTOM1] = update["second_moves"]
		RenderingServer.mesh_set_custom_aabb(mesh, bounds)
	var format := (MOVES_FORMAT if moves else 0) as RenderingServer.ArrayFormat
	RenderingServer.mesh_add_surface_from_arrays(mesh, RenderingServer.PRIMITIVE_TRIANGLES, arrays, [], {}, format)
	var material := _shared.looks.structure_material
	if kind != Kind.STRUCTURES:
		material = _water if kind == Kind.WATER else _ground
	RenderingServer.mesh_surface_set_material(mesh, 0, material.get_rid())
	_show(key, mesh)


## For scatter and cell models.
func set_items(update: Dictionary) -> void:
	var kind: Kind = update["kind"]
	var index: int = update["index"]
	var key := Vector3i(kind, index, 0)
	var items: PackedFloat32Array = update["instances"]
	var counts: PackedInt32Array = update["variant_counts"]
	if items.is_empty():
		for variant in _shared.choice_of(key).meshes.size():
			_erase(Vector3i(kind, index, variant))
	elif counts.is_empty():
		_set_multimesh(key, items, update)
	var first := 0
	for count in counts:
		var end := first + count * FLOATS_PER_ITEM
		_set_multimesh(key, items.slice(first, end), update)
		first = end
		key.z += 1


## Takes the meshes that are shared now.
func update_models() -> void:
	for key in _bounds:
		_set_model(key, _bases[key])


func set_collider(update: Dictionary) -> void:
	var index: int = update["index"]
	var faces: PackedVector3Array = update["faces"]
	if not _body.is_valid():
		_body = PhysicsServer3D.body_create()
		PhysicsServer3D.body_set_mode(_body, PhysicsServer3D.BODY_MODE_STATIC)
		PhysicsServer3D.body_attach_object_instance_id(_body, _shared.owner_id)
		PhysicsServer3D.body_set_collision_mask(_body, 0)
		place(_transform)
		configure()
	if _shared.cell_size != 1.0:
		faces = Transform3D.IDENTITY.scaled(Vector3.ONE * _shared.cell_size) * faces
	var known := _collider_indices.find(index)
	if faces.is_empty():
		if known >= 0:
			PhysicsServer3D.body_remove_shape(_body, known)
			PhysicsServer3D.free_rid(_shapes[known])
			_shapes.remove_at(known)
			_collider_indices.remove_at(known)
		return
	var shape := _shapes[known] if known >= 0 else PhysicsServer3D.concave_polygon_shape_create()
	PhysicsServer3D.shape_set_data(shape, {"faces": faces, "backface_collision": false})
	if known < 0:
		PhysicsServer3D.body_add_shape(_body, shape)
		_collider_indices.append(index)
		_shapes.append(shape)


func release_colliders() -> void:
	if _body.is_valid():
		PhysicsServer3D.free_rid(_body)
	for shape in _shapes:
		PhysicsServer3D.free_rid(shape)
	_body = RID()
	_shapes.clear()
	_collider_indices.clear()


func _set_multimesh(key: Vector3i, items: PackedFloat32Array, update: Dictionary) -> void:
	if items.is_empty():
		_erase(key)
		return
	_bounds[key] = update["bounds"]
	_max_scales[key] = update["max_scale"]
	@warning_ignore("integer_division")
	var count := items.size() / FLOATS_PER_ITEM
	var fresh := not _bases.has(key)
	var multimesh := RenderingServer.multimesh_create() if fresh else _bases[key]
	var format := RenderingServer.MULTIMESH_TRANSFORM_3D
	RenderingServer.multimesh_allocate_data(multimesh, count, format, true, true)
	_set_model(key, multimesh)
	RenderingServer.multimesh_set_buffer(multimesh, items)
	if fresh:
		_show(key, multimesh)


func _set_model(key: Vector3i, multimesh: RID) -> void:
	var mesh := _shared.choice_of(key).meshes[key.z]
	var box := mesh.get_aabb()
	var reach := box.position.abs().max(box.end.abs()).length() * _max_scales[key]
	RenderingServer.multimesh_set_custom_aabb(multimesh, _bounds[key].grow(reach))
	RenderingServer.multimesh_set_mesh(multimesh, mesh.get_rid())


func _show(key: Vector3i, base: RID) -> void:
	_bases[key] = base
	_instances[key] = RenderingServer.instance_create()
	RenderingServer.instance_set_base(_instances[key], base)
	RenderingServer.instance_set_transform(_instances[key], _scaled())
	_configure_instance(key)


func _configure_instance(key: Vector3i) -> void:
	var instance := _instances[key]
	var shadows := RenderingServer.SHADOW_CASTING_SETTING_OFF
	if _shared.cast_shadows and key.x != Kind.WATER:
		shadows = RenderingServer.SHADOW_CASTING_SETTING_ON
	RenderingServer.instance_set_scenario(instance, _shared.scenario)
	var is_ground := key.x == Kind.GROUND or key.x == Kind.WATER
	var stands := key.x == Kind.SCATTER or key.x == Kind.STRUCTURES
	RenderingServer.instance_set_visible(instance, _shared.visible and (_shared.show_ground or not is_ground))
	RenderingServer.instance_set_layer_mask(instance, _shared.scatter_layers if stands else _shared.layers)
	RenderingServer.instance_geometry_set_cast_shadows_setting(instance, shadows)


func _erase(key: Vector3i) -> void:
	if _instances.has(key):
		RenderingServer.free_rid(_instances[key])
		RenderingServer.free_rid(_bases[key])
		_instances.erase(key)
		_bases.erase(key)
		_bounds.erase(key)


func _scaled() -> Transform3D:
	return _transform.scaled_local(Vector3.ONE * _shared.cell_size)
