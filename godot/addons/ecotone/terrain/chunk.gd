@tool
extends RefCounted
## What the rendering and physics servers hold for one chunk of terrain. Call [method release].

## As [code]SceneUpdateKind[/code] in the C++ library.
enum Kind { TEXTURE, GROUND, WATER, SCATTER, COLLIDER, REMOVE_COLLIDERS, REMOVE_CHUNK }

const Looks := preload("looks.gd")
const FLOATS_PER_ITEM := 20
const MOVES_FORMAT := (
	Mesh.ARRAY_CUSTOM_RGB_FLOAT << Mesh.ARRAY_FORMAT_CUSTOM0_SHIFT
	| Mesh.ARRAY_CUSTOM_RGB_FLOAT << Mesh.ARRAY_FORMAT_CUSTOM1_SHIFT
)
# Instances are keyed by the index of their scatter, or by one of these.
const GROUND := -2
const WATER := -1


## What all chunks of a terrain share.
class Shared:
	var looks: Looks
	var scatter_meshes: Array[Mesh] = []
	var owner_id := 0
	var cell_size := 1.0
	var scenario := RID()
	var space := RID()
	var visible := true
	var cast_shadows := true
	var layers := 1
	var collision_layer := 1

	## Returns whether anything has changed.
	func follow(terrain: EcotoneTerrain3D) -> bool:
		var before := _settings()
		scenario = terrain.get_world_3d().scenario
		space = terrain.get_world_3d().space
		visible = terrain.is_visible_in_tree()
		cast_shadows = terrain.cast_shadows
		layers = terrain.layers
		collision_layer = terrain.collision_layer
		return before != _settings()

	func _settings() -> Array:
		return [scenario, space, visible, cast_shadows, layers, collision_layer]


var _shared: Shared
var _cell: Vector2i
var _transform := Transform3D.IDENTITY
var _ground: ShaderMaterial
var _water: ShaderMaterial
var _texture: ImageTexture
var _texture_contents := []
var _instances: Dictionary[int, RID] = {}
# A mesh or a multimesh for each instance.
var _bases: Dictionary[int, RID] = {}
# By scatter: the box around its items' positions, and the scale of the largest.
var _bounds: Dictionary[int, AABB] = {}
var _max_scales: Dictionary[int, float] = {}
var _body := RID()
# The index of each collider, in the order of the body's shapes.
var _collider_indices: Array[int] = []
var _shapes: Array[RID] = []


func _init(shared: Shared, cell: Vector2i) -> void:
	_shared = shared
	_cell = cell


func release() -> void:
	for key: int in _instances.keys():
		_erase(key)
	release_colliders()
	_shared.looks.forget(_ground)
	_shared.looks.forget(_water)


func place(transform: Transform3D) -> void:
	_transform = transform
	var scaled := _scaled()
	for instance: RID in _instances.values():
		RenderingServer.instance_set_transform(instance, scaled)
	if _body.is_valid():
		PhysicsServer3D.body_set_state(_body, PhysicsServer3D.BODY_STATE_TRANSFORM, transform)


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
	var key := GROUND if update["kind"] == Kind.GROUND else WATER
	var positions: PackedVector3Array = update["positions"]
	_erase(key)
	if positions.is_empty():
		return
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = positions
	arrays[Mesh.ARRAY_NORMAL] = update.get("normals")
	arrays[Mesh.ARRAY_TEX_UV] = update.get("uvs")
	arrays[Mesh.ARRAY_TEX_UV2] = update.get("peaks")
	arrays[Mesh.ARRAY_INDEX] = update["indices"]
	if key == WATER and _water == null:
		_water = _shared.looks.make_material(_cell, true)
		_water.set_shader_parameter(&"ecotone_piece", _texture)
	var mesh := RenderingServer.mesh_create()
	var moves := update.has("first_moves")
	if key == WATER:
		_water.set_shader_parameter(&"ecotone_water_moves", moves)
	if moves:
		var bounds: AABB = update["bounds"]
		arrays[Mesh.ARRAY_CUSTOM0] = update["first_moves"]
		arrays[Mesh.ARRAY_CUSTOM1] = update["second_moves"]
		RenderingServer.mesh_set_custom_aabb(mesh, bounds)
	var format := (MOVES_FORMAT if moves else 0) as RenderingServer.ArrayFormat
	RenderingServer.mesh_add_surface_from_arrays(mesh, RenderingServer.PRIMITIVE_TRIANGLES, arrays, [], {}, format)
	RenderingServer.mesh_surface_set_material(mesh, 0, (_water if key == WATER else _ground).get_rid())
	_show(key, mesh)


func set_scatter(update: Dictionary) -> void:
	var index: int = update["index"]
	var items: PackedFloat32Array = update["instances"]
	if items.is_empty():
		_erase(index)
		return
	_bounds[index] = update["bounds"]
	_max_scales[index] = update["max_scale"]
	@warning_ignore("integer_division")
	var count := items.size() / FLOATS_PER_ITEM
	var fresh := not _bases.has(index)
	var multimesh := RenderingServer.multimesh_create() if fresh else _bases[index]
	var format := RenderingServer.MULTIMESH_TRANSFORM_3D
	RenderingServer.multimesh_allocate_data(multimesh, count, format, true, true)
	_set_scatter_mesh(index, multimesh, _shared.scatter_meshes[index])
	RenderingServer.multimesh_set_buffer(multimesh, items)
	if fresh:
		_show(index, multimesh)


func set_scatter_meshes(meshes: Array[Mesh]) -> void:
	for index in meshes.size():
		if _bases.has(index):
			_set_scatter_mesh(index, _bases[index], meshes[index])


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


func _set_scatter_mesh(index: int, multimesh: RID, mesh: Mesh) -> void:
	var box := mesh.get_aabb()
	var reach := box.position.abs().max(box.end.abs()).length() * _max_scales[index]
	RenderingServer.multimesh_set_custom_aabb(multimesh, _bounds[index].grow(reach))
	RenderingServer.multimesh_set_mesh(multimesh, mesh.get_rid())


func _show(key: int, base: RID) -> void:
	_bases[key] = base
	_instances[key] = RenderingServer.instance_create()
	RenderingServer.instance_set_base(_instances[key], base)
	RenderingServer.instance_set_transform(_instances[key], _scaled())
	_configure_instance(key)


func _configure_instance(key: int) -> void:
	var instance := _instances[key]
	var shadows := RenderingServer.SHADOW_CASTING_SETTING_OFF
	if _shared.cast_shadows and key != WATER:
		shadows = RenderingServer.SHADOW_CASTING_SETTING_ON
	RenderingServer.instance_set_scenario(instance, _shared.scenario)
	RenderingServer.instance_set_visible(instance, _shared.visible)
	RenderingServer.instance_set_layer_mask(instance, _shared.layers)
	RenderingServer.instance_geometry_set_cast_shadows_setting(instance, shadows)


func _erase(key: int) -> void:
	if _instances.has(key):
		RenderingServer.free_rid(_instances[key])
		RenderingServer.free_rid(_bases[key])
		_instances.erase(key)
		_bases.erase(key)


func _scaled() -> Transform3D:
	return _transform.scaled_local(Vector3.ONE * _shared.cell_size)
