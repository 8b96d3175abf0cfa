extends Node3D
## The player's hand: shows what the chosen tool would do under the mouse, and does it on a click.

const Tools := preload("../tools.gd")
const Buildings := preload("buildings.gd")
const Burst := preload("burst.gd")
const CameraRig := preload("camera_rig.gd")
const Hud := preload("hud.gd")
const Scout := preload("scout.gd")
const _REFUSED := Color("ff5a4d")

@export var world: EcotoneWorld
@export var terrain: EcotoneTerrain3D
@export var rig: CameraRig
@export var buildings: Buildings
@export var scout: Scout
@export var hud: Hud

## Whom new fortresses belong to.
var faction := 0

var _ghost := MeshInstance3D.new()
var _ghost_paint := StandardMaterial3D.new()
var _mouse := Vector2.INF
# What the preview was last drawn for.
var _previewed := []


func _ready() -> void:
	_ghost_paint.vertex_color_use_as_albedo = true
	_ghost_paint.vertex_color_is_srgb = true
	_ghost_paint.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_DEPTH_PRE_PASS
	_ghost_paint.emission_enabled = true
	_ghost_paint.emission_energy_multiplier = 0.25
	_ghost.material_override = _ghost_paint
	_ghost.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(_ghost)
	rig.clicked.connect(_on_clicked)
	world.regenerated.connect(func() -> void: _previewed = [null])


func _input(event: InputEvent) -> void:
	if event is InputEventMouse:
		_mouse = (event as InputEventMouse).position


func _process(_delta: float) -> void:
	var on_map := _mouse.is_finite() and get_viewport().gui_get_hovered_control() == null
	var hit := rig.pick(_mouse) if on_map else {}
	var state := []
	if hit:
		state = [hit["cell"], hud.tool_bar.tool, faction, world.get_view(), hud.card.detailed]
	if state == _previewed:
		return
	_previewed = state
	_ghost.hide()
	if hit:
		var cell: Vector2i = hit["cell"]
		_preview(hud.tool_bar.tool, cell)
	else:
		hud.card.hide()
		_highlight([], Color.WHITE)


func use(tool: Tools.Tool, cell: Vector2i) -> void:
	var obstacle := _obstacle(tool, cell)
	if obstacle:
		hud.tool_bar.announce(obstacle)
		return
	match tool.action:
		Tools.Action.WALK:
			scout.walk_to(cell)
		Tools.Action.BUILD:
			buildings.build(tool.kind, cell, faction)
		Tools.Action.REMOVE:
			buildings.demolish(buildings.near(cell))
		Tools.Action.CAST:
			world.pulse(tool.kind, cell)
			var burst := Burst.new(tool.color, _radius_of(tool), tool.kind in ["rainstorm", "sinkhole"])
			burst.position = terrain.position_of(cell)
			terrain.add_child(burst)
	# Shows at once, even while the world is paused.
	world.step(0)


func _on_clicked(pixel: Vector2) -> void:
	var hit := rig.pick(pixel)
	if hit and hud.tool_bar.tool != null:
		var cell: Vector2i = hit["cell"]
		use(hud.tool_bar.tool, cell)


func _preview(tool: Tools.Tool, cell: Vector2i) -> void:
	if terrain.fog_player >= 0 and world.get_visibility(0, cell) == EcotoneWorld.Visibility.UNSEEN:
		hud.card.hide()
	else:
		hud.card.describe(world, cell)
	if tool == null:
		_highlight([cell], Color.WHITE)
		return
	var refused := not _obstacle(tool, cell).is_empty()
	var color := _REFUSED if refused else tool.color
	if tool.action == Tools.Action.REMOVE and not refused:
		_highlight(world.get_grid().get_range(buildings.near(cell).cell, 1.0), color)
	else:
		_highlight(world.get_grid().get_range(cell, 0.0 if refused else _radius_of(tool)), color)
	if tool.action == Tools.Action.BUILD:
		_ghost.mesh = buildings.get_model(tool.kind, faction)
		_ghost.position = terrain.position_of(cell)
		_ghost_paint.albedo_color = Color(_REFUSED if refused else Color.WHITE, 0.7)
		_ghost_paint.emission = color
		_ghost.show()


func _highlight(cells: Array[Vector2i], color: Color) -> void:
	if cells != terrain.highlighted_cells or Color(color, 0.12) != terrain.highlight_color:
		terrain.highlighted_cells = cells
		terrain.highlight_color = Color(color, 0.12)


func _obstacle(tool: Tools.Tool, cell: Vector2i) -> String:
	if tool.action == Tools.Action.REMOVE and buildings.near(cell) == null:
		return "No building stands there."
	if tool.action != Tools.Action.BUILD:
		return ""
	if world.get_grid().get_distance(cell, scout.cell) <= 1.0:
		return "The scout is in the way."
	return buildings.obstacle(cell)


func _radius_of(tool: Tools.Tool) -> float:
	return Tools.entry(world.get_source_kinds(), tool.kind).get("radius", 0.0)
