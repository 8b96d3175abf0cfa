@tool
class_name EcotoneTest
extends Node
## The base of a test script. Each [code]test_*[/code] method runs on a fresh node in the tree, and
## may await. Any engine error or warning that it does not take fails it.

const ErrorLog := preload("error_log.gd")

var error_log: ErrorLog


## The value of [code]--name=value[/code] on the command line.
static func option(option_name: String) -> String:
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--%s=" % option_name):
			return argument.substr(option_name.length() + 3)
	return ""


func check(condition: bool, what: String = "") -> void:
	if not condition:
		push_error("check failed: " + what)


func check_equal(actual: Variant, expected: Variant, what: String = "") -> void:
	var text: Array[int] = [TYPE_STRING, TYPE_STRING_NAME]
	var comparable := typeof(actual) == typeof(expected)
	comparable = comparable or (typeof(actual) in text and typeof(expected) in text)
	if not comparable or actual != expected:
		var both := [what, var_to_str(actual).left(300), var_to_str(expected).left(300)]
		push_error("check failed: %s: got %s, expected %s" % both)


func check_near(actual: float, expected: float, tolerance: float, what: String = "") -> void:
	check(absf(actual - expected) <= tolerance, "%s: got %f, expected %f" % [what, actual, expected])


## Checks that exactly one error has been logged, and that it has this text.
func check_error(text: String) -> void:
	var errors := error_log.take()
	check(errors.size() == 1 and text in errors[0], "expected '%s', got %s" % [text, errors])


func frames(count: int = 1) -> void:
	for _frame in count:
		await get_tree().process_frame


## Waits until [param condition] returns true, and fails if it never does.
func until(condition: Callable, what: String = "", seconds: float = 60.0) -> void:
	var deadline := Time.get_ticks_msec() + seconds * 1000.0
	while not condition.call():
		if Time.get_ticks_msec() > deadline:
			check(false, "waited in vain: " + what)
			return
		await get_tree().process_frame


## Keeps a picture in the build folder, for a person to look at.
func keep_picture(image: Image, picture_name: String) -> void:
	var path := option("build").path_join("tests/godot/%s.png" % picture_name)
	check_equal(image.save_png(path), OK, path)
	print("note ", path)
