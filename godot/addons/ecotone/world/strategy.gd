@tool
@abstract
class_name EcotoneStrategy
extends EcotoneSimulation
## What a strategy game asks of an [EcotoneWorld]: paths, sight, fog of war, good places and
## forecasts.
##
## Results are for the current terrain, so ask again when [signal EcotoneSimulation.changed]
## comes. The methods whose names end in [code]_async[/code] work in the background. On a thread of
## your own, use an [EcotonePathfinder] and the same methods of [method EcotoneWorldView.get_view].
## [codeblock]
## var path := world.find_path("infantry", unit.cell, target, {"occupied": other_units})
## world.reveal(0, [{"at": unit.cell, "radius": 7}])
## [/codeblock]

## A call has set the player's fog of war. A restored or loaded world brings its own fog, with
## [signal EcotoneSimulation.changed] or [signal EcotoneSimulation.regenerated] instead.
signal fog_changed(player: int)
## The result of [method forecast_async].
signal forecast_ready(result: EcotoneForecast)

enum Visibility {
	UNSEEN,  ## Never seen.
	EXPLORED,  ## Seen before, but not now.
	VISIBLE,  ## Seen now.
}

var _pathfinders: Dictionary[String, EcotonePathfinder] = {}
# The main thread must never wait for a search in the background, so those have their own.
var _background_pathfinders: Dictionary[String, EcotonePathfinder] = {}
var _forecaster := EcotoneForecaster.new()


## The cheapest path for one of the recipe's movements, with both ends; empty if there is none.
## [param options] may hold:
## [br]- [code]occupied[/code]: cells that count as blocked. A unit may always leave its own.
## [br]- [code]max_cost[/code]: paths that cost more are not found.
## [br]- [code]nearest[/code]: if true, and the goal is blocked or cannot be reached, the path ends
## at the nearest cell that can be.
## [br]- [code]clearance[/code]: the unit's radius in cells, instead of the movement's.
## [br]- [code]player[/code]: search the world as this player knows it. Unseen cells are then open.
## [br]- [code]within[/code]: a [Rect2i] to stay inside. Without one, a search in an infinite world
## widens until its answer is exact, up to 2,048 cells past its ends. If it has found no path by then,
## it logs an error; [method search_path] does not.
func find_path(
	movement: String, from: Vector2i, to: Vector2i, options: Dictionary = {}
) -> Array[Vector2i]:
	return get_pathfinder(movement).find_path(get_view(), from, to, options)


## [method find_path] for many units: one [code]Array[Vector2i][/code] for each cell of
## [param from], to the cell at the same index of [param to].
func find_paths(movement: String, from: Array, to: Array, options: Dictionary = {}) -> Array:
	return get_pathfinder(movement).find_paths(get_view(), from, to, options)


## The cost of the path that [method find_path] returns; [constant @GDScript.INF] if there is none.
func find_path_cost(
	movement: String, from: Vector2i, to: Vector2i, options: Dictionary = {}
) -> float:
	return get_pathfinder(movement).find_path_cost(get_view(), from, to, options)


## The [code]cells[/code] of [method find_path], their [code]cost[/code], and whether the answer is
## [code]exact[/code]. It is not if the search of an infinite world reached its limit: a path, or a
## cheaper one than this, may then lie further out.
func search_path(
	movement: String, from: Vector2i, to: Vector2i, options: Dictionary = {}
) -> Dictionary:
	return get_pathfinder(movement).search_path(get_view(), from, to, options)


## A path of straight lines between any two map points, for units that move freely; empty if there
## is none. See [method EcotonePathfinder.find_smooth_path].
func find_smooth_path(
	movement: String, from: Vector2, to: Vector2, options: Dictionary = {}
) -> PackedVector2Array:
	return get_pathfinder(movement).find_smooth_path(get_view(), from, to, options)


## Each cell that can be reached for at most [param budget], with its cost. Options are
## [method find_path]'s.
func find_reach(
	movement: String, from: Vector2i, budget: float, options: Dictionary = {}
) -> Dictionary[Vector2i, float]:
	var costs: Dictionary[Vector2i, float] = {}
	costs.assign(get_pathfinder(movement).find_reach(get_view(), from, budget, options))
	return costs


