@tool
extends RefCounted
# A player's fog of war in the texture that fog.gdshaderinc reads. It also holds where the cells lie, so
# that a material needs only this one uniform, set once.
#
# Its RGBA8 texels are one run of bytes: four for the flags; twelve floats for the size, the wrap and the
# map from positions to axial coordinates; and then a byte for each cell, row by row.

enum Flag { ON = 1, HEX = 2, SWAPPED = 4, HALF_OFFSET = 8 }

const _WIDTH := 2048
const _SHAPE_FLAGS := {"square": 0, "hex": Flag.HEX, "hex-flat": Flag.HEX | Flag.SWAPPED}

var texture := ImageTexture.new()

var _view: EcotoneSnapshot
var _player := -1
var _area := Rect2i()
var _layout := []
var _cells := PackedByteArray()
var _header := PackedByteArray()


func _init() -> void:
	turn_off()


# The same cells, from one with even coordinates. From there, a step right and a step down are the axial
# axes on every grid.
static func from_even_cell(area: Rect2i) -> Rect2i:
	return area.grow_individual(area.position.x & 1, area.position.y & 1, 0, 0)


# A transform of the canvas, as `update` takes it.
static func in_3d(flat: Transform2D) -> Transform3D:
	var turned := Basis(Vector3(flat.x.x, flat.x.y, 0.0), Vector3(flat.y.x, flat.y.y, 0.0), Vector3.BACK)
	return Transform3D(turned, Vector3(flat.origin.x, flat.origin.y, 0.0))


# Shaders then take every cell as visible.
func turn_off() -> void:
	var header := PackedByteArray([0, 0, 0, 0])
	if header != _header:
		_view = null
		_cells.clear()
		_upload(header)


# The area must come from `from_even_cell`. The x and y of `to_axial * position` are the axial coordinates
# of a global position, from the area's first cell. Uploads nothing if nothing has changed.
func update(view: EcotoneSnapshot, player: int, area: Rect2i, to_axial: Transform3D, half_offset := false) -> void:
	var grid := view.get_grid()
	var layout := _layout_of(grid)
	var stale := _view == null or player != _player or area != _area or layout != _layout
	stale = stale or (view != _view and not view.get_fog_changes_since(_view, player).is_empty())
	if stale:
		_cells = view.read_fog(player, area) if area.has_area() else PackedByteArray()
	_view = view
	_player = player
	_area = area
	_layout = layout
	var header := _header_for(grid, to_axial, half_offset)
	if stale or header != _header:
		_upload(header)


# As `update` with all else as before, which is quicker. False, with nothing done, if it needs an `update`.
func follow(view: EcotoneSnapshot) -> bool:
	if view == _view:
		return true
	if _view == null or _layout != _layout_of(view.get_grid()):
		return false
	if not view.get_fog_changes_since(_view, _player).is_empty() and _area.has_area():
		_cells = view.read_fog(_player, _area)
		_upload(_header)
	_view = view
	return true


static func _layout_of(grid: EcotoneGrid) -> Array:
	return [grid.get_shape(), grid.get_size(), grid.get_wrap()]


func _header_for(grid: EcotoneGrid, to_axial: Transform3D, half_offset: bool) -> PackedByteArray:
	var flags: int = Flag.ON | _SHAPE_FLAGS[grid.get_shape()] | (Flag.HALF_OFFSET if half_offset else 0)
	var size := Vector2i.ZERO if _cells.is_empty() else _area.size
	var period := grid.get_size() * Vector2i(int(grid.get_wrap() != "none"), int(grid.get_wrap() == "xy"))
	var numbers := PackedFloat32Array([size.x, size.y, period.x, period.y])
	for column: Vector3 in [to_axial.basis.x, to_axial.basis.y, to_axial.basis.z, to_axial.origin]:
		numbers.append_array([column.x, column.y])
	return PackedByteArray([flags, 0, 0, 0]) + numbers.to_byte_array()


func _upload(header: PackedByteArray) -> void:
	_header = header
	var bytes := header + _cells
	var rows := ceili(bytes.size() / (4.0 * _WIDTH))
	bytes.resize(rows * 4 * _WIDTH)
	var image := Image.create_from_data(_WIDTH, rows, false, Image.FORMAT_RGBA8, bytes)
	if texture.get_height() == rows:
		texture.update(image)
	else:
		texture.set_image(image)
