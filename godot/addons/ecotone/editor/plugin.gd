@tool
extends EditorPlugin
# Godot disables a plugin whose script does not compile, and the add-on's classes compile only with
# the native library. So this script names none of them, and loads the viewport tools dynamically.

const _AddOn := preload("add_on.gd")
const _FileSystem := preload("file_system.gd")
const _ProjectSupport := preload("project_support.gd")
# The native library reads it.
const _USE_THREADS := "ecotone/use_threads"

# A viewport_tools.gd; null without the library.
var tools: RefCounted


func _enter_tree() -> void:
	_declare_settings()
	_ProjectSupport.start_before_scan()
	if _FileSystem.is_scanned():
		_load_tools()
	else:
		# Until the scan ends, Godot may still list stand-in classes, if the project came from another platform.
		var files := EditorInterface.get_resource_filesystem()
		files.filesystem_changed.connect(_load_tools, CONNECT_ONE_SHOT)


func _exit_tree() -> void:
	if tools != null:
		tools.call(&"close")
	tools = null


func _handles(object: Object) -> bool:
	return tools != null and tools.call(&"handles", object)


func _edit(object: Object) -> void:
	if tools != null:
		tools.call(&"edit", object)


func _make_visible(visible: bool) -> void:
	if tools != null:
		tools.call(&"make_visible", visible)


func _forward_canvas_gui_input(event: InputEvent) -> bool:
	return tools.call(&"input_2d", event)


func _forward_canvas_draw_over_viewport(overlay: Control) -> void:
	tools.call(&"draw_2d", overlay)


func _forward_3d_gui_input(camera: Camera3D, event: InputEvent) -> int:
	return AFTER_GUI_INPUT_STOP if tools.call(&"input_3d", camera, event) else AFTER_GUI_INPUT_PASS


func _forward_3d_draw_over_viewport(overlay: Control) -> void:
	tools.call(&"draw_3d", overlay)


# A setting that has its initial value is not saved in the project.
func _declare_settings() -> void:
	if not ProjectSettings.has_setting(_USE_THREADS):
		ProjectSettings.set_setting(_USE_THREADS, true)
	ProjectSettings.set_initial_value(_USE_THREADS, true)
	ProjectSettings.set_as_basic(_USE_THREADS, true)
	ProjectSettings.set_restart_if_changed(_USE_THREADS, true)


func _load_tools() -> void:
	if _AddOn.has_library():
		var script: GDScript = load(_AddOn.path("editor/viewport_tools.gd"))
		tools = script.new(self)
