@tool
extends RefCounted
## A terrain's materials, and the uniforms that all of its chunks share.

const ChangeWatch := preload("change_watch.gd")
const LookupTable := preload("lookup_table.gd")
const MaterialTextures := preload("material_textures.gd")
const GROUND_SHADER := preload("shaders/ground.gdshader")
const WATER_SHADER := preload("shaders/water.gdshader")
const STRUCTURE_SHADER := preload("shaders/structure.gdshader")
const GRIDS: Array[String] = ["hex", "hex-flat", "square"]
const STYLES: Array[String] = ["natural", "board", "prism"]
## As in [code]common.gdshaderinc[/code].
const CLOCK_PERIOD := 32768.0
## The shaders' noise and textures all repeat after this many repeats of a material.
const TEXTURE_PERIOD := 256.0
const SCATTER_UNIFORMS: Array[StringName] = [
	&"ecotone_table", &"ecotone_noise", &"ecotone_dimming",
	&"ecotone_albedos", &"ecotone_normals", &"ecotone_cliff_layer", &"ecotone_layers",
]

var structure_material := ShaderMaterial.new()

var _ground_shader: Shader
var _water_shader: Shader
var _fit := []
var _grid: EcotoneGrid
# From cells to repeats of the textures.
var _spacing := PackedFloat64Array([1.0, 1.0])
var _textures := MaterialTextures.new()
var _shared: Dictionary[StringName, Variant] = {}
var _user_parameters: Array[String] = []
var _materials: Dictionary[ShaderMaterial, bool] = {}
var _scatter_materials: Array[ShaderMaterial] = []
var _scatter_distance := -1.0
var _table := LookupTable.new()


## Warnings for the names that the recipe does not have.
static func unknown_names(view: EcotoneSnapshot, materials: Array, scatters: Array) -> PackedStringArray:
	var warnings := PackedStringArray()
	var name_of := func(entry: Dictionary) -> String: return entry["name"]
	for material: String in materials:
		if material not in MaterialTextures.palette(view).map(name_of):
			warnings.append("The recipe has no material '%s'." % material)
	for scatter: String in scatters:
		if scatter not in view.get_scatters().map(name_of):
			warnings.append("The recipe has no scatter '%s'." % scatter)
	return warnings


func start(view: EcotoneSnapshot, ground: Shader, water: Shader, texture_cells: float) -> void:
	_ground_shader = ground if ground != null else GROUND_SHADER
	_water_shader = water if water != null else WATER_SHADER
	_fit = _fit_of(view)
	var grid := GRIDS.find(view.get_grid().get_shape())
	# A Vector2 is too coarse for cells far out.
	_spacing = [1.0 / texture_cells, 1.0 / texture_cells]
	if grid < 2:
		_spacing[1 - grid] *= sqrt(0.75)
	_grid = view.get_grid()
	_share(&"ecotone_grid", grid)
	_share(&"ecotone_table", _table.texture)
	if not _shared.has(&"ecotone_noise"):
		_share(&"ecotone_noise", MaterialTextures.noise())
	_share(&"texture_cells", texture_cells)


## Whether chunks that were built for the last world can show this one.
func still_fit(view: EcotoneSnapshot) -> bool:
	return _fit == _fit_of(view)


func make_material(cell: Vector2i, water: bool) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = _water_shader if water else _ground_shader
	# What floats or flies over the water is drawn after it.
	material.render_priority = -1 if water else 0
	for uniform in _shared:
		material.set_shader_parameter(uniform, _shared[uniform])
	var x := fposmod(cell.x * _spacing[0], TEXTURE_PERIOD)
	var y := fposmod(cell.y * _spacing[1], TEXTURE_PERIOD)
	material.set_shader_parameter(&"ecotone_origin", Vector2(x, y))
	if _grid.is_finite():
		material.set_shader_parameter(&"ecotone_bounds", _rim_from(cell))
	_materials[material] = true
	return material


## Tells a chunk's ground material what its data texture holds.
static func describe_texture(material: ShaderMaterial, update: Dictionary) -> void:
	material.set_shader_parameter(&"ecotone_material_bits", update["material_bits"])
	material.set_shader_parameter(&"ecotone_has_edges", update["has_edges"])
	material.set_shader_parameter(&"ecotone_has_rivers", update["has_rivers"])
	material.set_shader_parameter(&"ecotone_has_old_rivers", update["has_old_rivers"])


func forget(material: ShaderMaterial) -> void:
	if material != null:
		_materials.erase(material)


func set_clocks(now: float, fade_seconds: float, water_clock: float) -> void:
	_table.set_clocks(fmod(now, CLOCK_PERIOD), fade_seconds, fmod(water_clock, CLOCK_PERIOD))


func set_scatter_distance(metres: float) -> void:
	if metres != _scatter_distance:
		_scatter_distance = metres
		for material in _scatter_materials:
			material.set_shader_parameter(&"ecotone_scatter_distance", metres)


