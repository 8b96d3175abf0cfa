extends RefCounted
## One side's orders: a flow field that is made, and kept up to date, in the background.

const MOVEMENT := "infantry"

## Null until the first order is ready.
var field: EcotoneFlowField
var goal: Vector2i

var _world: EcotoneWorld
var _request: EcotoneRequest


func _init(world: EcotoneWorld) -> void:
	_world = world


## They keep to the old order until the new one is ready.
func send_to(cell: Vector2i) -> void:
	goal = cell
	if _request != null:
		_request.cancel()
	var goals := _world.get_grid().get_range(cell, 3).filter(_world.get_grid().has_cell)
	_await(_world.make_flow_field_async(MOVEMENT, goals, {"nearest": true}))


## Call it when walls, water or paths may have changed the way.
func replan() -> void:
	if field != null and not _request.is_pending():
		_await(_world.repair_flow_field_async(MOVEMENT, field))


func _await(request: EcotoneRequest) -> void:
	_request = request
	request.finished.connect(_on_planned)


func _on_planned(planned: EcotoneFlowField) -> void:
	# A cancelled request brings none.
	if planned != null:
		field = planned
