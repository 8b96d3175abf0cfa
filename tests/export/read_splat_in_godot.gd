extends SceneTree
# Writes the imported pixels of each map that splat.png.json lists to seen.json.


func _init() -> void:
	var about: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://splat.png.json"))
	var seen: Dictionary[String, String] = {}
	for map: Dictionary in about["maps"]:
		var file: String = map["file"]
		var texture: Texture2D = load("res://" + file)
		var image: Image = texture.get_image()
		image.convert(Image.FORMAT_RGBA8)
		seen[file] = image.get_data().hex_encode()
	FileAccess.open("res://seen.json", FileAccess.WRITE).store_string(JSON.stringify(seen))
	quit()
