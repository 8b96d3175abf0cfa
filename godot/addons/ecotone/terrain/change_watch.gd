@tool
extends RefCounted
## Detects property changes, also those that call no setter: an array or dictionary that is changed in
## place, and a resource that is edited or reimported.

var _values := []
# For each resource that is watched, the number of its last edit.
var _versions: Dictionary[Resource, int] = {}
var _edits := 0
var _edits_reported := 0


## Whether anything has changed since the last call. It watches the resources among
## [param values], and among the values of their dictionaries.
func has_changed(values: Array) -> bool:
	if _edits == _edits_reported and values == _values:
		return false
	_edits_reported = _edits
	_values = values.duplicate(true)
	_watch(_resources_in(values))
	return true


## A number that changes whenever the resource does.
func version_of(resource: Resource) -> int:
	var version := 0
	for part in _resources_in([resource]):
		version += _versions.get(part, 0)
	return version


## Counts every resource as edited.
func touch_all() -> void:
	for resource in _versions:
		_touch(resource)


func _touch(resource: Resource) -> void:
	_edits += 1
	_versions[resource] = _edits


func _watch(resources: Array[Resource]) -> void:
	for resource: Resource in _versions.keys():
		if resource not in resources:
			resource.changed.disconnect(_touch)
			_versions.erase(resource)
	for resource in resources:
		if resource in _versions:
			continue
		_versions[resource] = 0
		resource.changed.connect(_touch.bind(resource))
		# A new viewport is blank until it has been drawn, and does not say when that is.
		var drawn := RenderingServer.frame_post_draw
		if resource is ViewportTexture and not drawn.is_connected(resource.emit_changed):
			drawn.connect(resource.emit_changed, CONNECT_ONE_SHOT)


# Includes the resources that textures are made from, because edits to an atlas or a gradient do not
# always emit `changed` on the texture.
static func _resources_in(values: Array, found: Array[Resource] = []) -> Array[Resource]:
	for value: Variant in values:
		if value is Dictionary:
			var entries: Dictionary = value
			_resources_in(entries.values(), found)
		elif value is Resource and value not in found:
			var resource: Resource = value
			found.append(resource)
			if resource is Texture:
				_resources_in(_objects_in_inspector(resource), found)
			elif resource is EcotoneModelVariants:
				_resources_in((resource as EcotoneModelVariants).models, found)
	return found


static func _objects_in_inspector(resource: Resource) -> Array:
	var objects := []
	for property in resource.get_property_list():
		if property["type"] == TYPE_OBJECT and property["usage"] & PROPERTY_USAGE_EDITOR:
			var property_name: StringName = property["name"]
			objects.append(resource.get(property_name))
	return objects
