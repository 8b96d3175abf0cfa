@tool
@icon("../icons/world.svg")
class_name EcotoneWorld
extends EcotoneStrategy
## A living world, made from a recipe and a seed.
##
## It draws nothing, so it also runs on a server: show it with an [EcotoneTerrain3D], an
## [EcotoneTerrain2D] or an [EcotoneTileMap]. Its reads are in [EcotoneWorldView]; its sources and edits
## are in [EcotoneEvents]; its ticks, signals and saves are in [EcotoneSimulation]; its paths, sight,
## fog, starts and forecasts are in [EcotoneStrategy].
## Changing the recipe, seed, size, level or inputs starts a new world.
## [codeblock]
## world.biome_changed.connect(func(cell: Vector2i, _from: String, to: String) -> void:
##     print(cell, " became ", to))
## world.add_source("fortress", Vector2i(10, 12))
## [/codeblock]

const _Params := preload("params.gd")
const _PaintedInput := preload("../tile_map/painted_input.gd")
const _Settings := preload("settings.gd")
const _Preview := preload("preview.gd")
const _GROUP := &"_ecotone_worlds"
# A world that falls further behind than this slows down, and does not race to catch up.
const _MAX_BACKLOG_SECONDS := 0.1

## The built-in recipe to use while [member recipe] is empty.
@export var preset := "living":
	set(value):
		var differs := value != preset
		preset = value
		if differs and recipe == null:
			_on_recipe_changed()
## A recipe of your own: drop its [code].toml[/code] file here. Changing it starts a new world, unless
## the running world has just had that recipe as a patch.
@export var recipe: EcotoneRecipe:
	set(value):
		if value == recipe:
			return
		if recipe != null:
			recipe.changed.disconnect(_on_recipe_changed)
		recipe = value
		if recipe != null:
			recipe.changed.connect(_on_recipe_changed)
		if recipe == null or [recipe, recipe.text] != _last_patch:
			_on_recipe_changed()
## -1 means the recipe's own seed. While a loaded world with another seed runs, this reads as that.
@warning_ignore("shadowed_global_identifier")
@export var seed := -1:
	get:
		return _settings.shown(&"seed", _running_view())
	set(value):
		if _settings.assign(&"seed", value, _running_view()):
			_outdate()
## Columns and rows. Zero means the recipe's own size. While a loaded world of another size runs,
## this reads as that.
@export var size := Vector2i.ZERO:
	get:
		return _settings.shown(&"size", _running_view())
	set(value):
		if _settings.assign(&"size", value, _running_view()):
			_outdate()
## Changes to the recipe, such as [code]world.grid=square[/code]. Assign the array to apply a change.
@export var overrides: PackedStringArray:
	set(value):
		overrides = value
		var added := _settings.added_among(value)
		if _settings.assign(&"overrides", value.duplicate()):
			_on_recipe_changed()
			_params.drop_overridden(added)
## What the editor's level tools and brush have drawn. Each new world starts with it, and changing it
## starts a new world. What no longer fits the map or the recipe is left out, but stays in the level.
@export var level: EcotoneLevel:
	set(value):
		if value == level:
			return
		if level != null:
			level.changed.disconnect(_on_strokes_changed)
		level = value
		if level != null:
			level.changed.connect(_on_strokes_changed)
		_on_strokes_changed()
## Painted maps. A layer gives each of the recipe's inputs that its [TileSet] has custom data of the
## same name for. Empty cells count as 0.
@export var input_layers: Array[TileMapLayer] = []:
	set(value):
		input_layers = value
		if _settings.assign(&"input_layers", value.duplicate()):
			_outdate()

@export_group("Time")
## Ticks run at this rate, off the main thread. At 0 they run only when a script steps.
@export_range(0.0, 60.0, 0.1, "or_greater") var ticks_per_second := 10.0
## Ticks to simulate for the editor preview, so that the effects of sources are visible.
@export_range(0, 500, 1, "or_greater") var preview_ticks := 0:
	set(value):
		preview_ticks = value
		_preview.outdated = true
## The number of threads for the next world that is generated. 0 means one fewer than the cores.
@export_range(0, 64) var threads := 0

## Events that apply to each new world, before its [member level]. Release 0.1 stored brush strokes
## here; the editor moves them into the level with the first new stroke.
@export_storage var edits: Array[Dictionary] = []:
	set(value):
		edits = value
		if _settings.assign(&"edits", value.duplicate(true)):
			_on_strokes_changed()

