@tool
extends RefCounted
## A terrain's pieces. Hands the workers' parcels to them, within the frame's budget.

const Looks := preload("looks.gd")
const Piece := preload("piece.gd")
## The second of the two queues of parcels.
const COLLIDERS := 1
## From this many vertices on, a mesh's size decides how long its upload takes.
const LARGE_MESH := 2000
## A mesh may end this long after the deadline. Without that, few would fit beside a collider.
const MESH_GRACE_USEC := 400

## Set by every parcel.
var has_news := true

var _site := Piece.Site.new()
var _terrain: EcotoneTerrain3D
var _grid: EcotoneGrid
var _origin := Vector2i.ZERO
var _pieces: Dictionary[Vector2i, Piece] = {}
var _uploads := no_statistics()
var _fading := false
var _fades_end := 0.0
# What a parcel from each queue takes. Meshes differ too much for that, and go by their size.
var _usual_usec: Array[float] = [0.0, 0.0]
var _usec_per_vertex := 0.05
var _collider_frame := -1


func _init(terrain: EcotoneTerrain3D, looks: Looks, grid: EcotoneGrid) -> void:
	_terrain = terrain
	_grid = grid
	_site.looks = looks
	_site.owner_id = terrain.get_instance_id()
	_site.cell_size = terrain.cell_size


static func no_statistics() -> Dictionary:
	return {"pieces": 0, "meshes": 0, "textures": 0, "scatters": 0, "colliders": 0}


func get_statistics() -> Dictionary:
	return _uploads.merged({"pieces": _pieces.size()}, true)


## Something is fading, or physics has yet to take a new collider in.
func is_busy() -> bool:
	return _fading or Engine.get_physics_frames() == _collider_frame


func clear() -> void:
	for piece: Piece in _pieces.values():
		piece.release()
	_pieces.clear()


func place(origin: Vector2i) -> void:
	_origin = origin
	var changed := _site.follow(_terrain)
	for cell in _pieces:
		_pieces[cell].place(_transform_of(cell))
		if changed:
			_pieces[cell].configure()


func set_scatter_meshes(meshes: Array[Mesh]) -> void:
	for piece: Piece in _pieces.values():
		piece.set_scatter_meshes(meshes)
	# Only now may the old meshes be freed.
	_site.scatter_meshes = meshes
	has_news = true


## Takes one parcel, and more while they should be done by [param deadline], in microseconds.
## Colliders and pictures take turns to go first, so that neither starves the other.
func receive(native: EcotoneNativeTerrain, now: float, fade_seconds: float, deadline: int) -> void:
	var first := Engine.get_process_frames() % 2
	var any := false
	var owed := true
	for queue: int in [first, 1 - first]:
		while true:
			var start := Time.get_ticks_usec()
			var usec_left := INF if owed else float(deadline - start)
			if usec_left <= _usual_usec[queue]:
				break
			var most_vertices := (usec_left + MESH_GRACE_USEC) / _usec_per_vertex
			var parcel := native.take(queue == COLLIDERS, most_vertices)
			if parcel.is_empty():
				break
			# One dropped piece, which comes through either queue, does not use up the colliders' turn.
			owed = not any and queue == COLLIDERS and parcel["kind"] == Piece.Parcel.DROP
			any = true
			_open(parcel, now)
			_learn_cost(parcel, queue, Time.get_ticks_usec() - start)
			if parcel.get("fades", false):
				_fading = true
				_fades_end = now + fade_seconds
	has_news = has_news or any
	if _fading:
		_site.looks.set_clock(now, fade_seconds)
		_uploads["textures"] += 1
		_fading = now < _fades_end


func _learn_cost(parcel: Dictionary, queue: int, usec: int) -> void:
	# A parcel that took longer than this was most likely interrupted.
	var spent := clampf(usec, 1.0, 1000.0)
	if parcel.has("positions"):
		var positions: PackedVector3Array = parcel["positions"]
		if positions.size() >= LARGE_MESH:
			_usec_per_vertex = lerpf(_usec_per_vertex, spent / positions.size(), 0.05)
			return
	_usual_usec[queue] = lerpf(_usual_usec[queue], spent, 0.05)


func _open(parcel: Dictionary, now: float) -> void:
	var cell: Vector2i = parcel["piece"]
	match parcel["kind"]:
		Piece.Parcel.ERROR:
			push_error(parcel["text"])
		Piece.Parcel.DROP:
			if _pieces.has(cell):
				_pieces[cell].release()
				_pieces.erase(cell)
		Piece.Parcel.GROUND, Piece.Parcel.WATER:
			_piece_at(cell).set_mesh(parcel)
			_uploads["meshes"] += 1
		Piece.Parcel.SCATTER:
			_piece_at(cell).set_scatter(parcel)
			_uploads["scatters"] += 1
		Piece.Parcel.COLLIDER:
			_piece_at(cell).set_collider(parcel)
			_uploads["colliders"] += 1
			_collider_frame = Engine.get_physics_frames()
		Piece.Parcel.TEXTURE:
			_piece_at(cell).set_texture(parcel, now)
			_uploads["textures"] += 1


func _piece_at(cell: Vector2i) -> Piece:
	if not _pieces.has(cell):
		_pieces[cell] = Piece.new(_site, cell)
		_pieces[cell].place(_transform_of(cell))
	return _pieces[cell]


func _transform_of(cell: Vector2i) -> Transform3D:
	var flat := _grid.position_of(cell - _origin) * _site.cell_size
	return _terrain.global_transform.translated_local(Vector3(flat.x, 0.0, flat.y))
