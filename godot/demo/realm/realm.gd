extends Node3D
## The 3D demo. It starts maps, saves and loads them, and connects the interface to the other nodes.

const Tools := preload("../tools.gd")
const Widgets := preload("../ui/widgets.gd")
const Buildings := preload("buildings.gd")
const CameraRig := preload("camera_rig.gd")
const DamWalls := preload("dam_walls.gd")
const Hand := preload("hand.gd")
const Hud := preload("hud.gd")
const Opening := preload("opening.gd")
const Overlays := preload("overlays.gd")
const Scout := preload("scout.gd")
const Preview := preload("preview.gd")
const Signpost := preload("signpost.gd")
const Valley := preload("valley.gd")

const SAVE_PATH := "user://demo.save"
const _FRONTIER := "frontier"
const _LIVING := "living"
# These presets are played with the demo's additions.
const _RECIPES: Dictionary[String, EcotoneRecipe] = {
	_FRONTIER: preload("../frontier.toml"), _LIVING: preload("../living.toml")
}
const _FLOOD_LEVEL := 0.3
const _TICKS_PER_SECOND := 10.0

## The preset that is being played, or that the scene starts with.
@export var map := _FRONTIER

@onready var world: EcotoneWorld = $World
@onready var terrain: EcotoneTerrain3D = $Terrain
@onready var rig: CameraRig = $CameraRig
@onready var buildings: Buildings = $Buildings
@onready var scout: Scout = $Scout
@onready var hand: Hand = $Hand
@onready var hud: Hud = $Hud
@onready var preview: Preview = $Preview
@onready var signpost: Signpost = $Signpost
@onready var dam_walls: DamWalls = $DamWalls
@onready var _overlays: Overlays = $Overlays


# The world generates itself as it enters the tree, which is before _ready.
func _enter_tree() -> void:
	_choose_recipe($World as EcotoneWorld, map)


func _ready() -> void:
	if get_tree().current_scene == self:
		Widgets.fit_window(get_window())
		get_viewport().msaa_3d = Viewport.MSAA_4X
	var presets := EcotoneRecipe.get_preset_names()
	hud.maps.item_selected.connect(func(index: int) -> void: start(presets[index]))
	hud.styles.item_selected.connect(func(index: int) -> void: _set_style(Hud.STYLES[index]))
	hud.reseed.pressed.connect(func() -> void: start(map, randi() % 100000))
	hud.save.pressed.connect(save_game)
	hud.restore.pressed.connect(load_game)
	hud.pause.toggled.connect(_set_paused)
	hud.flood.toggled.connect(_set_flood)
	hud.fly.toggled.connect(func(on: bool) -> void: rig.flying = on)
	hud.faction.pressed.connect(func() -> void: _set_faction(1 - hand.faction))
	hud.turns.pressed.connect(get_tree().change_scene_to_file.bind("res://demo/turns/turns.tscn"))
	hud.battle.pressed.connect(get_tree().change_scene_to_file.bind("res://demo/battle/battle.tscn"))
	scout.stuck.connect(hud.tool_bar.announce.bind("The scout finds no way there."))
	world.ticked.connect(func(_tick: int) -> void: hud.calendar.show_date(world))
	_set_faction(0)
	_open(map)


## Starts a preset afresh. A seed of -1 is the recipe's own.
func start(preset: String, map_seed := -1) -> void:
	_overlays.suspend()
	_choose_recipe(world, preset)
	world.seed = map_seed
	world.generate()
	_open(preset)


func save_game() -> void:
	world.step(0)
	var game := {
		"world": world.save_to_bytes(),
		"map": map,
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


static func _choose_recipe(target: EcotoneWorld, preset: String) -> void:
	target.recipe = _RECIPES.get(preset)
	target.preset = preset


# Stages the opening scene of a new world.
func _open(preset: String) -> void:
	var valley := Valley.new()
	if preset == _FRONTIER and valley.find(world):
		_enter(preset, valley.get_middle(world.get_grid()), valley.site)
		Opening.stage_valley(world, buildings, scout, valley)
		signpost.point_at(valley.site, terrain)
		hud.tool_bar.choose("dam")
	elif preset == _LIVING:
		_enter(preset, Opening.LIVING_VIEW, Opening.LIVING_SCOUT)
		Opening.stage_living(world, buildings, scout)
	else:
		var view := _find_start()
		_enter(preset, view, view)
	hud.fly.button_pressed = preset == "endless"


# Brings everything into line with a world that has just been made or loaded.
func _enter(preset: String, view: Vector2i, scout_cell: Vector2i) -> void:
	map = preset
	terrain.origin_cell = view.snappedi(2)
	rig.jump_to(view)
	buildings.match_world()
	dam_walls.rebuild()
	scout.place(scout_cell)
	hud.maps.select(EcotoneRecipe.get_preset_names().find(preset))
	hud.styles.select(Hud.STYLES.find(world.get_surface()["style"]))
	hud.tool_bar.fit(world)
	hud.card.fit(world)
	hud.faction.visible = Tools.named("fortress").fits(world)
	hud.calendar.show_date(world)
	var variables := world.get_variables()
	var sea_level: float = variables.get("flood", 0.0)
	hud.flood.visible = "flood" in variables
	hud.flood.set_pressed_no_signal(sea_level > 0.0)
	signpost.hide()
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


# The style is part of the recipe. A patch changes it, and keeps the game.
func _set_style(style: String) -> void:
	world.apply_recipe(EcotoneRecipe.from_text(world.get_recipe_text()), {"set": ["surface.style=" + style]})
	preview.clear()


func _set_flood(on: bool) -> void:
	world.set_variable("flood", _FLOOD_LEVEL if on else 0.0)
	world.step(0)
	preview.clear()


func _set_faction(faction: int) -> void:
	hand.faction = faction
	hud.show_faction(faction)
