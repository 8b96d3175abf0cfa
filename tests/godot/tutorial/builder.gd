extends SceneTree
## Saves the scene that a reader of the tutorial makes in the editor, from the steps that
## tutorial.py passes as JSON.


func _initialize() -> void:
	var steps: Dictionary = JSON.parse_string(OS.get_cmdline_user_args()[0])
	var holder := Node.new()
	for line: Array in steps["nodes"]:
		var path := str(line[0])
		var node := _create(str(line[1])) as Node
		node.name = path.get_file()
		holder.get_node("./" + path.get_base_dir()).add_child(node)
		if "/" in path:
			node.owner = holder.get_child(0)
	var main := holder.get_child(0)
	main.set_script(load("res://main.gd"))
	for row: Array in steps["properties"]:
		var node := main.find_child(str(row[0]))
		assert(str(row[1]) in node, "%s has no %s" % row.slice(0, 2))
		node.set(str(row[1]), _value_of(str(row[2])))
	var scene := PackedScene.new()
	var saved := scene.pack(main) == OK and ResourceSaver.save(scene, "res://main.tscn") == OK
	holder.free()
	quit(0 if saved else 1)


func _create(type: String) -> Object:
	for script_class in ProjectSettings.get_global_class_list():
		if script_class["class"] == type:
			return (load(str(script_class["path"])) as GDScript).new()
	return ClassDB.instantiate(type)


func _value_of(text: String) -> Variant:
	if text.ends_with(".toml"):
		return load("res://" + text)
	return _create(text) if ClassDB.class_exists(text) else str_to_var(text)
