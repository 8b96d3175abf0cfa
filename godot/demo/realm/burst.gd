extends Node3D
## The flash of a pulse: a ring that widens, and a cloud of motes. It frees itself.

const _SECONDS := 1.4

var _ring := MeshInstance3D.new()
var _paint := StandardMaterial3D.new()
var _radius: float


func _init(color: Color, radius: float, falling: bool) -> void:
	_radius = radius
	_paint.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	_paint.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	_paint.albedo_color = Color(color.lightened(0.2), 0.6)
	var torus := TorusMesh.new()
	torus.inner_radius = 0.975
	torus.ring_segments = 6
	torus.material = _paint
	_ring.mesh = torus
	_ring.position.y = 0.4
	add_child(_ring)
	add_child(_make_motes(falling))


func _ready() -> void:
	var tween := create_tween().set_parallel().set_trans(Tween.TRANS_CUBIC)
	tween.tween_property(_ring, "scale", Vector3(_radius, 1.0, _radius), _SECONDS).set_ease(Tween.EASE_OUT)
	tween.tween_property(_paint, "albedo_color:a", 0.0, _SECONDS).set_ease(Tween.EASE_IN)
	tween.finished.connect(queue_free)


func _make_motes(falling: bool) -> CPUParticles3D:
	var mote := BoxMesh.new()
	mote.size = Vector3(0.025, 0.5, 0.025) if falling else Vector3(0.05, 0.16, 0.05)
	mote.material = _paint
	var motes := CPUParticles3D.new()
	motes.mesh = mote
	motes.amount = 500
	motes.local_coords = true
	motes.position.y = 5.0 if falling else 0.0
	motes.gravity.y = -12.0 if falling else 7.0
	motes.emission_shape = CPUParticles3D.EMISSION_SHAPE_RING
	motes.emission_ring_axis = Vector3.UP
	motes.emission_ring_radius = _radius * 0.7
	return motes
