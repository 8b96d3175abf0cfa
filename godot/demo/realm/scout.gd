extends Node3D
## A rider who walks where it is sent, lifts the fog, and finds a new way when the land changes.

## There is no way to where it was sent, or there is none any more.
signal stuck

const Tools := preload("../tools.gd")
const Buildings := preload("buildings.gd")
const _CELLS_PER_SECOND := 2.2
const _SIGHT := 8.0

@export var world: EcotoneWorld
@export var terrain: EcotoneTerrain3D
@export var buildings: Buildings

## The cell that it stands on, or is stepping onto.
var cell := Vector2i.ZERO
## The cells still to go.
var route: Array[Vector2i] = []

var _came_from := Vector2i.ZERO
var _step_done := 1.0
var _cost_formula := ""
var _blocked_formula := ""
var _step_cost := 1.0
var _rider := MeshInstance3D.new()
var _dots := MultiMesh.new()


func _ready() -> void:
	_rider.mesh = buildings.get_model("scout", 0)
	_rider.scale = Vector3.ONE * 1.35
	add_child(_rider)
	add_child(_make_dots())
	world.changed.connect(_on_world_changed)
	terrain.origin_shifted.connect(_draw_route.unbind(1))


func _process(delta: float) -> void:
	if not visible:
		return
	if world.ticks_per_second > 0.0:
		advance(delta)
	var from := _place_of(_came_from)
	var to := terrain.nearest_copy(terrain.position_of(cell), from)
	var between := from.lerp(to, _step_done)
	_rider.position = terrain.surface_at(between).get("position", between)
	_rider.position.y += 0.09 * absf(sin(_step_done * TAU))
	if _came_from != cell:
		var heading := atan2(from.x - to.x, from.z - to.z)
		_rider.rotation.y = lerp_angle(_rider.rotation.y, heading, minf(delta * 10.0, 1.0))


## Puts it on the nearest ground that it can walk on. In a world without movement it hides.
func place(near: Vector2i) -> void:
	var movement := Tools.entry(world.get_movements(), Tools.MOVEMENT)
	visible = not movement.is_empty()
	route = []
	_step_done = 1.0
	if visible:
		_cost_formula = movement["cost"]
		_blocked_formula = movement["blocked"]
		cell = Tools.nearest_by_step(world, "not (%s)" % _blocked_formula, near, 48)
		_came_from = cell
		_draw_route()
		_look()


func walk_to(goal: Vector2i) -> void:
	var way := world.find_path(Tools.MOVEMENT, cell, goal, {"occupied": buildings.get_walls()})
	route = way.slice(1)
	_draw_route()
	if way.is_empty():
		stuck.emit()


func get_goal() -> Vector2i:
	return route[-1] if route else cell


## Walks for that long. Rough ground takes longer.
func advance(seconds: float) -> void:
	_step_done = minf(_step_done + seconds * _CELLS_PER_SECOND / sqrt(_step_cost), 1.0)
	if _step_done < 1.0 or route.is_empty():
		return
	_came_from = cell
	cell = route.pop_front()
	_step_done = 0.0
	_step_cost = maxf(world.get_step_value(_cost_formula, _came_from, cell), 0.25)
	_draw_route()
	_look()


func _on_world_changed(_changes: EcotoneChanges) -> void:
	if not visible:
		return
	var goal := get_goal()
	var walking := not route.is_empty()
	# A lake has risen over it, or the ice has melted.
	if world.get_grid().get_neighbours(cell).all(_is_blocked_from):
		place(cell)
	if walking:
		walk_to(goal)
	_look()


# A movement's formulas describe steps, since they may read a wall or a road between two cells.
func _is_blocked_from(neighbour: Vector2i) -> bool:
	return world.get_step_value(_blocked_formula, neighbour, cell) != 0.0


func _look() -> void:
	var viewers: Array[Dictionary] = [{"at": cell, "radius": _SIGHT}]
	for building in buildings.get_all():
		if building.source.faction == 0:
			viewers.append({"at": building.cell, "radius": _SIGHT, "eye_height": 2.5})
	world.reveal(0, viewers)


# A map that wraps repeats, and the camera may be over any of its copies.
func _place_of(map_cell: Vector2i) -> Vector3:
	return terrain.nearest_copy(terrain.position_of(map_cell), terrain.focus.position)


func _draw_route() -> void:
	_dots.instance_count = route.size()
	for index in route.size():
		var size := Vector3(3.0, 1.0, 3.0) if index == route.size() - 1 else Vector3.ONE
		_dots.set_instance_transform(index, Transform3D(Basis.from_scale(size), _place_of(route[index])))


func _make_dots() -> MultiMeshInstance3D:
	var paint := StandardMaterial3D.new()
	paint.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	paint.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	paint.albedo_color = Color(1.0, 1.0, 1.0, 0.85)
	paint.no_depth_test = true
	var dot := CylinderMesh.new()
	dot.top_radius = 0.12
	dot.bottom_radius = 0.12
	dot.height = 0.02
	dot.radial_segments = 16
	dot.material = paint
	_dots.transform_format = MultiMesh.TRANSFORM_3D
	_dots.mesh = dot
	var shown := MultiMeshInstance3D.new()
	shown.multimesh = _dots
	shown.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	return shown
