@tool
extends RefCounted
## The meshes of a terrain's scatters and cell models: built in, or the user's.

const ChangeWatch := preload("change_watch.gd")
const ModelMesh := preload("model_mesh.gd")
const ScatterShapes := preload("scatter_shapes.gd")


## The variants of one scatter or cell model.
class Choice:
	var meshes: Array[Mesh] = []
	## Empty if there is only one.
	var weights := PackedFloat32Array()


## By the index of a scatter.
var scatters: Array[Choice] = []
## In the order of the native scene's cell models.
var cells: Array[Choice] = []
## What cannot be drawn, by property and key.
var problems: Dictionary[String, String] = {}

# The class and the member of each of the cells.
var _members: Array[PackedStringArray] = []
# Meshes by what they were made from: those in use, and those of the update before.
var _made: Dictionary[Array, Mesh] = {}
var _made_before: Dictionary[Array, Mesh] = {}
var _watch: ChangeWatch


func _init(watch: ChangeWatch) -> void:
	_watch = watch


## Returns false if a native scene that was started before cannot show the new models.
func update(view: EcotoneSnapshot, terrain: EcotoneTerrain3D) -> bool:
	var before := _layout()
	_made_before = _made
	_made = {}
	problems = {}
	scatters = []
	for scatter in view.get_scatters():
		var key: String = scatter["name"]
		var usual: Mesh = terrain.scatter_meshes.get(key)
		if usual == null:
			usual = _once([key, scatter["shape"], scatter["color"]], ScatterShapes.make.bind(scatter["shape"], scatter["color"]))
		var model: Resource = terrain.scatter_models.get(key)
		scatters.append(_choice_of(model, usual, 'scatter_models["%s"]' % key))
	cells = []
	_members = []
	for key in terrain.cell_models:
		var place := 'cell_models["%s"]' % key
		var member := key.split("/", true, 1) if "/" in key else PackedStringArray(["", key])
		if not _has_member(view, member[0], member[1]):
			problems[place] = 'the recipe has no such biome or member; write "BIOME" or "CLASS/MEMBER"'
		elif terrain.cell_models[key] != null:
			_members.append(member)
			cells.append(_choice_of(terrain.cell_models[key], ArrayMesh.new(), place))
	_made_before = {}
	return _layout() == before


## Call it before the native scene starts.
func describe_to(native: EcotoneNativeTerrain) -> void:
	for choice in scatters:
		native.add_scatter_variants(choice.weights)
	for index in cells.size():
		native.add_cell_model(_members[index][0], _members[index][1], cells[index].weights)


func get_shader_materials() -> Array[ShaderMaterial]:
	var materials: Array[ShaderMaterial] = []
	for choice: Choice in scatters + cells:
		for mesh in choice.meshes:
			for surface in mesh.get_surface_count():
				var material := mesh.surface_get_material(surface) as ShaderMaterial
				if material != null:
					materials.append(material)
	return materials


func _layout() -> Array:
	return [_members, (scatters + cells).map(func(choice: Choice) -> PackedFloat32Array: return choice.weights)]


func _choice_of(model: Resource, usual: Mesh, place: String) -> Choice:
	var choice := Choice.new()
	var variants := model as EcotoneModelVariants
	if variants == null or variants.models.is_empty():
		choice.meshes = [_mesh_of(model if variants == null else null, usual, place)]
		return choice
	var total := 0.0
	for index in variants.models.size():
		var weight := variants.weights[index] if index < variants.weights.size() else 1.0
		total += weight if weight >= 0.0 else NAN
		choice.weights.append(weight)
		choice.meshes.append(_mesh_of(variants.models[index], usual, place))
	if not (total > 0.0 and is_finite(total)):
		problems[place] = "the weights must be finite, 0 or more, and not all 0"
		choice.weights.fill(1.0)
	return choice


func _mesh_of(model: Resource, usual: Mesh, place: String) -> Mesh:
	if model is Mesh or model is PackedScene:
		var mesh := _once([model, _watch.version_of(model)], func() -> Mesh: return ModelMesh.new().merge(model))
		if model is PackedScene and mesh.get_surface_count() == 0:
			problems[place] = "the scene has no visible MeshInstance3D"
		return mesh
	if model != null:
		problems[place] = "a model must be a Mesh or a PackedScene, not a %s" % model.get_class()
	return usual


func _once(source: Array, make: Callable) -> Mesh:
	if source not in _made:
		_made[source] = _made_before[source] if source in _made_before else make.call()
	return _made[source]


static func _has_member(view: EcotoneSnapshot, cell_class: String, member: String) -> bool:
	if cell_class not in view.get_class_names() and not cell_class.is_empty():
		return false
	var members := view.get_biomes() if cell_class.is_empty() else view.get_class_members(cell_class)
	return members.any(func(info: Dictionary) -> bool: return info["name"] == member)
