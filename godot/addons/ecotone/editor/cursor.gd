@tool
extends RefCounted
# The cell under the mouse in one of the editor's viewports, and the overlays drawn for it.

const _MARGIN := 10.0
const _SMALLEST_FONT := 9

var cell := Vector2i.ZERO
var mouse := Vector2.ZERO
# From a cell to its centre in the viewport, which is infinite behind the camera.
var project: Callable
# The node under the mouse may not draw roads and walls itself.
var needs_edges := false


func _init(under_mouse: Vector2i, mouse_position: Vector2, to_viewport: Callable) -> void:
	cell = under_mouse
	mouse = mouse_position
	project = to_viewport


func draw_brush(overlay: Control, grid: EcotoneGrid, centre: Vector2i, radius: float, is_round: bool) -> void:
	# A wrapped ring would be drawn at the far side of the map.
	var endless := EcotoneGrid.create(grid.get_shape())
	var rim := _round_rim(endless, centre, radius) if is_round else endless.get_ring(centre, maxi(floori(radius), 0))
	var color := overlay.get_theme_color(&"accent_color", &"Editor")
	for rim_cell in rim:
		var point: Vector2 = project.call(rim_cell) if grid.has_cell(rim_cell) else Vector2.INF
		if point.is_finite():
			overlay.draw_circle(point, 4.0, Color(0.0, 0.0, 0.0, 0.6))
			overlay.draw_circle(point, 2.5, color.lightened(0.5))


# The cells within the radius, in a straight line, that have a neighbour outside it.
func _round_rim(grid: EcotoneGrid, centre: Vector2i, radius: float) -> Array[Vector2i]:
	var is_outside := func(other: Vector2i) -> bool:
		return grid.position_of(other).distance_to(grid.position_of(centre)) > radius + 0.001
	var rim: Array[Vector2i] = []
	# No cell is more than 1.16 steps away for each unit of distance.
	for near in grid.get_range(centre, radius * 1.16):
		if not is_outside.call(near) and grid.get_neighbours(near).any(is_outside):
			rim.append(near)
	return rim


# In the corner that is further from the mouse.
func draw_text(overlay: Control, text: String) -> void:
	var font := overlay.get_theme_font(&"source", &"EditorFonts")
	var font_size := roundi(overlay.get_theme_font_size(&"source_size", &"EditorFonts") * 0.8)
	var flags := TextServer.BREAK_MANDATORY | TextServer.BREAK_WORD_BOUND
	var left := HORIZONTAL_ALIGNMENT_LEFT
	var width := overlay.size.x * 0.5 - 4.0 * _MARGIN
	var extent := font.get_multiline_string_size(text, left, width, font_size, -1, flags)
	var height := overlay.size.y - 3.0 * _MARGIN
	if extent.y > height:
		font_size = maxi(floori(font_size * height / extent.y), _SMALLEST_FONT)
		extent = font.get_multiline_string_size(text, left, width, font_size, -1, flags)
	var corner := Vector2(2.0 * _MARGIN, maxf(overlay.size.y - extent.y - 2.0 * _MARGIN, _MARGIN))
	if mouse.x < overlay.size.x * 0.5:
		corner.x = overlay.size.x - extent.x - 2.0 * _MARGIN
	overlay.draw_rect(Rect2(corner, extent).grow(_MARGIN), Color(0.08, 0.09, 0.11, 0.88))
	corner.y += font.get_ascent(font_size)
	overlay.draw_multiline_string(font, corner, text, left, width, font_size, -1, Color.WHITE, flags)