func set_dimming(dimming: float) -> void:
	if _shared.get(&"ecotone_dimming") != dimming:
		_share(&"ecotone_dimming", dimming)
		_share_with_scatter()


func set_textures(
	view: EcotoneSnapshot,
	albedo_maps: Dictionary[String, Texture2D],
	normal_maps: Dictionary[String, Texture2D],
	watch: ChangeWatch,
	roughness_maps: Dictionary[String, Texture2D] = {},
	occlusion_maps: Dictionary[String, Texture2D] = {}
) -> void:
	var surface := view.get_surface()
	var shallow: Color = surface["shallow_color"]
	var deep: Color = surface["deep_color"]
	_share(&"ecotone_shallow_color", _rgb(shallow))
	_share(&"ecotone_deep_color", _rgb(deep))
	_share(&"ecotone_style", STYLES.find(surface["style"]))
	_table.set_edges(view.get_edge_kinds())
	if DisplayServer.get_name() != "headless":
		_textures.update(view, albedo_maps, normal_maps, watch, roughness_maps, occlusion_maps)
		_share(&"ecotone_albedos", _textures.albedos)
		_share(&"ecotone_normals", _textures.normals)
		_share(&"ecotone_cliff_layer", _textures.cliff_layer)
		_share(&"ecotone_layers", _textures.get_summaries())
	_share_with_scatter()


func set_overlays(terrain: EcotoneTerrain3D, heat: bool, territory: bool) -> void:
	_share_overlays({
		&"ecotone_has_heat": heat,
		&"ecotone_has_outlines": terrain.show_grid or territory or not terrain.highlighted_cells.is_empty(),
		&"ecotone_has_fog": terrain.fog_player >= 0,
		&"ecotone_grid_color": _rgba(terrain.grid_color if terrain.show_grid else Color.TRANSPARENT),
		&"ecotone_highlight_color": _rgba(terrain.highlight_color),
		&"ecotone_fog_color": _rgb(terrain.fog_color),
	}, terrain.shader_parameters)
	_table.set_colors(terrain.heat_colors, terrain.owner_colors)


## The materials of scatters and cell models, which get the shared uniforms from now on.
func set_model_materials(materials: Array[ShaderMaterial]) -> void:
	structure_material.shader = STRUCTURE_SHADER
	_scatter_materials = materials
	_scatter_materials.append(structure_material)
	_scatter_distance = -1.0
	_share_with_scatter()


# Where the ground's mesh ends, from the centre of a cell. A border that wraps is far away.
func _rim_from(cell: Vector2i) -> Vector4:
	var shape := _grid.get_shape()
	var before := Vector2(1.0 if shape == "hex-flat" else 0.5, 1.0 if shape == "hex" else 0.5)
	var after := Vector2.ONE * (0.5 if shape == "square" else 0.0)
	var low := (Vector2(-cell) - before) * _grid.get_spacing()
	var high := (Vector2(_grid.get_size() - cell) - after) * _grid.get_spacing()
	var far := Vector2(float(_grid.get_wrap() != "none"), float(_grid.get_wrap() == "xy")) * 1e9
	return Vector4(low.x - far.x, low.y - far.y, high.x + far.x, high.y + far.y)


func _share(uniform: StringName, value: Variant) -> void:
	var known: Variant = _shared.get(uniform)
	if typeof(known) == typeof(value) and known == value:
		return
	_shared[uniform] = value
	for material in _materials:
		material.set_shader_parameter(uniform, value)


# The user's parameters win over the uniforms, and one that has been removed returns to its default.
func _share_overlays(uniforms: Dictionary, user_parameters: Dictionary) -> void:
	for dropped in _user_parameters:
		uniforms[StringName(dropped)] = null
	# Copies, so that an array that is changed in place differs from the one that was shared.
	uniforms.merge(user_parameters.duplicate(true), true)
	_user_parameters.assign(user_parameters.keys())
	for uniform: StringName in uniforms:
		_share(uniform, uniforms[uniform])


func _share_with_scatter() -> void:
	for material in _scatter_materials:
		for uniform in SCATTER_UNIFORMS:
			material.set_shader_parameter(uniform, _shared.get(uniform))


static func _fit_of(view: EcotoneSnapshot) -> Array:
	var grid := view.get_grid()
	var fit := [grid.get_shape(), grid.get_size(), grid.get_wrap(), MaterialTextures.palette(view).size()]
	for scatter in view.get_scatters():
		fit.append([scatter["name"], scatter["shape"], scatter["color"]])
	return fit


# Colours are passed as vectors, so that neither renderer converts them from sRGB.
static func _rgb(color: Color) -> Vector3:
	return Vector3(color.r, color.g, color.b)


static func _rgba(color: Color) -> Vector4:
	return Vector4(color.r, color.g, color.b, color.a)
