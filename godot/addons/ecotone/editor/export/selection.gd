@tool
extends RefCounted
# Which files an export preset includes and excludes. A script's save_pack() passes no preset, and then
# only the files that something refers to are included.

var _preset: EditorExportPreset


func _init(preset: EditorExportPreset) -> void:
	_preset = preset


# Whether the preset exports only what is ticked, with its dependencies.
func is_selective() -> bool:
	if _preset == null:
		return true
	var filter := _preset.get_export_filter()
	return filter in [_preset.EXPORT_SELECTED_SCENES, _preset.EXPORT_SELECTED_RESOURCES]


# Whether the user has asked to leave the file out, by Godot's rules for resources.
func is_excluded(path: String) -> bool:
	if _preset == null:
		return false
	for filter in _preset.get_exclude_filter().split(",", false):
		if path.matchn(filter.strip_edges()) or path.trim_prefix("res://").matchn(filter.strip_edges()):
			return true
	match _preset.get_export_filter():
		EditorExportPreset.EXCLUDE_SELECTED_RESOURCES:
			return _preset.has_export_file(path)
		EditorExportPreset.EXPORT_CUSTOMIZED:
			var mode := _preset.get_file_export_mode("res://")
			var folder := "res://"
			for part in path.trim_prefix("res://").get_base_dir().split("/", false):
				folder += part + "/"
				mode = _preset.get_file_export_mode(folder, mode)
			return _preset.get_file_export_mode(path, mode) == EditorExportPreset.MODE_FILE_REMOVE
	return false
