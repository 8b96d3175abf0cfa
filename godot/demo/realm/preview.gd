extends Node
## Shows what a move would do before the player makes it. The world works that out on another thread.

const Hud := preload("hud.gd")
const Outcome := preload("outcome.gd")
const OutcomeMarks := preload("outcome_marks.gd")

const TICKS := 100
# While the same move is shown, it is forecast again this often, because the land moves on.
const _REFRESH_TICKS := 30

@export var world: EcotoneWorld
@export var terrain: EcotoneTerrain3D
@export var hud: Hud

## What the move that is aimed at will do; null if there is none, or until its forecast is ready.
var outcome: Outcome

var _shown := MeshInstance3D.new()
var _paint := StandardMaterial3D.new()
# The marks that the last task is drawing; null if they are no longer wanted.
var _drawing: OutcomeMarks
var _tasks: Array[int] = []
var _events: Array[Dictionary] = []
var _asked_at := 0


func _ready() -> void:
	_paint.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	_paint.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	_paint.cull_mode = BaseMaterial3D.CULL_DISABLED
	_paint.vertex_color_use_as_albedo = true
	_paint.vertex_color_is_srgb = true
	# Like a plan, the marks show through trees and hills.
	_paint.no_depth_test = true
	_paint.disable_fog = true
	_shown.material_override = _paint
	_shown.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	terrain.add_child(_shown)
	world.forecast_ready.connect(_on_forecast_ready)
	world.regenerated.connect(clear)


func _process(_delta: float) -> void:
	_keep_fresh()
	while _tasks and WorkerThreadPool.is_task_completed(_tasks[0]):
		WorkerThreadPool.wait_for_task_completion(_tasks[0])
		_tasks.remove_at(0)
	if _drawing != null and _tasks.is_empty():
		outcome = _drawing.outcome
		_shown.mesh = _drawing.make_mesh()
		_shown.position = terrain.position_of(_drawing.origin) * Vector3(1.0, 0.0, 1.0)
		_paint.albedo_color.a = 1.0
		hud.forecast.show_outcome(outcome)
		_drawing = null


func _exit_tree() -> void:
	for task in _tasks:
		WorkerThreadPool.wait_for_task_completion(task)
	_tasks.clear()


## Forecasts these events, unless they are shown already. With none, it shows nothing.
func look_ahead(events: Array[Dictionary]) -> void:
	if events == _events:
		return
	if events.is_empty():
		clear()
		return
	_events = events
	outcome = null
	_drawing = null
	# The last marks stay, faintly, so that nothing flickers as the mouse moves.
	_paint.albedo_color.a = 0.35
	hud.forecast.show_waiting(TICKS)
	_ask()


func clear() -> void:
	world.cancel_forecast()
	_events = []
	outcome = null
	_drawing = null
	_shown.mesh = null
	hud.forecast.hide()


func _ask() -> void:
	_asked_at = world.get_tick()
	world.forecast_async(_events, TICKS)


# A paused world gets the forecast for its very tick.
func _keep_fresh() -> void:
	var interval := _REFRESH_TICKS if world.ticks_per_second > 0.0 else 1
	if _events and world.get_tick() >= _asked_at + interval and not world.is_forecasting():
		_ask()


# Marks for a large lake would take most of a frame, so they too are made on another thread.
func _on_forecast_ready(forecast: EcotoneForecast) -> void:
	_drawing = OutcomeMarks.new(world.get_view(), terrain.origin_cell, terrain.fog_player)
	var marks := _drawing
	_tasks.append(WorkerThreadPool.add_task(func() -> void: marks.draw(forecast)))