## The path that arrives in the earliest turn and, of those, costs least; empty if there is none.
## Each cell of it, with both ends, is a dictionary of [code]cell[/code], [code]turn[/code] (the
## current turn is 1), [code]moves_left[/code] and the [code]cost[/code] so far. [param options]
## may hold those of [method find_path], and:
## [br]- [code]moves[/code] (required): the unit's moves each turn.
## [br]- [code]moves_left[/code]: what it has left in the current turn; by default, all.
## [br]- [code]overspend[/code]: if true, any moves left allow one more step. Otherwise a step that
## costs more than is left waits for the next turn. A unit with all its moves can always take a step.
## [br]- [code]zones_of_control[/code]: a step into one of these cells uses up the moves left.
func find_turn_path(
	movement: String, from: Vector2i, to: Vector2i, options: Dictionary
) -> Array[Dictionary]:
	return get_pathfinder(movement).find_turn_path(get_view(), from, to, options)


## Each cell that can be reached within [param turns], with the last step of
## [method find_turn_path] to it. With 1, that is the current turn. Options are the same.
func find_turn_reach(
	movement: String, from: Vector2i, turns: int, options: Dictionary
) -> Dictionary[Vector2i, Dictionary]:
	var steps: Dictionary[Vector2i, Dictionary] = {}
	steps.assign(get_pathfinder(movement).find_turn_reach(get_view(), from, turns, options))
	return steps


## The path from every cell to the nearest goal, for a crowd; null if it failed. Options are
## [method find_path]'s.
func make_flow_field(movement: String, goals: Array, options: Dictionary = {}) -> EcotoneFlowField:
	return get_pathfinder(movement).make_flow_field(get_view(), goals, options)


## The same as a new [method make_flow_field] with the goals and options of [param field], which stays
## as it is. It searches only where the land has changed, and so is much faster.
func repair_flow_field(movement: String, field: EcotoneFlowField) -> EcotoneFlowField:
	return get_pathfinder(movement).repair_flow_field(get_view(), field)


## [method find_path] in the background, on the world as it is now. The result comes in a later frame,
## while the node is in the tree. A new world, a load or a restore cancels the request.
## [br][br]For a lockstep game, [param options] may also hold a later [code]tick[/code]. The result
## then comes exactly at that tick, after its other signals: a step of several ticks stops there, and
## waits if the search is not done.
## [codeblock]
## var request := world.find_path_async("infantry", from, to, {"tick": world.get_tick() + 2})
## unit.follow(await request.finished)
## [/codeblock]
func find_path_async(
	movement: String, from: Vector2i, to: Vector2i, options: Dictionary = {}
) -> EcotoneRequest:
	var none: Array[Vector2i] = []
	return _start_request(_search(movement, &"find_path", [from, to, _without_tick(options)], none), options)


## [method find_paths] in the background, as in [method find_path_async].
func find_paths_async(movement: String, from: Array, to: Array, options: Dictionary = {}) -> EcotoneRequest:
	var arguments := [from.duplicate(), to.duplicate(), _without_tick(options)]
	return _start_request(_search(movement, &"find_paths", arguments, []), options)


## [method make_flow_field] in the background, as in [method find_path_async].
func make_flow_field_async(movement: String, goals: Array, options: Dictionary = {}) -> EcotoneRequest:
	return _start_request(_search(movement, &"make_flow_field", [goals.duplicate(), _without_tick(options)]), options)


## [method repair_flow_field] in the background, as in [method find_path_async]. Its only option is
## the [code]tick[/code].
func repair_flow_field_async(movement: String, field: EcotoneFlowField, options: Dictionary = {}) -> EcotoneRequest:
	return _start_with_tick_only(_search(movement, &"repair_flow_field", [field]), options)


## The pathfinder of the methods above that answer at once, for [method EcotonePathfinder.prepare].
func get_pathfinder(movement: String) -> EcotonePathfinder:
	_current()
	if not _pathfinders.has(movement):
		_pathfinders[movement] = EcotonePathfinder.create(movement)
	return _pathfinders[movement]


