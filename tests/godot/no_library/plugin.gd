@tool
extends EditorPlugin
## Opens the scene that the command line names, selects each node, saves the scene and quits.


func _ready() -> void:
	if OS.get_cmdline_user_args().is_empty():
		return
	# A frame drawn in software takes a second.
	RenderingServer.render_loop_enabled = false
	EditorInterface.get_resource_filesystem().sources_changed.connect(_wait.unbind(1), CONNECT_ONE_SHOT)


# Not by await: Godot reloads every script after it has tried a missing library, which cancels one.
func _wait() -> void:
	get_tree().create_timer(0.5).timeout.connect(_open_and_save)


func _open_and_save() -> void:
	var scene := OS.get_cmdline_user_args()[0]
	EditorInterface.open_scene_from_path(scene)
	await _frames(5)
	var root := EditorInterface.get_edited_scene_root()
	for node in root.find_children("*"):
		if node.get_script() != null:
			EditorInterface.edit_node(node)
			await _frames(2)
	print("node warning: ", root.get_node("World").call(&"_get_configuration_warnings"))
	root.editor_description = "saved"
	EditorInterface.save_scene_as(scene, false)
	ProjectSettings.save()
	get_tree().quit()


func _frames(count: int) -> void:
	for _frame in count:
		await get_tree().process_frame
