@tool
extends RefCounted
## What a terrain offers to units that move over it: queries in global positions, and its ground as
## source geometry for Godot's own navigation baking.

const _GROUP := &"_ecotone_terrains"
# One mesh may have at most 1,024 cells a side.
const _PIECE_SIDE := 256

var _terrain: EcotoneTerrain3D
var _parser: RID


func _init(terrain: EcotoneTerrain3D) -> void:
	_terrain = terrain
	terrain.add_to_group(_GROUP)
	terrain.tree_entered.connect(_add_parser)
	terrain.tree_exiting.connect(_remove_parser)


## The given terrain if it is in the tree. With none given, the one nearest to a node.
static func find_terrain(node: Node, given: EcotoneTerrain3D) -> EcotoneTerrain3D:
	if is_instance_valid(given):
		return given if given.is_inside_tree() else null
	var terrains := node.get_tree().get_nodes_in_group(_GROUP)
	while node != null:
		for terrain: EcotoneTerrain3D in terrains:
			if terrain == node or node.is_ancestor_of(terrain):
				return terrain
		node = node.get_parent()
	return null


func cells_at(points: PackedVector3Array) -> Array[Vector2i]:
	var view := _terrain._get_view()
	var cells: Array[Vector2i] = []
	if view != null:
		cells = EcotoneNativeNavigation.cells_at(view, _terrain._origin, _terrain._to_cells() * points)
	# Also with no world, so that a caller's loop over its units stays in range.
	cells.resize(points.size())
	var lost := cells.find(Vector2i.MIN)
	if lost >= 0:
		push_error("no cell lies at the position %s" % points[lost])
	return cells


func heights_at(points: PackedVector3Array, on_water: bool) -> PackedFloat32Array:
	var view := _terrain._get_view()
	if view == null:
		var heights := PackedFloat32Array()
		for point in points:
			heights.append(point.y)
		return heights
	var placed := _terrain._from_cells()
	var local := _terrain._to_cells() * points
	var up := placed.basis.transposed().y
	return EcotoneNativeNavigation.heights_at(view, _terrain._origin, local, on_water, up, placed.origin.y)


## As [method EcotoneTerrain3D.surface_at], without the material, which costs more than the rest.
func ground_at(point: Vector3, on_water: bool) -> Dictionary:
	var view := _terrain._get_view()
	if view == null:
		return {}
	var local := _terrain._to_cells() * point
	return _terrain._to_global(EcotoneNativeTerrain.surface_at(view, _terrain._origin, local, on_water))


func find_smooth_path(movement: String, from: Vector3, to: Vector3, options: Dictionary) -> PackedVector3Array:
	var view := _terrain._get_view()
	if view == null:
		return []
	var finder := _terrain.get_world().get_pathfinder(movement)
	var start := _terrain._to_cells() * from
	var end := _terrain._to_cells() * to
	var local := EcotoneNativeNavigation.find_smooth_path(finder, view, _terrain._origin, start, end, options)
	return _terrain._from_cells() * local


func directions_at(field: EcotoneFlowField, points: PackedVector3Array) -> PackedVector3Array:
	var view := _terrain._get_view()
	var directions := PackedVector3Array()
	if view != null:
		var local := _terrain._to_cells() * points
		directions = EcotoneNativeNavigation.directions_at(field, view, _terrain._origin, local)
	# Also after an error, so that a caller's loop over its units stays in range.
	directions.resize(points.size())
	var basis := _terrain._from_cells().basis
	return Transform3D(basis.scaled_local(Vector3.ONE / maxf(basis.x.length(), basis.z.length()))) * directions


## The cells of an infinite world within so many columns and rows of the terrain's focus.
func get_cells_near_focus(distance: float) -> Rect2i:
	var focus := _terrain._look().focus
	var cell := _terrain._origin + _terrain._grid.cell_at(Vector2(focus.x, focus.z))
	return Rect2i(cell, Vector2i.ONE).grow(ceili(distance))


func _add_parser() -> void:
	_parser = NavigationServer3D.source_geometry_parser_create()
	NavigationServer3D.source_geometry_parser_set_callback(_parser, _parse)


func _remove_parser() -> void:
	# There is none if the script was attached to a node that was in the tree already.
	if _parser.is_valid():
		NavigationServer3D.free_rid(_parser)


# Godot calls this for every node of a bake. It finds no meshes in a terrain, which has no such nodes.
func _parse(mesh: NavigationMesh, source: NavigationMeshSourceGeometryData3D, node: Node) -> void:
	if node != _terrain or _terrain._get_view() == null:
		return
	var colliders_only := mesh.geometry_parsed_geometry_type == NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	if colliders_only and mesh.geometry_collision_mask & _terrain.collision_layer == 0:
		return
	var grid := _terrain._grid
	var cells := grid.get_bounds() if grid.is_finite() else get_cells_near_focus(_terrain.view_distance)
	for y in range(cells.position.y, cells.end.y, _PIECE_SIDE):
		for x in range(cells.position.x, cells.end.x, _PIECE_SIDE):
			var piece := Rect2i(x, y, _PIECE_SIDE, _PIECE_SIDE).intersection(cells)
			var ground := EcotoneNativeTerrain.make_ground(_terrain._get_view(), piece, 1)
			var arrays := []
			arrays.resize(Mesh.ARRAY_MAX)
			arrays[Mesh.ARRAY_VERTEX] = ground["positions"]
			arrays[Mesh.ARRAY_INDEX] = ground["indices"]
			var at := grid.position_of(piece.position - _terrain._origin)
			source.add_mesh_array(arrays, _terrain._from_cells().translated_local(Vector3(at.x, 0.0, at.y)))
