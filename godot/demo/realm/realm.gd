extends Node3D
## The 3D demo. It starts maps, saves and loads them, and connects the interface to the other nodes.

const Tools := preload("../tools.gd")
const Widgets := preload("../ui/widgets.gd")
const Buildings := preload("buildings.gd")
const CameraRig := preload("camera_rig.gd")
const Hand := preload("hand.gd")
const Hud := preload("hud.gd")
const Opening := preload("opening.gd")
const Overlays := preload("overlays.gd")
const Scout := preload("scout.gd")

const SAVE_PATH := "user://demo.save"
const _LIVING := "living"
const _TICKS_PER_SECOND := 10.0

var _map := _LIVING

@onready var world: EcotoneWorld = $World
@onready var terrain: EcotoneTerrain3D = $Terrain
@onready var rig: CameraRig = $CameraRig
@onready var buildings: Buildings = $Buildings
@onready var scout: Scout = $Scout
@onready var hand: Hand = $Hand
@onready var hud: Hud = $Hud
@onready var _overlays: Overlays = $Overlays
@onready var _living_recipe := world.recipe


func _ready() -> void:
	if get_tree().current_scene == self:
		Widgets.fit_window(get_window())
		get_viewport().msaa_3d = Viewport.MSAA_4X
	var presets := EcotoneRecipe.get_preset_names()
	hud.maps.item_selected.connect(func(index: int) -> void: start(presets[index]))
	hud.reseed.pressed.connect(func() -> void: start(_map, randi() % 100000))
	hud.save.pressed.connect(save_game)
	hud.restore.pressed.connect(load_game)
	hud.pause.toggled.connect(_set_paused)
	hud.fly.toggled.connect(func(on: bool) -> void: rig.flying = on)
	hud.faction.pressed.connect(func() -> void: _set_faction(1 - hand.faction))
	hud.turns.pressed.connect(get_tree().change_scene_to_file.bind("res://demo/turns/turns.tscn"))
	scout.stuck.connect(hud.tool_bar.announce.bind("The scout finds no way there."))
	_set_faction(0)
	start(_LIVING)


## Starts a preset afresh. A seed of -1 is the recipe's own.
func start(map: String, map_seed := -1) -> void:
	_overlays.suspend()
	world.recipe = _living_recipe if map == _LIVING else null
	world.preset = map
	world.seed = map_seed
	world.generate()
	var view := Opening.VIEW if map == _LIVING else _find_start()
	_enter(map, view, Opening.SCOUT if map == _LIVING else view)
	if map == _LIVING:
		Opening.stage(world, buildings, scout)
	hud.fly.button_pressed = map == "endless"


func save_game() -> void:
	world.step(0)
	var game := {
		"world": world.save_to_bytes(),
		"map": _map,
		"view": terrain.cell_at(rig.position),
		"scout": scout.cell,
		"goal": scout.get_goal(),
	}
	# Written to a second file first, so that a failed write leaves the old save intact.
	var file := FileAccess.open(SAVE_PATH + ".new", FileAccess.WRITE)
	var written := file != null and file.store_var(game)
	if written:
		file.flush()
		written = file.get_error() == OK
		file.close()
	written = written and DirAccess.rename_absolute(SAVE_PATH + ".new", SAVE_PATH) == OK
	hud.tool_bar.announce("Saved." if written else "The game could not be saved.")


func load_game() -> void:
	var file := FileAccess.open(SAVE_PATH, FileAccess.READ)
	if file == null:
		hud.tool_bar.announce("There is no save yet. F5 makes one.")
		return
	var stored: Variant = file.get_var()
	var game: Dictionary = stored if stored is Dictionary else {}
	var bytes: PackedByteArray = game.get("world", PackedByteArray())
	_overlays.suspend()
	if bytes.is_empty() or world.load_from_bytes(bytes) != OK:
		_overlays.fit()
		hud.tool_bar.announce("The save is damaged.")
		return
	var view: Vector2i = game["view"]
	var scout_cell: Vector2i = game["scout"]
	var goal: Vector2i = game["goal"]
	_enter(str(game["map"]), view, scout_cell)
	if goal != scout_cell:
		scout.walk_to(goal)
	hud.fly.button_pressed = false
	hud.tool_bar.announce("Loaded.")


# Brings everything into line with a world that has just been made or loaded.
func _enter(map: String, view: Vector2i, scout_cell: Vector2i) -> void:
	_map = map
	terrain.origin_cell = view.snappedi(2)
	rig.jump_to(view)
	buildings.match_world()
	scout.place(scout_cell)
	hud.maps.select(EcotoneRecipe.get_preset_names().find(map))
	hud.tool_bar.fit(world)
	hud.card.fit(world)
	hud.faction.visible = Tools.named("fortress").fits(world)
	_overlays.fit()


func _find_start() -> Vector2i:
	if Tools.named("scout").fits(world):
		var starts: Array[Vector2i] = world.get_fair_starts(2)["cells"]
		if starts:
			return starts[0]
	@warning_ignore("integer_division")
	return Tools.nearest(world, "land", world.get_grid().get_size() / 2, 48)


func _set_paused(paused: bool) -> void:
	world.ticks_per_second = 0.0 if paused else _TICKS_PER_SECOND


func _set_faction(faction: int) -> void:
	hand.faction = faction
	hud.show_faction(faction)
