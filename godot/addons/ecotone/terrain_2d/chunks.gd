@tool
extends RefCounted
## A 2D terrain's chunks. Uploads the native scene's updates to them. Call [method release].

const Chunk := preload("chunk.gd")
const Looks := preload("looks.gd")

## Something has been uploaded since the terrain last reported that it has settled.
var has_uploaded := true
var uploads := 0

var _looks: Looks
var _grid: EcotoneGrid
var _quad := ArrayMesh.new()
var _root := RenderingServer.canvas_item_create()
var _layers: Array[RID] = []
var _chunks: Dictionary[Vector2i, Chunk] = {}
var _origin := Vector2i.ZERO
var _light_mask := 1
# Negative while nothing fades.
var _fades_end := -1.0
var _water_clock := -1.0


func _init(parent: RID, looks: Looks, grid: EcotoneGrid) -> void:
	_looks = looks
	_grid = grid
	RenderingServer.canvas_item_set_parent(_root, parent)
	# What the node's own script draws, and its children, lie on top.
	RenderingServer.canvas_item_set_draw_behind_parent(_root, true)
	for index in Chunk.Layer.size():
		_layers.append(RenderingServer.canvas_item_create())
		RenderingServer.canvas_item_set_parent(_layers[index], _root)
		RenderingServer.canvas_item_set_draw_index(_layers[index], index)
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = PackedVector2Array([Vector2.ZERO, Vector2.RIGHT, Vector2.ONE, Vector2.DOWN])
	arrays[Mesh.ARRAY_INDEX] = PackedInt32Array([0, 1, 2, 0, 2, 3])
	_quad.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)


func release() -> void:
	for chunk: Chunk in _chunks.values():
		chunk.release()
	for item: RID in _layers + [_root]:
		RenderingServer.free_rid(item)


func count() -> int:
	return _chunks.size()


func is_fading() -> bool:
	return _fades_end >= 0.0


func place(origin: Vector2i, cell_size: float, light_mask: int) -> void:
	_origin = origin
	_light_mask = light_mask
	RenderingServer.canvas_item_set_transform(_root, Transform2D.IDENTITY.scaled(Vector2.ONE * cell_size))
	for cell in _chunks:
		_chunks[cell].place(_grid.position_of(cell - _origin), _light_mask)


## Among sorted children the ground would count as standing at y = 0, and cover those above that.
func set_y_sorted(is_sorted: bool) -> void:
	RenderingServer.canvas_item_set_z_index(_root, -1 if is_sorted else 0)


## Uploads one update, and more until [param deadline], in microseconds.
func receive(native: EcotoneNativeTerrain2D, now: float, fade_seconds: float, deadline: int) -> void:
	var scattered: Array[Chunk] = []
	var update := native.take()
	while not update.is_empty():
		_apply(update, now, scattered)
		has_uploaded = true
		uploads += 1
		if update["fades"]:
			_fades_end = now + maxf(fade_seconds, 0.0)
		update = native.take() if Time.get_ticks_usec() < deadline else {}
	for chunk in scattered:
		chunk.merge_sprites()
	if is_fading() or native.get_water_clock() != _water_clock:
		_water_clock = native.get_water_clock()
		_looks.set_clocks(now, fade_seconds, _water_clock)
		_fades_end = _fades_end if now < _fades_end else -1.0


func _apply(update: Dictionary, now: float, scattered: Array[Chunk]) -> void:
	var cell: Vector2i = update["chunk"]
	if not _chunks.has(cell):
		_chunks[cell] = Chunk.new(_looks, _quad, _layers, cell)
		_chunks[cell].place(_grid.position_of(cell - _origin), _light_mask)
	var chunk := _chunks[cell]
	match update["kind"]:
		"texture":
			chunk.set_texture(update, now)
		"ground":
			chunk.set_ground(update)
		"water":
			chunk.set_water(update)
		"structures":
			chunk.set_structures(update)
		"scatter":
			chunk.set_scatter(update)
			if chunk not in scattered:
				scattered.append(chunk)
		"remove":
			chunk.release()
			scattered.erase(chunk)
			_chunks.erase(cell)
