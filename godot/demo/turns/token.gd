extends Node2D
## A round playing piece with a tool's icon on it.

const Icons := preload("../ui/icons.gd")

var _icon: Texture2D
var _color: Color


func _init(kind: String, color: Color) -> void:
	_icon = Icons.of(kind, Color.WHITE, 60)
	_color = color


func _draw() -> void:
	draw_circle(Vector2(3.0, 7.0), 50.0, Color(0.0, 0.0, 0.0, 0.35), true, -1.0, true)
	draw_circle(Vector2.ZERO, 49.0, Color("f6f0e0"), true, -1.0, true)
	draw_circle(Vector2.ZERO, 43.0, _color, true, -1.0, true)
	draw_texture(_icon, -_icon.get_size() / 2.0)
