@tool
@icon("../icons/navigation_3d.svg")
class_name EcotoneNavigation3D
extends Node
## Lets a [NavigationAgent3D] walk on an [EcotoneTerrain3D], by the rules of one of the recipe's
## movements.
##
## It keeps a [NavigationRegion3D] for each chunk of the map, with gaps at blocked cells, walls and
## cliffs, and bakes a chunk again when it changes. The polygons hold no costs, so agents ignore
## roads and swamps; [method EcotoneTerrain3D.find_smooth_path] heeds them.

## The regions have new meshes for these chunks. The navigation server takes them up over the next
## physics frames, and then emits [signal NavigationServer3D.map_changed].
signal baked(chunks: Array[Rect2i])

const _UnitSupport := preload("unit_support.gd")
const _CHUNK_SIDE := 32
const _CHUNKS_PER_CHECK := 8
# All meshes share one origin, so that their seams match to the bit. It follows the terrain's origin
# when that is this many cells away.
const _ORIGIN_RANGE := 2048

## Left empty, the nearest [EcotoneTerrain3D] in the tree.
@export var terrain: EcotoneTerrain3D:
	set(value):
		terrain = value
		_found = null
		_clear()
## One of the recipe's movements. Left empty, its first.
@export var movement := "":
	set(value):
		movement = value
		_bake_all_again()
## The cells to cover. Left empty, the whole map; in an infinite world, [member distance] around
## the terrain's focus.
@export var area := Rect2i()
## How far from the terrain's focus an infinite world is covered.
@export_range(0.0, 512.0, 1.0, "suffix:cells") var distance := 64.0
## Whether the polygons lie on lakes and seas, for ships. Otherwise they lie on their beds.
@export var on_water := true:
	set(value):
		on_water = value
		_bake_all_again()
## Adds a [NavigationLink3D] for each step that leads only one way, such as a jump from a ledge.
@export var one_way_links := true:
	set(value):
		one_way_links = value
		_bake_all_again()
## The navigation layers of the regions and links.
@export_flags_3d_navigation var navigation_layers := 1:
	set(value):
		navigation_layers = value
		_configure_all()
## The time that checking and baking chunks may take in one frame. Each frame does at least one job.
@export_range(0.1, 16.0, 0.1, "or_greater", "suffix:ms") var frame_budget := 2.0

## The navigation map of the regions. Left empty, the default one. Each movement needs its own map,
## because Godot cannot join regions that overlap.
var navigation_map := RID():
	set(value):
		navigation_map = value
		_configure_all()

var _found: EcotoneTerrain3D
var _regions: Dictionary[Rect2i, NavigationRegion3D] = {}
var _origin := Vector2i.ZERO
var _transform := Transform3D()
# A batch bakes one moment over several frames, and replaces its meshes together so that seams hold.
var _view: EcotoneSnapshot
var _cells := Rect2i()
# These were baked from `_earlier`, and may be stale.
var _unchecked: Array[Rect2i] = []
var _earlier: EcotoneSnapshot
var _waiting: Array[Rect2i] = []
var _batch: Dictionary[Rect2i, Dictionary] = {}
var _problem := ""


## Bakes all that is out of date now, for example behind a loading screen.
func bake() -> void:
	# The first may only finish a batch for an earlier moment.
	_update(INF)
	_update(INF)


## Whether every region shows the world as it is now.
func is_baked() -> bool:
	if not _find_terrain() or _is_busy() or _problem != "":
		return false
	return _view != null and _view == _found._get_view() and _cells == _wanted_cells()


## The region of each chunk. This node owns them.
func get_regions() -> Dictionary[Rect2i, NavigationRegion3D]:
	return _regions.duplicate()


# Not _process, which a script that extends this one would replace.
func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			_found = null
			set_process_internal(not Engine.is_editor_hint())
		NOTIFICATION_INTERNAL_PROCESS:
			_update(Time.get_ticks_usec() + frame_budget * 1000.0)


func _find_terrain() -> bool:
	if not is_instance_valid(_found) or not _found.is_inside_tree():
		_found = _UnitSupport.find_terrain(self, terrain) if is_inside_tree() else null
	return _found != null


func _update(deadline_usec: float) -> void:
	var view := _found._get_view() if _find_terrain() else null
	if view == null:
		_clear()
		return
	_follow_terrain()
	if not _is_busy() and (view != _view or _cells != _wanted_cells()):
		_start_batch(view)
	while _is_busy():
		if _waiting.is_empty():
			_check_some()
		else:
			_bake_next()
		if not _is_busy():
			_finish_batch()
		if Time.get_ticks_usec() > deadline_usec:
			break


func _is_busy() -> bool:
	return not (_waiting.is_empty() and _unchecked.is_empty())


func _check_some() -> void:
	var chunks := _unchecked.slice(-_CHUNKS_PER_CHECK)
	_unchecked.resize(_unchecked.size() - chunks.size())
	_waiting.append_array(EcotoneNativeNavigation.find_stale(_earlier, _view, _movement_in(_view), chunks))


func _bake_next() -> void:
	var chunk: Rect2i = _waiting.pop_back()
	_batch[chunk] = EcotoneNativeNavigation.bake(_view, _movement_in(_view), chunk, _origin, on_water)
	# A new region has no old seams to keep, and installing all at once would take a long frame.
	if not _regions.has(chunk) and not _batch[chunk].is_empty():
		_install(chunk, _batch[chunk])
		_batch[chunk] = {}


func _follow_terrain() -> void:
	if (_origin - _found._origin).length() > _ORIGIN_RANGE or _view == null and _regions.is_empty():
		_clear()
		_origin = _found._origin
	var at := _found._grid.position_of(_origin - _found._origin)
	var placed := _found._from_cells().translated_local(Vector3(at.x, 0.0, at.y))
	if placed != _transform:
		_transform = placed
		_configure_all()