var _settings := _Settings.new()
var _params := _Params.new()
var _preview := _Preview.new()
var _inputs: Dictionary[String, PackedFloat32Array] = {}
# The recipe that the running world last had as a patch, and its text then.
var _last_patch := []
var _pending_ticks := 0.0
# The last frame in which a step in the background ended.
var _tick_frame := -1
var _recipe_error := ""
var _edit_errors := PackedStringArray()


## The world that a node belongs to: its nearest in the tree, or null.
static func find(node: Node) -> EcotoneWorld:
	if node == null or not node.is_inside_tree():
		return null
	var worlds := node.get_tree().get_nodes_in_group(_GROUP)
	var ancestor := node
	while ancestor != null:
		var nearest: EcotoneWorld = null
		for world: EcotoneWorld in worlds:
			var within := world == ancestor or ancestor.is_ancestor_of(world)
			if within and (nearest == null or _depth_of(world) < _depth_of(nearest)):
				nearest = world
		if nearest != null:
			return nearest
		ancestor = ancestor.get_parent()
	return null


## A second world that continues from a snapshot, for AI lookahead. It ticks only when stepped, and
## like any node outside the tree it has to be freed.
static func from_snapshot(moment: EcotoneSnapshot) -> EcotoneWorld:
	var native := EcotoneNativeWorld.from_snapshot(moment)
	if native == null or native.get_error():
		push_error("the snapshot holds no world")
		return null
	var world := EcotoneWorld.new()
	world.ticks_per_second = 0.0
	world._replace(native)
	return world


func generate() -> bool:
	_keep_params_for_next_world()
	_outdated = false
	var compiled := _compile()
	var chosen_seed: Variant = _settings.shown(&"seed", null)
	if chosen_seed == -1:
		chosen_seed = null
	var native := EcotoneNativeWorld.create(
		compiled, chosen_seed, _gather_inputs(compiled), _thread_count()
	)
	_recipe_error = native.get_error()
	if _recipe_error:
		_report_problems([_recipe_error])
		return false
	_report_problems(_params.check_names())
	_preview.start_from(native.snapshot())
	_apply_edits(native)
	_pending_ticks = 0.0
	_settings.note_use(self, native.snapshot())
	_replace(native)
	return true


## Gives the running world a changed recipe on the same grid, such as a balance patch. The world
## keeps all that has happened to it, and the params, overrides and inputs that it was given. A patch
## that would discard some of that is refused, with a list. [param options] may hold:
## [br]- [code]renames[/code]: new names by old names, such as [code]{"earth": "uplift"}[/code].
## [br]- [code]allow_loss[/code]: true allows the patch to discard it.
## [br]- [code]set[/code]: overrides, such as [code]["params.sea_level=0.2"][/code].
## [br]- [code]inputs[/code]: a [PackedFloat32Array] by the name of each input to replace.
## [br]- [code]reset[/code]: keys, such as [code]["params.sea_level"][/code], that take the patch's
## value.
func apply_recipe(changed_recipe: EcotoneRecipe, options: Dictionary = {}) -> bool:
	var changes: EcotoneChanges = _call_with_patch(&"apply_recipe", changed_recipe, options)
	if changes != null:
		_last_patch = [changed_recipe, changed_recipe.text]
	return _publish_restore_or_patch(changes, options.has("renames"))


## What [method apply_recipe] would do; empty if the patch has an error. It has:
## [br]- [code]losses[/code]: each with a [code]kind[/code], [code]name[/code], [code]count[/code]
## and [code]text[/code].
## [br]- [code]refused[/code]: whether the patch would be refused for those.
## [br]- [code]kept_overrides[/code]: the world's own values that stay where the patch has others.
## [br]- [code]compared_cells[/code], [code]changed_cells[/code] and [code]changed_biomes[/code].
## [br][br][param options] may also hold the [code]region[/code] to compare.
func preview_patch(changed_recipe: EcotoneRecipe, options: Dictionary = {}) -> Dictionary:
	var preview: Variant = _call_with_patch(&"preview_patch", changed_recipe, options)
	return {} if preview == null else preview


