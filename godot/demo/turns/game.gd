extends Node2D
## The rules of the 2D game: a scout, buildings that cost food, roads, and a rival that spreads.

const Tools := preload("../tools.gd")
const Token := preload("token.gd")

const PRICES: Dictionary[String, int] = {
	"fortress": 10, "necromancer_tower": 6, "oasis": 3, "frost_well": 3
}
const TICKS_PER_TURN := 25
const _MOVES := 5.0
const _SIGHT := 7.0
const _FOOD_PER_HARVEST := 60.0

@export var world: EcotoneWorld
@export var tiles: EcotoneTileMap

var turn := 1
var food := 12
var moves := _MOVES
var scout := Vector2i(16, 38)

# Where the scout is heading. It goes on at the start of each turn.
var _goal := scout
var _walk: Tween
var _scout_token := Token.new("scout", EcotoneLook.get_faction_colors()[0].darkened(0.35))
var _buildings: Dictionary[Vector2i, Token] = {}
var _lookouts: Array[Vector2i] = []
var _last_fortresses: Dictionary[int, Vector2i] = {}
var _rival_frontier := Vector2i(24, 33)


func _ready() -> void:
	_add_building("fortress", Vector2i(11, 42), 0)
	_add_building("fortress", _rival_frontier, 1)
	_scout_token.position = tiles.position_of(scout)
	add_child(_scout_token)
	world.step(4 * TICKS_PER_TURN)
	world.explore(0, world.get_grid().get_range(Vector2i(19, 38), 16.0))
	# That map shows the rival's first fortress too.
	_buildings[_rival_frontier].show()
	_look()


## The cells that the scout can still reach in this turn.
func get_reach() -> Dictionary:
	return world.find_turn_reach(Tools.MOVEMENT, scout, 1, _scout_rules())


## The scout's steps to a cell, or as near to it as it can get, each with its turn.
func get_way(goal: Vector2i) -> Array[Dictionary]:
	return world.find_turn_path(Tools.MOVEMENT, scout, goal, _scout_rules().merged({"nearest": true}))


## The food that the player's land would yield now.
func get_harvest() -> int:
	var total := 0.0
	for cell in world.get_territory("civilization", 0):
		var yielded: float = world.get_biome_data(cell).get("food", 0.0)
		total += yielded
	return ceili(total / _FOOD_PER_HARVEST)


## Sends the scout to a cell, however many turns that takes.
func move_scout(goal: Vector2i) -> void:
	_goal = goal
	var passed: Array[Vector2i] = []
	# Each step may uncover a better way, or a sea.
	var way := get_way(goal)
	while way.size() > 1 and way[1]["turn"] == 1:
		scout = way[1]["cell"]
		moves = way[1]["moves_left"]
		passed.append(scout)
		_look()
		way = get_way(goal)
	if way.size() <= 1:
		_goal = scout
	_animate(passed)


## Returns the reason on failure, or an empty string.
func build(kind: String, cell: Vector2i) -> String:
	if world.get_visibility(0, cell) != EcotoneWorld.Visibility.VISIBLE:
		return "You can build only where you see."
	if cell in _buildings or cell == scout or not world.get_value(Tools.BUILDABLE, cell):
		return "There is no room to build there."
	if food < PRICES[kind]:
		return "That takes %d food. End the turn to harvest." % PRICES[kind]
	food -= PRICES[kind]
	_add_building(kind, cell, 0)
	# Applies the events without a tick, so that a new road can be used at once.
	world.step(0)
	_look()
	return ""


func end_turn() -> void:
	if turn % 4 == 0:
		_expand_rival()
	world.step(TICKS_PER_TURN)
	turn += 1
	food += get_harvest()
	moves = _MOVES
	_look()
	move_scout(_goal)


func _animate(passed: Array[Vector2i]) -> void:
	if passed.is_empty():
		return
	if _walk != null:
		_walk.kill()
	_walk = _scout_token.create_tween()
	for cell in passed:
		_walk.tween_property(_scout_token, "position", tiles.position_of(cell), 0.08)


func _expand_rival() -> void:
	var options := {"count": 8, "spacing": 2.0, "where": Tools.BUILDABLE + " and civilization < 0.1"}
	for cell in world.get_best_cells("water - 2 * decay", _rival_frontier, 11.0, options):
		if cell not in _buildings and cell != scout:
			_rival_frontier = cell
			_add_building("fortress", cell, 1)
			return


func _add_building(kind: String, cell: Vector2i, faction: int) -> void:
	var color := EcotoneLook.get_faction_colors()[faction] if kind == "fortress" else Tools.named(kind).color.darkened(0.45)
	var token := Token.new(kind, color)
	token.position = tiles.position_of(cell)
	var source := EcotoneSource2D.new()
	source.kind = kind
	source.faction = faction
	token.add_child(source)
	add_child(token)
	move_child(token, 0)
	token.hide()
	_buildings[cell] = token
	if kind == "fortress":
		if faction in _last_fortresses:
			_join_by_road(cell, faction)
		_last_fortresses[faction] = cell
	if faction == 0:
		_lookouts.append(cell)


func _join_by_road(fortress: Vector2i, faction: int) -> void:
	var route := world.find_path(Tools.MOVEMENT, _last_fortresses[faction], fortress)
	if route.size() > 1:
		world.lay_edges("road", route)


# The scout plans by what the player knows, so its paths give nothing away.
func _scout_rules() -> Dictionary:
	var known := _buildings.keys().filter(func(cell: Vector2i) -> bool: return _buildings[cell].visible)
	return {"moves": _MOVES, "moves_left": moves, "occupied": known, "player": 0}


func _look() -> void:
	var viewers: Array[Dictionary] = [{"at": scout, "radius": _SIGHT}]
	for cell in _lookouts:
		viewers.append({"at": cell, "radius": _SIGHT, "eye_height": 2.5})
	world.reveal(0, viewers)
	# Like the land, a building stays on the map once it has been seen.
	for cell in _buildings:
		if world.get_visibility(0, cell) == EcotoneWorld.Visibility.VISIBLE:
			_buildings[cell].show()
