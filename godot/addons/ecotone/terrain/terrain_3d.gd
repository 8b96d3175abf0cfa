@tool
@icon("terrain_3d.svg")
class_name EcotoneTerrain3D
extends Node3D
## Shows an [EcotoneWorld] in 3D, and updates as it changes.
##
## Ground, water, scatter and colliders are built around the camera on background threads. In a
## scene with no [EcotoneWorld] it makes one of its own. Positions and directions are global;
## distances are in cells.
## [codeblock]
## var hit := terrain.pick_screen(get_viewport().get_mouse_position())
## if hit:
##     terrain.highlighted_cells = [hit["cell"]]
## [/codeblock]

## Emitted after uploads, once everything in range is built and up to date.
signal settled
## The origin has moved to keep the camera near it. [param offset] has been added to the positions
## of the camera, of this node's children, and of the nodes in [constant SHIFTED_GROUP].
signal origin_shifted(offset: Vector3)

## The [Node3D]s in this group move with the terrain when its origin shifts.
const SHIFTED_GROUP := &"ecotone_shifted"
## The ground around each [Node3D] in this group has colliders before the node moves, however far it is
## from the camera. See [member body_collision_distance].
const BODIES_GROUP := &"ecotone_bodies"

const _GROUP := &"_ecotone_terrains_3d"
const _Collision := preload("collision.gd")
const _Streaming := preload("streaming.gd")
const _UnitSupport := preload("../navigation/unit_support.gd")
const _Viewpoint := preload("viewpoint.gd")
const _WorldLink := preload("world_link.gd")

## Left empty, the nearest [EcotoneWorld] in the tree.
@export var world: EcotoneWorld:
	set(value):
		world = value
		_link.release()
## The distance between neighbouring cells. Heights scale with it.
@export_range(0.01, 100.0, 0.01, "or_greater", "suffix:m") var cell_size := 1.0:
	set(value):
		cell_size = maxf(value, 0.001)
		_streaming.restart()
## Puts the middle of a finite map at this node, and not its first cell.
@export var centered := true:
	set(value):
		centered = value
		_place()
## Shifts the map by this many columns and rows, so that another cell lies at this node. Odd numbers
## are rounded down.
@export var origin_cell := Vector2i.ZERO:
	set(value):
		origin_cell = value
		_place()
## Adds a camera, a light and an environment to a running scene that lacks them.
@export var fill_empty_scene := true

@export_group("Streaming")
## Terrain is built around this node. Left empty, around what the camera looks at.
@export var focus: Node3D
## How far from the focus the terrain is drawn. At 0, nothing is.
@export_range(0.0, 1024.0, 1.0, "suffix:cells") var view_distance := 256.0
## Meshes are at their finest this near to the camera, and at their coarsest past twice this.
@export_range(0.0, 1024.0, 1.0, "suffix:cells") var detail_distance := 56.0
## How far from the camera trees and rocks are drawn.
@export_range(0.0, 1024.0, 1.0, "suffix:cells") var scatter_distance := 150.0
## The origin moves to the camera when that is this far from it, which keeps positions precise in an
## infinite world. At 0, it stays. See [signal origin_shifted].
@export_range(0.0, 8192.0, 1.0, "suffix:cells") var origin_shift_distance := 0.0
## The time that uploads may take in one frame. At least one upload is made, even if it takes longer.
@export_range(0.1, 16.0, 0.1, "or_greater", "suffix:ms") var frame_budget := 0.8

@export_group("Collision")
## How far from the focus the ground has colliders. At 0, it has them only where they are asked for.
@export_range(0.0, 1024.0, 1.0, "suffix:cells") var collision_distance := 32.0
## How far from each node in [constant BODIES_GROUP] the ground is sure to have colliders. Make it more
## than a body's size plus the way that it goes in one physics frame.
@export_range(0.0, 64.0, 0.5, "suffix:cells") var body_collision_distance := 2.0:
	set(value):
		body_collision_distance = clampf(value, 0.0, 64.0)
## The physics layers that the ground is in.
@export_flags_3d_physics var collision_layer := 1:
	set(value):
		collision_layer = value
		_place()

@export_group("Looks")
## Textures in place of the built-in ones, by the name of a material. They must tile.
@export var albedo_maps: Dictionary[String, Texture2D] = {}:
	set(value):
		albedo_maps = value
		_streaming.art.texture_watch.touch_all()
