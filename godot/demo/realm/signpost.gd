extends Label3D
## Points at the place where the opening suggests a dam.

var cell: Vector2i


func _ready() -> void:
	text = "Dam here\n▼"
	billboard = BaseMaterial3D.BILLBOARD_ENABLED
	vertical_alignment = VERTICAL_ALIGNMENT_BOTTOM
	fixed_size = true
	no_depth_test = true
	render_priority = 3
	outline_render_priority = 2
	font_size = 36
	outline_size = 14
	line_spacing = -12.0
	pixel_size = 0.00045
	hide()


func point_at(site: Vector2i, terrain: EcotoneTerrain3D) -> void:
	cell = site
	position = terrain.position_of(site) + Vector3.UP * 2.0
	show()