## Whether no ground, and none of the recipe's obstacles, rises above the line between two cells.
## [param options] may hold an [code]eye_height[/code] and a [code]target_height[/code]. Both are
## the recipe's eye height unless given, and sight between equal heights is mutual.
func is_in_sight(from: Vector2i, to: Vector2i, options: Dictionary = {}) -> bool:
	return get_view().is_in_sight(from, to, options)


## The cells within the radius for which [method is_in_sight] holds.
func get_field_of_view(cell: Vector2i, radius: float, options: Dictionary = {}) -> Array[Vector2i]:
	return get_view().get_field_of_view(cell, radius, options)


## Sets a player's fog to what all these viewers see; what was seen before stays explored. Each has
## [code]at[/code] and [code]radius[/code], and may have the options of [method is_in_sight].
## [br][br]Players count from 0. Fog changes at once and is saved with the world. It is not in the
## state hash, so a lockstep peer may keep its own player's alone.
func reveal(player: int, viewers: Array) -> bool:
	return _publish_fog(player, _with_fog_settled(player).reveal(player, viewers))


## [method reveal] in the background, as in [method find_path_async]. The viewers look at the world as
## it is now, and the fog changes just before the result comes. Its only option is the [code]tick[/code].
func reveal_async(player: int, viewers: Array, options: Dictionary = {}) -> EcotoneRequest:
	var request := EcotoneRequest.new()
	request._work = _call_on.bind(get_view(), &"find_visible_cells", [player, viewers.duplicate(true)])
	request._apply = _apply_visible_cells.bind(player)
	request._player = maxi(player, 0)
	request._result = false
	return _start_with_tick_only(request, options)


## As [method reveal], for a game with its own rules of sight.
func set_visible_cells(player: int, cells: Array) -> bool:
	return _publish_fog(player, _with_fog_settled(player).set_visible_cells(player, cells))


## Marks cells as explored without seeing them, as a traded map does.
func explore(player: int, cells: Array) -> bool:
	return _publish_fog(player, _current().explore(player, cells))


## Makes every cell unseen again.
func reset_fog(player: int) -> bool:
	return _publish_fog(player, _with_fog_settled(player).reset_fog(player))


## How much the player knows of the cell.
func get_visibility(player: int, cell: Vector2i) -> Visibility:
	return get_view().get_visibility(player, cell) as Visibility


## Each cell's [enum Visibility].
func read_fog(player: int, region: Rect2i) -> PackedByteArray:
	return get_view().read_fog(player, region)


## The cells within the radius where a formula is highest, best first. [param options] may hold:
## [br]- [code]count[/code]: the most to return; 1 unless given.
## [br]- [code]spacing[/code]: the least distance between two, and from each of [code]taken[/code].
## [br]- [code]where[/code]: a formula that must hold at each.
## [codeblock]
## world.get_best_cells("civilization - 2 * decay", capital, 12, {"count": 3, "spacing": 4})
## [/codeblock]
func get_best_cells(
	formula: String, centre: Vector2i, radius: float, options: Dictionary = {}
) -> Array[Vector2i]:
	return get_view().get_best_cells(formula, centre, radius, options)


## As [method get_best_cells], over a region such as the whole map.
func get_best_cells_in(formula: String, region: Rect2i, options: Dictionary = {}) -> Array[Vector2i]:
	return get_view().get_best_cells_in(formula, region, options)


## The recipe's resources: each one's [code]kind[/code], [code]cell[/code], [code]color[/code] and
## [code]data[/code]. Once play has begun they stay where they are, whatever changes the land or the recipe.
func get_resources() -> Array[Dictionary]:
	return get_view().get_resources()


## A start for each player on a finite map, in [code]cells[/code] and [code]scores[/code]. If no
## fair set is found those are empty, and [code]failure[/code] says why. [param rules] overrides keys
## of the recipe's starts table, such as [code]{"connected_by": "infantry"}[/code].
## [br][br]With a rule such as [code]{"teams": 2}[/code] the starts are sorted by team, and
## [code]teams[/code] has each one's team, from 0. Otherwise it is empty.
func get_fair_starts(players: int, rules: Dictionary = {}) -> Dictionary:
	return get_view().get_fair_starts(players, rules)


