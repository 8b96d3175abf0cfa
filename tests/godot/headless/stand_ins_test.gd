extends EcotoneTest
## The editor's stand-ins must have every method of the native classes. This test writes them.

const FILE := "res://addons/ecotone/editor/stand_ins.txt"
const HEADER := """# The native classes' methods, for stand_ins.gd.
# Written by tests/godot/headless/stand_ins_test.gd: do not edit.
"""


func test_the_stand_ins_are_up_to_date() -> void:
	var classes := Array(ClassDB.get_class_list()).filter(_is_ours)
	classes.sort()
	check("EcotoneGrid" in classes)
	var text := HEADER + "".join(classes.map(_script_of))
	if text != FileAccess.get_file_as_string(FILE):
		var fresh := option("build").path_join("tests/godot/stand_ins.txt")
		FileAccess.open(fresh, FileAccess.WRITE).store_string(text)
		check(false, "the native classes have changed: cp %s godot/%s" % [fresh, FILE.substr(6)])


func _is_ours(type: String) -> bool:
	return type.begins_with("Ecotone")


func _script_of(type: String) -> String:
	var lines := PackedStringArray()
	for method in ClassDB.class_get_method_list(type, true):
		lines.append(_method_of(type, method))
	lines.sort()
	var head := "\nclass_name %s\nextends RefCounted\n" % type
	head += "## Stands in for the native class, which this platform lacks.\n"
	return head + "\n".join(lines) + "\n"


func _method_of(type: String, method: Dictionary) -> String:
	var arguments: Array[Dictionary] = method["args"]
	var defaults: Array = method["default_args"]
	var parameters := PackedStringArray()
	for index in arguments.size():
		# The underscore keeps a parameter from having the name of a keyword or a method.
		var parameter := "_%s: %s" % [arguments[index]["name"], _type_of(arguments[index])]
		var default := index - arguments.size() + defaults.size()
		if default >= 0:
			parameter += " = " + var_to_str(defaults[default])
		parameters.append(parameter)
	var result: Dictionary = method["return"]
	var prefix := "static " if method["flags"] & METHOD_FLAG_STATIC else ""
	var words := [prefix, method["name"], ", ".join(parameters), _type_of(result)]
	return "%sfunc %s(%s) -> %s: " % words + _body_of(type, method)


func _type_of(value: Dictionary) -> String:
	var id: int = value["type"]
	match id:
		TYPE_NIL:
			return "Variant" if value["usage"] & PROPERTY_USAGE_NIL_IS_VARIANT else "void"
		TYPE_OBJECT:
			return value["class_name"]
	return "Array[%s]" % value["hint_string"] if value["hint_string"] else type_string(id)


func _body_of(type: String, method: Dictionary) -> String:
	var method_name: String = method["name"]
	var arguments: Array = method["args"]
	var result: Dictionary = method["return"]
	var id: int = result["type"]
	if method_name == "get_error":
		return 'return "@MESSAGE@"'
	# Such a method gives a limit, which has to hold without the library too.
	if id == TYPE_INT and arguments.is_empty() and method["flags"] & METHOD_FLAG_STATIC:
		return "return %d" % ClassDB.class_call_static(type, method_name)
	match id:
		TYPE_NIL:
			return "pass" if _type_of(result) == "void" else "return null"
		TYPE_OBJECT:
			return "return %s.new()" % result["class_name"]
		TYPE_ARRAY:
			return "return []"
	return "return %s()" % type_string(id)
