extends RefCounted
## Draws a [TileSet] with tiles for the biomes and class members of `empire`. A game would paint its
## own: all that [EcotoneTileMap] needs is a name in each tile's custom data.

const SIZE := Vector2i(112, 128)
const _VARIANTS := 4
const _HEX := "M56-1L113 31.5V96.5L56 129-1 96.5V31.5Z"
# The small strokes that are strewn over a biome. Others get tufts of grass.
const _WAVE := "M-12 0q6-6 12 0t12 0"
const _MARKS: Dictionary[String, String] = {
	"ocean": _WAVE,
	"coast": _WAVE,
	"lake": _WAVE,
	"sea_ice": "M-11-3l7 4 6-4 8 5M-4 1v6",
	"desert": "M-16 2q12-12 30 0",
	"tundra": "M-12 0q10-7 22 0",
	"snow": "M-12 0q10-7 22 0",
}
const _TUFT := "M-5-6l3 6M0-9v9M5-6l-3 6"
const _MARK_PLACES: PackedVector2Array = [Vector2(54, 44), Vector2(28, 68), Vector2(84, 66), Vector2(58, 92)]
# Each shape stands on 0,0. Its lit side is in COLOR, and its far side in SHADE.
const _SHAPES: Dictionary[String, String] = {
	"tree": '<path d="M-3 0v-12h6V0Z" fill="#5a3d28"/><circle cy="-21" r="15" fill="SHADE"/>'
		+ '<circle cx="-3" cy="-24" r="11" fill="COLOR"/>',
	"conifer": '<path d="M-2 0v-9h4V0Z" fill="#5a3d28"/>'
		+ '<path d="M0-44l10 18H5l10 19h-30l10-19h-5Z" fill="COLOR"/>'
		+ '<path d="M0-44l10 18H5l10 19H0Z" fill="SHADE"/>',
	"giant": '<path d="M-6 0l2-24h8L6 0Z" fill="#7a3f28"/>'
		+ '<path d="M0-84l14 30H8l16 36h-48l16-36h-6Z" fill="COLOR" stroke="#ffe9a8" stroke-width="2"/>'
		+ '<path d="M0-84l14 30H8l16 36H0Z" fill="SHADE"/>',
	"palm": '<path d="M0 0q5-16 2-28" fill="none" stroke="#80603a" stroke-width="4"/>'
		+ '<path d="M2-28q-14-8-19 6M2-28q14-8 18 7M2-28q-4-13-14-10M2-28q6-13 15-9" fill="none"'
		+ ' stroke="SHADE" stroke-width="7" stroke-linecap="round"/>',
	"pool": '<ellipse rx="30" ry="15" fill="COLOR"/><ellipse rx="24" ry="11" fill="#5cc0e0"/>',
	"reeds": '<ellipse rx="19" ry="7" fill="#5b9aa0"/>'
		+ '<path d="M-7 0l-3-16M0 1v-22M7 0l3-15" stroke="SHADE" stroke-width="4" stroke-linecap="round"/>',
	"silt": '<path d="M-20 0q10-6 20 0t20 0" fill="none" stroke="COLOR" stroke-width="12" stroke-linecap="round"/>',
	# It only shades the ground, so that it suits every biome.
	"hill": '<path d="M-28 0Q-13-28 0-28T28 0Q0 6-28 0Z" fill="#fff3c8" opacity="0.3"/>'
		+ '<path d="M0-28Q13-28 28 0 17 2 5 3 12-15 0-28Z" fill="#3a2c10" opacity="0.35"/>'
		+ '<path d="M-28 0Q-13-28 0-28T28 0" fill="none" stroke="#3a2c10" stroke-width="2.5" opacity="0.55"/>',
	"mountain": '<path d="M-52 6l26-50 9 9L2-76l24 44 8-7L53 6Q0 22-52 6Z" fill="COLOR"/>'
		+ '<path d="M2-76l24 44 8-7L53 6Q30 13 8 14L-3-24Z" fill="SHADE"/>'
		+ '<path d="M2-76l13 24-8-3-6 10-4-9-8 5Z" fill="#f2f6f8"/>',
	"volcano": '<path d="M-54 8l26-54 14-18h32L55 8Q0 26-54 8Z" fill="#54403c"/>'
		+ '<path d="M-14-64h32l4 26-9-8-5 34-8-32-12 12Z" fill="COLOR"/>'
		+ '<ellipse cx="2" cy="-66" rx="17" ry="11" fill="#ffb03a"/><circle cx="4" cy="-76" r="10" fill="#d8d2cc"/>',
	"crater": '<ellipse rx="44" ry="32" fill="COLOR"/><ellipse cy="-2" rx="33" ry="22" fill="SHADE"/>'
		+ '<ellipse cy="4" rx="22" ry="12" fill="#40291c"/>',
	"coral": '<path d="M0 0v-24M0-8l-11-8v-9M0-12l10-7v-9" fill="none" stroke="COLOR" stroke-width="6"'
		+ ' stroke-linecap="round" stroke-linejoin="round"/>',
	"field": '<path d="M-26 0l10-28h42L16 0Z" fill="COLOR" stroke="#7d6428" stroke-width="2"/>'
		+ '<path d="M-15-2l8-24M-5-2l8-24M5-2l8-24" stroke="SHADE" stroke-width="4"/>',
	"shaft": '<path d="M-30 0l12-32 20-8 18 10L30 0Z" fill="COLOR"/><path d="M-11 0v-22h22V0" fill="#17181c"'
		+ ' stroke="#d9a866" stroke-width="5"/>',
	"house": '<path d="M-18 0v-18l10-11 10 11V0Z" fill="#f6edd8"/><path d="M2 0v-18h20V0Z" fill="#cdbfa3"/>'
		+ '<path d="M-9-31h21l13 16H3Z" fill="COLOR"/><path d="M-11 0v-11h6V0Z" fill="#5a3d28"/>',
	"square": '<ellipse rx="50" ry="42" fill="#cbb894" stroke="#77695a" stroke-width="6"/>',
}
# The shapes on each class member's tile, from back to front, each with the x and y of its foot.
const _MEMBERS: Dictionary[String, Array] = {
	"hills": [["hill", 58, 50], ["hill", 32, 82], ["hill", 76, 98]],
	"mountain": [["mountain", 56, 90]],
	"forest": [["conifer", 56, 52], ["tree", 28, 68], ["tree", 84, 66], ["conifer", 54, 88]],
	"jungle": [["tree", 56, 48], ["palm", 26, 72], ["palm", 82, 70], ["tree", 54, 86]],
	"marsh": [["reeds", 60, 48], ["reeds", 32, 78], ["reeds", 74, 94]],
	"oasis": [["pool", 56, 84], ["palm", 32, 76], ["palm", 76, 70]],
	"floodplain": [["silt", 58, 38], ["silt", 36, 62], ["silt", 78, 68], ["silt", 54, 92]],
	"volcano": [["volcano", 56, 90]],
	"crater": [["crater", 56, 66]],
	"giant_trees": [["giant", 56, 90], ["giant", 32, 104], ["giant", 80, 106]],
	"barrier_reef": [["coral", 58, 54], ["coral", 30, 82], ["coral", 82, 80], ["coral", 56, 104]],
	"farm": [["field", 66, 58], ["field", 46, 98]],
	"mine": [["shaft", 58, 88]],
	"city": [["square", 56, 66], ["house", 54, 54], ["house", 28, 78], ["house", 80, 76], ["house", 54, 100]],
}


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
	for cell_class in world.get_class_names():
		for member in world.get_class_members(cell_class):
			var member_name: String = member["name"]
			if member_name in _MEMBERS:
				_add(tile_set, member_name, _member.bind(_MEMBERS[member_name], member["color"]))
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
	var is_water: bool = _MARKS.get(biome, _TUFT) == _WAVE
	var ink := color.lightened(0.15) if is_water else color.darkened(0.12)
	for point in _MARK_PLACES:
		if random.randf() < (0.3 if is_water else 0.55):
			svg += _moved(_stroke(str(_MARKS.get(biome, _TUFT)), ink, 3.0), point + _jitter(random, 7.0))
	return svg


static func _member(random: RandomNumberGenerator, parts: Array, color: Color) -> String:
	var svg := ""
	for part: Array in parts:
		var x: float = part[1]
		var y: float = part[2]
		svg += _moved(_SHAPES[part[0]], Vector2(x, y) + _jitter(random, 3.0))
	return svg.replace("COLOR", _html(color.lightened(0.08))).replace("SHADE", _html(color.darkened(0.25)))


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
