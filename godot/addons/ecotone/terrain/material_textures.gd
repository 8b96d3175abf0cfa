@tool
extends RefCounted
## The two texture arrays of the ground: a layer for each material, built in or the user's.

const ChangeWatch := preload("change_watch.gd")
const DEFAULT_CLIFF := {"name": "", "pattern": "rock", "color": Color("857d73")}
const LARGEST_SIDE := 2048
## As in [code]materials.gdshaderinc[/code].
const KINDS: Dictionary[String, int] = {"plain": 1, "field": 2, "snow": 4, "ice": 4}

var albedos: Texture2DArray
var normals: Texture2DArray
var cliff_layer := 0

# For each layer: pattern, colour, the user's albedo, normal, roughness and occlusion maps, and their
# versions.
var _layers: Array[Array] = []
# The indices of the layers that are being drawn, and their images.
var _drawn: Array[int] = []
var _albedos: Array[Image] = []
var _normals: Array[Image] = []
var _roughnesses: Array[Image] = []
var _occlusions: Array[Image] = []
# For each layer, the side that its albedo needs and the side that its normal map needs.
var _sides: Array[Vector2i] = []
var _summaries := PackedInt32Array()


## The recipe's materials; its biomes if it has none.
static func palette(view: EcotoneSnapshot) -> Array[Dictionary]:
	var materials := view.get_materials()
	return view.get_biomes() if materials.is_empty() else materials


static func noise() -> ImageTexture:
	var image := _image_of(EcotoneLook.make_noise_texture(), "bytes")
	image.generate_mipmaps()
	return ImageTexture.create_from_image(image)


func update(
	view: EcotoneSnapshot,
	albedo_maps: Dictionary[String, Texture2D],
	normal_maps: Dictionary[String, Texture2D],
	watch: ChangeWatch,
	roughness_maps: Dictionary[String, Texture2D] = {},
	occlusion_maps: Dictionary[String, Texture2D] = {}
) -> void:
	var materials := palette(view)
	var cliff: Variant = view.get_surface()["cliff_material"]
	cliff_layer = materials.size() if cliff == null else cliff
	if cliff == null:
		materials.append(DEFAULT_CLIFF)
	var layers: Array[Array] = []
	for material in materials:
		var own := [albedo_maps, normal_maps, roughness_maps, occlusion_maps].map(
			func(maps: Dictionary) -> Texture2D: return maps.get(material["name"])
		)
		layers.append([material.get("pattern", "plain"), material["color"]] + own + own.map(watch.version_of))
	var before := _layers
	_layers = layers
	var all := range(layers.size())
	var differs := func(index: int) -> bool: return layers[index] != before[index]
	if before.size() != layers.size() or not _replace_layers(all.filter(differs)):
		_sides.resize(layers.size())
		_draw(all)
		albedos = _stack(_albedos, _common_sides().x)
		normals = _stack(_normals, _common_sides().y)
	_summaries.resize(256)
	for index in _albedos.size():
		_summaries[_drawn[index]] = _summary_of(_layers[_drawn[index]], _albedos[index])
	_albedos.clear()
	_normals.clear()


## What the shaders know of each layer without a texture read: their [code]ecotone_layers[/code].
func get_summaries() -> PackedInt32Array:
	return _summaries.duplicate()


static func _summary_of(layer: Array, albedo: Image) -> int:
	# The smallest mipmap is the mean.
	var mean := albedo.get_data().slice(-4)
	var kind: int = KINDS.get(layer[0], 0) | (KINDS["plain"] if layer[2] != null else 0)
	var bits := kind | mean[3] << 3
	for channel in 3:
		bits |= roundi(mean[channel] * 127.0 / 255.0) << (11 + 7 * channel)
	return bits


