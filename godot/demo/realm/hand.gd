extends Node3D
## The player's hand: shows what the chosen tool would do under the mouse, and does it on a click.

const Tools := preload("../tools.gd")
const Buildings := preload("buildings.gd")
const Burst := preload("burst.gd")
const CameraRig := preload("camera_rig.gd")
const Hud := preload("hud.gd")
const Preview := preload("preview.gd")
const Scout := preload("scout.gd")
const Signpost := preload("signpost.gd")
const Waterworks := preload("waterworks.gd")
const _REFUSED := Color("ff5a4d")
# A dam jumps to a river this many cells away.
const _SNAP := 2

@export var world: EcotoneWorld
@export var terrain: EcotoneTerrain3D
@export var rig: CameraRig
@export var buildings: Buildings
@export var scout: Scout
@export var hud: Hud
@export var preview: Preview
@export var signpost: Signpost

## Whom new fortresses belong to.
var faction := 0

var _ghost := MeshInstance3D.new()
var _ghost_paint := StandardMaterial3D.new()
var _mouse := Vector2.INF
# The first end of the canal that is being laid out, once it has been clicked.
var _canal: Array[Vector2i] = []
# What the preview was last drawn for.
var _previewed := []


func _ready() -> void:
	_ghost_paint.vertex_color_use_as_albedo = true
	_ghost_paint.vertex_color_is_srgb = true
	_ghost_paint.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_DEPTH_PRE_PASS
	_ghost_paint.render_priority = 1
	_ghost_paint.emission_enabled = true
	_ghost_paint.emission_energy_multiplier = 0.25
	_ghost.material_override = _ghost_paint
	_ghost.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(_ghost)
	rig.clicked.connect(_on_clicked)
	world.regenerated.connect(_start_over)
	hud.tool_bar.chosen.connect(_start_over.unbind(1))


func _input(event: InputEvent) -> void:
	if event is InputEventMouse:
		_mouse = (event as InputEventMouse).position
	elif event.is_action_pressed("ui_cancel"):
		_start_over()


func _process(_delta: float) -> void:
	var on_map := _mouse.is_finite() and get_viewport().gui_get_hovered_control() == null
	var hovered: Variant = rig.pick(_mouse).get("cell") if on_map else null
	var tool := hud.tool_bar.tool
	var state := [hovered, tool, faction, world.get_view(), hud.card.detailed, terrain.fog_player]
	if state == _previewed:
		return
	_previewed = state
	_ghost.hide()
	hud.card.hide()
	if hovered != null:
		var cell: Vector2i = hovered
		if terrain.fog_player < 0 or world.get_visibility(0, cell) != EcotoneWorld.Visibility.UNSEEN:
			hud.card.describe(terrain.get_drawn_view(), cell)
		_preview(tool, _aim(tool, cell))
	elif _is_guided(tool):
		_preview(tool, signpost.cell)
	else:
		_highlight([], Color.WHITE)
		preview.clear()


func use(tool: Tools.Tool, clicked: Vector2i) -> void:
	var cell := _aim(tool, clicked)
	var obstacle := _obstacle(tool, cell)
	if obstacle:
		hud.tool_bar.announce(obstacle)
		return
	if tool.action == Tools.Action.WALK:
		scout.walk_to(cell)
	elif tool.action == Tools.Action.DIG and _canal.is_empty():
		_canal = [cell]
		hud.tool_bar.announce("Now click the canal's other end. Esc cancels.")
	else:
		_commit(tool, cell)
		_start_over()
	# Shows at once, even while the world is paused.
	world.step(0)


func _commit(tool: Tools.Tool, cell: Vector2i) -> void:
	if tool.action == Tools.Action.BUILD:
		buildings.build(tool.kind, cell, faction)
	elif tool.action == Tools.Action.REMOVE and buildings.near(cell) != null:
		buildings.demolish(buildings.near(cell))
	else:
		for event in _events(tool, cell):
			world.queue_event(event)
	if tool.action == Tools.Action.CAST:
		var burst := Burst.new(tool.color, _radius_of(tool), tool.kind in ["rainstorm", "sinkhole"])
		burst.position = terrain.position_of(cell)
		terrain.add_child(burst)
	elif tool.action == Tools.Action.DAM:
		signpost.hide()


