@tool
extends EditorExportPlugin
# Copies Ecotone's files into exported games unchanged, and fails the export if the game could not run.
# Godot alone would convert an image to a texture, losing precision, and would leave saves and elevation
# files out.

signal beginning

const _AddOn := preload("../add_on.gd")
const _NeededFiles := preload("needed_files.gd")
const _Selection := preload("selection.gd")
const _StandIns := preload("../stand_ins.gd")
const _RUNTIME_EXTENSIONS: Array[String] = ["gd", "gdshader", "gdshaderinc", "gdextension"]

var _platform: EditorExportPlatform
var _needed: _NeededFiles
var _in_pack: Dictionary[String, bool] = {}
var _settings := PackedStringArray()
# Reasons why the add-on could not run in the game. They fail the export only if some file uses it.
var _blockers := PackedStringArray()
var _class_names := RegEx.create_from_string(r"\bEcotone[A-Z]|addons/ecotone/")
var _failed := false


func _get_name() -> String:
	return "Ecotone"


func _export_begin(features: PackedStringArray, _debug: bool, path: String, _flags: int) -> void:
	beginning.emit()
	_StandIns.list_as_classes(false)
	var selection := _Selection.new(get_export_preset())
	var own_files := _runtime_files_in(_AddOn.path())
	_find_missing_library(features)
	# A pack may be meant for a game that has the add-on already.
	var excluded := Array(own_files).filter(selection.is_excluded)
	if path.get_extension() not in ["pck", "zip"] and not excluded.is_empty():
		_blockers.append("the export preset excludes '%s', which Ecotone needs." % excluded[0])
	if selection.is_selective():
		_select(own_files)


# Used only as a hook for the start of each pack. For a script's save_pack(), Godot calls this but
# neither _export_begin nor _export_end.
func _begin_customize_resources(platform: EditorExportPlatform, _tags: PackedStringArray) -> bool:
	_platform = platform
	_in_pack.clear()
	_failed = false
	var selection := _Selection.new(get_export_preset())
	_needed = _NeededFiles.new(selection)
	_needed.found.connect(_add_to_pack)
	if not selection.is_selective():
		_needed.add_all()
	return false


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	if path.begins_with(_AddOn.path(_StandIns.FOLDER)):
		skip()
	if path.begins_with(_AddOn.path()):
		return
	if not _is_imported(path):
		if path in _in_pack:
			skip()
		_in_pack[path] = true
	_needed.add_for(path)
	if not _blockers.is_empty() and _uses_add_on(path):
		for blocker in _blockers:
			_fail("'%s' uses Ecotone, but %s" % [path, blocker])
		_blockers.clear()


func _export_end() -> void:
	_StandIns.list_as_classes(true)
	for setting in _settings:
		ProjectSettings.set_setting(setting, null)
	# When exporting only a pack, Godot copies no shared object, so _fail() alone would exit with success.
	if _failed and Array(OS.get_cmdline_args()).any(["--export-pack", "--export-patch"].has):
		EditorInterface.get_base_control().get_tree().quit.call_deferred(1)
	_settings.clear()
	_blockers.clear()
	_failed = false


func _find_missing_library(features: PackedStringArray) -> void:
	var missing := _AddOn.architectures_without_library(features)
	if missing.is_empty():
		return
	var target := [_AddOn.path("bin/"), get_export_platform().get_os_name(), ", ".join(missing)]
	var blocker := "%s has no native library for %s (%s)." % target
	if "web" in features and ("threads" in features or "web_extensions" not in features):
		blocker += " In the export preset, turn on Extensions Support, and turn off Thread Support."
	_blockers.append(blocker)


# Godot does not follow a script's dependencies, so it would leave out most of the add-on. A plugin can
# add files to the selection only as autoloads, so this registers temporary ones. A setting that equals
# its initial value is saved neither in the project nor in the game.
func _select(files: PackedStringArray) -> void:
	for file in files:
		var setting := "autoload/ecotone_export_%d" % _settings.size()
		ProjectSettings.set_setting(setting, file)
		ProjectSettings.set_initial_value(setting, file)
		_settings.append(setting)


func _runtime_files_in(folder: String) -> PackedStringArray:
	var files := PackedStringArray()
	for file in DirAccess.get_files_at(folder):
		if file.get_extension() in _RUNTIME_EXTENSIONS:
			files.append(folder.path_join(file))
	for child in DirAccess.get_directories_at(folder):
		if child not in ["editor", _StandIns.FOLDER.get_base_dir()]:
			files.append_array(_runtime_files_in(folder.path_join(child)))
	return files


func _uses_add_on(path: String) -> bool:
	if path.get_extension() in ["gd", "cs", "tscn", "tres"]:
		return _class_names.search(FileAccess.get_file_as_string(path)) != null
	return _AddOn.path() in " ".join(ResourceLoader.get_dependencies(path))


# Whether Godot exports something else in the file's place.
func _is_imported(path: String) -> bool:
	var config := ConfigFile.new()
	if not FileAccess.file_exists(path + ".import") or config.load(path + ".import") != OK:
		return false
	return config.get_value("remap", "importer", "") != "keep"


func _add_to_pack(path: String, needed_by: String) -> void:
	if not path.begins_with("res://") or path.begins_with("res://../"):
		_fail(
			"'%s' names '%s', which an exported game would not find." % [needed_by, path]
			+ " Move the file into the project, and name it by a relative or res:// path."
		)
	elif path not in _in_pack:
		_in_pack[path] = true
		var bytes := FileAccess.get_file_as_bytes(path)
		if FileAccess.get_open_error() != OK:
			_fail("Cannot read '%s': %s." % [path, error_string(FileAccess.get_open_error())])
		add_file(path, bytes, false)


# Godot has no call that fails an export, and an error message does not. But a shared object that cannot
# be copied does, so this adds one that does not exist.
func _fail(message: String) -> void:
	_platform.add_message(EditorExportPlatform.EXPORT_MESSAGE_ERROR, "Ecotone", message)
	if not _failed:
		add_shared_object(_AddOn.path("stopped by the error from Ecotone above"), [], "")
	_failed = true
