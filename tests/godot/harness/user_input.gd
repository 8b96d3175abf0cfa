extends RefCounted
## Keys and clicks, as a player would make them.


static func press(viewport: Viewport, key: Key) -> void:
	var event := InputEventKey.new()
	event.physical_keycode = key
	event.keycode = key
	event.pressed = true
	viewport.push_input(event)


static func click(viewport: Viewport, pixel: Vector2) -> void:
	for pressed: bool in [true, false]:
		var event := InputEventMouseButton.new()
		event.button_index = MOUSE_BUTTON_LEFT
		event.position = pixel
		event.pressed = pressed
		viewport.push_input(event, true)
