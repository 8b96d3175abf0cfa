extends HBoxContainer
## A row of yields, each an icon and a text.

const Icons := preload("../ui/icons.gd")
const Widgets := preload("../ui/widgets.gd")
const Yields := preload("yields.gd")

var _icons: Dictionary[String, TextureRect] = {}
var _labels: Dictionary[String, Label] = {}


func _init() -> void:
	mouse_filter = MOUSE_FILTER_IGNORE
	for kind in Yields.COLORS:
		_icons[kind] = TextureRect.new()
		_icons[kind].texture = Icons.of(kind, Yields.COLORS[kind], 18)
		_icons[kind].stretch_mode = TextureRect.STRETCH_KEEP_CENTERED
		_icons[kind].mouse_filter = MOUSE_FILTER_IGNORE
		add_child(_icons[kind])
		_labels[kind] = Widgets.label(self, "", Yields.COLORS[kind])


## Shows the yields that have a text.
func show_texts(texts: Dictionary[String, String]) -> void:
	for kind in _labels:
		_icons[kind].visible = kind in texts
		_labels[kind].visible = kind in texts
		_labels[kind].text = "%s  " % texts.get(kind, "")
