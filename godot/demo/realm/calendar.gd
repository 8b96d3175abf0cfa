extends VBoxContainer
## Names the season, over a bar that fills as the year goes by. It hides on a map without seasons.

const Widgets := preload("../ui/widgets.gd")
# In `frontier`, the snow lies for about the last quarter of each year.
const _SEASONS: Dictionary[String, Color] = {
	"Spring": Color("a6e08a"), "Summer": Color("f2cf63"), "Autumn": Color("f09a55"), "Winter": Color("cfe8ff")
}

## The name of the season.
var season := ""

var _label: Label
var _bar: ProgressBar


func _init() -> void:
	_label = Widgets.label(self, "", Color.WHITE, 16)
	_bar = Widgets.bar(self, 0.0, 1.0, Color.WHITE)


func show_date(world: EcotoneWorld) -> void:
	var year_length: float = world.get_params().get("year_length", 0.0)
	visible = year_length > 0.0
	if not visible:
		return
	var years := world.get_tick() / year_length
	season = _SEASONS.keys()[floori(years * _SEASONS.size()) % _SEASONS.size()]
	_label.text = "%s, year %d" % [season, floori(years) + 1]
	_bar.value = fposmod(years, 1.0)
	for part: Control in [_label, _bar]:
		part.modulate = _SEASONS[season]
