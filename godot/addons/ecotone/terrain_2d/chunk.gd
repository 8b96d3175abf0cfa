@tool
extends RefCounted
## What the rendering server holds for one chunk of a 2D terrain. Call [method release].

## From the bottom up. All chunks' ground is drawn before any chunk's sprites, which reach over seams.
enum Layer { GROUND, SHADE, STRUCTURES, SPRITES }

const Looks := preload("looks.gd")
const SIDE := 32
const FLOATS_PER_SPRITE := 16
const GROUND_FORMAT := Mesh.ARRAY_CUSTOM_RGBA_FLOAT << Mesh.ARRAY_FORMAT_CUSTOM0_SHIFT

var _looks: Looks
var _quad: Mesh
var _offset := Vector2.ZERO
# Of the first two layers, which both read the chunk's textures.
var _materials: Array[ShaderMaterial] = []
var _texture := ImageTexture.new()
var _levels := ImageTexture.new()
# By layer: its canvas item, and the mesh or multimesh that it draws.
var _items: Array[RID] = []
var _bases: Array[RID] = []
# By scatter.
var _sprites: Dictionary[int, PackedFloat32Array] = {}
var _max_scale := 0.0
var _are_sprites_stale := false


func _init(looks: Looks, quad: Mesh, layers: Array[RID], cell: Vector2i) -> void:
	_looks = looks
	_quad = quad
	for layer in layers:
		var item := RenderingServer.canvas_item_create()
		RenderingServer.canvas_item_set_parent(item, layer)
		RenderingServer.canvas_item_set_draw_index(item, cell.y >> 5)
		_items.append(item)
		_bases.append(RID())
	for layer: Layer in [Layer.GROUND, Layer.SHADE]:
		_materials.append(looks.make_material(cell, layer == Layer.SHADE))
		RenderingServer.canvas_item_set_material(_items[layer], _materials[layer].get_rid())
	RenderingServer.canvas_item_set_material(_items[Layer.SPRITES], looks.sprites.get_rid())


func release() -> void:
	for layer in _items.size():
		_show(layer, RID())
		RenderingServer.free_rid(_items[layer])
	for material in _materials:
		_looks.forget(material)


## [param offset] is in cells.
func place(offset: Vector2, light_mask: int) -> void:
	_offset = offset
	for layer in _items.size():
		RenderingServer.canvas_item_set_light_mask(_items[layer], light_mask)
		_draw(layer)


func set_texture(update: Dictionary, now: float) -> void:
	var rgba: PackedByteArray = update["rgba"]
	_upload(_texture, update, rgba, Image.FORMAT_RGBA8)
	_set_uniform(&"ecotone_piece", _texture)
	Looks.describe_texture(_materials[Layer.GROUND], update)
	if update["fades"]:
		_set_uniform(&"ecotone_changed_at", fmod(now, Looks.CLOCK_PERIOD))


func set_ground(update: Dictionary) -> void:
	var shade: Dictionary = update["shade"]
	_show(Layer.GROUND, _make_mesh(update))
	_show(Layer.SHADE, _make_mesh(shade))


func set_water(update: Dictionary) -> void:
	_set_uniform(&"ecotone_has_water", update.has("levels"))
	if update.has("levels"):
		var levels: PackedByteArray = update["levels"]
		_upload(_levels, update, levels, Image.FORMAT_RGBAF)
		_set_uniform(&"ecotone_water_moves", _levels.get_height() > _levels.get_width())
		_set_uniform(&"ecotone_levels", _levels)


func set_structures(update: Dictionary) -> void:
	_show(Layer.STRUCTURES, _make_mesh(update))


## It shows after [method merge_sprites].
func set_scatter(update: Dictionary) -> void:
	var max_scale: float = update["max_scale"]
	_sprites[update["index"]] = update["sprites"]
	_max_scale = maxf(_max_scale, max_scale)
	_are_sprites_stale = true


## All kinds are drawn together, so that any item hides those behind it.
func merge_sprites() -> void:
	if not _are_sprites_stale:
		return
	_are_sprites_stale = false
	var buffer := EcotoneNativeTerrain2D.merge_sprites(_sprites.values())
	var multimesh := RID()
	if not buffer.is_empty():
		@warning_ignore("integer_division")
		var count := buffer.size() / FLOATS_PER_SPRITE
		multimesh = RenderingServer.multimesh_create()
		RenderingServer.multimesh_allocate_data(multimesh, count, RenderingServer.MULTIMESH_TRANSFORM_2D, true, true)
		RenderingServer.multimesh_set_mesh(multimesh, _quad.get_rid())
		RenderingServer.multimesh_set_custom_aabb(multimesh, AABB(Vector3.ZERO, Vector3.ONE * SIDE))
		RenderingServer.multimesh_set_buffer(multimesh, buffer)
	_show(Layer.SPRITES, multimesh)


func _set_uniform(uniform: StringName, value: Variant) -> void:
	for material in _materials:
		material.set_shader_parameter(uniform, value)


func _show(layer: int, base: RID) -> void:
	var old := _bases[layer]
	_bases[layer] = base
	_draw(layer)
	if old.is_valid():
		RenderingServer.free_rid(old)


# The offset is not the item's transform, which a viewport may snap to pixels, opening seams.
func _draw(layer: int) -> void:
	var item := _items[layer]
	RenderingServer.canvas_item_clear(item)
	if not _bases[layer].is_valid():
		return
	var reach := 2.0 + (_looks.sprite_reach * _max_scale if layer == Layer.SPRITES else 0.0)
	RenderingServer.canvas_item_set_custom_rect(item, true, Rect2(_offset, Vector2.ONE * SIDE).grow(reach))
	RenderingServer.canvas_item_add_set_transform(item, Transform2D(0.0, _offset))
	if layer == Layer.SPRITES:
		RenderingServer.canvas_item_add_multimesh(item, _bases[layer])
	else:
		RenderingServer.canvas_item_add_mesh(item, _bases[layer])


static func _upload(texture: ImageTexture, update: Dictionary, bytes: PackedByteArray, format: Image.Format) -> void:
	var size: Vector2i = update["size"]
	var image := Image.create_from_data(size.x, size.y, false, format, bytes)
	if texture.get_height() == size.y:
		texture.update(image)
	else:
		texture.set_image(image)


static func _make_mesh(buffers: Dictionary) -> RID:
	var points: PackedVector2Array = buffers["points"]
	if points.is_empty():
		return RID()
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = points
	arrays[Mesh.ARRAY_COLOR] = buffers.get("colors")
	arrays[Mesh.ARRAY_TEX_UV] = buffers.get("uvs")
	arrays[Mesh.ARRAY_CUSTOM0] = buffers.get("custom")
	arrays[Mesh.ARRAY_INDEX] = buffers.get("indices")
	var format := (GROUND_FORMAT if buffers.has("custom") else 0) as RenderingServer.ArrayFormat
	var mesh := RenderingServer.mesh_create()
	RenderingServer.mesh_add_surface_from_arrays(mesh, RenderingServer.PRIMITIVE_TRIANGLES, arrays, [], {}, format)
	return mesh
