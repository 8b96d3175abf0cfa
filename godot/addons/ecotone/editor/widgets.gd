@tool
extends RefCounted
# Makes the controls of the bar under the viewport.


static func toggle(label: String, help: String) -> Button:
	var button := Button.new()
	button.text = label
	button.tooltip_text = help
	button.toggle_mode = true
	# The editor's theme barely tells a pressed button from the others.
	var accent := EditorInterface.get_editor_theme().get_color(&"accent_color", &"Editor")
	for state: StringName in [&"font_pressed_color", &"font_hover_pressed_color"]:
		button.add_theme_color_override(state, accent)
	return button


static func check_box(label: String, help: String) -> CheckBox:
	var box := CheckBox.new()
	box.text = label
	box.tooltip_text = help
	return box


static func choice(words: Array[String], help: String) -> OptionButton:
	var button := OptionButton.new()
	button.tooltip_text = help
	for word in words:
		button.add_item(word.capitalize())
	return button


static func slider(label: String, least: float, most: float, step: float, value: float) -> EditorSpinSlider:
	var made := EditorSpinSlider.new()
	made.label = label
	made.min_value = least
	made.max_value = most
	made.step = step
	made.value = value
	made.custom_minimum_size.x = 130.0 * EditorInterface.get_editor_scale()
	return made
