@tool
extends RefCounted
## Watches for strong suns in Compatibility. That renderer adds a light with shadows to the rest in
## sRGB, so that an energy of 1 overexposes pale ground to white.

## The highest energy that needs no dimming, and the albedo multiplier at an energy of 1.
const MILD := 0.35
const DIMMEST := 0.6

var _lights: Array[DirectionalLight3D] = []


func _init(tree: SceneTree) -> void:
	if RenderingServer.get_current_rendering_method() != "gl_compatibility":
		return
	if DisplayServer.get_name() != "headless":
		_lights.assign(tree.root.find_children("*", "DirectionalLight3D", true, false))
		tree.node_added.connect(_on_node_added)


## What to multiply albedos by.
func get_dimming(world: World3D) -> float:
	var energy := 0.0
	for index in range(_lights.size() - 1, -1, -1):
		if not is_instance_valid(_lights[index]):
			_lights.remove_at(index)
			continue
		var light := _lights[index]
		if light.shadow_enabled and light.is_inside_tree() and light.is_visible_in_tree():
			energy += light.light_energy if light.get_world_3d() == world else 0.0
	return lerpf(1.0, DIMMEST, clampf(inverse_lerp(MILD, 1.0, energy), 0.0, 1.0))


func _on_node_added(node: Node) -> void:
	var light := node as DirectionalLight3D
	if light != null and light not in _lights:
		_lights.append(light)
