@tool
extends "../terrain/looks.gd"
## The uniforms of the 3D terrain, on the materials of a canvas. The shade of cliffs takes the water's place.

const SPRITE_SHADER := preload("sprites.gdshader")
## Of one picture of a sheet, in pixels.
const SPRITE_SIDE := 160
const SPRITE_TURNS := 4
## As on any map, small things are drawn larger than they are: the built-in shapes always, and all
## items more so from afar.
const BUILT_IN_SCALE := 1.35
const FAR_SCALE := 1.4

var sprites := ShaderMaterial.new()
## How far from its foot the largest sprite reaches, in cells.
var sprite_reach := 0.0

# What `make_sprites` gave for each shape and colour.
var _built_in_sheets: Dictionary[String, Dictionary] = {}
var _sheet_sources := []
var _pixels_per_cell := -1.0


func _init() -> void:
	sprites.shader = SPRITE_SHADER
	_materials[sprites] = true


func set_canvas_overlays(terrain: EcotoneTerrain2D, overlays: Dictionary) -> void:
	var outlines := terrain.show_grid or not terrain.highlighted_cells.is_empty()
	var uniforms := {
		&"ecotone_has_heat": overlays["heat_map"] != "",
		&"ecotone_has_outlines": outlines or overlays["territory_layer"] != "",
		&"ecotone_has_fog": overlays["fog_player"] >= 0 and overlays["dim_explored"],
		&"ecotone_grid_color": _rgba(Color(terrain.grid_color, terrain.grid_color.a * float(terrain.show_grid))),
		&"ecotone_highlight_color": _rgba(terrain.highlight_color),
		&"ecotone_fog_color": _rgb(terrain.fog_color),
	}
	_share_overlays(uniforms, terrain.shader_parameters)
	var owners := terrain.owner_colors
	_table.set_colors(terrain.heat_colors, EcotoneLook.get_faction_colors() if owners.is_empty() else owners)


func set_view(pixels_per_cell: float, sprite_opacity: float, is_linear: bool) -> void:
	_share(&"ecotone_linear_canvas", is_linear)
	if pixels_per_cell != _pixels_per_cell:
		_pixels_per_cell = pixels_per_cell
		sprites.set_shader_parameter(&"ecotone_opacity", sprite_opacity)
		sprites.set_shader_parameter(&"ecotone_enlargement", lerpf(FAR_SCALE, 1.0, smoothstep(8.0, 32.0, pixels_per_cell)))


func set_sprites(view: EcotoneSnapshot, own: Dictionary[String, Texture2D], watch: ChangeWatch) -> void:
	var scatters := view.get_scatters()
	var sources := []
	for scatter in scatters:
		var texture: Texture2D = own.get(scatter["name"])
		sources.append([scatter["shape"], scatter["color"], texture, watch.version_of(texture)])
	if sources == _sheet_sources or scatters.is_empty() or DisplayServer.get_name() == "headless":
		return
	_sheet_sources = sources
	var images: Array[Image] = []
	var frames := PackedVector4Array()
	sprite_reach = 0.0
	for index in scatters.size():
		var picture := MaterialTextures._read(sources[index][2])
		var sheet := _own_sheet(picture) if picture != null else _built_in_sheet(view, index, str(sources[index]))
		var low: Vector2 = sheet["top_left"]
		var high: Vector2 = sheet["bottom_right"]
		images.append(sheet["image"])
		frames.append(Vector4(low.x, low.y, high.x, high.y))
		sprite_reach = maxf(sprite_reach, low.abs().max(high).length() * FAR_SCALE)
	var sheets := Texture2DArray.new()
	sheets.create_from_images(images)
	sprites.set_shader_parameter(&"ecotone_sheets", sheets)
	sprites.set_shader_parameter(&"ecotone_frames", frames)


func _built_in_sheet(view: EcotoneSnapshot, scatter: int, key: String) -> Dictionary:
	if key not in _built_in_sheets:
		var sheet := EcotoneNativeTerrain2D.make_sprites(view, scatter, SPRITE_SIDE)
		var size: Vector2i = sheet["size"]
		var rgba: PackedByteArray = sheet["rgba"]
		var image := Image.create_from_data(size.x, size.y, false, Image.FORMAT_RGBA8, rgba)
		image.generate_mipmaps()
		_built_in_sheets[key] = {
			"image": image,
			"top_left": sheet["top_left"] * BUILT_IN_SCALE,
			"bottom_right": sheet["bottom_right"] * BUILT_IN_SCALE,
		}
	return _built_in_sheets[key]


# The picture is one cell wide, and stands on the middle of its bottom side.
static func _own_sheet(picture: Image) -> Dictionary:
	const RIM := 4
	const INNER := SPRITE_SIDE - 2 * RIM
	var extent := Vector2(1.0, picture.get_height() / float(picture.get_width()))
	picture.premultiply_alpha()
	picture.resize(INNER, INNER, Image.INTERPOLATE_TRILINEAR)
	var image := Image.create_empty(SPRITE_TURNS * SPRITE_SIDE, 2 * SPRITE_SIDE, false, Image.FORMAT_RGBA8)
	for row in 2:
		for turn in SPRITE_TURNS:
			image.blit_rect(picture, Rect2i(0, 0, INNER, INNER), Vector2i(turn, row) * SPRITE_SIDE + Vector2i(RIM, RIM))
	image.generate_mipmaps()
	var rim := extent * RIM / INNER
	return {"image": image, "top_left": Vector2(-0.5, -extent.y) - rim, "bottom_right": Vector2(0.5, 0.0) + rim}
