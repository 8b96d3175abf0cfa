extends Node
## The state of the 2D game, and what the player's orders do to the world. It draws nothing.

## Anything that the player sees may differ.
signal changed
## The settler has taken a step.
signal stepped(cell: Vector2i)
## An order could not be carried out.
signal refused(reason: String)

const Rules := preload("rules.gd")
const Cities := preload("cities.gd")
const Rival := preload("rival.gd")
const Settler := preload("settler.gd")
const Yields := preload("yields.gd")

const PLAYERS := 4
const TURNS_PER_RIVAL_CITY := 8
const _SIGHT := 4.0
const _KNOWN_AT_START := 8.0

@export var world: EcotoneWorld

var turn := 1
var stock: Dictionary[String, int] = {}
var settler: Settler
var yields: Yields

var _starts: Array[Vector2i] = []


## Starts a game on a new map.
func start(map_seed: int) -> void:
	# The world makes maps from the seed until one has fair starts for so many.
	world.overrides = ["starts.players=%d" % PLAYERS]
	world.seed = map_seed
	world.generate()
	_starts = world.get_fair_starts(PLAYERS)["cells"]
	# They come row by row, and the player should not always begin in the far north.
	for _shift in map_seed % PLAYERS:
		_starts.push_back(_starts.pop_front())
	for rival in range(1, PLAYERS):
		Cities.found(world, rival, _starts[rival])
	turn = 1
	stock = Rules.FIRST_STOCK.duplicate()
	settler = Settler.new(world, _starts[Rules.PLAYER])
	yields = Yields.new(world)
	world.explore(Rules.PLAYER, world.get_grid().get_range(settler.cell, _KNOWN_AT_START))
	_look()
	changed.emit()


## The world as the player last saw it. All that is shown comes from here.
func get_known() -> EcotoneSnapshot:
	return world.get_known_view(Rules.PLAYER)


func has_seen(cell: Vector2i) -> bool:
	return world.get_visibility(Rules.PLAYER, cell) != EcotoneWorld.Visibility.UNSEEN


## What the player's land yields each turn.
func get_income() -> Dictionary[String, int]:
	return yields.of(world.get_view(), world.get_territory(Rules.LAYER, Rules.PLAYER))


## Buys a tile at once, or sends the settler to it to "move", lay a "road" on the way, found a "city",
## "chop", or build a "farm" or a "mine". Returns whether the order was accepted.
func give_order(order: String, cell: Vector2i) -> bool:
	if order != "move" and not has_seen(cell):
		refused.emit("Explore that tile first.")
		return false
	if not _check(get_known(), order, cell):
		return false
	if order == "buy":
		_work(order, cell)
	else:
		settler.order = order
		settler.goal = cell
		_follow_order()
	changed.emit()
	return true


func end_turn() -> void:
	var income := get_income()
	for kind in stock:
		stock[kind] += income[kind]
	if turn % TURNS_PER_RIVAL_CITY == 0:
		for rival in range(1, PLAYERS):
			Rival.expand(world, rival, _starts[rival], settler.cell)
	turn += 1
	settler.moves = Settler.MOVES
	_look()
	_follow_order()
	changed.emit()


func _follow_order() -> void:
	while settler.order and settler.cell != settler.goal:
		# Each step may uncover a better way, or a mountain.
		var way := settler.get_way(settler.order, settler.goal)
		if way.size() < 2:
			settler.order = ""
			refused.emit("The settler finds no way there.")
		elif way[1]["turn"] > 1:
			return
		else:
			_take_step(way[1])
	if settler.order in ["move", "road"]:
		settler.order = ""
	elif settler.order and settler.moves > 0.0:
		# A rival may have come first.
		if _check(world.get_view(), settler.order, settler.goal):
			settler.moves = 0.0
			_work(settler.order, settler.goal)
		settler.order = ""


func _take_step(step: Dictionary) -> void:
	var next: Vector2i = step["cell"]
	var needs_road := "from(dry_land) and not has_edge(road)"
	if settler.order == "road" and world.get_step_value(needs_road, settler.cell, next):
		if not _check(world.get_view(), "road", next):
			settler.order = ""
			return
		_work("road", next)
	settler.cell = next
	settler.moves = step["moves_left"]
	_look()
	stepped.emit(next)


# Whether the land allows the order and the player can pay. If not, it tells the player why.
func _check(view: EcotoneSnapshot, order: String, cell: Vector2i) -> bool:
	var reason := Rules.explain_refusal(view, order, cell)
	var cost: Array = Rules.COSTS.get(order, [])
	if not reason and cost and stock[cost[0]] < cost[1]:
		reason = "That takes %d %s. Your land yields more each turn." % [cost[1], cost[0]]
	if reason:
		refused.emit(reason)
	return reason.is_empty()


func _work(order: String, cell: Vector2i) -> void:
	if order in Rules.COSTS:
		stock[Rules.COSTS[order][0]] -= Rules.COSTS[order][1]
	match order:
		"city":
			Cities.found(world, Rules.PLAYER, cell)
		"buy":
			world.claim(Rules.LAYER, Rules.PLAYER, cell)
		"road":
			world.lay_edges("road", [settler.cell, cell])
		"chop":
			world.pin_class("feature", "none", cell)
			stock["production"] += Rules.TIMBER
		"farm", "mine":
			world.pin_class("improvement", order, cell)
	# Applies the events now, so that the player sees them in this turn.
	world.step(0)
	_look()


func _look() -> void:
	var viewers: Array[Dictionary] = [{"at": settler.cell, "radius": _SIGHT}]
	for cell in Cities.of(world, Rules.PLAYER):
		viewers.append({"at": cell, "radius": _SIGHT, "eye_height": 2.0})
	# Or a tile that was bought behind a mountain would not show its new owner.
	for cell in world.get_territory(Rules.LAYER, Rules.PLAYER):
		viewers.append({"at": cell, "radius": 1.0})
	world.reveal(Rules.PLAYER, viewers)