## Changes one of the recipe's params. A running world keeps all that has happened to it. The next
## world that this node makes has the value too, unless a restore or a load has undone it. For what
## changes during play, such as seasons, use [method EcotoneEvents.set_variable].
func set_param(param: String, value: float) -> bool:
	if not _outdated and not Engine.is_editor_hint():
		finish_step()
	if _outdated or Engine.is_editor_hint():
		_params.choose(param, value)
		_params.unchecked.append(param)
		_outdate()
		return true
	var changes := _native.override(_Params.override(param, value))
	if changes != null:
		_params.note_change(param)
	return _publish_restore_or_patch(changes)


## Gives one of the recipe's inputs a number for every cell, row by row, and starts a new world
## unless those are the numbers that it was given before.
func set_input(input: String, values: PackedFloat32Array) -> void:
	if input in _inputs and _inputs[input] == values:
		return
	_inputs[input] = values.duplicate()
	_outdate()


# Not _process or _ready, which a script that extends this one would replace.
func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			add_to_group(_GROUP)
			set_process_internal(true)
			_sources.notify_waiting_nodes(get_tree())
		NOTIFICATION_PREDELETE:
			_sources.release()
			_requests.close()
		NOTIFICATION_READY:
			_current()
		NOTIFICATION_INTERNAL_PROCESS:
			if Engine.is_editor_hint():
				_preview.update(self)
			else:
				_tick_by_clock(get_process_delta_time())
			_send_forecast()
			_send_results()


static func _depth_of(node: Node) -> int:
	return node.get_path().get_name_count()


func _tick_by_clock(delta: float) -> void:
	if _stepping and not _current().is_busy():
		_signals.finish_regenerated(self)
		_start_waiting_step()
		if _stepping:
			_tick_frame = Engine.get_process_frames()
			_finish_part()
	if not ticks_per_second > 0.0 or not has_world():
		return
	var ticks := delta * ticks_per_second
	_sources.follow_some(_native, _view, ticks)
	_pending_ticks = minf(_pending_ticks + ticks, 1.0 + _MAX_BACKLOG_SECONDS * minf(ticks_per_second, 1e4))
	if not _stepping and _pending_ticks >= 1.0:
		_start_ticks(floori(_pending_ticks))
		_pending_ticks -= floorf(_pending_ticks)


func _on_step_failed() -> void:
	ticks_per_second = 0.0


func _thread_count() -> int:
	return clampi(threads if threads > 0 else OS.get_processor_count() - 1, 1, 64)


func _outdate() -> void:
	_keep_params_for_next_world()
	if not _outdated and is_inside_tree():
		_current.call_deferred()
	_outdated = true


func _replace(native: EcotoneNativeWorld) -> void:
	_params.keep_changes(_running_params(), native.snapshot().get_params())
	_last_patch = []
	super(native)


func _usual_overrides() -> PackedStringArray:
	return overrides


func _on_recipe_changed() -> void:
	_outdate()
	notify_property_list_changed()


func _on_strokes_changed() -> void:
	if Engine.is_editor_hint():
		_preview.outdated = true
	else:
		_outdate()


# The world that properties show. Null in the editor and while a new world is due: they then show
# what the next world gets.
func _running_view() -> EcotoneSnapshot:
	return _view if not _outdated and not Engine.is_editor_hint() and _view.has_world() else null


func _running_params() -> Dictionary:
	return {} if _running_view() == null else _view.get_params()


func _keep_params_for_next_world() -> void:
	_params.choose_changes(_running_view())


func _compile() -> EcotoneNativeRecipe:
	var map_size: Vector2i = _settings.shown(&"size", null)
	var changes := overrides + _size_overrides(map_size)
	var compiled := _compile_with(changes)
	if compiled.get_error():
		return compiled
	if _params.declare(compiled.get_params()):
		notify_property_list_changed()
	var chosen := _params.overrides_among(compiled.get_params())
	return compiled if chosen.is_empty() else _compile_with(changes + chosen)


func _compile_with(changes: PackedStringArray) -> EcotoneNativeRecipe:
	if recipe == null:
		return EcotoneRecipe._compile_preset(preset, changes)
	return recipe._compile(changes)