## Normal maps as in OpenGL, by the name of a material.
@export var normal_maps: Dictionary[String, Texture2D] = {}:
	set(value):
		normal_maps = value
		_streaming.art.texture_watch.touch_all()
## Roughness maps, by the name of a material. Green is read, so a packed ORM texture fits too.
@export var roughness_maps: Dictionary[String, Texture2D] = {}:
	set(value):
		roughness_maps = value
		_streaming.art.texture_watch.touch_all()
## Ambient occlusion maps, by the name of a material. Red is read, so a packed ORM texture fits too.
@export var occlusion_maps: Dictionary[String, Texture2D] = {}:
	set(value):
		occlusion_maps = value
		_streaming.art.texture_watch.touch_all()
## Meshes in place of the built-in ones, by the name of a scatter. One unit is one cell. A mesh with
## no surface hides its scatter.
@export var scatter_meshes: Dictionary[String, Mesh] = {}
## A [Mesh], a [PackedScene] or an [EcotoneModelVariants], by the name of a scatter. It comes before
## [member scatter_meshes]. Only the meshes of a scene are used.
@export var scatter_models: Dictionary[String, Resource] = {}
## The same kinds of model, to stand on each cell of a biome, such as [code]"desert"[/code], or of a
## class's member, such as [code]"relief/hills"[/code].
@export var cell_models: Dictionary[String, Resource] = {}
## Whether ground and water are drawn. Turn it off if [member cell_models] take their place.
@export var show_ground := true:
	set(value):
		show_ground = value
		_place()
## How many cells one repeat of a material's textures covers.
@export_range(0.25, 32.0, 0.25, "suffix:cells") var texture_cells := 4.0:
	set(value):
		texture_cells = maxf(value, 0.01)
		_streaming.restart()
## How long changed ground takes to cross-fade, rivers to move to a new course, and scattered items
## to grow or shrink away.
@export_range(0.0, 5.0, 0.05, "suffix:s") var fade_seconds := 0.6
## How long lakes and seas take to rise or fall to a new level on screen. At 0, they jump there, as
## they do in the simulation.
@export_range(0.0, 10.0, 0.05, "or_greater", "suffix:s") var water_seconds := 1.5
## A shader of your own, made from a copy of [code]shaders/ground.gdshader[/code].
@export var ground_shader: Shader:
	set(value):
		ground_shader = value
		_streaming.restart()
## A shader of your own, made from a copy of [code]shaders/water.gdshader[/code].
@export var water_shader: Shader:
	set(value):
		water_shader = value
		_streaming.restart()
## Uniforms for the ground and the water, such as [code]blend_sharpness[/code] or your own.
@export var shader_parameters: Dictionary[String, Variant] = {}
## In Compatibility a sun with shadows is far brighter than in Forward+. This darkens the terrain to
## make up for it, as the sun's energy goes from 0.35 to 1.
@export var soften_sun := true
## Whether ground and scatter cast shadows.
@export var cast_shadows := true:
	set(value):
		cast_shadows = value
		_place()
## The render layers that the terrain is in.
@export_flags_3d_render var layers := 1:
	set(value):
		layers = value
		_place()
## The render layers of scatter, walls, fences and bridges. With none, they are in [member layers].
@export_flags_3d_render var scatter_layers := 0:
	set(value):
		scatter_layers = value
		_place()

@export_group("Overlays")
## Draws the edges of the cells.
@export var show_grid := false
## The colour of the grid's lines.
@export var grid_color := Color(0.05, 0.06, 0.08, 0.4)
## These cells are tinted, and outlined as a whole.
@export var highlighted_cells: Array[Vector2i] = []
## The outline's colour; its alpha is that of the tint.
@export var highlight_color := Color(1.0, 0.96, 0.75, 0.25)
## A layer with owners, whose borders are drawn. Empty for none.
@export var territory_layer := ""
## By owner. Owners past the last colour start again at the first.
@export var owner_colors := EcotoneLook.get_faction_colors():
	set(value):
		owner_colors = value
		_had_own_colors = _had_own_colors or value != EcotoneLook.get_faction_colors()
