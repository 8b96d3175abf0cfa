extends Node3D
## A real-time battle of 500 soldiers. They steer by flow fields, stand on the ground, lift the fog and
## wear paths, while walls go up and a river is dammed.

const Widgets := preload("../ui/widgets.gd")
const CameraRig := preload("../realm/camera_rig.gd")
const Army := preload("army.gd")
const Front := preload("front.gd")
const Hud := preload("hud.gd")
const Soldiers := preload("soldiers.gd")
const Works := preload("works.gd")

const PLAYER := 0
const DAM_TICK := 60
const _CAMP_RADIUS := 8

var armies: Array[Army] = []
var front: Front
var works: Works

# Each soldier's source, which wears the ground.
var _boots := PackedStringArray()

@onready var world: EcotoneWorld = $World
@onready var terrain: EcotoneTerrain3D = $Terrain
@onready var rig: CameraRig = $CameraRig
@onready var soldiers: Soldiers = $Soldiers
@onready var hud: Hud = $Hud


func _ready() -> void:
	if get_tree().current_scene == self:
		Widgets.fit_window(get_window())
		get_viewport().msaa_3d = Viewport.MSAA_4X
	hud.reseed.pressed.connect(func() -> void: start(randi() % 100000))
	hud.fog.toggled.connect(func(on: bool) -> void: terrain.fog_player = PLAYER if on else -1)
	hud.leave.pressed.connect(get_tree().change_scene_to_file.bind("res://demo/realm/realm.tscn"))
	hud.tool_bar.fit(world)
	rig.clicked.connect(_on_clicked)
	world.ticked.connect(_on_ticked)
	soldiers.use_fog(terrain.get_fog_texture())
	_deploy()


func _process(delta: float) -> void:
	var directions := PackedVector3Array()
	for side in Soldiers.SIDES:
		if armies[side].field != null:
			directions.append_array(terrain.directions_at(armies[side].field, soldiers.get_places(side)))
		directions.resize((side + 1) * Soldiers.PER_SIDE)
	var feet := soldiers.march(directions, delta)
	soldiers.stand(feet, terrain.heights_at(feet, false))


## Starts again on another map.
func start(map_seed: int) -> void:
	world.seed = map_seed
	if world.generate():
		_deploy()


func _deploy() -> void:
	front = Front.new(world)
	works = Works.new(world)
	var gates: Array[Vector2i] = []
	for cell in front.road:
		gates.append_array(world.get_grid().get_range(cell, 1))
	var camps: Array[PackedVector3Array] = []
	armies.clear()
	for side in Soldiers.SIDES:
		var camp := PackedVector3Array()
		for cell in world.find_reach(Army.MOVEMENT, front.camps[side], _CAMP_RADIUS - 1):
			camp.append(terrain.position_of(cell) * Vector3(1.0, 0.0, 1.0))
		camps.append(camp)
		armies.append(Army.new(world))
		armies[side].send_to(front.camps[1 - side])
		works.wall_in(front.camps[side], _CAMP_RADIUS, gates)

	soldiers.muster(camps)
	soldiers.cells = terrain.cells_at(soldiers.places)
	_boots.clear()
	for cell in soldiers.cells:
		_boots.append(world.add_source("boots", cell))
	# The player has a map of the battlefield, but sees only what the soldiers see.
	world.explore(PLAYER, world.get_grid().get_range(front.ford, 48))
	world.reveal(PLAYER, soldiers.get_viewers(PLAYER))
	rig.jump_to(front.road[front.road.size() * 3 >> 3])


func _on_ticked(tick: int) -> void:
	for index in soldiers.fight(terrain.cells_at(soldiers.places)):
		world.move_source(_boots[index], soldiers.cells[index])
	# There are ten ticks a second, and the sides take turns.
	var side := tick % Soldiers.SIDES
	world.reveal_async(side, soldiers.get_viewers(side))
	if tick % 10 < Soldiers.SIDES:
		armies[side].replan()
	works.build()
	if tick == DAM_TICK:
		works.dam(front.dam_site)
	hud.show_losses(soldiers.fallen)


func _on_clicked(pixel: Vector2) -> void:
	var hit := terrain.pick_screen(pixel)
	if hit.is_empty():
		return
	var cell: Vector2i = hit["cell"]
	match hud.tool_bar.tool.kind:
		"move":
			armies[PLAYER].send_to(cell)
			terrain.highlighted_cells = [cell]
		"fortress":
			works.wall_in(cell, 2)
		"dam":
			if not works.dam(cell):
				hud.tool_bar.announce("Click a river, away from its fords.")
