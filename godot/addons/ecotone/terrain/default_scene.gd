@tool
extends Node3D
## A camera, a sun and a sky for a scene that lacks them. Each is removed when the scene gets its own.

const SKY := Color("9dbad3")

var _defaults: Dictionary[String, Node] = {}


static func is_wanted() -> bool:
	return not Engine.is_editor_hint() and DisplayServer.get_name() != "headless"


## Looks at [param middle] so that about [param width] metres are in sight.
func fill(middle: Vector3, width: float) -> void:
	var viewport := get_viewport()
	if viewport.get_camera_3d() == null:
		var camera := Camera3D.new()
		camera.fov = 40.0
		camera.near = width * 0.01
		camera.far = width * 10.0
		_add("Camera3D", camera)
		camera.look_at_from_position(middle + Vector3(0.0, 0.62, 0.58) * width, middle)
	if get_tree().root.find_children("*", "Light3D", true, false).is_empty():
		_add("Light3D", _make_sun(width))
	if get_world_3d().environment == null:
		_add("WorldEnvironment", _make_sky())
	get_tree().node_added.connect(_on_node_added)


func _add(kind: String, node: Node) -> void:
	_defaults[kind] = node
	add_child(node)


func _on_node_added(node: Node) -> void:
	for kind: String in _defaults.keys():
		if node.is_class(kind) and node.get_viewport() == get_viewport() and not is_ancestor_of(node):
			_defaults[kind].queue_free()
			_defaults.erase(kind)


static func _make_sun(width: float) -> DirectionalLight3D:
	var sun := DirectionalLight3D.new()
	sun.rotation_degrees = Vector3(-40.0, -65.0, 0.0)
	sun.light_color = Color("fff3dc")
	# Compatibility adds a light with shadows in sRGB, which makes it far brighter.
	var compatibility := RenderingServer.get_current_rendering_method() == "gl_compatibility"
	sun.light_energy = 0.34 if compatibility else 1.1
	sun.shadow_enabled = true
	sun.directional_shadow_max_distance = width * 1.5
	return sun


static func _make_sky() -> WorldEnvironment:
	var node := WorldEnvironment.new()
	node.environment = Environment.new()
	node.environment.background_mode = Environment.BG_COLOR
	node.environment.background_color = SKY
	node.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	node.environment.ambient_light_color = Color("c2cfe4")
	node.environment.ambient_light_energy = 0.42
	return node