## A layer's name, or any formula, to draw as a heat map. Empty for none.
@export var heat_map := ""
## The values at the two ends of [member heat_colors].
@export var heat_range := Vector2(0.0, 1.0)
## Left empty, from violet through red to yellow.
@export var heat_colors: Gradient
## The player whose fog of war is drawn, or -1 for none. Explored land is drawn as that player last saw
## it. Colliders are not: they follow the world as it is.
@export_range(-1, 255) var fog_player := -1:
	set(value):
		fog_player = clampi(value, -1, 255)
## Draws the land under the fog as it is now, and not as the player last saw it.
@export var show_live_land := false
## The colour of what that player has never seen.
@export var fog_color := Color("161b24")

var _link := _WorldLink.new(self)
var _units := _UnitSupport.new(self)
var _streaming := _Streaming.new(self)
var _collision := _Collision.new(self)
var _grid := EcotoneGrid.new()
# The cell at this node. Its coordinates are even, so that the offset rows of hexes stay aligned.
var _origin := Vector2i.ZERO
var _viewpoint := _Viewpoint.new()
var _had_own_colors := false
var _frame_usec := 0


## The world that is shown; null outside the tree.
func get_world() -> EcotoneWorld:
	return _link.find()


## What is drawn: the [method EcotoneWorldView.get_known_view] of [member fog_player], or else the world
## as it is. Null if there is no world.
func get_drawn_view() -> EcotoneSnapshot:
	var view := _get_view()
	return view if view == null or fog_player < 0 or show_live_land else view.get_known_view(fog_player)


## The fog of [member fog_player], for shaders of your own that include
## [code]fog/fog.gdshaderinc[/code]. Set their [code]ecotone_fog[/code] to it once: it follows the fog,
## the player, the camera and this node. Cells far past [member view_distance] may count as unseen.
func get_fog_texture() -> Texture2D:
	return _streaming.get_fog_texture()


## The cell under a position, in wrapped coordinates. Past an open border it is off the map.
## A position that is NaN, infinite or too far out is an error, and gives [constant Vector2i.MIN].
func cell_at(point: Vector3) -> Vector2i:
	_get_view()
	var cell := _locate(point)
	if cell == Vector2i.MIN:
		push_error("no cell lies at the position %s" % point)
	return cell


## The centre of a cell, on the ground or on the water over it. On a map that wraps, a cell past
## the border gives its position in that copy of the map. [param view] is as in [method pick].
func position_of(cell: Vector2i, view: EcotoneSnapshot = null) -> Vector3:
	view = _or_live(view)
	var flat := _grid.position_of(cell - _origin)
	var local := Vector3(flat.x, 0.0, flat.y)
	if view != null:
		local = EcotoneNativeTerrain.surface_at(view, _origin, local, true).get("position", local)
	return _from_cells() * local


## The surface above or below a position, as [method pick] describes it.
func surface_at(point: Vector3, on_water: bool = true, view: EcotoneSnapshot = null) -> Dictionary:
	view = _or_live(view)
	if view == null:
		return {}
	return _to_global(EcotoneNativeTerrain.surface_at(view, _origin, _to_cells() * point, on_water, _ground_look()))


## Where a ray meets the ground or, with [param on_water], the water. It needs no collider, and
## sees the world as it is now. Empty for a miss; else with [code]position[/code],
## [code]normal[/code], [code]cell[/code], the name of the [code]material[/code] that is drawn there,
## and whether it is a [code]cliff[/code] and has [code]water[/code]. [param length] limits how far it looks, in cells.
## [br][br]Fog hides nothing from it, so for the mouse use [method pick_screen]. To look at another
## [param view] of the world, pass [method get_drawn_view] or a player's known view.
func pick(
	from: Vector3, direction: Vector3, on_water := true, length := INF, view: EcotoneSnapshot = null
) -> Dictionary:
	view = _or_live(view)
	if view == null:
		return {}
	var start := _to_cells() * from
	var heading := _to_cells().basis * direction
	return _to_global(EcotoneNativeTerrain.pick(view, _origin, start, heading, length, on_water, _ground_look()))