# Calls the native world's `apply_recipe` or `preview_patch`. Null if the arguments are wrong.
func _call_with_patch(method: StringName, changed_recipe: EcotoneRecipe, options: Dictionary) -> Variant:
	# Listeners of the step may replace the world that the patch is made for.
	finish_step()
	if changed_recipe == null or not has_world():
		push_error("a patch needs a recipe, and a world to apply it to")
		return null
	var given_overrides: Variant = options.get("set", [])
	var inputs: Variant = options.get("inputs", {})
	if not (given_overrides is Array or given_overrides is PackedStringArray) or inputs is not Dictionary:
		push_error('a patch takes a list of overrides in "set", and a dictionary in "inputs"')
		return null
	var map_size := get_grid().get_size()
	var changes := _size_overrides(map_size)
	for text: Variant in given_overrides:
		changes.append(str(text))
	var library_options := options.duplicate()
	library_options.erase("set")
	library_options.erase("inputs")
	# The node's inputs are meant for new worlds, and may be left over from another game. So a patch
	# uses them only for an input that would otherwise have no values.
	var fallback := _input_values.bind(map_size)
	return _native.call(method, changed_recipe._compile(changes), inputs, fallback, library_options)


static func _size_overrides(map_size: Vector2i) -> PackedStringArray:
	if map_size == Vector2i.ZERO:
		return []
	return ["world.size=[%d, %d]" % [map_size.x, map_size.y]]


func _gather_inputs(compiled: EcotoneNativeRecipe) -> Dictionary:
	var inputs := {}
	if compiled.get_error():
		return inputs
	for input in compiled.get_input_names():
		var values := _input_values(input, compiled.get_grid().get_size())
		if not values.is_empty():
			inputs[input] = values
	return inputs


# Empty if neither a script nor a painted layer gives any.
func _input_values(input: String, map_size: Vector2i) -> PackedFloat32Array:
	var values: PackedFloat32Array = _inputs.get(input, PackedFloat32Array())
	return values if not values.is_empty() else _PaintedInput.read(input_layers, input, map_size)


func _apply_edits(native: EcotoneNativeWorld) -> void:
	_edit_errors.clear()
	var grid := native.snapshot().get_grid()
	for stroke in edits:
		var refusal := _why_off_map(stroke, grid)
		if not refusal:
			refusal = native.offer(stroke)
		if refusal and _edit_errors.is_empty():
			_edit_errors.append("A brush stroke no longer fits, and is left out: " + refusal)
	if level != null:
		for refusal in native.offer_level(level.data):
			_edit_errors.append("A part of the level is left out: " + refusal)
	if level != null or not edits.is_empty():
		native.step(0)
	_report_problems(_edit_errors)


# The world would wrap such a cell, and so move a stroke that was painted on a larger map.
static func _why_off_map(stroke: Dictionary, grid: EcotoneGrid) -> String:
	var at: Variant = stroke.get("at")
	if at is not Vector2i or not grid.is_finite():
		return ""
	var cell: Vector2i = at
	if grid.get_bounds().has_point(cell):
		return ""
	return "the cell %d,%d is off the %d x %d map" % [cell.x, cell.y, grid.get_size().x, grid.get_size().y]


# The editor shows problems on the node, and a game logs them.
func _report_problems(problems: PackedStringArray) -> void:
	if Engine.is_editor_hint():
		update_configuration_warnings()
		return
	for problem in problems:
		push_error(problem)


func _get_configuration_warnings() -> PackedStringArray:
	return PackedStringArray([_recipe_error]) if _recipe_error else _edit_errors.duplicate()


func _validate_property(property: Dictionary) -> void:
	if property["name"] == "preset":
		property["hint"] = PROPERTY_HINT_ENUM
		property["hint_string"] = ",".join(EcotoneRecipe.get_preset_names())
		if recipe != null:
			property["usage"] = PROPERTY_USAGE_STORAGE


func _get_property_list() -> Array[Dictionary]:
	var properties := _params.get_properties(_running_params())
	if _running_view() != null:
		properties.append_array(_Settings.running_properties())
	return properties


func _get(property: StringName) -> Variant:
	if property.begins_with(_Settings.RUNNING) and _running_view() != null:
		return _Settings.running_value(property, _view)
	return _params.value_of(property, _running_params()) if property.begins_with(_Params.PREFIX) else null


func _set(property: StringName, value: Variant) -> bool:
	if not property.begins_with(_Params.PREFIX) or not (value is float or value is int):
		return false
	var number: float = value
	if _get(property) == number:
		return true
	var taken := set_param(property.trim_prefix(_Params.PREFIX), number)
	# A scene may keep values for a recipe that it no longer uses.
	_params.unchecked.erase(property.trim_prefix(_Params.PREFIX))
	return taken


func _property_can_revert(property: StringName) -> bool:
	return _params.default_of(property) != null


func _property_get_revert(property: StringName) -> Variant:
	return _params.default_of(property)