# What the tool would do to the world. The forecast is given the same events as the world.
func _events(tool: Tools.Tool, cell: Vector2i) -> Array[Dictionary]:
	match tool.action:
		Tools.Action.BUILD:
			return buildings.get_build_events(tool.kind, cell, faction)
		Tools.Action.CAST:
			return [{"pulse": tool.kind, "at": cell}]
		Tools.Action.DAM:
			return [{"add": tool.kind, "along": Waterworks.dam_route(world, cell)}]
		Tools.Action.DIG when _canal:
			return [{"add": tool.kind, "along": [_canal[0], cell]}]
		Tools.Action.REMOVE when buildings.near(cell) != null:
			return buildings.get_demolish_events(buildings.near(cell))
		Tools.Action.REMOVE:
			return [{"remove": Waterworks.near(world, cell)["id"]}]
	return []


func _start_over() -> void:
	_canal = []
	_previewed = []
	preview.clear()


func _on_clicked(pixel: Vector2) -> void:
	var hit := rig.pick(pixel)
	if hit and hud.tool_bar.tool != null:
		var cell: Vector2i = hit["cell"]
		use(hud.tool_bar.tool, cell)


# The cell that the tool works on when the mouse is over this one.
func _aim(tool: Tools.Tool, cell: Vector2i) -> Vector2i:
	if tool == null or tool.action != Tools.Action.DAM:
		return cell
	if _is_guided(tool) and world.get_grid().get_distance(cell, signpost.cell) <= _SNAP + 1:
		return signpost.cell
	return Tools.nearest(world, Waterworks.RIVER, cell, _SNAP)


# Whether the opening still suggests a place for this tool.
func _is_guided(tool: Tools.Tool) -> bool:
	return signpost.visible and tool != null and tool.action == Tools.Action.DAM


func _preview(tool: Tools.Tool, cell: Vector2i) -> void:
	if tool == null:
		_highlight([cell], Color.WHITE)
		return
	var refused := not _obstacle(tool, cell).is_empty()
	if refused:
		_highlight([cell], _REFUSED)
		preview.clear()
	else:
		_highlight(_footprint(tool, cell), tool.color)
		preview.look_ahead(_events(tool, cell))
	if tool.action == Tools.Action.BUILD:
		_ghost.mesh = buildings.get_model(tool.kind, faction)
		_ghost.position = terrain.position_of(cell)
		_ghost_paint.albedo_color = Color(_REFUSED if refused else Color.WHITE, 0.7)
		_ghost_paint.emission = _REFUSED if refused else tool.color
		_ghost.show()


func _footprint(tool: Tools.Tool, cell: Vector2i) -> Array[Vector2i]:
	var grid := world.get_grid()
	match tool.action:
		Tools.Action.DAM:
			return Waterworks.cells_of(grid, Waterworks.dam_route(world, cell))
		Tools.Action.DIG:
			return grid.get_line(_canal[0] if _canal else cell, cell)
		Tools.Action.REMOVE when buildings.near(cell) != null:
			return grid.get_range(buildings.near(cell).cell, 1.0)
		Tools.Action.REMOVE:
			var route: Array = Waterworks.near(world, cell).get("along", [cell])
			return Waterworks.cells_of(grid, route)
	return grid.get_range(cell, _radius_of(tool))


func _highlight(cells: Array[Vector2i], color: Color) -> void:
	if cells != terrain.highlighted_cells or Color(color, 0.12) != terrain.highlight_color:
		terrain.highlighted_cells = cells
		terrain.highlight_color = Color(color, 0.12)


func _obstacle(tool: Tools.Tool, cell: Vector2i) -> String:
	var grid := world.get_grid()
	match tool.action:
		Tools.Action.BUILD:
			return "The scout is in the way." if grid.get_distance(cell, scout.cell) <= 1.0 else buildings.obstacle(cell)
		Tools.Action.DAM when not world.get_value(Waterworks.RIVER, cell):
			return "A dam needs a river."
		Tools.Action.DIG when _canal and grid.get_distance(_canal[0], cell) > Waterworks.LONGEST_CANAL:
			return "A canal can be %d cells long." % Waterworks.LONGEST_CANAL
		Tools.Action.REMOVE when buildings.near(cell) == null and Waterworks.near(world, cell).is_empty():
			return "Nothing is built there."
	return ""


func _radius_of(tool: Tools.Tool) -> float:
	return Tools.entry(world.get_source_kinds(), tool.kind).get("radius", 0.0)
