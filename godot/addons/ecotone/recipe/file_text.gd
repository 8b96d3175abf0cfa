@tool
extends RefCounted
# Decodes a recipe as the library does, since the editor must also read one without the library.


# UTF-16 if it has that byte order mark, or else UTF-8. Damaged text has U+FFFD in it.
static func decode(bytes: PackedByteArray) -> String:
	if bytes.size() >= 2 and bytes.size() % 2 == 0 and bytes.decode_u16(0) in [0xfeff, 0xfffe]:
		var text := bytes.get_string_from_utf16()
		# Godot stops at a zero, and would drop the rest.
		return text if text.to_utf16_buffer().size() == bytes.size() - 2 else char(0xfffd)
	return char(0xfffd) if bytes.has(0) else bytes.get_string_from_utf8()
