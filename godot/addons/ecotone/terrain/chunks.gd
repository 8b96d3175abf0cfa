@tool
extends RefCounted
## A terrain's chunks. Uploads the native scene's updates to them, within the frame's budget.

const Looks := preload("looks.gd")
const Models := preload("models.gd")
const Chunk := preload("chunk.gd")
## The second of the two queues of updates. The first is for the renderer.
const COLLIDERS := 1
## From this many vertices on, a mesh's size decides how long its upload takes.
const LARGE_MESH := 2000
## A mesh may end this long after the deadline. Without that, few would fit beside a collider.
const MESH_GRACE_USEC := 400

## Something has been uploaded since the terrain last reported that it has settled.
var has_uploaded := true
## The chunks that have new colliders since the last physics frame.
var reshaped: Dictionary[Vector2i, bool] = {}

var _shared := Chunk.Shared.new()
var _terrain: EcotoneTerrain3D
var _grid: EcotoneGrid
var _origin := Vector2i.ZERO
var _chunks: Dictionary[Vector2i, Chunk] = {}
var _uploads := no_statistics()
var _fading := false
var _fades_end := 0.0
# As the shaders have it. They may still have the clock of an earlier scene, so it starts unknown.
var _water_clock := -1.0
# The average time for an update from each queue. A large mesh is estimated from its size instead.
var _average_usec: Array[float] = [0.0, 0.0]
var _usec_per_vertex := 0.05
var _collider_frame := -1


func _init(terrain: EcotoneTerrain3D, looks: Looks, grid: EcotoneGrid) -> void:
	_terrain = terrain
	_grid = grid
	_shared.looks = looks
	_shared.owner_id = terrain.get_instance_id()
	_shared.cell_size = terrain.cell_size


static func no_statistics() -> Dictionary:
	return {"pieces": 0, "meshes": 0, "textures": 0, "scatters": 0, "colliders": 0}


func get_statistics() -> Dictionary:
	return _uploads.merged({"pieces": _chunks.size()}, true)


## Something is fading, or a new collider waits for the next physics frame.
func is_busy() -> bool:
	return _fading or Engine.get_physics_frames() == _collider_frame


func clear() -> void:
	for chunk: Chunk in _chunks.values():
		chunk.release()
	_chunks.clear()


func place(origin: Vector2i) -> void:
	_origin = origin
	var changed := _shared.follow(_terrain)
	for cell in _chunks:
		_chunks[cell].place(_transform_of(cell))
		if changed:
			_chunks[cell].configure()


func set_models(models: Models) -> void:
	# The old meshes may be freed only once no chunk shows them.
	var old := _shared.scatters + _shared.cell_models
	_shared.scatters = models.scatters
	_shared.cell_models = models.cells
	for chunk: Chunk in _chunks.values():
		chunk.update_models()
	old.clear()
	has_uploaded = true


## Uploads one update, and more while they are expected to end by [param deadline], in microseconds.
## Colliders and visuals take turns to go first, so that neither starves the other.
func receive(native: EcotoneNativeTerrain, now: float, fade_seconds: float, deadline: int) -> void:
	var first := Engine.get_process_frames() % 2
	var any := false
	var must_take := true
	for queue: int in [first, 1 - first]:
		while true:
			var start := Time.get_ticks_usec()
			var usec_left := INF if must_take else float(deadline - start)
			if usec_left <= _average_usec[queue]:
				break
			var max_vertices := (usec_left + MESH_GRACE_USEC) / _usec_per_vertex
			var update := native.take(queue == COLLIDERS, max_vertices)
			if update.is_empty():
				break
			# The removal of one chunk, which comes through either queue, does not use up the colliders' turn.
			must_take = not any and queue == COLLIDERS and update["kind"] == Chunk.Kind.REMOVE_CHUNK
			any = true
			_apply(update, now)
			_learn_cost(update, queue, Time.get_ticks_usec() - start)
			if update["fades"]:
				_fading = true
				_fades_end = now + fade_seconds
	has_uploaded = has_uploaded or any


func set_clocks(native: EcotoneNativeTerrain, now: float, fade_seconds: float) -> void:
	var water_clock := native.get_water_clock()
	if _fading or water_clock != _water_clock:
		_water_clock = water_clock
		_shared.looks.set_clocks(now, fade_seconds, water_clock)
		_uploads["textures"] += 1
		_fading = now < _fades_end


## Applies them whatever the budget, so that physics queries find them in this frame.
func apply_colliders(updates: Array[Dictionary]) -> void:
	var cells: Dictionary[Vector2i, bool] = {}
	for update in updates:
		_apply(update, 0.0)
		cells[update["chunk"]] = true
	for cell in cells:
		if _chunks.has(cell):
			_chunks[cell].flush_colliders()
	has_uploaded = true


func _learn_cost(update: Dictionary, queue: int, usec: int) -> void:
	# An update that took longer than this was most likely interrupted.
	var spent := clampf(usec, 1.0, 1000.0)
	if update.has("positions"):
		var positions: PackedVector3Array = update["positions"]
		if positions.size() >= LARGE_MESH:
			_usec_per_vertex = lerpf(_usec_per_vertex, spent / positions.size(), 0.05)
			return
	_average_usec[queue] = lerpf(_average_usec[queue], spent, 0.05)


func _apply(update: Dictionary, now: float) -> void:
	var cell: Vector2i = update["chunk"]
	match update["kind"]:
		Chunk.Kind.REMOVE_COLLIDERS:
			_chunk_at(cell).release_colliders()
			_collider_frame = Engine.get_physics_frames()
		Chunk.Kind.REMOVE_CHUNK:
			if _chunks.has(cell):
				_chunks[cell].release()
				_chunks.erase(cell)
		Chunk.Kind.GROUND, Chunk.Kind.WATER, Chunk.Kind.STRUCTURES:
			_chunk_at(cell).set_mesh(update)
			_uploads["meshes"] += 1
		Chunk.Kind.SCATTER, Chunk.Kind.CELL_MODELS:
			_chunk_at(cell).set_items(update)
			_uploads["scatters"] += 1
		Chunk.Kind.COLLIDER:
			_chunk_at(cell).set_collider(update)
			reshaped[cell] = true
			_uploads["colliders"] += 1
			_collider_frame = Engine.get_physics_frames()
		Chunk.Kind.TEXTURE:
			_chunk_at(cell).set_texture(update, now)
			_uploads["textures"] += 1


func _chunk_at(cell: Vector2i) -> Chunk:
	if not _chunks.has(cell):
		_chunks[cell] = Chunk.new(_shared, cell)
		_chunks[cell].place(_transform_of(cell))
	return _chunks[cell]


func _transform_of(cell: Vector2i) -> Transform3D:
	var flat := _grid.position_of(cell - _origin) * _shared.cell_size
	return _terrain.global_transform.translated_local(Vector3(flat.x, 0.0, flat.y))
