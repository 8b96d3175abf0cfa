extends RefCounted
## The player's unit: where it is, and how far it can go. The recipe's movement has the costs of hills,
## forests, rivers and roads, and ends the turn when the unit embarks or lands.

const Rules := preload("rules.gd")
const MOVES := 3.0

var cell: Vector2i
var moves := MOVES
## What it is to do at [member goal]; empty if nothing. An order goes on at the start of each turn.
var order := ""
var goal: Vector2i

var _world: EcotoneWorld
var _road_finder: EcotonePathfinder


func _init(world: EcotoneWorld, start: Vector2i) -> void:
	_world = world
	_road_finder = Rules.make_road_finder(world)
	cell = start


## The cells that it can still reach in this turn.
func get_reach() -> Array[Vector2i]:
	return _world.find_turn_reach(Rules.MOVEMENT, cell, 1, _options()).keys()


## Its steps to a cell for an order, each with its turn. Only a move may end as near as it can get.
func get_way(for_order: String, to: Vector2i) -> Array[Dictionary]:
	var finder := _road_finder if for_order == "road" else _world.get_pathfinder(Rules.MOVEMENT)
	return finder.find_turn_path(_world.get_view(), cell, to, _options().merged({"nearest": for_order == "move"}))


# With `player`, it plans by what the player knows, so its paths give nothing away.
func _options() -> Dictionary:
	return {"moves": MOVES, "moves_left": moves, "player": Rules.PLAYER}
