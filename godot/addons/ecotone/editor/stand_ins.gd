@tool
extends RefCounted
# Placeholder scripts for the native classes, for platforms without the native library. Otherwise no
# script that names a native class would compile, and saving a scene would lose those scripts' node lists
# and signal connections. The placeholders' methods do nothing, and every recipe reports an error.
# They are written from stand_ins.txt only while needed, because they would hide the real classes.

const _AddOn := preload("add_on.gd")
const _FileSystem := preload("file_system.gd")
const FOLDER := "no_library/"
const _MESSAGE := (
	"Ecotone's native library is missing or does not load on this platform (%s, %s), so worlds stay"
	+ " empty here. You can still edit and save scenes, and export for other platforms. Put a library"
	+ " for this one in %s and restart the editor."
)

var _written := PackedStringArray()
var _emptied := PackedStringArray()


# Writes the stand-ins, or removes them if the library is loaded.
func update() -> void:
	var folder := _AddOn.path(FOLDER)
	var scripts: Dictionary[String, String] = {}
	if not _AddOn.has_library():
		var message := _MESSAGE % [OS.get_name(), Engine.get_architecture_name(), _AddOn.path("bin/")]
		push_warning(message)
		scripts = _scripts(message)
		DirAccess.make_dir_absolute(folder)
	elif not DirAccess.dir_exists_absolute(folder):
		return
	for file in scripts:
		if _write(folder + file, scripts[file]):
			_written.append(folder + file)
	# Godot may have listed these already, and forgets their classes only if it finds the files empty.
	for file in DirAccess.get_files_at(folder):
		if file.get_extension() == "gd" and file not in scripts:
			_write(folder + file, "")
			_emptied.append(folder + file)


# Tells Godot about the new stand-ins. Call it after the project has been scanned.
func announce() -> void:
	_FileSystem.update(_written)


# Recompiles the scripts that failed while Godot's class list was wrong.
func finish() -> void:
	if _written.is_empty() and _emptied.is_empty():
		return
	for path in _emptied:
		DirAccess.remove_absolute(path)
		DirAccess.remove_absolute(path + ".uid")
	_FileSystem.update(_written + _emptied)
	_written.clear()
	_emptied.clear()
	for path in _FileSystem.files_of_type(&"GDScript"):
		var script := ResourceLoader.get_cached_ref(path) as GDScript
		if script != null and script.get_instance_base_type().is_empty():
			script.reload(true)


# An export copies Godot's list of script classes into the game, where a stand-in would be mistaken
# for the real class. So they are left out of the list's file during an export.
static func list_as_classes(listed: bool) -> void:
	if _AddOn.has_library():
		return
	var is_kept := func(entry: Dictionary) -> bool:
		return listed or not str(entry["path"]).begins_with(_AddOn.path(FOLDER))
	var config := ConfigFile.new()
	config.set_value("", "list", ProjectSettings.get_global_class_list().filter(is_kept))
	var folder := EditorInterface.get_editor_paths().get_project_settings_dir().get_base_dir()
	config.save(folder.path_join("global_script_class_cache.cfg"))


static func _scripts(message: String) -> Dictionary[String, String]:
	var scripts: Dictionary[String, String] = {}
	var text := FileAccess.get_file_as_string(_AddOn.path("editor/stand_ins.txt"))
	for part in text.replace("@MESSAGE@", message.c_escape()).split("class_name ").slice(1):
		var file := part.get_slice("\n", 0).strip_edges().to_snake_case() + ".gd"
		scripts[file] = "@tool\nclass_name " + part
	return scripts


# False if nothing was written: the file already has that text, or cannot be opened.
static func _write(path: String, text: String) -> bool:
	if FileAccess.file_exists(path) and FileAccess.get_file_as_string(path) == text:
		return false
	var file := FileAccess.open(path, FileAccess.WRITE)
	if file == null:
		push_error("cannot write '%s': %s" % [path, error_string(FileAccess.get_open_error())])
	return file != null and file.store_string(text)
