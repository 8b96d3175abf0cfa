extends RefCounted
## Draws a [TileSet] with tiles for each of a recipe's biomes, tiles and scatters. A game would
## paint its own: all that [EcotoneTileMap] needs is a name in each tile's custom data.

const SIZE := Vector2i(112, 128)
const _VARIANTS := 4
const _HEX := "M56-1L113 31.5V96.5L56 129-1 96.5V31.5Z"
const _CROPS: Dictionary[String, Color] = {
	"wheat": Color("e3c35a"), "barley": Color("cfa94e"), "pasture": Color("a9bd5c")
}
# The small strokes that are strewn over a biome. Others get tufts of grass.
const _MARKS: Dictionary[String, String] = {
	"ocean": "M-12 0q6-6 12 0t12 0",
	"swamp": "M-10 0h20M-4 0v-9M2 0v-12",
	"bog": "M-10 0h20M-4 5h12",
	"desert": "M-16 2q12-12 30 0",
	"beach": "M-3 0h1M6 4h1",
	"tundra": "M-12 0q10-7 22 0",
	"wasteland": "M-11-3l7 4 6-4 8 5M-4 1v6",
	"mountain": "M-8 3l7-8 8 8",
	"plateau": "M-12 3q12-13 24 0",
}
const _TUFT := "M-5-6l3 6M0-9v9M5-6l-3 6"
# A scatter's shape, standing on 0,0: its lit side in COLOR, and its far side in SHADE.
const _SHAPES: Dictionary[String, String] = {
	"tree": '<path d="M-3 0v-16h6V0Z" fill="#5a3d28"/><circle cy="-26" r="18" fill="SHADE"/>'
		+ '<circle cx="-3" cy="-30" r="14" fill="COLOR"/>',
	"conifer": '<path d="M-2 0v-9h4V0Z" fill="#5a3d28"/>'
		+ '<path d="M0-50l11 21H6l11 22h-34l11-22h-5Z" fill="COLOR"/>'
		+ '<path d="M0-50l11 21H6l11 22H0Z" fill="SHADE"/>',
	"dead_tree": '<path d="M0 0v-22l-3-16M0-13l-12-11-1-9M0-20l11-8 2-10" fill="none" stroke="COLOR"'
		+ ' stroke-width="4" stroke-linecap="round"/>',
	"palm": '<path d="M0 0q5-16 2-32" fill="none" stroke="#80603a" stroke-width="4"/>'
		+ '<path d="M2-32q-14-8-21 6M2-32q14-8 20 7M2-32q-4-13-15-11M2-32q6-13 16-10" fill="none"'
		+ ' stroke="COLOR" stroke-width="6" stroke-linecap="round"/>',
	"bush": '<circle cx="6" cy="-6" r="7" fill="SHADE"/><circle cx="-3" cy="-8" r="9" fill="COLOR"/>',
	"cactus": '<path d="M0 0v-28M-9-21v8h9M9-25v8H0" fill="none" stroke="COLOR" stroke-width="6"'
		+ ' stroke-linecap="round" stroke-linejoin="round"/>',
	"rock": '<path d="M-13 0l4-12 10-4 9 6 4 10Z" fill="COLOR"/><path d="M1-16l9 6 4 10H3Z" fill="SHADE"/>',
	"house": '<path d="M-18 0v-18l10-11 10 11V0Z" fill="#f6edd8"/><path d="M2 0v-18h20V0Z" fill="#cdbfa3"/>'
		+ '<path d="M-9-31h21l13 16H3Z" fill="COLOR"/><path d="M-11 0v-11h6V0Z" fill="#5a3d28"/>',
	"mountain": '<path d="M-52 6l26-50 9 9L2-76l24 44 8-7L53 6Q0 22-52 6Z" fill="COLOR"/>'
		+ '<path d="M2-76l24 44 8-7L53 6Q30 13 8 14L-3-24Z" fill="SHADE"/>'
		+ '<path d="M2-76l13 24-8-3-6 10-4-9-8 5Z" fill="#f2f6f8"/>',
}
const _GROVE: PackedVector2Array = [Vector2(54, 58), Vector2(28, 82), Vector2(84, 80), Vector2(58, 106)]