## The provinces that a formula such as [code]regions(40, land)[/code] numbers on a finite map, in the
## order of their ids. Values are rounded down, and cells below 0 belong to none. Each has:
## [br]- [code]id[/code]: the formula's value there.
## [br]- [code]cells[/code]: how many cells it has.
## [br]- [code]centre[/code]: the cell that is furthest from its border, for a capital or a label.
## [br]- [code]neighbours[/code]: the ids of the provinces that share a side of a cell with it.
## [br]- [code]outlines[/code]: as from [method EcotoneWorldView.get_borders], with the id as their
## owner. Where the map wraps, an outline is cut into open lines.
func get_provinces(formula: String) -> Array[Dictionary]:
	return get_view().get_provinces(formula)


## What the land will be some ticks after some events, which are [method queue_event]'s dictionaries
## without a [code]tick[/code]. The world itself does not change. Null if an event is refused.
## [codeblock]
## var result := world.forecast([{"add": "fortress", "at": cell}], 100)
## print(result.get_effects().get_biome_cells().size(), " cells would change")
## [/codeblock]
func forecast(events: Array, ticks: int = 100) -> EcotoneForecast:
	return _forecaster.forecast(snapshot(), events, ticks)


## As [method forecast], in the background: [signal forecast_ready] brings the result, while the node
## is in the tree. False if an event is refused.
## [br][br]A request with other events or ticks cancels the one before, as does a new world, a restore
## or a patch. The same request again lets the running one finish, and follows it. So you may ask
## whenever the mouse moves to another cell, and at every tick.
func forecast_async(events: Array, ticks: int = 100) -> bool:
	_sources.place_touched(get_view())
	# Not `snapshot`, which would wait for the step in the background.
	return _forecaster.start(_native.snapshot(), events, ticks)


## Drops the requests of [method forecast_async]. Their signals do not come.
func cancel_forecast() -> void:
	_forecaster.cancel()


## Whether [signal forecast_ready] has yet to come.
func is_forecasting() -> bool:
	return _forecaster.is_busy()


func _search(movement: String, method: StringName, arguments: Array, failure: Variant = null) -> EcotoneRequest:
	var view := get_view()
	if not _background_pathfinders.has(movement):
		_background_pathfinders[movement] = EcotonePathfinder.create(movement)
	var request := EcotoneRequest.new()
	request._work = _call_on.bind(_background_pathfinders[movement], method, [view] + arguments)
	request._result = failure
	return request


# A callable does not keep its object alive, but it does keep what is bound to it.
static func _call_on(target: RefCounted, method: StringName, arguments: Array) -> Variant:
	return target.callv(method, arguments)


# A deep copy, because the game may change its own while the work runs.
static func _without_tick(options: Dictionary) -> Dictionary:
	var others := options.duplicate(true)
	others.erase("tick")
	return others


func _start_with_tick_only(request: EcotoneRequest, options: Dictionary) -> EcotoneRequest:
	for key: Variant in _without_tick(options):
		push_error("unknown option '%s': the only one is 'tick'" % str(key))
		request.cancel()
	return _start_request(request, options)


func _apply_visible_cells(cells: EcotoneNativeVisibleCells, player: int) -> bool:
	return cells != null and _publish_fog(player, _native.reveal_cells(player, cells))


func _with_fog_settled(player: int) -> EcotoneNativeWorld:
	_current()
	_requests.finish_fog(player)
	return _current()


func _send_results() -> void:
	# A new world that is due cancels the requests.
	if not _outdated:
		_requests.deliver_done()


func _send_forecast() -> void:
	if not is_forecasting():
		return
	# A new world that is due cancels the forecast.
	_current()
	var result: EcotoneForecast = _forecaster.poll()
	if result != null:
		forecast_ready.emit(result)


func _replace(native: EcotoneNativeWorld) -> void:
	_pathfinders.clear()
	_background_pathfinders.clear()
	# Its baseline would keep the old world in memory.
	_forecaster = EcotoneForecaster.new()
	super(native)


func _publish_restore_or_patch(changes: EcotoneChanges, has_renames := false) -> bool:
	if changes != null:
		_forecaster.cancel()
	return super(changes, has_renames)


# A step in the background may have ended already, but its land waits for its signals.
func _publish_fog(player: int, done: bool) -> bool:
	if done:
		_view = _native.with_fog(_view)
		fog_changed.emit(player)
	return done
