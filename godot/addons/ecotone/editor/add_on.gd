@tool
extends RefCounted
# The add-on's location, and the platforms for which it has a native library.

const _ARCHITECTURES: Array[String] = [
	"x86_32", "x86_64", "arm32", "arm64", "rv64", "ppc64", "wasm32", "loongarch64"
]


static func path(relative := "") -> String:
	var script: Script = preload("../recipe/file_names.gd")
	return script.resource_path.get_base_dir().get_base_dir().path_join(relative)


# Whether the library is loaded in this editor.
static func has_library() -> bool:
	return ClassDB.class_exists(&"EcotoneNativeWorld")


# The architectures among an export's feature tags for which there is no library file.
static func architectures_without_library(features: PackedStringArray) -> PackedStringArray:
	var missing := PackedStringArray()
	var others := Array(features).filter(func(tag: String) -> bool: return tag not in _ARCHITECTURES)
	for architecture in _ARCHITECTURES:
		if architecture in features and not _has_library_file(others + [architecture]):
			missing.append(architecture)
	return missing


static func _has_library_file(features: Array) -> bool:
	var config := ConfigFile.new()
	config.load(path("ecotone.gdextension"))
	for key in config.get_section_keys("libraries"):
		var file: String = config.get_value("libraries", key)
		var fits := Array(key.split(".")).all(features.has)
		if fits and FileAccess.file_exists(file if file.is_absolute_path() else path(file)):
			return true
	return false
