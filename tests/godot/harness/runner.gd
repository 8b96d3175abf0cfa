@tool
extends Node
## Runs the suite that the command line names, then quits.

var _log := EcotoneTest.ErrorLog.new()
var _ran := 0
var _failed := 0


func _ready() -> void:
	if is_part_of_edited_scene():
		return
	await get_tree().process_frame
	OS.add_logger(_log)
	printerr("== tests begin")
	var folder := "res://tests".path_join(EcotoneTest.option("suite"))
	for file in DirAccess.get_files_at(folder):
		if file.ends_with("_test.gd"):
			await _run_script(folder.path_join(file))
	await _run_borrowed(folder.path_join("borrowed.txt"))
	printerr("== tests end: %d ran, %d failed" % [_ran, _failed])
	OS.remove_logger(_log)
	get_tree().quit(0 if _ran > 0 and _failed == 0 else 1)


func _run_borrowed(list: String) -> void:
	if not FileAccess.file_exists(list):
		return
	for line in FileAccess.get_file_as_string(list).split("\n", false):
		if not line.begins_with("#"):
			await _run_script("res://tests".path_join(line.get_slice(" ", 0)), line.get_slice(" ", 1))


func _run_script(path: String, prefix: String = "test_") -> void:
	var script: GDScript = load(path)
	if script == null or not script.can_instantiate():
		_log.take()
		_report(path, ["does not load"], 0)
		return
	var only := EcotoneTest.option("only")
	var without := EcotoneTest.option("without")
	var names := script.get_script_method_list().map(func(method: Dictionary) -> String: return method["name"])
	var tests := names.filter(func(method_name: String) -> bool: return method_name.begins_with(prefix))
	if tests.is_empty():
		_report(path, ["has no " + prefix], 0)
	for method_name: String in tests:
		var label := "%s.%s" % [path.get_file().get_basename(), method_name]
		if (only.is_empty() or only in label) and (without.is_empty() or without not in label):
			await _run_test(script, method_name, label)


func _run_test(script: GDScript, method: String, label: String) -> void:
	var start := Time.get_ticks_msec()
	var test: EcotoneTest = script.new()
	test.error_log = _log
	add_child(test)
	await test.call(method)
	test.queue_free()
	await test.tree_exited
	await get_tree().process_frame
	_report(label, _log.take(), Time.get_ticks_msec() - start)


func _report(label: String, errors: PackedStringArray, milliseconds: int) -> void:
	_ran += 1
	if errors.is_empty():
		printerr("ok %s (%d ms)" % [label, milliseconds])
	else:
		_failed += 1
		printerr("FAILED %s\n  %s" % [label, "\n  ".join(errors.slice(0, 10))])
