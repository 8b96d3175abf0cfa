@tool
extends RefCounted
## The two texture arrays of the ground: a layer for each material, built in or the user's.

const DEFAULT_CLIFF := {"name": "", "pattern": "rock", "color": Color("857d73")}
const LARGEST_SIDE := 2048

var albedos: Texture2DArray
var normals: Texture2DArray
var cliff_layer := 0

# For each layer: pattern, colour, and the user's two textures.
var _layers: Array[Array] = []
var _albedos: Array[Image] = []
var _normals: Array[Image] = []


## The recipe's materials; its biomes if it has none.
static func palette(view: EcotoneSnapshot) -> Array[Dictionary]:
	var materials := view.get_materials()
	return view.get_biomes() if materials.is_empty() else materials


static func noise() -> ImageTexture:
	var image := _image_of(EcotoneNativeTerrain.make_noise(), "bytes")
	image.generate_mipmaps()
	return ImageTexture.create_from_image(image)


func update(
	view: EcotoneSnapshot,
	albedo_maps: Dictionary[String, Texture2D],
	normal_maps: Dictionary[String, Texture2D]
) -> void:
	var materials := palette(view)
	var cliff: Variant = view.get_surface()["cliff_material"]
	cliff_layer = materials.size() if cliff == null else cliff
	if cliff == null:
		materials.append(DEFAULT_CLIFF)
	var layers: Array[Array] = []
	for material in materials:
		var own := [albedo_maps.get(material["name"]), normal_maps.get(material["name"])]
		layers.append([material.get("pattern", "plain"), material["color"]] + own)
	if layers == _layers:
		return
	_layers = layers
	_albedos.assign(layers.map(func(layer: Array) -> Image: return _read(layer[2])))
	_normals.assign(layers.map(func(layer: Array) -> Image: return _read(layer[3])))
	var task := WorkerThreadPool.add_group_task(_draw_layer, layers.size(), -1, true)
	WorkerThreadPool.wait_for_group_task_completion(task)
	albedos = _stack(_albedos)
	normals = _stack(_normals)
	_albedos.clear()
	_normals.clear()


# A user's albedo goes with flat normals unless they give their own.
func _draw_layer(index: int) -> void:
	var pattern: String = _layers[index][0] if _albedos[index] == null else "plain"
	var color: Color = _layers[index][1]
	var drawn := EcotoneNativeTerrain.make_textures(pattern, color)
	if _albedos[index] == null:
		_albedos[index] = _image_of(drawn, "albedo")
	if _normals[index] == null:
		_normals[index] = _image_of(drawn, "normal")
	else:
		var own := _normals[index]
		var bytes := EcotoneNativeTerrain.adopt_normal_map(own.get_data())
		own.set_data(own.get_width(), own.get_height(), false, Image.FORMAT_RGBA8, bytes)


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


static func _stack(images: Array[Image]) -> Texture2DArray:
	var side := 4
	for image in images:
		side = maxi(side, maxi(image.get_width(), image.get_height()))
	side = mini(nearest_po2(side), LARGEST_SIDE)
	for image in images:
		image.resize(side, side)
		image.generate_mipmaps()
	var array := Texture2DArray.new()
	array.create_from_images(images)
	return array
