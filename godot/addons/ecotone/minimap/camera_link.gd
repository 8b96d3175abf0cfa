@tool
extends RefCounted
## Reads and moves the camera over a terrain or a tile map. Points are in cells, from the centre of an
## anchor cell whose coordinates are even.

## A view towards the horizon is cut off this many times the camera's height away.
const _FURTHEST := 6.0

## The corners of what the camera shows. Empty if there is no camera.
var outline := PackedVector2Array()
## The ground in the middle of the view.
var centre := Vector2.ZERO

var _camera: Node
var _from_cells_2d := Transform2D.IDENTITY
var _from_cells_3d := Transform3D.IDENTITY


func _init(terrain: Node, grid: EcotoneGrid, anchor: Vector2i) -> void:
	if terrain == null or not terrain.is_inside_tree() or Engine.is_editor_hint():
		return
	if terrain is EcotoneTerrain3D:
		_look_in_3d(terrain as EcotoneTerrain3D, grid, anchor)
	else:
		_look_in_2d(terrain, anchor)


## Moves a node, or else the camera, so that this point comes to the middle of the view.
func centre_on(point: Vector2, rig: Node) -> void:
	var way := point - centre
	var moved := rig if is_instance_valid(rig) else _camera
	if outline.is_empty() or moved == null:
		return
	if moved is Node3D:
		(moved as Node3D).global_position += _from_cells_3d.basis * Vector3(way.x, 0.0, way.y)
	elif moved is Node2D:
		(moved as Node2D).global_position += _from_cells_2d.basis_xform(way)
	moved.reset_physics_interpolation()


func _look_in_2d(terrain: Node, anchor: Vector2i) -> void:
	var first: Vector2 = terrain.call(&"position_of", anchor)
	var map: Transform2D = terrain.call(&"get_map_transform")
	_from_cells_2d = Transform2D(map.x, map.y, first)
	if _from_cells_2d.determinant() == 0.0:
		return
	var viewport := terrain.get_viewport()
	var camera := viewport.get_camera_2d()
	var to_cells := (viewport.canvas_transform * _from_cells_2d).affine_inverse()
	for corner in _corners_of(viewport):
		outline.append(to_cells * corner)
	_camera = camera
	# Where the camera is heading: with smoothing or limits, the view is somewhere else.
	var middle := to_cells * viewport.get_visible_rect().get_center()
	var is_centred := camera != null and camera.anchor_mode == Camera2D.ANCHOR_MODE_DRAG_CENTER
	centre = _from_cells_2d.affine_inverse() * (camera.global_position + camera.offset) if is_centred else middle


func _look_in_3d(terrain: EcotoneTerrain3D, grid: EcotoneGrid, anchor: Vector2i) -> void:
	var viewport := terrain.get_viewport()
	_camera = viewport.get_camera_3d()
	if _camera == null:
		return
	var first := grid.position_of(anchor - terrain._origin)
	_from_cells_3d = terrain._from_cells().translated_local(Vector3(first.x, 0.0, first.y))
	for corner in _corners_of(viewport):
		outline.append(_on_sea_level(corner))
	centre = _on_sea_level(viewport.get_visible_rect().get_center())


func _on_sea_level(pixel: Vector2) -> Vector2:
	var camera: Camera3D = _camera
	var to_cells := _from_cells_3d.affine_inverse()
	var from := to_cells * camera.project_ray_origin(pixel)
	var way := (to_cells.basis * camera.project_ray_normal(pixel)).normalized()
	var point := from + way * absf(from.y) / maxf(-way.y, 1.0 / _FURTHEST)
	return Vector2(point.x, point.z)


static func _corners_of(viewport: Viewport) -> PackedVector2Array:
	var size := viewport.get_visible_rect().size
	return [Vector2.ZERO, Vector2(size.x, 0.0), size, Vector2(0.0, size.y)]