static func make(world: EcotoneWorld) -> TileSet:
	var tile_set := TileSet.new()
	tile_set.tile_shape = TileSet.TILE_SHAPE_HEXAGON
	tile_set.tile_size = SIZE
	tile_set.add_custom_data_layer()
	tile_set.set_custom_data_layer_name(0, "name")
	tile_set.set_custom_data_layer_type(0, TYPE_STRING)
	for biome in world.get_biomes():
		var color: Color = biome["color"]
		_add(tile_set, str(biome["name"]), _ground.bind(str(biome["name"]), color))
	for crop in _CROPS:
		_add(tile_set, crop, _field.bind(_CROPS[crop]))
	for scatter in world.get_scatters():
		var color: Color = scatter["color"]
		_add(tile_set, str(scatter["name"]), _scatter.bind(str(scatter["shape"]), color))
	return tile_set


# [param draw] gives the SVG of one variant.
static func _add(tile_set: TileSet, tile_name: String, draw: Callable) -> void:
	var random := RandomNumberGenerator.new()
	random.seed = tile_name.hash()
	var sheet := Image.create_empty(SIZE.x * _VARIANTS, SIZE.y, false, Image.FORMAT_RGBA8)
	for variant in _VARIANTS:
		var tile := Image.new()
		tile.load_svg_from_string(
			'<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d">%s</svg>'
			% [SIZE.x, SIZE.y, draw.call(random)]
		)
		tile.fix_alpha_edges()
		sheet.blit_rect(tile, Rect2i(Vector2i.ZERO, SIZE), Vector2i(SIZE.x * variant, 0))
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(sheet)
	atlas.texture_region_size = SIZE
	tile_set.add_source(atlas)
	for variant in _VARIANTS:
		atlas.create_tile(Vector2i(variant, 0))
		atlas.get_tile_data(Vector2i(variant, 0), 0).set_custom_data("name", tile_name)


static func _ground(random: RandomNumberGenerator, biome: String, color: Color) -> String:
	var svg := _hex(color.lightened(random.randf_range(0.0, 0.05)))
	var ink := color.lightened(0.18) if biome == "ocean" else color.darkened(0.14)
	for point in _GROVE:
		if random.randf() < (0.3 if biome == "ocean" else 0.65):
			var stroke := _stroke(str(_MARKS.get(biome, _TUFT)), ink, 3.0)
			svg += _moved(stroke, point + Vector2(0, -14) + _jitter(random, 7.0))
	return svg


static func _field(random: RandomNumberGenerator, color: Color) -> String:
	var furrows := ""
	for y in range(-42, 43, 12):
		var half := minf(46.0, (55.0 - absi(y)) * 1.6)
		furrows += "M%.1f %dH%.1f" % [56.0 - half, 64 + y, 56.0 + half]
	var turned := '<g transform="rotate(%d 56 64)">%s</g>'
	return _hex(color) + turned % [random.randi_range(0, 2) * 60, _stroke(furrows, color.darkened(0.13), 5.0)]


static func _scatter(random: RandomNumberGenerator, shape: String, color: Color) -> String:
	var item := _SHAPES[shape].replace("COLOR", _html(color.lightened(0.12)))
	item = item.replace("SHADE", _html(color.darkened(0.22)))
	if shape == "mountain":
		return _moved(item, Vector2(56, 90) + _jitter(random, 2.0))
	item = '<ellipse cx="4" rx="15" ry="5" opacity="0.18"/>' + item
	if shape not in ["tree", "conifer", "dead_tree", "palm"]:
		return _moved(item, Vector2(54, 78) + _jitter(random, 12.0))
	var svg := ""
	for point in _GROVE:
		svg += _moved(item, point + _jitter(random, 5.0))
	return svg


static func _hex(color: Color) -> String:
	return '<path d="%s" fill="%s" stroke="%s" stroke-width="3"/>' % [_HEX, _html(color), _html(color.darkened(0.08))]


static func _stroke(path: String, color: Color, width: float) -> String:
	var style := 'fill="none" stroke-linecap="round" stroke-linejoin="round"'
	return '<path d="%s" stroke="%s" stroke-width="%.1f" %s/>' % [path, _html(color), width, style]


static func _moved(svg: String, to: Vector2) -> String:
	return '<g transform="translate(%.1f %.1f)">%s</g>' % [to.x, to.y, svg]


static func _jitter(random: RandomNumberGenerator, most: float) -> Vector2:
	return Vector2(random.randf_range(-most, most), random.randf_range(-most, most))


static func _html(color: Color) -> String:
	return "#" + color.to_html(false)
