extends WorldEnvironment
## Sun, sky and haze. The haze and the shadows follow the zoom, and the terrain ends inside the haze.

const CameraRig := preload("camera_rig.gd")
const _HAZE := Color("b4c9dc")

@export var rig: CameraRig
@export var terrain: EcotoneTerrain3D

var _sun := DirectionalLight3D.new()


func _ready() -> void:
	var compatibility := RenderingServer.get_current_rendering_method() == "gl_compatibility"
	_sun.rotation_degrees = Vector3(-36.0, -58.0, 0.0)
	_sun.light_color = Color("fff0d6")
	# Compatibility adds a light with shadows in sRGB, which makes it far brighter.
	_sun.light_energy = 0.3 if compatibility else 1.15
	_sun.shadow_enabled = true
	_sun.directional_shadow_mode = DirectionalLight3D.SHADOW_PARALLEL_2_SPLITS
	_sun.directional_shadow_split_1 = 0.5
	add_child(_sun)

	environment = Environment.new()
	environment.background_mode = Environment.BG_SKY
	environment.sky = _make_sky()
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = Color("c2cfe4")
	environment.ambient_light_energy = 0.42
	environment.fog_enabled = true
	environment.fog_mode = Environment.FOG_MODE_DEPTH
	environment.fog_density = 1.0
	environment.fog_depth_curve = 1.1
	environment.fog_sky_affect = 0.0
	environment.fog_light_color = _HAZE


func _process(_delta: float) -> void:
	var distance := rig.get_shown_distance()
	var reach := 50.0 + distance * 1.7
	terrain.view_distance = snappedf(reach, 16.0) + 16.0
	terrain.scatter_distance = maxf(150.0, distance * 1.6)
	environment.fog_depth_begin = distance + 8.0
	environment.fog_depth_end = distance * 0.75 + reach
	environment.fog_light_color = terrain.fog_color if terrain.fog_player >= 0 else _HAZE
	_sun.directional_shadow_max_distance = 12.0 + distance * 2.0


static func _make_sky() -> Sky:
	var colors := ProceduralSkyMaterial.new()
	colors.sky_top_color = Color("5b8fce")
	colors.sky_horizon_color = _HAZE
	colors.ground_horizon_color = _HAZE
	colors.ground_bottom_color = _HAZE
	var sky := Sky.new()
	sky.sky_material = colors
	sky.radiance_size = Sky.RADIANCE_SIZE_32
	return sky
