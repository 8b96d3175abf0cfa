extends Node3D
## A strategy camera. This node is the point on the ground that it looks at.

## The left button went down and up without a drag.
signal clicked(pixel: Vector2)

const Keys := preload("../ui/keys.gd")

const NEAREST := 7.0
const FARTHEST := 150.0
const _DRAG_PIXELS := 6.0
const _EASING := 10.0

@export var terrain: EcotoneTerrain3D

## The camera eases towards these. [member tilt] adds to the pitch that goes with the distance.
var distance := 46.0
var yaw := 0.0
var tilt := 0.0
## Glides forward by itself.
var flying := false
var camera := Camera3D.new()

var _shown := Vector2(distance, tilt)
var _velocity := Vector3.ZERO
var _dragged := 0.0
var _holding := false


func _ready() -> void:
	camera.fov = 36.0
	add_child(camera)


func _process(delta: float) -> void:
	var seconds := minf(delta, 0.1)
	yaw += Keys.axis([KEY_E], [KEY_Q]) * 1.8 * seconds
	_zoom(exp(Keys.axis([KEY_EQUAL, KEY_KP_ADD], [KEY_MINUS, KEY_KP_SUBTRACT]) * 1.6 * seconds))
	var direction := Vector3(Keys.pan().x, 0.0, Keys.pan().y)
	if flying:
		direction.z -= 0.45
	var share := 1.0 - exp(-_EASING * seconds)
	_velocity = _velocity.lerp(basis * direction * distance * 0.8, share)
	position += _velocity * seconds
	_ease(share)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseButton:
		_on_button(event as InputEventMouseButton)
	elif event is InputEventMouseMotion:
		_on_motion(event as InputEventMouseMotion)
	elif event is InputEventMagnifyGesture:
		_zoom(1.0 / (event as InputEventMagnifyGesture).factor)
	elif event is InputEventPanGesture:
		_zoom(exp((event as InputEventPanGesture).delta.y * 0.05))


## Cuts to a cell, with no easing.
func jump_to(cell: Vector2i) -> void:
	position = terrain.position_of(cell)
	_velocity = Vector3.ZERO
	_ease(1.0)


## What is under a pixel, as [method EcotoneTerrain3D.pick] describes it.
func pick(pixel: Vector2) -> Dictionary:
	return terrain.pick_screen(pixel)


## How far the camera is from the ground that it looks at, at this moment.
func get_shown_distance() -> float:
	return _shown.x


func _on_button(event: InputEventMouseButton) -> void:
	match event.button_index:
		MOUSE_BUTTON_WHEEL_UP when event.pressed:
			_zoom(0.88)
		MOUSE_BUTTON_WHEEL_DOWN when event.pressed:
			_zoom(1.0 / 0.88)
		MOUSE_BUTTON_LEFT:
			if _holding and not event.pressed and _dragged < _DRAG_PIXELS:
				clicked.emit(event.position)
			_holding = event.pressed
			_dragged = 0.0


func _on_motion(event: InputEventMouseMotion) -> void:
	_dragged += event.relative.length()
	if event.button_mask & MOUSE_BUTTON_MASK_RIGHT:
		yaw -= event.relative.x * 0.006
		tilt = clampf(tilt + event.relative.y * 0.004, -0.5, 0.5)
	elif event.button_mask != 0 and _dragged >= _DRAG_PIXELS:
		var moved := _on_level(event.position - event.relative) - _on_level(event.position)
		position += moved.limit_length(distance)


# Where a pixel's ray meets the level of this node, so that dragged ground stays under the mouse.
func _on_level(pixel: Vector2) -> Vector3:
	var ray := camera.project_ray_normal(pixel)
	return ray * (camera.position.y / maxf(-ray.y, 0.15)) * Vector3(1.0, 0.0, 1.0)


func _zoom(factor: float) -> void:
	distance = clampf(distance * factor, NEAREST, FARTHEST)


func _ease(share: float) -> void:
	_keep_on_map()
	position.y = lerpf(position.y, _ground_under(position), pow(share, 1.5))
	rotation.y = lerp_angle(rotation.y, yaw, share)
	_shown = _shown.lerp(Vector2(distance, tilt), share)
	var zoom := inverse_lerp(log(NEAREST), log(FARTHEST), log(_shown.x))
	var pitch := maxf(lerpf(0.56, 0.92, zoom) + _shown.y, 0.2)
	var eye := Vector3(0.0, sin(pitch), cos(pitch)) * _shown.x
	eye.y = maxf(eye.y, _ground_under(transform * eye) + 2.5 - position.y)
	camera.transform = Transform3D(Basis.looking_at(-eye), eye)
	camera.near = _shown.x * 0.04
	camera.far = _shown.x * 6.0 + 100.0


func _keep_on_map() -> void:
	var grid := terrain.get_world().get_grid()
	if not grid.is_finite():
		return
	var first := grid.position_of(-terrain.origin_cell)
	var last := first + Vector2(grid.get_size() - Vector2i.ONE) * grid.get_spacing()
	if grid.get_wrap() == "none":
		position.x = clampf(position.x, first.x, last.x)
	if grid.get_wrap() != "xy":
		position.z = clampf(position.z, first.y, last.y)


func _ground_under(point: Vector3) -> float:
	return terrain.heights_at([point * Vector3(1.0, 0.0, 1.0)])[0]
