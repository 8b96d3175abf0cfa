extends EcotoneTest
## A terrain seen from straight above in even white light, where each pixel shows its albedo.

const FLAT := "res://tests/recipes/flat.toml"
const GRIDS: Array[String] = ["hex", "hex-flat", "square"]
const SIDE := 96
const MIDDLE := Vector2i(8, 8)
const RED := Color("d02020")
const GREEN := Color("20d020")
const BLUE := Color("2020d0")
const BLACK := Color("202020")
const WHITE := Color("e0e0e0")

var _viewport := SubViewport.new()
var _camera := Camera3D.new()
var _world := EcotoneWorld.new()
var _terrain := EcotoneTerrain3D.new()
var _image: Image


# Frames are drawn only on demand: without a graphics card each takes long.
func _enter_tree() -> void:
	RenderingServer.render_loop_enabled = false
	_viewport.size = Vector2i(SIDE, SIDE)
	_viewport.own_world_3d = true
	_viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	_camera.environment = Environment.new()
	_camera.environment.background_mode = Environment.BG_COLOR
	_camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	_camera.environment.ambient_light_color = Color.WHITE
	_camera.environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	_camera.set_orthogonal(8.0, 1.0, 40.0)
	_camera.transform = Transform3D(Basis(Vector3.RIGHT, -PI / 2.0), Vector3.UP * 20.0)
	_world.recipe = load(FLAT)
	_world.ticks_per_second = 0.0
	_terrain.fill_empty_scene = false
	_terrain.collision_distance = 0.0
	_terrain.fade_seconds = 0.0
	_terrain.frame_budget = 100.0
	_terrain.set_shader_parameter("variation", 0.0)
	for node: Node in [_camera, _world, _terrain]:
		_viewport.add_child(node)
	add_child(_viewport)


func _exit_tree() -> void:
	RenderingServer.render_loop_enabled = true


func _render() -> void:
	await frames(2)
	await until(_terrain.is_settled, "the terrain to settle")
	_capture()


func _capture() -> void:
	RenderingServer.force_draw(false)
	_image = _viewport.get_texture().get_image()


func _apart(a: Color, b: Color) -> float:
	return maxf(absf(a.r - b.r), maxf(absf(a.g - b.g), absf(a.b - b.b)))


func _check_at(flat: Vector2, expected: Color, what: String, tolerance: float = 0.02) -> void:
	var color := _image.get_pixelv(Vector2i(_camera.unproject_position(Vector3(flat.x, 1.0, flat.y))))
	check(_apart(color, expected) <= tolerance, "%s: got %s, expected %s" % [what, color, expected])


func _check_cell(cell: Vector2i, expected: Color, what: String, tolerance: float = 0.02) -> void:
	var point := _terrain.nearest_copy(_terrain.position_of(cell), _camera.position)
	_check_at(Vector2(point.x, point.z), expected, "%s at %s" % [what, cell], tolerance)
