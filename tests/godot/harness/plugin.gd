@tool
extends EditorPlugin
## Starts the runner inside the editor, once the editor has read the project.

const Runner := preload("runner.gd")


func _ready() -> void:
	if EcotoneTest.option("suite") != "editor":
		return
	await get_tree().process_frame
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	await get_tree().create_timer(1.0).timeout
	add_child(Runner.new())