# Whole chunks around the focus, so that this changes seldom.
func _wanted_cells() -> Rect2i:
	var grid := _found._grid
	if grid.is_finite():
		return area.intersection(grid.get_bounds()) if area.has_area() else grid.get_bounds()
	if area.has_area():
		return area
	var near := _found._units.get_cells_near_focus(distance)
	return Rect2i(_chunk_at(near.position), Vector2i.ZERO).expand(_chunk_at(near.end) + Vector2i.ONE * _CHUNK_SIDE)


static func _chunk_at(cell: Vector2i) -> Vector2i:
	return Vector2i(cell.x & -_CHUNK_SIDE, cell.y & -_CHUNK_SIDE)


func _start_batch(view: EcotoneSnapshot) -> void:
	_earlier = _view
	_view = view
	_cells = _wanted_cells()
	var problem := _find_problem(view)
	if problem != "" and problem != _problem:
		push_error(problem)
	_problem = problem

	var unwanted := _regions.duplicate()
	var first := _chunk_at(_cells.position)
	for y in range(first.y, _cells.end.y if problem == "" else first.y, _CHUNK_SIDE):
		for x in range(first.x, _cells.end.x, _CHUNK_SIDE):
			var chunk := Rect2i(x, y, _CHUNK_SIDE, _CHUNK_SIDE).intersection(_cells)
			if unwanted.erase(chunk) and _earlier != null:
				_unchecked.append(chunk)
			else:
				_waiting.append(chunk)
	for chunk: Rect2i in unwanted:
		_remove(chunk)


func _finish_batch() -> void:
	_earlier = null
	if _batch.is_empty():
		return
	var chunks: Array[Rect2i] = _batch.keys()
	for chunk in chunks:
		if not _batch[chunk].is_empty():
			_install(chunk, _batch[chunk])
	_batch.clear()
	baked.emit(chunks)


func _install(chunk: Rect2i, arrays: Dictionary) -> void:
	if not _regions.has(chunk):
		_regions[chunk] = NavigationRegion3D.new()
		# They would reach across the gap of a wall.
		_regions[chunk].use_edge_connections = false
		# On a busy machine, the server can lose a mesh that is set while it builds the last one.
		NavigationServer3D.region_set_use_async_iterations(_regions[chunk].get_rid(), false)
		# In a physics frame, the server misses a move just after the region has entered the tree.
		_regions[chunk].transform = _transform
		add_child(_regions[chunk], false, Node.INTERNAL_MODE_BACK)
	var region := _regions[chunk]
	for old in region.get_children():
		old.free()
	var ends: PackedVector3Array = arrays["links"]
	for i in range(0, ends.size() if one_way_links else 0, 2):
		var link := NavigationLink3D.new()
		link.bidirectional = false
		link.start_position = ends[i]
		link.end_position = ends[i + 1]
		region.add_child(link)
	_configure(region)
	var mesh := NavigationMesh.new()
	mesh.cell_size = NavigationServer3D.map_get_cell_size(region.get_navigation_map())
	mesh.cell_height = NavigationServer3D.map_get_cell_height(region.get_navigation_map())
	mesh.vertices = arrays["vertices"]
	mesh.set("polygons", arrays["polygons"])
	region.navigation_mesh = mesh


func _configure_all() -> void:
	for region: NavigationRegion3D in _regions.values():
		_configure(region)


func _configure(region: NavigationRegion3D) -> void:
	region.transform = _transform
	region.navigation_layers = navigation_layers
	if not is_inside_tree():
		return
	var map := navigation_map if navigation_map.is_valid() else region.get_world_3d().navigation_map
	region.set_navigation_map(map)
	for link: NavigationLink3D in region.get_children():
		link.navigation_layers = navigation_layers
		link.set_navigation_map(map)
	# Godot welds the vertices in each of its small cubes, which by default span a wall's whole gap.
	var cell_size := minf(_transform.basis.x.length(), _transform.basis.z.length())
	var weld := EcotoneNativeNavigation.get_vertex_spacing() * cell_size / 2.0
	var scale := weld / NavigationServer3D.map_get_cell_size(map)
	if scale < NavigationServer3D.map_get_merge_rasterizer_cell_scale(map):
		NavigationServer3D.map_set_merge_rasterizer_cell_scale(map, scale)


# The old meshes serve until the new ones are ready.
func _bake_all_again() -> void:
	_view = null
	_unchecked.clear()
	_waiting.clear()
	_batch.clear()
	update_configuration_warnings()


func _clear() -> void:
	if _view != null:
		_bake_all_again()
	for chunk: Rect2i in _regions.keys():
		_remove(chunk)


func _remove(chunk: Rect2i) -> void:
	_regions[chunk].free()
	_regions.erase(chunk)


func _movement_in(view: EcotoneSnapshot) -> String:
	return movement if movement != "" else _movement_names(view)[0]


func _movement_names(view: EcotoneSnapshot) -> PackedStringArray:
	return view.get_movements().map(func(rules: Dictionary) -> String: return rules["name"])


func _find_problem(view: EcotoneSnapshot) -> String:
	var names := _movement_names(view)
	if names.is_empty():
		return "the recipe has no [movement.NAME] to bake navigation for"
	if movement != "" and movement not in names:
		return "unknown movement '%s'; the recipe has %s" % [movement, ", ".join(names)]
	return ""


func _get_configuration_warnings() -> PackedStringArray:
	if not _find_terrain():
		return ["There is no EcotoneTerrain3D to bake from."]
	var view := _found._get_view()
	var problem := _find_problem(view) if view != null else ""
	return [problem] if problem != "" else []
