@tool
extends RefCounted
## Follows the textures and models that the user has given a terrain.

const ChangeWatch := preload("change_watch.gd")
const Looks := preload("looks.gd")
const Models := preload("models.gd")

var textures_stale := true
var models_stale := true
var texture_watch := ChangeWatch.new()
var models: Models

var _model_watch := ChangeWatch.new()
var _terrain: EcotoneTerrain3D


func _init(terrain: EcotoneTerrain3D) -> void:
	_terrain = terrain
	models = Models.new(_model_watch)


func notice_changes() -> void:
	if texture_watch.has_changed(_texture_maps()):
		textures_stale = true
	if _model_watch.has_changed([_terrain.scatter_meshes, _terrain.scatter_models, _terrain.cell_models]):
		models_stale = true


func update_textures(view: EcotoneSnapshot, looks: Looks) -> void:
	textures_stale = false
	looks.set_textures(
		view, _terrain.albedo_maps, _terrain.normal_maps, texture_watch, _terrain.roughness_maps, _terrain.occlusion_maps
	)


## Returns false if the terrain must be built again.
func update_models(view: EcotoneSnapshot, looks: Looks) -> bool:
	models_stale = false
	var still_fit := models.update(view, _terrain)
	looks.set_model_materials(models.get_shader_materials())
	return still_fit


## Warnings for the names that the recipe does not have.
func find_unknown_names(view: EcotoneSnapshot) -> PackedStringArray:
	var materials := []
	for maps: Dictionary in _texture_maps():
		materials += maps.keys()
	return Looks.unknown_names(view, materials, _terrain.scatter_meshes.keys() + _terrain.scatter_models.keys())


func _texture_maps() -> Array:
	return [_terrain.albedo_maps, _terrain.normal_maps, _terrain.roughness_maps, _terrain.occlusion_maps]
