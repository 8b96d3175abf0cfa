@tool
extends RefCounted
# Helpers for EditorFileSystem. Godot lists the project's files before it starts any plugin, then scans
# them on a thread. It reports no files until that first scan is done.


static func root() -> EditorFileSystemDirectory:
	return EditorInterface.get_resource_filesystem().get_filesystem()


static func is_scanned() -> bool:
	return root().get_subdir_count() > 0


static func files_of_type(type: StringName, folder := root()) -> PackedStringArray:
	var paths := PackedStringArray()
	for index in folder.get_file_count():
		if folder.get_file_type(index) == type:
			paths.append(folder.get_file_path(index))
	for index in folder.get_subdir_count():
		paths.append_array(files_of_type(type, folder.get_subdir(index)))
	return paths


# Makes Godot rescan files that are new, changed or removed.
static func update(paths: PackedStringArray) -> void:
	var files := EditorInterface.get_resource_filesystem()
	# An update queues a signal that makes the dock load icons, which may not be imported yet. It is safe
	# to block, because a running scan emits the same signal when it ends.
	var quietly := files.is_scanning()
	if quietly:
		files.set_block_signals.call_deferred(true)
	for path in paths:
		files.update_file(path)
	if quietly:
		files.set_block_signals.call_deferred(false)
