@tool
extends RefCounted
# The sources that nodes with default ids left in a save, and that no node has taken over yet.
#
# Godot may give the nodes other names after a load, so they are looked up by kind and place.

const NodePaths := preload("node_paths.gd")
# In cells. A unit may walk on between being added and being seen by the world.
const _NEAR := 2

var _paths: NodePaths
var _paths_version := -1
# Saved sources that a script may have added. Each counts as a node's once a node's path matches its id.
var _uncertain: Array[Dictionary] = []
# Lists of ids, by the keys below. An id stays in them until it is found to be taken.
var _ids: Dictionary[Array, Array] = {}
var _count := 0


func _init(paths: NodePaths) -> void:
	_paths = paths


func add_all(sources: Array[Dictionary]) -> void:
	for source in sources:
		var id: String = source["id"]
		if NodePaths.has_generated_name(id):
			_add(source, true)
		# The ids that the world itself gives out start with #.
		elif not id.begins_with("#"):
			_uncertain.append(source)


# False if no search can find anything.
func has_any() -> bool:
	if _paths_version != _paths.version:
		_paths_version = _paths.version
		var uncertain := _uncertain
		_uncertain = []
		for source in uncertain:
			if _paths.matches(str(source["id"])):
				_add(source, false)
			else:
				_uncertain.append(source)
	return _count > 0


# Records the cell of a saved source whose id went to a node elsewhere. A node on that cell then counts
# as one that was saved.
func add_place(source: Dictionary) -> void:
	_ids.get_or_add(_place_key(source, _cell_of(source)), [])


# Each search returns an id for a node's source, or an empty string. `is_free` tells whether an id is
# still in the world and without a node. This one finds a source that differs only in its id.
func take_equal(source: Dictionary, is_free: Callable) -> String:
	return _take(_equal_key(source), is_free)


func take_on_cell(source: Dictionary, is_free: Callable) -> String:
	return _take(_place_key(source, _cell_of(source)), is_free)


# A node near a saved source's cell counts as one that was saved. If other nodes have taken all the
# sources near it, it takes one from elsewhere, so that no source is left without a node.
func take_if_near(source: Dictionary, is_free: Callable, grid: EcotoneGrid) -> String:
	var was_saved := false
	for cell in grid.get_range(_cell_of(source), _NEAR):
		var key := _place_key(source, cell)
		if key in _ids:
			was_saved = true
			var id := _take(key, is_free)
			if id:
				return id
	return take_any(source, is_free, true) if was_saved else ""


# Unless `named`, it takes only a source whose id has a generated name.
func take_any(source: Dictionary, is_free: Callable, named: bool) -> String:
	var id := _take(_kind_key(source, true), is_free)
	return _take(_kind_key(source, false), is_free) if named and id.is_empty() else id


func _add(source: Dictionary, generated: bool) -> void:
	_count += 1
	var keys := [_equal_key(source), _place_key(source, _cell_of(source)), _kind_key(source, generated)]
	for key: Array in keys:
		var ids: Array = _ids.get_or_add(key, [])
		ids.append(source["id"])


func _take(key: Array, is_free: Callable) -> String:
	var ids: Array = _ids.get(key, [])
	while not ids.is_empty():
		var id: String = ids.pop_back()
		if is_free.call(id):
			_count -= 1
			return id
	return ""


static func _cell_of(source: Dictionary) -> Vector2i:
	return source["at"] if "at" in source else source["along"][0]


static func _equal_key(source: Dictionary) -> Array:
	var cells: Variant = source.get("along", source.get("at"))
	return [source["add"], cells, source["owner"], source["strength"], source.get("radius")]


static func _place_key(source: Dictionary, cell: Vector2i) -> Array:
	return [source["add"], cell]


static func _kind_key(source: Dictionary, generated: bool) -> Array:
	return [source["add"], generated]