# Redraws only these layers, because redrawing all is too slow while a texture is being edited.
# Returns false if the arrays need another size.
func _replace_layers(indices: Array) -> bool:
	if indices.is_empty():
		return true
	var sides := _common_sides()
	_draw(indices)
	if _common_sides() != sides:
		return false
	for index in _drawn.size():
		albedos.update_layer(_fitted(_albedos[index], sides.x), _drawn[index])
		normals.update_layer(_fitted(_normals[index], sides.y), _drawn[index])
	return true


func _draw(indices: Array) -> void:
	_drawn.assign(indices)
	_albedos.assign(_drawn.map(func(index: int) -> Image: return _read(_layers[index][2])))
	_normals.assign(_drawn.map(func(index: int) -> Image: return _read(_layers[index][3])))
	_roughnesses.assign(_drawn.map(func(index: int) -> Image: return _read(_layers[index][4])))
	_occlusions.assign(_drawn.map(func(index: int) -> Image: return _read(_layers[index][5])))
	var task := WorkerThreadPool.add_group_task(_draw_layer, _drawn.size(), -1, true)
	WorkerThreadPool.wait_for_group_task_completion(task)
	_roughnesses.clear()
	_occlusions.clear()
	for index in _drawn.size():
		_sides[_drawn[index]] = Vector2i(_side_for(_albedos[index]), _side_for(_normals[index]))


func _common_sides() -> Vector2i:
	var sides := Vector2i(4, 4)
	for needed in _sides:
		sides = sides.max(needed)
	return sides


# A user's albedo gets flat normals, unless they also give a normal map.
func _draw_layer(index: int) -> void:
	var layer := _layers[_drawn[index]]
	var pattern: String = layer[0] if _albedos[index] == null else "plain"
	var color: Color = layer[1]
	var drawn := EcotoneLook.make_pattern_textures(pattern, color)
	if _albedos[index] == null:
		_albedos[index] = _image_of(drawn, "albedo")
	if _normals[index] == null:
		_normals[index] = _image_of(drawn, "normal")
	else:
		var own := _normals[index]
		var bytes := EcotoneLook.pack_normal_map(own.get_data())
		own.set_data(own.get_width(), own.get_height(), false, Image.FORMAT_RGBA8, bytes)
	_pack(_normals[index], _roughnesses[index], EcotoneLook.pack_roughness)
	_pack(_albedos[index], _occlusions[index], EcotoneLook.pack_occlusion)


# The ground's shader has no sampler to spare, so a further map goes into one of the two images.
static func _pack(image: Image, map: Image, pack: Callable) -> void:
	if map == null:
		return
	var side := maxi(_side_for(image), _side_for(map))
	image.resize(side, side)
	map.resize(side, side)
	var bytes: PackedByteArray = pack.call(image.get_data(), map.get_data())
	image.set_data(side, side, false, Image.FORMAT_RGBA8, bytes)


static func _read(value: Variant) -> Image:
	var texture: Texture2D = value
	var original := texture.get_image() if texture != null else null
	if original == null or original.is_empty():
		return null
	var image := Image.new()
	image.copy_from(original)
	if image.is_compressed() and image.decompress() != OK:
		push_error("%s cannot be decompressed: import it as Lossless" % texture.resource_path)
		return null
	image.clear_mipmaps()
	image.convert(Image.FORMAT_RGBA8)
	return image


static func _image_of(drawn: Dictionary, key: String) -> Image:
	var side: int = drawn["width"]
	var bytes: PackedByteArray = drawn[key]
	return Image.create_from_data(side, side, false, Image.FORMAT_RGBA8, bytes)


static func _side_for(image: Image) -> int:
	return mini(nearest_po2(maxi(image.get_width(), image.get_height())), LARGEST_SIDE)


static func _fitted(image: Image, side: int) -> Image:
	image.resize(side, side)
	image.generate_mipmaps()
	return image


static func _stack(images: Array[Image], side: int) -> Texture2DArray:
	var array := Texture2DArray.new()
	array.create_from_images(images.map(_fitted.bind(side)))
	return array
