extends Node3D
## The soldiers of both sides: where they are, how they look, and who falls. It knows nothing of the
## terrain. Soldiers 0 to 249 are the player's.

const Kit := preload("../realm/kit.gd")

const SIDES := 2
const PER_SIDE := 250
const COUNT := SIDES * PER_SIDE
const SIGHT := 8
const _SPEED := 3.2
# The chance in each tick that a soldier who shares a cell with an enemy falls.
const _DEADLINESS := 0.05

## Where the flow fields have led them, with no height.
var places := PackedVector3Array()
## As of the last tick.
var cells: Array[Vector2i] = []
## By side.
var fallen := PackedInt32Array([0, 0])

# Each is drawn a little off its place, so that a column does not shrink to a line.
var _offsets := PackedVector3Array()
var _speeds := PackedFloat32Array()
var _paces := PackedFloat32Array()
var _headings := PackedVector3Array()
var _camps: Array[PackedVector3Array] = []
var _meshes: Array[MultiMesh] = []
var _random := RandomNumberGenerator.new()


func _ready() -> void:
	for side in SIDES:
		var mesh := MultiMesh.new()
		mesh.transform_format = MultiMesh.TRANSFORM_3D
		mesh.mesh = _make_model(EcotoneLook.get_faction_colors()[side])
		mesh.instance_count = PER_SIDE
		_meshes.append(mesh)
		var shown := MultiMeshInstance3D.new()
		shown.multimesh = mesh
		add_child(shown)


## Hides those that the player cannot see.
func use_fog(fog: Texture2D) -> void:
	var material := ShaderMaterial.new()
	material.shader = preload("soldier.gdshader")
	material.set_shader_parameter(&"ecotone_fog", fog)
	for shown: MultiMeshInstance3D in get_children():
		shown.material_override = material


## Puts each side somewhere in its camp, which is a list of places. The fallen return there.
func muster(camps: Array[PackedVector3Array]) -> void:
	_camps = camps
	_random.seed = 1
	fallen.fill(0)
	places.resize(COUNT)
	_offsets.resize(COUNT)
	_speeds.resize(COUNT)
	_headings.resize(COUNT)
	_headings.fill(Vector3.FORWARD)
	for index in COUNT:
		_send_to_camp(index)
		_offsets[index] = Vector3(0.34 * sqrt(_random.randf()), 0.0, 0.0).rotated(Vector3.UP, _random.randf() * TAU)
		_speeds[index] = _SPEED * _random.randf_range(0.75, 1.25)
	_paces = _speeds.duplicate()


func get_places(side: int) -> PackedVector3Array:
	return places.slice(side * PER_SIDE, (side + 1) * PER_SIDE)


## Moves them, and returns where they are to be drawn.
func march(directions: PackedVector3Array, seconds: float) -> PackedVector3Array:
	var feet := _offsets.duplicate()
	for index in COUNT:
		var direction := directions[index]
		# A longer step could cross a wall.
		places[index] += direction * minf(_paces[index] * seconds, 0.25)
		if direction.length_squared() > 0.5:
			_headings[index] = direction
		feet[index] += places[index]
	return feet


func stand(feet: PackedVector3Array, heights: PackedFloat32Array) -> void:
	for side in SIDES:
		var mesh := _meshes[side]
		for rank in PER_SIDE:
			var index := side * PER_SIDE + rank
			var ahead := _headings[index]
			var facing := Basis(Vector3.UP.cross(ahead), Vector3.UP, ahead)
			mesh.set_instance_transform(rank, Transform3D(facing, Vector3(feet[index].x, heights[index], feet[index].z)))


## Takes each soldier's cell. Crowds slow down, and enemies that meet stop and fight. Returns those
## whose cell has changed.
func fight(new_cells: Array[Vector2i]) -> PackedInt32Array:
	var crowds: Dictionary[Vector2i, Vector2i] = {}
	var moved := PackedInt32Array()
	for index in COUNT:
		var cell := new_cells[index]
		var crowd: Vector2i = crowds.get(cell, Vector2i.ZERO)
		crowds[cell] = crowd + (Vector2i(1, 0) if index < PER_SIDE else Vector2i(0, 1))
		_paces[index] = _speeds[index] / (1.0 + 0.35 * (crowd.x + crowd.y))
		if cell != cells[index]:
			moved.append(index)
	for index in COUNT:
		var crowd := crowds[new_cells[index]]
		if crowd.x > 0 and crowd.y > 0:
			_paces[index] = 0.0
			if _random.randf() < _DEADLINESS:
				fallen[side_of(index)] += 1
				_send_to_camp(index)
	cells = new_cells
	return moved


## What [method EcotoneStrategy.reveal] takes.
func get_viewers(side: int) -> Array[Dictionary]:
	var viewers: Array[Dictionary] = []
	for index in range(side * PER_SIDE, (side + 1) * PER_SIDE):
		viewers.append({"at": cells[index], "radius": SIGHT})
	return viewers


static func side_of(index: int) -> int:
	return int(index >= PER_SIDE)


func _send_to_camp(index: int) -> void:
	var camp := _camps[side_of(index)]
	places[index] = camp[_random.randi() % camp.size()]


static func _make_model(color: Color) -> ArrayMesh:
	var kit := Kit.new()
	kit.drum(Vector3.ZERO, 0.12, 0.09, 0.38, color, 5)
	kit.drum(Vector3(0.0, 0.38, 0.0), 0.075, 0.03, 0.15, Color("d9dde2"), 5)
	kit.block(Vector3(-0.06, 0.12, 0.11), Vector3(0.16, 0.22, 0.03), color.lightened(0.35))
	kit.block(Vector3(0.13, 0.05, 0.04), Vector3(0.02, 0.75, 0.02), Color("6b5236"))
	return kit.finish()
