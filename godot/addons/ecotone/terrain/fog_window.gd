@tool
extends RefCounted
## Keeps the fog texture for a terrain's users filled with the cells that the terrain may draw.

const _FogTexture := preload("../fog/fog_texture.gd")
## The window moves in steps of this many cells, so that a moving camera seldom costs an upload.
const _STEP := 64

var _fog := _FogTexture.new()
# What the last update was given.
var _inputs := []


func get_texture() -> Texture2D:
	return _fog.texture


## [param to_cells] takes a global position to one in cells from [param origin], as [param focus] is.
func update(
	view: EcotoneSnapshot, player: int, origin: Vector2i, to_cells: Transform3D, focus: Vector3, distance: float
) -> void:
	# The window has room to spare, so a focus that has moved a little needs no new one.
	var inputs := [player, origin, to_cells, focus.snappedf(8.0), distance]
	if view != null and inputs == _inputs and _fog.follow(view):
		return
	_inputs = inputs
	if view == null or player < 0:
		_fog.turn_off()
		return
	var flat := Vector2(focus.x, focus.z)
	if not flat.length() < 1e9:
		return
	var grid := view.get_grid()
	var area := _area_around(grid, origin + grid.cell_at(flat), distance)
	var axes := Transform2D(
		grid.position_of(Vector2i.RIGHT), grid.position_of(Vector2i.DOWN), grid.position_of(area.position - origin)
	)
	var from_axial := Transform3D(_on_ground(axes.x), _on_ground(axes.y), Vector3.UP, _on_ground(axes.origin))
	_fog.update(view, player, area, from_axial.affine_inverse() * to_cells)


static func _area_around(grid: EcotoneGrid, centre: Vector2i, distance: float) -> Rect2i:
	var area := Rect2i()
	for axis in 2:
		# Chunks are drawn whole, and the centre may be half a step away.
		var reach := (ceili(clampf(distance, 0.0, 1024.0) / grid.get_spacing()[axis] / _STEP) + 2) * _STEP
		var first := snappedi(centre[axis], _STEP) - reach
		var count := 2 * reach
		var side := grid.get_size()[axis]
		if grid.is_finite() and side <= count:
			first = 0
			count = side
		elif grid.is_finite() and "xy"[axis] not in grid.get_wrap():
			first = clampi(first, 0, side - count)
		area.position[axis] = first
		area.size[axis] = count
	return _FogTexture.from_even_cell(area)


static func _on_ground(flat: Vector2) -> Vector3:
	return Vector3(flat.x, 0.0, flat.y)
