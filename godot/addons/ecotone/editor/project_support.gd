@tool
extends EditorPlugin
# The editor support that must run even while the plugin is disabled: the export plugin, and the stand-in
# classes for platforms without the library. Both the plugin and the recipe loader, which Godot always
# creates, start it. Neither this script nor anything that it preloads may name a class of the add-on.

const _AddOn := preload("add_on.gd")
const _ExportPlugin := preload("export/export_plugin.gd")
const _FileSystem := preload("file_system.gd")
const _RecipeLoader := preload("../recipe/recipe_loader.gd")
const _StandIns := preload("stand_ins.gd")
const _NODE_NAME := "EcotoneProjectSupport"

var _export_plugin := _ExportPlugin.new()
var _stand_ins := _StandIns.new()
# The recipe loader that started this, if one did.
var _loader: ResourceFormatLoader


static func start(loader: ResourceFormatLoader = null) -> void:
	var editor := EditorInterface.get_base_control()
	if not editor.has_node(_NODE_NAME):
		var support := new()
		support.name = _NODE_NAME
		support._loader = loader
		editor.add_child(support)


# For the plugin, which starts just before Godot's first scan.
static func start_before_scan() -> void:
	start()
	EditorInterface.get_base_control().get_node(_NODE_NAME).call(&"_prepare_scan")


func _enter_tree() -> void:
	_stand_ins.update()
	GDExtensionManager.extensions_reloaded.connect(_on_extensions_reloaded)
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(_correct_first_scan, CONNECT_ONE_SHOT)
	# An export from the command line begins before that signal gets here.
	_export_plugin.beginning.connect(_correct_first_scan)
	add_export_plugin(_export_plugin)


func _exit_tree() -> void:
	remove_export_plugin(_export_plugin)


# After failing to load a library, Godot reloads every script, even one that the scan's thread is running.
# So without the library, the recipe loader must not be registered during that scan.
func _prepare_scan() -> void:
	if _AddOn.has_library():
		_register_loader()
	elif _loader != null and not _FileSystem.is_scanned():
		ResourceLoader.remove_resource_format_loader(_loader)
		_loader = null


# Godot tries a missing library again after each scan, before it compiles the project's scripts.
func _on_extensions_reloaded() -> void:
	if _FileSystem.is_scanned():
		_register_loader()
		_reclassify_recipes()
		_stand_ins.announce()


# Corrects the results of Godot's first scan, which ran before this node started.
func _correct_first_scan() -> void:
	_stand_ins.finish()
	_reclassify_recipes()


static func _register_loader() -> void:
	if "toml" not in ResourceLoader.get_recognized_extensions_for_type("Resource"):
		# Godot removes this instance when it registers its own.
		ResourceLoader.add_resource_format_loader(_RecipeLoader.new())


# Godot registers the recipe loader only after its first scan of a project. It would then keep treating
# recipes as plain text files, which cannot be assigned to a world in the inspector.
static func _reclassify_recipes() -> void:
	var is_recipe := func(path: String) -> bool:
		return path.get_extension() == "toml" and ResourceLoader.exists(path)
	_FileSystem.update(Array(_FileSystem.files_of_type(&"TextFile")).filter(is_recipe))