## What the player sees at a point of the viewport, such as the mouse's position, as [method pick]
## describes it. Under fog that is the remembered land. Empty if there is no current camera.
func pick_screen(point: Vector2, on_water := true) -> Dictionary:
	var camera := get_viewport().get_camera_3d() if is_inside_tree() else null
	if camera == null:
		return {}
	return pick(camera.project_ray_origin(point), camera.project_ray_normal(point), on_water, INF, get_drawn_view())


## The scattered items within [param radius] cells of a position, nearest first, as
## [method EcotoneWorldView.get_scatter_near] lists them. Each also has its global [code]position[/code].
## [param view] is as in [method pick].
func get_scatter_near(
	point: Vector3, radius: float, scatters: PackedStringArray = [], view: EcotoneSnapshot = null
) -> Array[Dictionary]:
	view = _or_live(view)
	if view == null:
		return []
	var items := EcotoneNativeTerrain.scatter_near(view, _origin, _to_cells() * point, radius, scatters)
	for item in items:
		var local: Vector3 = item["position"]
		item["position"] = _from_cells() * local
	return items


## On a map that wraps, the same place in the copy of the map that is nearest to [param near].
func nearest_copy(point: Vector3, near: Vector3) -> Vector3:
	_get_view()
	var lap := Vector2(_grid.get_size()) * _grid.get_spacing()
	var apart := _to_cells().basis * (near - point)
	var wrapping := _grid.get_wrap()
	var x := snappedf(apart.x, lap.x) if wrapping != "none" else 0.0
	var z := snappedf(apart.z, lap.y) if wrapping == "xy" else 0.0
	return point + _from_cells().basis * Vector3(x, 0.0, z)


## [method cell_at] for many units in one call.
func cells_at(points: PackedVector3Array) -> Array[Vector2i]:
	return _units.cells_at(points)


## The global y of the surface above or below each point, for many units in one call. A point off
## the map keeps its own y.
func heights_at(points: PackedVector3Array, on_water: bool = true) -> PackedFloat32Array:
	return _units.heights_at(points, on_water)


## A path of straight lines between two positions, with its corners on the surface; empty if there
## is none. See [method EcotonePathfinder.find_smooth_path].
func find_smooth_path(
	movement: String, from: Vector3, to: Vector3, options: Dictionary = {}
) -> PackedVector3Array:
	return _units.find_smooth_path(movement, from, to, options)


## The level direction in which a flow field leads from each position. See
## [method EcotoneFlowField.get_direction].
func directions_at(field: EcotoneFlowField, points: PackedVector3Array) -> PackedVector3Array:
	return _units.directions_at(field, points)


## Makes sure that the ground within [param radius] cells of a position, up to 64, has colliders that
## match the world now. Call it before a ray or a shape query far from the camera. They stay for at
## least [param seconds]. Those that are not ready are built during the call.
func require_colliders(point: Vector3, radius := 2.0, seconds := 2.0) -> void:
	_collision.require([point], radius, seconds)


## Sets one entry of [member shader_parameters].
func set_shader_parameter(parameter: String, value: Variant) -> void:
	shader_parameters[parameter] = value


## Whether everything in range is built and up to date, and the water has reached its level.
func is_settled() -> bool:
	return _streaming.is_settled()


## The number of 32 by 32 chunks, in [code]pieces[/code]; the uploads so far of [code]meshes[/code],
## [code]textures[/code], [code]scatters[/code] and [code]colliders[/code]; and the main thread's
## time in the last frame, in [code]frame_usec[/code].
func get_statistics() -> Dictionary:
	var statistics := _streaming.get_statistics()
	statistics["frame_usec"] = _frame_usec
	return statistics


# Godot only knows a default that is a constant, so these three supply that of owner_colors.
func _validate_property(property: Dictionary) -> void:
	# An instance of a scene that has other colours must still save its return to the default.
	if property["name"] == "owner_colors" and not _had_own_colors:
		if owner_colors == EcotoneLook.get_faction_colors():
			property["usage"] &= ~PROPERTY_USAGE_STORAGE


func _property_can_revert(property: StringName) -> bool:
	return property == &"owner_colors"


func _property_get_revert(property: StringName) -> Variant:
	if property == &"owner_colors":
		return EcotoneLook.get_faction_colors()
	return null


