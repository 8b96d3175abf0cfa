extends RefCounted
## Held keys, by their place on the keyboard.


## WASD and the arrows, with y pointing down the screen.
static func pan() -> Vector2:
	var across := axis([KEY_A, KEY_LEFT], [KEY_D, KEY_RIGHT])
	var direction := Vector2(across, axis([KEY_W, KEY_UP], [KEY_S, KEY_DOWN])).limit_length()
	return direction * (3.0 if Input.is_key_pressed(KEY_SHIFT) else 1.0)


## -1, 0 or 1.
static func axis(less: Array[Key], more: Array[Key]) -> float:
	return float(more.any(Input.is_physical_key_pressed)) - float(less.any(Input.is_physical_key_pressed))
