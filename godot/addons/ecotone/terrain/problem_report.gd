@tool
extends RefCounted
## Tells the user what a terrain cannot draw. The editor shows it on the node, and a game logs it once.

var warnings := PackedStringArray()

var _logged := {}


## [param problems] has a reason for each property. [param hints] are shown only in the editor.
func update(node: Node, problems: Dictionary, hints: Callable) -> void:
	if Engine.is_editor_hint():
		warnings = hints.call()
		node.update_configuration_warnings.call_deferred()
	for property: String in problems:
		if Engine.is_editor_hint():
			warnings.append("%s: %s" % [property, problems[property]])
		elif problems[property] != _logged.get(property):
			push_error("%s: %s" % [property, problems[property]])
	_logged = problems