# Not _process or _ready, which a script that extends this one would replace.
func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			add_to_group(_GROUP)
			set_notify_transform(true)
			set_process_internal(true)
			if not _link.switched.is_connected(_on_switched):
				_link.switched.connect(_on_switched)
				_link.regenerated.connect(_on_regenerated)
			_link.enter()
			_place()
		NOTIFICATION_READY:
			get_world()
		NOTIFICATION_EXIT_TREE:
			_streaming.exit_tree()
			_link.exit()
		NOTIFICATION_TRANSFORM_CHANGED, NOTIFICATION_VISIBILITY_CHANGED:
			_place()
		NOTIFICATION_INTERNAL_PROCESS:
			var start := Time.get_ticks_usec()
			if origin_shift_distance > 0.0 and _streaming.native != null and not Engine.is_editor_hint():
				_shift_origin(_look())
			_streaming.process_frame(start + roundi(frame_budget * 1000.0))
			_frame_usec = Time.get_ticks_usec() - start


func _get_view() -> EcotoneSnapshot:
	var shown := _link.find()
	var view := shown.get_view() if shown != null else null
	return view if view != null and view.has_world() else null


func _look() -> _Viewpoint:
	_viewpoint.update(self, _to_cells())
	return _viewpoint


func _or_live(view: EcotoneSnapshot) -> EcotoneSnapshot:
	# This also makes a world that is due, and with it the origin.
	var live := _get_view()
	return view if view != null else live


func _on_switched() -> void:
	_streaming.restart()
	if _link.peek() != null:
		_on_regenerated()


func _on_regenerated() -> void:
	var view := _link.peek().get_view()
	_grid = view.get_grid()
	_streaming.replace_world(view)
	_place()


func _place() -> void:
	if not is_inside_tree():
		return
	var cell := origin_cell + (_grid.get_size() / 2 if centered else Vector2i.ZERO)
	_origin = Vector2i(cell.x & ~1, cell.y & ~1)
	if _streaming.chunks != null:
		_streaming.chunks.place(_origin)
	if _link.peek() != null:
		_link.peek().cell_from_3d = _locate


func _shift_origin(viewpoint: _Viewpoint) -> void:
	var flat := Vector2(viewpoint.focus.x, viewpoint.focus.z)
	if flat.length() <= maxf(origin_shift_distance, 4.0) or viewpoint.followed.is_empty():
		return
	var cell := _grid.cell_at(flat)
	var step := Vector2i(cell.x & ~1, cell.y & ~1)
	var across := _grid.position_of(step)
	var offset := _from_cells().basis * -Vector3(across.x, 0.0, across.y)
	origin_cell += step
	var movers := get_children() + get_tree().get_nodes_in_group(SHIFTED_GROUP)
	_Viewpoint.move_once(movers + viewpoint.followed, offset)
	origin_shifted.emit(offset)


# The world calls this for every source at every tick, so it calls no other script.
func _locate(point: Vector3) -> Vector2i:
	var local := to_local(point) if is_inside_tree() else transform.affine_inverse() * point
	var flat := Vector2(local.x, local.z) / cell_size
	return _grid.wrap_cell(_origin + _grid.cell_at(flat)) if flat.length() < 1e9 else Vector2i.MIN


func _from_cells() -> Transform3D:
	var placed := global_transform if is_inside_tree() else transform
	return placed.scaled_local(Vector3.ONE * cell_size)


func _to_cells() -> Transform3D:
	return _from_cells().affine_inverse()


# What decides which material is drawn where.
func _ground_look() -> Dictionary:
	var own: Array[String] = []
	for material in albedo_maps:
		if albedo_maps[material] != null:
			own.append(material)
	var look := {"texture_cells": texture_cells, "own_textures": own}
	for parameter: String in ["border_roughness", "blend_sharpness", "rock_slope"]:
		# Anything else, such as null, leaves the shader at its default.
		if typeof(shader_parameters.get(parameter)) in [TYPE_FLOAT, TYPE_INT]:
			look[parameter] = shader_parameters[parameter]
	return look


func _to_global(hit: Dictionary) -> Dictionary:
	if not hit.is_empty():
		var point: Vector3 = hit["position"]
		var normal: Vector3 = hit["normal"]
		hit["position"] = _from_cells() * point
		hit["normal"] = (_to_cells().basis.transposed() * normal).normalized()
	return hit


func _get_configuration_warnings() -> PackedStringArray:
	return _streaming.report.warnings
