@tool
extends RefCounted
## The clocks and the colours of overlays and roads, in one small texture that all of a terrain's materials
## share. Uniforms would have to be set on every chunk. [code]common.gdshaderinc[/code] has its rows.

enum Row { CLOCK, HEAT, OWNERS, EDGES }

## A column for each owner that a layer can have.
const WIDTH := 256
const HEAT_COLORS: Array[Color] = [
	Color("1c1648", 0.7), Color("5c2a7c", 0.7), Color("b03c5c", 0.7),
	Color("ea8a28", 0.75), Color("f8e890", 0.8),
]

var texture: ImageTexture

var _image := Image.create_empty(WIDTH, Row.size(), false, Image.FORMAT_RGBAF)
var _default_heat := Gradient.new()
var _written := []


func _init() -> void:
	texture = ImageTexture.create_from_image(_image)
	_default_heat.offsets = [0.0, 0.25, 0.5, 0.75, 1.0]
	_default_heat.colors = HEAT_COLORS


func set_clocks(now: float, fade_seconds: float, water_clock: float) -> void:
	_image.set_pixel(0, Row.CLOCK, Color(now, fade_seconds, water_clock))
	_upload()


func set_colors(heat: Gradient, owners: PackedColorArray) -> void:
	if heat == null:
		heat = _default_heat
	var colors := [
		heat.offsets, heat.colors, heat.interpolation_mode, heat.interpolation_color_space,
		owners.duplicate(),
	]
	if colors == _written:
		return
	_written = colors
	for column in WIDTH:
		var owner := Color.TRANSPARENT if owners.is_empty() else owners[column % owners.size()]
		_image.set_pixel(column, Row.HEAT, heat.sample(column / (WIDTH - 1.0)).clamp())
		_image.set_pixel(column, Row.OWNERS, owner.clamp())
	_upload()


func set_edges(kinds: Array[Dictionary]) -> void:
	for column in kinds.size():
		var color: Color = kinds[column]["color"]
		var look: String = kinds[column]["look"]
		_image.set_pixel(column, Row.EDGES, Color(color, EcotoneLook.get_edge_width(look)))
	_upload()


# A render thread may read the image after this call returns.
func _upload() -> void:
	var copy: Image = _image.duplicate()
	texture.update(copy)
