@tool
extends RefCounted
## A minimap's texture. A worker thread compares the worlds and paints, so a frame pays only for the upload.
## Without threads, [method receive] does that, a few tiles in each frame.
## Call [method cancel] before dropping it.

var region: Rect2i
## Null until the first picture is complete.
var texture: ImageTexture
## Why there will be no picture; empty if there will.
var error := ""
var uploads := 0

var _native := EcotoneNativeMapImage.new()
var _painted: EcotoneSnapshot
var _is_busy := false
var _task := -1
var _share := EcotoneNativeTimeShare.new()
# -1 until the worlds have been compared.
var _tiles_left := -1
var _differs := false
var _is_cancelled := false
# The task's result: null if no pixel has changed.
var _image: Image


func _init(view: EcotoneSnapshot, cells: Rect2i, options: Dictionary) -> void:
	region = cells
	error = _native.start(view, cells, options)


## Paints a region at once. Logs an error and returns null if it cannot.
static func paint_now(view: EcotoneSnapshot, cells: Rect2i, options: Dictionary) -> Image:
	var native := EcotoneNativeMapImage.new()
	var area := cells if cells != Rect2i() else Rect2i(Vector2i.ZERO, view.get_grid().get_size())
	var is_endless := area == Rect2i() and view.has_world()
	var refusal := "an infinite world needs a region" if is_endless else native.start(view, area, options)
	if refusal:
		push_error("make_image: " + refusal)
		return null
	native.paint(native.get_stale_tiles())
	return _image_of(native)


func is_busy() -> bool:
	return _is_busy


func shows(view: EcotoneSnapshot) -> bool:
	return not is_busy() and _painted == view


## Starts to paint this moment, unless it is still busy with an earlier one. Returns whether it did.
func start(view: EcotoneSnapshot) -> bool:
	if error or is_busy() or _painted == view:
		return false
	_painted = view
	_is_busy = true
	_tiles_left = -1
	_differs = false
	if EcotoneNativeTimeShare.has_threads():
		# At a low priority it would queue behind the game's long tasks, and so would `cancel`.
		_task = WorkerThreadPool.add_task(_paint, true)
	return true


## Returns whether the texture has changed.
func receive() -> bool:
	if not is_busy() or not _poll():
		return false
	_wait()
	if _image == null:
		return false
	if texture == null:
		texture = ImageTexture.create_from_image(_image)
	else:
		texture.update(_image)
	_image = null
	uploads += 1
	return true


func cancel() -> void:
	_is_cancelled = true
	_wait()


# Returns whether the painting has ended.
func _poll() -> bool:
	if _task >= 0:
		return WorkerThreadPool.is_task_completed(_task)
	_share.run(_paint_next)
	return _tiles_left == 0


func _wait() -> void:
	if _task >= 0:
		WorkerThreadPool.wait_for_task_completion(_task)
	_task = -1
	_is_busy = false


func _paint() -> void:
	while _paint_next() and not _is_cancelled:
		pass


# Returns whether there is more to do.
func _paint_next() -> bool:
	if _tiles_left < 0:
		_native.set_world(_painted)
		_tiles_left = _native.get_stale_tiles()
	else:
		_differs = _native.paint(1) or _differs
		_tiles_left -= 1
	if _tiles_left == 0 and _differs:
		_image = _image_of(_native)
	return _tiles_left > 0


static func _image_of(native: EcotoneNativeMapImage) -> Image:
	var size := native.get_size()
	return Image.create_from_data(size.x, size.y, false, Image.FORMAT_RGBA8, native.get_rgba())
